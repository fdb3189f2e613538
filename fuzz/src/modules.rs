//! Module files. Their checksums are made right, or no change would get past those.

use std::io::Write;
use std::sync::LazyLock;

use flate2::Compression;
use flate2::write::GzEncoder;
use oxfort_modfile::Directories;
use oxfort_sema::tree::{Program, Scope, ScopeKind};
use oxfort_sema::{ModuleKind, ModuleSource};
use tempfile::TempDir;

pub fn own(file: &[u8]) {
    let header = file.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    let body = file.get(header + size_of::<u32>()..).unwrap_or_default();
    load(&[&file[..header], &crc32fast::hash(body).to_le_bytes(), body].concat());
}

pub fn gfortran(text: &[u8]) {
    let mut packed = GzEncoder::new(Vec::new(), Compression::none());
    load(&packed.write_all(text).and_then(|()| packed.finish()).expect("a vector takes all"));
}

fn load(file: &[u8]) {
    static FOLDER: LazyLock<TempDir> = LazyLock::new(|| tempfile::tempdir().expect("a temporary folder"));
    std::fs::write(FOLDER.path().join("m.mod"), file).expect("the folder can be written");
    let mut modules = Directories::new(vec![FOLDER.path().to_owned()]);
    let mut program = Program::default();
    program.scopes.push(Scope::new(ScopeKind::Global, Default::default(), None));
    drop(modules.load(&mut program, "m", ModuleKind::Compiled));
}
