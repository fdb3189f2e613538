//! Tells debuggers where the described variables are.

use std::collections::BTreeSet;

use inkwell::debug_info::AsDIScope;
use inkwell::module::Linkage;
use oxfort_ir::visit::{Vars, Visit};
use oxfort_ir::{Function, Param, Storage};

use super::{DebugInfo, FunctionScope};
use crate::llvm::{DebugVariable, Emitter};
use crate::unit::Unit;
use crate::variables::Variables;

impl<'c> DebugInfo<'c> {
    /// The variables that the module offers to others can be shown from anywhere.
    pub fn describe_globals(&self, unit: &Unit<'_, 'c>) {
        for var in unit.module.vars.values() {
            if let (Some(ty), Storage::Static(symbol, 0)) = (var.description, &var.storage)
                && let Some(global) = unit.code.get_global(symbol)
                && !global.is_declaration()
                && global.get_linkage() == Linkage::External
            {
                let (scope, file, ty) =
                    (self.unit.as_debug_info_scope(), self.unit.get_file(), self.types[ty as usize]);
                DebugVariable { builder: &self.builder, scope, file, name: &var.name, ty }.attach(self.context, global);
            }
        }
    }

    /// Every variable that a function mentions counts as its own, so that no rule of scope needs describing.
    pub fn describe_locals(
        &self,
        unit: &Unit,
        function: &Function,
        scope: &FunctionScope<'c>,
        e: &Emitter<'_, 'c>,
        variables: &mut Variables<'_, 'c>,
    ) {
        let vars = &unit.module.vars;
        let mut mentioned: BTreeSet<_> = function.params.iter().map(Param::var).collect();
        Vars(|var| _ = mentioned.insert(var)).function(function);
        for id in mentioned {
            let Some(ty) = vars[id].description.map(|ty| self.types[ty as usize]) else { continue };
            let parameter = (1..).zip(&function.params).find(|(_, param)| param.var() == id).map(|(number, _)| number);
            let variable = DebugVariable {
                builder: &self.builder,
                scope: scope.scope,
                file: scope.file,
                name: &vars[id].name,
                ty,
            };
            variable.declare(parameter, variables.home(id), self.position(scope, &scope.start), e.current_block());
        }
    }
}
