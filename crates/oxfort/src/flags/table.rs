//! Every flag. One that is not here is an error, for a flag must never be ignored in silence.

use std::path::PathBuf;

use oxfort_sema::Underscores;
use oxfort_sema::constant::Class;
use oxfort_syntax::{DebugLines, SourceForm};

use super::manual::Form;
use super::values::{
    architecture, choose, define, emit, feature, language, line_length, list_dependencies, make_target, number,
    optimise, promote_real, standard, toolchain_query, undefine,
};
use super::{checks, gpu};
use crate::dependencies::{self, Wanted};
use crate::machine_readable::Format;
use crate::settings::{Goal, Query, Settings};

pub struct Flag {
    /// `<name>` after a spelling is a value joined to it. With a blank before, it may be the next argument too.
    pub spellings: &'static [&'static str],
    pub help: &'static str,
    pub action: Action,
    /// Whether C files are compiled with it too.
    pub for_c: bool,
}

pub enum Action {
    Switch(fn(&mut Settings)),
    Path(fn(&mut Settings, PathBuf)),
    Text(fn(&mut Settings, &str) -> Result<(), String>),
    /// It goes to the link, in its place among the files.
    Link,
    /// It is an error, with the help as the reason.
    Refuse,
}

type Spellings = &'static [&'static str];

const fn flag(spellings: Spellings, help: &'static str, action: Action) -> Flag {
    Flag { spellings, help, action, for_c: false }
}

const fn switch(spellings: Spellings, help: &'static str, apply: fn(&mut Settings)) -> Flag {
    flag(spellings, help, Action::Switch(apply))
}

const fn text(spellings: Spellings, help: &'static str, apply: fn(&mut Settings, &str) -> Result<(), String>) -> Flag {
    flag(spellings, help, Action::Text(apply))
}

const fn accepted(spellings: Spellings, help: &'static str) -> Flag {
    switch(spellings, help, |_| {})
}

impl Flag {
    const fn also_c(self) -> Flag {
        Flag { for_c: true, ..self }
    }
}

#[rustfmt::skip]
pub static SECTIONS: &[(&str, &[Flag])] = &[
    ("What to make", &[
        flag(&["-o <file>"], "write the output to this file", Action::Path(|s, path| s.output = Some(path))),
        switch(&["-c"], "compile, but do not link", |s| s.stop_at(Goal::Object)),
        switch(&["-S"], "write assembly", |s| s.stop_at(Goal::Assembly)),
        switch(&["-E"], "print the preprocessed source", |s| s.stop_at(Goal::Preprocessed)),
        switch(&["-fsyntax-only"], "check the source, and write only module files", |s| s.stop_at(Goal::Check)),
        text(&["--emit=<what>"], "print `ir`, `ir=high`, `ir=scalar`, `ir=outlined`, `llvm` or `ptx`", emit),
        switch(&["-shared"], "link a shared library", |s| s.shared = true),
    ]),
    ("OpenACC and parallel loops", &[
        switch(&["-fopenacc", "-acc"], "the same as -acc=multicore, unless -acc= is given", |s| s.fopenacc = true),
        switch(&["-fno-openacc"], "undo -fopenacc", |s| s.fopenacc = false),
        text(&["-acc=<target>"], "run OpenACC on `multicore`, `host` (one core), `gpu`, `gpu-sim` or `gpu,multicore`; `multicore,separate` gives the cores a memory of their own, and `multicore,shared` never does; `check` finds GPU-only bugs",
            gpu::targets),
        text(&["-gpu=<list>"], "the GPUs to make code for, as in `sm_80,sm_90`; `managed` for unified memory", gpu::options),
        switch(&["-stdpar", "-stdpar=multicore"], "run DO CONCURRENT in parallel", |s| s.stdpar = true),
        switch(&["-facc-lenient"], "accept the OpenACC that nvfortran tolerates", |s| s.acc_lenient = true),
        switch(&["-Minfo=accel", "-Minfo"], "say how each loop runs", |s| s.acc_info = true),
        flag(&["-fopenmp", "-fopenmp-simd", "-mp"], "OpenMP is not supported yet", Action::Refuse),
    ]),
    ("Source files and modules", &[
        flag(&["-I <folder>", "-isystem <folder>"], "look here for modules and included files",
            Action::Path(|s, path| s.syntax.include_dirs.push(path))).also_c(),
        flag(&["-J <folder>", "-module <folder>"], "write module files here, and look for them here too",
            Action::Path(|s, path| s.module_dir = Some(path))),
        switch(&["-cpp"], "preprocess, whatever the file's name", |s| s.preprocess = Some(true)),
        switch(&["-nocpp", "-fpreprocessed"], "do not preprocess", |s| s.preprocess = Some(false)),
        text(&["-D <name[=text]>"], "define a macro", define).also_c(),
        text(&["-U <name>"], "undefine a macro", undefine).also_c(),
        switch(&["-P"], "with -E, print no line markers", |s| s.no_line_markers = true).also_c(),
        switch(&["-dM"], "with -E, print the macros instead", |s| s.list_macros = true).also_c(),
        text(&["-x <language>"], "read the next files as `f95`, `f77`, either with `-cpp-input`, or `none`", language),
        switch(&["-ffree-form"], "read free form, whatever the file's name", |s| s.form = Some(SourceForm::Free)),
        switch(&["-ffixed-form"], "read fixed form, whatever the file's name", |s| s.form = Some(SourceForm::Fixed)),
        text(&["-ffixed-line-length-<n>"], "the last column of fixed form, or `none` (default 72)",
            |s, value| line_length(value).map(|length| s.syntax.fixed_line_length = length)),
        text(&["-ffree-line-length-<n>"], "the last column of free form, or `none` (the default)",
            |s, value| line_length(value).map(|length| s.syntax.free_line_length = length)),
        switch(&["-fd-lines-as-code"], "a D in column 1 is a blank", |s| s.syntax.debug_lines = DebugLines::Code),
        switch(&["-fd-lines-as-comments"], "a D in column 1 begins a comment",
            |s| s.syntax.debug_lines = DebugLines::Comments),
    ]),
    ("Dialect", &[
        switch(&["-fdefault-integer-8"], "INTEGER and LOGICAL have 8 bytes", |s| s.integer_8 = true),
        switch(&["-fdefault-real-8"], "REAL has 8 bytes, and DOUBLE PRECISION 16", |s| s.real_8 = true),
        switch(&["-fdefault-double-8"], "DOUBLE PRECISION keeps 8 bytes", |s| s.double_8 = true),
        text(&["-freal-<from-real-to>"], "read one kind of real as another, as in -freal-4-real-8", promote_real),
        switch(&["-finteger-4-integer-8"], "read integer(4) as integer(8)",
            |s| s.sema.promotions.push((Class::Integer, 4, 8))),
        switch(&["-fno-automatic"], "save the variables of procedures that are not RECURSIVE",
            |s| s.sema.saves_locals = true),
        switch(&["-fautomatic"], "undo -fno-automatic", |s| s.sema.saves_locals = false),
        switch(&["-fno-underscoring"], "add no underscore to external names", |s| s.sema.underscores = Underscores::None),
        switch(&["-fsecond-underscore"], "add two to a name that has one", |s| s.sema.underscores = Underscores::Second),
        switch(&["-funderscoring"], "add one (the default)", |s| s.sema.underscores = Underscores::One),
        text(&["-fconvert=<order>"], "unformatted files are `native`, `little-endian`, `big-endian` or `swap`", |s, value| {
            let choices = [("native", false), ("little-endian", false), ("big-endian", true), ("swap", true)];
            choose(value, &choices).map(|swaps| s.lowering.big_endian = swaps)
        }),
        switch(&["-fimplicit-none"], "no name has an implicit type", |s| s.sema.implicit_none = true),
        switch(&["-fbackslash"], "a backslash in a string begins an escape", |s| s.syntax.backslash = true),
        switch(&["-fno-backslash"], "undo -fbackslash", |s| s.syntax.backslash = false),
        switch(&["-fcoarray=single"], "coarrays have one image, as they do without this", |_| {}),
        switch(&["-fcray-pointer"], "accept Cray pointers", |s| s.sema.cray_pointers = true),
        switch(&["-fallow-argument-mismatch"], "only warn of calls that do not match an external procedure",
            |s| s.sema.allow_argument_mismatch = true),
        switch(&["-fallow-invalid-boz"], "accept x'ff' and 'ff'z", |s| s.syntax.nonstandard_boz = true),
        switch(&["-fno-range-check"], "a constant that does not fit its kind wraps, or becomes infinite",
            |s| s.sema.ignores_ranges = true),
        switch(&["-frange-check"], "undo -fno-range-check", |s| s.sema.ignores_ranges = false),
        switch(&["-fwrapv", "-fno-strict-overflow"], "integer overflow wraps around", |s| s.lowering.wraps = true).also_c(),
        switch(&["-fno-wrapv", "-fstrict-overflow"], "undo -fwrapv", |s| s.lowering.wraps = false).also_c(),
        switch(&["-frecursive"], "keep every local array on the stack", |s| s.lowering.recursive = true),
        text(&["-std=<name>"], "keep to `f95`, `f2003`, `f2008`, `f2018` or `f2023`; `gnu` is the default, and `legacy` adds -fallow-argument-mismatch",
            standard),
        switch(&["-fall-intrinsics"], "keep the intrinsics that -std= leaves out", |s| s.sema.all_intrinsics = true),
    ]),
    ("Code generation", &[
        text(&["-O<level>"], "optimise: 0 (the default) to 3, `s`, `g`, or `fast` for 3 with -ffast-math", optimise)
            .also_c(),
        text(&["-march=<cpu>"], "use this processor's instructions; `native` is this machine's", architecture).also_c(),
        text(&["-m<feature>"], "use an instruction set (-mavx2, -mfma), or do not (-mno-avx512f)", feature).also_c(),
        text(&["-mcmodel=<model>"], "`medium` or `large` lets the static data of all files exceed 2 GiB", |s, value| {
            choose(value, &[("small", false), ("medium", true), ("large", true)]).map(|is_large| s.large_data = is_large)
        }).also_c(),
        switch(&["-ffast-math"], "let arithmetic be reordered, and assume finite values",
            |s| s.fast_math_choice = Some(true)),
        switch(&["-fveclib=none"], "use no vector versions of exp, sin and their kin, which are less accurate", |s| s.scalar_math = true),
        switch(&["-fno-fast-math", "-fno-finite-math-only", "-fno-unsafe-math-optimizations"],
            "undo all of -ffast-math, also under -Ofast", |s| s.fast_math_choice = Some(false)),
        text(&["-ffp-contract=<mode>"], "fuse multiplies and adds (`fast` or `on`; the default with -march=) or not (`off`)",
            |s, value| choose(value, &[("fast", true), ("on", true), ("off", false)]).map(|is_on| s.contraction = Some(is_on))),
        switch(&["-g", "-g1", "-g2", "-g3", "-ggdb", "-ggdb3", "-gdwarf", "-gdwarf-4", "-gdwarf-5"],
            "write debugging information", |s| s.debug = true).also_c(),
        switch(&["-g0"], "undo -g", |s| s.debug = false).also_c(),
    ]),
    ("Finding faults at run time", &[
        text(&["-fcheck=<list>"], "check `bounds`, `pointer`, `do`, `recursion` or `all`", checks::check),
        switch(&["-fbounds-check"], "the same as -fcheck=bounds", |s| s.lowering.checks.bounds = true),
        text(&["-ffpe-trap=<list>"], "stop at `invalid`, `zero`, `overflow`, `underflow` or `inexact`", checks::traps),
        text(&["-ffpe-summary=<list>"], "the exceptions that STOP reports, or `all` or `none`", checks::summary),
        text(&["-finit-real=<value>"], "start undefined reals as `zero`, `inf`, `-inf`, `nan` or `snan`",
            checks::preset_real),
        text(&["-finit-integer=<n>"], "start undefined integers as this", checks::preset_integer),
        text(&["-finit-logical=<value>"], "start undefined logicals as `true` or `false`", checks::preset_logical),
        text(&["-finit-character=<n>"], "fill undefined strings with this code", checks::preset_character),
        switch(&["-finit-local-zero"], "start all of those as zero", checks::preset_zero),
        switch(&["-fno-backtrace"], "do not list the calls that led to a crash", |s| s.lowering.no_backtrace = true),
        switch(&["-fbacktrace"], "undo -fno-backtrace", |s| s.lowering.no_backtrace = false),
    ]),
    ("Rules for make", &[
        switch(&["-M", "-MM"], "print the files that the object depends on, and write only module files",
            list_dependencies).also_c(),
        switch(&["-MD", "-MMD"], "compile, and write that rule to a `.d` file",
            |s| s.dependencies.wanted = Some(Wanted::Beside)).also_c(),
        flag(&["-MF <file>"], "write the rule to this file", Action::Path(|s, path| s.dependencies.file = Some(path)))
            .also_c(),
        text(&["-MT <target>"], "name the rule's target", make_target).also_c(),
        text(&["-MQ <target>"], "the same, quoted for make", |s, name| make_target(s, &dependencies::escape(name)))
            .also_c(),
        switch(&["-MP"], "add an empty rule for each prerequisite", |s| s.dependencies.phony = true).also_c(),
    ]),
    ("Linking", &[
        flag(&["-L <folder>"], "look here for libraries", Action::Link),
        flag(&["-l <name>"], "link this library", Action::Link),
        flag(&["-Wl,<flags>", "-Xlinker <flag>"], "pass flags to the linker", Action::Link),
        flag(&["-static", "-static-libgcc", "-pie", "-no-pie", "-rdynamic", "-s", "-pthread", "-fuse-ld=<linker>"],
            "as for the C compiler", Action::Link),
    ]),
    ("Messages", &[
        switch(&["-w"], "print no warnings", |s| s.reporting.no_warnings = true).also_c(),
        text(&["-W<warning>"], "`all`, `extra` or one warning, also as `no-<warning>` and `error=<warning>`", |s, name| {
            s.sema.lints.add(name);
            Ok(())
        }),
        switch(&["-Werror"], "make every warning an error", |s| s.reporting.warnings_are_errors = true),
        switch(&["-Wno-error"], "undo -Werror", |s| s.reporting.warnings_are_errors = false),
        text(&["-fmax-errors=<n>"], "stop after this many errors in a file; 0 for no limit (default 100)",
            |s, value| number(value).map(|limit| s.reporting.max_errors = limit)),
        switch(&["-Wfatal-errors"], "the same as -fmax-errors=1", |s| s.reporting.max_errors = 1),
        text(&["-fdiagnostics-color=<when>"], "`auto`, `always` or `never`", |s, value| {
            let choices = [("auto", None), ("always", Some(true)), ("never", Some(false))];
            choose(value, &choices).map(|color| s.reporting.color = color)
        }),
        switch(&["-fdiagnostics-color"], "the same as -fdiagnostics-color=always", |s| s.reporting.color = Some(true)),
        text(&["-fdiagnostics-format=<form>"], "`text`, or one `json` or `sarif` document on standard error", |s, value| {
            let (json, sarif) = (Some(Format::Json), Some(Format::Sarif));
            let choices = [("text", None), ("json", json), ("json-stderr", json), ("sarif", sarif), ("sarif-stderr", sarif)];
            choose(value, &choices).map(|format| s.reporting.format = format)
        }),
        switch(&["-v", "--verbose"], "print the commands that are run", |s| s.verbose = true),
    ]),
    ("Accepted for gfortran's sake", &[
        accepted(&["-fPIC", "-fpic", "-fPIE", "-fpie"], "code is always position-independent").also_c(),
        accepted(&["-m64", "-fdollar-ok", "-frecord-marker=4", "-fno-second-underscore",
            "-frealloc-lhs", "-fprotect-parens", "-fno-openmp", "-static-libgfortran", "-pipe",
            "-fstack-clash-protection", "-fno-stack-protector", "-fcx-fortran-rules", "-fsign-zero", "-mfpmath=sse",
            "-static-libquadmath", "-fno-math-errno", "-fno-trapping-math", "-fno-f2c", "-fexceptions",
            "-fasynchronous-unwind-tables"], "Oxfort always works in this way"),
        accepted(&["-mtune=<cpu>", "-funroll-loops", "-funroll-all-loops", "-ftree-vectorize", "-finline-functions",
            "-finline-limit=<n>", "-fomit-frame-pointer", "-fstrict-aliasing", "-fstack-arrays", "-ffrontend-optimize",
            "-fno-frontend-optimize", "-fprefetch-loop-arrays", "-mprefer-vector-width=<n>", "-flto", "-flto=<n>",
            "-fno-lto", "-ffat-lto-objects", "-fno-fat-lto-objects", "-fuse-linker-plugin", "-fno-plt", "-fno-common",
            "-falign-<what>", "-fpeel-loops", "-fipa-pta", "-ftree-loop-vectorize", "-fvect-cost-model=<model>",
            "-fno-signed-zeros", "-fassociative-math", "-freciprocal-math", "-ffinite-math-only", "-fno-protect-parens",
            "-fno-semantic-interposition", "-fno-aggressive-loop-optimizations",
            "-fno-omit-frame-pointer", "-fno-strict-aliasing", "-fno-stack-arrays", "-fno-inline",
            "-fno-tree-vectorize", "-fno-unroll-loops", "-funsafe-math-optimizations",
            "-fmax-stack-var-size=<n>", "-fmax-array-constructor=<n>", "-fexternal-blas", "-ffunction-sections",
            "-fdata-sections", "-fno-optimize-sibling-calls", "--param <setting>",
            "-fwhole-program", "-finline-matmul-limit=<n>", "-ftree-loop-linear", "-floop-<what>", "-fgraphite",
            "-fno-realloc-lhs"],
            "advice on speed; the -O level alone decides that"),
        accepted(&["-pedantic", "-fdiagnostics-show-option", "-fmessage-length=<n>",
            "-pedantic-errors", "-fopt-info<what>"], "choice of messages"),
        accepted(&["-fstack-protector", "-fstack-protector-strong", "-fstack-protector-all", "-fcf-protection",
            "-fcf-protection=<kind>", "-ffile-prefix-map=<map>", "-fdebug-prefix-map=<map>", "-grecord-gcc-switches"],
            "what distributions pass; Fortran code gets no such hardening, and its paths stay as they are").also_c(),
        flag(&["-Wp,<flags>", "-Wa,<flags>"], "there is no separate preprocessor or assembler to pass flags to",
            Action::Refuse),
    ]),
    ("Questions", &[
        switch(&["--help", "-h"], "print this list", |s| s.query = Some(Query::Help(Form::Text))),
        text(&["--help=<form>"], "print it as a `man` page, or as completions for `bash`, `zsh` or `fish`", |s, value| {
            let choices = [("man", Form::Man), ("bash", Form::Bash), ("zsh", Form::Zsh), ("fish", Form::Fish)];
            choose(value, &choices).map(|form| s.query = Some(Query::Help(form)))
        }),
        switch(&["--version"], "print the version", |s| s.query = Some(Query::Version)),
        switch(&["-dumpversion", "-dumpfullversion"], "print the version of GNU Fortran that Oxfort stands in for",
            |s| s.query = Some(Query::DumpVersion)),
        switch(&["--print-runtime"], "print the path of the run-time library, for links that Oxfort does not make",
            |s| s.query = Some(Query::RuntimeLibrary)),
        text(&["-print-<what>", "--print-<what>"], "ask the C compiler, as in -print-search-dirs", toolchain_query),
        switch(&["-dumpmachine"], "print the target", |s| s.query = Some(Query::Toolchain("-dumpmachine".to_owned()))),
    ]),
];
