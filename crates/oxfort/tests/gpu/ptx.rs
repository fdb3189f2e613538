//! The PTX that the compiler makes, as NVIDIA's assembler and linker see it.

use std::path::{Path, PathBuf};

use libtest_mimic::Trial;

use crate::{assert_fails, command, file, oxfort, succeed, trial, with_toolkit};

/// Their kernels must also do without local memory.
const LEAN: [&str; 2] = ["stream.f90", "jacobi.f90"];

pub fn trials() -> Vec<Trial> {
    let mut trials = vec![
        trial("the host's linker resolves device routines", links_on_the_host),
        trial("the want of libdevice is explained", needs_libdevice),
        trial("kernels use the GPU's own instructions", uses_native_instructions),
        with_toolkit("the PTX of several objects links", links_on_the_device),
    ];
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap();
    for folder in ["tests/run/openacc", "tests/run/gpu", "cases/valid", "bench/acc", "bench/gpu"] {
        let entries = walkdir::WalkDir::new(root.join(folder)).sort_by_file_name().into_iter();
        let is_fortran =
            |path: &PathBuf| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("f90") || it == "f");
        for source in entries.map(|entry| entry.unwrap().into_path()).filter(is_fortran) {
            let name = format!("ptxas takes {}", source.strip_prefix(root).unwrap().display());
            trials.push(with_toolkit(&name, move |toolkit| assembles(toolkit, &source, folder.starts_with("bench"))));
        }
    }
    trials
}

fn assembles(toolkit: &Path, source: &Path, is_benchmark: bool) {
    let (folder, text) = (tempfile::tempdir().unwrap(), std::fs::read_to_string(source).unwrap());
    let flags = text.lines().next().and_then(|line| line.split_once(" flags:")).map_or("", |(_, flags)| flags);
    let mut compile = oxfort(&folder);
    succeed(
        compile.args(flags.split_whitespace()).args(["-acc=gpu", "-O2", "--emit=ptx", "-o", "code.ptx"]).arg(source),
    );
    let mut ptxas = command(toolkit.join("bin/ptxas"), &folder);
    ptxas.args(["-arch=sm_90", "code.ptx"]);
    ptxas.args(["--warning-as-error", "--warn-on-spills"].iter().filter(|_| is_benchmark));
    succeed(ptxas.args(LEAN.iter().any(|name| source.ends_with(name)).then_some("--warn-on-local-memory-usage")));
}

fn links_on_the_device(toolkit: &Path) {
    let folder = tempfile::tempdir().unwrap();
    let user = "subroutine peek(k)\nuse counters\n!$acc routine seq\nk = next(tally(k))\nend\n";
    std::fs::write(folder.path().join("user.f90"), user).unwrap();
    for (name, source) in
        [("counters", file("counters.f90")), ("user", "user.f90".into()), ("main", file("increments.f90"))]
    {
        succeed(oxfort(&folder).args(["-acc=gpu", "--emit=ptx", "-o", "code.ptx"]).arg(source));
        succeed(command(toolkit.join("bin/ptxas"), &folder).args([
            "-arch=sm_90",
            "-c",
            "code.ptx",
            "-o",
            &format!("{name}.cubin"),
        ]));
    }
    let mut nvlink = command(toolkit.join("bin/nvlink"), &folder);
    succeed(nvlink.args(["-arch=sm_90", "counters.cubin", "user.cubin", "main.cubin", "-o", "all.cubin"]));
}

fn links_on_the_host() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write("set.f90", "subroutine set(x)\n!$acc routine seq\nx = 1\nend\n");
    write(
        "main.f90",
        "external set\n!$acc routine(set) seq\n!$acc serial copy(x)\ncall set(x)\n!$acc end serial\nend\n",
    );
    succeed(oxfort(&folder).args(["-c", "set.f90"]));
    assert_fails(oxfort(&folder).args(["-acc=gpu", "main.f90", "set.o"]), "set_.device");
    succeed(oxfort(&folder).args(["-acc=gpu", "-c", "set.f90"]));
    succeed(command("ar", &folder).args(["rc", "libset.a", "set.o"]));
    succeed(oxfort(&folder).args(["-acc=gpu", "main.f90", "libset.a"]));
}

/// Compiles a region in which `x`, `y` and `n` are arrays, and `z` is complex.
fn region(folder: &Path, body: &str) -> std::process::Command {
    let start = "subroutine s(x, y, n)\nreal(8) :: x(9), y(9)\ninteger :: n(9)\ncomplex :: z";
    let text = format!("{start}\n!$acc parallel loop copy(z)\ndo i = 1, 9\n{body}\nend do\nend\n");
    std::fs::write(folder.join("s.f90"), text).unwrap();
    let mut compile = oxfort(folder);
    compile.args(["-acc=gpu", "--emit=ptx", "s.f90"]).env("CUDA_HOME", folder);
    compile
}

fn needs_libdevice() {
    let folder = tempfile::tempdir().unwrap();
    assert_fails(&mut region(folder.path(), "x(i) = sin(y(i))"), "`sin` on a GPU needs NVIDIA's libdevice");
    assert!(succeed(&mut region(folder.path(), "x(i) = sqrt(y(i))**2.0")).contains("sqrt.rn.f64"));
}

fn uses_native_instructions() {
    let folder = tempfile::tempdir().unwrap();
    let locked = succeed(&mut region(folder.path(), "!$acc atomic\nz = z + (1, 2)"));
    assert!(locked.contains("fence.acq") && locked.contains("st.release"), "{locked}");
    let ptx =
        succeed(&mut region(folder.path(), "!$acc atomic\nx(1) = x(1) - y(i)\n!$acc atomic\nn(1) = max(n(1), i)"));
    for wanted in ["add.f64", "max.s32"] {
        assert!(ptx.lines().any(|line| line.contains("atom") && line.contains(wanted)), "{ptx}");
    }
    assert_eq!(
        (ptx.matches("ld.global.nc").count(), ptx.contains(".cas"), ptx.contains(".local")),
        (1, false, false),
        "{ptx}"
    );
}
