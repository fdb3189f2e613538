//! Finds the source files in folders, and which of them need which.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use oxfort_syntax::ast::Unit;

use crate::input::{Input, Language};
use crate::report::Outcome;
use crate::settings::Settings;
use crate::{compile, workers};

const INCLUDED: [&str; 5] = ["h", "inc", "fh", "fi", "ins"];

pub struct Source {
    pub input: Input,
    /// The command line names it, and not only its folder.
    pub is_named: bool,
    pub contents: Contents,
    /// The positions of the files whose module files it reads.
    pub needs: Vec<usize>,
}

#[derive(Default)]
pub struct Contents {
    /// Modules, and submodules as `ancestor@name`.
    provides: Vec<String>,
    uses: Vec<String>,
    pub has_program: bool,
    /// It defines something that other files reach without USE.
    pub has_externals: bool,
    pub has_submodules: bool,
}

/// The inputs, with each folder replaced by the sources in it. Also gives the folders that hold files to include.
pub fn find(settings: &Settings) -> Outcome<(Vec<Source>, Vec<PathBuf>)> {
    let (mut sources, mut include_dirs) = (Vec::new(), BTreeSet::new());
    let (folders, files): (Vec<&Input>, Vec<_>) = settings.inputs().partition(|input| input.path.is_dir());
    let mut seen = BTreeSet::new();
    let mut add = |input: Input, is_named| {
        let identity =
            input.path.canonicalize().map_err(|error| format!("cannot read `{}`: {error}", input.path.display()))?;
        sources.extend(seen.insert(identity).then(|| Source {
            input,
            is_named,
            contents: Contents::default(),
            needs: Vec::new(),
        }));
        Outcome::Ok(())
    };
    files
        .into_iter()
        .filter(|input| input.language != Language::Linkable)
        .try_for_each(|input| add(input.clone(), true))?;
    for folder in folders {
        for entry in ignore::WalkBuilder::new(&folder.path).require_git(false).sort_by_file_name(Ord::cmp).build() {
            let path =
                entry.map_err(|error| format!("cannot search `{}`: {error}", folder.path.display()))?.into_path();
            let has_extension = |known: &&str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(known));
            match Language::of(&path) {
                _ if !path.is_file() => {}
                language @ Language::Fortran { .. } => add(Input { path, language }, false)?,
                _ if INCLUDED.iter().any(has_extension) => include_dirs.extend(path.parent().map(Path::to_owned)),
                _ => {}
            }
        }
    }
    Ok((sources, include_dirs.into_iter().collect()))
}

/// A file's errors wait until it is compiled. Also gives the files that it includes.
fn contents(settings: &Settings, input: &Input) -> (Contents, Vec<PathBuf>) {
    let Some((file, included)) = compile::parse_quietly(settings, input) else {
        return (Contents { has_externals: true, ..Contents::default() }, Vec::new());
    };
    let mut contents =
        Contents { uses: file.used_modules().into_iter().map(str::to_owned).collect(), ..Contents::default() };
    for unit in &file.units {
        match unit {
            Unit::Program { .. } => contents.has_program = true,
            Unit::Module { name, .. } => contents.provides.push(name.name.to_string()),
            Unit::Submodule { ancestor, parent, name, .. } => {
                let within = |name: &str| format!("{}@{name}", ancestor.name);
                contents.provides.push(within(&name.name));
                contents.uses.push(ancestor.name.to_string());
                contents.uses.extend(parent.iter().map(|parent| within(&parent.name)));
                contents.has_submodules = true;
            }
            Unit::BlockData { .. } | Unit::Subprogram(_) => contents.has_externals = true,
        }
    }
    (contents, included)
}

/// Reads every file, drops those that others include, and fills in what each needs.
pub fn read(settings: &Settings, sources: Vec<Source>) -> Vec<Source> {
    let (contents, included): (Vec<_>, Vec<_>) =
        workers::map(&sources, |source| contents(settings, &source.input)).into_iter().unzip();
    let included: BTreeSet<_> = included.iter().flatten().filter_map(|path| path.canonicalize().ok()).collect();
    let stands_alone =
        |it: &Source| it.is_named || !it.input.path.canonicalize().is_ok_and(|path| included.contains(&path));
    let mut sources: Vec<_> = sources
        .into_iter()
        .zip(contents)
        .map(|(source, contents)| Source { contents, ..source })
        .filter(stands_alone)
        .collect();

    let mut providers: HashMap<&str, Vec<usize>> = HashMap::new();
    for (position, source) in sources.iter().enumerate() {
        source.contents.provides.iter().for_each(|name| providers.entry(name).or_default().push(position));
    }
    let needs = |(position, source): (usize, &Source)| {
        // Where a tree holds several modules of one name, a file means the one nearest to it.
        let shared = |other: &Path| other.iter().zip(&source.input.path).take_while(|(a, b)| a == b).count();
        let nearness =
            |&&other: &&usize| (other == position, sources[other].is_named, shared(&sources[other].input.path));
        let nearest = |name: &String| providers.get(name.as_str())?.iter().rev().max_by_key(nearness).copied();
        let needed: BTreeSet<_> =
            source.contents.uses.iter().filter_map(nearest).filter(|&other| other != position).collect();
        Vec::from_iter(needed)
    };
    let needs: Vec<_> = sources.iter().enumerate().map(needs).collect();
    sources.iter_mut().zip(needs).for_each(|(source, needs)| source.needs = needs);
    sources
}
