//! Module files: where they are found, and when they are written.
//!
//! `name.mod` holds what USE can reach of a module. `name.smod`, or `ancestor@name.smod` for a submodule, holds what
//! submodules can reach. Each file is complete in itself, so the modules that it used need not be at hand.

mod digest;
mod format;
mod gfortran;
mod identity;
mod read;
mod write;

use std::io;
use std::path::{Path, PathBuf};

use oxfort_sema::tree::{Edition, Module, Program};
use oxfort_sema::{LoadError, ModuleKind, ModuleSource};
use oxfort_source::Name;
use oxfort_syntax::ast;
use rustc_hash::FxHashMap;

use crate::identity::Known;
use crate::read::Wanted;

/// Finds module files in a list of directories. One value serves one source file.
pub struct Directories {
    search: Vec<PathBuf>,
    known: Known,
    /// For each module that the file names, all that its ONLY lists ask for, unless some USE statement has none.
    wanted: FxHashMap<Name, Option<Wanted>>,
    loaded: Vec<PathBuf>,
}

impl Directories {
    pub fn new(search: Vec<PathBuf>) -> Directories {
        Directories { search, known: Known::default(), wanted: FxHashMap::default(), loaded: Vec::new() }
    }

    /// Reads of each module only what `file` can reach.
    pub fn for_file(mut self, file: &ast::File) -> Directories {
        for used in file.uses() {
            let wanted = self.wanted.entry(used.module.name).or_insert_with(|| Some(Wanted::default()));
            wanted.take_if(|_| !used.only);
            wanted.iter_mut().for_each(|names| names.extend(used.items.iter().map(|item| item.name.kind.to_string())));
        }
        self
    }

    /// The files that were read.
    pub fn loaded(&self) -> &[PathBuf] {
        &self.loaded
    }

    /// Writes the files of the modules and submodules that `program` defines, and gives their paths.
    pub fn write(&self, program: &Program, directory: &Path) -> io::Result<Vec<PathBuf>> {
        let mut paths = Vec::new();
        let mut save = |module: &Module, kind| {
            let path = paths.push_mut(directory.join(file_name(&module.name, kind)));
            replace(path, &write::encode(program, module))
        };
        for mut module in program.modules.iter().cloned() {
            // "This file" would mean another to whoever reads it.
            module.contained.retain(|_, edition| *edition != Edition::ThisFile);
            if module.can_be_parent {
                save(&module, ModuleKind::Parent)?;
            }
            if program.module_of(module.scope) == Some(module.scope) {
                save(&Module { private: Default::default(), ..module }, ModuleKind::Compiled)?;
            }
        }
        Ok(paths)
    }

    fn find<T>(&self, file: &str, read: impl Fn(&Path) -> io::Result<T>) -> Result<(PathBuf, T), LoadError> {
        for path in self.search.iter().map(|directory| directory.join(file)) {
            match read(&path) {
                Ok(bytes) => return Ok((path, bytes)),
                Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {}
                Err(error) => return Err(LoadError::Unusable(format!("cannot read `{}`: {error}", path.display()))),
            }
        }
        Err(LoadError::NotFound(format!("there is no `{file}` here or in any -I or -J directory")))
    }
}

impl ModuleSource for Directories {
    fn load(&mut self, program: &mut Program, name: &str, kind: ModuleKind) -> Result<Module, LoadError> {
        let (path, mut bytes) = if kind == ModuleKind::Intrinsic {
            // Going through the file format lets it share its types with the module files that hold them too.
            let defined = oxfort_sema::intrinsic_module(name, &mut Directories::new(Vec::new()));
            let defined = defined.ok_or_else(|| LoadError::NotFound("no intrinsic module has this name".into()))?;
            (None, write::encode(&defined, &defined.modules[0]))
        } else {
            self.find(&file_name(name, kind), |path| std::fs::read(path)).map(|(path, bytes)| (Some(path), bytes))?
        };
        let shown = path.as_deref().unwrap_or(Path::new(name)).display();
        let unusable = |fault: &dyn std::fmt::Display| LoadError::Unusable(format!("`{shown}` {fault}"));
        if gfortran::recognizes(&bytes) {
            if kind == ModuleKind::Parent {
                return Err(unusable(&format::Fault::Foreign));
            }
            if oxfort_sema::intrinsics::module_source(name).is_some() {
                return Err(LoadError::NotFound(format!("`{shown}` is gfortran's own")));
            }
            let translated = gfortran::translate(name, &bytes).map_err(|fault| unusable(&fault))?;
            bytes = write::encode(&translated, &translated.modules[0]);
        }
        let wanted =
            self.wanted.get(&Name::new(name)).and_then(Option::as_ref).filter(|_| kind == ModuleKind::Compiled);
        let module = read::decode(program, &mut self.known, &bytes, wanted).map_err(|fault| unusable(&fault))?;
        if module.name != name {
            return Err(unusable(&format_args!("holds module `{}`", module.name)));
        }
        self.loaded.extend(path);
        Ok(module)
    }

    fn checksum(&mut self, name: &str) -> Option<u32> {
        let (path, checksum) = self.find(&file_name(name, ModuleKind::Compiled), format::checksum).ok()?;
        checksum.inspect(|_| self.loaded.push(path))
    }
}

fn file_name(module: &str, kind: ModuleKind) -> String {
    format!("{module}.{}", if kind == ModuleKind::Parent { "smod" } else { "mod" })
}

/// Leaves a file that would not change as it is, so that a build does not recompile its users. Otherwise the new file
/// appears at once, since a parallel build may be reading.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if std::fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    let temporary = oxfort_source::file_beside(path)?;
    std::fs::write(&temporary, bytes)?;
    Ok(temporary.persist(path)?)
}
