//! What the command line asks for.

use std::ffi::OsString;
use std::path::PathBuf;

use oxfort_ir::Stage;
use oxfort_offload::{Device, Target};
use oxfort_syntax::SourceForm;

use crate::input::{Input, Language};

/// Where the work stops, from the earliest to the last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Goal {
    Preprocessed,
    Check,
    Ir(Stage),
    Llvm,
    Ptx,
    Assembly,
    Object,
    #[default]
    Program,
}

/// A question that is answered in place of any compiling.
#[derive(Clone, Debug)]
pub enum Query {
    Help(crate::flags::manual::Form),
    Version,
    /// The version of GNU Fortran that Oxfort stands in for.
    DumpVersion,
    RuntimeLibrary,
    /// One that the C compiler answers.
    Toolchain(String),
}

/// An argument of the link, where order matters.
#[derive(Clone, Debug)]
pub enum Operand {
    File(Input),
    LinkerFlag(OsString),
}

#[derive(Clone, Debug)]
pub struct Reporting {
    pub no_warnings: bool,
    pub warnings_are_errors: bool,
    /// 0 for no limit.
    pub max_errors: usize,
    /// `None` leaves it to the terminal.
    pub color: Option<bool>,
    /// `None` for people.
    pub format: Option<crate::machine_readable::Format>,
}

impl Default for Reporting {
    fn default() -> Reporting {
        Reporting { no_warnings: false, warnings_are_errors: false, max_errors: 100, color: None, format: None }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub query: Option<Query>,
    pub goal: Goal,
    pub output: Option<PathBuf>,
    pub operands: Vec<Operand>,
    pub verbose: bool,
    pub reporting: Reporting,

    /// What `-x` said last.
    pub language: Option<Language>,
    /// These two override what a file's name says.
    pub form: Option<SourceForm>,
    pub preprocess: Option<bool>,
    pub syntax: oxfort_syntax::Options,
    pub no_line_markers: bool,
    pub list_macros: bool,
    pub module_dir: Option<PathBuf>,
    /// Where module files are looked for first.
    pub module_path: Vec<PathBuf>,
    pub dependencies: crate::dependencies::Request,

    pub integer_8: bool,
    pub real_8: bool,
    pub double_8: bool,
    /// What flags set directly. `options` fills in the rest.
    pub sema: oxfort_sema::Options,
    pub lowering: oxfort_lower::Options,

    /// What `-acc=` said.
    pub acc: Option<Target>,
    pub device: Option<Device>,
    pub shares_memory: bool,
    /// What `-gpu=` said: compute capabilities, such as 90.
    pub capabilities: Vec<u32>,
    pub managed: bool,
    pub fopenacc: bool,
    pub stdpar: bool,
    pub acc_lenient: bool,
    pub acc_info: bool,

    pub level: u8,
    pub cpu: Option<String>,
    pub features: Vec<String>,
    /// The last `-O` was `-Ofast`.
    pub is_level_fast: bool,
    /// What `-ffast-math` or its opposite said, which wins over that.
    pub fast_math_choice: Option<bool>,
    pub scalar_math: bool,
    /// What `-ffp-contract=` said.
    pub contraction: Option<bool>,
    pub large_data: bool,
    pub debug: bool,

    /// The flags that C files are compiled with.
    pub c_flags: Vec<OsString>,
    pub shared: bool,
}

impl Settings {
    /// Where OpenACC constructs run; `None` if directives are comments.
    pub fn acc_target(&self) -> Option<Target> {
        self.acc.or(self.fopenacc.then_some(Target::Multicore))
    }

    /// Where parallel loops run, those of `-stdpar` too.
    pub fn parallel_target(&self) -> Option<Target> {
        self.acc_target().or(self.stdpar.then_some(Target::Multicore))
    }

    /// Code that has only run on GPUs may count on the device's data being a copy, so it is compiled for both memories.
    pub fn effective_device(&self) -> Option<Device> {
        let is_open = self.acc_target() == Some(Target::Multicore) && !self.shares_memory && !self.managed;
        self.device.or((self.acc_lenient && is_open).then_some(Device::Separable))
    }

    pub fn fast_math(&self) -> bool {
        self.fast_math_choice.unwrap_or(self.is_level_fast)
    }

    /// Whether multiplies and adds may be fused. Code for any processor has versions for those that could fuse them, but
    /// must round alike on all, as gfortran's does.
    pub fn contracts(&self) -> bool {
        let names_processor = self.cpu.is_some() || !self.features.is_empty() || self.device == Some(Device::Gpu);
        self.contraction.unwrap_or(names_processor || self.fast_math())
    }

    pub fn inputs(&self) -> impl Iterator<Item = &Input> {
        self.operands.iter().filter_map(|operand| match operand {
            Operand::File(input) => Some(input),
            Operand::LinkerFlag(_) => None,
        })
    }

    pub fn stop_at(&mut self, goal: Goal) {
        self.goal = self.goal.min(goal);
    }
}
