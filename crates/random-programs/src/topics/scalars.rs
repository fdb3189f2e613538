//! Scalar arithmetic of every kind, folded and not, under structured and unstructured control flow.

use crate::choices::Choices;
use crate::parts::frame::{Frame, Slot};
use crate::parts::number::{INTEGER, Number, Type, condition, number};

const LARGEST: i64 = 30_000;

pub fn write(c: &Choices) -> String {
    let frame = Frame::new(c);
    let variables = Vec::from_iter((0..4).map(|_| frame.scalar(c, c.pick(&Type::ALL))));
    let flow = Flow { frame: &frame, variables: &variables, jumps: Vec::new() };
    let body = c.lines(2..=5, |c| match c.below(6) {
        0 => folded_and_not(c, &frame, bits),
        1 => folded_and_not(c, &frame, inexact),
        2 => folded_and_not(c, &frame, complex),
        _ => flow.statement(c, 2),
    });
    frame.finish(&body)
}

#[derive(Clone)]
struct Flow<'a> {
    frame: &'a Frame,
    variables: &'a [Number],
    jumps: Vec<String>,
}

impl Flow<'_> {
    fn operand(&self, c: &Choices) -> Number {
        if c.one_in(3) {
            return Number::literal(c.pick(&Type::ALL), c.int(-20..=20));
        }
        let variable = c.pick(self.variables);
        variable.wrapped(variable.to_string(), LARGEST)
    }

    fn value(&self, c: &Choices, depth: u32) -> Number {
        number(c, depth, &|c, _| self.operand(c))
    }

    fn statement(&self, c: &Choices, depth: u32) -> String {
        let test = || condition(c, 1, &|c, _| self.operand(c)).text;
        let small = || self.value(c, 1).within(7).to(INTEGER);
        let block = |jumps: &[String]| {
            let inner = Flow { jumps: [&self.jumps, jumps].concat(), ..*self };
            c.lines(1..=2, |c| inner.statement(c, depth - 1))
        };
        let name = self.frame.fresh("c");
        let label = &name[1..];
        match if depth == 0 { c.below(3) } else { c.below(10) } {
            0 if !self.jumps.is_empty() => format!("if ({}) {}", test(), c.pick(&self.jumps)),
            3 => format!("if ({}) then\n{}else if ({}) then\n{}end if", test(), block(&[]), test(), block(&[])),
            4 => {
                let cases = c.shuffled(["(:-3)", "(-1:1, 6)", "(2)", "(3, 5)", "(7:)", "default"]);
                let cases = String::from_iter(cases[..3].iter().map(|case| format!("case {case}\n{}", block(&[]))));
                format!("select case ({})\n{cases}end select", small())
            }
            5 => {
                self.frame.add(Slot::Declarations, &format!("integer({}) :: i{name}\n", c.pick(&[1, 2, 4, 8])));
                let body = block(&[format!("cycle {name}"), format!("exit {name}")]);
                let control = format!("i{name} = {}, {}, {}", small(), small(), c.pick(&["1", "2", "-1", "m-9"]));
                format!("{name}: do {control}\n{body}end do {name}\ncall show(int(i{name}, 8))")
            }
            6 => format!("{name}: block\n{}end block {name}", block(&[format!("exit {name}")])),
            7 => {
                let computed = format!("goto ({label}001, {label}002), {}", small());
                let jump = c.pick(&[computed, format!("if ({}) {label}001, {label}002, {label}001", small())]);
                let first = block(&[format!("goto {label}002")]);
                format!("{jump}\n{first}{label}001 continue\n{}{label}002 continue", block(&[]))
            }
            8 => {
                // A loop with two ways in.
                self.frame.add(Slot::Declarations, &format!("integer :: i{name}\n"));
                let start = format!("i{name} = 0\nif ({}) goto {label}002", test());
                let end = format!("i{name} = i{name} + 1\nif (i{name} < 3) goto {label}001");
                format!("{start}\n{label}001 continue\n{}{label}002 continue\n{}{end}", block(&[]), block(&[]))
            }
            _ => format!("{} = {}", c.pick(self.variables), self.value(c, 3).within(LARGEST)),
        }
    }
}

/// A type, three constants of it, and what to show of `X`, `Y` and `Z`.
type Calculation = (String, [String; 3], String);

/// Shows a calculation on constants, and on variables whose values the optimiser cannot know.
fn folded_and_not(c: &Choices, frame: &Frame, make: fn(&Choices) -> Calculation) -> String {
    let (ty, values, shown) = make(c);
    let [mut folded, mut computed] = [shown.clone(), shown];
    for (letter, value) in ['X', 'Y', 'Z'].into_iter().zip(values) {
        let name = frame.fresh("v");
        frame.add(Slot::Declarations, &format!("{ty}, parameter :: k{name} = {value}\n"));
        frame.add(Slot::Declarations, &format!("{ty}, volatile :: {name} = k{name}\n"));
        (folded, computed) = (folded.replace(letter, &format!("k{name}")), computed.replace(letter, &name));
    }
    let format = if ty.starts_with("real") { "*" } else { "'(*(i0,1x))'" };
    format!("print {format}, {folded}\nprint {format}, {computed}")
}

/// Puts forms into each other at `#`.
fn nested(c: &Choices, forms: &[impl AsRef<str>], depth: u32) -> String {
    let Some(c) = &c.part().filter(|_| depth > 0) else { return c.pick(&["X", "Y", "Z"]).to_owned() };
    let mut pieces = forms[c.below(forms.len())].as_ref().split('#');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| text + &nested(c, forms, depth - 1) + piece)
}

fn bits(c: &Choices) -> Calculation {
    let kind = c.pick(&[1, 2, 4, 8, 16]);
    let (width, most) = (8 * kind, i64::MAX >> (64 - 8 * kind.min(8)));
    let value = || format!("{}_{kind}", [c.int(-most..=most), c.int(-2..=2), most][c.below(3)]);
    let shift = [0, width, c.int(1..=width), c.int(1..=width)][c.below(4)];
    let (position, field) = (c.int(0..=width - 1), c.int(1..=width));
    let varying = format!("int(modulo(X, {width}_{kind}))");
    let mut forms =
        ["iand(#, #)", "ior(#, #)", "ieor(#, #)", "not(#)", "merge_bits(#, #, #)"].map(String::from).to_vec();
    for amount in [shift.to_string(), varying] {
        forms.extend(["shiftl(#", "shiftr(#", "shifta(#", "dshiftl(#, #"].map(|start| format!("{start}, {amount})")));
        forms.extend([format!("ishft(#, -{amount})"), format!("ieor(#, maskl({amount}, {kind}))")]);
    }
    forms.extend(["ibset", "ibclr"].map(|name| format!("{name}(#, {position})")));
    forms.push(format!("ibits(#, {position}, {})", c.int(0..=width - position)));
    // gfortran crashes where a call of ISHFTC is the first operand of some other functions.
    forms.push(format!("ieor(X, ishftc(#, {}, {field}))", c.int(-field..=field)));
    forms.extend(["bge(#, #)", "blt(#, #)", "btest(#, 3)"].map(|test| format!("merge(#, #, {test})")));
    let (result, count) = (nested(c, &forms, 2), c.pick(&["popcnt", "poppar", "leadz", "trailz"]));
    (format!("integer({kind})"), [value(), value(), value()], format!("{result}, {count}({result})"))
}

/// Operations that round, each of which has one right result.
fn inexact(c: &Choices) -> Calculation {
    let kind = c.pick(&[4, 4, 8, 8, 10, 16]);
    let value = || format!("{}.{}e{}_{kind}", c.pick(&[-7, -1, 1, 2, 9]), c.int(0..=99_999), c.int(-2..=2));
    let keep_nonzero = [
        "(#/#)",
        "sqrt(abs(#))",
        "fraction(#)",
        "scale(#, 3)",
        "nearest(#, #)",
        "sign(#, #)",
        "spacing(X)",
        "rrspacing(#)",
    ];
    let last = c.pick(&[
        "#*#, #/3",
        "#+#, #-#",
        "mod(#, X), modulo(#, Y)",
        "aint(#), anint(#), exponent(#)",
        "real(X, 4), real(#, 8), real(#, 10), real(#, 16)",
        "nint(X), floor(Y, 8), ceiling(Z, 2), int(X, 16)",
        "set_exponent(#, 2), dim(#, #), min(#, #, #)",
    ]);
    let shown = last.split_inclusive('#').map(|piece| piece.replace('#', &nested(c, &keep_nonzero, 1))).collect();
    (format!("real({kind})"), [value(), value(), value()], shown)
}

fn complex(c: &Choices) -> Calculation {
    let kind = c.pick(&[4, 8, 10, 16]);
    let value = || format!("({}, {})", c.int(-9..=9), c.int(-9..=9));
    let forms = ["(# + #)", "(# - #)", "(#*#)", "(#**2)", "conjg(#)", "(#*real(#))", "(aimag(#) - #)", "(2*#/(0, 2))"];
    let result = nested(c, &forms, 2);
    (format!("complex({kind})"), [value(), value(), value()], format!("nint(real({result})), nint(aimag({result}))"))
}
