cmake_minimum_required(VERSION 3.25)
project(geometry C Fortran)

include(FortranCInterface)
FortranCInterface_VERIFY()
find_package(OpenACC REQUIRED)

add_library(geometry STATIC src/geometry.F90 src/geometry_body.f90 src/report.f)
target_link_libraries(geometry PRIVATE OpenACC::OpenACC_Fortran)
add_executable(main src/main.f90)
target_link_libraries(main geometry)
add_executable(from_c src/from_c.c)
target_link_libraries(from_c geometry)
set_property(TARGET from_c PROPERTY LINKER_LANGUAGE C)
