//! Derived types with allocatable components: deep copies, and assignments whose sides overlap.

use crate::choices::Choices;
use crate::parts::frame::{Frame, Slot};

const PROCEDURES: [(&str, &str); 6] = [
    (
        "made",
        "function made(k) result(r)\ninteger :: k\ntype(leaf) :: r\nr%v = noise(k, k)\nr%s = 'made'\nend function",
    ),
    (
        "grown",
        "impure elemental function grown(x) result(r)\ntype(leaf), intent(in) :: x\ntype(leaf) :: r\nr = x\nr%id = x%id + 1\nend function",
    ),
    (
        "twins",
        "function twins(x) result(r)\ntype(leaf) :: x\ntype(leaf), allocatable :: r(:)\nr = [x, x]\nr(2)%id = 0\nend function",
    ),
    ("reset", "impure elemental subroutine reset(x)\ntype(leaf), intent(out) :: x\nx%s = 'reset'\nend subroutine"),
    ("spoil", "subroutine spoil(x)\ntype(leaf), value :: x\nif (allocated(x%v)) x%v = 0\ncall show(x)\nend subroutine"),
    ("swap", "subroutine swap(x)\ntype(leaf) :: x(2), kept\nkept = x(1)\nx(1) = x(2)\nx(2) = kept\nend subroutine"),
];

pub fn write(c: &Choices) -> String {
    let frame = Frame::new(c);
    frame.add(Slot::Declarations, "type(node) :: x, y\ntype(leaf) :: row(4)\ninteger :: i\n");
    frame.add(Slot::Start, "do i = 1, 4\nrow(i)%id = i\nrow(i)%v = noise(i, i)\nend do\nx%many = row(2:)\n");
    frame.add(Slot::End, "call show(x)\ncall show(y)\ncall show(row)\n");
    let body = c.lines(2..=6, |c| {
        let mut needs = Needs::default();
        let text = needs.statement(c);
        let tests = String::from_iter(needs.0.iter().map(|test| format!("if ({test}) then\n")));
        tests + &text + &"\nend if".repeat(needs.0.len())
    });
    for (_, procedure) in PROCEDURES.iter().filter(|(name, _)| body.contains(name)) {
        frame.add(Slot::Procedures, &format!("{procedure}\n"));
    }
    frame.finish(&body)
}

/// What must hold for a statement to be valid, in the order in which it can be tested.
#[derive(Default)]
struct Needs(Vec<String>);

fn node(c: &Choices) -> &'static str {
    c.pick(&["x", "x", "y"])
}

impl Needs {
    fn allocated(&mut self, name: String) -> String {
        self.0.push(format!("allocated({name})"));
        name
    }

    /// An allocatable array of two leaves or more.
    fn many(&mut self, c: &Choices) -> String {
        let name = self.allocated(format!("{}%many", node(c)));
        self.0.push(format!("size({name}) > 1"));
        name
    }

    fn leaf(&mut self, c: &Choices) -> String {
        match c.below(7) {
            0 => format!("{}%one", node(c)),
            1 => format!("{}%pair({})", node(c), c.int(1..=2)),
            2 => self.allocated(format!("{}%spare", node(c))),
            3 => format!("{}({})", self.many(c), c.int(1..=2)),
            _ => format!("row({})", c.pick(&["1", "2", "3", "1 + mod(m, 4)"])),
        }
    }

    fn component(&mut self, c: &Choices, name: &str) -> String {
        let leaf = self.leaf(c);
        self.allocated(format!("{leaf}%{name}"))
    }

    fn value(&mut self, c: &Choices) -> String {
        match c.below(10) {
            0 => format!("made({})", c.int(0..=3)),
            1 => format!("grown({})", self.value(c)),
            2 => format!("leaf({}, [1, m], 'new')", c.int(5..=9)),
            3 => format!("leaf(4, {}%v, s={}%s)", self.leaf(c), self.leaf(c)),
            4 => format!("merge({}, {}, m > 5)", self.value(c), self.value(c)),
            5 => format!("({})", self.leaf(c)),
            _ => self.leaf(c),
        }
    }

    fn pair(&mut self, c: &Choices) -> String {
        match c.below(5) {
            0 => format!("{}%pair", node(c)),
            1 => format!("{}(1:2)", self.many(c)),
            _ => c.pick(&["row(1:2)", "row(2:3)", "row(2:1:-1)", "row(::2)"]).to_owned(),
        }
    }

    fn two_values(&mut self, c: &Choices) -> String {
        match c.below(10) {
            0 | 1 => format!("[{}, {}]", self.value(c), self.value(c)),
            2 => format!("twins({})", self.value(c)),
            3 => format!("grown({})", self.two_values(c)),
            4 => format!("cshift({}, 1)", self.two_values(c)),
            5 => format!("spread({}, 1, 2)", self.value(c)),
            6 => "row([3, 1])".to_owned(),
            _ => self.pair(c),
        }
    }

    fn statement(&mut self, c: &Choices) -> String {
        match c.below(22) {
            0..=2 => format!("{} = {}", self.leaf(c), self.value(c)),
            3 | 4 => format!("{} = {}", self.pair(c), self.two_values(c)),
            5 => format!("{} = {}", self.pair(c), self.value(c)),
            6 => format!("{} = {}", node(c), node(c)),
            7 => format!("{} = node({}, {}, {})", node(c), self.value(c), self.two_values(c), self.two_values(c)),
            8 => format!("{}%spare = {}", node(c), self.value(c)),
            9 => format!("{}%many = [{}, {}]", node(c), self.many(c), self.value(c)),
            10 => format!("{}%many = pack({many}, {many}%id > 2)", node(c), many = self.many(c)),
            11 => format!("{}%v = [{}, m]", self.leaf(c), self.component(c, "v")),
            12 => format!("{}%s = 'at ' // {}", self.leaf(c), self.component(c, "s")),
            13 => format!("{}%any = {}", self.leaf(c), c.pick(&["base(5)", "derived(6, [n, m])"])),
            14 => format!("{}%any = {}", self.leaf(c), self.component(c, "any")),
            15 => {
                let name = c.pick(&["v", "s", "any"]);
                c.pick(&[format!("deallocate({})", self.component(c, name)), "call move_alloc(x%many, y%many)".into()])
            }
            16 => format!("call reset({})", if c.one_in(2) { self.leaf(c) } else { self.pair(c) }),
            17 => format!("call spoil({})", self.value(c)),
            18 => format!("call swap({})", self.pair(c)),
            19 => format!("where ({}%id > 2) {} = {}", self.pair(c), self.pair(c), self.pair(c)),
            20 => format!("forall (i = 1:3) row(i+1) = {}", c.pick(&["row(i)", "row(4-i)"])),
            _ => format!("associate (it => {})\ncall show(it)\nend associate", self.two_values(c)),
        }
    }
}
