//! What each thread is working on, so that an internal error can say where in the user's source it happened.
//!
//! This is the one piece of global state: a panic hook or a signal handler can reach nothing else.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use smol_str::SmolStr;

use crate::{SourceFile, Span};

#[derive(Clone)]
struct File {
    name: String,
    base: u32,
    text: Arc<[u8]>,
}

/// A thread's work at one moment.
#[derive(Clone)]
pub struct Activity {
    /// The main file, and then those that it includes.
    files: Vec<File>,
    procedure: Option<SmolStr>,
    offset: Option<u32>,
}

thread_local! {
    static FILES: RefCell<Vec<File>> = const { RefCell::new(Vec::new()) };
    static PROCEDURE: RefCell<Option<SmolStr>> = const { RefCell::new(None) };
    /// It is set for each statement, and so stands apart from what needs a destructor. It counts before the procedure.
    static OFFSET: Cell<Option<u32>> = const { Cell::new(None) };
}

pub fn current() -> Activity {
    Activity {
        files: FILES.with_borrow(Vec::clone),
        procedure: PROCEDURE.with_borrow(Option::clone),
        offset: OFFSET.get(),
    }
}

impl Activity {
    /// Makes it this thread's work: on a helper thread, or after a file of the compiler's own was read.
    pub fn resume(self) {
        FILES.set(self.files);
        PROCEDURE.set(self.procedure);
        OFFSET.set(self.offset);
    }

    fn place(&self) -> Option<String> {
        let main = &self.files.first()?.name;
        let line_in = |file: &File, offset: u32| {
            let before = file.text.get(..offset.checked_sub(file.base)? as usize)?;
            Some(format!("{}:{}", file.name, memchr::memchr_iter(b'\n', before).count() + 1))
        };
        let exact = match self.offset {
            Some(offset) => self.files.iter().find_map(|file| line_in(file, offset)),
            None => self.procedure.as_ref().map(|symbol| format!("{main}, in `{symbol}`")),
        };
        Some(exact.unwrap_or_else(|| main.clone()))
    }
}

pub(crate) fn reading(file: &SourceFile) {
    if file.included_at.is_none() {
        FILES.take();
        in_file();
    }
    FILES.with_borrow_mut(|files| {
        files.push(File { name: file.name.clone(), base: file.base, text: file.text.clone() })
    });
}

/// Work has reached this statement or declaration.
#[inline]
pub fn at(span: Span) {
    OFFSET.set(Some(span.start()));
}

/// Work has reached the procedure with this linker name, in a stage that knows no places.
pub fn in_procedure(symbol: &SmolStr) {
    PROCEDURE.set(Some(symbol.clone()));
    OFFSET.set(None);
}

/// Work is on the file as a whole.
pub fn in_file() {
    PROCEDURE.set(None);
    OFFSET.set(None);
}

/// As in `solver.f90:41`, if this thread has read a file.
pub fn place() -> Option<String> {
    // A fault may have come in the middle of a change.
    let is_whole = FILES.with(|it| it.try_borrow().is_ok()) && PROCEDURE.with(|it| it.try_borrow().is_ok());
    is_whole.then(current)?.place()
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::SourceMap;

    #[test]
    fn the_place_is_the_latest_that_was_noted() {
        let mut map = SourceMap::new();
        map.add(Path::new("a.f90"), b"include 'b'\nend\n"[..].into(), Span::NONE).unwrap();
        assert_eq!(place().unwrap(), "a.f90");
        let included = map.add(Path::new("b"), b"\n\nx = 1\n"[..].into(), Span::new(1, 2)).unwrap();
        let start = map.file(included).base + 2;
        at(Span::new(start, start + 1));
        assert_eq!(place().unwrap(), "b:3");
        in_procedure(&"solve_".into());
        assert_eq!(place().unwrap(), "a.f90, in `solve_`");
        in_file();
        assert_eq!(place().unwrap(), "a.f90");
    }

    #[test]
    fn another_thread_can_take_the_work_over() {
        SourceMap::new().add(Path::new("a.f90"), b"end\n"[..].into(), Span::NONE).unwrap();
        let work = current();
        let helper = std::thread::spawn(|| {
            work.resume();
            place()
        });
        assert_eq!(helper.join().unwrap().unwrap(), "a.f90");
    }
}
