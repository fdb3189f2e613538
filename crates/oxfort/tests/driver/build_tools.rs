//! `tests/project`, built by each tool with nothing set but the compiler.

use crate::folder::Folder;

/// `commands` must make the programs `main` and `from_c` in the folder `products`.
fn builds(commands: &[&str], products: &str) {
    let folder = Folder::copy_of("tests/project");
    commands.iter().for_each(|command| drop(folder.shell(command)));
    for program in ["main", "from_c"] {
        assert_eq!(folder.shell(&format!("{products}/{program}")), "parallel 385\n");
    }
}

#[test]
fn cmake_with_makefiles() {
    builds(&["cmake -B b -DCMAKE_BUILD_TYPE=Release", "cmake --build b -j 2"], "b");
}

#[test]
fn cmake_with_ninja() {
    builds(&["cmake -B b -G Ninja -DCMAKE_BUILD_TYPE=Debug", "cmake --build b"], "b");
}

#[test]
fn meson() {
    builds(&["meson setup b", "meson compile -C b"], "b");
}

#[test]
fn autoconf_with_libtool() {
    builds(&["autoreconf --install", "F77=$FC ./configure", "make"], ".");
}

/// Debian has no fpm, so `.ci/run` installs one and names it in `FPM`.
#[test]
fn fpm() {
    if std::env::var_os("FPM").is_some() {
        let folder = Folder::copy_of("tests/project");
        folder.shell("rm src/from_c.c && FPM_FC=$FC $FPM install --flag -fopenacc --prefix .");
        assert_eq!(folder.shell("bin/main"), "parallel 385\n");
    }
}

#[test]
fn plain_make() {
    builds(&["make -f plain.mk -j 2"], ".");
}
