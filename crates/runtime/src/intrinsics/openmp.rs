//! The routines of the module OMP_LIB, for a program that has one OpenMP thread.

use super::clock;

macro_rules! answers {
    ($($name:ident($($argument:ty)?) -> $result:ty = $value:expr;)*) => {$(
        #[unsafe(no_mangle)]
        pub extern "C" fn $name($(_: $argument)?) -> $result {
            $value
        }
    )*};
}

answers! {
    oxf_omp_get_thread_num() -> i32 = 0;
    oxf_omp_get_num_threads() -> i32 = 1;
    oxf_omp_get_max_threads() -> i32 = 1;
    oxf_omp_get_num_procs() -> i32 = 1;
    oxf_omp_in_parallel() -> i32 = 0;
    oxf_omp_get_dynamic() -> i32 = 0;
    oxf_omp_get_wtick() -> f64 = 1e-9;
    oxf_omp_set_num_threads(i32) -> () = ();
    oxf_omp_set_dynamic(i32) -> () = ();
}

#[unsafe(no_mangle)]
pub extern "C" fn oxf_omp_get_wtime() -> f64 {
    clock::seconds(libc::CLOCK_MONOTONIC)
}
