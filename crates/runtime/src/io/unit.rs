//! A unit: its connection, and its movement from one formatted record to the next.

use std::path::PathBuf;

use super::error::{Code, Result, end_of_file};
use super::file::channel::Channel;
use super::file::internal::InternalFile;
use super::modes::Modes;
use super::record::Record;
use super::unformatted::Subrecord;

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

#[derive(Default)]
pub struct Unit {
    pub number: i32,
    pub device: Device,
    pub connection: Connection,
    pub modes: Modes,
    pub record: Record,
    /// Whether the file is positioned within a formatted record, and what has been done with it.
    pub current: Current,
    pub subrecord: Subrecord,
    /// The offset in the file of the current record, unless it is being written formatted.
    pub record_start: u64,
    /// The number of the next record under direct access.
    pub next_record: u64,
    pub after_endfile: bool,
    /// The characters that data edit descriptors have read, in child statements too.
    pub characters_read: usize,
    /// How many data transfer statements are under way.
    pub transfers: u32,
    /// How many asynchronous transfers have been given an identifier.
    pub identifiers: i64,
}

#[derive(Default)]
pub enum Device {
    #[default]
    None,
    File(Channel),
    Internal(InternalFile),
}

impl Device {
    pub fn channel(&mut self) -> Result<&mut Channel> {
        match self {
            Self::File(channel) => Ok(channel),
            _ => Code::BadUnit.fail("Unit is not connected to an external file"),
        }
    }
}

/// What OPEN has fixed.
#[derive(Default)]
pub struct Connection {
    /// None for a scratch file.
    pub name: Option<PathBuf>,
    pub access: Access,
    pub unformatted: bool,
    /// ENDFILE connected the unit, which leaves the form to the first data transfer.
    pub is_form_open: bool,
    pub readable: bool,
    pub writable: bool,
    pub record_length: Option<u64>,
    pub utf8: bool,
    pub swap_bytes: bool,
    pub asynchronous: bool,
    /// The word for POSITION=, until the file is moved.
    pub position: Option<&'static str>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Access {
    #[default]
    Sequential,
    Direct,
    Stream,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Current {
    #[default]
    None,
    /// `terminated` is false for a last line that lacks its line feed, and for an internal record of length 0.
    Reading {
        terminated: bool,
    },
    Writing,
}

impl Unit {
    pub fn is_connected(&self) -> bool {
        !matches!(self.device, Device::None)
    }

    pub fn is_internal(&self) -> bool {
        matches!(self.device, Device::Internal(_))
    }

    fn room(&self) -> usize {
        match &self.device {
            Device::Internal(file) => file.length,
            _ => self.connection.record_length.map_or(usize::MAX, |length| length as usize),
        }
    }

    /// Reaches the end of the file.
    pub fn hit_end<T>(&mut self) -> Result<T> {
        self.current = Current::None;
        self.after_endfile = self.connection.access == Access::Sequential && !self.is_internal();
        end_of_file()
    }

    /// Reads the next record, unless there is a current one.
    #[inline]
    pub fn enter_input(&mut self) -> Result {
        if self.current == Current::None { self.read_record() } else { Ok(()) }
    }

    fn read_record(&mut self) -> Result {
        self.record.restart(0);
        let text = &mut self.record.text;
        let mut terminated = true;
        if let Device::Internal(file) = &mut self.device {
            terminated = file.length > 0;
            if !file.read(text) {
                return self.hit_end();
            }
        } else if self.connection.access == Access::Direct {
            text.bytes.resize(self.connection.record_length.unwrap_or(0) as usize, b' ');
            if self.device.channel()?.read(&mut text.bytes)? == 0 {
                return Code::BadOption.fail("Non-existing record number");
            }
            self.next_record += 1;
        } else {
            let channel = self.device.channel()?;
            self.record_start = channel.position();
            terminated = channel.read_line(&mut text.bytes)?;
            if !terminated && text.bytes.is_empty() {
                return self.hit_end();
            }
            // A program that reads a stream may count its bytes.
            if self.connection.access == Access::Sequential {
                self.drop_byte_order_mark();
            }
        }
        if self.connection.utf8 {
            self.drop_byte_order_mark();
            if !self.record.text.decode() {
                return Code::BadValue.fail("Invalid UTF-8 encoding");
            }
        }
        self.current = Current::Reading { terminated };
        Ok(())
    }

    /// Removes the mark that some editors put at the start of a file, if the position is there.
    pub fn drop_byte_order_mark(&mut self) {
        if self.record_start == 0 && self.record.position == 0 && self.record.rest().starts_with(BYTE_ORDER_MARK) {
            self.record.text.bytes.drain(..BYTE_ORDER_MARK.len());
            self.record_start = BYTE_ORDER_MARK.len() as u64;
        }
    }

    /// Moves past the current input record, or past the next if there is no current one.
    pub fn skip_record(&mut self) -> Result {
        self.enter_input()?;
        self.current = Current::None;
        Ok(())
    }

    /// The offset in the file of the next byte to be transferred.
    pub fn offset(&mut self) -> Result<u64> {
        let Record { text, position, .. } = &self.record;
        let within = (*position).min(text.len());
        let bytes = if self.connection.utf8 { text.encode(within).len() } else { within } as u64;
        Ok(match self.current {
            Current::None => self.device.channel()?.position(),
            Current::Reading { .. } => self.record_start + bytes,
            Current::Writing => self.device.channel()?.position() + bytes,
        })
    }

    /// Leaves the current record where it is, so that the channel's position is the file's.
    pub fn leave_record(&mut self) -> Result {
        let offset = self.offset()?;
        if self.current == Current::Writing {
            self.send(self.record.text.len())?;
        }
        self.current = Current::None;
        Ok(self.device.channel()?.seek(offset)?)
    }

    /// Starts an output record, unless one is being written. After nonadvancing input it continues that record.
    #[inline]
    pub fn enter_output(&mut self) -> Result {
        match self.current {
            Current::Writing => return Ok(()),
            Current::Reading { .. } => self.leave_record()?,
            Current::None => {}
        }
        match &mut self.device {
            Device::Internal(file) if file.is_exhausted() => return end_of_file(),
            Device::File(channel) if self.connection.access == Access::Sequential && !channel.standard => {
                channel.truncate();
            }
            _ => {}
        }
        self.record.restart(self.room());
        self.current = Current::Writing;
        Ok(())
    }

    fn send(&mut self, count: usize) -> Result {
        let (channel, text) = (self.device.channel()?, &self.record.text);
        Ok(if self.connection.utf8 { channel.write(&text.encode(count)) } else { channel.write(&text.bytes[..count]) }?)
    }

    /// Passes on the output before the position, which no later edit may return to.
    pub fn release_output(&mut self) -> Result {
        if self.is_internal() || self.connection.access == Access::Direct {
            return Ok(());
        }
        self.record.field(0)?;
        self.send(self.record.position)?;
        self.record.release();
        Ok(())
    }

    /// Ends the record that is being written.
    pub fn end_output(&mut self) -> Result {
        self.current = Current::None;
        if let Device::Internal(file) = &mut self.device {
            file.write(&self.record.text);
        } else if self.connection.access == Access::Direct {
            let text = &self.record.text;
            let mut bytes = if self.connection.utf8 { text.encode(text.len()) } else { text.bytes.clone() };
            if bytes.len() > self.record.room {
                return Code::DirectOverflow.fail("Write exceeds length of DIRECT access record");
            }
            bytes.resize(self.record.room, b' ');
            self.device.channel()?.write(&bytes)?;
            self.next_record += 1;
        } else {
            self.record.text.bytes.push(b'\n');
            self.send(self.record.text.len())?;
            if let Device::File(channel) = &mut self.device
                && !channel.standard
            {
                channel.truncate();
            }
        }
        Ok(())
    }

    pub fn next_output(&mut self) -> Result {
        self.end_output()?;
        self.enter_output()
    }

    /// Completes a record that nonadvancing output has left open, before the file is moved or closed.
    pub fn complete_output(&mut self) -> Result {
        match &self.device {
            _ if self.current != Current::Writing => Ok(()),
            Device::File(channel) if channel.standard => self.leave_record(),
            _ => self.end_output(),
        }
    }
}
