//! A file of bytes, seen through one buffer that serves both reading and writing.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::mem::ManuallyDrop;
use std::ops::Range;
use std::os::fd::{AsRawFd, FromRawFd, IntoRawFd, RawFd};
use std::os::unix::fs::FileExt;

const CAPACITY: usize = 128 << 10;
/// What is read after a jump. Each further read doubles it, so random access does not pay for a whole buffer.
const FIRST_READ: usize = 4 << 10;

pub struct Channel {
    file: ManuallyDrop<File>,
    /// Whether the file is one that can be positioned and truncated.
    pub regular: bool,
    /// Whether the descriptor is one of the process's standard three, which others use too.
    pub standard: bool,
    /// The bytes of the file from `start` on.
    window: Vec<u8>,
    start: u64,
    cursor: usize,
    /// The part of the window that the file does not have yet.
    dirty: Range<usize>,
    read_size: usize,
    /// The descriptor's own offset.
    offset: u64,
    /// The length of the file when it was last asked for or written.
    length: u64,
    /// Whether the file still has bytes beyond `length`. They go with the next flush, so rewriting a file frees little.
    has_old_end: bool,
}

impl Channel {
    pub fn new(mut file: File) -> Self {
        let length = file.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len());
        let offset = file.stream_position().unwrap_or(0);
        Self {
            file: ManuallyDrop::new(file),
            regular: length.is_some(),
            standard: false,
            window: Vec::new(),
            start: offset,
            cursor: 0,
            dirty: 0..0,
            read_size: FIRST_READ,
            offset,
            length: length.unwrap_or(0),
            has_old_end: false,
        }
    }

    pub fn standard(descriptor: RawFd) -> Self {
        // SAFETY: the standard descriptors live as long as the process, and `close` leaves them open.
        Self { standard: true, ..Self::new(unsafe { File::from_raw_fd(descriptor) }) }
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    pub fn position(&self) -> u64 {
        self.start + self.cursor as u64
    }

    /// The length of the file, with what is still in the buffer.
    pub fn length(&mut self) -> io::Result<u64> {
        if self.regular {
            self.flush()?;
            self.length = self.file.metadata()?.len();
        }
        Ok(self.length)
    }

    #[inline]
    pub fn seek(&mut self, position: u64) -> io::Result<()> {
        match position.checked_sub(self.start).filter(|&cursor| cursor <= self.window.len() as u64) {
            Some(cursor) => self.cursor = cursor as usize,
            None => {
                self.move_window(position)?;
                self.read_size = FIRST_READ;
            }
        }
        Ok(())
    }

    /// Empties the buffer, so that what others have written since will be seen.
    pub fn refresh(&mut self) -> io::Result<()> {
        if self.regular { self.move_window(self.position()) } else { self.flush() }
    }

    fn move_window(&mut self, position: u64) -> io::Result<()> {
        self.flush()?;
        self.window.clear();
        (self.start, self.cursor) = (position, 0);
        Ok(())
    }

    /// Nobody looks at the descriptor's offset then, so a jump takes no call of its own.
    fn is_own_file(&self) -> bool {
        self.regular && !self.standard
    }

    /// The file, with its descriptor at `position`, unless it is a terminal or a pipe.
    fn file_at(&mut self, position: u64) -> io::Result<&mut File> {
        if self.regular && self.offset != position {
            self.file.seek(SeekFrom::Start(position))?;
        }
        self.offset = position;
        Ok(&mut self.file)
    }

    fn write_through(&mut self, position: u64, bytes: &[u8]) -> io::Result<()> {
        if self.standard {
            // SAFETY: null asks for every stream. What C code has printed thus comes out first.
            unsafe { libc::fflush(std::ptr::null_mut()) };
        }
        if self.is_own_file() {
            return self.file.write_all_at(bytes, position);
        }
        let result = self.file_at(position)?.write_all(bytes);
        self.offset = if result.is_ok() { position + bytes.len() as u64 } else { u64::MAX };
        result
    }

    /// Hands the buffered output to the system. What it refuses is reported once and dropped.
    pub fn flush(&mut self) -> io::Result<()> {
        let dirty = std::mem::take(&mut self.dirty);
        if std::mem::take(&mut self.has_old_end) {
            self.file.set_len(self.length)?;
        }
        if dirty.is_empty() {
            return Ok(());
        }
        let window = std::mem::take(&mut self.window);
        let result = self.write_through(self.start + dirty.start as u64, &window[dirty]);
        self.window = window;
        result
    }

    /// Writes at the position. Output to a pipe stays within reach of [`Self::seek`] until it is flushed.
    #[inline]
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        let is_appended = self.cursor == self.window.len() && self.dirty.end == self.cursor && !self.dirty.is_empty();
        if !is_appended || self.cursor + bytes.len() > CAPACITY {
            return self.write_anywhere(bytes);
        }
        self.window.extend_from_slice(bytes);
        (self.cursor, self.dirty.end) = (self.window.len(), self.window.len());
        self.length = self.length.max(self.position());
        Ok(())
    }

    fn write_anywhere(&mut self, bytes: &[u8]) -> io::Result<()> {
        let end = self.position() + bytes.len() as u64;
        if self.cursor + bytes.len() > CAPACITY && (self.regular || self.dirty.is_empty()) {
            self.move_window(self.position())?;
        }
        if bytes.len() > CAPACITY && self.regular {
            self.write_through(self.start, bytes)?;
            self.start = end;
        } else if !bytes.is_empty() {
            let (over, beyond) = bytes.split_at(bytes.len().min(self.window.len() - self.cursor));
            self.window[self.cursor..][..over.len()].copy_from_slice(over);
            self.window.extend_from_slice(beyond);
            let from = if self.dirty.is_empty() { self.cursor } else { self.dirty.start.min(self.cursor) };
            self.cursor += bytes.len();
            self.dirty = from..self.dirty.end.max(self.cursor);
        }
        if !bytes.is_empty() {
            self.length = self.length.max(end);
        }
        Ok(())
    }

    /// Makes the position the end of the file.
    #[inline]
    pub fn truncate(&mut self) {
        let end = self.position();
        if self.regular && end < self.length {
            self.window.truncate(self.cursor);
            self.dirty = self.dirty.start.min(self.cursor)..self.dirty.end.min(self.cursor);
            (self.length, self.has_old_end) = (end, true);
        }
    }

    fn read_through(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let count = loop {
            match if self.is_own_file() {
                self.file.read_at(bytes, self.start)
            } else {
                self.file_at(self.start)?.read(bytes)
            } {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        self.offset = self.start + count as u64;
        if count > 0 {
            self.length = self.length.max(self.offset);
        }
        Ok(count)
    }

    /// The bytes from the position on: at least one, except at the end of the file.
    #[inline]
    fn available(&mut self) -> io::Result<&[u8]> {
        if self.cursor == self.window.len() {
            self.fill()?;
        }
        Ok(&self.window[self.cursor..])
    }

    fn fill(&mut self) -> io::Result<()> {
        // After a jump a small file is read whole, and then serves any other.
        let position = self.position();
        let is_whole = self.regular && (1..self.length).contains(&position) && self.length <= CAPACITY as u64;
        self.move_window(if is_whole { 0 } else { position })?;
        let mut window = std::mem::take(&mut self.window);
        window.resize(if is_whole { self.length as usize } else { self.read_size }, 0);
        let count = self.read_through(&mut window)?;
        if count == self.read_size {
            self.read_size = CAPACITY.min(2 * count);
        }
        window.truncate(count);
        self.window = window;
        self.seek(position)
    }

    /// Fills `bytes` as far as the file reaches, and says how far that is.
    #[inline]
    pub fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let Some(buffered) = self.window.get(self.cursor..self.cursor + bytes.len()) else {
            return self.read_on(bytes);
        };
        bytes.copy_from_slice(buffered);
        self.cursor += bytes.len();
        Ok(bytes.len())
    }

    fn read_on(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let mut done = 0;
        while done < bytes.len() {
            let rest = &mut bytes[done..];
            let count;
            if self.cursor == self.window.len() && rest.len() >= CAPACITY {
                self.move_window(self.position())?;
                count = self.read_through(rest)?;
                self.start += count as u64;
            } else {
                count = self.available()?.read(rest)?;
                self.cursor += count;
            }
            if count == 0 {
                break;
            }
            done += count;
        }
        Ok(done)
    }

    /// Moves forward, in a pipe too.
    pub fn skip(&mut self, mut count: u64) -> io::Result<()> {
        while !self.regular && count > 0 && !self.available()?.is_empty() {
            let step = count.min((self.window.len() - self.cursor) as u64);
            self.cursor += step as usize;
            count -= step;
        }
        self.seek(self.position() + count)
    }

    /// Appends the rest of the line to `line`, passes its LF, CR or CR LF, and says whether there was one.
    pub fn read_line(&mut self, line: &mut Vec<u8>) -> io::Result<bool> {
        loop {
            let bytes = self.available()?;
            if bytes.is_empty() {
                return Ok(false);
            }
            let Some(end) = memchr::memchr2(b'\n', b'\r', bytes) else {
                line.extend_from_slice(bytes);
                self.cursor += bytes.len();
                continue;
            };
            line.extend_from_slice(&bytes[..end]);
            let is_return = bytes[end] == b'\r';
            self.cursor += end + 1;
            if is_return && self.available()?.starts_with(b"\n") {
                self.cursor += 1;
            }
            return Ok(true);
        }
    }

    /// Moves to the start of the line that holds the byte before the position.
    pub fn previous_line(&mut self) -> io::Result<()> {
        let mut end = self.position().saturating_sub(1);
        let mut block = [0; 256];
        if end > 0 {
            self.seek(end - 1)?;
            self.read(&mut block[..2])?;
            end -= u64::from(block.starts_with(b"\r\n"));
        }
        while end > 0 {
            let start = end.saturating_sub(block.len() as u64);
            self.seek(start)?;
            let count = self.read(&mut block[..(end - start) as usize])?;
            if let Some(index) = memchr::memrchr2(b'\n', b'\r', &block[..count]) {
                return self.seek(start + index as u64 + 1);
            }
            end = start;
        }
        self.seek(0)
    }

    pub fn close(mut self) -> io::Result<()> {
        let flushed = self.flush();
        // A network file system may report a failed write only now, which dropping the file would hide.
        // SAFETY: the descriptor is ours, and is not used again.
        if !self.standard && unsafe { libc::close(ManuallyDrop::into_inner(self.file).into_raw_fd()) } != 0 {
            return flushed.and(Err(io::Error::last_os_error()));
        }
        flushed
    }

    pub fn descriptor(&self) -> RawFd {
        self.file.as_raw_fd()
    }
}
