//! Finalisable variables in nested scopes, and every way of jumping out of those.

use crate::choices::Choices;
use crate::parts::frame::{Frame, Slot};

/// A declaration, and what gives it the number `#`.
const VARIABLES: [(&str, &str); 8] = [
    ("type(guard) :: @", "@%id = #"),
    ("type(guard) :: @(m)", "@%id = #"),
    ("type(heir) :: @", "@%id = #\n@%inner%id = 2*#"),
    ("type(guard), allocatable :: @", "if (m > 4) allocate(@)\nif (m > 4) @%id = #"),
    ("type(guard), allocatable :: @(:)", "allocate(@(3))\n@%id = #"),
    ("class(guard), allocatable :: @", "allocate(heir :: @)\n@%id = #"),
    ("type(holder) :: @", "allocate(@%held)\n@%held%id = #"),
    ("type(holder) :: @(2)", "allocate(@(2)%held)\n@(2)%held%id = #"),
];

const PROCEDURES: [(&str, &str); 3] = [
    ("renew", "subroutine renew(x)\ntype(guard), intent(out) :: x\nx%id = 7\nend subroutine"),
    ("leave", "subroutine leave(k, *)\ninteger :: k\ntype(guard) :: g\ng%id = 11\nif (k > 5) return 1\nend subroutine"),
    ("issued", "function issued(k) result(r)\ninteger :: k\ntype(guard) :: r\nr%id = k\nend function"),
];

pub fn write(c: &Choices) -> String {
    let frame = Frame::new(c);
    frame.add(Slot::Declarations, "type(guard) :: outer\ninteger :: turn\ncharacter :: text\n");
    frame.add(Slot::Start, "turn = n\ntext = 'x'\n");
    frame.add(Slot::RunEnd, "call mark(0)\n");
    let body = Scope { frame: &frame, jumps: vec!["return".to_owned()], labels: Vec::new() }.block(c, 3);
    for (_, procedure) in PROCEDURES.iter().filter(|(name, _)| body.contains(name)) {
        frame.add(Slot::Procedures, &format!("{procedure}\n"));
    }
    frame.finish(&body)
}

#[derive(Clone)]
struct Scope<'a> {
    frame: &'a Frame,
    jumps: Vec<String>,
    labels: Vec<String>,
}

impl Scope<'_> {
    fn block(&self, c: &Choices, depth: u32) -> String {
        c.lines(1..=3, |c| format!("{}\ncall mark({})", self.statement(c, depth), c.int(1..=99)))
    }

    fn statement(&self, c: &Choices, depth: u32) -> String {
        let (name, mut inner) = (self.frame.fresh("c"), self.clone());
        let label = &name[1..];
        match (if depth == 0 { c.below(6) } else { c.below(18) }, c.any(&self.labels)) {
            (0, Some(label)) => format!("read (text, '(i1)', err={label}) i{label}"),
            (1, Some(label)) => format!("call leave(mod(turn, 9), *{label})"),
            (2, _) => c.pick(&["call renew(outer)", "outer = issued(13)"]).to_owned(),
            (0..=5, _) => format!("turn = mod(5*turn + 3, 64)\nif (turn > 40) {}", c.pick(&self.jumps)),
            (6..=8, _) => {
                self.frame.add(Slot::Declarations, &format!("integer :: i{name}\n"));
                inner.jumps.extend([format!("cycle {name}"), format!("exit {name}")]);
                format!("{name}: do i{name} = 1, 3\n{}end do {name}", inner.block(c, depth - 1))
            }
            _ => {
                self.frame.add(Slot::Declarations, &format!("integer :: i{label}\n"));
                inner.jumps.extend([format!("exit {name}"), format!("goto {label}")]);
                inner.labels.push(label.to_owned());
                let (declaration, start) = c.pick(&VARIABLES);
                let start = format!("{declaration}\n{start}").replace('#', &c.int(20..=999).to_string());
                let (start, body) = (start.replace('@', &format!("g{label}")), inner.block(c, depth - 1));
                format!("{name}: block\n{start}\n{body}end block {name}\ncall mark(-1)\n{label} continue")
            }
        }
    }
}
