//! A variable that the iterations of a loop over `i` may share, in the many places where it can be.

use super::frame::{Frame, Slot};
use super::number::Type;
use crate::choices::Choices;

#[derive(Default)]
pub struct Scratch {
    /// The designators of the one scalar.
    pub names: Vec<String>,
    /// Other statements that define it as `#`, and other expressions that read it.
    pub definitions: Vec<String>,
    pub values: Vec<String>,
    /// What stands around its use in each iteration, and around the loop.
    pub prelude: String,
    pub postlude: String,
    pub before: String,
    pub after: String,
    /// What shows all that the loop left in it.
    pub total: String,
}

/// `list` holds numbers from 1 to 3. A plain one is a scalar with no other name.
pub fn scratch(c: &Choices, frame: &Frame, ty: Type, is_plain: bool) -> Scratch {
    let name = frame.fresh("t");
    let fill = |text: &str| text.replace('@', &name).replace('?', &ty.to_string());
    let all = |texts: &[&str]| Vec::from_iter(texts.iter().map(|text| fill(text)));
    let declare = |slot, text: &str| frame.add(slot, &(fill(text) + "\n"));
    let scalar = |declaration: &str, start: &str, names: &[&str]| {
        declare(Slot::Declarations, declaration);
        Scratch { names: all(names), before: fill(start) + "\n", total: fill(names[0]), ..Scratch::default() }
    };
    let element = |declaration: &str, start: &str, whole: &str, names: &[&str]| Scratch {
        total: fill(&format!("sum({whole}*[(k, k = 1, size({whole}))])")),
        ..scalar(declaration, start, names)
    };
    let subscript = c.pick(&["1", "list(i)", "1 + mod(i, 3)", "i", "(i + 1)/2", "min(i, 4)", "n + 1 - i", "m"]);
    let at = |array: &str| format!("{array}({subscript})");
    match if is_plain { c.pick(&[0, 9, 18]) } else { c.below(28) } {
        9 if ty == Type::Real(8) => {
            let scratch = scalar("complex(8) :: @", "@ = 1", &["@%re"]);
            Scratch { definitions: all(&["@ = cmplx(#, 1, 8)"]), values: all(&["real(@)"]), ..scratch }
        }
        0 | 9 => scalar("? :: @", "@ = 1", &["@"]),
        1 => scalar("?, target :: @\n?, pointer :: p@", "p@ => @\n@ = 1", &["@", "p@"]),
        2 => scalar("? :: @, e@\nequivalence (@, e@)", "@ = 1", &["@", "e@"]),
        3 => scalar("?, allocatable :: @", "@ = 1", &["@"]),
        4 => scalar("?, pointer :: @, p@", "allocate(@)\np@ => @\n@ = 1", &["@", "p@"]),
        5 => scalar("? :: @, e@(2)\nequivalence (@, e@(2))", "e@ = 1", &["@", "e@(2)"]),
        6 => Scratch {
            prelude: fill("p@ => @\n"),
            ..scalar("?, target :: @\n?, pointer :: p@", "p@ => @\n@ = 1", &["@", "p@"])
        },
        7 => {
            declare(Slot::Module, "? :: @\n!$acc declare create(@)");
            declare(Slot::Procedures, "pure function get@()\n!$acc routine seq\n? :: get@\nget@ = @\nend function");
            let scratch = scalar("", "@ = 1\n!$acc update device(@)", &["@"]);
            Scratch { values: all(&["get@()"]), after: fill("!$acc update self(@)\n"), ..scratch }
        }
        8 => {
            declare(Slot::Module, "type k@\n? :: gap, x\nend type");
            let scratch = scalar("type(k@) :: @", "@ = k@(0, 1)", &["@%x"]);
            Scratch { definitions: all(&["@ = k@(1, #)"]), ..scratch }
        }
        10 => element("?, target :: @(n)\n?, pointer :: p@(:)", "p@ => @\n@ = 1", "@", &[&at("@"), &at("p@")]),
        11 => {
            let names = ["@(i)", "p@(n + 1 - i)"];
            element("?, target :: @(n)\n?, pointer :: p@(:)", "p@ => @(n:1:-1)\n@ = 1", "@", &names)
        }
        26 => {
            let aim = "pure subroutine aim@(p, t)\n!$acc routine seq\n?, pointer :: p\n?, target, intent(inout) :: t\np => t\nend subroutine";
            declare(Slot::Procedures, aim);
            let scratch = element("?, target :: @(n)\n?, pointer :: p@", "p@ => @(1)\n@ = 1", "@", &["p@", &at("@")]);
            Scratch { prelude: fill(&format!("call aim@(p@, {})\n", at("@"))), ..scratch }
        }
        12 => {
            let scratch = element("?, target :: @(n)\n?, pointer :: p@", "p@ => @(1)\n@ = 1", "@", &["p@", &at("@")]);
            Scratch { prelude: fill(&format!("p@ => {}\n", at("@"))), ..scratch }
        }
        13 => {
            declare(Slot::Module, "type k@\n?, allocatable :: x(:)\nend type");
            element("type(k@) :: @", "allocate(@%x(n))\n@%x = 1", "@%x", &[&at("@%x")])
        }
        14 => {
            declare(Slot::Module, "type k@\n? :: gap, x\nend type");
            let scratch = element("type(k@) :: @(n)", "@ = k@(0, 1)", "@%x", &[&(at("@") + "%x")]);
            Scratch { definitions: all(&[&(at("@") + " = k@(1, #)")]), ..scratch }
        }
        15 => {
            let wholes = [
                "@ = #",
                "@(:) = [(# + k, k = 1, 3)]",
                "do k = 1, 3\n@(k) = # - k\nend do",
                "forall (k = 1:3) @(k) = # + k",
            ];
            let scratch = element("? :: @(3)", "@ = 1", "@", &["@(2)"]);
            Scratch {
                definitions: all(&wholes),
                values: all(&["sum(@(2:2))", "maxval(@, mask=[0, 1, 0] > 0)"]),
                ..scratch
            }
        }
        16 => {
            // Each index stands for the same element through a variable of its own.
            let scratch = element("? :: @(n)\ninteger :: i@", "@ = 1", "@", &["@(i@)", &at("@")]);
            Scratch { prelude: fill(&format!("i@ = {subscript}\n")), ..scratch }
        }
        17 => {
            declare(Slot::Module, "type k@\n?, pointer :: to\nend type");
            let start = format!(
                "@ = 1\ndo i = 1, n\nl@(i)%to => {}\nend do\n!$acc enter data copyin(@, l@)\n\
                 do i = 1, n\n!$acc enter data attach(l@(i)%to)\nend do",
                at("@")
            );
            let scratch = element("?, target :: @(n)\ntype(k@) :: l@(n)", &start, "@", &["l@(i)%to", &at("@")]);
            Scratch { after: fill("!$acc exit data copyout(@) delete(l@)\n"), ..scratch }
        }
        18 => {
            declare(Slot::RunDeclarations, "? :: @");
            [Slot::Actuals, Slot::Dummies].into_iter().for_each(|slot| frame.add(slot, &fill(", @")));
            let declaration = c.pick(&["? :: @", "?, optional :: @", "?, target :: @"]);
            scalar(if is_plain { "? :: @" } else { declaration }, "@ = 1", &["@"])
        }
        19 => scalar(c.pick(&["?, save :: @", "? :: @\ncommon /c@/ @"]), "@ = 1", &["@"]),
        20 => {
            let selector = c.pick(&["@(2)", "@(m)"]);
            let scratch = element("? :: @(n)", &format!("@ = 1\nassociate (s@ => {selector})"), "@", &["s@", selector]);
            Scratch { after: "end associate\n".into(), ..scratch }
        }
        21 => {
            let scratch = element("? :: @(n)", "@ = 1\nassociate (s@ => @(n:1:-1))", "@", &["s@(i)", "@(n + 1 - i)"]);
            Scratch { after: "end associate\n".into(), ..scratch }
        }
        22 => {
            let declarations = "?, target :: @(3, n)\n?, pointer :: p@(:)";
            let column = format!("@(:, {subscript})");
            let scratch =
                element(declarations, "p@ => @(:, 1)\n@ = 1", "@(2, :)", &["p@(2)", &column.replace(':', "2")]);
            let (definitions, prelude) =
                (all(&["p@ = #", &(column.clone() + " = #")]), fill(&format!("p@ => {column}\n")));
            Scratch { definitions, prelude, ..scratch }
        }
        23 => {
            let declarations = "?, target :: @(n)\n?, pointer :: p@(:)";
            let scratch = element(declarations, "p@ => @\n@ = 1", "@", &[&at("@"), &at("s@")]);
            Scratch { prelude: fill("associate (s@ => p@)\n"), postlude: "end associate\n".into(), ..scratch }
        }
        24 => {
            let scratch = scalar("", "", &["@"]);
            let prelude = fill(c.pick(&["block\n? :: @\n@ = 2\n", "block\n?, target :: @\n@ = 2\n"]));
            Scratch { prelude, postlude: "end block\n".into(), total: "0".into(), ..scratch }
        }
        25 => {
            declare(Slot::Module, "type k@\n?, pointer :: x\nend type");
            scalar("type(k@) :: h@\n?, target :: @", "h@%x => @\n@ = 1", &["@", "h@%x"])
        }
        _ => element("? :: @(n)", "@ = 1", "@", &[&at("@")]),
    }
}
