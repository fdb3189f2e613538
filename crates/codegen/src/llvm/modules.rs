//! Reading modules of LLVM's, joining them, and replacing their parts.

use std::path::Path;

use inkwell::AddressSpace;
use inkwell::context::Context;
use inkwell::llvm_sys::{bit_reader, core};
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::module::{Linkage, Module};
use inkwell::values::GlobalValue;

/// A module from valid text.
pub fn parse<'c>(context: &'c Context, text: &str) -> Module<'c> {
    // The parser refuses a context that discards names.
    // SAFETY: the context is alive.
    let discards = unsafe { core::LLVMContextShouldDiscardValueNames(context.raw()) };
    super::configure(context, true);
    let buffer = MemoryBuffer::create_from_memory_range_copy(format!("{text}\0").as_bytes(), "");
    let module = context.create_module_from_ir(buffer).expect("the text is valid");
    super::configure(context, discards == 0);
    module
}

/// A module of bitcode, of whose functions only those that get linked are ever read.
pub fn read_lazily<'c>(context: &'c Context, path: &Path) -> Result<Module<'c>, String> {
    let buffer = std::mem::ManuallyDrop::new(MemoryBuffer::create_from_file(path).map_err(|error| error.to_string())?);
    let mut module = std::ptr::null_mut();
    // SAFETY: the module takes over the buffer, and is valid if the call reports no failure.
    unsafe {
        match bit_reader::LLVMGetBitcodeModuleInContext2(context.raw(), buffer.as_mut_ptr(), &mut module) {
            0 => Ok(Module::new(module)),
            _ => Err("it is not LLVM bitcode".to_owned()),
        }
    }
}

/// Gives `code` private copies of the functions of `library` that it needs.
pub fn link_needed<'c>(code: &Module<'c>, library: Module<'c>) -> Result<(), String> {
    let mut offered = Vec::new();
    for function in library.get_functions().filter(|function| !function.as_global_value().is_declaration()) {
        function.set_linkage(Linkage::LinkOnceODR);
        offered.push(function.get_name().to_string_lossy().into_owned());
    }
    code.link_in_module(library).map_err(|error| error.to_string())?;
    offered.iter().filter_map(|name| code.get_function(name)).for_each(|it| it.set_linkage(Linkage::Internal));
    Ok(())
}

/// Gives `new` the name and the uses of the variable `old`, which must not be used again.
pub fn replace<'c>(old: GlobalValue<'c>, new: GlobalValue<'c>) {
    let (name, mut address) = (old.get_name().to_string_lossy().into_owned(), new.as_pointer_value());
    if address.get_type().get_address_space() != AddressSpace::default() {
        address = address.const_address_space_cast(old.as_pointer_value().get_type());
    }
    old.as_pointer_value().replace_all_uses_with(address);
    // SAFETY: nothing in the module refers to it any more.
    unsafe { old.delete() };
    new.set_name(&name);
}
