project('geometry', 'c', 'fortran')

sources = ['src/geometry.F90', 'src/geometry_body.f90', 'src/report.f']
geometry = shared_library('geometry', sources, fortran_args: '-fopenacc')
executable('main', 'src/main.f90', link_with: geometry)
executable('from_c', 'src/from_c.c', link_with: geometry)
