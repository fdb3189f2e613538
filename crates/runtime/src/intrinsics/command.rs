//! The command line, the environment, and commands for the shell.

use std::ffi::OsStr;
use std::io;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command};

use super::{Text, put, put_text};
use crate::{error, program};

/// Gives a value to the arguments that the three inquiries share. The status is -1 if it does not fit.
fn answer(
    found: Result<&[u8], (i64, &str)>,
    value: Option<&mut Text>,
    length: Option<&mut i64>,
    status: Option<&mut i64>,
    message: Option<&mut Text>,
) {
    let text = found.unwrap_or_default();
    let is_cut = value.as_ref().is_some_and(|value| value.length < text.len());
    put_text(value, text);
    put(length, text.len() as i64);
    let failure = found.err().or(is_cut.then_some((-1, "the value is too long for the variable")));
    put(status, failure.map_or(0, |(code, _)| code));
    if let Some((_, reason)) = failure {
        put_text(message, reason);
    }
}

#[unsafe(no_mangle)]
extern "C" fn oxf_command_argument_count() -> i64 {
    program::arguments().len().saturating_sub(1) as i64
}

#[unsafe(no_mangle)]
extern "C" fn oxf_get_command(
    command: Option<&mut Text>,
    length: Option<&mut i64>,
    status: Option<&mut i64>,
    message: Option<&mut Text>,
) {
    answer(Ok(&program::arguments().join(&b' ')), command, length, status, message);
}

#[unsafe(no_mangle)]
extern "C" fn oxf_get_command_argument(
    number: &i64,
    value: Option<&mut Text>,
    length: Option<&mut i64>,
    status: Option<&mut i64>,
    message: Option<&mut Text>,
) {
    let argument = usize::try_from(*number).ok().and_then(|number| program::arguments().get(number));
    answer(argument.map(Vec::as_slice).ok_or((42, "there is no such argument")), value, length, status, message);
}

#[unsafe(no_mangle)]
extern "C" fn oxf_get_environment_variable(
    name: &Text,
    value: Option<&mut Text>,
    length: Option<&mut i64>,
    status: Option<&mut i64>,
    trim_name: Option<&i64>,
    message: Option<&mut Text>,
) {
    let name = if trim_name == Some(&0) { OsStr::from_bytes(name.bytes()) } else { name.name() };
    let found = std::env::var_os(name).map(OsStringExt::into_vec);
    answer(found.as_deref().ok_or((1, "there is no such variable")), value, length, status, message);
}

/// Starts a shell, after what the program has written so far has gone out.
fn shell(command: &Text) -> io::Result<Child> {
    crate::io::flush_all();
    Command::new("/bin/sh").arg("-c").arg(command.name()).spawn()
}

#[unsafe(no_mangle)]
extern "C" fn oxf_execute_command_line(
    command: &Text,
    wait: Option<&i64>,
    exit_status: Option<&mut i64>,
    command_status: Option<&mut i64>,
    message: Option<&mut Text>,
) {
    let run = || {
        let mut child = shell(command).map_err(|_| (1, "the shell could not be started"))?;
        if wait == Some(&0) {
            std::thread::spawn(move || child.wait());
            return Ok(());
        }
        let ending = child.wait().map_err(|_| (1, "the command's exit status could not be obtained"))?;
        let code = ending.code().unwrap_or(ending.into_raw());
        put(exit_status, code.into());
        // These are the shell's statuses for a command that it cannot find or run.
        if matches!(code, 126 | 127) { Err((3, "Invalid command line")) } else { Ok(()) }
    };
    match (run(), command_status) {
        (Ok(()), status) => put(status, 0),
        (Err((code, reason)), Some(status)) => {
            *status = code;
            put_text(message, reason);
        }
        (Err((_, reason)), None) => error::fail(format_args!("execute_command_line: {reason}")),
    }
}

/// Gives the status as `wait` reports it.
#[unsafe(no_mangle)]
extern "C" fn oxf_system(command: &Text) -> i64 {
    shell(command).and_then(|mut child| child.wait()).map_or(-1, |ending| ending.into_raw().into())
}
