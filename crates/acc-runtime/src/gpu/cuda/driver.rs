//! The part of the CUDA driver API that we use, as `cuda.h` declares it. The library is opened when the program runs.

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::{fmt, ptr};

use crate::device::Address;

/// A context, module, function, stream, event or state of the linker.
pub type Handle = usize;

/// `CUresult`.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Status(c_int);

impl Status {
    const SUCCESS: Status = Status(0);
    pub const INVALID_VALUE: Status = Status(1);
    pub const OUT_OF_MEMORY: Status = Status(2);
    pub const NOT_FOUND: Status = Status(500);
    pub const NOT_READY: Status = Status(600);

    /// Whether it tells of a fault in a kernel, after which every call fails.
    pub fn is_from_kernel(self) -> bool {
        matches!(self.0, 700 | 702 | 710 | 714..=719)
    }
}

pub const COMPUTE_CAPABILITY_MAJOR: c_int = 75;
pub const COMPUTE_CAPABILITY_MINOR: c_int = 76;
pub const CONCURRENT_MANAGED_ACCESS: c_int = 89;
pub const EVENT_DISABLE_TIMING: c_uint = 2;
pub const JIT_ERROR_LOG_BUFFER: c_int = 5;
pub const JIT_ERROR_LOG_BUFFER_SIZE_BYTES: c_int = 6;
pub const JIT_INPUT_PTX: c_int = 1;
pub const JIT_MAX_REGISTERS: c_int = 0;
pub const LIMIT_STACK_SIZE: c_int = 0;
pub const LIMIT_MALLOC_HEAP_SIZE: c_int = 2;
pub const MEM_ATTACH_GLOBAL: c_uint = 1;
pub const MEMHOSTALLOC_DEVICEMAP: c_uint = 2;
pub const POINTER_ATTRIBUTE_MEMORY_TYPE: c_int = 2;

/// A call that failed.
pub struct Error {
    driver: &'static Driver,
    call: &'static str,
    pub status: Status,
    /// What the driver's compiler had to say.
    pub log: String,
}

pub type Result<T = ()> = std::result::Result<T, Error>;

type Symbol = ptr::NonNull<c_void>;

macro_rules! functions {
    ($($name:ident = $symbol:literal($($argument:ident: $ty:ty),*);)*) => {
        pub struct Driver {
            $($name: unsafe extern "C" fn($($ty),*) -> Status,)*
        }

        #[expect(clippy::too_many_arguments)]
        impl Driver {
            fn bind(library: *mut c_void) -> std::result::Result<Driver, String> {
                let find = |name: &str| {
                    // SAFETY: the library is open, and a NUL ends the name.
                    let address = unsafe { libc::dlsym(library, format!("{name}\0").as_ptr().cast()) };
                    Symbol::new(address).ok_or_else(|| format!("the CUDA driver has no `{name}`"))
                };
                Ok(Driver {
                    // SAFETY: the function has this type in `cuda.h`.
                    $($name: unsafe {
                        std::mem::transmute::<Symbol, unsafe extern "C" fn($($ty),*) -> Status>(find($symbol)?)
                    },)*
                })
            }

            $(
                /// # Safety
                /// Each handle is live, and each address is what the driver's documentation asks for.
                pub unsafe fn $name(&'static self, $($argument: $ty),*) -> Result {
                    // SAFETY: the caller's promise.
                    match unsafe { (self.$name)($($argument),*) } {
                        Status::SUCCESS => Ok(()),
                        status => Err(Error { driver: self, call: $symbol, status, log: String::new() }),
                    }
                }
            )*
        }
    };
}

functions! {
    init = "cuInit"(flags: c_uint);
    version = "cuDriverGetVersion"(version: *mut c_int);
    error_name = "cuGetErrorName"(status: Status, text: *mut *const c_char);
    error_string = "cuGetErrorString"(status: Status, text: *mut *const c_char);

    device_count = "cuDeviceGetCount"(count: *mut c_int);
    device = "cuDeviceGet"(device: *mut c_int, ordinal: c_int);
    device_name = "cuDeviceGetName"(name: *mut c_char, length: c_int, device: c_int);
    device_attribute = "cuDeviceGetAttribute"(value: *mut c_int, attribute: c_int, device: c_int);
    retain_context = "cuDevicePrimaryCtxRetain"(context: *mut Handle, device: c_int);
    set_context = "cuCtxSetCurrent"(context: Handle);
    set_limit = "cuCtxSetLimit"(limit: c_int, value: usize);

    link_create = "cuLinkCreate_v2"(count: c_uint, options: *mut c_int, values: *mut usize, state: *mut Handle);
    link_add = "cuLinkAddData_v2"(
        state: Handle, kind: c_int, data: *const c_char, bytes: usize, name: *const c_char,
        count: c_uint, options: *mut c_int, values: *mut usize
    );
    link_complete = "cuLinkComplete"(state: Handle, image: *mut *const c_char, bytes: *mut usize);
    link_destroy = "cuLinkDestroy"(state: Handle);
    load_module = "cuModuleLoadDataEx"(
        module: *mut Handle, image: *const c_char, count: c_uint, options: *mut c_int, values: *mut usize
    );
    function = "cuModuleGetFunction"(function: *mut Handle, module: Handle, name: *const c_char);
    global = "cuModuleGetGlobal_v2"(address: *mut Address, bytes: *mut usize, module: Handle, name: *const c_char);
    launch = "cuLaunchKernel"(
        function: Handle, across: c_uint, down: c_uint, deep: c_uint, x: c_uint, y: c_uint, z: c_uint,
        shared_bytes: c_uint, stream: Handle, parameters: *mut *const u8, extra: *mut *const u8
    );

    memory = "cuMemGetInfo_v2"(free: *mut usize, total: *mut usize);
    allocate = "cuMemAlloc_v2"(address: *mut Address, bytes: usize);
    allocate_managed = "cuMemAllocManaged"(address: *mut Address, bytes: usize, flags: c_uint);
    allocate_pinned = "cuMemHostAlloc"(address: *mut Address, bytes: usize, flags: c_uint);
    pinned_on_device = "cuMemHostGetDevicePointer_v2"(there: *mut Address, address: Address, flags: c_uint);
    pointer_attribute = "cuPointerGetAttribute"(value: *mut c_uint, attribute: c_int, address: Address);
    free = "cuMemFree_v2"(address: Address);
    copy_to_device = "cuMemcpyHtoDAsync_v2"(to: Address, from: Address, bytes: usize, stream: Handle);
    copy_to_host = "cuMemcpyDtoHAsync_v2"(to: Address, from: Address, bytes: usize, stream: Handle);
    copy_any = "cuMemcpyAsync"(to: Address, from: Address, bytes: usize, stream: Handle);

    create_stream = "cuStreamCreate"(stream: *mut Handle, flags: c_uint);
    query_stream = "cuStreamQuery"(stream: Handle);
    finish_stream = "cuStreamSynchronize"(stream: Handle);
    await_event = "cuStreamWaitEvent"(stream: Handle, event: Handle, flags: c_uint);
    create_event = "cuEventCreate"(event: *mut Handle, flags: c_uint);
    record_event = "cuEventRecord"(event: Handle, stream: Handle);
    query_event = "cuEventQuery"(event: Handle);
    finish_event = "cuEventSynchronize"(event: Handle);
}

impl Driver {
    pub fn open() -> std::result::Result<&'static Driver, String> {
        // SAFETY: a NUL ends the name. After a failure, `dlerror` gives a C string.
        let library = unsafe {
            let library = libc::dlopen(c"libcuda.so.1".as_ptr(), libc::RTLD_NOW);
            if library.is_null() {
                let why = CStr::from_ptr(libc::dlerror()).to_string_lossy();
                return Err(format!("NVIDIA's driver cannot be loaded ({why})"));
            }
            library
        };
        Ok(Box::leak(Box::new(Driver::bind(library)?)))
    }
}

/// The value that a call leaves at the address that it is given.
pub fn answer<T: Default>(call: impl FnOnce(*mut T) -> Result) -> Result<T> {
    let mut value = T::default();
    call(&raw mut value).map(|()| value)
}

/// Turns the failure with this status into `None`.
pub fn unless<T>(status: Status, result: Result<T>) -> Result<Option<T>> {
    result.map(Some).or_else(|error| if error.status == status { Ok(None) } else { Err(error) })
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let text = |ask: unsafe fn(&'static Driver, Status, *mut *const c_char) -> Result| {
            // SAFETY: the driver gives a C string of its own if it knows the status.
            unsafe { answer(|text| ask(self.driver, self.status, text)).map(|it| CStr::from_ptr(it).to_string_lossy()) }
        };
        write!(formatter, "{} failed", self.call.trim_end_matches("_v2"))?;
        match (text(Driver::error_string), text(Driver::error_name)) {
            (Ok(meaning), Ok(name)) => write!(formatter, ": {meaning} ({name})")?,
            _ => write!(formatter, " with status {}", self.status.0)?,
        }
        self.log.lines().try_for_each(|line| write!(formatter, "\n    {line}"))
    }
}
