//! What goes wrong around a compiler ends in a clear message, and never in a file that a later build would trust.

use crate::folder::Folder;

const MODULE: (&str, &str) = ("m.f90", "module m\ninteger, parameter :: k = 1\nend\n");
const USER: (&str, &str) = ("p.f90", "use m\nprint '(i0)', k\nend\n");

#[test]
fn a_full_disk_keeps_the_old_files() {
    let folder = Folder::with(&[MODULE, USER]);
    folder.refuses("-c m.f90 -o /dev/full", "cannot write `/dev/full`: No space left on device");
    folder.build("-c m.f90 p.f90");
    let before = folder.shell("cksum m.mod m.o p.o");
    folder.write("m.f90", &MODULE.1.replace('1', "2"));
    for (source, complaint) in [("m.f90", "cannot write a module file"), ("p.f90", "cannot write `p.o`")] {
        let said = folder.shell(&format!("ulimit -f 0; $FC -c {source} 2>&1; [ $? = 1 ]"));
        assert!(said.contains(complaint) && said.contains("File too large"), "{said}");
    }
    assert_eq!(folder.shell("cksum m.mod m.o p.o"), before);
    assert_eq!(folder.names(), ["m.f90", "m.mod", "m.o", "p.f90", "p.o"]);
}

#[test]
fn a_killed_compiler_leaves_nothing_behind() {
    let linker = "#!/bin/sh\nfor output; do :; done\necho half > \"$output\"\nkill -$SIGNAL $PPID\n\
                  while kill -0 $PPID; do sleep 0.05; done 2> /dev/null\n";
    let folder = Folder::with(&[MODULE, USER, ("linker", linker)]);
    folder.shell("chmod +x linker; mkdir tmp");
    let kill = |signal: u8| {
        let build = format!("SIGNAL={signal} TMPDIR=tmp OXFORT_CC=./linker $FC m.f90 p.f90 -o p");
        let left = folder.shell(&format!("{build}; [ $? = {} ] && ls tmp", 128 + signal));
        assert_eq!(folder.names(), ["linker", "m.f90", "m.mod", "p.f90", "tmp"]);
        left
    };
    assert_eq!(kill(15), "");
    // Nothing can catch SIGKILL.
    assert!(kill(9).starts_with("oxfort-"));
    assert_eq!(folder.shell("$FC m.f90 p.f90 -o p && ./p"), "1\n");
}

#[test]
fn a_signal_that_is_ignored_stays_so() {
    let folder = Folder::with(&[MODULE, USER, ("linker", "#!/bin/sh\nkill -HUP $PPID\nexec cc \"$@\"\n")]);
    assert_eq!(folder.shell("chmod +x linker; trap '' HUP; OXFORT_CC=./linker $FC m.f90 p.f90 && ./a.out"), "1\n");
}

#[test]
fn an_unwritable_folder_is_named() {
    let folder = Folder::with(&[MODULE]);
    // Permissions do not stop the superuser, but nobody can make a file here.
    folder.refuses("-c m.f90 -J /proc", "cannot write a module file in `/proc`");
    folder.refuses("-c m.f90 -o /proc/m.o", "cannot write `/proc/m.o`");
    folder.refuses("-c m.f90 -o missing/m.o", "cannot write `missing/m.o`: No such file or directory (os error 2)\n");
}

#[test]
fn a_missing_linker_is_named() {
    let folder = Folder::with(&[MODULE, USER]);
    let said = folder.shell("PATH=/nowhere $FC m.f90 p.f90 2>&1; [ $? = 1 ]");
    assert!(said.contains("cannot run `cc` for linking"), "{said}");
    assert_eq!(folder.names(), ["m.f90", "m.mod", "p.f90"]);
}

#[test]
fn a_damaged_module_file_is_refused() {
    let folder = Folder::with(&[MODULE, USER]);
    folder.build("-fsyntax-only m.f90");
    let whole = std::fs::read(folder.path("m.mod")).unwrap();
    let mut changed = whole.clone();
    changed[whole.len() - 9] ^= 1;
    for bytes in [&whole[..0], &whole[..9], &whole[..25], &whole[..whole.len() - 1], &changed] {
        std::fs::write(folder.path("m.mod"), bytes).unwrap();
        folder.refuses("-c p.f90", "m.mod` is damaged; rebuild it");
    }
    assert_eq!(folder.shell("$FC m.f90 p.f90 && ./a.out"), "1\n");
}

#[test]
fn a_stale_module_file_is_refused() {
    let folder = Folder::with(&[MODULE, ("n.f90", "module n\nuse m\nend\n"), ("p.f90", "use m\nuse n\nend\n")]);
    folder.build("-fsyntax-only m.f90 n.f90");
    folder.write("m.f90", &MODULE.1.replace('1', "2"));
    folder.refuses("-fsyntax-only m.f90 p.f90", "different versions of `k`; rebuild what uses module `m`");
}

#[test]
fn two_builds_can_write_one_module_at_once() {
    let version = |k| format!("module m\ninteger, parameter :: k = {k}, big(20000) = [(k*i, i = 1, 20000)]\nend\n");
    let user = "use m\ninteger :: same(1/merge(1, 0, big(20000) == 20000*k))\nend\n";
    let folder = Folder::with(&[("a.f90", &version(1)), ("b.f90", &version(2)), ("p.f90", user)]);
    folder.shell(
        "again() { for i in 1 2 3 4 5 6; do $FC -fsyntax-only $1 || exit; done; }
         $FC -fsyntax-only a.f90; again a.f90 & a=$!; again b.f90 & b=$!; again p.f90; wait $a && wait $b",
    );
    assert_eq!(folder.names(), ["a.f90", "b.f90", "m.mod", "p.f90"]);
}

#[test]
fn large_arrays_work_on_every_thread_or_are_named() {
    let program = "
        module m
        contains
          real function last(n)
            !$acc routine seq
            integer(8) :: n
            real :: automatic(n), fixed(50000000)
            call set(automatic(n))
            call set(fixed(50000000))
            last = automatic(n) + fixed(50000000)
          end
          subroutine set(x)
            !$acc routine seq
            x = 1
          end
          subroutine run(n, k)
            integer(8) :: n, k
            real :: own(k), r(6)
            !$acc parallel loop private(own) num_gangs(6)
            do i = 1, 6
              call set(own(k))
              r(i) = own(k) + last(n)
            end do
            print '(i0)', nint(sum(r))
          end
        end
        use m
        integer(8) :: n, k
        read *, n, k
        call run(n, k)
        end\n";
    let folder = Folder::with(&[("p.f90", program)]);
    folder.build("-fopenacc p.f90");
    let run = |sizes| folder.shell(&format!("echo {sizes} | ACC_NUM_CORES=3 ./a.out 2>&1; echo $?"));
    assert_eq!(run("50000000 50000000"), "18\n0\n");
    for (sizes, name) in [("100000000000000000 1", "'automatic'"), ("1 100000000000000000", "'own'")] {
        let said = run(sizes);
        assert!(said.contains(&format!("cannot allocate 400000000000000000 bytes for {name}")), "{said}");
        assert!(said.ends_with("\n2\n"), "{said}");
    }
}

#[test]
fn an_automatic_array_whose_extent_overflows_is_named() {
    let program = "
        call run(huge(1_8) - command_argument_count())
        contains
        subroutine run(n)
          integer(8) :: n
          real :: wide(-n:n)
          wide(0) = 1
          print *, wide(0)
        end subroutine
        end\n";
    let folder = Folder::with(&[("p.f90", program)]);
    folder.build("p.f90");
    let said = folder.shell("./a.out 2>&1; echo $?");
    assert!(said.contains("for 'wide'") && said.ends_with("\n2\n"), "{said}");
}

#[test]
fn a_private_allocatable_that_has_no_room_is_named() {
    // There is room for the original, but not for a copy too.
    let program = "
        real, allocatable :: work(:)
        allocate(work(300000000))
        !$acc parallel loop private(work)
        do i = 1, 2
          work = [1.0, 2.0]
          print *, work(i)
        end do
        end\n";
    let folder = Folder::with(&[("p.f90", program)]);
    folder.build("-acc=host p.f90");
    let said = folder.shell("ulimit -v 2000000; ./a.out 2>&1; [ $? = 2 ]");
    assert!(said.starts_with("p.f90:4: run-time error: cannot allocate 1200000000 bytes for 'work'"), "{said}");
}

#[test]
fn an_internal_error_says_where_and_how_to_report_it() {
    let folder = Folder::with(&[("p.f90", "include 'pipe'\nend\n")]);
    // The signal goes to the thread that waits for the pipe, as if that had crashed.
    let said = folder.shell(
        "mkfifo pipe; $FC -c p.f90 2>&1 & compiler=$!
         exec 3> pipe; kill -SEGV $(ls /proc/$compiler/task | grep -vx $compiler | head -1); wait $compiler; [ $? = 4 ]",
    );
    assert!(said.starts_with("oxfort: internal error: SIGSEGV\nIt happened at p.f90"), "{said}");
    assert!(said.contains("Please report it"), "{said}");
    assert!(!folder.path("p.o").exists());
}
