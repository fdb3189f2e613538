//! An IF whose arms each move another integer, as in a bisection or a merge, is made with no branch. It goes either way
//! as often, so a processor cannot foresee it.

use inkwell::values::BasicValue;
use inkwell::values::InstructionOpcode::Select;
use oxfort_ir::visit::{Exprs, Visit};
use oxfort_ir::{Alias, Block, Expr, Place, Stmt, VarId};

use crate::function::Body;
use crate::{expr, llvm, place};

/// What each arm assigns.
pub struct Choice<'s>([(VarId, &'s Expr); 2]);

impl<'s> Choice<'s> {
    pub fn of(b: &Body, then: &'s Block, otherwise: &'s Block) -> Option<Choice<'s>> {
        let is_shared = |var| b.unit.module.vars[var].alias != Alias::Distinct || is_lent(b, var);
        let is_cheap = |value: &Expr| expr::is_harmless(b, value) && !value.mentions(is_shared);
        let assignment = |arm: &'s Block| {
            let mut work = arm.iter().filter(|statement| !matches!(statement, Stmt::At(_)));
            match (work.next(), work.next()) {
                (Some(&Stmt::Store(Place::Var(var), ref value)), None) if value.ty().is_integer() => Some((var, value)),
                _ => None,
            }
        };
        let arms = [assignment(then)?, assignment(otherwise)?];
        let suits = |&(var, value): &(VarId, &Expr)| is_cheap(value) && is_cheap(&Place::Var(var).load(value.ty()));
        (b.simd.is_some() && arms[0].0 != arms[1].0 && arms.iter().all(suits)).then_some(Choice(arms))
    }

    pub fn make(self, b: &mut Body, condition: &Expr) {
        let (e, holds) = (b.e, expr::scalar(b, condition));
        for ((var, value), is_then) in self.0.into_iter().zip([true, false]) {
            let [new, old] = [value, &Place::Var(var).load(value.ty())].map(|it| expr::scalar(b, it));
            let chosen = if is_then { e.select(holds, new, old) } else { e.select(holds, old, new) };
            if let Some(select) = chosen.as_instruction_value().filter(|it| it.get_opcode() == Select) {
                llvm::attach(e.context, select, "unpredictable", e.context.metadata_node(&[]));
            }
            place::store(b, value.ty(), &Place::Var(var), chosen.into());
        }
    }
}

/// Both variables are stored either way, so neither may be one that an asynchronous region can reach.
fn is_lent(b: &Body, var: VarId) -> bool {
    let find = || {
        let mut lent = rustc_hash::FxHashSet::default();
        Exprs(|part: &Expr| lent.extend(if let Expr::Address(place) = part { place.root() } else { None }))
            .function(b.function);
        lent
    };
    b.lent.get_or_init(find).contains(&var)
}
