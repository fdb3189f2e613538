//! Makes a scalar of a temporary array that only one fused nest uses, such as the mask of a WHERE construct.

use oxfort_ir::visit::{Visit, VisitMut};
use oxfort_ir::{Block, Expr, Loop, Module, Place, Stmt, Type, VarId};

use super::MOST_BETWEEN;
use crate::loops::nest::innermost_mut;

/// Takes out of the end of `before` the temporaries that the nest no longer needs, and gives them. `is_own` tells
/// whether the nest's statements have all the uses of one.
pub fn temporaries(module: &mut Module, nest: &mut Loop, before: &mut Block, is_own: impl Fn(VarId) -> bool) -> Block {
    let quiet = before.iter().rev().take(MOST_BETWEEN).take_while(|stmt| stmt.is_quiet()).count();
    let body = &mut innermost_mut(nest).body;
    let contracts = |stmt: &mut Stmt| match *stmt {
        Stmt::Temporary(var, _) if is_own(var) => contract(module, var, body),
        _ => false,
    };
    let start = before.len() - quiet;
    before.extract_if(start.., contracts).collect()
}

/// The iterations are independent, so none reads what another has stored.
fn contract(module: &mut Module, var: VarId, body: &mut Block) -> bool {
    let first_store = body.iter().enumerate().find_map(|(position, stmt)| match stmt {
        Stmt::Store(place, value) if place.root() == Some(var) => Some((position, place.clone(), value.ty())),
        _ => None,
    });
    let Some((position, element @ Place::Element(..), ty)) = first_store else { return false };
    if super::mentions(&body[..position]).contains_key(&var) {
        return false;
    }
    let (scalar, mut changed) = (module.scalar(ty), body.clone());
    Replace { element, ty, scalar }.block(&mut changed);
    let mut is_left = false;
    oxfort_ir::visit::Vars(|other| is_left |= other == var).block(&changed);
    if !is_left {
        changed.insert(0, Stmt::Declare(scalar));
        *body = changed;
    }
    !is_left
}

struct Replace {
    element: Place,
    ty: Type,
    scalar: VarId,
}

impl VisitMut for Replace {
    fn expr(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Load(ty, place) if *ty == self.ty && **place == self.element => **place = self.scalar.into(),
            _ => self.walk_expr(expr),
        }
    }

    fn stmt(&mut self, stmt: &mut Stmt) {
        if let Stmt::Store(place, value) = stmt
            && value.ty() == self.ty
            && *place == self.element
        {
            *place = self.scalar.into();
        }
        self.walk_stmt(stmt);
    }
}
