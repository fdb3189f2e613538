//! The values of the flags that help to find a program's faults.

use oxfort_lower::{Checks, Presets, RealPreset};

use super::values::choose;
use crate::settings::Settings;

pub fn check(settings: &mut Settings, value: &str) -> Result<(), String> {
    type Switch = fn(&mut Checks, bool);
    let choices: [(&str, Switch); 8] = [
        ("all", |checks, on| *checks = Checks { bounds: on, pointer: on, loops: on, recursion: on }),
        ("bounds", |checks, on| checks.bounds = on),
        ("pointer", |checks, on| checks.pointer = on),
        ("do", |checks, on| checks.loops = on),
        ("recursion", |checks, on| checks.recursion = on),
        // Allocation is always checked. The other two report nothing that makes a result wrong here.
        ("mem", |_, _| {}),
        ("array-temps", |_, _| {}),
        ("bits", |_, _| {}),
    ];
    value.split(',').try_for_each(|word| {
        let (name, on) = word.strip_prefix("no-").map_or((word, true), |name| (name, false));
        choose(name, &choices).map(|switch| switch(&mut settings.lowering.checks, on))
    })
}

/// The bits of the processor's status word.
const EXCEPTIONS: [(&str, i32); 5] = [("invalid", 1), ("zero", 4), ("overflow", 8), ("underflow", 16), ("inexact", 32)];
/// No flag of the standard stands for a subnormal operand, so `all` leaves it out.
const DENORMAL: i32 = 2;

pub fn traps(settings: &mut Settings, value: &str) -> Result<(), String> {
    exceptions(&mut settings.lowering.traps, value, &[])
}

pub fn summary(settings: &mut Settings, value: &str) -> Result<(), String> {
    let all = EXCEPTIONS.iter().map(|(_, bit)| bit).sum();
    exceptions(settings.lowering.summary.insert(0), value, &[("denormal", DENORMAL), ("all", all)])
}

fn exceptions(set: &mut i32, value: &str, others: &[(&'static str, i32)]) -> Result<(), String> {
    let choices = [&EXCEPTIONS[..], &[("none", 0)], others].concat();
    for name in value.split(',') {
        match choose(name, &choices)? {
            0 => *set = 0,
            bits => *set |= bits,
        }
    }
    Ok(())
}

pub fn preset_real(settings: &mut Settings, value: &str) -> Result<(), String> {
    let [zero, above, below, nan] = [0.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN].map(RealPreset::Number);
    let choices = [("zero", zero), ("inf", above), ("-inf", below), ("nan", nan), ("snan", RealPreset::SignalingNan)];
    choose(value, &choices).map(|preset| settings.lowering.presets.real = Some(preset))
}

pub fn preset_integer(settings: &mut Settings, value: &str) -> Result<(), String> {
    settings.lowering.presets.integer = Some(value.parse().map_err(|_| "expected an integer")?);
    Ok(())
}

pub fn preset_logical(settings: &mut Settings, value: &str) -> Result<(), String> {
    choose(value, &[("true", true), ("false", false)]).map(|preset| settings.lowering.presets.logical = Some(preset))
}

pub fn preset_character(settings: &mut Settings, value: &str) -> Result<(), String> {
    settings.lowering.presets.character = Some(value.parse().map_err(|_| "expected a code from 0 to 255")?);
    Ok(())
}

pub fn preset_zero(settings: &mut Settings) {
    settings.lowering.presets =
        Presets { integer: Some(0), real: Some(RealPreset::Number(0.0)), logical: Some(false), character: Some(0) };
}
