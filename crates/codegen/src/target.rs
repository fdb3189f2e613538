//! The processor that code is made for.

use std::sync::Once;

use inkwell::OptimizationLevel;
use inkwell::targets::{CodeModel, InitializationConfig, RelocMode, Target, TargetMachine, TargetTriple};
use oxfort_ir::Module;

use crate::Options;

const TRIPLE: &str = "x86_64-unknown-linux-gnu";
/// The small code model reaches 2 GiB for the whole program; a file with this much static data leaves it.
const LARGE_DATA: u64 = 1 << 30;

/// The widest family of vector instructions that a processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Simd {
    Sse,
    Avx,
    Avx2,
    Avx512,
}

impl Simd {
    /// The bytes in a register.
    pub fn bytes(self) -> u64 {
        match self {
            Simd::Sse => 16,
            Simd::Avx | Simd::Avx2 => 32,
            Simd::Avx512 => 64,
        }
    }
}

/// LLVM's C interface neither tells a processor's features nor survives an unknown name.
const PROCESSORS: [(Simd, &str); 4] = [
    (
        Simd::Sse,
        "x86-64 x86-64-v2 nocona core2 penryn nehalem corei7 westmere atom bonnell silvermont slm goldmont \
         goldmont-plus tremont k8 opteron athlon64 k8-sse3 opteron-sse3 athlon64-sse3 amdfam10 barcelona btver1",
    ),
    (Simd::Avx, "sandybridge corei7-avx ivybridge core-avx-i btver2 bdver1 bdver2 bdver3"),
    (
        Simd::Avx2,
        "x86-64-v3 haswell core-avx2 broadwell skylake alderlake raptorlake meteorlake gracemont arrowlake \
         arrowlake-s lunarlake pantherlake sierraforest grandridge clearwaterforest bdver4 znver1 znver2 znver3",
    ),
    (
        Simd::Avx512,
        "x86-64-v4 skylake-avx512 cascadelake cooperlake cannonlake icelake-client icelake-server rocketlake \
         tigerlake sapphirerapids emeraldrapids graniterapids graniterapids-d diamondrapids znver4 znver5",
    ),
];

pub struct Processor {
    pub name: String,
    pub features: String,
    pub simd: Simd,
    pub is_gpu: bool,
    has_large_data: bool,
}

impl Processor {
    pub fn new(options: &Options) -> Result<Processor, String> {
        let mut features = options.features.clone();
        let (name, simd) = match options.cpu.as_deref().unwrap_or("x86-64") {
            "native" => {
                features.insert(0, TargetMachine::get_host_cpu_features().to_string());
                (TargetMachine::get_host_cpu_name().to_string(), Simd::Sse)
            }
            name => {
                let family = PROCESSORS.iter().find(|(_, names)| names.split(' ').any(|known| known == name));
                (name.to_owned(), family.ok_or_else(|| format!("`-march={name}` names no known processor"))?.0)
            }
        };
        let features = features.join(",");
        Ok(Processor {
            name,
            simd: features.split(',').fold(simd, with_feature),
            features,
            is_gpu: false,
            has_large_data: options.large_data,
        })
    }

    /// Any that has level 3 or 4 of the x86-64 ABI.
    pub fn of_level(level: u8) -> Processor {
        let simd = if level > 3 { Simd::Avx512 } else { Simd::Avx2 };
        Processor {
            name: format!("x86-64-v{level}"),
            features: String::new(),
            simd,
            is_gpu: false,
            has_large_data: false,
        }
    }

    /// `version` is that of the PTX to write, times ten.
    pub fn gpu(capability: u32, version: u32) -> Processor {
        Processor {
            name: format!("sm_{capability}"),
            features: format!("+ptx{version}"),
            simd: Simd::Sse,
            is_gpu: true,
            has_large_data: false,
        }
    }

    /// What LLVM's scheduler should assume. Plain `x86-64` would mean the oldest such processor.
    pub fn tuning(&self) -> &str {
        if self.name.starts_with("x86-64") { "generic" } else { &self.name }
    }

    /// LLVM takes them to be faster than loading one element at a time. On AMD's processors they are not, and on Intel's
    /// before Sapphire Rapids the microcode against Gather Data Sampling makes them up to four times slower.
    pub fn has_fast_gathers(&self) -> bool {
        self.name.contains("rapids")
    }

    pub fn machine(&self, module: &Module, level: u8) -> Result<TargetMachine, String> {
        static INITIALIZE: Once = Once::new();
        INITIALIZE.call_once(|| {
            Target::initialize_x86(&InitializationConfig {
                asm_parser: false,
                disassembler: false,
                ..Default::default()
            });
            // The loop that probes a large frame overwrites `r11`, which may be live where LLVM moves a prologue to.
            crate::llvm::set_option(c"-enable-shrink-wrap=false");
        });
        let level = match level {
            0 => OptimizationLevel::None,
            1 => OptimizationLevel::Less,
            2 => OptimizationLevel::Default,
            _ => OptimizationLevel::Aggressive,
        };
        let data = module.globals.iter().fold(0, |sum: u64, global| sum.saturating_add(global.size));
        let model = if data < LARGE_DATA && !self.has_large_data { CodeModel::Small } else { CodeModel::Medium };
        let triple = TargetTriple::create(TRIPLE);
        let target = Target::from_triple(&triple).map_err(|error| error.to_string())?;
        let machine = target.create_target_machine(&triple, &self.name, &self.features, level, RelocMode::PIC, model);
        machine.ok_or_else(|| format!("LLVM cannot make code for `{}`", self.name))
    }
}

/// A feature brings in the families that it builds on, and its removal takes those that build on it.
fn with_feature(simd: Simd, feature: &str) -> Simd {
    match feature {
        "+avx" | "+fma" => simd.max(Simd::Avx),
        "+avx2" => simd.max(Simd::Avx2),
        _ if feature.starts_with("+avx512") => Simd::Avx512,
        "-avx" | "-sse3" | "-ssse3" | "-sse4.1" | "-sse4.2" => Simd::Sse,
        "-avx2" => simd.min(Simd::Avx),
        "-avx512f" | "-fma" => simd.min(Simd::Avx2),
        _ => simd,
    }
}
