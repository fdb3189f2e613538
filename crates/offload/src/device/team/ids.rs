//! Where a thread is in its block and in the grid.

use oxfort_ir::visit::{Vars, Visit};
use oxfort_ir::{Block, Call, Expr, Module, Place, Returned, Stmt, Type, VarId};
use oxfort_passes::analysis::scalars::VarSet;

use super::super::WARP;
use super::Team;

/// All of its numbers are `I64`.
pub struct Ids {
    /// The variable that receives each hardware register, the function that reads it, and its dimension.
    registers: Vec<(VarId, &'static str, Option<i32>)>,
    thread: Expr,
    threads: Expr,
    /// In each dimension, this gang's index and the number of gangs.
    gangs: [(Expr, Expr); 3],
}

impl Ids {
    /// `is_flat` tells in which dimensions there is known to be one gang.
    pub fn new(module: &mut Module, is_flat: [bool; 3]) -> Ids {
        let mut registers = Vec::new();
        let mut read = |name, dim| {
            let var = module.scalar(Type::I32);
            registers.push((var, name, dim));
            module.get(var).convert(Type::I64)
        };
        let (thread, threads) = (read("oxf_gpu_thread", None), read("oxf_gpu_threads", None));
        let gangs = [0, 1, 2].map(|dim| match is_flat[dim as usize] {
            true => (Expr::i64(0), Expr::i64(1)),
            false => (read("oxf_gpu_block", Some(dim)), read("oxf_gpu_blocks", Some(dim))),
        });
        Ids { registers, thread, threads, gangs }
    }

    pub fn set_threads(&mut self, threads: u32) {
        self.threads = Expr::size(threads.into());
    }

    pub fn variables(&self) -> impl Iterator<Item = VarId> {
        self.registers.iter().map(|register| register.0)
    }

    /// Starts `body` by reading the registers that it uses.
    pub fn declare_in(&self, body: &mut Block) {
        let mut used = VarSet::new();
        Vars(|var| used.extend([var])).block(body);
        let read = |&(var, name, dim): &(VarId, &str, Option<i32>)| {
            let args = dim.map(|dim| oxfort_ir::Arg::Value(Expr::i32(dim))).into_iter().collect();
            let result = Returned::Value(Type::I32, Place::Var(var));
            [Stmt::Declare(var), Stmt::Call(Box::new(Call { callee: Expr::symbol(name), args, result, pure: true }))]
        };
        body.splice(..0, self.registers.iter().filter(|register| used.contains(&register.0)).flat_map(read));
    }

    /// In a dimension from 1 to 3: this gang's index, and the number of gangs.
    pub fn gang(&self, dim: u32) -> (Expr, Expr) {
        self.gangs[dim as usize - 1].clone()
    }

    pub fn gang_number(&self) -> Expr {
        self.gangs.iter().rev().fold(Expr::i64(0), |number, (index, count)| number * count.clone() + index.clone())
    }

    pub fn is_alone(&self) -> bool {
        self.gangs.iter().all(|(_, count)| count.as_int() == Some(1))
    }

    /// This thread's position in its team.
    pub fn rank(&self, team: Team) -> Expr {
        match team {
            Team::Block => self.thread.clone(),
            Team::Warp => self.thread.clone() & Expr::size((WARP - 1).into()),
            Team::Thread => Expr::i64(0),
        }
    }

    pub fn size(&self, team: Team) -> Expr {
        match team {
            Team::Block => self.threads.clone(),
            Team::Warp => Expr::size(WARP.into()),
            Team::Thread => Expr::i64(1),
        }
    }

    pub fn leads(&self, team: Team) -> Expr {
        self.rank(team).equals(Expr::i64(0))
    }

    pub fn warp(&self) -> Expr {
        self.thread.clone().binary(oxfort_ir::Op::ShiftRight, Expr::size(WARP.ilog2().into()))
    }

    pub fn warps(&self) -> Expr {
        self.threads.clone() / Expr::size(WARP.into())
    }

    /// The most warps that a block may have.
    pub fn most_warps(&self) -> u64 {
        self.warps().as_int().map_or(super::MOST_WARPS.into(), |warps| warps as u64)
    }
}
