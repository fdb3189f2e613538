//! Loops that the compiler must judge for itself, whose iterations share scratch variables under several names.

use crate::choices::Choices;
use crate::parts::frame::{Frame, Slot};
use crate::parts::number::{INTEGER, Type};
use crate::parts::scratch::{Maker, Scratch};

/// `#` is the type. What one gives is at most a few times what it takes.
const PROCEDURES: &str = "\
pure subroutine put(x, value)
!$acc routine seq
#, intent(out) :: x
#, value :: value
x = value
end subroutine
pure subroutine put_maybe(x, value)
!$acc routine seq
#, intent(inout) :: x
#, value :: value
if (value > 0) x = value
end subroutine
elemental subroutine add(x, value)
!$acc routine seq
#, intent(inout) :: x
#, intent(in) :: value
x = x + value
end subroutine
pure function twice(x)
!$acc routine seq
#, intent(in) :: x
# :: twice
twice = 2*x
end function
";

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// Each iteration defines its scratch variables before it uses them, and they are undefined afterwards.
    Concurrent,
    /// It means what it would without directives.
    Ordered,
    /// It is said to be independent, and its scratch variables are scalars that become private by being set first.
    Independent,
    /// It is said to be independent, and lists its scratch variables as private.
    Private,
}

pub fn serial(c: &Choices) -> String {
    program(c, false)
}

pub fn parallel(c: &Choices) -> String {
    program(c, true)
}

fn program(c: &Choices, is_parallel: bool) -> String {
    let (frame, ty) = (Frame::new(c), c.pick(&[INTEGER, Type::Integer(8), Type::Real(8)]));
    frame.add(Slot::Procedures, &PROCEDURES.replace('#', &ty.to_string()));
    frame.add(Slot::Declarations, "integer :: i, j, k, list(n)\n");
    frame.add(Slot::Start, "list = 1 + modulo(noise(n, 5), 3)\n");
    let loops = c.lines(1..=2, |c| {
        let is_promised = is_parallel && c.one_in(3);
        let form =
            c.pick(if is_promised { &[Form::Independent, Form::Private] } else { &[Form::Concurrent, Form::Ordered] });
        let [input, output] = [(); 2].map(|()| {
            let name = frame.fresh("a");
            frame.add(Slot::Declarations, &format!("{ty} :: {name}(n, m)\n"));
            frame.add(Slot::Start, &format!("call fill({name}, {})\n", c.int(1..=9999)));
            frame.add(Slot::End, &format!("call show({name})\n"));
            name
        });
        let column = if c.one_in(3) { "j" } else { "1" };
        Nest { frame: &frame, ty, form, input, output, column }.write(c, is_parallel)
    });
    frame.finish(&loops)
}

struct Nest<'a> {
    frame: &'a Frame,
    ty: Type,
    form: Form,
    input: String,
    output: String,
    /// `j`, if there is a loop over it.
    column: &'static str,
}

impl Nest<'_> {
    fn write(&self, c: &Choices, is_parallel: bool) -> String {
        let (mut before, mut after, mut clauses) = (String::new(), String::new(), String::new());
        let body = c.lines(1..=2, |c| {
            let maker = Maker::new(c, self.frame, self.ty);
            let scratch = match self.form {
                Form::Independent => maker.plain(),
                Form::Private => maker.with_one_name(),
                _ => maker.any(),
            };
            if self.form == Form::Private {
                clauses += &format!(" private({})", scratch.variable);
            }
            before += &scratch.before;
            after.insert_str(0, &scratch.after);
            if self.form == Form::Ordered {
                after += &format!("call show(int({}, 8))\n", scratch.total);
            }
            let skip = c.maybe(6, |c| format!("if ({} > 4) cycle\n", self.value(c)));
            skip + &self.work(c, &scratch)
        });
        let [n, m] = [self.frame.long, self.frame.short].map(|size| self.frame.known(c, size));
        let is_concurrent = self.form == Form::Concurrent || (self.form == Form::Independent && c.one_in(3));
        let nest = match (is_concurrent, self.column, c.below(3)) {
            (true, "1", _) => format!("do concurrent (i = 1:{n})\n{body}end do"),
            (true, _, 0) => format!("do concurrent (j = 1:{m}, i = 1:{n})\n{body}end do"),
            (true, _, 1) => format!("do concurrent (j = 1:{m})\ndo i = 1, {n}\n{body}end do\nend do"),
            (true, ..) => format!("do j = 1, {m}\ndo concurrent (i = 1:{n})\n{body}end do\nend do"),
            (_, "1", _) => format!("do i = 1, {n}\n{body}end do"),
            (_, _, 0) => format!("do i = 1, {n}\ndo j = 1, {m}\n{body}end do\nend do"),
            _ => format!("do j = 1, {m}\ndo i = 1, {n}\n{body}end do\nend do"),
        };
        let nest = match (is_parallel, self.form, c.below(3)) {
            (false, ..) | (_, Form::Concurrent, 0 | 1) => nest,
            (_, Form::Independent, 0) if is_concurrent => {
                format!("!$acc parallel num_gangs(1)\n{nest}\n!$acc end parallel")
            }
            (_, Form::Independent, 1) => format!("!$acc {}\n{nest}", c.pick(&["parallel loop auto", "serial loop"])),
            (_, Form::Independent | Form::Private, _) => {
                let construct = c.pick(&["parallel loop", "parallel loop gang vector", "kernels loop independent"]);
                let depth =
                    if self.form == Form::Private && self.column == "j" && c.one_in(2) { " collapse(2)" } else { "" };
                format!("!$acc {construct}{depth}{clauses}\n{nest}")
            }
            (_, Form::Ordered, 0) => format!("!$acc kernels loop auto\n{nest}"),
            _ => format!("!$acc kernels\n{nest}\n!$acc end kernels"),
        };
        format!("{before}{nest}\n{after}")
    }

    fn own(&self, array: &str) -> String {
        format!("{array}(i, {})", self.column)
    }

    fn value(&self, c: &Choices) -> String {
        format!("{}{:+}", self.own(&self.input), c.int(-3..=3))
    }

    /// What one iteration does with one scratch variable.
    fn work(&self, c: &Choices, scratch: &Scratch) -> String {
        let first = match self.form {
            Form::Ordered => c.lines(0..=2, |c| self.definition(c, scratch)),
            _ => self.definition(c, scratch) + "\n",
        };
        let rest = c.lines(0..=2, |c| if c.one_in(2) { self.change(c, scratch) } else { self.reading(c, scratch) });
        let last = c.lines(i64::from(self.form != Form::Ordered)..=1, |c| self.reading(c, scratch));
        format!("{}{first}{rest}{last}{}", scratch.prelude, scratch.postlude)
    }

    fn definition(&self, c: &Choices, scratch: &Scratch) -> String {
        let (name, value) = (c.pick(&scratch.names), self.value(c));
        match c.below(10) {
            0 => format!("call put({name}, {value})"),
            1 => format!("if ({value} > 0) then\n{name} = {value}\nelse\n{} = 2\nend if", c.pick(&scratch.names)),
            2 => format!("associate (it => {name})\nit = {value}\nend associate"),
            3 => format!("do k = 1, list(i)\n{name} = {value} + k\nend do"),
            4..=6 if let Some(whole) = c.any(&scratch.definitions) => whole.replace('#', &value),
            _ => format!("{name} = {value}"),
        }
    }

    fn change(&self, c: &Choices, scratch: &Scratch) -> String {
        let (name, other, value) = (c.pick(&scratch.names), c.pick(&scratch.names), self.value(c));
        match c.below(12) {
            0 => format!("call add({name}, {value})"),
            1 => format!("call put_maybe({name}, {value})"),
            2 => format!("if ({value} > 0) {name} = {value}"),
            3 => format!("{name} = max({other}, {value})"),
            4 => format!("{name} = {value} - {other}"),
            5 => format!("do k = 1, list(i)\n{name} = {other} + k\nend do"),
            6 => format!("k = 0\ndo while (k < list(i))\nk = k + 1\n{name} = {other} - k\nend do"),
            7 => format!(
                "select case (list(i))\ncase (1)\n{name} = {value}\ncase (2)\ncall add({other}, {value})\nend select"
            ),
            8 => format!("{name} = {other} + {}({}(:, 1))", c.pick(&["sum", "maxval"]), self.input),
            _ => format!("{name} = {other} + ({value})"),
        }
    }

    fn reading(&self, c: &Choices, scratch: &Scratch) -> String {
        let (name, result) = (c.pick(&scratch.names), self.own(&self.output));
        let [column, element] = [":", "k"].map(|row| format!("{}({row}, {})", self.output, self.column));
        match c.below(11) {
            // These make the loop run in order, around one that need not.
            8 if self.form == Form::Ordered => format!("{column} = {column} + mod(int({name}), 7)"),
            9 if self.form == Form::Ordered => {
                format!("do k = 1, n\n{element} = {element} + mod(int({name}) + k, 7)\nend do")
            }
            0 => format!("{result} = {result} + twice({name})"),
            1 => format!("call add({result}, {name})"),
            2 => format!("if ({name} > 0) {result} = 1 - {result}"),
            3 => format!("associate (it => {name})\n{result} = it - {result}\nend associate"),
            4..=6 if let Some(value) = c.any(&scratch.values) => format!("{result} = {result} + {value}"),
            _ => format!("{result} = {result} + {name}"),
        }
    }
}
