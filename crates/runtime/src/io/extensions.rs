//! What works on units outside I/O statements: PAUSE, and GNU's procedures, called as [`crate::intrinsics`] says.

use super::error::Result;
use super::table;
use super::unit::Unit;
use crate::error;
use crate::intrinsics::Text;

/// The result of `action`, or -1 if it fails or the unit is not connected.
fn with_unit(number: &i64, action: impl FnOnce(&mut Unit) -> Result<i64>) -> i64 {
    table::connected(*number as i32).and_then(|unit| action(&mut unit.borrow_mut()).ok()).unwrap_or(-1)
}

/// FLUSH, of every unit if `number` is null.
#[unsafe(no_mangle)]
pub extern "C" fn oxf_flush(number: Option<&i64>) {
    let Some(number) = number.map(|&number| number as i32) else { return table::flush_all() };
    let flush = |unit: &mut Unit| -> Result { Ok(unit.device.channel()?.refresh()?) };
    if let Some(Err(condition)) = table::connected(number).map(|unit| flush(&mut unit.borrow_mut())) {
        error::fail(format_args!("{}{}", condition.message, table::describe(number)));
    }
}

/// FNUM. What the unit has buffered is written first, so that the descriptor tells the truth.
#[unsafe(no_mangle)]
pub extern "C" fn oxf_fnum(number: &i64) -> i64 {
    oxf_flush(Some(number));
    with_unit(number, |unit| Ok(unit.device.channel()?.descriptor().into()))
}

/// ISATTY.
#[unsafe(no_mangle)]
pub extern "C" fn oxf_isatty(number: &i64) -> i64 {
    (with_unit(number, |unit| Ok(std::io::IsTerminal::is_terminal(unit.device.channel()?.file()).into())) == 1).into()
}

/// FTELL.
#[unsafe(no_mangle)]
pub extern "C" fn oxf_ftell(number: &i64) -> i64 {
    with_unit(number, |unit| Ok(unit.offset()? as i64))
}

/// FSEEK, from the start, the position or the end as `whence` is 0, 1 or 2. Gives its status.
#[unsafe(no_mangle)]
pub extern "C" fn oxf_fseek(number: &i64, &offset: &i64, whence: &i64) -> i64 {
    with_unit(number, |unit| {
        unit.leave_record()?;
        let channel = unit.device.channel()?;
        let origin = match *whence as i32 {
            libc::SEEK_CUR => channel.position(),
            libc::SEEK_END => channel.length()?,
            _ => 0,
        };
        let Some(target) = origin.checked_add_signed(offset).filter(|_| channel.regular) else { return Ok(-1) };
        channel.seek(target)?;
        unit.after_endfile = false;
        Ok(0)
    })
}

/// FGETC. Gives its status, which is -1 at the end of the file.
#[unsafe(no_mangle)]
pub extern "C" fn oxf_fgetc(number: &i64, variable: &mut Text) -> i64 {
    with_unit(number, |unit| {
        unit.leave_record()?;
        let mut byte = *b" ";
        let count = unit.device.channel()?.read(&mut byte)?;
        variable.assign(&byte);
        Ok(count as i64 - 1)
    })
}

/// FPUTC. Gives its status.
#[unsafe(no_mangle)]
pub extern "C" fn oxf_fputc(number: &i64, text: &Text) -> i64 {
    with_unit(number, |unit| {
        unit.leave_record()?;
        unit.device.channel()?.write(text.bytes().get(..1).unwrap_or_default())?;
        Ok(0)
    })
}

/// FGET, from standard input.
#[unsafe(no_mangle)]
pub extern "C" fn oxf_fget(variable: &mut Text) -> i64 {
    oxf_fgetc(&table::INPUT_UNIT.into(), variable)
}

/// FPUT, to standard output.
#[unsafe(no_mangle)]
pub extern "C" fn oxf_fput(text: &Text) -> i64 {
    oxf_fputc(&table::OUTPUT_UNIT.into(), text)
}

/// The next line of standard input, which PAUSE waits for.
pub fn read_input_line() -> Option<Vec<u8>> {
    let mut line = Vec::new();
    table::connected(table::INPUT_UNIT)?.borrow_mut().device.channel().ok()?.read_line(&mut line).ok()?;
    Some(line)
}
