//! Moves stretches of a very long function into functions of their own.
//!
//! LLVM's optimiser takes time in proportion to the square of a function's length. A stretch is so long that calling
//! it costs little beside running it.

use std::collections::BTreeSet;
use std::ops::Range;

use oxfort_ir::visit::{Exprs, Rename, Vars, Visit, VisitMut, any_stmt, each_stmt, rewrite};
use oxfort_ir::{
    Alias, Block, Expr, Function, Label, Linkage, Module, Order, Param, Place, Returned, Side, Stmt, Storage, Type,
    VarId, VarType, declared_in,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cleanup::divert_exits;
use crate::frame::{self, Frame, Ties};

/// The weight, in statements and expressions, of some 2,500 lines.
const LONG_FUNCTION: usize = 50_000;
/// The weights that are wanted of a stretch. It may end past them, at the first place where it can.
const STRETCH: Range<usize> = 500..5_000;

pub fn outline(module: &mut Module) {
    for position in 0..module.functions.len() {
        let function = &module.functions[position];
        if function.side != Side::Host || weight(&function.body) < LONG_FUNCTION {
            continue;
        }
        let host = Host::of(function);
        let mut body = std::mem::take(&mut module.functions[position].body);
        let frame = Frame::default().storage(module);
        Cutter { module, host: &host, frame }.block(&mut body);
        body.insert(0, Stmt::Declare(frame));
        module.functions[position].body = body;
    }
}

fn weight(statements: &[Stmt]) -> usize {
    let mut weight = 0;
    each_stmt(statements, &mut |stmt| weight += usize::from(!matches!(stmt, Stmt::At(_) | Stmt::Declare(_))));
    statements.iter().for_each(|stmt| Exprs(|_: &Expr| weight += 1).stmt(stmt));
    weight
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Name {
    Var(VarId),
    Label(Label),
}

/// How often some statements mention each name, definitions included.
#[derive(Default)]
struct Mentions(FxHashMap<Name, usize>);

impl Mentions {
    fn add(&mut self, statements: &[Stmt]) {
        let mut count = |name| *self.0.entry(name).or_default() += 1;
        statements.iter().for_each(|stmt| Vars(|var| count(Name::Var(var))).stmt(stmt));
        each_stmt(statements, &mut |stmt| {
            if let Stmt::Label(label) | Stmt::Goto(label) = stmt {
                count(Name::Label(*label));
            }
        });
    }

    fn agree_on(&self, other: &Mentions, name: Name) -> bool {
        self.0.get(&name) == other.0.get(&name)
    }
}

/// What is known of the long function as a whole.
struct Host {
    /// A function with no body, which has what the stretches inherit.
    model: Function,
    mentions: Mentions,
    /// Others may hold these variables' addresses, so they stay where they are.
    addressed: FxHashSet<VarId>,
    ties: Ties,
}

impl Host {
    fn of(function: &Function) -> Host {
        let mut mentions = Mentions::default();
        mentions.add(&function.body);
        if let Some(result) = function.result.place() {
            Vars(|var| *mentions.0.entry(Name::Var(var)).or_default() += 1).place(result);
        }
        let mut addressed = FxHashSet::default();
        let note = |expr: &Expr| {
            if let Expr::Address(place) = expr {
                addressed.extend(place.root());
            }
        };
        Exprs(note).function(function);
        let model = Function::new(function.symbol.clone(), Linkage::Stretch, Vec::new(), Returned::Nothing, Vec::new());
        let model = Function { routine: function.routine, ..model };
        Host { model, mentions, addressed, ties: Ties::of([&function.body]) }
    }

    /// How many of the statements make a stretch. It must hold every use of the labels and the values that it defines.
    fn stretch(&self, statements: &[Stmt]) -> Option<usize> {
        let (mut mentions, mut open, mut sum, mut found) = (Mentions::default(), Vec::new(), 0, None);
        for (length, stmt) in (1..).zip(statements.chunks(1)) {
            sum += weight(stmt);
            let stays = any_stmt(stmt, &mut |stmt| matches!(stmt, Stmt::Let(var, _) if self.addressed.contains(var)));
            if stays || sum > 2 * STRETCH.end || found.is_some_and(|(_, sum)| sum >= STRETCH.end) {
                break;
            }
            mentions.add(stmt);
            each_stmt(stmt, &mut |stmt| match stmt {
                Stmt::Label(label) => open.push(Name::Label(*label)),
                Stmt::Let(var, _) | Stmt::Bind(var, _) => open.push(Name::Var(*var)),
                _ => {}
            });
            open.retain(|&name| !mentions.agree_on(&self.mentions, name));
            if open.is_empty() && sum >= STRETCH.start {
                found = Some((length, sum));
            }
        }
        found.map(|(length, _)| length)
    }
}

struct Cutter<'a> {
    module: &'a mut Module,
    host: &'a Host,
    /// All stretches of a function take their variables through this one.
    frame: VarId,
}

impl Cutter<'_> {
    fn block(&mut self, block: &mut Block) {
        let mut rest = std::mem::take(block).into_iter();
        loop {
            if let Some(length) = self.host.stretch(rest.as_slice()) {
                self.call(rest.by_ref().take(length).collect(), block);
                continue;
            }
            let Some(mut stmt) = rest.next() else { return };
            // What a loop promises of its iterations speaks of the variables and the accesses in its own body.
            if !matches!(&stmt, Stmt::Loop(it) if it.order != Order::Sequential || !it.accumulators.is_empty()) {
                stmt.blocks_mut().filter(|inner| weight(inner) >= STRETCH.end).for_each(|inner| self.block(inner));
            }
            block.push(stmt);
        }
    }

    /// Makes a function of `body`, and appends its call to `out`.
    fn call(&mut self, mut body: Block, out: &mut Block) {
        let (module, host) = (&mut *self.module, self.host);
        let mut mentions = Mentions::default();
        mentions.add(&body);
        rewrite(&mut body, &mut |stmt, kept| match stmt {
            Stmt::Declare(var)
                if host.addressed.contains(&var) || !mentions.agree_on(&host.mentions, Name::Var(var)) =>
            {
                out.push(stmt)
            }
            _ => kept.push(stmt),
        });
        let (bound_for, go_on) = divert_exits(module, &mut body).unzip();
        out.extend(bound_for.into_iter().flat_map(|var| [Stmt::Declare(var), Stmt::Store(var.into(), Expr::i32(0))]));

        let (mut outer, mut written) = (BTreeSet::new(), Written::default());
        Vars(|var| _ = outer.insert(var)).block(&body);
        declared_in(&body).iter().for_each(|var| _ = outer.remove(var));
        written.block(&body);
        let tied = host.ties.among(outer.iter().copied());
        let (address, received) = (module.scalar(Type::Ptr), module.reference());
        let (mut start, mut after) = (vec![Stmt::Bind(received, module.get(address))], Block::new());
        let (mut layout, mut names) = (Frame::default(), FxHashMap::default());
        for var in outer {
            let declared = module.vars[var].clone();
            let is_register = declared.storage == Storage::Automatic
                && declared.alias == Alias::Distinct
                && !host.addressed.contains(&var);
            if let Some(ty) = declared.scalar().filter(|_| is_register) {
                let (slot, copy) = (layout.add(ty), module.vars.push(declared));
                out.push(slot.store(self.frame, module.get(var)));
                start.extend([Stmt::Declare(copy), Stmt::Store(copy.into(), slot.load(received))]);
                if written.0.contains(&var) {
                    body.push(slot.store(received, module.get(copy)));
                    after.push(Stmt::Store(var.into(), slot.load(self.frame)));
                }
                names.insert(var, copy);
            } else if !matches!(declared.storage, Storage::Static(..)) {
                let slot = layout.add(Type::Ptr);
                out.push(slot.store(self.frame, Place::Var(var).address()));
                names.insert(
                    var,
                    frame::receive_address(module, var, slot.load(received), tied.contains(&var), &mut start),
                );
            }
        }
        Rename(|var| names.get(&var).copied().unwrap_or(var)).block(&mut body);
        start.extend(body);
        if let VarType::Bytes { size, .. } = &mut module.vars[self.frame].ty {
            *size = layout.size().max(*size);
        }
        let symbol = format!("{}.stretch.{}", host.model.symbol, module.functions.len());
        out.push(Stmt::call(&symbol, vec![Place::Var(self.frame).address()], Returned::Nothing));
        out.extend(after.into_iter().chain(go_on));
        let params = vec![Param::Value(address)];
        module.functions.push(Function { symbol: symbol.into(), params, body: start, ..host.model.clone() });
    }
}

/// The variables that statements write by name.
#[derive(Default)]
struct Written(FxHashSet<VarId>);

impl Visit for Written {
    fn target(&mut self, place: &Place) {
        let mut place = place;
        while let Place::Field(base, _) | Place::Element(base, _) = place {
            place = base;
        }
        if let Place::Var(var) = place {
            self.0.insert(*var);
        }
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Loop(counted) => self.0.extend([counted.index]),
            Stmt::Atomic(atomic) => self.0.extend([atomic.old]),
            _ => {}
        }
        self.walk_stmt(stmt);
    }
}
