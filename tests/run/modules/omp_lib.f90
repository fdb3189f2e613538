! only Oxfort: gfortran has these routines only with -fopenmp.
program one_thread
  use omp_lib
  implicit none
  real(8) :: start
  start = omp_get_wtime()
  call omp_set_num_threads(1)
  if (omp_get_max_threads() /= 1 .or. omp_get_thread_num() /= 0 .or. omp_in_parallel()) error stop 1
  if (start <= 0 .or. omp_get_wtime() < start) error stop 2
end program
