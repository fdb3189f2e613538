//! Tightly nested loops.

use oxfort_ir::acc::{LoopDirective, LoopMode};
use oxfort_ir::visit::any_stmt;
use oxfort_ir::{Loop, Stmt};

/// The loop that is all of `counted`'s body but for declarations, if its bounds are the same in each iteration.
pub fn tight_inner(counted: &Loop) -> Option<&Loop> {
    let mut rest = counted.body.iter().filter(|stmt| !matches!(stmt, Stmt::Declare(_) | Stmt::At(_)));
    let (Some(Stmt::Loop(inner)), None) = (rest.next(), rest.next()) else { return None };
    let is_rectangular =
        [&inner.first, &inner.last, &inner.step].iter().all(|it| !it.mentions(|var| var == counted.index));
    is_rectangular.then_some(inner)
}

/// The first loop directly in `counted`'s body, which is the next of those that a directive is associated with.
pub fn associated(counted: &mut Loop) -> Option<&mut Loop> {
    counted.body.iter_mut().find_map(|stmt| if let Stmt::Loop(inner) = stmt { Some(&mut **inner) } else { None })
}

pub fn is_parallel(counted: &Loop) -> bool {
    counted.directive.as_ref().is_some_and(|directive| directive.mode == LoopMode::Independent)
}

/// Whether any loop directive in `block` passes `test`.
pub fn any_directive(block: &[Stmt], test: impl Fn(&LoopDirective) -> bool) -> bool {
    any_stmt(block, &mut |stmt| matches!(stmt, Stmt::Loop(counted) if counted.directive.as_deref().is_some_and(&test)))
}
