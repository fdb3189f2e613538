//! What the functions of one module share: its symbols, above all.

use inkwell::AddressSpace;
use inkwell::attributes::AttributeLoc;
use inkwell::context::Context;
use inkwell::module::{Linkage as LlvmLinkage, Module as LlvmModule};
use inkwell::values::GlobalValue;
use oxfort_ir::{Expr, Linkage, Module, Stmt, Var, visit};

use crate::abi::Signature;
use crate::arithmetic::VectorFunctions;
use crate::debug::DebugInfo;
use crate::llvm::{self, AccessGroups, Scalar};
use crate::parts::{Part, Share};
use crate::scatter::Scatters;
use crate::target::Processor;
use crate::{Options, data};

/// The run-time library's functions that return storage that nothing else refers to.
const ALLOCATORS: [&str; 2] = ["oxf_allocate", "oxf_allocate_or_stop"];
/// A function that calls this has floating-point flags or modes of its own, which its caller's arithmetic must not meet.
const FENCE: &str = "oxf_fence";

pub struct Unit<'a, 'c> {
    pub context: &'c Context,
    pub code: &'a LlvmModule<'c>,
    pub module: &'a Module,
    pub options: &'a Options,
    pub processor: &'a Processor,
    pub vector_functions: VectorFunctions<'c>,
    pub access_groups: AccessGroups<'c>,
    /// Only where loops are vectorised.
    pub scatters: Option<Scatters<'a>>,
    pub debug_info: Option<DebugInfo<'c>>,
}

impl<'a, 'c> Unit<'a, 'c> {
    /// Declares every function that the part defines or calls, and defines its data.
    pub fn new(
        context: &'c Context,
        code: &'a LlvmModule<'c>,
        module: &'a Module,
        part: &Part<'a>,
        options: &'a Options,
        processor: &'a Processor,
    ) -> Unit<'a, 'c> {
        let unit = Unit {
            context,
            code,
            module,
            options,
            processor,
            vector_functions: VectorFunctions::default(),
            access_groups: AccessGroups::default(),
            scatters: (options.level >= 2).then(|| Scatters::new(&module.vars, part.bodies())),
            debug_info: options.debug.then(|| DebugInfo::new(context, code, &module.descriptions, options)),
        };
        for &(function, share) in &part.functions {
            let declared = Signature::of_function(context, module, function).declare(code, &function.symbol);
            declared.add_attribute(AttributeLoc::Function, llvm::attribute(context, "nounwind", 0));
            if function.linkage == Linkage::Stretch {
                declared.add_attribute(AttributeLoc::Function, llvm::attribute(context, "noinline", 0));
            }
            unit.set_linkage(declared.as_global_value(), &function.symbol, function.linkage, share);
        }
        let globals: Vec<_> =
            part.globals.iter().filter_map(|&(global, share)| data::declare(&unit, global, share)).collect();
        unit.declare_callees(part);
        globals.into_iter().for_each(|global| global.define(&unit));
        unit
    }

    fn declare_callees(&self, part: &Part) {
        for function in part.bodies() {
            visit::each_stmt(&function.body, &mut |stmt| {
                if matches!(stmt, Stmt::Call(call) if matches!(&call.callee, Expr::Symbol(name) if name == FENCE))
                    && let Some(caller) = self.code.get_function(&function.symbol)
                {
                    caller.add_attribute(AttributeLoc::Function, llvm::attribute(self.context, "noinline", 0));
                }
                if let Stmt::Call(call) = stmt
                    && let Expr::Symbol(name) = &call.callee
                    && self.find(name).is_none()
                {
                    let callee = Signature::of_call(self.context, call).declare(self.code, name);
                    callee.add_attribute(AttributeLoc::Function, llvm::attribute(self.context, "nounwind", 0));
                    let returns_address = callee.get_type().get_return_type().is_some_and(|ty| ty.is_pointer_type());
                    if ALLOCATORS.contains(&name.as_str()) && returns_address {
                        callee.add_attribute(AttributeLoc::Return, llvm::attribute(self.context, "noalias", 0));
                    }
                }
            });
        }
    }

    /// The address of a static variable. Knowing the size of another file's, LLVM may load from it ahead of a condition.
    pub fn variable(&self, var: &Var, name: &str, offset: u64) -> Scalar<'c> {
        let size = var.layout().filter(|_| offset == 0).map_or(0, |(size, _)| size);
        llvm::constant_offset(self.context, self.sized_symbol(name, size), offset as i64)
    }

    fn find(&self, name: &str) -> Option<GlobalValue<'c>> {
        self.code.get_global(name).or_else(|| Some(self.code.get_function(name)?.as_global_value()))
    }

    /// The address of a symbol, which is external unless the module defines it.
    pub fn symbol(&self, name: &str) -> Scalar<'c> {
        self.sized_symbol(name, 0)
    }

    fn sized_symbol(&self, name: &str, size: u64) -> Scalar<'c> {
        let external = || {
            let global = self.code.add_global(data::bytes_type(self.context, size), None, name);
            global.set_alignment(1);
            global
        };
        self.find(name).unwrap_or_else(external).as_pointer_value().into()
    }

    pub fn set_linkage(&self, definition: GlobalValue<'c>, name: &str, linkage: Linkage, share: Share) {
        definition.set_linkage(match linkage {
            _ if share == Share::Declaration => LlvmLinkage::External,
            Linkage::Public if share == Share::Copy => LlvmLinkage::AvailableExternally,
            Linkage::Public => LlvmLinkage::External,
            Linkage::Private | Linkage::Startup | Linkage::Stretch => LlvmLinkage::Internal,
            Linkage::Merged => LlvmLinkage::LinkOnceODR,
            Linkage::Common => LlvmLinkage::Common,
        });
        if linkage == Linkage::Merged && !self.processor.is_gpu {
            definition.set_comdat(self.code.get_or_insert_comdat(name));
        }
    }

    fn list_startup_functions(&self) {
        /// That of a constructor that names none.
        const PRIORITY: u64 = 65535;
        let null = self.context.ptr_type(AddressSpace::default()).const_null().into();
        let priority = self.context.i32_type().const_int(PRIORITY, false).into();
        let startup = self.module.functions.iter().filter(|function| function.linkage == Linkage::Startup);
        let entries: Vec<_> =
            startup.map(|it| self.context.const_struct(&[priority, self.symbol(&it.symbol), null], false)).collect();
        if let Some(first) = entries.first() {
            let entries = first.get_type().const_array(&entries);
            let list = self.code.add_global(entries.get_type(), None, "llvm.global_ctors");
            list.set_initializer(&entries);
            list.set_linkage(LlvmLinkage::Appending);
        }
    }

    pub fn finish(self) {
        self.list_startup_functions();
        self.debug_info.iter().for_each(|debug_info| debug_info.describe_globals(&self));
        self.vector_functions.finish(self.context, self.code);
        self.debug_info.into_iter().for_each(DebugInfo::finish);
    }
}
