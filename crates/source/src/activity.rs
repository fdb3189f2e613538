//! What each thread is working on, so that an internal error can say where in the user's source it happened.
//!
//! This is the one piece of global state: a panic hook or a signal handler can reach nothing else.

use std::cell::RefCell;
use std::sync::Arc;

use crate::{Name, SourceFile, Span};

#[derive(Clone)]
struct File {
    name: String,
    base: u32,
    text: Arc<[u8]>,
}

#[derive(Clone)]
enum Point {
    Unknown,
    Offset(u32),
    Procedure(Name),
}

/// A thread's work at one moment.
#[derive(Clone)]
pub struct Activity {
    /// The main file, and then those that it includes.
    files: Vec<File>,
    point: Point,
}

thread_local! {
    static ACTIVITY: RefCell<Activity> = const { RefCell::new(Activity { files: Vec::new(), point: Point::Unknown }) };
}

pub fn current() -> Activity {
    ACTIVITY.with_borrow(Activity::clone)
}

impl Activity {
    /// Makes it this thread's work: on a helper thread, or after a file of the compiler's own was read.
    pub fn resume(self) {
        ACTIVITY.set(self);
    }

    fn place(&self) -> Option<String> {
        let main = &self.files.first()?.name;
        let line_in = |file: &File, offset: u32| {
            let before = file.text.get(..offset.checked_sub(file.base)? as usize)?;
            Some(format!("{}:{}", file.name, memchr::memchr_iter(b'\n', before).count() + 1))
        };
        let exact = match &self.point {
            Point::Unknown => None,
            Point::Offset(offset) => self.files.iter().find_map(|file| line_in(file, *offset)),
            Point::Procedure(symbol) => Some(format!("{main}, in `{symbol}`")),
        };
        Some(exact.unwrap_or_else(|| main.clone()))
    }
}

pub(crate) fn reading(file: &SourceFile) {
    ACTIVITY.with_borrow_mut(|activity| {
        if file.included_at.is_none() {
            *activity = Activity { files: Vec::new(), point: Point::Unknown };
        }
        activity.files.push(File { name: file.name.clone(), base: file.base, text: file.text.clone() });
    });
}

#[inline]
fn reach(point: Point) {
    ACTIVITY.with_borrow_mut(|activity| activity.point = point);
}

/// Work has reached this statement or declaration.
#[inline]
pub fn at(span: Span) {
    reach(Point::Offset(span.start()));
}

/// Work has reached the procedure with this linker name, in a stage that knows no places.
pub fn in_procedure(symbol: &Name) {
    reach(Point::Procedure(symbol.clone()));
}

/// Work is on the file as a whole.
pub fn in_file() {
    reach(Point::Unknown);
}

/// As in `solver.f90:41`, if this thread has read a file.
pub fn place() -> Option<String> {
    ACTIVITY.with(|activity| activity.try_borrow().ok()?.place())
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
