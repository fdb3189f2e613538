//! What the functions of one module share: its symbols, above all.

use inkwell::AddressSpace;
use inkwell::attributes::AttributeLoc;
use inkwell::context::Context;
use inkwell::module::{Linkage as LlvmLinkage, Module as LlvmModule};
use inkwell::values::GlobalValue;
use oxfort_ir::{Expr, Linkage, Module, Stmt, Storage, visit};

use crate::abi::Signature;
use crate::arithmetic::VectorLibrary;
use crate::debug::DebugInfo;
use crate::llvm::{self, AccessGroups, Scalar};
use crate::target::Processor;
use crate::{Options, data};

/// The run-time library's functions that return storage that nothing else refers to.
const ALLOCATORS: [&str; 2] = ["oxf_allocate", "oxf_allocate_or_stop"];

pub struct Unit<'a, 'c> {
    pub context: &'c Context,
    pub code: &'a LlvmModule<'c>,
    pub module: &'a Module,
    pub options: &'a Options,
    pub processor: &'a Processor,
    pub vector_library: VectorLibrary<'c>,
    pub access_groups: AccessGroups<'c>,
    pub debug_info: Option<DebugInfo<'c>>,
}

impl<'a, 'c> Unit<'a, 'c> {
    /// Declares every function that the module defines or calls, and defines its data.
    pub fn new(
        context: &'c Context,
        code: &'a LlvmModule<'c>,
        module: &'a Module,
        options: &'a Options,
        processor: &'a Processor,
    ) -> Unit<'a, 'c> {
        let unit = Unit {
            context,
            code,
            module,
            options,
            processor,
            vector_library: VectorLibrary::new(processor.simd),
            access_groups: AccessGroups::default(),
            debug_info: options.debug.then(|| DebugInfo::new(context, code, &module.descriptions, options)),
        };
        for function in &module.functions {
            let declared = Signature::of_function(context, module, function).declare(code, &function.symbol);
            unit.set_linkage(declared.as_global_value(), &function.symbol, function.linkage);
        }
        let globals: Vec<_> = module.globals.iter().map(|global| data::declare(&unit, global)).collect();
        unit.declare_callees();
        unit.declare_variables();
        globals.into_iter().for_each(|global| global.define(&unit));
        unit
    }

    fn declare_callees(&self) {
        for function in &self.module.functions {
            visit::each_stmt(&function.body, &mut |stmt| {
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

    /// Knowing the size of another file's variable, LLVM may load from it ahead of a condition.
    fn declare_variables(&self) {
        for var in self.module.vars.values() {
            if let (Storage::Static(name, 0), Some((size, _))) = (&var.storage, var.layout())
                && self.find(name).is_none()
            {
                self.code.add_global(data::bytes_type(self.context, size), None, name).set_alignment(1);
            }
        }
    }

    fn find(&self, name: &str) -> Option<GlobalValue<'c>> {
        self.code.get_global(name).or_else(|| Some(self.code.get_function(name)?.as_global_value()))
    }

    /// The address of a symbol, which is external unless the module defines it.
    pub fn symbol(&self, name: &str) -> Scalar<'c> {
        let external = || self.code.add_global(data::bytes_type(self.context, 0), None, name);
        self.find(name).unwrap_or_else(external).as_pointer_value().into()
    }

    pub fn set_linkage(&self, definition: GlobalValue<'c>, name: &str, linkage: Linkage) {
        definition.set_linkage(match linkage {
            Linkage::Public => LlvmLinkage::External,
            Linkage::Private | Linkage::Startup => LlvmLinkage::Internal,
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
        self.vector_library.finish(self.context, self.code);
        self.debug_info.into_iter().for_each(DebugInfo::finish);
    }
}
