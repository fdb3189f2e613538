//! Makes one region of neighbours that are each one loop nest with the same schedule. That saves a launch, and the
//! second nest finds its data in registers.

use oxfort_ir::acc::{Compute, ComputeKind, LoopDirective};
use oxfort_ir::{Loop, Stmt};
use oxfort_passes::analysis::{Context, scalars};
use oxfort_passes::fuse::Kind;
use oxfort_passes::nest::{inner, inner_mut};

pub struct Regions;

impl Kind for Regions {
    fn nest<'a>(&self, stmt: &'a Stmt) -> Option<&'a Loop> {
        let Stmt::Compute(region) = stmt else { return None };
        let (Stmt::Loop(nest), rest) = region.body.split_last()? else { return None };
        let is_plain = region.kind == ComputeKind::Parallel
            && region.condition.is_none()
            && region.num_gangs.is_empty()
            && rest.iter().all(|stmt| matches!(stmt, Stmt::At(_)))
            && nest.directive.as_ref().is_some_and(|directive| directive.gang.is_some());
        is_plain.then_some(nest)
    }

    fn join(&self, cx: Context, first: &Stmt, second: &Stmt, mut fused: Loop) -> Option<Stmt> {
        add_directives(&mut fused, self.nest(second)?)?;
        let (Stmt::Compute(first), Stmt::Compute(second)) = (first, second) else { return None };
        if shares_a_private(cx, first, second) || shares_a_private(cx, second, first) {
            return None;
        }
        let mut both = Compute::new(ComputeKind::Parallel, first.at.clone(), first.body.clone());
        *both.body.last_mut()? = fused.into();
        both.data = [&first.data[..], &second.data[..]].concat();
        both.reductions = [&first.reductions[..], &second.reductions[..]].concat();
        Some(Stmt::Compute(Box::new(both)))
    }
}

/// Whether one region's clauses list a scalar of which the other changes a private copy.
fn shares_a_private(cx: Context, one: &Compute, other: &Compute) -> bool {
    let lists = |region: &Compute, var| region.data.iter().any(|item| item.place.root() == Some(var));
    let mut changed = scalars::usage(cx, &other.body).into_iter().filter(|(_, usage)| usage.may_change());
    changed.any(|(var, _)| lists(one, var) && !lists(other, var))
}

/// Gives the fused nest, which has the first one's directives, the reductions of the second, if the schedules agree.
fn add_directives(fused: &mut Loop, second: &Loop) -> Option<()> {
    match (fused.directive.as_deref_mut(), second.directive.as_deref()) {
        (None, None) => {}
        (Some(own), Some(other)) => {
            let like_own = LoopDirective { at: own.at.clone(), reductions: own.reductions.clone(), ..other.clone() };
            (like_own == *own && own.chunk.is_none()).then_some(())?;
            own.reductions.extend(other.reductions.iter().cloned());
        }
        _ => return None,
    }
    inner_mut(fused).zip(inner(second)).map_or(Some(()), |(own, other)| add_directives(own, other))
}
