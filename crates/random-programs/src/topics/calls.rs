//! Chains of procedures that pass one array on, each declaring it in another way.

use crate::choices::Choices;
use crate::parts::frame::{Frame, Slot};
use crate::parts::number::Type;

/// How a dummy array `x` of `n` elements or more is declared, its lower bound, and whether its shape is known.
const DUMMIES: [(&str, i64, bool); 9] = [
    (" :: x(:)", 1, true),
    (" :: x(0:)", 0, true),
    (", contiguous :: x(:)", 1, true),
    (", target :: x(-1:)", -1, true),
    (", intent(inout) :: x(2:)", 2, true),
    (" :: x(n)", 1, true),
    (" :: x(-2:n-3)", -2, true),
    (" :: x(*)", 1, false),
    (" :: x(0:*)", 0, false),
];

pub fn write(c: &Choices) -> String {
    let frame = Frame::new(c);
    let ty = c.pick(&Type::ALL);
    let array = frame.array(c, ty, vec![(1, frame.long), (0, frame.short)]);
    let chain = Chain { frame: &frame, ty };
    let body = c.lines(1..=2, |c| {
        let (subscripts, count) = c.pick(&[(":, 1", "n"), ("2, :", "m+1"), ("n:1:-1, 0", "n"), ("2::2, m", "n/2")]);
        let optional = c.pick(&["".into(), ", m".into(), format!(", k=3, y=-{}", array.at(&["1:3, 2".into()]))]);
        format!("call {}({}, {count}{optional})", chain.procedure(c, 3), array.at(&[subscripts.into()]))
    });
    frame.finish(&body)
}

struct Chain<'a> {
    frame: &'a Frame,
    ty: Type,
}

impl Chain<'_> {
    /// Adds a procedure, and gives its name.
    fn procedure(&self, c: &Choices, depth: u32) -> String {
        let (name, ty) = (self.frame.fresh("f"), self.ty);
        let (declaration, lower, has_shape) = c.pick(&DUMMIES);
        let (value, shape) = (c.pick(&["", ", value"]), c.pick(&["(:)", "(3)", "(0:)"]));
        let all = format!("x({lower}:n{:+})", lower - 1);
        let body = c.lines(1..=4, |c| match c.below(12) {
            0 if has_shape => "call show([lbound(x), ubound(x), size(x)])".to_owned(),
            1 => format!("if (present(k)) {all} = {all} + mod(k, 5)"),
            2 => "if (present(y)) call show(y)\nif (present(y)) call show(lbound(y))".to_owned(),
            3 => format!("call inner({all}, k)"),
            4 => format!("associate (v => {all}, w => ({all}))\nv(2:) = w(:n-1)\ncall show(w)\nend associate"),
            5 => format!("call inner_host(n{:+})", lower - 1),
            _ if depth > 0 => {
                let whole = if has_shape { "x" } else { &all };
                let (actual, count) = c.pick(&[
                    (whole.to_owned(), "n"),
                    (all.clone(), "n"),
                    (format!("x(n{:+}:{lower}:-1)", lower - 1), "n"),
                    (format!("x({lower}:n{:+}:2)", lower - 1), "(n+1)/2"),
                    (format!("x({}:n{:+})", lower + 1, lower - 1), "n-1"),
                ]);
                let (callee, optional) =
                    (self.procedure(c, depth - 1), c.pick(&["", ", k", ", y=y", ", k, y", ", n+1"]));
                let call = format!("if (n > 1) call @({actual}, {count}{optional})");
                match c.one_in(4) {
                    true => format!("block\nprocedure({callee}), pointer :: @\n@ => {callee}\n{call}\nend block")
                        .replace('@', "p"),
                    false => call.replace('@', &callee),
                }
            }
            _ => format!("{all} = x(n{:+}:{lower}:-1) + 1", lower - 1),
        });
        let inner = format!(
            "elemental subroutine inner(e, by)\n{ty}, intent(inout) :: e\ninteger, intent(in), optional :: by\n\
             e = -e\nif (present(by)) e = e + by\nend subroutine\n\
             subroutine inner_host(at)\ninteger :: at\nx(at) = x({lower}) + merge(5, 7, present(y))\nend subroutine\n"
        );
        self.frame.add(
            Slot::Procedures,
            &format!(
                "subroutine {name}(x, n, k, y)\ninteger, intent(in) :: n\n{ty}{declaration}\n\
                 integer, optional{value} :: k\n{ty}, optional, intent(in) :: y{shape}\n{body}contains\n{inner}end subroutine\n"
            ),
        );
        name
    }
}
