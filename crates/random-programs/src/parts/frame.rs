//! The procedure around a program's statements, and the many ways in which its arrays can be stored.

use std::cell::{Cell, RefCell};

use super::number::{INTEGER, Number, Type};
use crate::choices::Choices;

/// What `fill` gives is no greater in magnitude.
pub const FILLED: i64 = 9;

/// The lower and upper bound of a dimension.
pub type Bounds = (i64, i64);

#[derive(Clone)]
pub struct Array {
    pub name: String,
    /// What follows the subscripts, as in `a(i)%x`.
    pub component: &'static str,
    pub ty: Type,
    pub bounds: Vec<Bounds>,
    pub is_target: bool,
}

impl Array {
    pub fn whole(&self) -> String {
        format!("{}{}", self.name, self.component)
    }

    pub fn at(&self, subscripts: &[String]) -> String {
        format!("{}({}){}", self.name, subscripts.join(", "), self.component)
    }

    pub fn shape(&self) -> Vec<i64> {
        self.bounds.iter().map(|(lower, upper)| upper - lower + 1).collect()
    }
}

/// The places that text can be added to. `run` calls `work`.
#[derive(Clone, Copy)]
pub enum Slot {
    Module,
    RunDeclarations,
    RunStart,
    RunEnd,
    Actuals,
    Dummies,
    Declarations,
    Start,
    End,
    Internal,
    Procedures,
}

pub struct Frame {
    /// The values of `n` and `m`, which the compiler does not know.
    pub long: i64,
    pub short: i64,
    has_constant_sizes: bool,
    slots: RefCell<[String; Slot::Procedures as usize + 1]>,
    names: Cell<u32>,
}

impl Frame {
    pub fn new(c: &Choices) -> Frame {
        let long = if c.one_in(2) { c.int(8..=20) } else { c.int(30..=70) };
        let (slots, names) = Default::default();
        Frame { long, short: c.int(3..=8), has_constant_sizes: c.one_in(4), slots, names }
    }

    pub fn add(&self, slot: Slot, text: &str) {
        self.slots.borrow_mut()[slot as usize] += text;
    }

    /// Adds the text unless it is there.
    pub fn need(&self, slot: Slot, text: &str) {
        if !self.slots.borrow()[slot as usize].contains(text) {
            self.add(slot, text);
        }
    }

    pub fn fresh(&self, stem: &str) -> String {
        self.names.set(self.names.get() + 1);
        format!("{stem}{}", self.names.get())
    }

    /// An expression with this value.
    pub fn known(&self, c: &Choices, value: i64) -> String {
        let (name, size) = if value > (self.long + self.short) / 2 { ("n", self.long) } else { ("m", self.short) };
        match value - size {
            _ if self.has_constant_sizes || (value < 3 && !c.one_in(8)) => value.to_string(),
            0 => name.to_owned(),
            offset => format!("{name}{offset:+}"),
        }
    }

    /// A variable whose last value is shown.
    pub fn scalar(&self, c: &Choices, ty: Type) -> Number {
        let name = self.fresh("s");
        self.add(Slot::Declarations, &format!("{ty} :: {name}\n"));
        self.add(Slot::Start, &format!("{name} = {}\n", self.known(c, c.int(-FILLED..=FILLED))));
        self.add(Slot::End, &format!("call show(int({name}, 8))\n"));
        Number::scalar(name, ty, FILLED)
    }

    /// An array that is filled at the start and shown at the end.
    pub fn array(&self, c: &Choices, ty: Type, bounds: Vec<Bounds>) -> Array {
        let mut array = Array { name: self.fresh("a"), component: "", ty, bounds, is_target: c.one_in(4) };
        match c.part() {
            Some(c) if c.one_in(2) => self.dummy(&c, &mut array),
            Some(c) if !c.one_in(6) => self.local(&c, &mut array),
            _ => {
                let (name, bounds) = (&array.name, constant(&array));
                self.add(Slot::Declarations, &format!("{ty}{} :: {name}({bounds})\n", target(&array)));
            }
        }
        self.add(Slot::Start, &format!("call fill({}, {})\n", array.whole(), c.int(1..=9999)));
        self.add(Slot::End, &format!("call show({})\n", array.whole()));
        array
    }

    fn variable(&self, c: &Choices, array: &Array) -> String {
        each(array, |(lower, upper)| format!("{lower}:{}", self.known(c, upper)))
    }

    fn local(&self, c: &Choices, array: &mut Array) {
        let (name, ty, target, deferred) = (array.name.clone(), array.ty, target(array), deferred(array));
        let bounds = self.variable(c, array);
        let (slot, declaration) = match c.below(8) {
            0 => (Slot::Declarations, format!("{ty}{target} :: {name}({bounds})")),
            1 => (Slot::Module, format!("{ty}{target} :: {name}({})", constant(array))),
            2 => (Slot::Module, format!("{ty}, allocatable{target} :: {name}({deferred})")),
            3 => {
                array.is_target = true;
                (Slot::Declarations, format!("{ty}, pointer{} :: {name}({deferred})", c.pick(&["", ", contiguous"])))
            }
            4 => {
                array.name += "%x";
                let component = format!("{ty}, allocatable :: x({deferred})");
                (Slot::Declarations, format!("type t{name}\n{component}\nend type\ntype(t{name}){target} :: {name}"))
            }
            5 => {
                // Both gfortran and flang miss the overlap of such an array with a pointer to it.
                (array.component, array.is_target) = ("%x", false);
                self.add(Slot::Module, &format!("type t{name}\n{INTEGER} :: gap = 0\n{ty} :: x\nend type\n"));
                (Slot::Declarations, format!("type(t{name}){target} :: {name}({bounds})"))
            }
            _ => (Slot::Declarations, format!("{ty}, allocatable{target} :: {name}({deferred})")),
        };
        if declaration.contains(&format!("({deferred})")) {
            self.add(Slot::Start, &format!("allocate({}({bounds}))\n", array.name));
        }
        self.add(slot, &(declaration + "\n"));
    }

    fn dummy(&self, c: &Choices, array: &mut Array) {
        let (name, ty, target) = (&array.name, array.ty, target(array));
        let assumed = each(array, |(lower, _)| format!("{lower}:"));
        let (mut storage, mut actual) = (constant(array), name.clone());
        let declaration = match c.below(6) {
            0 | 1 => format!("{ty}{target} :: {name}({})", self.variable(c, array)),
            2 => format!("{ty}, allocatable{target} :: {name}({})", deferred(array)),
            3 => format!("{ty}{target} :: {name}({assumed})"),
            _ => {
                let step = c.pick(&[1, 2, -1]);
                storage = each(array, |(lower, upper)| (2 * (upper - lower + 1)).to_string());
                let triplets = each(array, |(lower, upper)| {
                    let first = upper - lower + 1;
                    let first = if step == 2 { 1 } else { first };
                    format!("{first}:{}:{step}", first + (upper - lower) * step)
                });
                actual = format!("{name}({triplets})");
                format!("{ty}{}{target} :: {name}({assumed})", c.pick(&["", "", ", contiguous"]))
            }
        };
        self.add(Slot::RunDeclarations, &format!("{ty}, allocatable, target :: {name}({})\n", deferred(array)));
        self.add(Slot::RunStart, &format!("allocate({name}({storage}))\ncall fill({name}, 1)\n"));
        self.add(Slot::RunEnd, &format!("call show({name})\n"));
        self.add(Slot::Actuals, &format!(", {actual}"));
        self.add(Slot::Dummies, &format!(", {name}"));
        self.add(Slot::Declarations, &(declaration + "\n"));
    }

    /// A pointer to all of a target, perhaps backward, with bounds of its own.
    pub fn alias(&self, c: &Choices, target: &Array) -> Array {
        let shift = c.int(-1..=1);
        let bounds = target.bounds.iter().map(|(lower, upper)| (lower + shift, upper + shift)).collect();
        let pointer = Array { name: self.fresh("p"), component: "", bounds, ..*target };
        let section = target.at(&[each(target, |(lower, upper)| match c.one_in(4) {
            true => format!("{upper}:{lower}:-1"),
            false => ":".to_owned(),
        })]);
        let (name, lower) = (&pointer.name, each(&pointer, |(lower, _)| format!("{lower}:")));
        self.add(Slot::Declarations, &format!("{}, pointer :: {name}({})\n", pointer.ty, deferred(&pointer)));
        self.add(Slot::Start, &format!("{name}({lower}) => {section}\n"));
        pointer
    }

    /// Two arrays that share all but a few elements.
    pub fn equivalenced(&self, c: &Choices, ty: Type, shape: &[i64]) -> [Array; 2] {
        let bounds = Vec::from_iter(shape.iter().map(|&extent| (1, extent)));
        let arrays = [(); 2].map(|()| Array {
            name: self.fresh("e"),
            component: "",
            ty,
            bounds: bounds.clone(),
            is_target: false,
        });
        let slot = c.pick(&[Slot::Declarations, Slot::Module]);
        for array @ Array { name, .. } in &arrays {
            self.add(slot, &format!("{ty} :: {name}({})\n", constant(array)));
            self.add(Slot::Start, &format!("call fill({name}, {})\n", c.int(1..=9999)));
            self.add(Slot::End, &format!("call show({name})\n"));
        }
        let element = arrays[0].at(&Vec::from_iter(shape.iter().map(|_| c.int(1..=2).to_string())));
        self.add(slot, &format!("equivalence ({element}, {})\n", arrays[1].name));
        arrays
    }

    /// The module's specifications and procedures.
    pub fn finish(self, body: &str) -> String {
        let Frame { long, short, .. } = self;
        let [module, run_declarations, run_start, run_end, actuals, dummies, declarations, start, end, internal, more] =
            self.slots.into_inner();
        let internal = if internal.is_empty() { internal } else { format!("contains\n{internal}") };
        format!(
            "{module}contains\nsubroutine run()\n{run_declarations}{run_start}\
             call work(opaque({long}), opaque({short}){actuals})\n{run_end}end subroutine\n\
             subroutine work(n, m{dummies})\ninteger, intent(in) :: n, m\n{declarations}{start}\n{body}\n{end}\
             {internal}end subroutine\n{more}"
        )
    }
}

fn each(array: &Array, text: impl FnMut(Bounds) -> String) -> String {
    Vec::from_iter(array.bounds.iter().copied().map(text)).join(", ")
}

fn constant(array: &Array) -> String {
    each(array, |(lower, upper)| format!("{lower}:{upper}"))
}

fn deferred(array: &Array) -> String {
    each(array, |_| ":".to_owned())
}

fn target(array: &Array) -> &'static str {
    if array.is_target { ", target" } else { "" }
}
