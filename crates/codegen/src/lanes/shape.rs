//! How values and addresses differ from lane to lane.

use oxfort_ir::visit::{Exprs, Visit};
use oxfort_ir::{Expr, Op, Place, Storage, Subscript, Type, VarId, Variables};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Each lane has this much more than the one before. Scalar code computes the first lane's value.
    Linear(i64),
    Varying,
}

pub const UNIFORM: Shape = Shape::Linear(0);

/// What a variable of the loop's own is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// An index, or the variable of a `Let`.
    Fixed(Shape),
    /// A scalar that statements assign to.
    Mutable,
    /// An array. The lanes' copies of an element are adjacent.
    Array,
}

impl Shape {
    fn plus(self, other: Shape) -> Shape {
        match (self, other) {
            (Shape::Linear(a), Shape::Linear(b)) => a.checked_add(b).map_or(Shape::Varying, Shape::Linear),
            _ => Shape::Varying,
        }
    }

    fn times(self, factor: i128) -> Shape {
        let Shape::Linear(step) = self else { return Shape::Varying };
        factor.checked_mul(step.into()).and_then(|step| step.try_into().ok()).map_or(Shape::Varying, Shape::Linear)
    }

    /// That of a value that depends on one of this shape in some other way.
    fn scrambled(self) -> Shape {
        if self == UNIFORM { UNIFORM } else { Shape::Varying }
    }
}

pub struct Shapes<'a> {
    pub vars: &'a Variables,
    /// Every other variable is the same for all lanes.
    pub roles: FxHashMap<VarId, Role>,
    /// The fixed variables whose values are formulas.
    formulas: FxHashSet<VarId>,
}

impl<'a> Shapes<'a> {
    /// At the start of a loop whose index moves by `step`.
    pub fn new(vars: &'a Variables, index: VarId, step: i64) -> Shapes<'a> {
        let roles = FxHashMap::from_iter([(index, Role::Fixed(Shape::Linear(step)))]);
        Shapes { vars, roles, formulas: FxHashSet::default() }
    }

    pub fn define(&mut self, var: VarId, value: &Expr) {
        self.roles.insert(var, Role::Fixed(self.of(value)));
        self.formulas.extend(self.is_formula(value).then_some(var));
    }

    /// Whether it differs between lanes through the indices alone. A subscript of that kind is a neighbour's, kept
    /// within the edges.
    pub fn is_formula(&self, value: &Expr) -> bool {
        let mut is_formula = true;
        let is_known = |part: &Expr| part.as_var().is_some_and(|var| self.formulas.contains(&var));
        let mut check = Exprs(|part: &Expr| {
            is_formula &= !matches!(part, Expr::Load(..)) || is_known(part) || self.of(part) != Shape::Varying;
        });
        check.expr(value);
        is_formula
    }

    pub fn of(&self, expr: &Expr) -> Shape {
        match expr {
            Expr::Int(..) | Expr::Real(..) | Expr::Symbol(_) => UNIFORM,
            Expr::Address(place) => self.of_address(place),
            Expr::Load(_, place) => self.of_content(place),
            Expr::Op(op, ty, operands) => match (op, &operands[..]) {
                (Op::Add, [a, b]) if ty.is_integer() => self.of(a).plus(self.of(b)),
                (Op::Sub, [a, b]) if ty.is_integer() => self.of(a).plus(self.of(b).times(-1)),
                (Op::Neg, [a]) if ty.is_integer() => self.of(a).times(-1),
                (Op::Mul, [a, Expr::Int(_, factor)] | [Expr::Int(_, factor), a]) => self.of(a).times(*factor),
                (Op::Convert, [a]) if matches!(ty, Type::I32 | Type::I64) && a.ty().is_integer() => self.of(a),
                _ if operands.iter().all(|operand| self.of(operand) == UNIFORM) => UNIFORM,
                _ => Shape::Varying,
            },
        }
    }

    fn of_content(&self, place: &Place) -> Shape {
        match self.role(place) {
            Some(Role::Fixed(shape)) => shape,
            Some(Role::Mutable | Role::Array) => Shape::Varying,
            None => self.of_address(place).scrambled(),
        }
    }

    /// In an array of the loop's own, this is the shape of the offset.
    pub fn of_address(&self, place: &Place) -> Shape {
        match place {
            Place::Var(_) => UNIFORM,
            Place::Field(base, _) => self.of_address(base),
            Place::Element(base, subscripts) => {
                subscripts.iter().fold(self.of_address(base), |sum, subscript| sum.plus(self.of(&distance(subscript))))
            }
            Place::Owned(holder) => self.of_content(holder),
            Place::Pointee(address) | Place::Deref(address) => self.of(address),
        }
    }

    /// The role of the variable in whose own storage `place` lies.
    pub fn role(&self, place: &Place) -> Option<Role> {
        self.roles.get(&holder(place)?).copied()
    }

    /// Whether the place is a scalar that reading cannot fail.
    pub fn is_register(&self, place: &Place) -> bool {
        matches!(*place, Place::Var(var) if self.vars[var].storage == Storage::Automatic && self.vars[var].scalar().is_some())
    }

    /// If lanes differ only in an unforeseeable first subscript, whose elements are `size` apart: that subscript.
    pub fn wandering<'p>(&self, place: &'p Place, size: u64) -> Option<&'p Subscript> {
        let Place::Element(base, subscripts) = place else { return None };
        let (first, others) = subscripts.split_first()?;
        let wanders = first.stride.as_int() == Some(size.into())
            && self.of(&first.index) == Shape::Varying
            && self.of(&first.lower) == UNIFORM
            && self.of_address(base) == UNIFORM
            && others.iter().all(|other| self.of(&distance(other)) == UNIFORM);
        wanders.then_some(first)
    }
}

/// The variable in whose own storage `place` lies.
pub fn holder(place: &Place) -> Option<VarId> {
    match place {
        Place::Var(var) => Some(*var),
        Place::Field(base, _) | Place::Element(base, _) => holder(base),
        _ => None,
    }
}

/// The bytes that a subscript moves.
pub fn distance(Subscript { index, lower, stride }: &Subscript) -> Expr {
    (index.clone() - lower.clone()) * stride.clone()
}
