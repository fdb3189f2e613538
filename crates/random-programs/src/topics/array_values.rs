//! Array expressions of a given shape: sections, constructors and transformational functions.

use std::cell::Cell;

use crate::choices::Choices;
use crate::parts::frame::{Array, Frame, Slot};
use crate::parts::number::{INTEGER, Number, Type, compare, number};
use crate::parts::section::{section, shape_within};

const REVERSED: &str = "pure function reversed(x)\nreal(8), intent(in) :: x(:)\nreal(8) :: reversed(size(x))\n\
                        integer :: i\ndo i = 1, size(x)\nreversed(i) = x(size(x) + 1 - i)\nend do\nend function\n";
const HALVED: &str = "elemental integer function halved(x)\ninteger, intent(in) :: x\nhalved = x/2\nend function\n";

#[derive(Clone)]
pub struct Values<'a> {
    pub frame: &'a Frame,
    pub arrays: Vec<Array>,
    /// Of all the arrays, since they may overlap.
    pub bound: &'a Cell<i64>,
}

impl Values<'_> {
    /// An array of this shape, or a scalar.
    pub fn conforming(&self, c: &Choices, shape: &[i64], depth: u32) -> Number {
        number(c, depth, &|c, depth| match c.below(12) {
            0 if depth > 0 => self.reduced(c, &[], depth - 1),
            0 | 1 => self.element(c),
            2..=6 if depth > 0 && !shape.is_empty() => self.transformed(c, shape, depth - 1),
            _ => self.primary(c, shape),
        })
    }

    pub fn shaped(&self, c: &Choices, shape: &[i64], depth: u32) -> Number {
        let value = self.conforming(c, shape, depth);
        if value.is_array || shape.is_empty() { value } else { self.primary(c, shape).add("+", value) }
    }

    pub fn mask(&self, c: &Choices, shape: &[i64], depth: u32) -> String {
        let right = if c.one_in(2) { Number::literal(INTEGER, c.int(-3..=3)) } else { self.conforming(c, shape, 0) };
        compare(c, self.shaped(c, shape, depth), right).text
    }

    fn element(&self, c: &Choices) -> Number {
        let array = c.pick(&self.arrays);
        let text = section(c, self.frame, &array, &[], false).expect("every array has an element");
        Number::scalar(text, array.ty, self.bound.get())
    }

    fn primary(&self, c: &Choices, shape: &[i64]) -> Number {
        if shape.is_empty() {
            return self.element(c);
        }
        let found = c.shuffled(&self.arrays).into_iter().find_map(|array| {
            Some(Number::array(section(c, self.frame, array, shape, true)?, array.ty, self.bound.get()))
        });
        found.unwrap_or_else(|| self.counted(c, shape))
    }

    fn counted(&self, c: &Choices, shape: &[i64]) -> Number {
        self.frame.need(Slot::Module, "integer :: q\n");
        let count = self.frame.known(c, shape.iter().product());
        let list = format!("[(mod(q*{}, 11), q = 1, {count})]", c.int(1..=9));
        Number::array(if shape.len() == 1 { list } else { format!("reshape({list}, {shape:?})") }, INTEGER, 10)
    }

    /// An extent that sections are likely to have.
    fn extent(&self, c: &Choices) -> i64 {
        c.pick(&[1, 2, 3, self.frame.short, self.frame.short, self.frame.long])
    }

    fn transformed(&self, c: &Choices, shape: &[i64], depth: u32) -> Number {
        let operand = |shape: &[i64]| self.shaped(c, shape, depth);
        let dimension = c.below(shape.len());
        let (dim, others) = (dimension + 1, [&shape[..dimension], &shape[dimension + 1..]].concat());
        let shift = || match c.one_in(4) {
            true => self.shaped(c, &others, 0).within(7).to(INTEGER).to_string(),
            false => self.frame.known(c, c.int(-4..=4)),
        };
        let of = |a: Number, text: &dyn Fn(&Number) -> String| Number::array(text(&a), a.ty, a.bound);
        let with = |a: Number, b: Number, text: &dyn Fn(&Number, &Number) -> String| {
            let b = b.to(a.ty);
            Number::array(text(&a, &b), a.ty, a.bound.max(b.bound))
        };
        match (c.below(16), shape) {
            (0 | 1, _) => of(operand(shape), &|a| format!("cshift({a}, {}, {dim})", shift())),
            (2, _) => of(operand(shape), &|a| format!("eoshift({a}, {}, dim={dim})", shift())),
            (3, _) => with(operand(shape), self.conforming(c, &others, 0), &|a, boundary| {
                format!("eoshift({a}, {}, {boundary}, {dim})", shift())
            }),
            (4, _) => {
                of(operand(&others), &|a| format!("spread({a}, {dim}, {})", self.frame.known(c, shape[dimension])))
            }
            (5, _) => of(operand(&c.shuffled(shape.to_vec())), &|a| {
                let order = c.maybe(2, |c| format!(", order={:?}", c.shuffled(1..=shape.len())));
                format!("reshape({a}, {shape:?}{order})")
            }),
            (6, _) => {
                with(self.primary(c, &[shape.iter().product()]), self.conforming(c, shape, depth), &|a, field| {
                    format!("unpack({a}, {}, {field})", self.mask(c, shape, 0))
                })
            }
            (7 | 8, [_] | [_, _]) => self.product(c, shape, depth),
            (9 | 10, [_] | [_, _]) => self.reduced(c, shape, depth),
            (11..=13, &[rows, columns]) => of(operand(&[columns, rows]), &|a| format!("transpose({a})")),
            (11, &[count]) => {
                let first = c.int(0..=count);
                with(operand(&[first]), operand(&[count - first]), &|a, b| format!("[{a}, {b}]"))
            }
            (12, [_]) => with(operand(shape), operand(shape), &|a, vector| {
                format!("pack({a}, {}, {vector})", self.mask(c, shape, 0))
            }),
            (13, [_]) => {
                self.frame.need(Slot::Procedures, REVERSED);
                of(operand(shape).to(Type::Real(8)), &|a| format!("reversed({a})"))
            }
            (14, [_]) => self.gathered(c, operand(shape)),
            (14, _) => self.counted(c, shape),
            _ => {
                self.frame.need(Slot::Procedures, HALVED);
                of(operand(shape).to(INTEGER), &|a| format!("halved({a})"))
            }
        }
    }

    /// A section whose vector subscript is computed from `values`.
    fn gathered(&self, c: &Choices, values: Number) -> Number {
        let array = c.pick(&self.arrays);
        let mut subscripts = Vec::from_iter(array.bounds.iter().map(|(lower, _)| lower.to_string()));
        let dimension = c.below(subscripts.len());
        subscripts[dimension] += &format!(" + modulo({}, {})", values.to(INTEGER), array.shape()[dimension]);
        Number::array(array.at(&subscripts), array.ty, self.bound.get())
    }

    fn product(&self, c: &Choices, shape: &[i64], depth: u32) -> Number {
        let inner = self.extent(c);
        let (left, right) = match *shape {
            [rows, columns] => (vec![rows, inner], vec![inner, columns]),
            _ if c.one_in(2) => (vec![shape[0], inner], vec![inner]),
            _ => (vec![inner], vec![inner, shape[0]]),
        };
        let [a, b] = [left, right].map(|shape| summable(self.shaped(c, &shape, depth).within(97), 97 * inner));
        Number::array(format!("matmul({a}, {b})"), a.ty.max(b.ty), a.bound * b.bound * inner)
    }

    /// A reduction with this shape, which is empty for a scalar.
    pub fn reduced(&self, c: &Choices, shape: &[i64], depth: u32) -> Number {
        let (source, dim, count) = if shape.is_empty() {
            let source = shape_within(c, &c.pick(&self.arrays));
            let count = source.iter().product();
            (source, String::new(), count)
        } else {
            let (dimension, count) = (c.below(shape.len() + 1), self.extent(c));
            let count = if shape.iter().product::<i64>() > 500 { count.min(3) } else { count };
            ([&shape[..dimension], &[count], &shape[dimension..]].concat(), format!(", dim={}", dimension + 1), count)
        };
        let a = summable(self.shaped(c, &source, depth), count);
        let mask = c.maybe(3, |c| format!(", mask={}", self.mask(c, &source, 0)));
        let limit = a.ty.literal(a.bound);
        let (text, ty, bound) = match c.below(10) {
            0 => (format!("max(-{limit}, maxval({a}{dim}{mask}))"), a.ty, a.bound),
            1 => (format!("min({limit}, minval({a}{dim}{mask}))"), a.ty, a.bound),
            2 => (format!("count({}{dim})", self.mask(c, &source, depth)), INTEGER, count),
            3 => {
                (format!("merge(1, 0, {}({}{dim}))", c.pick(&["any", "all"]), self.mask(c, &source, depth)), INTEGER, 1)
            }
            4 | 5 => {
                let function = c.pick(&["maxloc(#", "minloc(#", "findloc(#, 2"]).replace('#', &a.to_string());
                let call = format!("{function}{dim}{mask}{})", c.pick(&["", "", ", back=.true."]));
                (if shape.is_empty() { format!("sum({call})") } else { call }, INTEGER, 300)
            }
            6 | 7 if shape.is_empty() && source.len() == 1 => {
                let [a, b] = [a, self.shaped(c, &source, depth)].map(|it| summable(it.within(97), 97 * count));
                (format!("dot_product({a}, {b})"), a.ty.max(b.ty), a.bound * b.bound * count)
            }
            _ => (format!("sum({a}{dim}{mask})"), a.ty, a.bound * count),
        };
        if shape.is_empty() { Number::scalar(text, ty, bound) } else { Number::array(text, ty, bound) }
    }
}

/// Makes room in the type for `count` times the value.
fn summable(value: Number, count: i64) -> Number {
    let value = if value.ty < INTEGER { value.to(INTEGER) } else { value };
    let limit = value.ty.capacity() / count.max(1);
    value.within(limit)
}
