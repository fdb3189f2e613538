//! What gangs hand back: their parts of reductions, and the last values of shared scalars. Each gang leaves them in a
//! record of its own. They are combined in a fixed order, so a run repeats bit for bit.

use oxfort_ir::acc::{Compute, Reduction, ReductionPart};
use oxfort_ir::visit::{Rename, Visit, VisitMut, each_stmt, rewrite};
use oxfort_ir::{Block, Expr, Loop, Module, Order, Place, Stmt, Type, VarId, declared_in};
use oxfort_passes::analysis::Facts;
use oxfort_passes::analysis::scalars::{self, VarSet};
use oxfort_passes::fix;
use oxfort_passes::frame::Frame;

use crate::nest;
use crate::privatise::{redirect, shifted, stand_in};

const CACHE_LINE: i64 = 64;

/// The reductions of gang loops whose variables the gangs do not have copies of already.
fn across_gangs(region: &Compute) -> Vec<Reduction> {
    let own = VarSet::from_iter(declared_in(&region.body));
    let mut found: Vec<Reduction> = Vec::new();
    each_stmt(&region.body, &mut |stmt| {
        let Stmt::Loop(counted) = stmt else { return };
        for reduction in counted.directive.iter().filter(|it| it.gang.is_some()).flat_map(|it| &it.reductions) {
            let place = &reduction.storage.place;
            let is_private = place.root().is_some_and(|var| own.contains(&var))
                || region.reductions.iter().any(|outer| outer.storage.place == *place);
            if !is_private && !found.iter().any(|earlier| same(earlier, reduction)) {
                found.push(reduction.clone());
            }
        }
    });
    found
}

fn same(a: &Reduction, b: &Reduction) -> bool {
    a.storage == b.storage && a.parts.iter().map(|part| part.op).eq(b.parts.iter().map(|part| part.op))
}

fn reduces(counted: &Loop, reduction: &Reduction) -> bool {
    counted
        .directive
        .as_ref()
        .is_some_and(|it| it.gang.is_some() && it.reductions.iter().any(|own| same(own, reduction)))
}

/// Finds a read of a reduction's variable outside its loops.
struct Peek<'a> {
    reduction: &'a Reduction,
    found: bool,
}

impl Visit for Peek<'_> {
    fn place(&mut self, place: &Place) {
        self.found |= *place == self.reduction.storage.place;
        self.walk_place(place);
    }

    fn target(&mut self, place: &Place) {
        if !matches!(place, Place::Var(_)) {
            self.place(place);
        }
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Loop(counted) if reduces(counted, self.reduction) => {}
            Stmt::Loop(counted) => self.block(&counted.body),
            _ => self.walk_stmt(stmt),
        }
    }
}

/// A reduction across gangs is complete only after the region. If the region uses it sooner, and the number of gangs is
/// ours to choose, one gang gives what the program expects. One is also all that can run if the size is not known yet.
pub fn needs_one_gang(region: &Compute) -> bool {
    let own = VarSet::from_iter(declared_in(&region.body));
    across_gangs(region).iter().any(|reduction| {
        let mut peek = Peek { reduction, found: false };
        peek.block(&region.body);
        let storage = &reduction.storage;
        let needed = [storage.bytes.clone(), storage.offset.clone(), storage.place.clone().address()];
        (peek.found && region.num_gangs.is_empty()) || needed.iter().any(|it| it.mentions(|var| own.contains(&var)))
    })
}

/// Whether each further gang costs a copy of an array.
pub fn has_arrays(region: &Compute) -> bool {
    let mut has_copies = false;
    each_stmt(&region.body, &mut |stmt| {
        has_copies |= matches!(stmt, Stmt::Temporary(_, bytes) if bytes.as_int().is_none())
    });
    has_copies || has_array_reductions(region)
}

pub fn has_array_reductions(region: &Compute) -> bool {
    region.reductions.iter().chain(&across_gangs(region)).any(|it| scalar_type(it).is_none())
}

pub fn scalar_type(reduction: &Reduction) -> Option<Type> {
    match &reduction.parts[..] {
        [part] if part.dimensions.is_empty() && part.element == reduction.storage.place => Some(part.ty),
        _ => None,
    }
}

pub struct Partials {
    /// The number of the gang that runs.
    gang: Expr,
    gangs: Expr,
    record: Frame,
    /// The record of the gang that runs, and of the gang whose turn it is afterwards.
    own_record: VarId,
    next_record: VarId,
    turn: VarId,
    before_launch: Block,
    at_start: Block,
    at_end: Block,
    /// Last values come first, since a region may set a variable before it reduces into it.
    keep: Block,
    combine: Block,
    combine_arrays: Block,
    scalars: Vec<Reduction>,
}

impl Partials {
    pub fn new(module: &mut Module, gang: Expr, gangs: Expr) -> Partials {
        let (own_record, next_record, turn) = (module.reference(), module.reference(), module.scalar(Type::I64));
        let (record, before_launch, at_start, at_end, keep, combine, combine_arrays, scalars) = Default::default();
        Partials {
            gang,
            gangs,
            record,
            own_record,
            next_record,
            turn,
            before_launch,
            at_start,
            at_end,
            keep,
            combine,
            combine_arrays,
            scalars,
        }
    }

    pub fn region_reductions(&mut self, module: &mut Module, region: &mut Compute) {
        for reduction in std::mem::take(&mut region.reductions) {
            let copy = self.reduction(module, &reduction);
            redirect(&mut region.body, &reduction.storage.place, copy);
        }
    }

    pub fn loop_reductions(&mut self, module: &mut Module, region: &mut Compute) {
        for reduction in across_gangs(region) {
            let copy = self.reduction(module, &reduction);
            rewrite(&mut region.body, &mut |stmt, out| match stmt {
                Stmt::Loop(counted) if reduces(&counted, &reduction) => {
                    // Its bounds belong to the code around it.
                    let bounds = [counted.first.clone(), counted.last.clone(), counted.step.clone()];
                    let mut whole = vec![Stmt::Loop(counted)];
                    redirect(&mut whole, &reduction.storage.place, copy);
                    if let [Stmt::Loop(counted)] = &mut whole[..] {
                        [counted.first, counted.last, counted.step] = bounds;
                    }
                    out.extend(whole);
                }
                other => out.push(other),
            });
        }
    }

    /// Gives the variable that stands for the reduction's place in a gang.
    fn reduction(&mut self, module: &mut Module, reduction: &Reduction) -> VarId {
        let Reduction { storage, parts } = reduction;
        if let Some(ty) = scalar_type(reduction) {
            let op = parts[0].op;
            let (copy, slot) = (module.scalar(ty), self.record.add(ty));
            self.at_start.extend([Stmt::Declare(copy), Stmt::Store(copy.into(), op.identity(ty))]);
            self.at_end.push(slot.store(self.own_record, module.get(copy)));
            let total = op.combine(storage.place.clone().load(ty), slot.load(self.next_record));
            self.combine.push(Stmt::Store(storage.place.clone(), total));
            self.scalars.push(reduction.clone());
            return copy;
        }
        let rounded = (storage.bytes.clone() + Expr::i64(CACHE_LINE - 1)) & Expr::i64(-CACHE_LINE);
        let [stride, offset] = [rounded, storage.offset.clone()].map(|it| fix(module, it, &mut self.before_launch));
        let copies = module.reference();
        self.before_launch.push(Stmt::Temporary(copies, stride.clone() * self.gangs.clone()));
        let of_gang = |gang: Expr| shifted(Place::Var(copies).nth(gang, stride.clone()), -offset.clone()).address();
        let [own, next] = [(); 2].map(|()| stand_in(module, &storage.place));
        self.at_start.push(Stmt::Bind(own, of_gang(self.gang.clone())));
        self.combine_arrays.push(Stmt::Bind(next, of_gang(module.get(self.turn))));
        if storage.initialised {
            let [to, from] = [own.into(), storage.place.clone()].map(|start| shifted(start, offset.clone()));
            self.at_start.push(Stmt::Copy { to, from, bytes: storage.bytes.clone() });
        }
        for part in parts {
            let in_copy = |copy| {
                let mut carrier = vec![Stmt::Store(part.element.clone(), Expr::null())];
                redirect(&mut carrier, &storage.place, copy);
                let Some(Stmt::Store(place, _)) = carrier.pop() else { unreachable!("it is still a store") };
                place
            };
            self.at_start.extend(each_value(module, part, Stmt::Store(in_copy(own), part.op.identity(part.ty))));
            let total = part.op.combine(part.element.clone().load(part.ty), in_copy(next).load(part.ty));
            self.combine_arrays.extend(each_value(module, part, Stmt::Store(part.element.clone(), total)));
        }
        own
    }

    /// Has each gang note whether it set each of `vars`, so that the last to do so gives the value. Tells whether the
    /// body sets any.
    pub fn last_values(&mut self, module: &mut Module, facts: &Facts, body: &mut Block, vars: &VarSet) -> bool {
        let usage = scalars::usage(facts.with(&module.vars), body);
        for &var in vars.iter().filter(|var| usage.get(var).is_some_and(|usage| usage.assigned)) {
            let (was_set, value) = (module.scalar(Type::I8), module.get(var));
            let note = |value| Stmt::Store(was_set.into(), Expr::int(Type::I8, value));
            rewrite(body, &mut |stmt, out| {
                out.extend(sets(&stmt, var).then(|| note(1)).into_iter().chain([stmt]));
            });
            let (flag, slot) = (self.record.add(Type::I8), self.record.add(value.ty()));
            self.at_start.extend([Stmt::Declare(was_set), note(0)]);
            self.at_end.extend([flag.store(self.own_record, module.get(was_set)), slot.store(self.own_record, value)]);
            let keep = Stmt::Store(var.into(), slot.load(self.next_record));
            self.keep.push(Stmt::when(flag.load(self.next_record).convert(Type::Bool), vec![keep]));
        }
        !self.keep.is_empty()
    }

    /// Completes the kernel's body and what precedes the launch. Gives what follows the launch; if `has_lanes`, with
    /// directives that let lanes share the gangs' records.
    pub fn finish(
        mut self,
        module: &mut Module,
        body: &mut Block,
        before_launch: &mut Block,
        has_lanes: bool,
    ) -> Block {
        let mut passes = vec![(self.keep, Some(Vec::new())), (self.combine, Some(self.scalars))];
        passes.retain(|(pass, _)| !pass.is_empty());
        if self.record.size() > 0 {
            let (records, size) = (module.reference(), Expr::size(self.record.size()));
            self.before_launch.push(Stmt::Temporary(records, size.clone() * self.gangs.clone()));
            let record = |gang| Place::Var(records).nth(gang, size.clone()).address();
            self.at_end.insert(0, Stmt::Bind(self.own_record, record(self.gang.clone())));
            for (pass, _) in &mut passes {
                let next = module.reference();
                Rename(|var| if var == self.next_record { next } else { var }).block(pass);
                pass.insert(0, Stmt::Bind(next, record(module.get(self.turn))));
            }
        }
        passes.extend((!self.combine_arrays.is_empty()).then_some((self.combine_arrays, None)));
        let mut after = Block::from_iter((!passes.is_empty()).then_some(Stmt::Declare(self.turn)));
        for (pass, reductions) in passes {
            let directive =
                reductions.filter(|_| has_lanes).map(|reductions| Box::new(nest::vector_directive(reductions)));
            after.push(
                Loop { directive, ..Loop::counting(self.turn, self.gangs.clone(), Order::Sequential, pass) }.into(),
            );
        }
        before_launch.extend(self.before_launch);
        body.splice(..0, self.at_start);
        body.extend(self.at_end);
        after
    }
}

/// Runs `statement` for each value of a part.
fn each_value(module: &mut Module, part: &ReductionPart, statement: Stmt) -> Block {
    part.dimensions.iter().fold(vec![statement], |mut body, dimension| {
        let index = module.scalar(Type::I64);
        Rename(|var| if var == dimension.index { index } else { var }).block(&mut body);
        vec![Stmt::Declare(index), Loop::counting(index, dimension.extent.clone(), Order::Independent, body).into()]
    })
}

/// Whether a statement itself assigns to a scalar.
pub fn sets(stmt: &Stmt, var: VarId) -> bool {
    match stmt {
        Stmt::Store(place, _) => *place == Place::Var(var),
        Stmt::Call(call) => call.result.place() == Some(&Place::Var(var)),
        Stmt::Loop(counted) => counted.index == var,
        _ => false,
    }
}
