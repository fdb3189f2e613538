//! A small vocabulary over LLVM. All of the crate's calls of LLVM's C interface are here.

mod debug;
mod emitter;
mod metadata;
mod modules;
mod vectors;

use std::ffi::c_void;

pub use debug::DebugVariable;
pub use emitter::{Emitter, Value};
use inkwell::attributes::Attribute;
use inkwell::context::Context;
use inkwell::llvm_sys::LLVMDiagnosticSeverity;
use inkwell::llvm_sys::core as c;
use inkwell::llvm_sys::prelude::LLVMDiagnosticInfoRef;
use inkwell::llvm_sys::transforms::pass_builder::LLVMPassBuilderOptionsSetInlinerThreshold;
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::passes::PassBuilderOptions;
use inkwell::values::{AsValueRef, BasicValueEnum, InstructionValue};
pub use metadata::{AccessGroups, attach, node, self_referring};
pub use modules::{link_needed, parse, read_lazily, replace};
pub use vectors::constant_lane;

/// A value that is not complex, or a vector of such.
pub type Scalar<'c> = BasicValueEnum<'c>;

/// Names of values only help those who read LLVM's text.
pub fn configure(context: &Context, keep_names: bool) {
    // SAFETY: the context is alive, and the handler uses no data of its own.
    unsafe {
        c::LLVMContextSetDiscardValueNames(context.raw(), (!keep_names).into());
        c::LLVMContextSetDiagnosticHandler(context.raw(), Some(diagnose), std::ptr::null_mut());
    }
}

/// LLVM's warnings, such as that a loop was not vectorised, speak of code that the user never saw.
extern "C" fn diagnose(info: LLVMDiagnosticInfoRef, _: *mut c_void) {
    // SAFETY: LLVM passes a live diagnostic, whose description is a C string.
    unsafe {
        if c::LLVMGetDiagInfoSeverity(info) == LLVMDiagnosticSeverity::LLVMDSError {
            let text = std::ffi::CStr::from_ptr(c::LLVMGetDiagInfoDescription(info));
            eprintln!("oxfort: error: {}", text.to_string_lossy());
            std::process::exit(1);
        }
    }
}

/// The bytes of a buffer, without the NUL that ends it.
pub fn contents<'b>(buffer: &'b MemoryBuffer) -> &'b [u8] {
    // SAFETY: the buffer owns this many bytes from its start.
    unsafe {
        let start = c::LLVMGetBufferStart(buffer.as_mut_ptr());
        std::slice::from_raw_parts(start.cast(), c::LLVMGetBufferSize(buffer.as_mut_ptr()))
    }
}

pub fn set_inline_threshold(passes: &PassBuilderOptions, threshold: i32) {
    // SAFETY: the options are alive.
    unsafe { LLVMPassBuilderOptionsSetInlinerThreshold(passes.as_mut_ptr(), threshold) }
}

/// Sets, for the whole process, one of the options that LLVM has only on its command line.
pub fn set_option(option: &std::ffi::CStr) {
    let arguments = [c"oxfort".as_ptr(), option.as_ptr()];
    // SAFETY: there are two C strings.
    unsafe { inkwell::llvm_sys::support::LLVMParseCommandLineOptions(2, arguments.as_ptr(), c"".as_ptr()) }
}

/// An attribute that LLVM knows by name; `value` is 0 for most.
pub fn attribute(context: &Context, name: &str, value: u64) -> Attribute {
    context.create_enum_attribute(Attribute::get_named_enum_kind_id(name), value)
}

/// The constant address `bytes` past another.
pub fn constant_offset<'c>(context: &'c Context, address: Scalar<'c>, bytes: i64) -> Scalar<'c> {
    let bytes = context.i64_type().const_int(bytes as u64, true);
    // SAFETY: one index suits any type.
    unsafe { address.into_pointer_value().const_gep(context.i8_type(), &[bytes]).into() }
}

/// Makes an atomic instruction indivisible only among the threads that `scope` names.
pub fn set_scope(context: &Context, atomic: InstructionValue, scope: &str) {
    // SAFETY: the caller passes an atomic instruction of this context.
    unsafe {
        let id = c::LLVMGetSyncScopeID(context.raw(), scope.as_ptr().cast(), scope.len());
        c::LLVMSetAtomicSyncScopeID(atomic.as_value_ref(), id);
    }
}
