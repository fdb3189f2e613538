//! What each thread is working on, so that an internal error can say where in the user's source it happened.
//!
//! This is the one piece of global state: a panic hook or a signal handler can reach nothing else.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use crate::{Name, SourceFile, Span};

struct File {
    name: String,
    base: u32,
    text: Arc<[u8]>,
}

thread_local! {
    /// The main file, and then those that it includes.
    static FILES: RefCell<Vec<File>> = const { RefCell::new(Vec::new()) };
    static OFFSET: Cell<u32> = const { Cell::new(0) };
    static PROCEDURE: Cell<Option<Name>> = const { Cell::new(None) };
}

pub(crate) fn reading(file: &SourceFile) {
    FILES.with_borrow_mut(|files| {
        if file.included_at == Span::NONE {
            files.clear();
            PROCEDURE.set(None);
            at(Span::NONE);
        }
        files.push(File { name: file.name.clone(), base: file.base, text: file.text.clone() });
    });
}

/// Work has reached this statement or declaration.
pub fn at(span: Span) {
    OFFSET.set(span.start());
}

/// Work has reached the procedure with this linker name, in a stage that knows no places.
pub fn in_procedure(symbol: &Name) {
    PROCEDURE.set(Some(symbol.clone()));
    at(Span::NONE);
}

/// As in `solver.f90:41`, if this thread has read a file.
pub fn place() -> Option<String> {
    FILES.with(|files| {
        let files = files.try_borrow().ok()?;
        let line = files.iter().find_map(|file| {
            let before = file.text.get(..OFFSET.get().checked_sub(file.base)? as usize)?;
            Some(format!("{}:{}", file.name, memchr::memchr_iter(b'\n', before).count() + 1))
        });
        let main = &files.first()?.name;
        line.or_else(|| Some(format!("{main}, in `{}`", PROCEDURE.take()?))).or_else(|| Some(main.clone()))
    })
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
    }
}
