//! Numeric and logical expressions.
//!
//! Every value is a whole number with a known bound. So nothing overflows, and real arithmetic is exact in any order,
//! fused or not.

use std::fmt;

use crate::choices::Choices;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type {
    Integer(u8),
    Real(u8),
}

pub const INTEGER: Type = Type::Integer(4);

impl Type {
    pub const ALL: [Type; 5] = [Type::Integer(2), INTEGER, Type::Integer(8), Type::Real(4), Type::Real(8)];

    /// Whole numbers up to this are exact.
    pub fn capacity(self) -> i64 {
        match self {
            Type::Integer(1) => 127,
            Type::Integer(2) => 32_767,
            Type::Integer(4) => 2_100_000_000,
            Type::Real(4) => 4_000_000,
            _ => 1 << 50,
        }
    }

    pub fn literal(self, value: i64) -> String {
        let text = match self {
            INTEGER => value.to_string(),
            Type::Integer(kind) => format!("{value}_{kind}"),
            Type::Real(kind) => format!("{value}.0_{kind}"),
        };
        if value < 0 { format!("({text})") } else { text }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Type::Integer(kind) => write!(f, "integer({kind})"),
            Type::Real(kind) => write!(f, "real({kind})"),
        }
    }
}

/// Parentheses hide patterns from optimisers, so an operand gets them only if it needs them.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Primary,
    Product,
    Sum,
}

#[derive(Clone)]
pub struct Number {
    text: String,
    level: Level,
    pub ty: Type,
    /// No value is greater in magnitude.
    pub bound: i64,
    pub is_array: bool,
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Number {
    pub fn scalar(text: String, ty: Type, bound: i64) -> Number {
        Number { text, level: Level::Primary, ty, bound, is_array: false }
    }

    pub fn array(text: String, ty: Type, bound: i64) -> Number {
        Number { is_array: true, ..Number::scalar(text, ty, bound) }
    }

    pub fn literal(ty: Type, value: i64) -> Number {
        Number::scalar(ty.literal(value), ty, value.abs())
    }

    /// A primary of the same type and shape.
    pub fn wrapped(&self, text: String, bound: i64) -> Number {
        Number { text, level: Level::Primary, bound, ..*self }
    }

    fn operand(&self, loosest: Level) -> String {
        if self.level > loosest { format!("({self})") } else { self.to_string() }
    }

    /// Brings the values into a range.
    pub fn within(self, limit: i64) -> Number {
        if self.bound <= limit {
            return self;
        }
        let limit = [1, 7, 31, 97, 997].into_iter().rfind(|&it| it <= limit).unwrap_or(1);
        let literal = self.ty.literal(limit);
        let text = match self.ty {
            Type::Integer(_) if limit < 97 => format!("iand({self}, {literal})"),
            Type::Integer(_) => format!("mod({self}, {literal})"),
            Type::Real(_) if self.bound < 100_000 => format!("max(-{literal}, min({literal}, {self}))"),
            Type::Real(kind) => format!("real(mod(int({self}, 8), {limit}_8), {kind})"),
        };
        self.wrapped(text, limit)
    }

    pub fn to(self, ty: Type) -> Number {
        let value = self.within(ty.capacity());
        let text = match ty {
            _ if ty == value.ty => return value,
            Type::Integer(kind) => format!("int({value}, {kind})"),
            Type::Real(kind) => format!("real({value}, {kind})"),
        };
        Number { ty, ..value.wrapped(text, value.bound) }
    }

    /// `sign` is `+` or `-`.
    pub fn add(self, sign: &str, other: Number) -> Number {
        let (ty, is_array) = (self.ty.max(other.ty), self.is_array || other.is_array);
        let [a, b] = [self, other].map(|it| it.within(ty.capacity() / 2));
        let text = format!("{a} {sign} {}", b.operand(Level::Product));
        Number { text, level: Level::Sum, ty, bound: a.bound + b.bound, is_array }
    }

    pub fn times(self, other: Number) -> Number {
        let (ty, is_array) = (self.ty.max(other.ty), self.is_array || other.is_array);
        let b = other.within(ty.capacity().isqrt());
        let a = self.within(ty.capacity() / b.bound.max(1));
        let text = format!("{}*{}", a.operand(Level::Product), b.operand(Level::Primary));
        Number { text, level: Level::Product, ty, bound: a.bound * b.bound, is_array }
    }
}

pub struct Condition {
    pub text: String,
    pub is_array: bool,
}

/// Makes an operand. It is told how deep the expressions within that may be.
pub type Leaf<'a> = &'a dyn Fn(&Choices, u32) -> Number;

pub fn number(c: &Choices, depth: u32, leaf: Leaf) -> Number {
    let Some(c) = &c.part() else { return Number::literal(INTEGER, 2) };
    let operand = || number(c, depth - 1, leaf);
    match if depth == 0 { 0 } else { c.below(16) } {
        0..=3 => leaf(c, depth),
        4..=7 => operand().add(c.pick(&["+", "-"]), operand()),
        8 | 9 => operand().times(operand()),
        10 => Number::literal(INTEGER, c.int(-3..=9)).times(operand()),
        11 | 12 => unary(c, operand()),
        13 | 14 => binary(c, operand(), operand()),
        _ => {
            let (a, mask) = (operand(), condition(c, depth - 1, leaf));
            let b = operand().to(a.ty);
            let is_array = a.is_array || b.is_array || mask.is_array;
            Number { is_array, ..a.wrapped(format!("merge({a}, {b}, {})", mask.text), a.bound.max(b.bound)) }
        }
    }
}

fn unary(c: &Choices, a: Number) -> Number {
    let primary = a.operand(Level::Primary);
    let rounded = |text: String, bound| Number { ty: INTEGER, ..a.wrapped(text, bound) };
    match (c.below(10), a.ty) {
        (0, _) => a.wrapped(format!("(-{primary})"), a.bound),
        (1, _) => a.wrapped(format!("abs({a})"), a.bound),
        (2, _) => a.wrapped(format!("({a})"), a.bound),
        (3, _) => {
            let a = a.within(31);
            a.wrapped(format!("({}**{})", a.operand(Level::Primary), a.ty.min(INTEGER).literal(2)), a.bound * a.bound)
        }
        (4, _) => {
            // No such value of a small whole number is near a tie.
            let x = a.clone().within(31).to(Type::Real(8));
            let functions = ["8*sin(#)", "8*cos(#)", "exp((#)/8)", "4*log(1 + abs(#))", "sqrt(abs(#))"];
            rounded(format!("nint({})", c.pick(&functions).replace('#', &x.text)), 50)
        }
        (5 | 6, _) => a.to(c.pick(&Type::ALL)),
        (7, Type::Integer(_)) => rounded(format!("{}({a})", c.pick(&["popcnt", "leadz", "trailz"])), 64),
        (8, Type::Integer(_)) => a.wrapped(format!("shifta({a}, {})", c.int(0..=3)), a.bound),
        (_, Type::Integer(_)) => a.wrapped(format!("({primary}/{})", a.ty.literal(c.pick(&[2, 3, 4, -5]))), a.bound),
        (7, Type::Real(_)) => a.wrapped(format!("{}({primary}/4)", c.pick(&["aint", "anint"])), a.bound),
        (_, Type::Real(_)) => {
            let a = a.clone().within(INTEGER.capacity());
            let function = c.pick(&["nint", "floor", "ceiling"]);
            rounded(format!("{function}({}/4)", a.operand(Level::Primary)), a.bound)
        }
    }
}

fn binary(c: &Choices, a: Number, b: Number) -> Number {
    let ty = a.ty.max(b.ty);
    let [a, b] = [a, b].map(|it| it.within(ty.capacity() / 4).to(ty));
    let (one, larger) = (ty.literal(1), a.bound.max(b.bound));
    let (text, bound) = match (c.below(7), ty) {
        (0, _) => (format!("dim({a}, {b})"), 2 * larger),
        (1, _) => (format!("{}({a}, {one} + abs({b}))", c.pick(&["mod", "modulo"])), b.bound),
        // The second operand is odd, and so never a zero with a sign.
        (2, _) => (format!("sign({a}, {one} - {}*({b}))", ty.literal(2)), a.bound),
        (3, Type::Integer(_)) => (format!("({}/({one} + abs({b})))", a.operand(Level::Product)), a.bound),
        (4, Type::Integer(_)) => (format!("{}({a}, {b})", c.pick(&["iand", "ior", "ieor"])), 2 * larger + 1),
        _ => (format!("{}({a}, {b})", c.pick(&["max", "min"])), larger),
    };
    Number { is_array: a.is_array || b.is_array, ..a.wrapped(text, bound) }
}

pub fn compare(c: &Choices, a: Number, b: Number) -> Condition {
    let capacity = a.ty.max(b.ty).capacity();
    let [a, b] = [a, b].map(|it| it.within(capacity));
    let text = format!("{a} {} {b}", c.pick(&["<", "<=", ">", ">=", "<", ">", "/=", "=="]));
    Condition { text, is_array: a.is_array || b.is_array }
}

pub fn condition(c: &Choices, depth: u32, leaf: Leaf) -> Condition {
    if depth > 0 && c.one_in(4) {
        let [a, b] = [(); 2].map(|()| condition(c, depth - 1, leaf));
        let operator = c.pick(&[".and.", ".or.", ".and. .not.", ".eqv.", ".neqv."]);
        return Condition { text: format!("({}) {operator} ({})", a.text, b.text), is_array: a.is_array || b.is_array };
    }
    let right = if c.one_in(2) { Number::literal(INTEGER, c.int(-3..=5)) } else { number(c, 0, leaf) };
    compare(c, number(c, depth, leaf), right)
}
