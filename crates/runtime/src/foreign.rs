//! Views of the memory that compiled code hands over.

/// The `length` elements at `data`, which may be null if there are none.
///
/// # Safety
/// `data` addresses `length` elements that nothing writes during `'a`.
pub unsafe fn slice<'a, T>(data: *const T, length: usize) -> &'a [T] {
    // SAFETY: the caller's promise.
    if length == 0 { &[] } else { unsafe { std::slice::from_raw_parts(data, length) } }
}

/// The `length` elements at `data`, which may be null if there are none.
///
/// # Safety
/// `data` addresses `length` elements that nothing else touches during `'a`.
pub unsafe fn slice_mut<'a, T>(data: *mut T, length: usize) -> &'a mut [T] {
    // SAFETY: the caller's promise.
    if length == 0 { &mut [] } else { unsafe { std::slice::from_raw_parts_mut(data, length) } }
}
