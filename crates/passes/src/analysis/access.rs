//! Collects the reads and writes of a loop nest.

use oxfort_ir::visit::{Visit, each_stmt};
use oxfort_ir::{Alias, Arg, Block, Call, Expr, Forall, Loop, Place, Returned, Source, Stmt, Type, VarId, declared_in};
use rustc_hash::FxHashSet;

use super::facts::Context;
use super::path::{Base, Path, Reach};
use super::poly::Poly;
use super::scalars::Usage;
use super::values::{Counter, Values};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub(super) path: Path,
    pub writes: bool,
    /// A procedure that the code calls makes it, and not through an argument.
    pub indirect: bool,
}

/// The accesses of some code to storage that is not its own.
pub struct Nest {
    pub accesses: Vec<Access>,
    /// It does something, such as I/O, whose order matters although it names no variable.
    pub is_ordered: bool,
    pub(super) counters: Vec<Counter>,
}

impl Access {
    pub fn root(&self) -> Option<VarId> {
        self.path.root()
    }
}

impl Nest {
    /// Without subscripts: enough to tell which variables and components the code touches.
    pub fn roughly(cx: Context, block: &Block) -> Nest {
        let own = declared_in(block).into_iter().collect();
        Collector::new(Values::new(cx, own, None, &[]), block).run(|collector| collector.block(block))
    }

    /// The loop is level 0. `before` holds the statements that precede it in its block.
    pub fn of_loop(cx: Context, counted: &Loop, before: &[Stmt]) -> Nest {
        Nest::exactly(cx, &counted.body, before, |collector| {
            collector.touch(&counted.index.into(), Reach::Value(counted.first.ty()), true);
            collector.iterate(counted);
        })
    }

    /// The last dimension is level 0. The one access that writes is that of the target.
    pub fn of_forall(cx: Context, forall: &Forall, before: &[Stmt]) -> Nest {
        Nest::exactly(cx, &forall.compute, before, |collector| collector.assign(forall))
    }

    fn exactly(cx: Context, body: &[Stmt], before: &[Stmt], visit: impl Fn(&mut Collector)) -> Nest {
        let own: FxHashSet<VarId> = declared_in(body).into_iter().collect();
        let rough = Collector::new(Values::new(cx, own.clone(), None, &[]), body).run(&visit);
        let writes = rough.accesses.into_iter().filter(|access| access.writes).map(|access| access.path);
        Collector::new(Values::new(cx, own, Some(writes.collect()), before), body).run(&visit)
    }

    /// Whether the code may write the value at `place`.
    pub fn may_write(&self, cx: Context, place: &Place, ty: Type) -> bool {
        self.may_reach(cx, place, ty, |access| access.writes)
    }

    /// Whether it may read or write that.
    pub fn may_touch(&self, cx: Context, place: &Place, ty: Type) -> bool {
        self.may_reach(cx, place, ty, |_| true)
    }

    fn may_reach(&self, cx: Context, place: &Place, ty: Type, counts: impl Fn(&Access) -> bool) -> bool {
        let path = Values::new(cx, FxHashSet::default(), None, &[]).path(place, Reach::Value(ty));
        self.accesses.iter().any(|access| counts(access) && access.path.meets(&path, cx.vars).is_some())
    }
}

struct Collector<'a> {
    values: Values<'a>,
    /// Reference variables that the code binds to addresses of unknown origin.
    loose: FxHashSet<VarId>,
    /// The variables whose values are known from assignments, in the order of those.
    assigned: Vec<VarId>,
    seen: FxHashSet<Access>,
    accesses: Vec<Access>,
    is_ordered: bool,
    /// The code is known to write only its own variables.
    only_reads: bool,
    in_callee: bool,
}

impl<'a> Collector<'a> {
    fn new(values: Values<'a>, body: &[Stmt]) -> Collector<'a> {
        let mut loose = FxHashSet::default();
        each_stmt(body, &mut |stmt| match stmt {
            Stmt::Bind(var, address) if !matches!(address, Expr::Address(_)) => loose.extend([*var]),
            _ => {}
        });
        let (assigned, seen, accesses) = Default::default();
        Collector { values, loose, assigned, seen, accesses, is_ordered: false, only_reads: false, in_callee: false }
    }

    fn run(mut self, visit: impl FnOnce(&mut Collector)) -> Nest {
        visit(&mut self);
        Nest { accesses: self.accesses, is_ordered: self.is_ordered, counters: self.values.counters }
    }

    fn record(&mut self, mut path: Path, writes: bool) {
        if let Some(var) = path.root() {
            if writes {
                self.values.known.remove(&var);
            }
            if self.loose.contains(&var) {
                path = Path::whole(Base::Anywhere(None));
            } else if self.values.own.contains(&var) || self.values.cx.facts.is_fixed(var) {
                return;
            }
            self.is_ordered |= self.values.cx.vars[var].alias == Alias::Volatile;
        }
        let access = Access { path, writes: writes && !self.only_reads, indirect: self.in_callee };
        if self.seen.insert(access.clone()) {
            self.accesses.push(access);
        }
    }

    fn touch(&mut self, place: &Place, reach: Reach, writes: bool) {
        self.place(place);
        let path = self.values.path(place, reach);
        self.record(path, writes);
    }

    /// Runs `body` for the values of `index`, which the loop itself is not counted as writing.
    fn counting(&mut self, index: VarId, value: Option<Poly>, body: impl FnOnce(&mut Self)) {
        let was_own = !self.values.own.insert(index);
        self.values.known.insert(index, value);
        body(self);
        self.values.known.remove(&index);
        if !was_own {
            self.values.own.remove(&index);
        }
    }

    fn iterate(&mut self, counted: &Loop) {
        let [first, last, step] = [&counted.first, &counted.last, &counted.step].map(|bound| self.values.of(bound));
        let span = first.clone().zip(last).and_then(|(first, last)| match step.as_ref()?.as_constant()? {
            1 => Some(last - first),
            -1 => Some(first - last),
            _ => None,
        });
        let counter = self.values.count(span);
        let value = step.and_then(|step| Some(first? + step.times(&counter)?));
        if !self.assigned.is_empty() {
            let usage = super::scalars::usage(self.values.cx, &counted.body);
            self.values.known.retain(|var, _| !usage.get(var).is_some_and(Usage::may_change));
        }
        self.counting(counted.index, value, |this| this.block(&counted.body));
    }

    fn assign(&mut self, forall: &Forall) {
        for dimension in forall.dimensions.iter().rev() {
            let last = self.values.of_bound(&dimension.extent).map(|extent| extent - Poly::constant(1));
            let counter = self.values.count(last);
            self.values.own.insert(dimension.index);
            self.values.known.insert(dimension.index, Some(counter));
        }
        let outer = std::mem::replace(&mut self.only_reads, true);
        self.walk_exprs(&forall.mask);
        self.walk_block(&forall.compute);
        let reach = match &forall.source {
            Source::Value(value) => {
                self.expr(value);
                Reach::Value(value.ty())
            }
            Source::Bytes(place, bytes) => {
                self.touch(place, reach_of_element(place, bytes), false);
                reach_of_element(&forall.target, bytes)
            }
        };
        self.only_reads = outer;
        self.touch(&forall.target, reach, true);
    }

    /// Control may come here from elsewhere.
    fn forget_assigned(&mut self) {
        for var in &self.assigned {
            self.values.known.remove(var);
        }
    }

    fn call(&mut self, call: &Call) {
        let cx = self.values.cx;
        let effects = cx.facts.effects_of(&call.callee);
        for (position, arg) in call.args.iter().enumerate() {
            let param = effects.and_then(|effects| effects.params.get(position));
            let writes = param.is_none_or(|param| param.writes);
            match arg {
                Arg::Value(Expr::Address(place)) => {
                    let scalar = param.and_then(|param| param.scalar);
                    self.touch(place, scalar.map_or(Reach::Onward, Reach::Value), writes);
                    // The compiler's own structures, such as descriptors, may point to anything.
                    let var = place.root().map(|var| &cx.vars[var]);
                    if effects.is_none() && var.is_some_and(|var| var.name.is_empty() && var.scalar().is_none()) {
                        self.record(Path::whole(Base::Anywhere(None)), true);
                    }
                }
                Arg::Value(value) | Arg::Chain(value) => {
                    self.expr(value);
                    if value.ty() == Type::Ptr && !matches!(value, Expr::Int(..) | Expr::Symbol(_)) {
                        self.record(Path::whole(Base::Anywhere(None)), writes);
                    }
                }
                Arg::Record(_, place) => self.source(place),
            }
        }
        match effects {
            Some(effects) => {
                self.in_callee = true;
                effects.others.iter().for_each(|access| self.record(access.path.clone(), access.writes));
                self.in_callee = false;
                self.is_ordered |= effects.is_ordered;
            }
            None => {
                let is_external = matches!(&call.callee, Expr::Symbol(symbol) if !cx.facts.is_internal(symbol));
                self.record(Path::whole(if is_external { Base::Outside } else { Base::Anywhere(None) }), !call.pure);
                self.is_ordered |= !call.pure;
            }
        }
        match &call.result {
            Returned::Value(ty, place) => self.touch(place, Reach::Value(*ty), true),
            Returned::Record(_, place) => self.target(place),
            Returned::Nothing => {}
        }
    }
}

/// The bytes from `place` to the next element of the innermost array or string that it is in.
fn room(place: &Place) -> Option<i128> {
    match place {
        Place::Field(parent, offset) => Some(room(parent)? - i128::from(*offset)),
        Place::Element(_, subscripts) => subscripts.first()?.stride.as_int(),
        _ => Some(i128::MAX),
    }
}

/// How far an access of `bytes` goes. Within an array, only one that fits in an element stays in that element.
fn reach_of(place: &Place, bytes: &Expr) -> Reach {
    let fitting = bytes.as_int().filter(|&bytes| room(place).is_some_and(|room| bytes <= room));
    fitting.map_or(Reach::Onward, |bytes| Reach::Bytes(bytes as u64))
}

/// The same for a part of one array element. Only a substring spans several, and a string's stride is constant.
fn reach_of_element(place: &Place, bytes: &Expr) -> Reach {
    if room(place).is_some() { reach_of(place, bytes) } else { Reach::Bytes(u64::MAX) }
}

impl Visit for Collector<'_> {
    fn expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Load(ty, place) => self.touch(place, Reach::Value(*ty), false),
            _ => self.walk_expr(expr),
        }
    }

    fn place(&mut self, place: &Place) {
        match place {
            Place::Owned(holder) => self.touch(holder, Reach::Value(Type::Ptr), false),
            _ => self.walk_place(place),
        }
    }

    fn source(&mut self, place: &Place) {
        self.touch(place, Reach::Onward, false);
    }

    fn target(&mut self, place: &Place) {
        self.touch(place, Reach::Onward, true);
    }

    /// What a block assigns is not known after it, since it may not have run.
    fn block(&mut self, block: &Block) {
        let before = self.assigned.len();
        self.walk_block(block);
        for var in self.assigned.drain(before..) {
            self.values.known.remove(&var);
        }
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Let(var, value) => {
                self.expr(value);
                let value = self.values.of(value);
                self.values.known.insert(*var, value);
            }
            Stmt::Store(place, value) => {
                self.expr(value);
                let known = self.values.of(value);
                self.touch(place, Reach::Value(value.ty()), true);
                if let Place::Var(var) = *place
                    && let oxfort_ir::Var { alias: Alias::Distinct, ty: oxfort_ir::VarType::Scalar(_), .. } =
                        self.values.cx.vars[var]
                    && !self.values.cx.facts.bound.contains_key(&var)
                {
                    self.values.known.insert(var, known);
                    self.assigned.push(var);
                }
            }
            Stmt::Copy { to, from, bytes } => {
                self.expr(bytes);
                self.touch(from, reach_of(from, bytes), false);
                self.touch(to, reach_of(to, bytes), true);
            }
            Stmt::Fill { to, byte, bytes } => {
                self.walk_exprs([byte, bytes]);
                self.touch(to, reach_of(to, bytes), true);
            }
            Stmt::Call(call) => self.call(call),
            Stmt::Loop(counted) => {
                self.walk_exprs([&counted.first, &counted.last, &counted.step]);
                self.touch(&counted.index.into(), Reach::Value(counted.first.ty()), true);
                self.iterate(counted);
            }
            Stmt::Forall(forall) => self.assign(forall),
            Stmt::Label(_) | Stmt::Repeat(_) => {
                self.forget_assigned();
                self.walk_stmt(stmt);
            }
            _ => self.walk_stmt(stmt),
        }
    }
}
