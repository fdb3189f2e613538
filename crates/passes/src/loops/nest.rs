//! Perfect loop nests.

use oxfort_ir::{Loop, Stmt};

pub fn is_idle(stmt: &Stmt) -> bool {
    matches!(stmt, Stmt::Declare(_) | Stmt::At(_))
}

/// The loop that is all of the body.
pub fn inner(outer: &Loop) -> Option<&Loop> {
    let mut work = outer.body.iter().filter(|stmt| !is_idle(stmt));
    if let (Some(Stmt::Loop(inner)), None) = (work.next(), work.next()) { Some(inner) } else { None }
}

pub fn inner_mut(outer: &mut Loop) -> Option<&mut Loop> {
    inner(outer)?;
    outer.body.iter_mut().find_map(|stmt| if let Stmt::Loop(inner) = stmt { Some(&mut **inner) } else { None })
}

/// From the outside in.
pub fn levels(nest: &Loop) -> impl Iterator<Item = &Loop> {
    std::iter::successors(Some(nest), |outer| inner(outer))
}

pub fn innermost(nest: &Loop) -> &Loop {
    inner(nest).map_or(nest, innermost)
}

pub fn innermost_mut(nest: &mut Loop) -> &mut Loop {
    if inner(nest).is_none() {
        return nest;
    }
    innermost_mut(inner_mut(nest).expect("it was just found"))
}
