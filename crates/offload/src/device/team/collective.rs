//! What a team's threads do together: barriers, broadcasts and reductions.

use oxfort_ir::{
    Block, Expr, Global, Linkage, Loop, Module, Op, Order, Place, Returned, Space, Stmt, Symbol, Type, VarId,
};
use oxfort_passes::fix;
use oxfort_passes::frame::Frame;

use super::super::WARP;
use super::super::calls::callee;
use super::{Ids, Team};
use crate::launch::call_value;

const BARRIERS: [&str; 2] = ["oxf_gpu_sync_block", "oxf_gpu_sync_warp"];
/// For 32 bits and for 64. The second is two of the first on a GPU, but costs the simulator no more than one.
const SHUFFLES: [&str; 2] = ["oxf_gpu_shuffle", "oxf_gpu_shuffle_wide"];

fn calls(stmt: &Stmt, names: &[&str]) -> bool {
    callee(stmt).is_some_and(|name| names.contains(&name))
}

pub fn is_barrier(stmt: &Stmt) -> bool {
    calls(stmt, &BARRIERS)
}

pub fn waits(stmt: &Stmt) -> bool {
    is_barrier(stmt) || calls(stmt, &SHUFFLES)
}

/// From two sets of values, one for each variable of a state, gives the combined ones.
pub type Combine<'a> = &'a dyn Fn(Vec<Expr>, Vec<Expr>) -> Vec<Expr>;

pub struct Collective<'a> {
    pub ids: &'a Ids,
    /// Of the function.
    pub name: Symbol,
}

impl Collective<'_> {
    pub fn barrier(&self, module: &mut Module, team: Team, out: &mut Block) {
        if team != Team::Thread {
            let id = Expr::i32(module.label().0 as i32);
            out.push(Stmt::call(BARRIERS[usize::from(team == Team::Warp)], vec![id], Returned::Nothing));
        }
    }

    pub fn shared_memory(&self, module: &mut Module, size: u64) -> Place {
        let symbol: Symbol = format!("{}.shared{}", self.name, module.globals.len()).into();
        let (linkage, space) = (Linkage::Private, Space::Block);
        let global =
            Global { symbol: symbol.clone(), linkage, space, constant: false, size, align: 16, pieces: Vec::new() };
        module.globals.push(global);
        Expr::Symbol(symbol).deref()
    }

    /// A barrier, after which every thread has the leader's values of `vars`. Tells whether they read memory for that.
    pub fn broadcast(&self, module: &mut Module, vars: &[VarId], team: Team, out: &mut Block) -> bool {
        if team != Team::Block || vars.is_empty() {
            self.barrier(module, team, out);
            for &var in vars {
                let value = shuffle(module, module.get(var), &Expr::i32(0), out);
                out.push(Stmt::Store(var.into(), value));
            }
            return false;
        }
        let mut record = Frame::default();
        let slots: Vec<_> = vars.iter().map(|&var| (var, record.add(module.get(var).ty()))).collect();
        let place = self.shared_memory(module, record.size());
        out.push(Stmt::when(
            self.ids.leads(team),
            slots.iter().map(|(var, it)| it.store(place.clone(), module.get(*var))).collect(),
        ));
        self.barrier(module, team, out);
        out.extend(slots.iter().map(|(var, slot)| Stmt::Store((*var).into(), slot.load(place.clone()))));
        true
    }

    /// Gives each lane of a warp the combination of all their states.
    pub fn across_lanes(&self, module: &mut Module, state: &[VarId], combine: Combine, out: &mut Block) {
        let (step, mut body) = (module.scalar(Type::I64), Block::new());
        let distance = Expr::i64(1).binary(Op::ShiftLeft, module.get(step));
        let partner = self.ids.rank(Team::Warp).binary(Op::Xor, distance).convert(Type::I32);
        let theirs = state.iter().map(|&var| shuffle(module, module.get(var), &partner, &mut body)).collect();
        absorb(module, state, theirs, combine, &mut body);
        out.extend([
            Stmt::Declare(step),
            Loop::counting(step, Expr::size(WARP.ilog2().into()), Order::Sequential, body).into(),
        ]);
    }

    /// Gives each thread of a block the combination of its warps' states, in their order. The threads then read memory.
    pub fn across_warps(&self, module: &mut Module, state: &[VarId], combine: Combine, out: &mut Block) {
        let mut record = Frame::default();
        let slots: Vec<_> = state.iter().map(|&var| record.add(module.get(var).ty())).collect();
        let records = self.shared_memory(module, record.size() * self.ids.most_warps());
        let of_warp = |warp| records.clone().nth(warp, Expr::size(record.size()));
        let save = state.iter().zip(&slots).map(|(&var, slot)| slot.store(of_warp(self.ids.warp()), module.get(var)));
        out.push(Stmt::when(self.ids.leads(Team::Warp), save.collect()));
        self.barrier(module, Team::Block, out);

        out.extend(
            state.iter().zip(&slots).map(|(&var, slot)| Stmt::Store(var.into(), slot.load(of_warp(Expr::i64(0))))),
        );
        let (warp, mut body) = (module.scalar(Type::I64), Block::new());
        let theirs = slots.iter().map(|slot| slot.load(of_warp(module.get(warp)))).collect();
        absorb(module, state, theirs, combine, &mut body);
        let others =
            Loop::new(warp, Expr::i64(1), self.ids.warps() - Expr::i64(1), Expr::i64(1), Order::Sequential, body);
        out.extend([Stmt::Declare(warp), others.into()]);
    }
}

fn absorb(module: &mut Module, state: &[VarId], theirs: Vec<Expr>, combine: Combine, out: &mut Block) {
    let combined = combine(state.iter().map(|&var| module.get(var)).collect(), theirs);
    let combined: Vec<_> = combined.into_iter().map(|value| fix(module, value, out)).collect();
    out.extend(state.iter().zip(combined).map(|(&var, value)| Stmt::Store(var.into(), value)));
}

/// The value that `lane` of the warp has.
fn shuffle(module: &mut Module, value: Expr, lane: &Expr, out: &mut Block) -> Expr {
    let ty = value.ty();
    if ty.is_complex() {
        let parts = [Op::RealPart, Op::ImaginaryPart].map(|part| shuffle(module, value.clone().unary(part), lane, out));
        return Expr::op(Op::Complex, parts.into());
    }
    if matches!(ty, Type::I32 | Type::I64) {
        return call_value(module, SHUFFLES[usize::from(ty == Type::I64)], vec![value, lane.clone()], ty, out);
    }
    let (bits, cast) = (Type::integer(ty.size().max(4) as u8), if ty.is_real() { Op::Bitcast } else { Op::Convert });
    let whole = value.cast(cast, bits);
    let words = (0..bits.size().div_ceil(8)).map(|word| {
        let shift = Expr::int(bits, 64 * i128::from(word));
        let part = whole.clone().binary(Op::ShiftRight, shift.clone()).convert(bits.min(Type::I64));
        shuffle(module, part, lane, out).cast(Op::ZeroExtend, bits).binary(Op::ShiftLeft, shift)
    });
    words.reduce(|low, high| low | high).expect("a value has a word").cast(cast, ty)
}
