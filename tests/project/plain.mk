FFLAGS = -O2 -fopenacc -MD
VPATH = src
OBJECTS = geometry.o geometry_body.o report.o

all: main from_c
main: main.o $(OBJECTS)
	$(FC) -static $^ -o $@
from_c: from_c.c $(OBJECTS)
	$(CC) $^ "$$($(FC) --print-runtime)" -lm -o $@

%.o: %.f90
	$(FC) $(FFLAGS) -c $<
%.o: %.F90
	$(FC) $(FFLAGS) -c $<
main.o geometry_body.o report.o: geometry.o
-include $(wildcard *.d)
