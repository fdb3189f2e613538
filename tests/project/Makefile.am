AM_FCFLAGS = -fopenacc

lib_LTLIBRARIES = libgeometry.la
libgeometry_la_SOURCES = src/geometry.F90 src/geometry_body.f90 src/report.f
src/geometry_body.lo src/report.lo src/main.o: src/geometry.lo

bin_PROGRAMS = main from_c
main_SOURCES = src/main.f90
main_LDADD = libgeometry.la
from_c_SOURCES = src/from_c.c
from_c_LDADD = libgeometry.la $(FCLIBS)
from_c_LDFLAGS = -static
