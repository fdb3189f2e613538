//! A variable that the iterations of a loop over `i` may share, in the many places where it can be.

use super::frame::{Frame, Slot};
use super::number::Type;
use crate::choices::Choices;

#[derive(Default)]
pub struct Scratch {
    /// The variable that a `private` clause would list.
    pub variable: String,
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

/// Its templates have `@` for the variable, `?` for the type, and `^` for a subscript that iterations may share.
pub struct Maker<'a> {
    c: &'a Choices<'a>,
    frame: &'a Frame,
    ty: Type,
    name: String,
    subscript: &'static str,
}

const AIM: &str = "pure subroutine aim@(p, t)\n!$acc routine seq\n?, pointer :: p\n?, target, intent(inout) :: t\n\
                   p => t\nend subroutine";
const GET: &str = "pure function get@()\n!$acc routine seq\n? :: get@\nget@ = @\nend function";

impl<'a> Maker<'a> {
    /// `list` holds numbers from 1 to 3.
    pub fn new(c: &'a Choices, frame: &'a Frame, ty: Type) -> Maker<'a> {
        let subscript = c.pick(&["1", "list(i)", "1 + mod(i, 3)", "i", "(i + 1)/2", "min(i, 4)", "n + 1 - i", "m"]);
        Maker { c, frame, ty, name: frame.fresh("t"), subscript }
    }

    /// A scalar that becomes private by being set first.
    pub fn plain(&self) -> Scratch {
        match self.c.below(3) {
            0 if self.ty == Type::Real(8) => Scratch {
                definitions: self.all(&["@ = cmplx(#, 1, 8)"]),
                ..self.scalar("complex(8) :: @", "@ = 1", &["@%re"])
            },
            1 => self.dummy(self.c.pick(&["? :: @", "?, optional :: @"])),
            _ => self.scalar("? :: @", "@ = 1", &["@"]),
        }
    }

    /// A variable that a clause can make private, since nothing else leads to it.
    pub fn with_one_name(&self) -> Scratch {
        match self.c.below(12) {
            0 => {
                self.scalar(self.c.pick(&["?, save :: @", "? :: @\ncommon /c@/ @", "?, target :: @"]), "@ = 1", &["@"])
            }
            1 => self.dummy(self.c.pick(&["?, optional :: @", "?, target :: @"])),
            2 => self.scalar("?, allocatable :: @", "@ = 1", &["@"]),
            3 => {
                self.declare(Slot::Module, "type k@\n? :: gap, x\nend type");
                let scratch = self.scalar("type(k@) :: @", "@ = k@(0, 1)", &["@%x"]);
                Scratch { definitions: self.all(&["@ = k@(1, #)"]), ..scratch }
            }
            4 => {
                self.declare(Slot::Module, "type k@\n? :: gap, x\nend type");
                let scratch = self.element("type(k@) :: @(n)", "@ = k@(0, 1)", "@%x", &["@(^)%x"]);
                Scratch { definitions: self.all(&["@(^) = k@(1, #)"]), ..scratch }
            }
            5 => {
                self.declare(Slot::Module, "type k@\n?, allocatable :: x(:)\nend type");
                self.element("type(k@) :: @", "allocate(@%x(n))\n@%x = 1", "@%x", &["@%x(^)"])
            }
            6 => Scratch {
                definitions: self.all(&[
                    "@ = #",
                    "@(:) = [(# + k, k = 1, 3)]",
                    "do k = 1, 3\n@(k) = # - k\nend do",
                    "forall (k = 1:3) @(k) = # + k",
                ]),
                values: self.all(&["sum(@(2:2))", "maxval(@, mask=[0, 1, 0] > 0)"]),
                ..self.element("? :: @(3)", "@ = 1", "@", &["@(2)"])
            },
            7 => self.within("i@ = ^", "", self.element("? :: @(n)\ninteger :: i@", "@ = 1", "@", &["@(i@)", "@(^)"])),
            8 => self.element("?, allocatable :: @(:)", "allocate(@(n))\n@ = 1", "@", &["@(^)"]),
            9 => self.element("? :: @(n)", "@ = 1", "@", &["@(^)"]),
            _ => self.plain(),
        }
    }

    pub fn any(&self) -> Scratch {
        let pointed_to = || self.scalar("?, target :: @\n?, pointer :: p@", "p@ => @\n@ = 1", &["@", "p@"]);
        let aimed_at =
            || self.element("?, target :: @(n)\n?, pointer :: p@", "p@ => @(1)\n@ = 1", "@", &["p@", "@(^)"]);
        let viewed = |start, names| self.element("?, target :: @(n)\n?, pointer :: p@(:)", start, "@", names);
        let associated =
            |start, names| Scratch { after: "end associate\n".into(), ..self.element("? :: @(n)", start, "@", names) };
        match self.c.below(28) {
            0 => pointed_to(),
            1 => self.within("p@ => @", "", pointed_to()),
            2 => self.scalar("?, pointer :: @, p@", "allocate(@)\np@ => @\n@ = 1", &["@", "p@"]),
            3 => self.scalar("? :: @, e@\nequivalence (@, e@)", "@ = 1", &["@", "e@"]),
            4 => self.scalar("? :: @, e@(2)\nequivalence (@, e@(2))", "e@ = 1", &["@", "e@(2)"]),
            5 => {
                self.declare(Slot::Module, "? :: @\n!$acc declare create(@)");
                self.declare(Slot::Procedures, GET);
                let scratch = self.scalar("", "@ = 1\n!$acc update device(@)", &["@"]);
                Scratch { values: self.all(&["get@()"]), after: self.line("!$acc update self(@)"), ..scratch }
            }
            6 => viewed("p@ => @\n@ = 1", &["@(^)", "p@(^)"]),
            7 => viewed("p@ => @(n:1:-1)\n@ = 1", &["@(i)", "p@(n + 1 - i)"]),
            8 => self.within("associate (s@ => p@)", "end associate", viewed("p@ => @\n@ = 1", &["@(^)", "s@(^)"])),
            9 => self.within("p@ => @(^)", "", aimed_at()),
            10 => {
                self.declare(Slot::Procedures, AIM);
                self.within("call aim@(p@, @(^))", "", aimed_at())
            }
            11 => {
                let declarations = "?, target :: @(3, n)\n?, pointer :: p@(:)";
                let column = self.element(declarations, "p@ => @(:, 1)\n@ = 1", "@(2, :)", &["p@(2)", "@(2, ^)"]);
                self.within(
                    "p@ => @(:, ^)",
                    "",
                    Scratch { definitions: self.all(&["p@ = #", "@(:, ^) = #"]), ..column },
                )
            }
            12 => associated("@ = 1\nassociate (s@ => @(m))", &["s@", "@(m)"]),
            13 => associated("@ = 1\nassociate (s@ => @(n:1:-1))", &["s@(i)", "@(n + 1 - i)"]),
            14 => {
                let start = self.c.pick(&["block\n? :: @\n@ = 2", "block\n?, target :: @\n@ = 2"]);
                self.within(start, "end block", Scratch { total: "0".into(), ..self.scalar("", "", &["@"]) })
            }
            15 => {
                self.declare(Slot::Module, "type k@\n?, pointer :: x\nend type");
                self.scalar("type(k@) :: h@\n?, target :: @", "h@%x => @\n@ = 1", &["@", "h@%x"])
            }
            16 => {
                self.declare(Slot::Module, "type k@\n?, pointer :: to\nend type");
                let start = "@ = 1\ndo i = 1, n\nl@(i)%to => @(^)\nend do\n!$acc enter data copyin(@, l@)\n\
                             do i = 1, n\n!$acc enter data attach(l@(i)%to)\nend do";
                let scratch = self.element("?, target :: @(n)\ntype(k@) :: l@(n)", start, "@", &["l@(i)%to", "@(^)"]);
                Scratch { after: self.line("!$acc exit data copyout(@) delete(l@)"), ..scratch }
            }
            _ => self.with_one_name(),
        }
    }

    fn fill(&self, template: &str) -> String {
        template.replace('@', &self.name).replace('?', &self.ty.to_string()).replace('^', self.subscript)
    }

    fn line(&self, template: &str) -> String {
        self.fill(template) + "\n"
    }

    fn all(&self, templates: &[&str]) -> Vec<String> {
        templates.iter().map(|template| self.fill(template)).collect()
    }

    fn declare(&self, slot: Slot, template: &str) {
        self.frame.add(slot, &self.line(template));
    }

    fn scalar(&self, declaration: &str, start: &str, names: &[&str]) -> Scratch {
        self.declare(Slot::Declarations, declaration);
        let (variable, total) = (self.name.clone(), self.fill(names[0]));
        Scratch { variable, names: self.all(names), before: self.line(start), total, ..Scratch::default() }
    }

    fn element(&self, declaration: &str, start: &str, whole: &str, names: &[&str]) -> Scratch {
        let total = self.fill(&format!("sum({whole}*[(k, k = 1, size({whole}))])"));
        Scratch { total, ..self.scalar(declaration, start, names) }
    }

    fn dummy(&self, declaration: &str) -> Scratch {
        self.declare(Slot::RunDeclarations, "? :: @");
        [Slot::Actuals, Slot::Dummies].into_iter().for_each(|slot| self.frame.add(slot, &self.fill(", @")));
        self.scalar(declaration, "@ = 1", &["@"])
    }

    fn within(&self, prelude: &str, postlude: &str, scratch: Scratch) -> Scratch {
        Scratch { prelude: self.line(prelude), postlude: self.line(postlude), ..scratch }
    }
}
