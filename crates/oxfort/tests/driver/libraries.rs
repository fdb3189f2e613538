//! Debian's libraries, which gfortran compiled.

use crate::folder::Folder;

const TWO_RANKS: &str = "mpirun --allow-run-as-root --oversubscribe --mca btl self,vader -n 2";

#[test]
fn the_mpi_example_runs_on_two_ranks() {
    let folder = Folder::copy_of("examples");
    let lists = "cmake_minimum_required(VERSION 3.25)
        project(heat Fortran)
        find_package(MPI REQUIRED)
        if(NOT MPI_Fortran_HAVE_F08_MODULE OR NOT MPI_Fortran_HAVE_F90_MODULE OR NOT MPI_Fortran_HAVE_F77_HEADER)
          message(FATAL_ERROR \"an interface of MPI's is missing\")
        endif()
        add_executable(a.out mpi_heat.f90)
        target_link_libraries(a.out MPI::MPI_Fortran)\n";
    folder.write("CMakeLists.txt", lists);
    for build in ["OMPI_FC=$FC mpif90 -O2 -acc=check mpi_heat.f90", "rm a.out && FFLAGS=-fopenacc cmake . && make"] {
        folder.shell(build);
        let printed = folder.shell(&format!("{TWO_RANKS} ./a.out"));
        let numbers: Vec<f64> = printed.split_whitespace().filter_map(|word| word.parse().ok()).collect();
        assert!(numbers.len() == 2 && (numbers[0] - numbers[1]).abs() < 1e-9 && numbers[0] < 1.0, "{printed}");
    }
}

#[test]
fn the_checker_sees_a_stale_message_and_names_the_rank() {
    let text = "use mpi
        integer :: halo(4), rank, e
        call mpi_init(e)
        call mpi_comm_rank(mpi_comm_world, rank, e)
        halo = 0
        !$acc data copyin(halo)
        !$acc kernels
        halo = 1
        !$acc end kernels
        if (rank == 1) call mpi_send(halo, 4, mpi_integer, 0, 0, mpi_comm_world, e)
        if (rank == 0) call mpi_recv(halo, 4, mpi_integer, 1, 0, mpi_comm_world, mpi_status_ignore, e)
        if (rank == 0) print *, halo
        !$acc end data
        call mpi_finalize(e)
        end\n";
    let folder = Folder::with(&[("p.f90", text)]);
    let said = folder.shell(&format!("OMPI_FC=$FC mpif90 -acc=check p.f90 && ! {TWO_RANKS} ./a.out 2>&1"));
    assert_eq!(said.matches(": error: ").count(), 1, "{said}");
    assert!(said.contains("p.f90:10:") && said.contains("`halo`") && said.contains("on MPI rank 1"), "{said}");
}

#[test]
fn hdf5_and_pnetcdf_files_read_back() {
    let text = "use mpi
        use pnetcdf
        use hdf5
        real :: written(3) = [1, 2, 3], back(3) = 0
        integer :: e, nc, dim, var
        integer(hid_t) :: file, space, set
        integer(hsize_t) :: extent(1) = 3
        call mpi_init(e)
        if (nf90mpi_create(mpi_comm_world, 't.nc', nf90_clobber, mpi_info_null, nc) /= 0) error stop 1
        if (nf90mpi_def_dim(nc, 'x', 3_mpi_offset_kind, dim) /= 0) error stop 2
        if (nf90mpi_def_var(nc, 'field', nf90_float, [dim], var) /= 0) error stop 3
        if (nf90mpi_enddef(nc) /= 0) error stop 4
        if (nf90mpi_put_var_all(nc, var, written) /= 0) error stop 5
        if (nf90mpi_get_var_all(nc, var, back) /= 0) error stop 6
        if (nf90mpi_close(nc) /= 0 .or. any(back /= written)) error stop 7
        call mpi_finalize(e)
        call h5open_f(e)
        call h5fcreate_f('t.h5', h5f_acc_trunc_f, file, e)
        call h5screate_simple_f(1, extent, space, e)
        call h5dcreate_f(file, 'field', h5t_native_real, space, set, e)
        call h5dwrite_f(set, h5t_native_real, 2*written, extent, e)
        call h5dread_f(set, h5t_native_real, back, extent, e)
        print '(4i2)', e, nint(back)
        end\n";
    let folder = Folder::with(&[("p.f90", text)]);
    let modules = "-I/usr/include -I/usr/include/hdf5/serial -I$(echo /usr/lib/*/fortran/gfortran-mod-15)";
    folder.shell(&format!("OMPI_FC=$FC mpif90 {modules} p.f90 -lpnetcdf -lhdf5_serial_fortran"));
    assert_eq!(folder.shell(&format!("{} ./a.out", TWO_RANKS.replace("-n 2", "-n 1"))), " 0 2 4 6\n");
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
