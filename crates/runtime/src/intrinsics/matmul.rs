//! MATMUL of big real matrices, where packing them for the caches pays.

macro_rules! products {
    ($($symbol:ident = $gemm:ident($T:ty);)*) => {$(
        /// Fills the contiguous matrix `c` with the product of `a` and `b`, whose strides are in elements.
        ///
        /// # Safety
        /// Each matrix has the extents that are given, and `c` overlaps neither of the others.
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $symbol(
            rows: usize, inner: usize, columns: usize,
            a: *const $T, a_down: isize, a_across: isize,
            b: *const $T, b_down: isize, b_across: isize,
            c: *mut $T,
        ) {
            // SAFETY: the caller's promise. With a factor of zero for `c`, its old values are not read.
            unsafe {
                matrixmultiply::$gemm(
                    rows, inner, columns, 1.0, a, a_down, a_across, b, b_down, b_across, 0.0, c, 1, rows as isize,
                );
            }
        }
    )*};
}

products! {
    oxf_matmul4 = sgemm(f32);
    oxf_matmul8 = dgemm(f64);
}
