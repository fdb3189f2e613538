//! A source tree, and how its files are compiled.

use std::path::{Path, PathBuf};

use oxfort_source::Overlay;
use rustc_hash::FxHashMap;
use serde_json::Value;

/// What the driver knows of flags and of the later stages.
pub trait Compiler: Send + Sync {
    /// How a Fortran file is read under these flags, of which those that do not bear on that are ignored.
    fn options(&self, path: &Path, flags: &[String]) -> (oxfort_syntax::Options, oxfort_sema::Options);
    /// The stack that a thread needs to analyse a file.
    fn stack_bytes(&self) -> usize;
    /// The files that can be included, yet are not on the disk.
    fn headers(&self) -> Overlay;
    /// How each OpenACC construct runs, by line, in `viewed`: the file at `path`, or one that it includes.
    fn remarks(&self, path: &Path, flags: &[String], viewed: &Path) -> Vec<(usize, String)>;
}

pub struct Project {
    pub root: PathBuf,
    pub compiler: Box<dyn Compiler>,
}

impl Project {
    /// The path from the root, if the file is below it.
    pub fn path_of(&self, file: &Path) -> Option<String> {
        Some(file.canonicalize().ok()?.strip_prefix(&self.root).ok()?.to_str()?.into())
    }
}

/// The flags that the tree's build files give.
#[derive(Default)]
pub(crate) struct Flags {
    by_file: FxHashMap<PathBuf, Vec<String>>,
    common: Vec<String>,
}

const HEADERS: [&str; 5] = ["h", "inc", "fh", "fi", "ins"];

impl Flags {
    /// Without a build file that says otherwise, every folder that holds a header among `files` is searched.
    pub fn read<'a>(root: &Path, files: impl Iterator<Item = &'a str>) -> Flags {
        let is_header = |path: &&Path| {
            HEADERS.iter().any(|known| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(known)))
        };
        let folders = files.map(Path::new).filter(is_header).filter_map(Path::parent);
        let folders: std::collections::BTreeSet<_> = folders.collect();
        let mut common = package(root).unwrap_or_default();
        common.extend(folders.into_iter().map(|folder| include(&root.join(folder))));
        let commands = ["compile_commands.json", "build/compile_commands.json"].map(|name| root.join(name));
        let commands =
            commands.iter().find_map(|path| serde_json::from_slice::<Vec<Value>>(&std::fs::read(path).ok()?).ok());
        Flags { by_file: commands.iter().flatten().filter_map(command).collect(), common }
    }

    pub fn of(&self, path: &Path) -> &[String] {
        self.by_file.get(path).unwrap_or(&self.common)
    }
}

pub(crate) fn include(folder: &Path) -> String {
    format!("-I{}", folder.display())
}

/// An entry of a compilation database, with its folders made absolute.
fn command(entry: &Value) -> Option<(PathBuf, Vec<String>)> {
    let folder = Path::new(entry["directory"].as_str()?);
    let words: Vec<String> = match entry["command"].as_str() {
        Some(line) => shlex::split(line)?,
        None => serde_json::from_value(entry["arguments"].clone()).ok()?,
    };
    let (mut words, mut flags) = (words.into_iter(), Vec::new());
    while let Some(mut word) = words.next() {
        if matches!(word.as_str(), "-I" | "-D" | "-U") {
            word += &words.next()?;
        }
        flags.push(word.strip_prefix("-I").map_or(word.clone(), |path| include(&folder.join(path))));
    }
    Some((folder.join(entry["file"].as_str()?).canonicalize().ok()?, flags))
}

/// The flags of an fpm package.
fn package(root: &Path) -> Option<Vec<String>> {
    let manifest: Value = toml::from_str(&std::fs::read_to_string(root.join("fpm.toml")).ok()?).ok()?;
    let strings = |value: &Value| {
        let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        values.iter().filter_map(Value::as_str).map(String::from).collect::<Vec<_>>()
    };
    let cpp = &manifest["preprocess"]["cpp"];
    let mut flags: Vec<_> = strings(&cpp["macros"]).iter().map(|definition| format!("-D{definition}")).collect();
    flags.extend((!cpp.is_null()).then(|| "-cpp".into()));
    flags.extend(strings(&manifest["library"]["include-dir"]).iter().map(|folder| include(&root.join(folder))));
    match manifest["fortran"]["source-form"].as_str() {
        Some("fixed") => flags.push("-ffixed-form".into()),
        Some("default") => {}
        _ => flags.push("-ffree-form".into()),
    }
    Some(flags)
}
