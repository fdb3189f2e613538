//! OPEN and CLOSE (F2023 12.5.6 and 12.5.7).

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::fd::FromRawFd;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use oxfort_io_common::Specifier;

use super::channel::Channel;
use super::position;
use crate::io::error::{Code, Condition, Result};
use crate::io::modes::Modes;
use crate::io::specifiers::Specifiers;
use crate::io::table::{self, Identity};
use crate::io::unit::{Access, Connection, Device, Unit};
use crate::system;

/// The name after FILE=, which ends at its trailing blanks or at a NUL.
pub fn file_name(specifiers: &Specifiers) -> Option<&Path> {
    Some(system::name(specifiers.text(Specifier::File)?).as_ref())
}

fn default_name(number: i32) -> PathBuf {
    format!("fort.{number}").into()
}

pub fn open(specifiers: &Specifiers) -> Result {
    let request = Request::new(specifiers)?;
    let Some(number) = specifiers.unit()? else {
        if request.name.is_none() && request.status != Some("SCRATCH") {
            return Code::MissingOption.fail("NEWUNIT requires either FILE= or STATUS='SCRATCH'");
        }
        let number = table::reserve_number();
        request.connect(&mut table::claim(number).borrow_mut()).inspect_err(|_| table::register(number, None))?;
        specifiers.set_integer(Specifier::Newunit, number.into());
        return Ok(());
    };
    let locked = table::claim(number);
    let unit = &mut *locked.borrow_mut();
    position::check_idle(unit)?;
    if !unit.is_connected() {
        if number < 0 {
            return Code::BadOption.fail("Bad unit number in OPEN statement");
        }
        return request.connect(unit);
    }
    let current = Identity::from(unit.device.channel()?.file().metadata()?);
    match request.name {
        Some(name) if fs::metadata(name).ok().map(Identity::from) != Some(current) => {
            disconnect(unit)?;
            request.connect(unit).inspect_err(|_| table::register(number, None))
        }
        _ => request.change(unit),
    }
}

/// Connects a unit that a statement uses without an OPEN.
pub fn open_implicitly(unit: &mut Unit, unformatted: bool) -> Result {
    if unit.number < 0 {
        return Code::BadOption.fail("Unit number is negative and unit was not already opened with OPEN(NEWUNIT=...)");
    }
    Request { unformatted: Some(unformatted), ..Request::new(&Specifiers::new())? }.connect(unit)
}

/// What an OPEN statement asks for.
struct Request<'a> {
    specifiers: &'a Specifiers,
    name: Option<&'a Path>,
    status: Option<&'static str>,
    access: Option<Access>,
    unformatted: Option<bool>,
    action: Option<(bool, bool)>,
    position: Option<&'static str>,
    record_length: Option<u64>,
}

impl<'a> Request<'a> {
    fn new(specifiers: &'a Specifiers) -> Result<Self> {
        let mut position = specifiers.word(Specifier::Position)?;
        let access = specifiers.word(Specifier::Access)?;
        if access == Some("APPEND") && position.replace("APPEND").is_some_and(|given| given != "APPEND") {
            return Code::BadOption.fail("Conflicting ACCESS and POSITION flags in OPEN statement");
        }
        let record_length = specifiers.integer(Specifier::Recl);
        if record_length.is_some_and(|length| length <= 0) {
            return Code::BadOption.fail("RECL parameter is non-positive in OPEN statement");
        }
        Ok(Self {
            specifiers,
            name: file_name(specifiers),
            status: specifiers.word(Specifier::Status)?,
            access: access.map(|word| match word {
                "DIRECT" => Access::Direct,
                "STREAM" => Access::Stream,
                _ => Access::Sequential,
            }),
            unformatted: specifiers.word(Specifier::Form)?.map(|word| word == "UNFORMATTED"),
            action: specifiers.word(Specifier::Action)?.map(|word| (word != "WRITE", word != "READ")),
            position,
            record_length: record_length.map(i64::unsigned_abs),
        })
    }

    fn check_against(&self, connection: &Connection) -> Result {
        let mut only_formatted = Modes::SPECIFIERS.into_iter().chain([Specifier::Encoding]);
        if connection.unformatted
            && let Some(given) = only_formatted.find(|&specifier| self.specifiers.has(specifier))
        {
            let name = given.name();
            return Code::Conflict.fail(format!("{name} parameter conflicts with UNFORMATTED form in OPEN statement"));
        }
        if connection.access == Access::Direct && self.position.is_some() {
            return Code::BadOption.fail("Cannot use POSITION with direct access files");
        }
        Ok(())
    }

    fn connect(&self, unit: &mut Unit) -> Result {
        let access = self.access.unwrap_or_default();
        let mut connection = Connection {
            access,
            unformatted: self.unformatted.unwrap_or(access != Access::Sequential),
            record_length: self.record_length.filter(|_| access != Access::Stream),
            utf8: self.specifiers.word(Specifier::Encoding)? == Some("UTF-8"),
            swap_bytes: super::convert::swaps(unit.number, self.specifiers.word(Specifier::Convert)?)?,
            asynchronous: self.specifiers.word(Specifier::Asynchronous)? == Some("YES"),
            position: self.position.or(Some("ASIS")),
            ..Connection::default()
        };
        self.check_against(&connection)?;
        if access == Access::Direct && self.record_length.is_none() {
            return Code::MissingOption.fail("Missing RECL parameter in OPEN statement");
        }
        let mut modes = Modes::default();
        modes.update(self.specifiers)?;

        let (file, action) = if self.status == Some("SCRATCH") {
            if self.name.is_some() {
                return Code::BadOption.fail("FILE parameter must not be present in OPEN statement");
            }
            (scratch_file()?, self.action.unwrap_or((true, true)))
        } else {
            let name = connection.name.insert(self.name.map_or_else(|| default_name(unit.number), Path::to_owned));
            self.open_file(name).map_err(|error| {
                let mut condition = Box::<Condition>::from(error);
                condition.message = format!("Cannot open file '{}': {}", name.display(), condition.message);
                condition
            })?
        };
        (connection.readable, connection.writable) = action;
        table::register(unit.number, Some(file.metadata()?.into()));
        let device = Device::File(Channel::new(file));
        *unit = Unit { number: unit.number, device, connection, modes, next_record: 1, ..Unit::default() };
        if self.position == Some("APPEND") { position::append(unit) } else { Ok(()) }
    }

    /// Without ACTION=, the connection allows whatever the file does.
    fn open_file(&self, name: &Path) -> io::Result<(File, (bool, bool))> {
        let attempt = |action @ (read, write): (bool, bool)| {
            let flags = match self.status {
                Some("OLD") => 0,
                Some("NEW") => libc::O_CREAT | libc::O_EXCL,
                Some("REPLACE") => libc::O_CREAT | libc::O_TRUNC,
                _ if write => libc::O_CREAT,
                _ => 0,
            };
            File::options().read(read).write(write).custom_flags(flags).open(name).map(|file| (file, action))
        };
        match attempt(self.action.unwrap_or((true, true))) {
            Err(error)
                if self.action.is_none()
                    && matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem) =>
            {
                attempt((true, false)).or_else(|_| attempt((false, true))).or(Err(error))
            }
            result => result,
        }
    }

    /// An OPEN of the file that the unit is already connected to.
    fn change(&self, unit: &mut Unit) -> Result {
        let connection = &unit.connection;
        let status_fits = match self.status {
            Some("NEW" | "REPLACE") => false,
            Some("SCRATCH") => connection.name.is_none(),
            _ => true,
        };
        let changes = [
            ("STATUS", !status_fits),
            ("ACCESS", self.access.is_some_and(|access| access != connection.access)),
            ("FORM", self.unformatted.is_some_and(|unformatted| unformatted != connection.unformatted)),
            ("RECL", self.record_length.is_some() && self.record_length != connection.record_length),
            ("ACTION", self.action.is_some_and(|action| action != (connection.readable, connection.writable))),
        ];
        let standard = unit.device.channel()?.standard;
        if let Some((name, _)) = changes.iter().find(|(name, changed)| *changed && !(standard && *name == "RECL")) {
            return Code::BadOption.fail(format!("Cannot change {name} parameter in OPEN statement"));
        }
        self.check_against(connection)?;
        unit.modes.update(self.specifiers)?;
        unit.connection.record_length = self.record_length.or(connection.record_length);
        if let Some(encoding) = self.specifiers.word(Specifier::Encoding)? {
            unit.connection.utf8 = encoding == "UTF-8";
        }
        match self.position {
            Some("REWIND") => position::rewind(unit),
            Some("APPEND") => position::append(unit),
            _ => Ok(()),
        }
    }
}

/// A file that only its owner can read, and that has no name by the time it is used.
fn scratch_file() -> io::Result<File> {
    let mut template = std::env::temp_dir().join("oxfortXXXXXX\0").into_os_string().into_vec();
    // SAFETY: a NUL ends the template, and the new descriptor is ours alone.
    unsafe {
        let descriptor = libc::mkostemp(template.as_mut_ptr().cast(), libc::O_CLOEXEC);
        if descriptor < 0 {
            return Err(io::Error::last_os_error());
        }
        libc::unlink(template.as_ptr().cast());
        Ok(File::from_raw_fd(descriptor))
    }
}

fn disconnect(unit: &mut Unit) -> Result {
    let completed = unit.complete_output();
    let closed = match std::mem::replace(unit, Unit { number: unit.number, ..Unit::default() }).device {
        Device::File(channel) => channel.close(),
        _ => Ok(()),
    };
    completed.and(Ok(closed?))
}

/// Deletes a file, or an empty directory.
fn delete(name: &Path) -> io::Result<()> {
    if fs::symlink_metadata(name)?.is_dir() { fs::remove_dir(name) } else { fs::remove_file(name) }
}

pub fn close(specifiers: &Specifiers) -> Result {
    let status = specifiers.word(Specifier::Status)?;
    let Some(locked) = specifiers.unit()?.and_then(table::connected) else { return Ok(()) };
    let unit = &mut *locked.borrow_mut();
    position::check_idle(unit)?;
    let standard = unit.device.channel()?.standard;
    let name = unit.connection.name.take();
    let closed = disconnect(unit);
    table::register(unit.number, None);
    match (status, name) {
        (Some("DELETE"), Some(name)) if !standard => closed.and(Ok(delete(&name)?)),
        (Some("KEEP"), None) => Code::BadOption.fail("Can't KEEP a scratch file on CLOSE"),
        _ => closed,
    }
}
