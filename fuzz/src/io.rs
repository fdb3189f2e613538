//! Formats and input data, through the calls that a compiled READ or WRITE makes.

use oxfort_io_common::{Category, Specifier, Statement, flags};
use oxfort_runtime::io::api::*;

/// A type, its kind, and the bytes of one value.
type Item = (Category, u32, usize);

const ITEMS: [Item; 10] = [
    (Category::Real, 8, 8),
    (Category::Integer, 4, 4),
    (Category::Character, 1, 7),
    (Category::Real, 4, 4),
    (Category::Logical, 4, 4),
    (Category::Complex, 8, 16),
    (Category::Integer, 16, 16),
    (Category::Real, 16, 16),
    (Category::Real, 10, 16),
    (Category::Character, 4, 12),
];

/// Each item or object has this much storage of its own, and a guard after it that must stay zero.
const STORAGE: usize = 128;

#[repr(align(16))]
#[derive(Clone, Copy)]
struct Variable([u8; 2 * STORAGE]);

/// Runs a statement on an internal file with these lines. `transfer` gets a variable for each of `ITEMS`.
fn execute(statement: Statement, flags: u32, lines: &[u8], transfer: impl FnOnce(&mut Io, [*mut u8; ITEMS.len()])) {
    let lines = Vec::from_iter(lines.split(|&byte| byte == b'\n'));
    let length = lines.iter().map(|line| line.len()).max().unwrap_or(0);
    let mut file =
        Vec::from_iter(lines.iter().flat_map(|line| line.iter().chain([&b' '].repeat(length)).take(length)).copied());
    let mut variables = [Variable([0; 2 * STORAGE]); ITEMS.len()];
    variables.iter_mut().for_each(|variable| variable.0[..STORAGE].fill(0x41));
    // SAFETY: the name is a constant, and the file lasts until the statement ends.
    let mut io = unsafe {
        let mut io = oxf_io_begin(statement, flags | flags::ERR | flags::END | flags::EOR, c"fuzz".as_ptr(), 1);
        oxf_io_internal(&mut io, file.as_mut_ptr(), 1, length, lines.len());
        io
    };
    transfer(&mut io, variables.each_mut().map(|variable| variable.0.as_mut_ptr()));
    oxf_io_end(io);
    assert!(variables.iter().all(|variable| variable.0[STORAGE..] == [0; STORAGE]));
}

fn give(io: &mut Io, specifier: Specifier, text: &[u8]) {
    // SAFETY: the specifier is only read, and the callers' text lasts until the statement ends.
    unsafe { oxf_io_address(io, specifier, text.as_ptr().cast_mut(), text.len()) }
}

/// Transfers two values of each type, starting with the type that `first` chooses.
fn items(io: &mut Io, variables: [*mut u8; ITEMS.len()], first: usize) {
    for ((category, kind, bytes), address) in ITEMS.into_iter().zip(variables).skip(first % ITEMS.len()) {
        // SAFETY: each variable has room for two values.
        unsafe { oxf_io_items(io, address, category, kind, bytes, 2) };
    }
}

/// The first line is a format, and the others are data to read with it.
pub fn format(text: &[u8]) {
    let (format, data) = text.split_at(text.iter().position(|&byte| byte == b'\n').unwrap_or(text.len()));
    let blank = [&[b' '; 200][..], b"\n\n\n"].concat();
    for (statement, lines) in [(Statement::Read, data.get(1..).unwrap_or_default()), (Statement::Write, &blank)] {
        execute(statement, 0, lines, |io, variables| {
            give(io, Specifier::Fmt, format);
            items(io, variables, text.len());
        });
    }
}

pub fn list(data: &[u8]) {
    for decimal in ["point", "comma"] {
        execute(Statement::Read, flags::LIST_DIRECTED, data, |io, variables| {
            give(io, Specifier::Decimal, decimal.as_bytes());
            items(io, variables, data.len());
        });
    }
}

/// The group `g` has the arrays `a(2,0:2)` to `i(2,0:2)`, and `t(3)`, whose components are `a` and the array `b`.
pub fn namelist(data: &[u8]) {
    execute(Statement::Read, 0, data, |io, variables| {
        give(io, Specifier::Nml, b"g");
        let mut object = |depth, name: &u8, offset, (category, kind, bytes): Item, dimensions: &[(i64, i64)]| {
            let mut stride = bytes as isize;
            // SAFETY: no object is larger than a variable.
            unsafe {
                oxf_io_namelist_object(io, depth, name, 1, offset, category, kind, bytes);
                for &(lower, extent) in dimensions {
                    oxf_io_namelist_dimension(io, depth, lower, extent, stride);
                    stride *= extent as isize;
                }
            }
        };
        for ((name, item), address) in b"abcdefghi".iter().zip(ITEMS).zip(variables) {
            object(0, name, address as usize, item, &[(1, 2), (0, 3)]);
        }
        object(0, &b't', variables[9] as usize, (Category::Derived, 0, 32), &[(1, 3)]);
        object(1, &b'a', 0, ITEMS[0], &[]);
        object(1, &b'b', 8, ITEMS[2], &[(1, 3)]);
    });
}
