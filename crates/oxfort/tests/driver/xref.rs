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
    assert_eq!(places(&tree, "writes:cells device:cells"), ["main.f90:8"]);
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

/// The line and the description of each hit.
fn uses(tree: &Folder, query: &str) -> Vec<String> {
    let text = ask(tree, &format!("'{query}'"));
    let notes = text.lines().filter_map(|line| Some(line.rsplit_once("  ")?.1));
    places(tree, query).iter().zip(notes).map(|(place, note)| format!("{place} {note}")).collect()
}

#[test]
fn c_tells_parameters_from_arguments() {
    let source = r#"int n; /* n */
int scale(int, const real *, size n);
int scale(int m, const real * x, /* of x */
          size n) {
  for (int i = 0, j, k; i < m; i++) show("/*", m * n, &j); // n
  return show(m,
              n);
}
int after() { return show(1, n); }
"#;
    let header = "namespace grid {\nauto text = R\"(a \" # { /*)\";\nclass Cell {};\n}\n";
    let tree = Folder::with(&[
        ("a.c", source),
        ("b.h", header),
        ("c.cu", "__global__ void step(int a, int *b) { b[a] = 0; }\n"),
    ]);
    let defined = ["a.c:1 variable, defined", "a.c:2 argument, defined", "a.c:4 argument, defined"];
    let read = ["a.c:5 argument, read", "a.c:7 argument, read", "a.c:9 variable, read"];
    assert_eq!(uses(&tree, "refs:n"), [defined, read].concat());
    assert!(ask(&tree, "refs:n").contains("n);    in scale()"));
    assert_eq!(uses(&tree, "defs:j"), ["a.c:5 local, defined"]);
    assert!(places(&tree, "defs:real").is_empty());
    assert_eq!(uses(&tree, "defs:cell type:cxx"), ["b.h:3 type, defined"]);
    assert_eq!(places(&tree, "writes:b type:cuda"), ["c.cu:1"]);
}

#[test]
fn c_files_of_one_shape_keep_their_own_names() {
    let source =
        |name, ty| format!("{ty} {name}({ty} x) {{\n  #define {name}_step 1.e3\n  return x = {name}_of(x);\n}}\n");
    let tree = Folder::with(&[("s.c", &source("saxpy", "float")), ("d.c", &source("long_daxpy", "double"))]);
    assert_eq!(uses(&tree, "defs:saxpy"), ["s.c:1 function, defined"]);
    assert_eq!(uses(&tree, "defs:long_daxpy_step"), ["d.c:2 macro, defined"]);
    assert!(ask(&tree, "calls:long_daxpy_of").contains("in long_daxpy()"));
    assert_eq!(places(&tree, "writes:x"), ["d.c:3", "s.c:3"]);
}

#[test]
fn c_statements_of_one_shape_keep_their_own_places() {
    let source = "struct __attribute__((packed)) cell { int v; };\n\
                  void first(int u) {\n  int v;\n  v = u;\n  if (u) v = ';'; else v = u;\n#ifdef A\n  u = v;\n#endif\n}\n\
                  void second(int v) {\n  do v = u; while (v);\n  { u = v; }\n}\n";
    let tree = Folder::with(&[("a.c", source)]);
    assert_eq!(uses(&tree, "writes:v"), ["a.c:4 local, written", "a.c:5 local, written", "a.c:11 argument, written"]);
    assert_eq!(uses(&tree, "writes:u"), ["a.c:7 argument, written", "a.c:12 written"]);
    assert_eq!(uses(&tree, "defs:v")[..2], ["a.c:1 component, defined", "a.c:3 local, defined"]);
    assert!(ask(&tree, "writes:u").contains("{ u = v; }    in second()"));
}

#[test]
fn a_c_statement_that_does_not_parse_costs_no_other() {
    let header = "#ifdef __cplusplus\nextern \"C\" {\n#endif\nint solve(int n) NOTHROW PURE((1));\n\
                  typedef void (*step)(int k);\nvoid *grow(size_t bytes);\n#ifdef __cplusplus\n}\n#endif\n";
    let source = "int old(g, a) int (*g)(); int a; {\n  EACH(a) a in b c;\n  a = g(a);\n}\n\
                  void name(char *s\n#ifdef LENGTHS\n, int n\n#define TWICE(x) 2*x\n#endif\n) { s = 0; }\n";
    let tree = Folder::with(&[("a.h", header), ("a.c", source)]);
    assert_eq!(uses(&tree, "defs:step"), ["a.h:5 type, defined"]);
    assert_eq!(uses(&tree, "refs:grow"), ["a.h:6 function"]);
    assert_eq!(uses(&tree, "defs:old"), ["a.c:1 function, defined"]);
    assert_eq!(uses(&tree, "defs:TWICE"), ["a.c:8 macro, defined"]);
    assert_eq!(uses(&tree, "writes:s"), ["a.c:10 argument, written"]);
    assert!(ask(&tree, "calls:g").contains("a = g(a);    in old()"));
    assert!(ask(&tree, "--json 'refs:/grow|bytes/'").contains(r#""column":19,"device":false,"kind":"argument""#));
}

#[test]
fn words_are_found_in_any_script_and_at_any_place() {
    let long = "A_word_that_is_longer_than_sixteen_bytes";
    let text = format!("{}Größe—{long}\n{long}_too größe\nlast", " ".repeat(61));
    let tree = Folder::with(&[("notes.txt", &text), ("full.txt", &format!("{} edge", "x".repeat(59)))]);
    assert_eq!(places(&tree, "GRÖßE"), ["notes.txt:1", "notes.txt:2"]);
    assert_eq!(places(&tree, &format!("\"größe {}\"", long.to_uppercase())), ["notes.txt:1"]);
    assert_eq!(places(&tree, "\"größe last\""), ["notes.txt:2", "notes.txt:3"]);
    assert_eq!(places(&tree, "edge"), ["full.txt:1"]);
}

#[test]
fn phrases_are_found_among_many_different_words() {
    let tree = Folder::with(&[("a.txt", &String::from_iter((0..17000).map(|number| format!("w{number} "))))]);
    for first in [0, 127, 16383, 16512] {
        assert_eq!(places(&tree, &format!("\"w{first} w{}\"", first + 1)), ["a.txt:1"]);
    }
    // The code of word 16512 ends like that of word 128.
    assert_eq!(ask(&tree, "'\"w128 w16513\"'"), "1\n");
}

#[test]
fn writes_are_followed_through_calls() {
    let main = "real a(9), b(9), c(9), d(9)
call outer(a, b, c)
associate (part => d(2:3))
part = 0
end associate
end
";
    let outer = "subroutine outer(x, y, z)\nreal x(9), y(9), z(9)\ncall inner(y, x)\ncall absent(z)\nend\n";
    let inner =
        "subroutine inner(p, q)\nreal p(9), q(9)\n!$acc kernels\nq = p\n!$acc end kernels\ncall outer(q, p, q)\nend\n";
    let tree = Folder::with(&[("main.f90", main), ("outer.f90", outer), ("inner.f90", inner)]);
    assert_eq!(uses(&tree, "writes:a device:a"), ["main.f90:2 local, written on the device"]);
    assert_eq!(uses(&tree, "refs:b")[1], "main.f90:2 local, read");
    assert_eq!(uses(&tree, "refs:c")[1], "main.f90:2 local, passed");
    assert_eq!(places(&tree, "writes:d"), ["main.f90:3"]);
    assert_eq!(ask(&tree, "'writes:b OR writes:c'"), "1\n");
    // The callers follow, though they have not changed.
    tree.write("inner.f90", "subroutine inner(p, q)\nreal p(9), q(9)\np = q\nend\n");
    assert_eq!(uses(&tree, "writes:a OR writes:b"), ["main.f90:2 local, written"]);
    assert_eq!(ask(&tree, "'writes:a OR device:b'"), "1\n");
}

#[test]
fn calls_count_within_operands_and_beside_errors() {
    let source = "integer function next(k)\n  k = k + 1\n  next = k\nend\n\
                  subroutine user(a, i, j, k, x)\n  implicit none\n  real :: a(9), x\n  integer :: i, j, k, next\n\
                  a(next(i)) = 1\n  if (max(1, -next(j)) > 2) call other(a(1 + next(k)))\n  x = unknown + a(2)\n  lost = lost + 1\nend\n";
    let tree = Folder::with(&[("a.f90", source)]);
    assert_eq!(uses(&tree, "writes:i"), ["a.f90:9 argument, written"]);
    assert_eq!(places(&tree, "writes:j"), ["a.f90:10"]);
    assert_eq!(places(&tree, "writes:k"), ["a.f90:2", "a.f90:10"]);
    assert_eq!(places(&tree, "writes:x"), ["a.f90:11"]);
    let of_array = ["a.f90:9 argument, written", "a.f90:10 argument, passed", "a.f90:11 argument, read"];
    assert_eq!(uses(&tree, "refs:a")[2..], of_array);
}

#[test]
fn a_write_counts_whatever_is_wrong_around_it() {
    let source = "subroutine s(a, b, c, d, e, f, g, h)
use lacking
real :: a, b(9), c, d, e, f, g, h(9)
namelist /group/ d
if (flag) a = 1
do i = 1, size_of(grid)
  associate (outer => b)
    associate (inner => outer(2))
      inner = 2
    end associate
  end associate
end do
select case (mode)
case (1)
  read (unit, *) c
end select
read (*, group)
x = table(e) + max(g, limit)
call receive(f, world)
call fill(h(first:), world)
contains
subroutine fill(y, k)
real :: y(:)
y = k
end
end
";
    let tree = Folder::with(&[
        ("s.f90", source),
        ("main.f90", "real a, b(9), c, d, e, f, g, h(9)\ncall s(a, b, c, d, e, f, g, h)\nend\n"),
    ]);
    let roles = ["written", "written", "written", "written", "passed", "passed", "read", "written"];
    for (name, role) in ('a'..).zip(roles) {
        assert_eq!(uses(&tree, &format!("path:main refs:{name}"))[1], format!("main.f90:2 local, {role}"), "{name}");
    }
    assert_eq!(uses(&tree, "path:s writes:c"), ["s.f90:15 argument, written"]);
    assert_eq!(places(&tree, "calls:receive"), ["s.f90:19"]);
    assert_eq!(uses(&tree, "calls:fill"), ["s.f90:20 subroutine, called"]);
}

#[test]
fn a_missing_module_hides_no_write_in_a_masked_or_concurrent_construct() {
    let source = "use lacking
real :: u(9), v(9), w(9)
where (u > 0) u = fill
forall (i = 1:9, u(i) > fill) v(i) = fill
do concurrent (i = 1:last)
  w(i) = 0
end do
end
";
    let tree = Folder::with(&[("a.f90", source)]);
    assert_eq!(places(&tree, "writes:u OR writes:v OR writes:w"), ["a.f90:3", "a.f90:4", "a.f90:6"]);
}

#[test]
fn the_first_use_of_an_undeclared_variable_is_its_definition_and_a_use() {
    let source = "data m /1/; n = 5\n!$acc kernels\ndo i = 1, n\nend do\n!$acc end kernels\ncall s(k)\nend\nsubroutine s(j)\nj = 1\nend\n";
    let tree = Folder::with(&[("a.f90", source)]);
    assert_eq!(uses(&tree, "writes:n OR writes:k"), ["a.f90:1 local, written", "a.f90:6 local, written"]);
    assert_eq!(places(&tree, "writes:m"), ["a.f90:1"]);
    assert_eq!(uses(&tree, "writes:i"), ["a.f90:3 local, written on the device"]);
    assert_eq!(places(&tree, "defs:n"), ["a.f90:1", "a.f90:3"]);
}

#[test]
fn an_included_file_is_read_as_part_of_its_host() {
    let host = "subroutine a\n#include \"size.h\"\n#include \"state.h\"\n#include \"step.inc\"\nend\n";
    let (state, step) = ("integer, parameter :: limit = SIZE\ncommon /state/ heat(limit)\n", "heat = 0\n");
    let tree = Folder::with(&[("a.F90", host), ("size.h", "#define SIZE 9\n"), ("state.h", state), ("step.inc", step)]);
    assert_eq!(uses(&tree, "defs:limit"), ["state.h:1 constant, defined", "state.h:2 constant, read"]);
    assert_eq!(places(&tree, "defs:heat type:fortran"), ["state.h:2"]);
    assert_eq!(uses(&tree, "defs:SIZE"), ["size.h:1 macro, defined"]);
    assert_eq!(places(&tree, "writes:heat"), ["step.inc:1"]);
    tree.write("a.F90", "#define UNUSED\nsubroutine a\nend\n");
    assert_eq!(ask(&tree, "writes:heat"), "1\n");
    assert_eq!(uses(&tree, "defs:unused"), ["a.F90:1 macro, defined"]);
}

#[test]
fn queries_have_opengroks_syntax() {
    let tree = tree();
    for (query, wanted) in [
        ("\"final answer\"", &["main.f90:9"][..]),
        ("\"the answer\"~1", &["main.f90:9"]),
        ("\"the answer\"", &[]),
        ("\"answer final\"", &[]),
        ("answer -\"final answer\"", &[]),
        ("\"END function grid_total\"", &["grids.f90:28"]),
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
    assert!(ask(&tree, "type:cobol").contains("the types are fortran, c,"));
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
fn a_tree_that_is_committed_in_two_parts_is_whole() {
    let long = format!("{}\nneedle\n", " ".repeat(1 << 20));
    let names = Vec::from_iter((10..30).map(|number| format!("{number}.txt")));
    let tree = Folder::with(&Vec::from_iter(names.iter().map(|name| (name.as_str(), long.as_str()))));
    let places = |query| std::collections::BTreeSet::from_iter(places(&tree, query));
    let everywhere = names.iter().map(|name| format!("{name}:2")).collect();
    assert_eq!(places("needle"), everywhere);
    tree.shell("sed -i s/needle/thread/ *.txt");
    assert_eq!(places("thread"), everywhere);
    assert_eq!(ask(&tree, "needle"), "1\n");
}

#[test]
fn the_index_stays_small_and_right_through_many_edits() {
    let tree = tree();
    let stored = || tree.shell("cat .cache/oxfort/xref/*/*/store | wc -c").trim().parse::<usize>().unwrap();
    let (original, mut sizes) = (tree.read("src/grids.f90"), Vec::new());
    for blank_lines in 0..8 {
        tree.write("src/grids.f90", &("\n".repeat(blank_lines) + &original));
        assert_eq!(
            uses(&tree, "device:weight"),
            [format!("grids.f90:{} argument, read on the device", 37 + blank_lines)]
        );
        assert_eq!(places(&tree, "writes:calls"), ["report.c:7"]);
        assert_eq!(places(&tree, "\"final answer\""), ["main.f90:9"]);
        sizes.push(stored());
    }
    assert!(sizes.iter().all(|&size| size < 3 * sizes[0]), "{sizes:?}");
    tree.shell("truncate -s 100 .cache/oxfort/xref/*/*/store");
    assert_eq!(places(&tree, "writes:calls"), ["report.c:7"]);
}

#[test]
fn a_generic_is_only_where_it_is_written() {
    let module = |name: &str, of: &str| {
        format!(
            "module {name}\ninterface twice\nmodule procedure {name}_twice\nend interface\n\
             interface operator(.big.)\nmodule procedure {name}_twice\nend interface\n\
             contains\n{of} function {name}_twice(x)\n{of}, intent(in) :: x\n{name}_twice = 2*x\nend\nend\n"
        )
    };
    let main = "use a\nuse b\nprint *, twice(1)\nprint *, .big. 1.0\nend\n";
    let tree = Folder::with(&[("a.f90", &module("a", "integer")), ("b.f90", &module("b", "real")), ("c.f90", main)]);
    assert_eq!(places(&tree, "defs:twice"), ["a.f90:2", "b.f90:2"]);
    assert_eq!(places(&tree, "calls:a_twice"), ["c.f90:3"]);
    assert_eq!(places(&tree, "refs:/operator.*/"), ["a.f90:5", "b.f90:5"]);
}

#[test]
fn an_exponent_is_no_name() {
    let tree = Folder::with(&[("a.f90", "x = 1.d0\nd0 = 2.e3\n#if 0\nif (1.eq.e3) stop\n#endif\nend\n")]);
    assert_eq!(places(&tree, "refs:d0"), ["a.f90:2"]);
    assert_eq!(places(&tree, "refs:e3"), ["a.f90:4"]);
}

#[test]
fn names_that_analysis_misses_are_found_and_other_words_are_not() {
    let source = "      subroutine s(x)\n      use lacking\n      x = far +\n     q 1\n      y = near(x)\n      call away(x)\n\
                  \x20 10  format (a)\n      endsubroutine\n";
    let tree = Folder::with(&[("a.f", source), ("b.F", "#if 0\n      x = far\n#endif\n      end\n")]);
    let mut found = places(&tree, "refs:far");
    found.sort();
    assert_eq!(found, ["a.f:3", "b.F:2"]);
    assert_eq!(places(&tree, "refs:n?ar"), ["a.f:5"]);
    assert_eq!(places(&tree, "refs:s"), ["a.f:1"]);
    assert_eq!(ask(&tree, "'refs:q OR refs:a OR refs:endsubroutine'"), "1\n");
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

#[test]
fn renaming_keeps_what_a_program_does() {
    let tree = Folder::copy_of("tests/xref/renaming");
    let output = || tree.shell("$FC shapes.f90 discs.f90 main.f90 -o .program && rm *mod && ./.program");
    let (before, script) = (output(), concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/xref/renaming.lua"));
    tree.shell(&format!("XDG_CACHE_HOME=$PWD/.cache nvim --headless --clean -n -c 'luafile {script}'"));
    assert_eq!(output(), before);
    assert_eq!(tree.shell("cat *.f90 | grep -cwE 'total|k|item|measure|report|square|shapes?|disc' || true"), "0\n");
}
