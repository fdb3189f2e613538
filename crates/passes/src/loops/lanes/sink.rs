//! Moves stores to where lanes need no mask for them, or need it less often. Before AVX-512, a masked store is slow.

use oxfort_ir::visit::{each_stmt, rewrite};
use oxfort_ir::{Block, Expr, Loop, Module, Place, Stmt, Type, VarId, declared_in, exits};

use crate::analysis::{Facts, Nest};
use crate::loops::Changes;

pub fn stores(module: &mut Module, facts: &Facts, body: &mut Block) {
    out_of_branches(module, body);
    for stmt in std::mem::take(body) {
        match stmt {
            Stmt::Loop(inner) if exits(&inner.body).is_empty() => out_of_loop(module, facts, *inner, body),
            other => body.push(other),
        }
    }
}

/// A loop that only notes its finding in an element, as a search does, stores that once at its end.
fn out_of_loop(module: &mut Module, facts: &Facts, mut inner: Loop, out: &mut Block) {
    let mut targets = Vec::new();
    each_stmt(&inner.body, &mut |stmt| {
        if let Stmt::If { then, .. } = stmt {
            targets.extend(then.iter().filter_map(stored_element));
        }
    });
    let cx = facts.with(&module.vars);
    let changes = (!targets.is_empty()).then(|| Changes::of(cx, &inner));
    let stays = |index: &Expr| changes.as_ref().is_some_and(|changes| changes.spare_all(cx, index, |_| false));
    let own = declared_in(&inner.body);
    targets.retain(|(place, _)| {
        let Place::Element(array, subscripts) = place else { return false };
        let is_element = |part: &Place| matches!(part, Place::Element(..));
        let is_whole =
            array.root().is_some() && !std::iter::successors(Some(&**array), |it| it.parent()).any(is_element);
        is_whole && subscripts.iter().all(|it| stays(&it.index)) && !mentions_any(place, &own)
    });
    let mut after = Block::new();
    if let Some((place, ty)) = targets.pop() {
        let (value, is_set, mut body) = (module.scalar(ty), module.scalar(Type::Bool), inner.body.clone());
        let mark = |is| Stmt::Store(is_set.into(), Expr::bool(is));
        rewrite(&mut body, &mut |stmt, out| match stmt {
            Stmt::Store(to, new) if to == place && new.ty() == ty => {
                out.extend([Stmt::Store(value.into(), new), mark(true)])
            }
            other => out.push(other),
        });
        let cx = facts.with(&module.vars);
        if !Nest::roughly(cx, &body).may_touch(cx, &place, ty) {
            inner.body = body;
            out.extend([Stmt::Declare(value), Stmt::Declare(is_set), mark(false)]);
            after.push(Stmt::when(module.get(is_set), vec![Stmt::Store(place, module.get(value))]));
        }
    }
    out.extend([inner.into()].into_iter().chain(after));
}

/// Both branches of an IF often end by storing the same element.
fn out_of_branches(module: &mut Module, body: &mut Block) {
    rewrite(body, &mut |mut stmt, out| {
        let Stmt::If { then, otherwise, .. } = &mut stmt else { return out.push(stmt) };
        let Some((place, ty)) = last_store(then).filter(|it| last_store(otherwise).as_ref() == Some(it)) else {
            return out.push(stmt);
        };
        let value = module.scalar(ty);
        for branch in [then, otherwise] {
            if let Some(Stmt::Store(to, _)) = branch.last_mut() {
                *to = value.into();
            }
        }
        out.extend([Stmt::Declare(value), stmt, Stmt::Store(place, module.get(value))]);
    });
}

/// The element that a block ends by storing, if that can be named after the block too.
fn last_store(block: &Block) -> Option<(Place, Type)> {
    stored_element(block.last()?).filter(|(place, _)| !mentions_any(place, &declared_in(block)))
}

fn stored_element(stmt: &Stmt) -> Option<(Place, Type)> {
    if let Stmt::Store(place @ Place::Element(..), value) = stmt { Some((place.clone(), value.ty())) } else { None }
}

fn mentions_any(place: &Place, vars: &[VarId]) -> bool {
    place.clone().address().mentions(|var| vars.contains(&var))
}
