//! Debian's libraries, which gfortran compiled.

use crate::folder::Folder;

#[test]
fn the_mpi_example_runs_on_two_ranks() {
    let folder = Folder::copy_of("examples");
    folder.shell("OMPI_FC=$FC mpif90 -O2 -fopenacc mpi_heat.f90");
    let printed = folder.shell("mpirun --allow-run-as-root --oversubscribe --mca btl self,vader -n 2 ./a.out");
    let numbers: Vec<f64> = printed.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    assert!(numbers.len() == 2 && (numbers[0] - numbers[1]).abs() < 1e-9 && numbers[0] < 1.0, "{printed}");
}

#[test]
fn unbound_ranks_share_the_cores() {
    let text = "!$acc parallel loop\ndo i = 1, 10**6\nif (i < 0) print *, i\nend do\n\
                call execute_command_line('ls /proc/$PPID/task | wc -l')\nend\n";
    let folder = Folder::with(&[("p.f90", text)]);
    folder.build("-fopenacc p.f90");
    let cores = std::thread::available_parallelism().unwrap().get();
    let threads =
        |ranks: usize| folder.shell(&format!("env -u ACC_NUM_CORES OMPI_COMM_WORLD_LOCAL_SIZE={ranks} ./a.out"));
    assert_eq!([threads(1), threads(4096)], [format!("{cores}\n"), "1\n".to_owned()]);
}

#[test]
fn a_netcdf_file_reads_back() {
    let text = "use netcdf
        real :: written(2, 3) = reshape([1, 2, 3, 4, 5, 6], [2, 3]), back(4, 3) = 0
        integer :: file, dims(2), var
        if (nf90_create('t.nc', nf90_clobber, file) /= 0) error stop 1
        if (nf90_def_dim(file, 'x', 2, dims(1)) /= 0) error stop 2
        if (nf90_def_dim(file, 'y', 3, dims(2)) /= 0) error stop 3
        if (nf90_def_var(file, 'field', nf90_float, dims, var) /= 0) error stop 4
        if (nf90_enddef(file) /= 0) error stop 5
        if (nf90_put_var(file, var, written) /= 0) error stop 6
        if (nf90_close(file) /= 0) error stop 7
        if (nf90_open('t.nc', nf90_nowrite, file) /= 0) error stop 8
        if (nf90_get_var(file, var, back(::2, :)) /= 0) error stop 9
        if (any(back(::2, :) /= written) .or. any(back(2::2, :) /= 0)) error stop 10
        print '(a)', trim(nf90_strerror(nf90_inq_varid(file, 'other', var)))
        end\n";
    let folder = Folder::with(&[("p.f90", text)]);
    assert_eq!(folder.shell("$FC p.f90 -I/usr/include -lnetcdff && ./a.out"), "NetCDF: Variable not found\n");
}
