//! Has each access to memory ask the run-time library for its address.

use oxfort_io_common::check::{SUBSCRIPTS, WINDOW_OFFSET};
use oxfort_ir::debug::designator_key;
use oxfort_ir::visit::{Exprs, Visit};
use oxfort_ir::{Block, Expr, Location, Module, Op, Place, Returned, Stmt, Storage, Subscript, Symbol, Type, VarId};
use oxfort_passes::analysis::Facts;
use oxfort_passes::analysis::scalars::VarSet;
use oxfort_passes::fix;
use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::{self, Calls};
use super::rows::{self, Unchanged};
use super::sites::{Description, Sites, flag};
use crate::device::{is_host_shortcut, moved};
use crate::launch::call_value;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Kernel,
    Routine,
    Other,
}

/// What is known of the function that is being instrumented.
pub struct Scope<'a> {
    pub role: Role,
    pub facts: &'a Facts,
    /// The functions of the module.
    pub defined: &'a FxHashSet<Symbol>,
    /// A routine's own static variables.
    pub saved: &'a VarSet,
    /// The values that regions take from the host for their scalars.
    pub captures: &'a VarSet,
    pub addressed: &'a VarSet,
    pub is_checked: &'a dyn Fn(&VarId) -> bool,
}

pub fn instrument(module: &mut Module, sites: &mut Sites, scope: Scope, body: Block) -> Block {
    let unchanged = Unchanged::of(scope.role, &body);
    let (at, direct, updated, calls) = Default::default();
    Accesses { module, sites, scope, unchanged, at, direct, updated, calls }.block(body)
}

pub struct Accesses<'a> {
    pub module: &'a mut Module,
    pub sites: &'a mut Sites,
    pub scope: Scope<'a>,
    pub unchanged: Unchanged,
    pub at: Location,
    /// The places of a loop that have been checked for all its iterations, each with where it is in this one.
    pub direct: FxHashMap<Place, Place>,
    /// What the statement both reads and writes.
    updated: Option<Place>,
    pub calls: Calls,
}

/// The subscripts of the element that a place lies in.
fn last_subscripts(place: &Place) -> &[Subscript] {
    match place {
        Place::Element(_, subscripts) => subscripts,
        Place::Field(whole, _) => last_subscripts(whole),
        _ => &[],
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
        // An internal routine gets the values of its host's static scalars.
        let is_hosts = matches!(&entry.storage, Storage::Static(symbol, _) if symbol.contains('.'))
            && self.scope.role == Role::Routine
            && entry.scalar().is_some()
            && !self.scope.saved.contains(&var);
        !entry.name.is_empty() && (self.scope.is_checked)(&var) && !is_hosts && !self.scope.facts.is_fixed(var)
    }

    fn spelling(&self, place: &Place) -> Option<&str> {
        let key = designator_key(&self.module.vars, self.at.line, place).1;
        self.module.descriptions.designators.get(&key).map(|name| name.as_str())
    }

    /// How the source spells a place, or else the nearest that leads to it.
    pub fn name(&self, place: &Place) -> String {
        match (self.spelling(place), place) {
            (Some(name), _) => name.to_string(),
            (None, Place::Field(whole, _) | Place::Element(whole, _)) => self.name(whole),
            (None, _) => designator_key(&self.module.vars, 0, place).0.into(),
        }
    }

    fn is_own_scalar(&self, place: &Place) -> bool {
        self.scope.role != Role::Routine
            && matches!(place, Place::Var(var) if self.module.vars[*var].scalar().is_some())
    }

    pub fn site(&mut self, place: &Place, ty: Option<Type>, mut flags: u64) -> Expr {
        let storage = place.root().filter(|_| self.scope.role == Role::Routine).map(|it| &self.module.vars[it].storage);
        flags |= match (place, ty) {
            (Place::Var(_), Some(Type::Ptr)) => flag::SCALAR | flag::BY_VALUE,
            (Place::Var(_), Some(_)) if matches!(storage, Some(Storage::Static(..))) => flag::SCALAR,
            (Place::Var(_), Some(_)) if storage == Some(&Storage::Reference) => flag::DUMMY,
            (Place::Var(_), Some(_)) => flag::SCALAR | flag::BY_VALUE,
            (Place::Field(whole, _), Some(_)) if self.is_own_scalar(whole) => flag::SCALAR | flag::BY_VALUE,
            (Place::Field(..), Some(Type::I64)) if self.spelling(place).is_some() => 0,
            (Place::Field(..), Some(Type::I64 | Type::Ptr)) if is_direct(place) => flag::BY_VALUE | flag::OPAQUE,
            (_, None) if matches!(place, Place::Var(_)) => flag::BY_VALUE,
            _ => 0,
        };
        flags |= if self.updated.as_ref() == Some(place) { flag::UPDATES } else { 0 };
        flags |= if self.is_read_only(place, flags) { flag::READ_ONLY } else { 0 };
        let name = self.name(place);
        let has_subscripts = name.contains("()") || name == designator_key(&self.module.vars, 0, place).0;
        let rank = if has_subscripts && ty.is_some() { last_subscripts(place).len() } else { 0 };
        self.sites.add(self.module, &self.at, Description { name: &name, flags, bytes: ty.map_or(0, Type::size), rank })
    }

    pub fn is_read_only(&self, place: &Place, flags: u64) -> bool {
        flags & (flag::WRITES | flag::ATOMIC) == 0 && self.unchanged.holds(self.module, place)
    }

    /// Gives what `callee` answers, or what `shortcut` makes of the place if its site has found that to be in order.
    fn unless_in_window(&mut self, callee: &str, args: Vec<Expr>, shortcut: fn(Expr) -> Expr, out: &mut Block) -> Expr {
        let word = |position: u64| args[0].clone().deref().field(WINDOW_OFFSET + 8 * position).load(Type::I64);
        let address = fix(self.module, args[1].clone(), out);
        let offset = address.clone().convert(Type::I64) - word(0);
        let condition = offset.clone().ge(Expr::i64(0)) & offset.lt(word(1));
        let result = self.module.scalar(Type::Ptr);
        let then = vec![Stmt::Store(result.into(), shortcut(moved(address, word(2))))];
        let otherwise = vec![Stmt::call(callee, args, Returned::Value(Type::Ptr, result.into()))];
        out.extend([Stmt::Declare(result), Stmt::If { condition, then, otherwise }]);
        self.module.get(result)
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
        let args = vec![self.site(holder, Some(Type::Ptr), flag::OPAQUE | flag::POINTER), resolved.address()];
        if self.is_read_only(holder, 0) {
            return self.unless_in_window("oxf_check_follow", args, |it| it.deref().load(Type::Ptr), out).deref();
        }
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
        let subscripts = last_subscripts(&resolved);
        let indices =
            (0..SUBSCRIPTS).map(|position| subscripts.get(position).map_or(Expr::i64(0), |it| it.index.clone()));
        let args = [self.site(place, Some(ty), flags), resolved.clone().address()].into_iter().chain(indices).collect();
        if self.is_read_only(place, flags) {
            return self.unless_in_window("oxf_check_access", args, |address| address, out).deref();
        }
        call_value(self.module, "oxf_check_access", args, Type::Ptr, out).deref()
    }

    pub fn bytes_at(&mut self, place: &Place, bytes: &Expr, flags: u64, out: &mut Block) -> Place {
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

    pub fn store(&mut self, place: &Place, value: &Expr, out: &mut Block) {
        self.calls.note_store(place, value);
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
            Stmt::Let(var, Expr::Load(ty, place)) if self.scope.captures.contains(var) => {
                **place = self.value_at(place, *ty, flag::CAPTURE, out)
            }
            Stmt::Let(_, value) | Stmt::Bind(_, value) | Stmt::Temporary(_, value) => *value = self.expr(value, out),
            // The library would go past the checks, and to the host's copies.
            Stmt::If { condition, then, .. } if is_host_shortcut(then) => {
                (*condition, *then) = (Expr::bool(false), Block::new())
            }
            Stmt::If { condition: value, .. } | Stmt::Switch { value, .. } => *value = self.expr(value, out),
            Stmt::Copy { to, from, bytes } => {
                *bytes = self.expr(bytes, out);
                // Only a private copy is initialised from a variable of its own name, and that is read on the host.
                let [own, other] = [&*to, &*from].map(|place| designator_key(&self.module.vars, 0, place).0);
                let is_first_value =
                    !own.is_empty() && own == other && to.root().is_some_and(|it| from.root() != Some(it));
                *from = if is_first_value { from.clone() } else { self.bytes_at(from, bytes, flag::WHOLE, out) };
                let is_array = to.root().is_some_and(|var| self.module.vars[var].scalar().is_none());
                let inherits = is_first_value && is_array && self.is_checked(to);
                *to = self.bytes_at(to, bytes, flag::WRITES, out);
                out.extend(inherits.then(|| {
                    super::call("inherit", vec![to.clone().address(), from.clone().address(), bytes.clone()])
                }));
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
            Stmt::Call(call) => return calls::instrument(self, (**call).clone(), out),
            Stmt::Loop(counted) => {
                for bound in [&mut counted.first, &mut counted.last, &mut counted.step] {
                    let value = self.expr(bound, out);
                    *bound = fix(self.module, value, out);
                }
                if self.scope.role == Role::Other && self.scope.addressed.contains(&counted.index) {
                    let bytes = Expr::size(counted.first.ty().size());
                    out.push(super::call("excuse", vec![Place::Var(counted.index).address(), bytes]));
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
}
