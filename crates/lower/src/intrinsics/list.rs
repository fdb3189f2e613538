//! Lists of extents or indices, by a position that may be known only at run time. It counts from 0.

use oxfort_ir::Expr;

pub fn get(items: &[Expr], position: &Expr) -> Expr {
    let numbered = items.iter().enumerate().rev();
    let choose =
        |rest, (i, item): (usize, &Expr)| position.clone().equals(Expr::size(i as u64)).select(item.clone(), rest);
    numbered.fold(items.last().cloned().unwrap_or(Expr::i64(0)), choose)
}

pub fn without(items: &[Expr], position: &Expr) -> Vec<Expr> {
    let item = |(pair, i): (&[Expr], i64)| Expr::i64(i).lt(position.clone()).select(pair[0].clone(), pair[1].clone());
    items.windows(2).zip(0..).map(item).collect()
}

pub fn with(items: &[Expr], position: &Expr, new: &Expr) -> Vec<Expr> {
    let old = |i: Option<usize>| i.and_then(|i| items.get(i)).unwrap_or(new).clone();
    let item = |i: usize| {
        let here = || Expr::size(i as u64);
        let moved = here().gt(position.clone()).select(old(i.checked_sub(1)), new.clone());
        here().lt(position.clone()).select(old(Some(i)), moved)
    };
    (0..=items.len()).map(item).collect()
}
