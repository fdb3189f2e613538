//! What the cross-reference needs of the driver: its reading of flags, and the later stages.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, Mutex, PoisonError};

use oxfort_source::Overlay;
use oxfort_syntax::SourceForm;
use oxfort_xref::project::Compiler;
use serde_json::Value;

use crate::input::Language;
use crate::leftovers::Scratch;
use crate::settings::Settings;
use crate::{flags, installation, options, workers};

/// The flags that bear on how a file is read.
const MEANINGFUL: [&str; 11] = [
    "-I",
    "-D",
    "-U",
    "-cpp",
    "-nocpp",
    "-ffixed-",
    "-ffree-",
    "-fdefault-",
    "-fcray-pointer",
    "-fallow-",
    "-fimplicit-none",
];

#[derive(Default)]
pub struct Driver {
    /// Most files of a tree have the same flags.
    settings: Mutex<HashMap<Vec<String>, Option<Arc<Settings>>>>,
}

impl Driver {
    fn settings(&self, given: &[String]) -> Option<Arc<Settings>> {
        let mut known = self.settings.lock().unwrap_or_else(PoisonError::into_inner);
        if !known.contains_key(given) {
            known.insert(given.into(), flags::parse(&meaningful(given)).ok().map(Arc::new));
        }
        known[given].clone()
    }
}

/// Those that this compiler takes, of a build's flags that may be meant for another.
fn meaningful(given: &[String]) -> Vec<OsString> {
    let is_taken = |flag: &OsString| {
        flag.as_encoded_bytes().starts_with(b"-I") || flags::parse(std::slice::from_ref(flag)).is_ok()
    };
    let kept = given.iter().filter(|flag| MEANINGFUL.iter().any(|prefix| flag.starts_with(prefix)));
    kept.map(OsString::from).filter(is_taken).chain(["-fopenacc".into()]).collect()
}

impl Compiler for Driver {
    fn options(&self, path: &Path, given: &[String]) -> (oxfort_syntax::Options, oxfort_sema::Options) {
        let Some(settings) = self.settings(given) else { return Default::default() };
        let (form, preprocess) = match Language::of(path) {
            Language::Fortran { form, preprocess } => (form, preprocess),
            _ => (SourceForm::Free, true),
        };
        (options::syntax(&settings, form, preprocess), options::sema(&settings))
    }

    fn stack_bytes(&self) -> usize {
        workers::stack_bytes()
    }

    fn headers(&self) -> Overlay {
        installation::fortran_headers()
    }

    fn remarks(&self, path: &Path, given: &[String], viewed: &Path) -> Vec<(usize, String)> {
        let diagnostics = || {
            let (scratch, compiler) = (Scratch::new().ok()?, std::env::current_exe().ok()?);
            let wanted = ["-acc=gpu-sim", "-Minfo", "-w", "--emit=ir=outlined", "-fdiagnostics-format=json"];
            let answer = Command::new(compiler)
                .current_dir(scratch.path())
                .args(meaningful(given))
                .args(wanted)
                .arg(path)
                .output();
            serde_json::from_slice::<Vec<Value>>(&answer.ok()?.stderr).ok()
        };
        let remark = |entry: Value| {
            let place =
                Some(&entry["locations"][0]["caret"]).filter(|place| place["file"].as_str() == viewed.to_str())?;
            Some((
                place["line"].as_u64()? as usize,
                entry["message"].as_str().filter(|_| entry["kind"] == "note")?.into(),
            ))
        };
        diagnostics().into_iter().flatten().filter_map(remark).collect()
    }
}
