//! Hands a kernel its variables in one frame, which is passed by value: device addresses for what is mapped, and the
//! values of scalars and descriptors.

use oxfort_ir::visit::{Rename, Vars, Visit, VisitMut, any_stmt};
use oxfort_ir::{Alias, Block, Expr, Location, Module, Place, Stmt, Storage, Type, VarId, VarType, declared_in};
use oxfort_passes::analysis::scalars::{self, Usage, VarSet};
use oxfort_passes::analysis::{Context, Facts};
use oxfort_passes::frame::{self, Frame, Ties};
use oxfort_source::Diagnostic;
use rustc_hash::FxHashMap;

use super::mapping::{Mapping, moved};
use super::team::Ids;
use crate::privatise::scalar_copy;

/// How threads reach the scalars that are on the device. Where they can, they work on copies in registers.
pub struct Sharing {
    pub by_reference: VarSet,
    /// Copied, and given the value of the last gang that set them.
    pub handed_back: VarSet,
}

impl Sharing {
    pub fn of(cx: Context, mapping: &Mapping, body: &Block, is_alone: bool) -> Sharing {
        let mut usage = scalars::usage(cx, body);
        usage.retain(|var, _| mapping.storage.contains_key(var));
        let has_calls = any_stmt(body, &mut |stmt| matches!(stmt, Stmt::Call(_)));
        let read = scalars::exposed_despite_loops(body, &usage.keys().copied().collect());
        let is_reached = |var: &VarId| {
            let (Usage { assigned, lent, atomic, .. }, entry) = (usage[var], &cx.vars[*var]);
            let has_other_names =
                entry.alias != Alias::Distinct || (has_calls && matches!(entry.storage, Storage::Static(..)));
            let is_sure = !mapping.optional.contains(var);
            atomic || (lent && read.contains(var)) || (has_other_names && is_sure && (is_alone || !assigned))
        };
        let (by_reference, mut handed_back): (VarSet, VarSet) = usage.keys().partition(|var| is_reached(var));
        handed_back.retain(|var| !is_alone && usage[var].assigned);
        Sharing { by_reference, handed_back }
    }
}

pub struct Capture<'a> {
    pub facts: &'a Facts,
    pub ties: &'a Ties,
    pub mapping: &'a Mapping,
    pub ids: &'a Ids,
    pub by_reference: &'a VarSet,
}

/// A frame as the host fills it and as the kernel reads it.
struct Exchange {
    layout: Frame,
    sent: VarId,
    received: VarId,
    fill: Block,
}

impl Exchange {
    fn value(&mut self, value: Expr) -> Expr {
        let slot = self.layout.add(value.ty());
        self.fill.push(slot.store(self.sent, value));
        slot.load(self.received)
    }
}

/// Puts places in the frame where variables were.
struct Inline(FxHashMap<VarId, Place>);

impl VisitMut for Inline {
    fn place(&mut self, place: &mut Place) {
        self.walk_place(place);
        match place {
            Place::Var(var) if let Some(inside) = self.0.get(var) => *place = inside.clone(),
            Place::Field(whole, offset) => *place = (**whole).clone().field(*offset),
            _ => {}
        }
    }
}

impl Capture<'_> {
    /// Fills the frame at the end of `out`. Gives the host's variable for it, and the kernel's.
    pub fn run(
        &self,
        module: &mut Module,
        body: &mut Block,
        at: &Location,
        out: &mut Block,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> (VarId, VarId) {
        let own: VarSet = declared_in(body).into_iter().chain(self.ids.variables()).collect();
        let mut free = VarSet::new();
        Vars(|var| free.extend(Some(var).filter(|var| !own.contains(var)))).block(body);
        // The device gets copies of constants when the kernel is linked.
        let is_constant = |symbol: &oxfort_ir::Symbol| {
            module.globals.iter().any(|global| global.constant && global.symbol == *symbol)
        };
        free.retain(|&var| !matches!(&module.vars[var].storage, Storage::Static(symbol, _) if is_constant(symbol)));
        let (tied, cx) = (self.ties.among(free.iter().copied()), self.facts.with(&module.vars));
        let usage = scalars::usage(cx, body);
        let read = scalars::exposed(body, &usage.keys().copied().collect());
        let is_alone = self.ids.is_alone();

        let (sent, received) = (module.bytes(0, 16), module.bytes(0, 16));
        let mut frame = Exchange { layout: Frame::default(), sent, received, fill: Block::new() };
        let (mut start, mut end, mut names, mut inline) =
            (Block::new(), Block::new(), FxHashMap::default(), FxHashMap::default());
        for var in free {
            let distance = self.mapping.storage.get(&var);
            let address = distance.map(|distance| moved(Place::Var(var).address(), distance.clone()));
            match (usage.get(&var).filter(|_| !self.by_reference.contains(&var)), address) {
                (Some(usage), address) => {
                    let writes_back = is_alone && usage.may_change() && address.is_some();
                    let (value, place) = self.scalar(module, var, address, &mut frame);
                    if !usage.may_change() && !usage.addressed {
                        names.insert(var, frame::receive_value(module, var, value, &mut start));
                        continue;
                    }
                    let copy = scalar_copy(module, var, usage.addressed);
                    start.push(Stmt::Declare(copy));
                    start.extend((writes_back || read.contains(&var)).then(|| Stmt::Store(copy.into(), value)));
                    end.extend(
                        place
                            .filter(|_| writes_back)
                            .map(|(exists, it)| Stmt::when(exists, vec![Stmt::Store(it, module.get(copy))])),
                    );
                    names.insert(var, copy);
                }
                (None, Some(address)) => {
                    let address = frame.value(address);
                    names.insert(var, frame::receive_address(module, var, address, tied.contains(&var), &mut start));
                }
                (None, None) => match self.structure(module, var, &mut frame) {
                    Some(place) => inline.extend([(var, place)]),
                    None => diagnostics.push(unmapped(&module.vars[var].name, at)),
                },
            }
        }
        Rename(|var| names.get(&var).copied().unwrap_or(var)).block(body);
        Inline(inline).block(body);
        body.splice(..0, start);
        body.extend(end);

        for var in [sent, received] {
            module.vars[var].ty = VarType::Bytes { size: frame.layout.size().max(16), align: 16 };
        }
        out.push(Stmt::Declare(sent));
        out.extend(frame.fill);
        (sent, received)
    }

    /// The value that a kernel starts with, and if the scalar is mapped, whether it is on the device and where.
    fn scalar(
        &self,
        module: &Module,
        var: VarId,
        address: Option<Expr>,
        frame: &mut Exchange,
    ) -> (Expr, Option<(Expr, Place)>) {
        let targets = self.mapping.pointers.get(&var).into_iter().flatten();
        let value = targets.fold(module.get(var), |pointer, (_, distance)| moved(pointer, distance.clone()));
        let Some(address) = address else { return (frame.value(value), None) };
        // An absent optional argument is not there either.
        let is_there = self.mapping.storage[&var].clone().differs(Expr::i64(0));
        let address = frame.value(is_there.select(address, Expr::null()));
        let (exists, place) = (!address.clone().is_null(), address.deref());
        (exists.clone().select(place.clone().load(value.ty()), frame.value(value)), Some((exists, place)))
    }

    /// Copies a descriptor into the frame, with the device's addresses in it.
    fn structure(&self, module: &mut Module, var: VarId, frame: &mut Exchange) -> Option<Place> {
        let (size, align) = module.vars[var].layout()?;
        let offset = frame.layout.add_bytes(size, align);
        let copy = Place::Var(frame.sent).field(offset);
        frame.fill.push(Stmt::Copy { to: copy.clone(), from: var.into(), bytes: Expr::size(size) });
        for (at, distance) in self.mapping.pointers.get(&var).into_iter().flatten() {
            let address = copy.clone().field(*at);
            frame.fill.push(Stmt::Store(address.clone(), moved(address.load(Type::Ptr), distance.clone())));
        }
        module.vars[frame.received].alias =
            module.vars[frame.received].alias.max(module.vars[var].alias.min(Alias::Shared));
        Some(Place::Var(frame.received).field(offset))
    }
}

fn unmapped(name: &str, at: &Location) -> Diagnostic {
    let what = if name.is_empty() { "a value".into() } else { format!("`{name}`") };
    Diagnostic::error(at.span, format!("the size of {what} is not known here, so it cannot be copied to the device"))
        .with_help("name it, with its bounds, in a data clause")
}
