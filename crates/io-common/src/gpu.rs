//! The limits of GPUs, and what an object says of its device code.

pub const WARP: u32 = 32;
/// In a block. This and the next two hold for every GPU from `sm_70` on.
pub const MOST_THREADS: u32 = 1024;
pub const MOST_BLOCKS: [i64; 3] = [i32::MAX as i64, 65535, 65535];
/// Of a kernel's parameters.
pub const MOST_FRAME_BYTES: u64 = 32764;

/// An address on the simulated GPU is the real one less this.
pub const SIMULATED_DISTANCE: i64 = 1 << 47;

pub const IMAGE_VERSION: i64 = 1;

/// The bits of an image, which is the device code of one object.
pub mod image_flag {
    pub const SIMULATED: i64 = 1;
    pub const CUDA: i64 = 2;
    /// The program may run on the host if there is no GPU.
    pub const HOST_TOO: i64 = 4;
    pub const MANAGED: i64 = 8;
}
