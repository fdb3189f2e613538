//! Formatted, list-directed and namelist output, and reading it back.

use crate::choices::Choices;
use crate::parts::frame::{Frame, Slot};

/// An edit descriptor, a value for it, and a variable to read that into.
struct Item {
    edit: String,
    value: String,
    variable: &'static str,
}

pub fn write(c: &Choices) -> String {
    let frame = Frame::new(c);
    let declarations = "character(400) :: line, lines(20)\ncharacter(6) :: s\ninteger(8) :: i\nreal :: x\nreal(8) :: y\n\
                        logical :: l\ninteger :: status\nnamelist /group/ s, i, x, y, l\n";
    frame.add(Slot::Declarations, declarations);
    frame.add(Slot::Start, "s = 'start'; i = 0; x = 0; y = 0; l = .false.\n");
    frame.finish(&c.lines(3..=8, statement))
}

fn statement(c: &Choices) -> String {
    let items = Vec::from_iter((0..c.int(1..=4)).filter_map(|_| c.part()).map(|c| item(&c)));
    let Some(first) = items.first() else { return "print *".to_owned() };
    let values = Vec::from_iter(items.iter().map(|item| &item.value[..])).join(", ");
    // gfortran blanks what X or TR skips after T or TL has moved back, so a format has only one of the two pairs.
    let tabs = c.one_in(2);
    let edit = |c: &Choices, item: &Item| c.maybe(2, |c| control(c, tabs)) + &item.edit;
    let edits = |c: &Choices| Vec::from_iter(items.iter().map(|item| edit(c, item))).join(", ");
    match c.below(10) {
        0 => format!("print *, {values}"),
        1 => format!("print \"(2({}, :, ';'))\", {values}, {values}, {values}", edits(c)),
        2 => format!("write (*, \"({})\", advance='no') {values}\nprint '(a)', '|'", edits(c)),
        3 => format!("write (line, \"({})\") {values}\ncall show(trim(line))", edits(c).replace("/,", "")),
        4 | 5 => {
            let Item { edit, value, variable } = first;
            let has_no_width = edit[1..].starts_with('0');
            let format = if has_no_width || c.one_in(4) { "*".to_owned() } else { format!("'({edit})'") };
            let read = format!("read (line, {format}, iostat=status) {variable}");
            format!("write (line, '({edit})') {value}\n{read}\nif (status == 0) print *, {variable}")
        }
        6 => {
            let set = String::from_iter(items.iter().map(|item| format!("{} = {}\n", item.variable, item.value)));
            format!("{set}write (lines, group)\ni = 1; x = 1; y = 1\nread (lines, group)\nwrite (*, group)")
        }
        _ => format!("print \"({})\", {values}", edits(c)),
    }
}

fn control(c: &Choices, tabs: bool) -> String {
    let count = c.int(1..=9);
    let others = ["sp", "ss", "/", "'it''s'", "dc", "dp", "rn", "rz", "0p"];
    let positions =
        if tabs { [format!("t{count}"), format!("tl{count}")] } else { [format!("{count}x"), format!("tr{count}")] };
    (if c.one_in(2) { c.pick(&positions) } else { c.pick(&others).to_owned() }) + ", "
}

fn item(c: &Choices) -> Item {
    let width = c.int(1..=14);
    let (edit, value, variable) = match c.below(10) {
        0 => (format!("l{width}"), c.pick(&[".true.", "m > 5"]).to_owned(), "l"),
        1 => (c.pick(&["a".to_owned(), format!("a{width}")]), c.pick(&["'word'", "' a b'", "trim(s)"]).to_owned(), "s"),
        2 | 3 => {
            let (letter, most) = (c.pick(&["i", "i", "i", "b", "o", "z"]), 10_i64.pow(c.below(10) as u32));
            let digits = c.maybe(2, |c| format!(".{}", c.int(0..=width)));
            let value = c.int(if letter == "i" { -most } else { 0 }..=most);
            (format!("{letter}{}{digits}", c.pick(&[0, width, width])), format!("{value}_8"), "i")
        }
        _ => {
            let (letter, variable) = c.pick(&[("e", "x"), ("d", "y")]);
            let digits = c.pick(&["0.0", "1.0", "9.9996", "0.5", "2.5", "1.25"]).to_owned();
            let digits = if c.one_in(2) { digits } else { format!("{}.{}", c.int(0..=9), c.int(0..=9_999_999)) };
            let exponent = if c.one_in(6) { c.int(-30..=30) } else { c.int(-3..=4) };
            (real_edit(c), format!("{}{digits}{letter}{exponent}", c.pick(&["", "", "-"])), variable)
        }
    };
    Item { edit, value, variable }
}

fn real_edit(c: &Choices) -> String {
    let digits = c.int(1..=9);
    let width = digits + c.int(3..=10);
    let exponent = c.maybe(4, |c| format!("e{}", c.int(1..=4)));
    match c.below(8) {
        0 => format!("f0.{digits}"),
        1 | 2 => format!("f{width}.{}", digits - 1),
        3 => format!("{}p, {}{width}.{}, 0p", c.int(-1..=2), c.pick(&["e", "f", "d"]), digits + 1),
        4 => format!("rn, g{width}.{digits}{exponent}"),
        5 => format!("{}, es{width}.{digits}, rn", c.pick(&["ru", "rd", "rc"])),
        _ => format!("{}{width}.{digits}{exponent}", c.pick(&["e", "es", "en"])),
    }
}
