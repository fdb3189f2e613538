//! Queries on the command line, and the language server under an editor.

use crate::folder::Folder;

fn tree() -> Folder {
    Folder::copy_of("tests/xref/tree")
}

/// What a query prints, with its exit status as the last line.
fn ask(tree: &Folder, arguments: &str) -> String {
    tree.shell(&format!("XDG_CACHE_HOME=$PWD/.cache $FC xref {arguments} 2>&1; echo $?"))
}

fn places(tree: &Folder, query: &str) -> Vec<String> {
    let place =
        |line: &str| Some(line.match_indices(':').nth(1).map(|(end, _)| line[..end].rsplit('/').next())??.into());
    ask(tree, &format!("'{query}'")).lines().filter_map(place).collect()
}

#[test]
fn hits_say_how_a_name_is_used() {
    let tree = tree();
    assert_eq!(
        ask(&tree, "writes:u"),
        "src/grids.f90:34:    u(1) = 0    in smooth()  argument, written\n\
         src/grids.f90:37:      u(i) = weight*u(i)    in smooth()  argument, written on the device\n0\n"
    );
    assert_eq!(places(&tree, "writes:u device:u"), ["grids.f90:37"]);
    assert_eq!(places(&tree, "writes:cells"), ["main.f90:6", "main.f90:8"]);
    assert_eq!(places(&tree, "calls:smooth"), ["main.f90:8"]);
    assert_eq!(places(&tree, "calls:norm_of_grid"), ["main.f90:9"]);
    assert_eq!(places(&tree, "calls:grid_total"), ["grids.f90:22"]);
    assert_eq!(places(&tree, "defs:smooth"), ["grids.f90:4", "grids.f90:30", "grids.f90:39"]);
    assert!(ask(&tree, "refs:SHOW").contains("report.c:8:  SHOW(*count);    in report_()  macro, called"));
    let hits: serde_json::Value =
        serde_json::from_str(ask(&tree, "--json writes:calls src").lines().next().unwrap()).unwrap();
    assert_eq!(
        (&hits[0]["path"], &hits[0]["line"], &hits[0]["use"]),
        (&"src/report.c".into(), &7.into(), &"written".into())
    );
}

#[test]
fn a_macro_may_wrap_the_name_of_a_c_function() {
    let text = "#define API(x)(x##_64)\nint API(solve)(int new) {\n  return API(factor)(new);\n}\n";
    let tree = Folder::with(&[("a.c", text)]);
    assert_eq!(ask(&tree, "defs:solve"), "a.c:2:int API(solve)(int new) {    in solve()  function, defined\n0\n");
    assert_eq!(places(&tree, "calls:factor"), ["a.c:3"]);
    assert_eq!(places(&tree, "defs:API"), ["a.c:1", "a.c:2", "a.c:3"]);
}

#[test]
fn queries_have_opengroks_syntax() {
    let tree = tree();
    for (query, wanted) in [
        ("\"final answer\"", &["main.f90:9"][..]),
        ("\"the answer\"~1", &["main.f90:9"]),
        ("ans*r", &["main.f90:9"]),
        ("/stdi[aeo]/", &["report.c:1"]),
        ("anwser~1", &["main.f90:9"]),
        ("secret OR answer", &["main.f90:9", "grids.f90:7"]),
        ("refs:cells -path:app", &["grids.f90:6", "grids.f90:27"]),
        ("refs:cells AND NOT defs:cells", &["main.f90:6", "main.f90:8"]),
        ("defs:[secr TO secz]", &["grids.f90:7"]),
        ("type:c", &["report.c:1"]),
        ("path:*.c", &["report.c:1"]),
    ] {
        assert_eq!(places(&tree, query), wanted, "{query}");
    }
    assert_eq!(ask(&tree, "absent"), "1\n");
    assert!(ask(&tree, "'u def:u'").ends_with("u def:u\n  ^\n2\n"));
    assert!(ask(&tree, "'(u'").ends_with("^\n2\n"));
}

#[test]
fn the_index_follows_the_tree() {
    let tree = tree();
    tree.write(".gitignore", "build/\n");
    tree.write("build/copy.f90", "answer = 1\nend\n");
    tree.write(
        "src/broken.f90",
        "subroutine broken\n  use nowhere\n  integer :: kept\n  kept = 1\n  kept = (lost\nend\n",
    );
    assert_eq!(places(&tree, "answer"), ["main.f90:9"]);
    assert_eq!(places(&tree, "writes:kept refs:lost"), ["broken.f90:4", "broken.f90:5"]);
    // The user of a module is read again, though it has not changed itself.
    tree.write("src/grids.f90", &tree.read("src/grids.f90").replace("intent(inout)", "intent(in)"));
    assert_eq!(places(&tree, "writes:cells"), ["main.f90:6"]);
    tree.shell(
        "git init -q && git add src && git -c user.name=A -c user.email=a@example.com commit -qm 'Tame the grids'",
    );
    tree.shell("rm src/broken.f90");
    assert_eq!(places(&tree, "hist:tame type:fortran"), ["grids.f90:1"]);
}

#[test]
fn flags_come_from_the_build_files() {
    let source = "#ifdef FAST\nsubroutine fast\nend\n#endif\n";
    let package = Folder::with(&[("src/a.f90", source), ("fpm.toml", "[preprocess]\ncpp.macros = [\"FAST\"]\n")]);
    assert_eq!(places(&package, "defs:fast"), ["a.f90:1", "a.f90:2"]);
    let built = Folder::with(&[("a.F90", source)]);
    assert!(places(&built, "defs:fast").is_empty());
    let entry =
        serde_json::json!([{"directory": built.path(""), "file": "a.F90", "command": "f90 -D FAST -Mfancy a.F90"}]);
    built.write("compile_commands.json", &entry.to_string());
    assert_eq!(places(&built, "defs:fast"), ["a.F90:1", "a.F90:2"]);
}

#[test]
fn common_blocks_join_procedures_and_included_files() {
    let user = |name| format!("subroutine {name}\ninclude 'state.inc'\nheat = 1\nend\n");
    let tree = Folder::with(&[("a.f90", &user("a")), ("b.f90", &user("b")), ("state.inc", "\ncommon /state/ heat\n")]);
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/xref/common.lua");
    tree.shell(&format!("XDG_CACHE_HOME=$PWD/.cache nvim --headless --clean -n -c 'luafile {script}'"));
}

#[test]
fn an_editor_can_use_the_language_server() {
    let tree = tree();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/xref/editor.lua");
    tree.shell(&format!("XDG_CACHE_HOME=$PWD/.cache nvim --headless --clean -n -c 'luafile {script}'"));
    assert_eq!(tree.read("src/grids.f90").matches("damp").count(), 3);
    assert!(tree.read("app/main.f90").contains("relax => damp"));
    tree.build("check .");
}
