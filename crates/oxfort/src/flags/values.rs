//! Reads the values of flags.

use oxfort_ir::Stage;
use oxfort_sema::constant::Class;
use oxfort_syntax::edition::Edition::{F95, F2003, F2008, F2018, F2023};
use oxfort_syntax::{MacroOption, SourceForm};

use crate::dependencies::Wanted;
use crate::input::Language;
use crate::settings::{Goal, Query, Settings};

pub fn choose<T: Copy>(value: &str, choices: &[(&str, T)]) -> Result<T, String> {
    choices.iter().find(|(name, _)| *name == value).map(|&(_, choice)| choice).ok_or_else(|| {
        let names: Vec<String> = choices.iter().map(|(name, _)| format!("`{name}`")).collect();
        format!("the supported values are {}", names.join(", "))
    })
}

pub fn number(value: &str) -> Result<usize, String> {
    value.parse().map_err(|_| "expected a number".to_owned())
}

pub fn line_length(value: &str) -> Result<Option<usize>, String> {
    match if value == "none" { 0 } else { number(value)? } {
        0 => Ok(None),
        1..7 => Err("a line has at least 7 columns".to_owned()),
        length => Ok(Some(length)),
    }
}

pub fn emit(settings: &mut Settings, value: &str) -> Result<(), String> {
    let choices = [
        ("ir", Goal::Ir(Stage::High)),
        ("ir=high", Goal::Ir(Stage::High)),
        ("ir=scalar", Goal::Ir(Stage::Scalar)),
        ("ir=outlined", Goal::Ir(Stage::Outlined)),
        ("llvm", Goal::Llvm),
        ("ptx", Goal::Ptx),
    ];
    choose(value, &choices).map(|goal| settings.stop_at(goal))
}

pub fn language(settings: &mut Settings, value: &str) -> Result<(), String> {
    let fortran = |form, preprocess| Some(Language::Fortran { form, preprocess });
    let choices = [
        ("f95", fortran(SourceForm::Free, false)),
        ("f95-cpp-input", fortran(SourceForm::Free, true)),
        ("f77", fortran(SourceForm::Fixed, false)),
        ("f77-cpp-input", fortran(SourceForm::Fixed, true)),
        ("none", None),
    ];
    choose(value, &choices).map(|language| settings.language = language)
}

pub fn optimise(settings: &mut Settings, value: &str) -> Result<(), String> {
    settings.level = match value {
        "" | "g" => 1,
        "s" | "z" => 2,
        "fast" => 3,
        _ => number(value)?.min(3) as u8,
    };
    settings.is_level_fast = value == "fast";
    Ok(())
}

pub fn standard(settings: &mut Settings, value: &str) -> Result<(), String> {
    let editions =
        [("f95", F95), ("f2003", F2003), ("f2008", F2008), ("f2008ts", F2018), ("f2018", F2018), ("f2023", F2023)];
    let choices =
        [&[("gnu", None), ("legacy", None)][..], &editions.map(|(name, edition)| (name, Some(edition)))].concat();
    settings.syntax.edition = choose(value, &choices)?;
    settings.sema.edition = settings.syntax.edition;
    settings.lowering.resizes_receivers = value == "f2023";
    settings.sema.allow_argument_mismatch |= value == "legacy";
    Ok(())
}

pub fn promote_real(settings: &mut Settings, value: &str) -> Result<(), String> {
    let choices = [("4-real-8", (4, 8)), ("4-real-10", (4, 10)), ("4-real-16", (4, 16))];
    let choices = [choices, [("8-real-4", (8, 4)), ("8-real-10", (8, 10)), ("8-real-16", (8, 16))]].concat();
    choose(value, &choices).map(|(from, to)| settings.sema.promotions.push((Class::Real, from, to)))
}

pub fn list_dependencies(settings: &mut Settings) {
    settings.dependencies.wanted = Some(Wanted::Alone);
    settings.stop_at(Goal::Check);
}

pub fn make_target(settings: &mut Settings, value: &str) -> Result<(), String> {
    settings.dependencies.targets.push(value.to_owned());
    Ok(())
}

pub fn feature(settings: &mut Settings, value: &str) -> Result<(), String> {
    const KNOWN: [&str; 18] = [
        "sse", "sse2", "sse3", "ssse3", "sse4.1", "sse4.2", "popcnt", "avx", "avx2", "fma", "f16c", "bmi", "bmi2",
        "avx512f", "avx512cd", "avx512vl", "avx512bw", "avx512dq",
    ];
    let (sign, name) = value.strip_prefix("no-").map_or(('+', value), |name| ('-', name));
    choose(name, &KNOWN.map(|name| (name, ()))).map(|()| settings.features.push(format!("{sign}{name}")))
}

pub fn define(settings: &mut Settings, value: &str) -> Result<(), String> {
    settings.syntax.macros.push(MacroOption::Define(value.to_owned()));
    Ok(())
}

pub fn undefine(settings: &mut Settings, value: &str) -> Result<(), String> {
    settings.syntax.macros.push(MacroOption::Undefine(value.to_owned()));
    Ok(())
}

pub fn architecture(settings: &mut Settings, value: &str) -> Result<(), String> {
    settings.cpu = Some(value.to_owned());
    Ok(())
}

pub fn toolchain_query(settings: &mut Settings, value: &str) -> Result<(), String> {
    settings.query = Some(Query::Toolchain(format!("-print-{value}")));
    Ok(())
}
