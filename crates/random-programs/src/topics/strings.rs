//! Character values of fixed and deferred length, with substrings that overlap.

use crate::choices::Choices;
use crate::parts::frame::{Frame, Slot};

const LENGTH: i64 = 9;

/// `K` is the kind.
const PROCEDURES: [(&str, &str); 3] = [
    ("doubled", "character(*, K), intent(in) :: x\ncharacter(2*len(x), K) :: r\nr = x\nr(len(x)+1:) = x"),
    ("marked", "character(*, K), intent(in) :: x\ncharacter(:, K), allocatable :: r\nr = K_'['\nr = r // trim(x)"),
    ("fixed", "character(*, K), intent(in) :: x\ncharacter(4, K) :: r\nr = K_'....'\nr(2:) = x"),
];

pub fn write(c: &Choices) -> String {
    let frame = Frame::new(c);
    let strings = Strings { frame: &frame, kind: c.pick(&["1", "1", "1", "4"]) };
    let declarations = format!(
        "character({}, K), target :: s\ncharacter({LENGTH}, K), target :: t, list(4)\n\
         character(:, K), allocatable :: d, e, many(:)\ncharacter(:, K), pointer :: p\n",
        frame.known(c, LENGTH)
    );
    frame.add(Slot::Declarations, &declarations.replace('K', strings.kind));
    let [s, t, d, e, u, v] = [(); 6].map(|()| strings.literal(c));
    let start = format!("s = {s}\nt = {t}\nd = {d}\ne = {e}\nlist = {u}\nlist(2:3) = [s, t]\nlist(4) = {v}\n");
    frame.add(Slot::Start, &(start + "many = list(:)(2:6)\np => s(2:7)\n"));
    frame.add(Slot::End, &["s", "t", "d", "e", "list", "many"].map(|name| format!("call show({name})\n")).concat());
    let body = c.lines(2..=5, |c| strings.statement(c));
    frame.finish(&body)
}

struct Strings<'a> {
    frame: &'a Frame,
    kind: &'static str,
}

impl Strings<'_> {
    fn literal(&self, c: &Choices) -> String {
        let letters = (0..c.int(0..=10)).map(|_| c.pick(&["a", "b", "c", "d", "Z", "0", " ", " ", "''"]));
        format!("{}_'{}'", self.kind, String::from_iter(letters))
    }

    fn range(&self, c: &Choices, length: i64) -> String {
        let first = c.int(1..=LENGTH + 1 - length.max(1));
        format!("({}:{})", self.frame.known(c, first), self.frame.known(c, first + length - 1))
    }

    fn substring(&self, c: &Choices, length: i64) -> String {
        c.pick(&["s", "s", "t", "list(2)", "list(1 + mod(m, 4))"]).to_owned() + &self.range(c, length)
    }

    fn variable(&self, c: &Choices) -> String {
        let others =
            ["s", "t", "d", "d", "e", "p", "p(2:)", "d(:)", "d(2:)", "d(:len(d)/2)", "s(:len_trim(t))", "many(1)"];
        if c.one_in(3) { self.substring(c, c.int(0..=LENGTH)) } else { c.pick(&others).to_owned() }
    }

    fn value(&self, c: &Choices, depth: u32) -> String {
        let Some(c) = &c.part() else { return "t".to_owned() };
        let operand = || self.value(c, depth - 1);
        match if depth == 0 { c.below(4) } else { c.below(13) } {
            0 => self.literal(c),
            1..=3 => self.variable(c),
            4..=6 => format!("{} // {}", operand(), operand()),
            7 | 8 => format!("{}({})", c.pick(&["trim", "adjustl", "adjustr", ""]), operand()),
            9 => format!("repeat({}, {})", operand(), self.frame.known(c, c.int(0..=2))),
            10 => format!("merge({}, {}, {})", self.substring(c, 3), self.substring(c, 3), self.test(c, depth - 1)),
            11 => format!("char(65 + mod({}, 26), {})", self.position(c, depth - 1), self.kind),
            _ => {
                let (name, body) = c.pick(&PROCEDURES);
                let procedure = format!("pure function {name}(x) result(r)\n{body}\nend function\n");
                self.frame.need(Slot::Procedures, &procedure.replace('K', self.kind));
                format!("{name}({})", operand())
            }
        }
    }

    fn test(&self, c: &Choices, depth: u32) -> String {
        format!("{} {} {}", self.value(c, depth), c.pick(&["<", "<=", "==", "/=", ">"]), self.value(c, depth))
    }

    fn position(&self, c: &Choices, depth: u32) -> String {
        if c.one_in(3) {
            return format!("{}({})", c.pick(&["len", "len_trim"]), self.value(c, depth));
        }
        let (function, back) = (c.pick(&["index", "scan", "verify"]), c.pick(&["", ", .true.", ", back=m > 5"]));
        format!("{function}({}, {}{back})", self.value(c, depth), self.value(c, 0))
    }

    /// An array of three strings.
    fn three(&self, c: &Choices, depth: u32) -> String {
        let operand = || self.three(c, depth - 1);
        match if depth == 0 { 0 } else { c.below(8) } {
            0 | 1 => {
                let section = c.pick(&["list(1:3)", "list(2:)", "list(4:2:-1)", "list([3, 1, 2])"]);
                section.to_owned() + &c.maybe(2, |c| self.range(c, c.int(0..=LENGTH)))
            }
            2 => format!("{} // {}", operand(), self.value(c, 1)),
            3 => format!("{} // {}", operand(), operand()),
            4 => format!("{}({})", c.pick(&["adjustl", "adjustr"]), operand()),
            5 => format!("{}({}, 1)", c.pick(&["cshift", "eoshift"]), operand()),
            6 => format!("spread({}, 1, 3)", self.substring(c, 4)),
            _ => format!("[character(5, {}) :: {}, {}, t]", self.kind, self.value(c, 1), self.value(c, 1)),
        }
    }

    fn statement(&self, c: &Choices) -> String {
        let assignment = || format!("{} = {}", self.variable(c), self.value(c, 2));
        let section = || c.pick(&["list(1:3)", "list(2:4)", "list(3:1:-1)", "list(2:)(2:5)"]);
        match c.below(14) {
            0 => format!("call show(int({}, 8))", self.position(c, 2)),
            1 => format!("if ({}) {}", self.test(c, 1), assignment()),
            2 => {
                let cases = [":K_'0'", "K_'a':K_'b', K_'Z'", "K_'c':"].map(|it| it.replace('K', self.kind));
                let cases = cases.map(|case| format!("case ({case})\n{}\n", assignment())).concat();
                format!("select case ({})\n{cases}end select", self.value(c, 1))
            }
            3 | 4 => format!("{} = {}", section(), self.three(c, 2)),
            5 => format!("where ({} > {}) {} = {}", section(), self.value(c, 0), section(), self.three(c, 1)),
            6 => format!("many = {}", self.three(c, 2)),
            7 => {
                format!(
                    "many = {}",
                    c.pick(&["many(size(many):1:-1)", "many // d", "[many, many(1)]", "many(:)(2:) // t(1:1)"])
                )
            }
            8 => format!("call show({}({}))", c.pick(&["maxval", "minval", ""]), self.three(c, 1)),
            _ => assignment(),
        }
    }
}
