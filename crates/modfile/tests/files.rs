//! Module files across separate compilations.

use std::path::Path;

use oxfort_modfile::Directories;
use oxfort_source::{Diagnostics, SourceMap, Span};

/// Analyses a source and writes its module files. Gives the messages.
fn compile(folder: &Path, source: &str) -> String {
    let (mut map, mut diagnostics) = (SourceMap::default(), Diagnostics::new());
    let file = map.add(Path::new("test.f90"), source.as_bytes().into(), Span::NONE).unwrap();
    let tree = oxfort_syntax::parse(&mut map, file, &Default::default(), &mut diagnostics);
    let mut modules = Directories::new(vec![folder.into()]).for_file(&tree);
    let program = oxfort_sema::analyze(&tree, &Default::default(), &mut modules, &mut diagnostics);
    if !diagnostics.has_errors() {
        modules.write(&program, folder).unwrap();
    }
    diagnostics.iter().map(|diagnostic| diagnostic.message.as_str()).collect()
}

fn compiled(sources: &[&str]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    sources.iter().for_each(|source| assert_eq!(compile(folder.path(), source), ""));
    folder
}

const BASE: &str =
    "module base; use iso_c_binding; integer, parameter :: n = 3; type t; type(c_ptr) :: p; end type; end";
const LEFT: &str = "module left; use base; type(t) :: a; end";
const RIGHT: &str = "module right; use base; type(t) :: b; end";

#[test]
fn an_entity_is_the_same_through_every_file() {
    let folder = compiled(&[BASE, LEFT, RIGHT]);
    std::fs::remove_file(folder.path().join("base.mod")).unwrap();
    let user = "use left; use right; use, intrinsic :: iso_c_binding; real :: x(n); a = b; a%p = c_null_ptr; end";
    assert_eq!(compile(folder.path(), user), "");
}

#[test]
fn a_change_to_a_body_leaves_the_file_alone() {
    let module = |before: &str, body: &str| {
        format!("{before}\nmodule m\ncontains\nsubroutine s(x)\n{body}\nend subroutine\nend")
    };
    let folder = compiled(&[&module("", "x = 1")]);
    let identity = || std::os::unix::fs::MetadataExt::ino(&folder.path().join("m.mod").metadata().unwrap());
    let first = identity();
    let changed =
        module("subroutine other; end", "y = 2\ncall inner\ncontains\nsubroutine inner\nx = y\nend subroutine");
    assert_eq!(compile(folder.path(), &changed), "");
    assert_eq!(identity(), first);
    assert_eq!(compile(folder.path(), &module("", "integer x")), "");
    assert_ne!(identity(), first);
}

#[test]
fn submodules_reach_private_entities() {
    compiled(&[
        "module m; private; integer :: secret; interface; module subroutine s(x); end; end interface; end",
        "submodule (m) a; integer :: own; end",
        "submodule (m:a) b; implicit none; contains; module procedure s; x = secret + own; end; end",
    ]);
}

#[test]
fn a_stale_file_is_refused() {
    let folder = compiled(&[BASE, LEFT, &BASE.replace("n = 3", "n = 4")]);
    let message = compile(folder.path(), "use left; use base; end");
    assert!(message.contains("different versions of `n`; rebuild what uses module `base`"), "{message}");
}

#[test]
fn an_unusable_file_says_to_rebuild() {
    let folder = compiled(&[BASE]);
    let path = folder.path().join("base.mod");
    let good = std::fs::read(&path).unwrap();
    let older = [&b"Oxfort module file, version 0.0.1\n"[..], &good[60..]].concat();
    for (bytes, reason) in
        [(&good[..good.len() - 1], "is damaged"), (&older, "another version"), (b"V34", "another compiler")]
    {
        std::fs::write(&path, bytes).unwrap();
        let message = compile(folder.path(), "use base; end");
        assert!(message.contains(reason) && message.contains("rebuild"), "{message}");
    }
}

#[test]
fn only_lists_reach_all_that_they_name() {
    let operators = "module ops; use base; interface operator(.eq.); module procedure same; end interface; contains; \
                     logical function same(a, b); type(t), intent(in) :: a, b; same = .true.; end; end";
    let folder = compiled(&[BASE, LEFT, RIGHT, operators]);
    let user = "use left, only: c => a; use ops, only: operator(==); block; use left, only: n; use right, only: b; \
                real :: x(n); if (c == b) c = b; end block; end";
    assert_eq!(compile(folder.path(), user), "");
    assert_eq!(compile(folder.path(), "use left, only: a; block; use left; type(t) :: x(n); end block; end"), "");
    assert_eq!(compile(folder.path(), "use left, only: a, b; end"), "module `left` has no public entity `b`");
}

#[test]
fn a_module_that_another_offers_whole_is_not_missed() {
    let (low, high) = ("module low; integer, parameter :: n = 1; end", "module high; use low; end");
    let hiding = ["module hiding; use low; private :: n; end", "module renaming; use low, m => n; end"];
    let folder = compiled(&[low, high, hiding[0], hiding[1]]);
    let user = |uses| compile(folder.path(), &format!("{uses}; implicit none; real :: x(n); end"));
    for uses in
        ["use low; use high", "use low; use hiding", "use low; use renaming", "use low; use high; use high, k => n"]
    {
        assert_eq!(user(uses), "", "{uses}");
    }
    compile(folder.path(), "module low; integer, parameter :: n = 2; end");
    assert!(user("use low; use high").contains("hold different versions of `n`"));
}
