//! One function: its attributes, parameters and result.

use std::cell::OnceCell;

use inkwell::attributes::AttributeLoc;
use inkwell::basic_block::BasicBlock;
use inkwell::values::{FastMathFlags, FunctionValue};
use oxfort_ir::{Alias, Expr, Function, Label, Location, Param, Place, Returned, Side, Stmt, Type, VarId, visit};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::abi::{self, Signature};
use crate::alias::Aliasing;
use crate::arithmetic::{Arithmetic, VectorLibrary};
use crate::debug::FunctionScope;
use crate::llvm::{self, Emitter, Scalar};
use crate::target::{Processor, Simd};
use crate::unit::Unit;
use crate::variables::Variables;
use crate::versions::{self, Version};
use crate::{place, stmt};

/// LLVM's number for unwind tables that are right at every instruction.
const ASYNCHRONOUS_UNWIND_TABLES: u64 = 2;

/// The state of the function whose code is being made.
pub struct Body<'a, 'c> {
    pub unit: &'a Unit<'a, 'c>,
    pub function: &'a Function,
    /// The variables whose addresses it takes, once they are asked for.
    pub lent: OnceCell<FxHashSet<VarId>>,
    pub e: &'a Emitter<'a, 'c>,
    pub arithmetic: Arithmetic<'a, 'c>,
    pub variables: Variables<'a, 'c>,
    pub aliasing: Aliasing<'a, 'c>,
    /// What vector loops may use, if they are to run as lanes.
    pub simd: Option<Simd>,
    pub has_fast_gathers: bool,
    /// It runs in compute regions.
    pub is_routine: bool,
    /// Those of the enclosing loops.
    pub accumulators: Vec<VarId>,
    /// The labels so far, a jump back to which would close a loop that LLVM must not vectorise.
    pub scalar_loops: FxHashSet<Label>,
    labels: FxHashMap<Label, BasicBlock<'c>>,
    scope: Option<FunctionScope<'c>>,
}

impl<'c> Body<'_, 'c> {
    pub fn label(&mut self, label: Label) -> BasicBlock<'c> {
        *self.labels.entry(label).or_insert_with(|| self.e.new_block())
    }

    /// Gives the instructions that follow a position in the source.
    pub fn locate(&self, location: &Location) {
        if let Some((tables, scope)) = self.unit.debug_info.as_ref().zip(self.scope.as_ref()) {
            self.e.builder.set_current_debug_location(tables.position(scope, location));
        }
    }
}

pub fn define<'a, 'c>(unit: &'a Unit<'a, 'c>, function: &'a Function) {
    let code = unit.code.get_function(&function.symbol).expect("the unit declared its functions");
    let newer = versions::declare(unit, function);
    newer.iter().for_each(|version| define_for(unit, function, &version.processor, version.code, &[]));
    define_for(unit, function, unit.processor, code, &newer);
}

fn define_for<'a, 'c>(
    unit: &'a Unit<'a, 'c>,
    function: &'a Function,
    processor: &Processor,
    code: FunctionValue<'c>,
    newer: &[Version<'c>],
) {
    set_attributes(unit, function, processor, code);
    let e = &Emitter::new(unit.context, unit.code, code);
    let options = unit.options;
    let flags = match options.level {
        _ if options.fast_math && options.contract => FastMathFlags::all(),
        _ if options.fast_math => FastMathFlags::all() - FastMathFlags::AllowContract,
        1.. if options.contract => FastMathFlags::AllowContract,
        _ => FastMathFlags::empty(),
    };
    // Vector functions are a little less accurate. gfortran uses them too at `-O3`, and code for an accelerator must expect
    // as much. A GPU's own are accurate to about 1 ulp, so the simulated one does without.
    let is_routine = function.routine.is_some();
    let may_vectorize = options.level >= if is_routine || options.fast_math { 1 } else { 3 }
        && !options.scalar_math
        && !options.traps
        && function.side == Side::Host
        && !processor.is_gpu;
    let name = unit.module.descriptions.functions.get(&function.symbol).unwrap_or(&function.symbol);
    let mut b = Body {
        unit,
        function,
        lent: OnceCell::new(),
        e,
        arithmetic: Arithmetic {
            e,
            flags,
            vector_library: may_vectorize.then(|| VectorLibrary::new(processor.simd, &unit.vector_functions)),
            is_accurate: is_routine,
            is_on_device: function.side != Side::Host,
        },
        variables: Variables::new(unit, e),
        aliasing: Aliasing::new(unit, function),
        // Lanes that do not count may still raise exceptions.
        simd: (options.level >= 2 && function.side == Side::Host && !options.traps).then_some(processor.simd),
        has_fast_gathers: processor.has_fast_gathers(),
        is_routine,
        accumulators: Vec::new(),
        scalar_loops: FxHashSet::default(),
        labels: FxHashMap::default(),
        scope: unit.debug_info.as_ref().map(|tables| tables.describe(function, name, code)),
    };
    b.scope.iter().for_each(|scope| b.locate(&scope.start));
    versions::choose(e, code, newer);

    let signature = Signature::of_function(unit.context, unit.module, function);
    for (param, received) in function.params.iter().zip(signature.receive(e, code)) {
        receive(&mut b, function, code, param, received);
    }
    if let Some((debug_info, scope)) = unit.debug_info.as_ref().zip(b.scope.as_ref()) {
        debug_info.describe_locals(unit, function, scope, e, &mut b.variables);
    }
    stmt::sequence(&mut b, &function.body);
    if e.is_open() {
        let result = match &function.result {
            Returned::Nothing => None,
            Returned::Value(ty, place) => Some(abi::operand(e, *ty, place::load(&mut b, *ty, place))),
            Returned::Record(_, place) => Some(place::address(&mut b, place)),
        };
        signature.give_back(e, code, result);
    }
}

fn set_attributes<'c>(unit: &Unit<'_, 'c>, function: &Function, processor: &Processor, code: FunctionValue<'c>) {
    let context = unit.context;
    let add = |attribute| code.add_attribute(AttributeLoc::Function, attribute);
    if processor.is_gpu {
        return;
    }
    add(llvm::attribute(context, "uwtable", ASYNCHRONOUS_UNWIND_TABLES));
    if processor.name != unit.processor.name {
        add(context.create_string_attribute("target-cpu", &processor.name));
        add(llvm::attribute(context, "nounwind", 0));
    }
    add(context.create_string_attribute("tune-cpu", processor.tuning()));
    if !processor.has_fast_gathers() {
        let features = format!("{},+prefer-no-gather,+prefer-no-scatter", processor.features);
        add(context.create_string_attribute("target-features", features.trim_start_matches(',')));
    }
    // A big frame must not step over the page that guards the end of a thread's stack.
    add(context.create_string_attribute("probe-stack", "inline-asm"));
    if function.routine.is_some() && processor.simd == Simd::Avx512 {
        add(context.create_string_attribute("prefer-vector-width", "512"));
    }
}

/// At a barrier, a GPU's other threads may write what a dummy argument names.
fn has_barrier(function: &Function) -> bool {
    let is_barrier = |callee: &Expr| matches!(callee, Expr::Symbol(name) if name.starts_with("oxf_gpu_sync_"));
    (function.routine.is_some() || function.side != Side::Host)
        && visit::any_stmt(&function.body, &mut |stmt| matches!(stmt, Stmt::Call(call) if is_barrier(&call.callee)))
}

fn receive<'c>(
    b: &mut Body<'_, 'c>,
    function: &Function,
    code: FunctionValue<'c>,
    param: &Param,
    received: Scalar<'c>,
) {
    let var = &b.unit.module.vars[param.var()];
    match param {
        Param::Reference(id) => {
            b.variables.define_for_good(*id, received);
            if let Some(position) = code.get_param_iter().position(|other| other == received)
                && var.alias == Alias::Distinct
                && !has_barrier(function)
            {
                code.add_attribute(AttributeLoc::Param(position as u32), llvm::attribute(b.e.context, "noalias", 0));
            }
        }
        Param::Value(id) | Param::Chain(id) => {
            let ty = var.scalar().expect("the parameter is a scalar");
            place::store(b, ty, &Place::Var(*id), abi::value(b.e, ty, received));
        }
        // A kernel reads its frame where it lies, which tells LLVM that the addresses in it are in global memory.
        Param::Record(_, id) if matches!(function.side, Side::Kernel(_)) => b.variables.place_at(*id, received),
        Param::Record(record, id) => {
            b.e.copy(b.variables.address(*id), received, b.e.int(Type::I64, record.size.into()), false);
        }
    }
}
