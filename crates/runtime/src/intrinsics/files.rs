//! GNU extensions that work on files by name. Each gives zero or the system's error number.

use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::process::{Command, Stdio};
use std::{env, fs, io};

use super::{Text, status};
use crate::system;

/// The mode holds any of the letters r, w and x; a blank one asks whether the file exists.
#[unsafe(no_mangle)]
extern "C" fn oxf_access(name: &Text, mode: &Text) -> i64 {
    let mut wanted = libc::F_OK;
    for letter in mode.bytes() {
        wanted |= match letter.to_ascii_lowercase() {
            b'r' => libc::R_OK,
            b'w' => libc::W_OK,
            b'x' => libc::X_OK,
            b' ' => libc::F_OK,
            _ => return -1,
        };
    }
    status(system::access(name.name(), wanted))
}

/// The mode has the syntax of the `chmod` command, which therefore does the work.
#[unsafe(no_mangle)]
extern "C" fn oxf_chmod(name: &Text, mode: &Text) -> i64 {
    let ending = Command::new("chmod").arg("--").args([mode.name(), name.name()]).stderr(Stdio::null()).status();
    i64::from(!ending.is_ok_and(|ending| ending.success()))
}

#[unsafe(no_mangle)]
extern "C" fn oxf_chdir(name: &Text) -> i64 {
    status(env::set_current_dir(name.name()))
}

#[unsafe(no_mangle)]
extern "C" fn oxf_getcwd(name: &mut Text) -> i64 {
    status(env::current_dir().and_then(|path| {
        let path = path.as_os_str().as_bytes();
        name.assign(path);
        if path.len() > name.length { Err(io::Error::from_raw_os_error(libc::ERANGE)) } else { Ok(()) }
    }))
}

#[unsafe(no_mangle)]
extern "C" fn oxf_link(old: &Text, new: &Text) -> i64 {
    status(fs::hard_link(old.name(), new.name()))
}

#[unsafe(no_mangle)]
extern "C" fn oxf_symlnk(old: &Text, new: &Text) -> i64 {
    status(std::os::unix::fs::symlink(old.name(), new.name()))
}

#[unsafe(no_mangle)]
extern "C" fn oxf_rename(old: &Text, new: &Text) -> i64 {
    status(fs::rename(old.name(), new.name()))
}

#[unsafe(no_mangle)]
extern "C" fn oxf_unlink(name: &Text) -> i64 {
    status(fs::remove_file(name.name()))
}

/// Gives the previous mask.
#[unsafe(no_mangle)]
extern "C" fn oxf_umask(mask: &i64) -> i64 {
    // SAFETY: `umask` has no precondition.
    unsafe { libc::umask(*mask as libc::mode_t) }.into()
}

fn describe(file: io::Result<fs::Metadata>, values: &mut [i64; 13]) -> i64 {
    status(file.map(|it| {
        let identity =
            [it.dev(), it.ino(), it.mode().into(), it.nlink(), it.uid().into(), it.gid().into(), it.rdev(), it.size()];
        values[..8].copy_from_slice(&identity.map(u64::cast_signed));
        values[8..].copy_from_slice(&[it.atime(), it.mtime(), it.ctime(), it.blksize() as i64, it.blocks() as i64]);
    }))
}

#[unsafe(no_mangle)]
extern "C" fn oxf_stat(name: &Text, values: &mut [i64; 13]) -> i64 {
    describe(fs::metadata(name.name()), values)
}

#[unsafe(no_mangle)]
extern "C" fn oxf_lstat(name: &Text, values: &mut [i64; 13]) -> i64 {
    describe(fs::symlink_metadata(name.name()), values)
}

#[unsafe(no_mangle)]
extern "C" fn oxf_fstat(unit: &i64, values: &mut [i64; 13]) -> i64 {
    describe(fs::metadata(format!("/proc/self/fd/{}", crate::io::extensions::oxf_fnum(unit))), values)
}
