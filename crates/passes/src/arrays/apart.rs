//! Tests at run time that an assignment's operands lie apart from its target, where the analysis cannot tell. They nearly
//! always do, as with pointers or with two columns of one array.

use oxfort_ir::visit::{Exprs, Visit, VisitMut};
use oxfort_ir::{Block, Dimension, Expr, Forall, Module, Op, Place, Source, Stmt, Type, VarId, declared_in};

use super::{Direction, directions};
use crate::analysis::Context;
use crate::{fix, mutable};

/// Each takes an analysis of the whole assignment.
const MOST_OPERANDS: usize = 12;
/// A temporary for no more elements than this costs less than the test.
const FEW_ELEMENTS: i128 = 32;

pub struct Apart {
    /// Loads of the arrays that are to be tested.
    operands: Vec<Expr>,
    /// How the loops may run if those are apart.
    pub directions: Vec<Direction>,
}

impl Apart {
    pub fn of(cx: Context, forall: &Forall, before: &[Stmt]) -> Option<Apart> {
        let Source::Value(value) = &forall.source else { return None };
        let count = forall.dimensions.iter().try_fold(1_i128, |count, it| count.checked_mul(it.extent.as_int()?));
        let mut sections = Sections { forall, own: declared_in(&forall.compute), found: Vec::new() };
        // Under a mask, perhaps not even the addresses may be computed.
        let is_plain = forall.mask.is_none() && value.ty() != Type::Ptr && sections.is_even(&forall.target);
        if !is_plain || count.is_some_and(|count| count <= FEW_ELEMENTS) {
            return None;
        }
        sections.expr(value);
        let all = Some(sections.found).filter(|all| (1..=MOST_OPERANDS).contains(&all.len()))?;
        let without = |is_left_out: &dyn Fn(&Expr) -> bool| {
            let mut value = value.clone();
            Without(|load: &Expr| all.contains(load) && is_left_out(load)).expr(&mut value);
            directions(cx, &Forall { source: Source::Value(value), ..forall.clone() }, before)
        };
        without(&|_| true)?;
        let operands = Vec::from_iter(all.iter().filter(|&one| without(&|other| other != one).is_none()).cloned());
        Some(Apart { directions: without(&|load| operands.contains(load))?, operands })
    }

    /// Appends the test, and gives its outcome. The extents must be cheap to evaluate.
    pub fn test(&self, module: &mut Module, forall: &Forall, out: &mut Block) -> Expr {
        let Source::Value(value) = &forall.source else { unreachable!("only values are tested") };
        let (mut then, outcome) = (Block::new(), mutable(module, Expr::bool(false), out));
        let [low, high] = bytes(module, &forall.dimensions, &forall.target, value.ty(), &mut then);
        let mut is_apart = Expr::bool(true);
        for operand in &self.operands {
            let Expr::Load(ty, place) = operand else { unreachable!("each is a load") };
            let [start, end] = bytes(module, &forall.dimensions, place, *ty, &mut then);
            is_apart = is_apart & (end.le(low.clone()) | high.clone().le(start));
        }
        then.push(Stmt::Store(outcome.into(), is_apart));
        let has_elements = |all, dimension: &Dimension| all & dimension.extent.clone().gt(Expr::i64(0));
        out.push(Stmt::when(forall.dimensions.iter().fold(Expr::bool(true), has_elements), then));
        module.get(outcome)
    }
}

/// The lowest address of a section that is not empty, and the one after its highest.
fn bytes(module: &mut Module, dimensions: &[Dimension], element: &Place, ty: Type, out: &mut Block) -> [Expr; 2] {
    // That of the first element, or of the last along one dimension.
    let mut corner = |along: Option<VarId>| {
        let mut address = element.clone().address();
        Corner { dimensions, along }.expr(&mut address);
        fix(module, address.convert(Type::I64), out)
    };
    let first = corner(None);
    dimensions.iter().fold([first.clone(), first.clone() + Expr::size(ty.size())], |[low, high], dimension| {
        let reach = corner(Some(dimension.index)) - first.clone();
        [low + reach.clone().min(Expr::i64(0)), high + reach.max(Expr::i64(0))]
    })
}

struct Corner<'a> {
    dimensions: &'a [Dimension],
    along: Option<VarId>,
}

impl VisitMut for Corner<'_> {
    fn expr(&mut self, expr: &mut Expr) {
        match self.dimensions.iter().find(|dimension| expr.as_var() == Some(dimension.index)) {
            Some(dimension) if self.along == Some(dimension.index) => *expr = dimension.extent.clone() - Expr::i64(1),
            Some(_) => *expr = Expr::i64(0),
            None => self.walk_expr(expr),
        }
    }
}

/// Finds the loads that every element makes, and whose addresses move evenly.
struct Sections<'a> {
    forall: &'a Forall,
    own: Vec<VarId>,
    found: Vec<Expr>,
}

impl Sections<'_> {
    fn is_index(&self, var: VarId) -> bool {
        self.forall.dimensions.iter().any(|dimension| dimension.index == var)
    }

    fn stays(&self, value: &Expr) -> bool {
        !value.mentions(|var| self.is_index(var) || self.own.contains(&var))
    }

    fn is_linear(&self, index: &Expr) -> bool {
        match index {
            _ if self.stays(index) => true,
            Expr::Op(Op::Add | Op::Sub | Op::Neg, _, operands) => operands.iter().all(|it| self.is_linear(it)),
            Expr::Op(Op::Mul, _, factors) => {
                factors.iter().all(|it| self.is_linear(it)) && factors.iter().any(|it| self.stays(it))
            }
            _ => index.as_var().is_some_and(|var| self.is_index(var)),
        }
    }

    fn is_even(&self, place: &Place) -> bool {
        match place {
            Place::Field(whole, _) => self.is_even(whole),
            Place::Element(whole, subscripts) => {
                self.is_even(whole)
                    && subscripts
                        .iter()
                        .all(|it| self.is_linear(&it.index) && self.stays(&it.lower) && self.stays(&it.stride))
            }
            _ => self.stays(&place.clone().address()),
        }
    }
}

impl Visit for Sections<'_> {
    fn expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Load(_, place) if !self.stays(expr) && self.is_even(place) && !self.found.contains(expr) => {
                self.found.push(expr.clone());
            }
            Expr::Op(Op::Select, _, operands) => self.expr(&operands[0]),
            Expr::Op(..) => self.walk_expr(expr),
            _ => {}
        }
    }
}

/// For the analysis alone, replaces some loads by all that their addresses need.
struct Without<F>(F);

impl<F: Fn(&Expr) -> bool> VisitMut for Without<F> {
    fn expr(&mut self, expr: &mut Expr) {
        match &*expr {
            Expr::Load(ty, place) if (self.0)(expr) => {
                let mut needed = vec![Expr::zero(*ty)];
                Exprs(|part: &Expr| needed.extend(matches!(part, Expr::Load(..)).then(|| part.clone()))).place(place);
                *expr = Expr::Op(Op::Max, *ty, needed);
            }
            Expr::Op(..) => self.walk_expr(expr),
            _ => {}
        }
    }
}
