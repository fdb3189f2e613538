//! `oxfort check DIR` and `oxfort run DIR`.

use crate::folder::Folder;

fn project() -> Folder {
    Folder::with(&[
        ("t/app/main.f90", "block\nuse shapes\nprint '(i0)', area(3) + bias()\nend block\nend\n"),
        (
            "t/src/a_body.f90",
            "submodule (shapes) body\ncontains\nmodule procedure area\ninclude 'area.f90'\nend\nend\n",
        ),
        ("t/src/area.f90", "area = side**power\n"),
        ("t/src/bias.f", "      integer function bias()\n      bias = 100\n      end\n"),
        (
            "t/src/shapes.F90",
            "module shapes\n#include \"power.h\"\ninteger, external :: bias\ninterface\n\
             integer module function area(side)\ninteger side\nend\nend interface\nend\n",
        ),
        ("t/include/power.h", "integer, parameter :: power = 2\n"),
        ("t/.gitignore", "build/\n"),
        ("t/build/junk.f90", "this is not Fortran\n"),
    ])
}

#[test]
fn check_finds_the_order_and_writes_nothing() {
    let folder = project();
    let count = || walkdir::WalkDir::new(folder.path("")).into_iter().count();
    let before = count();
    assert!(folder.oxfort("check t").err.contains("no errors in 4 file(s)"));
    assert_eq!(count(), before);
    folder.write("t/include/power.h", "integer, parameter :: power\n");
    folder.refuses("check t", "power.h:1:");
    folder.refuses("check t", "2 more file(s)");
}

#[test]
fn check_names_a_cycle() {
    let folder = Folder::with(&[("a.f90", "module a\nuse b\nend\n"), ("b.f90", "module b\nuse a\nend\n")]);
    folder.refuses("check", "use each other's modules: `./a.f90`, `./b.f90`");
}

#[test]
fn run_compiles_only_what_changed() {
    let folder = project();
    let objects = || -> Vec<_> {
        let files = walkdir::WalkDir::new(folder.path("cache")).sort_by_file_name().into_iter().map(Result::unwrap);
        files
            .filter(|file| file.file_name() == "object.o")
            .map(|file| file.metadata().unwrap().modified().unwrap())
            .collect()
    };
    let run = |what| folder.shell(&format!("XDG_CACHE_HOME=$PWD/cache $FC run {what}"));
    assert_eq!(run("t"), "109\n");
    let before = objects();
    folder.write("t/src/area.f90", "area = side**(power + 1)\n");
    assert_eq!(run("t"), "127\n");
    assert_eq!(before.iter().zip(objects()).filter(|(old, new)| *old != new).count(), 1);

    folder.write("t/other.f90", "print '(a)', 'other'\nend\n");
    assert!(run("t 2>&1 || true").contains("several main programs"));
    assert_eq!(run("t t/other.f90"), "other\n");
}

#[test]
fn run_notices_a_change_in_a_response_file() {
    let folder = Folder::with(&[("t/p.F90", "print '(i0)', N\nend\n")]);
    let run = |n| folder.shell(&format!("echo -DN={n} > flags; XDG_CACHE_HOME=$PWD/cache $FC run @flags t"));
    assert_eq!([run(1), run(2)], ["1\n", "2\n"]);
}
