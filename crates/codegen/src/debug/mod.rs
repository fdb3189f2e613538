//! Line tables and variables, for debuggers and profilers.

mod types;
mod variables;

use inkwell::context::Context;
use inkwell::debug_info::{
    AsDIScope, DICompileUnit, DIFile, DIFlags, DIFlagsConstants, DILocation, DIScope, DWARFEmissionKind,
    DWARFSourceLanguage, DebugInfoBuilder,
};
use inkwell::module::{FlagBehavior, Module};
use inkwell::values::{FunctionValue, MetadataValue};
use oxfort_ir::debug::Descriptions;
use oxfort_ir::{Function, Location, Stmt, Symbol, visit};

use crate::{Options, llvm};

/// GDB 13 loses some lines in the indexed ranges that LLVM writes for version 5.
const DWARF_VERSION: u64 = 4;

pub struct DebugInfo<'c> {
    context: &'c Context,
    builder: DebugInfoBuilder<'c>,
    unit: DICompileUnit<'c>,
    types: Vec<MetadataValue<'c>>,
    name: String,
    directory: String,
    optimized: bool,
}

/// The scope that a function's positions belong to.
pub struct FunctionScope<'c> {
    scope: DIScope<'c>,
    file: DIFile<'c>,
    /// Where the function starts.
    pub start: Location,
}

impl<'c> DebugInfo<'c> {
    pub fn new(
        context: &'c Context,
        code: &Module<'c>,
        descriptions: &Descriptions,
        options: &Options,
    ) -> DebugInfo<'c> {
        let metadata_version = inkwell::debug_info::debug_metadata_version().into();
        for (flag, value) in [("Dwarf Version", DWARF_VERSION), ("Debug Info Version", metadata_version)] {
            code.add_basic_value_flag(flag, FlagBehavior::Warning, context.i32_type().const_int(value, false));
        }
        let directory = std::env::current_dir().unwrap_or_default().to_string_lossy().into_owned();
        let producer = concat!("Oxfort ", env!("CARGO_PKG_VERSION"));
        let (language, kind, optimized) = (DWARFSourceLanguage::Fortran08, DWARFEmissionKind::Full, options.level > 0);
        let name = options.name.clone();
        let (builder, unit) = code.create_debug_info_builder(
            true, language, &name, &directory, producer, optimized, "", 0, "", kind, 0, false, false, "", "",
        );
        let types = llvm::parse(context, &types::text(&descriptions.types)).get_global_metadata(types::LIST);
        DebugInfo { context, builder, unit, types, name, directory, optimized }
    }

    pub fn describe(&self, function: &Function, name: &str, code: FunctionValue<'c>) -> FunctionScope<'c> {
        let mut start = Location { file: Symbol::new(&self.name), ..Location::default() };
        visit::any_stmt(&function.body, &mut |stmt| {
            let Stmt::At(location) = stmt else { return false };
            start = location.clone();
            true
        });
        let file = self.builder.create_file(&start.file, &self.directory);
        let ty = self.builder.create_subroutine_type(file, None, &[], DIFlags::ZERO);
        let (line, is_local) = (start.line, function.linkage.is_private());
        let (scope, flags) = (file.as_debug_info_scope(), DIFlags::ZERO);
        let subprogram = self.builder.create_function(
            scope,
            name,
            Some(&function.symbol),
            file,
            line,
            ty,
            is_local,
            true,
            line,
            flags,
            self.optimized,
        );
        code.set_subprogram(subprogram);
        FunctionScope { scope: subprogram.as_debug_info_scope(), file, start }
    }

    pub fn position(&self, function: &FunctionScope<'c>, location: &Location) -> DILocation<'c> {
        // What runs before the first statement has no line, so that a breakpoint on the function comes after it.
        let Location { file, line, column, .. } =
            if *location == function.start { &Location { line: 0, column: 0, ..location.clone() } } else { location };
        // A position takes its file from its scope, so an included file needs a scope of its own.
        let scope = if *file == function.start.file {
            function.scope
        } else {
            let file = self.builder.create_file(file, &self.directory);
            self.builder.create_lexical_block(function.scope, file, *line, *column).as_debug_info_scope()
        };
        self.builder.create_debug_location(self.context, *line, *column, scope, None)
    }

    pub fn finish(self) {
        self.builder.finalize();
    }
}
