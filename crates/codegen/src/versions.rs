//! Without `-march=`, a compute region's code also has versions for newer processors, and chooses one when it runs.

use inkwell::IntPredicate;
use inkwell::attributes::AttributeLoc;
use inkwell::module::Linkage;
use inkwell::values::{BasicValue, FunctionValue};
use oxfort_ir::visit::any_stmt;
use oxfort_ir::{Function, Side, Stmt, Type};

use crate::abi::Signature;
use crate::llvm::Emitter;
use crate::target::Processor;
use crate::unit::Unit;

/// The levels of the x86-64 ABI that get a version, the best first.
const LEVELS: [u8; 2] = [4, 3];

pub struct Version<'c> {
    level: u8,
    pub processor: Processor,
    pub code: FunctionValue<'c>,
}

/// Declares the versions that a function is to have beside the one for any processor.
pub fn declare<'c>(unit: &Unit<'_, 'c>, function: &Function) -> Vec<Version<'c>> {
    let mut has_lanes = |stmt: &Stmt| matches!(stmt, Stmt::Loop(counted) if counted.order.is_independent());
    let is_free = unit.options.level >= 2 && unit.options.cpu.is_none() && unit.options.features.is_empty();
    let is_wanted = is_free && function.routine.is_some() && function.side == Side::Host && !unit.processor.is_gpu;
    if !is_wanted || !any_stmt(&function.body, &mut has_lanes) {
        return Vec::new();
    }
    let version = |level| {
        let name = format!("{}.v{level}", function.symbol);
        let code = Signature::of_function(unit.context, unit.module, function).declare(unit.code, &name);
        code.set_linkage(Linkage::Internal);
        Version { level, processor: Processor::of_level(level), code }
    };
    LEVELS.map(version).into()
}

/// Leaves `plain` for the best version that this processor can run, if there is one.
pub fn choose<'c>(e: &Emitter<'_, 'c>, plain: FunctionValue<'c>, versions: &[Version<'c>]) {
    if versions.is_empty() {
        return;
    }
    let level = e.call_library("oxf_processor_level", &[]);
    for version in versions {
        let (chosen, next) = (e.new_block(), e.new_block());
        e.branch(e.compare(IntPredicate::SGE, level, e.int(Type::I32, version.level.into())), chosen, next);
        e.enter(chosen);
        let call = e.call_function(version.code, &plain.get_params());
        for position in (0..plain.count_params()).map(AttributeLoc::Param) {
            version.code.attributes(position).into_iter().for_each(|it| call.add_attribute(position, it));
        }
        let result = call.try_as_basic_value().basic();
        e.build(|builder| builder.build_return(result.as_ref().map(|value| value as &dyn BasicValue)));
        e.enter(next);
    }
}
