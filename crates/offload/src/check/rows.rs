//! Checks the evenly spaced accesses of an innermost loop all at once, before it, if its iterations provably never meet.
//! The loop keeps a second version, for when the library has a doubt.

use oxfort_ir::visit::{Visit, VisitMut, any_stmt};
use oxfort_ir::{Alias, Block, Expr, Location, Loop, Module, Op, Place, Stmt, Type, VarId, declared_in};
use oxfort_passes::analysis::Nest;
use oxfort_passes::analysis::scalars::{self, VarSet};
use oxfort_passes::duplicate;
use oxfort_passes::{fix, mutable};

use super::accesses::{Accesses, Role};
use super::is_call;
use super::sites::flag;
use crate::launch::call_value;

/// Of the library's `Row`, whose second word is the address and whose third is the stride.
const ROW_WORDS: u64 = 5;
const FEWEST_ITERATIONS: i64 = 3;
/// Reads of what a kernel does not change are quick one by one too.
const FEWEST_READING_ITERATIONS: i64 = 16;

/// Tells which variables a kernel cannot change, under any name.
pub struct Unchanged(Option<VarSet>);

impl Unchanged {
    pub fn of(role: Role, body: &Block) -> Unchanged {
        let mut changed = Changes { vars: VarSet::new() };
        changed.block(body);
        Unchanged((role == Role::Kernel).then_some(changed.vars))
    }

    pub fn holds(&self, module: &Module, place: &Place) -> bool {
        let is_spared = |var: VarId| {
            module.vars[var].alias == Alias::Distinct && self.0.as_ref().is_some_and(|it| !it.contains(&var))
        };
        place.root().is_some_and(is_spared)
    }
}

struct Changes {
    vars: VarSet,
}

impl Visit for Changes {
    fn target(&mut self, place: &Place) {
        self.vars.extend(place.root());
        self.place(place);
    }

    fn expr(&mut self, expr: &Expr) {
        if let Expr::Address(place) = expr { self.target(place) } else { self.walk_expr(expr) }
    }

    fn stmt(&mut self, stmt: &Stmt) {
        if let Stmt::Bind(var, Expr::Address(_)) = stmt {
            self.vars.insert(*var);
        }
        self.walk_stmt(stmt);
    }
}

/// An access that every iteration makes.
struct Row {
    place: Place,
    ty: Type,
    writes: bool,
    at: Location,
}

struct Survey<'a, 'b> {
    accesses: &'a Accesses<'b>,
    index: VarId,
    /// The other variables that differ between iterations.
    varying: VarSet,
    at: Location,
    rows: Vec<Row>,
}

impl Survey<'_, '_> {
    fn is_invariant(&self, expr: &Expr) -> bool {
        !expr.mentions(|var| var == self.index || self.varying.contains(&var))
    }

    fn is_linear(&self, expr: &Expr) -> bool {
        match expr {
            _ if self.is_invariant(expr) || expr.as_var() == Some(self.index) => true,
            Expr::Op(Op::Add | Op::Sub | Op::Neg | Op::Convert, ty, operands) => {
                ty.is_integer() && operands.iter().all(|it| it.ty().is_integer() && self.is_linear(it))
            }
            Expr::Op(Op::Mul, _, operands) => {
                (0..2).any(|it| self.is_invariant(&operands[it]) && self.is_linear(&operands[1 - it]))
            }
            _ => false,
        }
    }

    fn is_even(&self, place: &Place) -> bool {
        match place {
            Place::Field(whole, _) => self.is_even(whole),
            Place::Element(array, subscripts) => {
                let suits = |it: &oxfort_ir::Subscript| {
                    self.is_linear(&it.index) && self.is_invariant(&it.lower) && self.is_invariant(&it.stride)
                };
                self.is_even(array) && subscripts.iter().all(suits)
            }
            _ => self.is_invariant(&Expr::Address(Box::new(place.clone()))),
        }
    }

    fn access(&mut self, place: &Place, ty: Type, writes: bool) {
        // To read what the iteration has read or written before is nothing new.
        let is_known = self.rows.iter().any(|row| row.place == *place && (row.writes || !writes));
        if !is_known && self.accesses.is_checked(place) && self.is_even(place) {
            self.rows.push(Row { place: place.clone(), ty, writes, at: self.at.clone() });
        }
    }

    fn reads(&mut self, expr: &Expr) {
        match expr {
            Expr::Load(ty, place) => {
                if let (Place::Element(_, subscripts), false) = (&**place, self.is_even(place)) {
                    subscripts.iter().for_each(|it| self.reads(&it.index));
                }
                self.access(place, *ty, false);
            }
            Expr::Op(Op::Select, _, operands) => self.reads(&operands[0]),
            Expr::Op(_, _, operands) => operands.iter().for_each(|it| self.reads(it)),
            _ => {}
        }
    }

    /// Gives the number of statements that every iteration runs whole.
    fn run(&mut self, body: &Block) -> usize {
        for (position, stmt) in body.iter().enumerate() {
            match stmt {
                Stmt::At(at) => self.at = at.clone(),
                Stmt::Declare(_) => {}
                Stmt::Let(_, value) => self.reads(value),
                Stmt::Store(place, value) => {
                    self.reads(value);
                    self.access(place, value.ty(), true);
                }
                _ => return position,
            }
        }
        body.len()
    }
}

struct Substitute(VarId, Expr);

impl VisitMut for Substitute {
    fn expr(&mut self, expr: &mut Expr) {
        if expr.as_var() == Some(self.0) { *expr = self.1.clone() } else { self.walk_expr(expr) }
    }
}

/// The body without the call that starts each iteration, its rows, and the number of statements that they cover.
fn plan(accesses: &Accesses, counted: &Loop) -> Option<(Block, Vec<Row>, usize)> {
    if any_stmt(&counted.body, &mut |stmt| {
        matches!(stmt, Stmt::Loop(_) | Stmt::Repeat(_) | Stmt::Goto(_) | Stmt::Atomic(_))
    }) {
        return None;
    }
    let mut bare = counted.clone();
    bare.body.retain(|stmt| !is_call(stmt, "next"));
    let cx = accesses.scope.facts.with(&accesses.module.vars);
    let nest = Nest::of_loop(cx, &bare, &[]);
    let is_register = |var: VarId| cx.vars[var].scalar().is_some() && !accesses.is_checked(&var.into());
    if nest.is_ordered || nest.conflicts(cx.vars, is_register).next().is_some() {
        return None;
    }
    let changed =
        scalars::usage(cx, &bare.body).into_iter().filter(|(_, usage)| usage.may_change()).map(|(var, _)| var);
    let varying = changed.chain(declared_in(&bare.body)).collect();
    let mut survey = Survey { accesses, index: counted.index, varying, at: accesses.at.clone(), rows: Vec::new() };
    let covered = survey.run(&bare.body);
    (!survey.rows.is_empty()).then_some((bare.body, survey.rows, covered))
}

/// Instruments a loop whose bounds have been evaluated.
pub fn counted(accesses: &mut Accesses, counted: Loop, out: &mut Block) {
    let Some((mut fast, rows, covered)) = plan(accesses, &counted) else {
        let body = accesses.block(counted.body);
        return out.push(Loop { body, ..counted }.into());
    };
    let careful = duplicate(accesses.module, &counted.body);
    let table = accesses.module.bytes(8 * ROW_WORDS * rows.len() as u64, 8);
    let word = |row: usize, position: u64| Place::Var(table).field(8 * (ROW_WORDS * row as u64 + position));
    let trips = fix(accesses.module, counted.trips(), out);
    let is_clear = mutable(accesses.module, Expr::i32(0), out);
    let (mut ask, start) = (Block::new(), accesses.at.clone());
    for (number, row) in rows.iter().enumerate() {
        accesses.at = row.at.clone();
        let mut address = accesses.place(&row.place, &mut ask).address();
        let mut next = address.clone();
        Substitute(counted.index, counted.first.clone()).expr(&mut address);
        Substitute(counted.index, counted.first.clone() + counted.step.clone()).expr(&mut next);
        let stride = next.convert(Type::I64) - address.clone().convert(Type::I64);
        let site = accesses.site(&row.place, Some(row.ty), if row.writes { flag::WRITES } else { 0 });
        let words = [site, address, stride];
        ask.extend((0..).zip(words).map(|(position, value)| Stmt::Store(word(number, position), value)));
    }
    let args = vec![Place::Var(table).address(), Expr::size(rows.len() as u64), trips.clone()];
    let answer = call_value(accesses.module, "oxf_check_rows", args, Type::I32, &mut ask);
    ask.push(Stmt::Store(is_clear.into(), answer));
    let only_reads = rows.iter().all(|row| !row.writes && accesses.is_read_only(&row.place, 0));
    let fewest = Expr::i64(if only_reads { FEWEST_READING_ITERATIONS } else { FEWEST_ITERATIONS });
    out.extend([Stmt::Declare(table), Stmt::when(trips.ge(fewest), ask)]);

    let mut then = Block::new();
    let done = mutable(accesses.module, Expr::i64(0), &mut then);
    for (number, row) in rows.into_iter().enumerate() {
        let first = fix(accesses.module, word(number, 1).load(Type::Ptr), &mut then);
        let stride = fix(accesses.module, word(number, 2).load(Type::I64), &mut then);
        accesses.direct.insert(row.place, first.offset(accesses.module.get(done) * stride).deref());
    }
    let rest = fast.split_off(covered);
    accesses.at = start.clone();
    let mut body = accesses.block(fast);
    accesses.direct.clear();
    body.extend(accesses.block(rest));
    body.push(Stmt::Store(done.into(), accesses.module.get(done) + Expr::i64(1)));
    accesses.at = start;
    let otherwise = vec![Loop { body: accesses.block(careful), ..counted.clone() }.into()];
    then.push(Loop { body, ..counted }.into());
    out.push(Stmt::If { condition: accesses.module.get(is_clear).convert(Type::Bool), then, otherwise });
}
