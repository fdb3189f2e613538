//! Line tables, for debuggers and profilers.

use inkwell::context::Context;
use inkwell::debug_info::{
    AsDIScope, DIFlags, DIFlagsConstants, DILocation, DIScope, DWARFEmissionKind, DWARFSourceLanguage, DebugInfoBuilder,
};
use inkwell::module::{FlagBehavior, Module};
use inkwell::values::FunctionValue;
use oxfort_ir::{Function, Linkage, Location, Stmt, Symbol, visit};

use crate::Options;

/// GDB 13 loses some lines in the indexed ranges that LLVM writes for version 5.
const DWARF_VERSION: u64 = 4;

pub struct LineTables<'c> {
    context: &'c Context,
    builder: DebugInfoBuilder<'c>,
    name: String,
    directory: String,
    optimized: bool,
}

/// The scope that a function's positions belong to.
pub struct FunctionScope<'c> {
    scope: DIScope<'c>,
    /// Where the function starts.
    pub start: Location,
}

impl<'c> LineTables<'c> {
    pub fn new(context: &'c Context, code: &Module<'c>, options: &Options) -> LineTables<'c> {
        let metadata_version = inkwell::debug_info::debug_metadata_version().into();
        for (flag, value) in [("Dwarf Version", DWARF_VERSION), ("Debug Info Version", metadata_version)] {
            code.add_basic_value_flag(flag, FlagBehavior::Warning, context.i32_type().const_int(value, false));
        }
        let directory = std::env::current_dir().unwrap_or_default().to_string_lossy().into_owned();
        let producer = concat!("Oxfort ", env!("CARGO_PKG_VERSION"));
        let (language, kind, optimized) = (DWARFSourceLanguage::Fortran08, DWARFEmissionKind::Full, options.level > 0);
        let name = options.name.clone();
        let (builder, _) = code.create_debug_info_builder(
            true, language, &name, &directory, producer, optimized, "", 0, "", kind, 0, false, false, "", "",
        );
        LineTables { context, builder, name, directory, optimized }
    }

    pub fn describe(&self, function: &Function, code: FunctionValue<'c>) -> FunctionScope<'c> {
        let mut start = Location { file: Symbol::new(&self.name), ..Location::default() };
        visit::any_stmt(&function.body, &mut |stmt| {
            let Stmt::At(location) = stmt else { return false };
            start = location.clone();
            true
        });
        let file = self.builder.create_file(&start.file, &self.directory);
        let ty = self.builder.create_subroutine_type(file, None, &[], DIFlags::ZERO);
        let (name, line, is_local) = (&function.symbol, start.line, function.linkage == Linkage::Private);
        let (scope, flags) = (file.as_debug_info_scope(), DIFlags::ZERO);
        let subprogram = self.builder.create_function(
            scope,
            name,
            None,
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
        FunctionScope { scope: subprogram.as_debug_info_scope(), start }
    }

    pub fn position(&self, function: &FunctionScope<'c>, location: &Location) -> DILocation<'c> {
        let Location { file, line, column, .. } = location;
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
