//! What works on units outside I/O statements: GNU's intrinsic procedures, and PAUSE.

use super::error::Result;
use super::table;
use super::unit::Unit;
use crate::{error, foreign, strings};

/// The result of `action`, or -1 if it fails or the unit is not connected.
fn with_unit(number: i32, action: impl FnOnce(&mut Unit) -> Result<i64>) -> i64 {
    table::connected(number).and_then(|unit| action(&mut unit.borrow_mut()).ok()).unwrap_or(-1)
}

/// FLUSH, of every unit if `number` is null.
#[unsafe(no_mangle)]
pub extern "C" fn oxf_flush(number: Option<&i32>) {
    let Some(&number) = number else { return table::flush_all() };
    let flush = |unit: &mut Unit| -> Result { Ok(unit.device.channel()?.refresh()?) };
    if let Some(Err(condition)) = table::connected(number).map(|unit| flush(&mut unit.borrow_mut())) {
        error::fail(format_args!("{}{}", condition.message, table::describe(number)));
    }
}

/// FNUM. What the unit has buffered is written first, so that the descriptor tells the truth.
#[unsafe(no_mangle)]
pub extern "C" fn oxf_fnum(number: i32) -> i32 {
    oxf_flush(Some(&number));
    with_unit(number, |unit| Ok(unit.device.channel()?.descriptor().into())) as i32
}

/// ISATTY.
#[unsafe(no_mangle)]
pub extern "C" fn oxf_isatty(number: i32) -> i32 {
    (with_unit(number, |unit| Ok(std::io::IsTerminal::is_terminal(unit.device.channel()?.file()).into())) == 1).into()
}

/// FTELL.
#[unsafe(no_mangle)]
pub extern "C" fn oxf_ftell(number: i32) -> i64 {
    with_unit(number, |unit| Ok(unit.offset()? as i64))
}

/// FSEEK, from the start, the position or the end as `whence` is 0, 1 or 2. Gives its status.
#[unsafe(no_mangle)]
pub extern "C" fn oxf_fseek(number: i32, offset: i64, whence: i32) -> i32 {
    with_unit(number, |unit| {
        unit.leave_record()?;
        let channel = unit.device.channel()?;
        let origin = match whence {
            libc::SEEK_CUR => channel.position(),
            libc::SEEK_END => channel.length()?,
            _ => 0,
        };
        let Some(target) = origin.checked_add_signed(offset).filter(|_| channel.regular) else { return Ok(-1) };
        channel.seek(target)?;
        unit.after_endfile = false;
        Ok(0)
    }) as i32
}

/// FGETC. Gives its status, which is -1 at the end of the file.
///
/// # Safety
/// `variable` has `length` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oxf_fgetc(number: i32, variable: *mut u8, length: usize) -> i32 {
    with_unit(number, |unit| {
        unit.leave_record()?;
        let mut byte = [b' '];
        let count = unit.device.channel()?.read(&mut byte)?;
        // SAFETY: the caller's promise.
        strings::assign(unsafe { foreign::slice_mut(variable, length) }, &byte);
        Ok(count as i64 - 1)
    }) as i32
}

/// FPUTC. Gives its status.
#[unsafe(no_mangle)]
pub extern "C" fn oxf_fputc(number: i32, character: &u8) -> i32 {
    with_unit(number, |unit| {
        unit.leave_record()?;
        unit.device.channel()?.write(&[*character])?;
        Ok(0)
    }) as i32
}

/// The next line of standard input, which PAUSE waits for.
pub fn read_input_line() -> Option<Vec<u8>> {
    let mut line = Vec::new();
    table::connected(table::INPUT_UNIT)?.borrow_mut().device.channel().ok()?.read_line(&mut line).ok()?;
    Some(line)
}
