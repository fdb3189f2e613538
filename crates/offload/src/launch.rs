//! What a launch needs on any target.

use oxfort_ir::acc::Compute;
use oxfort_ir::visit::{Exprs, Visit};
use oxfort_ir::{
    Block, Content, Expr, Global, Linkage, Location, Loop, Module, Op, Piece, Place, Returned, Space, Stmt, Symbol,
    Type,
};
use oxfort_passes::analysis::scalars::VarSet;

use crate::nest;

/// The name of a region in profiles.
pub fn site(module: &mut Module, at: &Location) -> Expr {
    c_string(module, &format!("{}:{}", at.file, at.line))
}

/// Runs `body` as one entry of the profile.
pub fn profiled(module: &mut Module, at: &Location, body: Block) -> [Stmt; 2] {
    let cleanup = vec![Stmt::call("oxf_acc_end", Vec::new(), Returned::Nothing)];
    [Stmt::call("oxf_acc_begin", vec![site(module, at)], Returned::Nothing), Stmt::Scope { body, cleanup }]
}

/// Calls a function, and gives its result.
pub fn call_value(module: &mut Module, callee: &str, args: Vec<Expr>, ty: Type, out: &mut Block) -> Expr {
    let result = module.scalar(ty);
    out.extend([Stmt::Declare(result), Stmt::call(callee, args, Returned::Value(ty, result.into()))]);
    module.get(result)
}

/// The numbers of gangs that the region asks for, with 1 for the other dimensions.
pub fn given_gangs(region: &Compute) -> [Expr; 3] {
    [0, 1, 2].map(|dim| region.num_gangs.get(dim).map_or(Expr::i64(1), |given| given.clone().max(Expr::i64(1))))
}

/// The dimension, from 0, whose number of gangs is ours to choose. In any other, each gang would repeat a whole loop.
pub fn free_dimension(region: &Compute) -> Option<usize> {
    let loops = nest::outermost_gang_loops(&region.body);
    let mut dims = loops.iter().filter_map(|counted| counted.directive.as_ref()?.gang);
    let first = dims.next().unwrap_or(1);
    (region.num_gangs.is_empty() && dims.all(|dim| dim == first)).then_some(first as usize - 1)
}

/// A loop's number of iterations, if that can be evaluated before a region that changes `varying`. Where the region
/// might never evaluate the bounds, they must not be able to fail.
pub fn trips_before(counted: &Loop, varying: &VarSet, is_guarded: bool) -> Option<Expr> {
    let mut is_safe = !is_guarded || counted.step.as_int().is_some();
    let mut check = Exprs(|expr: &Expr| {
        is_safe &= match expr {
            Expr::Load(_, place) => !is_guarded || matches!(**place, Place::Var(_)),
            Expr::Op(Op::Div | Op::Rem, _, operands) => !is_guarded || operands[1].as_int().is_some(),
            _ => true,
        };
    });
    let bounds = [&counted.first, &counted.last, &counted.step];
    check.walk_exprs(bounds);
    (is_safe && bounds.iter().all(|bound| !bound.mentions(|var| varying.contains(&var)))).then(|| counted.trips())
}

/// Takes out the numbers that a region starts by computing, which its launch may need: bounds, and the sizes of copies.
pub fn hoist_definitions(region: &mut Compute, is_known: impl Fn(&Expr) -> bool) -> Block {
    let mut inside: VarSet = region.reductions.iter().filter_map(|reduction| reduction.storage.place.root()).collect();
    let mut at_start = true;
    let hoisted = region.body.extract_if(.., |stmt| {
        let is_free = |it: &Expr| it.ty() != Type::Ptr && !it.mentions(|var| inside.contains(&var)) && is_known(it);
        let moves = at_start && matches!(stmt, Stmt::Let(_, value) if is_free(value));
        at_start &= match stmt {
            Stmt::Store(to, _) | Stmt::Copy { to, .. } => to.root().is_some_and(|var| inside.contains(&var)),
            _ => stmt.is_quiet(),
        };
        inside.extend(stmt.declared().filter(|_| !moves));
        moves
    });
    hoisted.collect()
}

/// Defines a private table. Each word is a number, a null address or a symbol.
pub fn table(module: &mut Module, words: Vec<Expr>) -> Expr {
    let symbol: Symbol = format!(".table.{}", module.globals.len()).into();
    let size = 8 * words.len() as u64;
    let piece = |(word, offset): (Expr, u64)| {
        let content = match word {
            Expr::Symbol(symbol) => Content::Address(symbol, 0),
            number => Content::Bytes((number.as_int().unwrap_or(0) as i64).to_le_bytes().into()),
        };
        Piece { offset: 8 * offset, repeat: 1, content }
    };
    let (pieces, linkage, space) = (words.into_iter().zip(0..).map(piece).collect(), Linkage::Private, Space::Host);
    module.globals.push(Global { symbol: symbol.clone(), linkage, space, constant: false, size, align: 8, pieces });
    Expr::Symbol(symbol)
}

pub fn c_string(module: &mut Module, text: &str) -> Expr {
    module.constant(format!("{text}\0").as_bytes(), 1)
}
