! The common routines of OpenMP's module, as its specification defines them for a program that is not compiled with
! OpenMP: there is one thread. Many programs use them for timing in any build.
module omp_lib
  implicit none

  interface
    integer(4) function omp_get_thread_num() bind(c, name='oxf_omp_get_thread_num')
    end function
    integer(4) function omp_get_num_threads() bind(c, name='oxf_omp_get_num_threads')
    end function
    integer(4) function omp_get_max_threads() bind(c, name='oxf_omp_get_max_threads')
    end function
    integer(4) function omp_get_num_procs() bind(c, name='oxf_omp_get_num_procs')
    end function
    logical(4) function omp_in_parallel() bind(c, name='oxf_omp_in_parallel')
    end function
    logical(4) function omp_get_dynamic() bind(c, name='oxf_omp_get_dynamic')
    end function
    real(8) function omp_get_wtime() bind(c, name='oxf_omp_get_wtime')
    end function
    real(8) function omp_get_wtick() bind(c, name='oxf_omp_get_wtick')
    end function
    subroutine omp_set_num_threads(num_threads) bind(c, name='oxf_omp_set_num_threads')
      integer(4), value :: num_threads
    end subroutine
    subroutine omp_set_dynamic(dynamic_threads) bind(c, name='oxf_omp_set_dynamic')
      logical(4), value :: dynamic_threads
    end subroutine
  end interface
end module
