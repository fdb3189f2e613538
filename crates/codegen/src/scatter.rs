//! Finds the loops that LLVM's vectoriser would get wrong.
//!
//! LLVM 22 takes all stores through one pointer value for one access, and finds no dependence in that. Given
//! `t(list(i)) = x; if (c) t(list(i)) = y`, it makes the first store for several iterations before it makes the second,
//! although they may choose the same element. So a loop that may store twice to such a place is not offered to it.

use oxfort_ir::visit::{Visit, each_stmt};
use oxfort_ir::{Alias, Arg, Expr, Function, Loop, Op, Place, Returned, Stmt, Symbol, Type, VarId, Variables};
use rustc_hash::{FxHashMap, FxHashSet};

/// Calls that nest deeper than this are seldom all inlined.
const INLINED_DEPTH: usize = 3;

/// How a value changes from one iteration to the next.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Motion {
    Fixed,
    /// It never comes back to an earlier value.
    Steady,
    Erratic,
}

pub struct Scatters<'a> {
    vars: &'a Variables,
    /// For each function that may be inlined, whether it may write each argument.
    outputs: FxHashMap<&'a Symbol, Vec<bool>>,
    /// Those that would then make a loop such a one.
    callees: FxHashSet<&'a Symbol>,
}

impl<'a> Scatters<'a> {
    pub fn new(vars: &'a Variables, functions: impl Iterator<Item = &'a Function>) -> Scatters<'a> {
        let mut others = Vec::from_iter(functions);
        let outputs = |function: &Function| {
            let Written(written) = Written::of(&function.body);
            function.params.iter().map(|param| written.contains_key(&(Some(param.var()), false))).collect()
        };
        let outputs = others.iter().map(|&function| (&function.symbol, outputs(function))).collect();
        let mut scatters = Scatters { vars, outputs, callees: FxHashSet::default() };
        for _ in 0..INLINED_DEPTH {
            let found = Vec::from_iter(others.extract_if(.., |it| scatters.survey(&it.body, None, Motion::Erratic)));
            if found.is_empty() {
                break;
            }
            scatters.callees.extend(found.into_iter().map(|function| &function.symbol));
        }
        scatters
    }

    /// Of the body of a loop, which may have an index.
    pub fn repeat_in(&self, body: &[Stmt], index: Option<VarId>) -> bool {
        self.survey(body, index, Motion::Fixed)
    }

    fn survey(&self, body: &[Stmt], index: Option<VarId>, outside: Motion) -> bool {
        let Written(mut written) = Written::of(body);
        written.extend(index.map(|index| ((Some(index), false), Motion::Steady)));
        let mut bound = FxHashMap::default();
        each_stmt(body, &mut |stmt| {
            if let Stmt::Bind(var, Expr::Address(place)) = stmt {
                bound.insert(*var, &**place);
            }
        });
        let (known, inner, seen) = Default::default();
        Survey { scatters: self, outside, written, bound, known, inner, seen }.finds(body)
    }
}

/// A variable, or `None` for what pointers lead to, and whether it is what that owns and not its descriptor.
type Storage = (Option<VarId>, bool);

fn storage(place: &Place) -> Storage {
    (place.root(), std::iter::successors(Some(place), |it| it.parent()).any(|it| matches!(it, Place::Owned(_))))
}

/// What some code writes. The variables that it only counts with are steady.
struct Written(FxHashMap<Storage, Motion>);

impl Written {
    fn of(body: &[Stmt]) -> Written {
        let mut written = Written(FxHashMap::default());
        body.iter().for_each(|stmt| written.stmt(stmt));
        written
    }
}

impl Visit for Written {
    fn target(&mut self, place: &Place) {
        self.0.insert(storage(place), Motion::Erratic);
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Store(Place::Var(var), Expr::Op(Op::Add | Op::Sub, _, operands))
                if operands[0].as_var() == Some(*var) && operands[1].as_int().is_some() =>
            {
                self.0.entry((Some(*var), false)).or_insert(Motion::Steady);
            }
            Stmt::Let(var, _) | Stmt::Bind(var, _) => self.target(&(*var).into()),
            Stmt::Loop(counted) => {
                self.target(&counted.index.into());
                self.block(&counted.body);
            }
            _ => {
                lent(stmt).for_each(|(_, place)| self.target(place));
                self.walk_stmt(stmt);
            }
        }
    }

    fn expr(&mut self, _: &Expr) {}
}

/// What a call may write through its arguments, by position.
fn lent(stmt: &Stmt) -> impl Iterator<Item = (usize, &Place)> {
    let args = match stmt {
        Stmt::Call(call) if !call.pure || !matches!(call.result, Returned::Value(..)) => &call.args[..],
        _ => &[],
    };
    args.iter().enumerate().filter_map(|(position, arg)| match arg {
        Arg::Value(Expr::Address(place)) => Some((position, &**place)),
        _ => None,
    })
}

/// Two places can have one pointer only if they agree in their variable, offsets and constant subscripts. Storage that
/// has other names has `None`, which is like any.
type Likeness = Option<(VarId, Vec<Option<i128>>)>;

struct Survey<'a> {
    scatters: &'a Scatters<'a>,
    /// Of what the code does not write.
    outside: Motion,
    written: FxHashMap<Storage, Motion>,
    /// The places that have second names.
    bound: FxHashMap<VarId, &'a Place>,
    /// Of the variables that are sure to have been set on the way here, the latest last.
    known: Vec<(VarId, Motion)>,
    /// The indices of the inner loops around this point, which LLVM may unroll.
    inner: Vec<VarId>,
    /// The erratic places that are written.
    seen: FxHashSet<Likeness>,
}

impl Survey<'_> {
    fn finds(&mut self, block: &[Stmt]) -> bool {
        /// Forgetting a definition only makes a variable erratic.
        const MOST_KNOWN: usize = 256;
        let outer = self.known.len();
        let found = block.iter().any(|stmt| {
            if matches!(stmt, Stmt::Label(_)) || self.known.len() > outer + MOST_KNOWN {
                self.forget(outer);
            }
            self.finds_in(stmt)
        });
        self.forget(outer);
        found
    }

    /// The definitions after the first `count` may or may not have been made.
    fn forget(&mut self, count: usize) {
        let set = FxHashSet::from_iter(self.known.drain(count..).map(|(var, _)| var));
        self.known.iter_mut().filter(|(var, _)| set.contains(var)).for_each(|(_, motion)| *motion = Motion::Erratic);
    }

    fn finds_in(&mut self, stmt: &Stmt) -> bool {
        match stmt {
            Stmt::Store(Place::Var(var), value) | Stmt::Let(var, value) if !self.bound.contains_key(var) => {
                if self.written.get(&(Some(*var), false)) != Some(&Motion::Steady) {
                    self.known.push((*var, self.motion(value)));
                }
                false
            }
            Stmt::Store(place, _) | Stmt::Copy { to: place, .. } => {
                let Some(likeness) = self.erratic(place) else { return false };
                let address = place.clone().address();
                let may_be_seen = if likeness.is_none() { !self.seen.is_empty() } else { self.seen.contains(&None) };
                self.inner.iter().any(|&index| !address.mentions(|var| var == index))
                    || may_be_seen
                    || !self.seen.insert(likeness)
            }
            Stmt::Call(call) => {
                let set = lent(stmt).map(|(_, place)| place).chain(call.result.place()).filter_map(Place::root);
                self.known.extend(set.map(|var| (var, Motion::Erratic)));
                let Expr::Symbol(callee) = &call.callee else { return false };
                let is_output =
                    |at: usize| self.scatters.outputs.get(callee).is_some_and(|all| all.get(at) == Some(&true));
                self.scatters.callees.contains(callee)
                    || lent(stmt).any(|(at, place)| is_output(at) && self.erratic(place).is_some())
            }
            Stmt::Loop(counted) => {
                let Loop { index, first, body, .. } = &**counted;
                let motion = if self.outside == Motion::Fixed { self.motion(first) } else { Motion::Fixed };
                self.known.push((*index, motion));
                self.inner.push(*index);
                let found = self.finds(body);
                self.inner.pop();
                found
            }
            _ => stmt.blocks().any(|block| self.finds(block)),
        }
    }

    fn motion(&self, value: &Expr) -> Motion {
        let fixed_or_erratic = |motion| if motion == Motion::Fixed { motion } else { Motion::Erratic };
        match value {
            Expr::Int(..) | Expr::Real(..) | Expr::Symbol(_) => Motion::Fixed,
            Expr::Load(ty, place) => match (&**place, self.written.get(&storage(place))) {
                (Place::Var(var), _) if let Some(known) = self.known.iter().rfind(|it| it.0 == *var) => known.1,
                (Place::Var(_), Some(&motion)) => motion,
                (_, Some(_)) => Motion::Erratic,
                // An address or a bound says where an argument is, which is for the caller to judge.
                (read, None) if matches!((read, ty), (_, Type::Ptr) | (Place::Field(..), Type::I64)) => {
                    fixed_or_erratic(self.of_place(place))
                }
                (_, None) => fixed_or_erratic(self.of_place(place)).max(self.outside),
            },
            Expr::Address(place) => self.of_place(place),
            Expr::Op(op, ty, operands) => {
                let most = operands.iter().map(|operand| self.motion(operand)).max().unwrap_or(Motion::Fixed);
                let is_linear = match op {
                    Op::Mul => operands.iter().any(|operand| operand.as_int().is_some()),
                    _ => matches!(op, Op::Add | Op::Sub | Op::Neg | Op::Convert | Op::Paren),
                };
                if is_linear && ty.is_integer() { most } else { fixed_or_erratic(most) }
            }
        }
    }

    /// One steady subscript keeps the iterations apart.
    fn of_place(&self, place: &Place) -> Motion {
        match place {
            Place::Var(var) => self.bound.get(var).map_or(Motion::Fixed, |named| self.of_place(named)),
            Place::Field(whole, _) | Place::Owned(whole) => self.of_place(whole),
            Place::Element(array, subscripts) => {
                let motions = subscripts.iter().map(|it| self.motion(&it.index)).chain([self.of_place(array)]);
                motions.max_by_key(|&motion| (motion == Motion::Steady, motion)).unwrap_or(Motion::Fixed)
            }
            Place::Pointee(address) | Place::Deref(address) => self.motion(address),
        }
    }

    fn erratic(&self, place: &Place) -> Option<Likeness> {
        (self.of_place(place) == Motion::Erratic).then(|| self.likeness(place))
    }

    fn likeness(&self, place: &Place) -> Likeness {
        let mut likeness = match (place, place.parent()) {
            (Place::Var(var), _) if let Some(named) = self.bound.get(var) => {
                return self.likeness(named);
            }
            (_, Some(parent)) => self.likeness(parent)?,
            _ => (place.root().filter(|&var| self.scatters.vars[var].alias == Alias::Distinct)?, Vec::new()),
        };
        match place {
            Place::Field(_, offset) => likeness.1.push(Some((*offset).into())),
            Place::Element(_, subscripts) => likeness.1.extend(subscripts.iter().map(|it| it.index.as_int())),
            _ => {}
        }
        Some(likeness)
    }
}
