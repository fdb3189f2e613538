//! The routines for NVIDIA's GPUs that the specification suggests (A.2.1). On any other device they give null or 0.

use std::ffi::c_int;

use super::Backend;
use crate::api::queues::resolve;
use crate::device::{self, Queue};

fn backend() -> Option<&'static dyn Backend> {
    device::current().gpu.as_ref().map(|gpu| gpu.backend)
}

/// The address of the `CUdevice`, as a null handle would be device 0.
#[unsafe(no_mangle)]
extern "C" fn acc_get_current_cuda_device() -> Option<&'static c_int> {
    Some(backend()?.cuda_handles()?.device)
}

#[unsafe(no_mangle)]
extern "C" fn acc_get_current_cuda_context() -> usize {
    backend().and_then(Backend::cuda_handles).map_or(0, |handles| handles.context)
}

#[unsafe(no_mangle)]
extern "C" fn acc_get_cuda_stream(queue: Queue) -> usize {
    backend().and_then(|backend| backend.share_stream(resolve(queue), None)).unwrap_or(0)
}

/// Gives 1 if the queue now has the stream.
#[unsafe(no_mangle)]
extern "C" fn acc_set_cuda_stream(queue: Queue, stream: usize) -> c_int {
    backend().and_then(|backend| backend.share_stream(resolve(queue), Some(stream))).is_some().into()
}
