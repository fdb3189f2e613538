//! Holds the code to its documents.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use crate::folder::Folder;

/// Examples that need more than the compiler: a checkout, a cluster, an editor, or someone to end a server.
const NOT_RUN: [&str; 10] =
    ["./x ", "tools/", "cargo ", "mpirun ", "srun ", "oxfort xref --serve", "sudo ", "npm ", "npx ", "code "];

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

fn read(page: &str) -> String {
    std::fs::read_to_string(root().join(page)).unwrap()
}

fn pages() -> Vec<String> {
    let docs = std::fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().file_name());
    let docs = docs.map(|name| format!("docs/{}", name.display())).filter(|name| name.ends_with(".md"));
    docs.chain(["README.md".into(), "CONTRIBUTING.md".into()]).collect()
}

fn quoted(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

#[test]
fn the_crates_depend_on_what_the_architecture_says() {
    let page = read("docs/architecture.md");
    let (mut said, mut earlier) = (BTreeSet::new(), Vec::new());
    let section = page.split("\n## ").find(|section| section.starts_with("Dependencies")).unwrap();
    for (crates, used) in section.lines().filter_map(|row| row.strip_prefix('|')?.split_once('|')) {
        assert!(quoted(used).all(|name| earlier.contains(&name)), "{crates} must come after{used}");
        earlier.extend(quoted(crates));
        said.extend(quoted(crates).flat_map(|name| quoted(used).chain([""]).map(move |used| (name, used))));
    }

    let metadata = ["metadata", "--no-deps", "--offline", "--format-version=1"];
    let output = Command::new(env!("CARGO")).args(metadata).current_dir(root()).output().unwrap();
    let workspace: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let mut found = BTreeSet::new();
    for package in workspace["packages"].as_array().unwrap().iter().filter(|it| it["name"] != "oxfort-fuzz") {
        let name = package["name"].as_str().unwrap().trim_start_matches("oxfort-");
        let used = package["dependencies"].as_array().unwrap().iter().filter(|it| it["kind"] != "dev");
        let used = Vec::from_iter(used.map(|it| it["name"].as_str().unwrap()));
        assert_eq!(used.contains(&"inkwell"), name == "codegen", "only `codegen` links LLVM");
        found.extend(used.iter().filter_map(|it| it.strip_prefix("oxfort-")).chain([""]).map(|used| (name, used)));
    }
    assert_eq!(Vec::from_iter(found.symmetric_difference(&said)), [&("", ""); 0], "see docs/architecture.md");
}

#[test]
fn links_and_paths_lead_somewhere() {
    for page in pages() {
        let text = read(&page);
        let links = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        let links =
            links.filter(|link| !link.contains(':')).map(|link| root().join(&page).with_file_name("").join(link));
        let is_ours =
            |path: &&str| ["crates/", "docs/", "tests/", "tools/", "examples/"].iter().any(|it| path.starts_with(it));
        let paths = text.lines().flat_map(quoted).filter(is_ours).filter(|path| !path.contains(['*', 'T']));
        for path in links.chain(paths.filter_map(|path| Some(root().join(path.split(' ').next()?)))) {
            assert!(path.exists(), "{page} names {}", path.display());
        }
    }
}

/// The files that the examples speak of.
fn project() -> Folder {
    let solver = "subroutine solve(x)\nreal x(9)\n!$acc kernels\nx = 1\n!$acc end kernels\nend\n";
    let folder = Folder::copy_of("tests/xref/tree");
    folder.write("solver.f90", solver);
    folder.write("solver.F90", solver);
    folder.write("main.f90", "print *, 'main'\nend\n");
    folder.write("heat.f90", "print *, 'heat'\nend\n");
    let examples = root().join("examples");
    folder.shell(&format!(
        "mkdir bin mod; ln -s $FC bin/oxfort; cp -R '{}' .; $FC -c main.f90 solver.f90",
        examples.display()
    ));
    folder
}

/// Each command must succeed, or in a `console` block print what follows it there.
#[test]
fn the_examples_run() {
    for page in pages() {
        let text = read(&page);
        let mut folder = None;
        for (language, block) in text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
            let examples: Vec<_> = match language {
                "sh" => block.lines().map(|line| (line, None)).collect(),
                "console" => {
                    block.split("$ ").filter_map(|it| it.split_once('\n')).map(|(a, b)| (a, Some(b))).collect()
                }
                "fortran" if let Some(name) = block.lines().next().and_then(|line| line.strip_prefix("program ")) => {
                    folder.get_or_insert_with(project).write(&format!("{name}.f90"), block);
                    continue;
                }
                _ => continue,
            };
            for (command, shown) in
                examples.into_iter().filter(|it| !NOT_RUN.iter().any(|start| it.0.starts_with(start)))
            {
                let ending = if shown.is_some() { "true" } else { "" };
                let script =
                    format!("export PATH=$PWD/bin:$PATH XDG_CACHE_HOME=$PWD/.cache; exec 2>&1\n{command}\n{ending}");
                let printed = folder.get_or_insert_with(project).shell(&script);
                assert!(
                    shown.is_none_or(|shown| shown.lines().eq(printed.lines().map(str::trim_end))),
                    "{page}: {command}\n{printed}"
                );
            }
        }
    }
}
