//! The values of `-acc=` and `-gpu=`.

use oxfort_codegen::CAPABILITIES;
use oxfort_offload::{Device, Target};

use super::values::choose;
use crate::settings::Settings;

pub fn targets(settings: &mut Settings, value: &str) -> Result<(), String> {
    let choices = [
        ("multicore", (Some(Target::Multicore), None)),
        ("host", (Some(Target::Host), None)),
        ("gpu", (None, Some(Device::Gpu))),
        ("check", (None, Some(Device::Checking))),
        ("separate", (None, Some(Device::Separate))),
        ("shared", (None, None)),
        ("gpu-sim", (None, Some(Device::Simulated))),
    ];
    let (mut target, mut device) = (None, None);
    for word in value.split(',') {
        match choose(word, &choices)? {
            (Some(_), _) if target.is_some() => return Err("name only one of `multicore` and `host`".to_owned()),
            (_, Some(_)) if device.is_some() => {
                return Err("name only one of `gpu`, `gpu-sim`, `check` and `separate`".to_owned());
            }
            chosen => (target, device) = (target.or(chosen.0), device.or(chosen.1)),
        }
    }
    if device == Some(Device::Separate) && target != Some(Target::Multicore) {
        return Err("`separate` goes with `multicore`, as in `multicore,separate`".to_owned());
    }
    settings.shares_memory = value.split(',').any(|word| word == "shared");
    if settings.shares_memory && (target, device) != (Some(Target::Multicore), None) {
        return Err("`shared` goes with `multicore` alone, as in `multicore,shared`".to_owned());
    }
    if target == Some(Target::Host) && device.is_some() {
        return Err("a program for a GPU always runs on the host when `ACC_DEVICE_TYPE=host`; to let it fall back to \
                    the host by itself, write `gpu,multicore`"
            .to_owned());
    }
    (settings.acc, settings.device) = (target.or(Some(Target::Host)), device);
    Ok(())
}

pub fn options(settings: &mut Settings, value: &str) -> Result<(), String> {
    for word in value.split(',') {
        // The second spellings are nvfortran's.
        if matches!(word, "managed" | "mem:managed") {
            settings.managed = true;
            continue;
        }
        let number = word.strip_prefix("sm_").or(word.strip_prefix("cc")).and_then(|digits| digits.parse().ok());
        settings.capabilities.push(number.filter(|number| CAPABILITIES.contains(number)).ok_or_else(|| {
            let names: Vec<_> = CAPABILITIES.iter().map(|number| format!("`sm_{number}`")).collect();
            format!("the supported values are `managed`, {}", names.join(", "))
        })?);
    }
    Ok(())
}
