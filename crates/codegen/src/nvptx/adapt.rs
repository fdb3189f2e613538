//! Turns the code that was generated as for any target into what NVPTX needs.

use inkwell::AddressSpace;
use inkwell::attributes::AttributeLoc;
use inkwell::context::Context;
use inkwell::module::{Linkage as LlvmLinkage, Module as LlvmModule};
use inkwell::types::BasicTypeEnum;
use inkwell::values::{BasicValue, GlobalValue, InstructionOpcode, InstructionValue};
use oxfort_ir::{Global, Linkage, Module, Side, Space};

use crate::data;
use crate::llvm::{self, Emitter};

const KERNEL_CONVENTION: u32 = 71;
const SHARED_MEMORY: u16 = 3;
/// What the CUDA driver defines for device code.
const SYSTEM_CALLS: [&str; 2] = ["malloc", "free"];

fn symbols<'c>(code: &LlvmModule<'c>) -> Vec<GlobalValue<'c>> {
    code.get_functions().map(|function| function.as_global_value()).chain(code.get_globals()).collect()
}

fn instructions<'c>(code: &LlvmModule<'c>) -> Vec<InstructionValue<'c>> {
    let blocks = code.get_functions().flat_map(|function| function.get_basic_blocks());
    blocks.flat_map(|block| block.get_instructions()).collect()
}

fn name_of(symbol: GlobalValue) -> String {
    symbol.get_name().to_string_lossy().into_owned()
}

/// The run time looks up kernels and variables by name, so they must stay, and be visible.
fn visible(linkage: Linkage) -> LlvmLinkage {
    match linkage {
        Linkage::Merged => LlvmLinkage::WeakAny,
        Linkage::Common => LlvmLinkage::Common,
        Linkage::Public | Linkage::Private | Linkage::Startup | Linkage::Stretch => LlvmLinkage::External,
    }
}

/// What is private to routines needs no name, and may have the same one in another object.
fn is_looked_up(module: &Module, global: &Global) -> bool {
    let is_resident = global.symbol.strip_suffix(".device").is_some_and(|host| module.resident.contains(host));
    is_resident || global.linkage != Linkage::Private
}

pub fn definitions<'c>(context: &'c Context, code: &LlvmModule<'c>, module: &Module) {
    // Any function may come to a barrier. LLVM removes the mark where it sees that one does not.
    for function in code.get_functions().filter(|function| function.get_intrinsic_id() == 0) {
        function.add_attribute(AttributeLoc::Function, llvm::attribute(context, "convergent", 0));
    }
    for instruction in instructions(code) {
        if matches!(instruction.get_opcode(), InstructionOpcode::AtomicRMW | InstructionOpcode::AtomicCmpXchg) {
            llvm::set_scope(context, instruction, "device");
        }
    }
    for function in &module.functions {
        if let (Side::Kernel(threads), Some(kernel)) = (function.side, code.get_function(&function.symbol)) {
            kernel.set_call_conventions(KERNEL_CONVENTION);
            kernel.set_linkage(visible(function.linkage));
            let bound = context.create_string_attribute("nvvm.maxntid", &threads.to_string());
            kernel.add_attribute(AttributeLoc::Function, bound);
        }
    }
    for global in &module.globals {
        let generic = code.get_global(&global.symbol).expect("the unit defined its data");
        if global.space == Space::Block {
            let ty = data::bytes_type(context, global.size.max(1)).into_array_type();
            let shared = code.add_global(ty, Some(AddressSpace::from(SHARED_MEMORY)), "");
            shared.set_initializer(&ty.get_undef());
            shared.set_alignment(global.align as u32);
            shared.set_linkage(LlvmLinkage::Internal);
            llvm::replace(generic, shared);
        } else if global.space == Space::Device && is_looked_up(module, global) {
            generic.set_linkage(visible(global.linkage));
        }
    }
    // The device's linker refuses a declaration whose size is not the definition's, but takes one with none.
    for external in code.get_globals().filter(|global| global.is_declaration()).collect::<Vec<_>>() {
        llvm::replace(external, code.add_global(data::bytes_type(context, 0), None, ""));
    }
}

/// LLVM calls a library to convert between reals and integers of 128 bits, but writes the code out for any wider ones.
/// This must follow optimisation, which would undo it.
pub fn wide_conversions<'c>(context: &'c Context, code: &LlvmModule<'c>) {
    use InstructionOpcode::{FPToSI, FPToUI, SExt, SIToFP, Trunc, UIToFP, ZExt};
    let (builder, [wide, wider]) = (context.create_builder(), [128, 129].map(|bits| Emitter::bits_in(context, bits)));
    for instruction in instructions(code) {
        let opcode = instruction.get_opcode();
        let steps = match opcode {
            SIToFP => [SExt, opcode],
            UIToFP => [ZExt, opcode],
            FPToSI | FPToUI => [opcode, Trunc],
            _ => continue,
        };
        let operand = instruction.get_operand(0).and_then(|operand| operand.value()).expect("a cast has an operand");
        let result: BasicTypeEnum = instruction.get_type().try_into().expect("a cast has a value");
        if operand.get_type() == wide || result == wide {
            builder.position_before(&instruction);
            let cast = |step, value, ty| builder.build_cast(step, value, ty, "").expect("the builder has a position");
            let converted = cast(steps[1], cast(steps[0], operand, wider), result);
            instruction.replace_all_uses_with(&converted.as_instruction_value().expect("constants were folded"));
            instruction.erase_from_basic_block();
        }
    }
}

/// The symbols that the code uses and does not define.
pub fn imports(code: &LlvmModule) -> Result<Vec<String>, String> {
    let undefined = symbols(code).into_iter().filter(|symbol| symbol.is_declaration()).map(name_of);
    let imports = undefined.filter(|name| !name.starts_with("llvm.") && !SYSTEM_CALLS.contains(&name.as_str()));
    let check = |name: String| match name.ends_with(".device") {
        true => Ok(name),
        false => Err(format!("device code uses `{name}`, which does not exist on a GPU")),
    };
    imports.map(check).collect()
}

/// Spells each name with the characters that PTX has: `.` is `$$`, and any other odd byte `$` and two hexadecimal
/// digits. The run time does the same to find a kernel or a variable.
pub fn names(code: &LlvmModule) {
    let spell = |byte: u8| match byte {
        b'.' => "$$".to_owned(),
        _ if byte == b'_' || byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("${byte:02x}"),
    };
    for symbol in symbols(code) {
        let name = name_of(symbol);
        if !name.starts_with("llvm.") {
            symbol.set_name(&name.bytes().map(spell).collect::<String>());
        }
    }
}
