//! Has the driver compile and join the images' PTX, and finds kernels and variables in the result.

use std::ffi::{CStr, CString, c_char};
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::driver::{self, Driver, Handle, Result, Status, answer, unless};
use crate::device::Address;
use crate::gpu::WARP;
use crate::gpu::image::{Image, Kernel};
use crate::profile::fail;

const LOG_BYTES: usize = 16 << 10;
/// For automatic arrays and temporaries. The driver's own 8 MiB would not last a full grid.
const HEAP_BYTES: usize = 512 << 20;

pub struct Code {
    driver: &'static Driver,
    capability: u32,
    /// One for the program's start, and one for each later time that shared libraries brought more.
    modules: Vec<Handle>,
    /// By the number in a kernel's cache; 0 until its first launch on this device.
    functions: Vec<Handle>,
}

/// A symbol as the compiler spells it in PTX.
fn spelling(symbol: &CStr) -> CString {
    let spell = |&byte: &u8| match byte {
        b'.' => "$$".to_owned(),
        _ if byte == b'_' || byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("${byte:02x}"),
    };
    CString::new(symbol.to_bytes().iter().map(spell).collect::<String>()).unwrap_or_default()
}

/// The compute capability that a text needs.
fn target(ptx: &CStr) -> u32 {
    let digits = ptx.to_str().ok().and_then(|text| text.lines().find_map(|line| line.strip_prefix(".target sm_")));
    digits.and_then(|digits| digits.trim().parse().ok()).unwrap_or(0)
}

/// The registers that a routine may use. It is compiled without knowledge of its callers, and the link fails if it
/// takes more than the threads of one of them have. Kernels ignore this limit, for they state their own bounds.
fn registers_for_routines(texts: &[&CStr]) -> usize {
    const FOR_A_BLOCK: usize = 65536;
    const FOR_A_THREAD: usize = 255;
    let is_routine_call = |line: &str| line.trim_start().starts_with("call") && line.contains("$$device");
    let threads_of_caller = |kernel: &str| {
        let mut lines = kernel.lines().take_while(|&line| line != "}");
        let threads: usize = lines.find_map(|line| line.strip_prefix(".maxntid "))?.parse().ok()?;
        lines.any(is_routine_call).then_some(threads)
    };
    let kernels = texts.iter().filter_map(|text| text.to_str().ok()).flat_map(|text| text.split(".entry ").skip(1));
    let threads = kernels.filter_map(threads_of_caller).max().unwrap_or(1);
    // Warps get their registers four at a time, and a thread eight at a time.
    (FOR_A_BLOCK / threads.next_multiple_of(4 * WARP) / 8 * 8).min(FOR_A_THREAD)
}

/// A number of bytes from the environment.
fn limit(name: &str) -> Option<usize> {
    let value = std::env::var_os(name).filter(|value| !value.is_empty())?;
    let bytes = value.to_str().and_then(|text| text.trim().parse().ok());
    Some(bytes.unwrap_or_else(|| fail(format_args!("{name} is {value:?}, but must be a number of bytes"))))
}

impl Code {
    pub fn new(driver: &'static Driver, capability: u32) -> Code {
        Code { driver, capability, modules: Vec::new(), functions: Vec::new() }
    }

    /// The newest of an image's texts that the device can run, if it has device code.
    fn choose(&self, image: &Image) -> Option<&'static CStr> {
        let oldest = target(image.ptx().next()?);
        let chosen = image.ptx().filter(|text| target(text) <= self.capability).last();
        Some(chosen.unwrap_or_else(|| {
            fail(format_args!(
                "the GPU is an sm_{}, but the program needs sm_{oldest} or later; see -gpu=",
                self.capability
            ))
        }))
    }

    pub fn load(&mut self, images: &[&Image], memory: usize) -> Result {
        let mut texts: Vec<_> = images.iter().filter_map(|image| self.choose(image)).collect();
        // An archive's member may be in both a shared library and the program. The host takes one of them too.
        texts.sort_unstable();
        texts.dedup();
        for variable in images.iter().flat_map(|image| image.variables()) {
            let symbol = variable.symbol.get();
            if !variable.is_log() && self.variable(symbol)?.is_some() {
                fail(format_args!(
                    "a library that was opened late shares {symbol:?} with earlier device code; link it instead"
                ));
            }
        }
        if self.modules.is_empty() {
            self.set_limits(&texts, memory)?;
        }
        if !texts.is_empty() {
            let mut log = vec![0_u8; LOG_BYTES];
            let module = self.compile(&texts, &mut log).map_err(|mut error| {
                error.log = CStr::from_bytes_until_nul(&log).unwrap_or_default().to_string_lossy().replace("$$", ".");
                error
            })?;
            self.modules.push(module);
        }
        Ok(())
    }

    fn set_limits(&self, texts: &[&CStr], memory: usize) -> Result {
        let allocates = texts.iter().any(|text| text.to_str().is_ok_and(|text| text.contains("malloc")));
        let heap = limit("OXFORT_GPU_HEAP").or(allocates.then_some(HEAP_BYTES.min(memory / 16)));
        for (which, bytes) in
            [(driver::LIMIT_MALLOC_HEAP_SIZE, heap), (driver::LIMIT_STACK_SIZE, limit("OXFORT_GPU_STACK"))]
        {
            // SAFETY: it takes only numbers.
            bytes.map_or(Ok(()), |bytes| unsafe { self.driver.set_limit(which, bytes) })?;
        }
        Ok(())
    }

    fn compile(&self, texts: &[&CStr], log: &mut [u8]) -> Result<Handle> {
        let driver = self.driver;
        let mut options =
            [driver::JIT_ERROR_LOG_BUFFER, driver::JIT_ERROR_LOG_BUFFER_SIZE_BYTES, driver::JIT_MAX_REGISTERS];
        let mut values = [log.as_mut_ptr().expose_provenance(), log.len(), registers_for_routines(texts)];
        let (count, options, values) = (options.len() as u32, options.as_mut_ptr(), values.as_mut_ptr());
        // SAFETY: the options and the log outlive the linker's state, and that the image which it makes.
        unsafe {
            if let [only] = texts {
                return answer(|module| driver.load_module(module, only.as_ptr(), count, options, values));
            }
            let state = answer(|state| driver.link_create(count, options, values, state))?;
            for text in texts {
                let (bytes, name) = (text.count_bytes() + 1, c"device code".as_ptr());
                driver.link_add(
                    state,
                    driver::JIT_INPUT_PTX,
                    text.as_ptr(),
                    bytes,
                    name,
                    0,
                    ptr::null_mut(),
                    ptr::null_mut(),
                )?;
            }
            let image: *const c_char = answer(|image| driver.link_complete(state, image, &mut 0))?;
            let module = answer(|module| driver.load_module(module, image, 0, ptr::null_mut(), ptr::null_mut()))?;
            driver.link_destroy(state).map(|()| module)
        }
    }

    /// Asks each module, from the newest, until one has the symbol.
    fn search(
        &self,
        symbol: &CStr,
        ask: impl Fn(*mut usize, Handle, *const c_char) -> Result,
    ) -> Result<Option<usize>> {
        let name = spelling(symbol);
        let ask = |&module| unless(Status::NOT_FOUND, answer(|found| ask(found, module, name.as_ptr()))).transpose();
        self.modules.iter().rev().find_map(ask).transpose()
    }

    pub fn variable(&self, symbol: &CStr) -> Result<Option<Address>> {
        // SAFETY: `search` passes a local's address, a module and a C string. The size is optional.
        self.search(symbol, |address, module, name| unsafe {
            self.driver.global(address, ptr::null_mut(), module, name)
        })
    }

    pub fn function(&mut self, kernel: &Kernel) -> Result<Handle> {
        static NUMBERED: AtomicUsize = AtomicUsize::new(0);
        if kernel.cache.load(Relaxed) == 0 {
            // A thread with another device may be first, and then its number stands.
            let _ = kernel.cache.compare_exchange(0, NUMBERED.fetch_add(1, Relaxed) + 1, Relaxed, Relaxed);
        }
        let (number, symbol) = (kernel.cache.load(Relaxed), kernel.symbol.get());
        self.functions.resize(self.functions.len().max(number + 1), 0);
        if self.functions[number] == 0 {
            // SAFETY: `search` passes a local's address, a module and a C string.
            let found =
                self.search(symbol, |function, module, name| unsafe { self.driver.function(function, module, name) })?;
            self.functions[number] =
                found.unwrap_or_else(|| fail(format_args!("the device code lacks the kernel {symbol:?}")));
        }
        Ok(self.functions[number])
    }
}
