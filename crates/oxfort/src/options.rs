//! What each stage is told of the settings.

use oxfort_offload::{Device, Target};
use oxfort_sema::constant::Class;
use oxfort_sema::intrinsics::Kinds;
use oxfort_syntax::SourceForm;

use crate::settings::{Goal, Settings};
use crate::{installation, predefined};

pub fn syntax(settings: &Settings, form: SourceForm, preprocess: bool) -> oxfort_syntax::Options {
    let mut options = settings.syntax.clone();
    options.form = settings.form.unwrap_or(form);
    options.preprocess = settings.preprocess.unwrap_or(preprocess);
    options.openacc = settings.acc_target().is_some();
    options.include_dirs.extend(settings.module_dir.iter().cloned().chain([installation::BUILT_IN_FOLDER.into()]));
    if options.preprocess || settings.goal == Goal::Preprocessed {
        options.macros.splice(..0, predefined::macros(settings));
    }
    options
}

pub fn sema(settings: &Settings) -> oxfort_sema::Options {
    let given = &settings.sema;
    let kinds = Kinds {
        integer: given.promoted(Class::Integer, if settings.integer_8 { 8 } else { 4 }),
        real: given.promoted(Class::Real, if settings.real_8 { 8 } else { 4 }),
        double: given.promoted(Class::Real, if settings.real_8 && !settings.double_8 { 16 } else { 8 }),
    };
    let openacc = settings.acc_target().is_some();
    let acc_nvidia = settings.device.is_some_and(|device| device != Device::Separate);
    oxfort_sema::Options {
        kinds,
        openacc,
        acc_lenient: settings.acc_lenient,
        acc_nvidia,
        acc_memory_is_chosen: settings.device.is_some() || settings.shares_memory,
        ..given.clone()
    }
}

pub fn lower(settings: &Settings) -> oxfort_lower::Options {
    oxfort_lower::Options {
        recursive: settings.lowering.recursive || settings.parallel_target().is_some(),
        stdpar: settings.stdpar,
        host_device: settings.acc_target() == Some(Target::Host) && settings.device.is_none(),
        separate_memory: settings.effective_device().is_some(),
        watched: settings.device == Some(Device::Checking),
        positions: settings.debug,
        ..settings.lowering.clone()
    }
}

pub fn offload(settings: &Settings) -> oxfort_offload::Options {
    oxfort_offload::Options {
        target: settings.parallel_target().unwrap_or(Target::Host),
        device: settings.effective_device(),
        managed: settings.managed,
        level: settings.level,
        info: settings.acc_info,
        infer_reductions: settings.acc_lenient,
    }
}

pub fn codegen(settings: &Settings, name: &str) -> oxfort_codegen::Options {
    oxfort_codegen::Options {
        name: name.to_owned(),
        level: settings.level,
        cpu: settings.cpu.clone(),
        features: settings.features.clone(),
        fast_math: settings.fast_math(),
        scalar_math: settings.scalar_math,
        contract: settings.contracts(),
        traps: settings.lowering.traps != 0,
        large_data: settings.large_data,
        debug: settings.debug,
        gpu: (settings.device == Some(Device::Gpu)).then(|| oxfort_codegen::Gpu {
            capabilities: settings.capabilities.clone(),
            libdevice: crate::cuda::libdevice(),
        }),
    }
}
