//! What a statement in a loop nest may read and write, and the simple statements.
//!
//! A statement stores at most one old value plus a small step, so values grow only in step with the trip counts.

use crate::choices::Choices;
use crate::parts::frame::{Array, FILLED, Frame, Slot};
use crate::parts::number::{INTEGER, Number, Type, condition, number};
use crate::parts::subscript::{Index, subscripts};

const STEP: i64 = 999;
const GROWN: i64 = 1_000_000_000;
/// The types that hold what has grown.
pub const WIDE: [Type; 4] = [INTEGER, Type::Integer(8), Type::Real(8), Type::Real(8)];

/// Procedures with loops and branches of their own. `#` is the name, and the results are at most 99.
const FUNCTIONS: [(&str, &str); 4] = [
    ("folded", "# = mod(3*x + y, 97)"),
    ("branched", "# = 5\nif (x > y) return\n# = mod(x - y, 31)"),
    ("looped", "integer :: i\n# = 1\ndo i = 1, iand(y, 7)\n# = mod(#*5 + x + i, 89)\nend do"),
    ("searched", "integer :: v\nv = abs(x)\n# = 0\ndo while (v > iand(y, 3))\nv = v/2\n# = # + 1\nend do"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// Never written, and so small.
    Input,
    Read,
    Write,
    /// Only this reduction may touch it.
    Reduce(&'static str),
    /// Only atomic additions may touch it.
    Atomic,
}

/// An array, or a scalar if it has no bounds.
#[derive(Clone)]
pub struct Variable {
    pub array: Array,
    pub access: Access,
    /// The subscripts that keep the iterations of parallel loops apart.
    pub owned: [Option<String>; 3],
}

impl Variable {
    pub fn new(array: Array, access: Access) -> Variable {
        Variable { array, access, owned: Default::default() }
    }

    pub fn scalar(name: String, ty: Type) -> Variable {
        Variable::new(Array { name, component: "", ty, bounds: Vec::new(), is_target: false }, Access::Write)
    }

    pub fn is_scalar(&self) -> bool {
        self.array.bounds.is_empty()
    }

    fn bound(&self) -> i64 {
        if self.access == Access::Input { FILLED } else { GROWN }
    }
}

#[derive(Clone)]
pub struct Scope<'a> {
    pub frame: &'a Frame,
    pub variables: Vec<Variable>,
    pub indices: Vec<Index>,
}

impl Scope<'_> {
    fn choose(&self, c: &Choices, wanted: impl Fn(&Variable) -> bool) -> Option<&Variable> {
        c.any(self.variables.iter().filter(|it| wanted(it)))
    }

    fn readable(&self, c: &Choices) -> &Variable {
        self.choose(c, |it| !matches!(it.access, Access::Reduce(_) | Access::Atomic)).expect("there is an input")
    }

    fn input(&self, c: &Choices) -> &Variable {
        self.choose(c, |it| it.access == Access::Input).expect("there is an input")
    }

    fn subscripts(&self, c: &Choices, variable: &Variable) -> Vec<String> {
        let dimensions = variable.array.bounds.iter().zip(&variable.owned);
        let bounds = Vec::from_iter(dimensions.clone().filter(|(_, owned)| owned.is_none()).map(|(bounds, _)| *bounds));
        let mut free = subscripts(c, &bounds, &self.indices);
        if let Some((lower, upper)) = bounds.first().filter(|_| c.oddly(20)) {
            free[0] =
                format!("{lower} + modulo({}, {})", self.element(c, self.input(c)).to(INTEGER), upper - lower + 1);
        }
        dimensions.map(|(_, owned)| owned.clone().unwrap_or_else(|| free.remove(0))).collect()
    }

    fn element(&self, c: &Choices, variable: &Variable) -> Number {
        let array = &variable.array;
        let text = if variable.is_scalar() { array.whole() } else { array.at(&self.subscripts(c, variable)) };
        Number::scalar(text, array.ty, variable.bound())
    }

    /// Three adjacent elements or more, if the variable has a dimension that no loop owns.
    fn row(&self, c: &Choices, variable: &Variable, count: i64) -> Option<Number> {
        let (array, mut subscripts) = (&variable.array, self.subscripts(c, variable));
        let fits = |&dimension: &usize| variable.owned[dimension].is_none() && array.shape()[dimension] >= count;
        let dimension = (0..subscripts.len()).find(fits)?;
        let (lower, upper) = array.bounds[dimension];
        let first = c.int(lower..=(upper - count + 1).min(lower + 2));
        subscripts[dimension] = format!("{first}:{}", self.frame.known(c, first + count - 1));
        Some(Number::array(array.at(&subscripts), array.ty, variable.bound()))
    }

    fn operand(&self, c: &Choices, depth: u32) -> Number {
        match (c.below(20), c.any(&self.indices)) {
            (0 | 1, Some(index)) => Number::scalar(index.text.clone(), INTEGER, index.most.abs().max(9)),
            (2 | 3, _) if depth > 0 => {
                let (name, body) = c.pick(&FUNCTIONS);
                let head = "pure integer function #(x, y)\n!$acc routine seq\ninteger, intent(in) :: x, y";
                self.frame.need(Slot::Procedures, &format!("{head}\n{body}\nend function\n").replace('#', name));
                let [x, y] = [(); 2].map(|()| self.step(c, 0).to(INTEGER));
                Number::scalar(format!("{name}({x}, {y})"), INTEGER, 99)
            }
            (4, _) if let Some(row) = self.row(c, self.input(c), self.frame.short) => {
                Number::scalar(format!("{}({row})", c.pick(&["sum", "maxval"])), row.ty, FILLED * self.frame.short)
            }
            (5..=10, _) => self.element(c, self.readable(c)),
            _ => self.element(c, self.input(c)),
        }
    }

    pub fn step(&self, c: &Choices, depth: u32) -> Number {
        number(c, depth, &|c, depth| self.operand(c, depth)).within(STEP)
    }

    pub fn condition(&self, c: &Choices) -> String {
        condition(c, c.pick(&[0, 0, 1]), &|c, depth| self.operand(c, depth)).text
    }

    /// Makes the first subscripts of most arrays that are only read follow the index, as in a stencil.
    pub fn follow(&mut self, c: &Choices, index: &Index) {
        let (text, last) = (&index.text, self.frame.known(c, index.most));
        let mut neighbours = Vec::new();
        for variable in self.variables.iter_mut().filter(|it| matches!(it.access, Access::Input | Access::Read)) {
            let Some(&bounds @ (_, upper)) = variable.array.bounds.first() else { continue };
            if variable.owned[0].is_none() && upper >= index.most && !c.one_in(6) {
                let edges =
                    [format!("max(1, {text}-1)"), format!("min({text}+2, {last})"), format!("1 + mod({text}, {last})")];
                variable.owned[0] = if c.one_in(3) { Some(c.pick(&edges)) } else { index.one_to_one(c, bounds) };
                neighbours.push(variable.clone());
                variable.owned[0] = index.fitted(c, bounds);
            }
        }
        self.variables.extend(neighbours);
    }

    /// Something that may be assigned to, or else `otherwise`.
    pub fn target(&self, c: &Choices, otherwise: &str) -> String {
        let array = self.choose(c, |it| it.access == Access::Write && it.owned[0].is_some());
        array.map_or(otherwise.to_owned(), |it| self.element(c, it).to_string())
    }

    pub fn statement(&self, c: &Choices) -> String {
        let Some(variable) = self.choose(c, |it| !matches!(it.access, Access::Input | Access::Read)) else {
            return "continue".to_owned();
        };
        let (target, ty) = (self.element(c, variable), variable.array.ty);
        let step = self.step(c, c.pick(&[0, 1, 1, 2])).to(ty);
        let (sign, count) = (c.pick(&["+", "+", "-"]), c.pick(&[self.frame.short, self.frame.long]));
        let value = match (variable.access, c.below(16)) {
            (Access::Atomic, _) => return format!("!$acc atomic\n{target} = {target} {sign} ({step})"),
            (Access::Reduce("+"), _) | (Access::Write, 0..=3) => target.clone().add(sign, step),
            (Access::Reduce("max"), 0..=5) | (Access::Write, 4) => {
                return format!("if ({step} > {target}) {target} = {step}");
            }
            (Access::Reduce(function), _) => return format!("{target} = {function}({target}, {step})"),
            (_, 5 | 6) => step,
            (_, 7) => step.add("-", target.clone()),
            (_, 8) => self.element(c, self.readable(c)),
            (_, 9) => {
                let name = format!("bump{}", Type::ALL.iter().take_while(|&&it| it != ty).count());
                let body = format!("{ty}, intent(inout) :: x\n{ty}, value :: y\nif (y > 0) y = y - 1\nx = y - x");
                let procedure = format!("pure subroutine {name}(x, y)\n!$acc routine seq\n{body}\nend subroutine\n");
                self.frame.need(Slot::Procedures, &procedure);
                return format!("call {name}({target}, {step})");
            }
            (_, 10 | 11) if let Some((to, from)) = self.row(c, variable, count).zip(self.row(c, variable, count)) => {
                return format!("{to} = {}", from.add(sign, step));
            }
            (_, 13) if c.one_in(2) => {
                // Lanes that are switched off must not divide.
                let divisor = self.element(c, self.input(c)).to(INTEGER);
                return format!("if ({divisor} /= 0) {target} = {target} + {}/{divisor}", c.pick(&[100, -7]));
            }
            (_, 12) => self.element(c, self.readable(c)).to(ty).add(sign, step),
            _ => self.element(c, variable).add(sign, step),
        };
        format!("{target} = {value}")
    }
}
