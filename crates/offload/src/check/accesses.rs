//! Has each access to memory ask the run-time library for its address.

use oxfort_io_common::Statement;
use oxfort_ir::visit::{Exprs, Visit};
use oxfort_ir::{Arg, Block, Call, Expr, Location, Module, Op, Place, Returned, Stmt, Storage, Subscript, Type, VarId};
use oxfort_passes::analysis::Facts;
use oxfort_passes::analysis::scalars::VarSet;
use rustc_hash::FxHashMap;

use super::call;
use super::lifetimes::Watch;
use super::rows::{self, Unchanged};
use super::sites::{Description, Sites, flag};
use crate::device::is_host_shortcut;
use crate::launch::{call_value, fix};

/// The library takes this many subscripts, for its reports.
const SUBSCRIPTS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Kernel,
    Routine,
    Other,
}

pub fn instrument(
    module: &mut Module,
    facts: &Facts,
    sites: &mut Sites,
    role: Role,
    unchecked: &VarSet,
    body: Block,
) -> Block {
    let is_routine = role == Role::Routine;
    let unchanged = Unchanged::of(role, &body);
    let (at, direct, updated) = Default::default();
    Accesses { module, facts, sites, unchecked, unchanged, is_routine, at, direct, updated, is_reading: false }
        .block(body)
}

pub struct Accesses<'a> {
    pub module: &'a mut Module,
    pub facts: &'a Facts,
    sites: &'a mut Sites,
    unchecked: &'a VarSet,
    pub unchanged: Unchanged,
    is_routine: bool,
    pub at: Location,
    /// The places of a loop that have been checked for all its iterations, each with where it is in this one.
    pub direct: FxHashMap<Place, Place>,
    /// What the statement both reads and writes.
    updated: Option<Place>,
    /// The I/O statement is a READ.
    is_reading: bool,
}

/// The variable whose name a report gives for a place.
fn named_root(place: &Place) -> Option<VarId> {
    match place {
        Place::Var(var) => Some(*var),
        Place::Pointee(address) | Place::Deref(address) => match &**address {
            Expr::Load(_, holder) | Expr::Address(holder) => named_root(holder),
            _ => None,
        },
        _ => named_root(place.parent()?),
    }
}

/// Whether a place lies in its variable itself, and not in something that the variable holds the address of.
fn is_direct(place: &Place) -> bool {
    matches!(place, Place::Var(_))
        || matches!(place, Place::Field(whole, _) | Place::Element(whole, _) if is_direct(whole))
}

impl Accesses<'_> {
    pub fn is_checked(&self, place: &Place) -> bool {
        let Some(var) = place.root().filter(|_| is_direct(place)) else {
            return !matches!(place.clone().address(), Expr::Symbol(_));
        };
        let entry = &self.module.vars[var];
        // A routine's saved variables are the device's own.
        let is_saved = matches!(&entry.storage, Storage::Static(symbol, _) if self.is_routine && symbol.contains('.'));
        !entry.name.is_empty() && !self.unchecked.contains(&var) && !is_saved && !self.facts.is_fixed(var)
    }

    pub fn site(&mut self, place: &Place, ty: Option<Type>, mut flags: u64) -> Expr {
        let name = named_root(place).map(|var| self.module.vars[var].name.clone()).unwrap_or_default();
        let is_module_variable =
            place.root().is_some_and(|var| matches!(self.module.vars[var].storage, Storage::Static(..)));
        flags |= match (place, ty) {
            (Place::Var(_), Some(_)) if is_module_variable && self.is_routine && ty != Some(Type::Ptr) => flag::SCALAR,
            (Place::Var(_), Some(_)) => flag::SCALAR | flag::BY_VALUE,
            (Place::Field(..), Some(Type::I64 | Type::Ptr)) if is_direct(place) => flag::BY_VALUE | flag::OPAQUE,
            (_, None) if matches!(place, Place::Var(_)) => flag::BY_VALUE,
            _ => 0,
        };
        flags |= if self.updated.as_ref() == Some(place) { flag::UPDATES } else { 0 };
        let rank = if let (Place::Element(_, subscripts), Some(_)) = (place, ty) { subscripts.len() } else { 0 };
        self.sites.add(self.module, &self.at, Description { name: &name, flags, bytes: ty.map_or(0, Type::size), rank })
    }

    /// The same place, with the checks of what leads to it done.
    pub fn place(&mut self, place: &Place, out: &mut Block) -> Place {
        let holder = match place {
            Place::Var(_) => return place.clone(),
            Place::Field(whole, offset) => return self.place(whole, out).field(*offset),
            // Bounds and strides are the same on both sides.
            Place::Element(array, subscripts) => {
                let array = self.place(array, out);
                return array.element(
                    subscripts.iter().map(|it| Subscript { index: self.expr(&it.index, out), ..it.clone() }).collect(),
                );
            }
            Place::Owned(holder) => holder,
            Place::Pointee(address) | Place::Deref(address) => match &**address {
                Expr::Load(_, holder) => holder,
                _ => return Place::Deref(Box::new(self.expr(address, out))),
            },
        };
        let resolved = self.place(holder, out);
        if !self.is_checked(holder) {
            return Place::Deref(Box::new(resolved.load(Type::Ptr)));
        }
        let args = vec![self.site(holder, Some(Type::Ptr), flag::OPAQUE), resolved.address()];
        call_value(self.module, "oxf_check_follow", args, Type::Ptr, out).deref()
    }

    /// Where an access to one value really goes.
    fn value_at(&mut self, place: &Place, ty: Type, flags: u64, out: &mut Block) -> Place {
        if let Some(direct) = self.direct.get(place) {
            return direct.clone();
        }
        let resolved = self.place(place, out);
        if !self.is_checked(place) {
            return resolved;
        }
        let subscripts = if let Place::Element(_, subscripts) = &resolved { &subscripts[..] } else { &[] };
        let indices =
            (0..SUBSCRIPTS).map(|position| subscripts.get(position).map_or(Expr::i64(0), |it| it.index.clone()));
        let args = [self.site(place, Some(ty), flags), resolved.clone().address()].into_iter().chain(indices).collect();
        call_value(self.module, "oxf_check_access", args, Type::Ptr, out).deref()
    }

    fn bytes_at(&mut self, place: &Place, bytes: &Expr, flags: u64, out: &mut Block) -> Place {
        let resolved = self.place(place, out);
        if !self.is_checked(place) {
            return resolved;
        }
        let args = vec![self.site(place, None, flags), resolved.address(), bytes.clone()];
        call_value(self.module, "oxf_check_bytes", args, Type::Ptr, out).deref()
    }

    pub fn expr(&mut self, expr: &Expr, out: &mut Block) -> Expr {
        match expr {
            Expr::Load(ty, place) => self.value_at(place, *ty, 0, out).load(*ty),
            Expr::Address(place) => Expr::Address(Box::new(self.place(place, out))),
            Expr::Op(Op::Select, ty, operands) => {
                let (condition, mut arms) = (self.expr(&operands[0], out), [Block::new(), Block::new()]);
                let [a, b] = [0, 1].map(|arm| self.expr(&operands[1 + arm], &mut arms[arm]));
                if arms.iter().all(Block::is_empty) {
                    return condition.select(a, b);
                }
                let (result, [mut then, mut otherwise]) = (self.module.scalar(*ty), arms);
                then.push(Stmt::Store(result.into(), a));
                otherwise.push(Stmt::Store(result.into(), b));
                out.extend([Stmt::Declare(result), Stmt::If { condition, then, otherwise }]);
                self.module.get(result)
            }
            Expr::Op(op, ty, operands) => Expr::Op(*op, *ty, operands.iter().map(|it| self.expr(it, out)).collect()),
            _ => expr.clone(),
        }
    }

    pub fn block(&mut self, block: Block) -> Block {
        let mut out = Block::new();
        block.into_iter().for_each(|stmt| self.stmt(stmt, &mut out));
        out
    }

    fn store(&mut self, place: &Place, value: &Expr, out: &mut Block) {
        let mut updates = false;
        Exprs(|part: &Expr| updates |= matches!(part, Expr::Load(_, read) if **read == *place)).expr(value);
        self.updated = updates.then(|| place.clone());
        let value = self.expr(value, out);
        let target = self.value_at(place, value.ty(), flag::WRITES, out);
        self.updated = None;
        out.push(Stmt::Store(target, value));
    }

    fn stmt(&mut self, mut stmt: Stmt, out: &mut Block) {
        match &mut stmt {
            Stmt::At(at) => self.at = at.clone(),
            Stmt::Store(place, value) => return self.store(place, value, out),
            Stmt::If { condition, then, .. } if is_host_shortcut(then) => {
                (*condition, *then) = (Expr::bool(false), Block::new())
            }
            Stmt::Let(_, value) | Stmt::Bind(_, value) | Stmt::Temporary(_, value) => *value = self.expr(value, out),
            Stmt::If { condition: value, .. } | Stmt::Switch { value, .. } => *value = self.expr(value, out),
            Stmt::Copy { to, from, bytes } => {
                *bytes = self.expr(bytes, out);
                // Only a private copy is initialised from a variable of its own name, and that is read on the host.
                let name = |place: &Place| named_root(place).map(|var| (self.module.vars[var].name.clone(), var));
                let is_first_value =
                    name(to).zip(name(from)).is_some_and(|(a, b)| !a.0.is_empty() && a.0 == b.0 && a.1 != b.1);
                *from = if is_first_value { from.clone() } else { self.bytes_at(from, bytes, flag::OPAQUE, out) };
                *to = self.bytes_at(to, bytes, flag::WRITES, out);
            }
            Stmt::Fill { to, byte, bytes } => {
                (*byte, *bytes) = (self.expr(byte, out), self.expr(bytes, out));
                *to = self.bytes_at(to, bytes, flag::WRITES, out);
            }
            Stmt::Atomic(atomic) => {
                let old = self.module.get(atomic.old);
                let reads = atomic.update.as_ref().is_some_and(|it| it.mentions(|var| var == atomic.old));
                let flags = flag::ATOMIC
                    | if atomic.update.is_some() { flag::WRITES } else { 0 }
                    | if reads { flag::UPDATES } else { 0 };
                atomic.update = atomic.update.take().map(|update| self.expr(&update, out));
                atomic.target = self.value_at(&atomic.target.clone(), old.ty(), flags, out);
            }
            Stmt::Call(call) => {
                return self.call(
                    std::mem::replace(
                        call,
                        Box::new(Call {
                            callee: Expr::null(),
                            args: Vec::new(),
                            result: Returned::Nothing,
                            pure: false,
                        }),
                    ),
                    out,
                );
            }
            Stmt::Loop(counted) => {
                for bound in [&mut counted.first, &mut counted.last, &mut counted.step] {
                    let value = self.expr(bound, out);
                    *bound = fix(self.module, value, out);
                }
                counted.order = oxfort_ir::Order::Sequential;
                return rows::counted(self, (**counted).clone(), out);
            }
            _ => {}
        }
        for block in stmt.blocks_mut() {
            *block = self.block(std::mem::take(block));
        }
        out.push(stmt);
    }

    fn call(&mut self, mut made: Box<Call>, out: &mut Block) {
        let name = if let Expr::Symbol(name) = &made.callee { name.to_string() } else { String::new() };
        let given: Vec<_> = made
            .args
            .iter()
            .map(|arg| if let Arg::Value(value) = arg { value.clone() } else { Expr::null() })
            .collect();
        made.callee = self.expr(&made.callee, out);
        for arg in &mut made.args {
            match arg {
                Arg::Value(value) | Arg::Chain(value) => *value = self.expr(value, out),
                Arg::Record(record, place) => {
                    *place = self.bytes_at(&place.clone(), &Expr::size(record.size), flag::OPAQUE, out)
                }
            }
        }
        let value = |call: &Call, position: usize| {
            if let Arg::Value(it) = &call.args[position] { it.clone() } else { Expr::null() }
        };
        // The library's functions get the addresses that their accesses really go to.
        let buffers = match name.as_str() {
            "oxf_io_items" => {
                vec![(1, value(&made, 4) * value(&made, 5), if self.is_reading { flag::WRITES } else { 0 })]
            }
            "oxf_compare_string" => vec![(0, value(&made, 1), 0), (2, value(&made, 3), 0)],
            _ => Vec::new(),
        };
        for (position, bytes, flags) in buffers {
            made.args[position] =
                Arg::Value(self.bytes_at(&given[position].clone().deref(), &bytes, flags, out).address());
        }
        match name.as_str() {
            "oxf_io_begin" => self.is_reading = given[0].as_int() == Some(Statement::Read as i128),
            "free" => out.push(call("free", vec![self.site(&given[0].clone().deref(), None, 0), value(&made, 0)])),
            "acc_on_device" => made.callee = Expr::symbol("oxf_check_on_device"),
            // A type's generated procedures have no lines of their own to report.
            _ if name.starts_with("acc_") || (name.starts_with("type.") && self.at.line != 0) => {
                out.push(self.sites.announce(self.module, &self.at))
            }
            _ => {}
        }
        let mut after = Block::new();
        match &mut made.result {
            Returned::Value(ty, place) => {
                let result = self.module.scalar(*ty);
                out.push(Stmt::Declare(result));
                if matches!(name.as_str(), "oxf_allocate" | "oxf_allocate_or_stop") {
                    let size = if let Arg::Value(size) = &made.args[0] { size.clone() } else { Expr::i64(0) };
                    after.push(call("own", vec![self.module.get(result), size, Expr::i32(Watch::Not as i32)]));
                }
                self.store(&std::mem::replace(place, result.into()), &self.module.get(result), &mut after);
            }
            Returned::Record(record, place) => {
                *place = self.bytes_at(&place.clone(), &Expr::size(record.size), flag::WRITES, out)
            }
            Returned::Nothing => {}
        }
        out.push(Stmt::Call(made));
        out.extend(after);
    }
}
