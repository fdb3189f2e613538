//! The data that a compute construct uses without listing it (2.6.2), for a device with memory of its own. Scalars are
//! left to `offload`.

use oxfort_ir::acc::DataClause as Clause;
use oxfort_ir::{self as ir, Expr, Place};
use oxfort_sema::intrinsics::Intrinsic;
use oxfort_sema::tree::acc::{AccStmt, DataClause, DataItem, Sharing};
use oxfort_sema::tree::{
    self, Arg, ArraySpec, Base, Call, ComponentRef, Designator, DoControl, EachExpr, EachStmt, ExprKind, Intent,
    IntrinsicCall, Locality, Part, Program, ScopeKind, Stmt, StmtKind, Storage, Subscript, SymbolId, Traits, Type,
    Visitor,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::data::{self, Named};
use crate::context::Cx;

/// The selector of each associate name in the file.
pub fn selectors(program: &Program) -> FxHashMap<SymbolId, tree::Expr> {
    let mut selectors = FxHashMap::default();
    let mut search = EachStmt(|stmt: &Stmt| selectors.extend(associations(stmt).map(|(name, it)| (name, it.clone()))));
    program.bodies.iter().for_each(|body| search.stmts(&body.stmts));
    selectors
}

fn associations(stmt: &Stmt) -> Box<dyn Iterator<Item = (SymbolId, &tree::Expr)> + '_> {
    match &stmt.kind {
        StmtKind::Associate { names, .. } => Box::new(names.iter().map(|(name, selector)| (*name, selector))),
        StmtKind::SelectType { selector, guards } => Box::new(guards.iter().map(move |it| (it.symbol, selector))),
        StmtKind::SelectRank { selector, cases } => Box::new(cases.iter().map(move |it| (it.symbol, selector))),
        _ => Box::new(std::iter::empty()),
    }
}

/// What the body of a construct does with the variables of the code around it.
pub struct Uses<'a> {
    program: &'a Program,
    selectors: &'a FxHashMap<SymbolId, tree::Expr>,
    /// The structures whose components the construct's own clauses list.
    parents: Vec<Designator>,
    /// The variables, and the pointer and allocatable components, whose data is used. Parents come first.
    data: Vec<Designator>,
    /// The variables whose values private copies start with.
    originals: Vec<tree::Expr>,
    /// The variables that are declared in the body, or private where the walk is.
    own: Vec<SymbolId>,
    written: FxHashSet<SymbolId>,
    /// An internal procedure may write any variable of its host.
    calls_internal: bool,
    /// The pointers that the body associates, so that their targets before it may be undefined.
    aimed: Vec<Designator>,
}

impl<'a> Uses<'a> {
    fn new(program: &'a Program, selectors: &'a FxHashMap<SymbolId, tree::Expr>, parents: Vec<Designator>) -> Uses<'a> {
        let (data, originals, own, written, aimed) = Default::default();
        Uses { program, selectors, parents, data, originals, own, written, calls_internal: false, aimed }
    }

    /// Notes the storage on the way to the first `count` parts, as far as it can be named before the construct.
    fn reach(&mut self, designator: &Designator, count: usize) {
        let Some(symbol) = designator.symbol().filter(|symbol| !self.own.contains(symbol)) else { return };
        let Some(variable) = self.program[symbol].variable() else { return };
        let is_associate = matches!(variable.storage, Storage::Associate);
        if variable.object.ty.is_procedure()
            || (self.program[self.program[symbol].scope].kind == ScopeKind::Construct && !is_associate)
        {
            return;
        }
        if let Some(selector) = self.selectors.get(&symbol).and_then(tree::Expr::as_designator) {
            // The name's own item covers what it selects, but the kernel follows the selector's components there.
            if let Some(last) = selector.parts.iter().rposition(|part| self.is_indirect(part)) {
                self.written.extend(selector.symbol());
                self.reach(selector, last + 1);
            }
        }
        self.add(designator, 0);
        let mut is_array = !variable.object.array.is_scalar();
        for (position, part) in designator.parts[..count].iter().enumerate() {
            match part {
                Part::Subscripts(list) if self.is_evaluated(designator, position, list) => is_array = false,
                Part::Component(component) if !is_array => {
                    is_array = !self.program[*component].object.array.is_scalar()
                }
                _ => return,
            }
            if self.is_indirect(part) {
                self.add(designator, position + 1);
            }
        }
    }

    /// Whether the subscripts at `position` name one element, and are known to be valid before the construct.
    fn is_evaluated(&self, designator: &Designator, position: usize, list: &[Subscript]) -> bool {
        let is_constant = |it: &Subscript| matches!(it, Subscript::Index(index) if index.as_i64().is_some());
        let passes =
            |it: &Designator| it.base == designator.base && it.parts.starts_with(&designator.parts[..=position]);
        list.iter().all(is_constant) || self.parents.iter().any(passes)
    }

    fn is_indirect(&self, part: &Part) -> bool {
        matches!(part, Part::Component(it) if self.program[*it].object.is_indirect() && !self.program[*it].object.ty.is_procedure())
    }

    fn add(&mut self, designator: &Designator, count: usize) {
        let prefix = Designator { base: designator.base.clone(), parts: designator.parts[..count].to_vec() };
        if !self.data.contains(&prefix) {
            self.data.push(prefix);
        }
    }

    /// Notes a structure with all that its allocatable components hold.
    fn reach_deeply(&mut self, designator: &Designator, ty: Type) {
        self.reach(designator, designator.parts.len());
        let Some(owner) = ty.derived().filter(|_| self.program.traits(ty).contains(Traits::ALLOCATABLE)) else {
            return;
        };
        for (index, component) in self.program[owner].components.iter().enumerate() {
            let part = Part::Component(ComponentRef { owner, index });
            if !component.object.is_pointer() && !designator.parts.contains(&part) {
                let parts = designator.parts.iter().cloned().chain([part]).collect();
                self.reach_deeply(&Designator { base: designator.base.clone(), parts }, component.object.ty);
            }
        }
    }

    fn write(&mut self, expr: &tree::Expr) {
        self.written.extend(expr.base_symbol());
    }

    /// Gives a variable a private copy from here on.
    fn privatise(&mut self, variable: &tree::Expr, with_value: bool) {
        let designator = variable.as_designator().expect("a clause lists designators");
        let symbol = designator.symbol().expect("it is a variable");
        let traits = self.program.traits(variable.ty);
        if self.program.is_pointer(variable) && designator.parts.is_empty() {
            if with_value {
                self.aimed.push(designator.clone());
                self.reach(designator, 0);
            }
        } else if designator.parts.iter().any(|part| matches!(part, Part::Component(_))) {
            return self.reach(designator, designator.parts.len());
        } else if variable.ty.is_polymorphic() || traits.contains(Traits::ALLOCATABLE) {
            self.reach_deeply(designator, variable.ty);
        } else if !self.own.contains(&symbol) {
            let is_element = !designator.parts.is_empty() && variable.is_scalar();
            if with_value || is_element || traits.intersects(Traits::INITIALIZED | Traits::POINTER) {
                let is_sized = !matches!(self.program.object(symbol).array, ArraySpec::AssumedSize { .. });
                let whole = tree::Expr::whole(self.program, symbol, variable.span);
                self.originals.push(if is_sized { whole } else { variable.clone() });
            }
        }
        self.own.push(symbol);
    }

    /// Walks `body` under these clauses.
    pub fn within(&mut self, sharing: &Sharing, body: &[Stmt]) {
        let outer = self.own.len();
        for (_, item) in &sharing.reductions {
            self.write(&item.variable);
            self.expr(&item.variable);
        }
        let privates = sharing.privates.iter().map(|item| (item, false));
        for (item, with_value) in privates.chain(sharing.firstprivates.iter().map(|item| (item, true))) {
            item.variable.walk(self);
            self.privatise(&item.variable, with_value);
        }
        self.stmts(body);
        self.own.truncate(outer);
    }

    pub fn concurrent(&mut self, construct: &tree::Do) {
        let DoControl::Concurrent { header, locality } = &construct.control else { unreachable!("it is concurrent") };
        let outer = self.own.len();
        self.exprs(&header.mask);
        for &(symbol, locality) in locality.iter().filter(|(_, it)| matches!(it, Locality::Local | Locality::LocalInit))
        {
            self.privatise(
                &tree::Expr::whole(self.program, symbol, Default::default()),
                locality == Locality::LocalInit,
            );
        }
        self.stmts(&construct.body);
        self.own.truncate(outer);
    }

    fn call(&mut self, call: &Call) {
        let program = self.program;
        if let tree::Callee::Direct(callee) = call.callee {
            self.calls_internal |=
                program[callee].procedure().is_some_and(|it| it.kind == tree::ProcedureKind::Internal);
        }
        for (position, arg) in call.args.iter().enumerate() {
            let dummy = program[call.interface].dummies.get(position).copied().flatten().map(|it| program.object(it));
            let is_read = dummy.is_some_and(tree::Object::is_input);
            if let (Arg::Expr(actual) | Arg::Reference(actual), false) = (arg, is_read) {
                self.write(actual);
            }
        }
    }

    /// The argument of an inquiry that reads only a descriptor.
    fn inquired(call: &IntrinsicCall) -> Option<&Designator> {
        use Intrinsic::{Allocated, AllocatedScalar, Associated, Lbound, Len, Present, Shape, Size, Ubound};
        let is_inquiry = match call.intrinsic {
            Associated => call.args.iter().flatten().count() == 1,
            other => matches!(other, Allocated | AllocatedScalar | Lbound | Len | Present | Shape | Size | Ubound),
        };
        call.args.first()?.as_ref()?.as_designator().filter(|_| is_inquiry)
    }
}

impl Visitor for Uses<'_> {
    fn stmt(&mut self, stmt: &Stmt) {
        for (name, selector) in associations(stmt) {
            self.own.push(name);
            self.write(selector);
        }
        match &stmt.kind {
            StmtKind::Assign { target, .. } => self.write(target),
            StmtKind::Call(call) => self.call(call),
            StmtKind::Block { scope, .. } => {
                let is_local = |it: &&SymbolId| {
                    self.program[**it].variable().is_some_and(|it| !matches!(it.storage, Storage::Static { .. }))
                };
                self.own.extend(self.program[*scope].variables.iter().filter(is_local));
            }
            StmtKind::Do(construct) if let DoControl::Concurrent { header, .. } = &construct.control => {
                header.walk(self);
                return self.concurrent(construct);
            }
            StmtKind::Acc(statement) => match &**statement {
                AccStmt::Loop(inner) => return self.within(&inner.sharing, std::slice::from_ref(&inner.body)),
                AccStmt::Atomic(atomic) => {
                    atomic.capture.iter().map(|it| &it.variable).chain([&atomic.target]).for_each(|it| self.write(it))
                }
                _ => return,
            },
            StmtKind::Intrinsic(_) | StmtKind::Io(_) | StmtKind::PointerAssign(_) | StmtKind::Nullify(_) => {
                EachExpr(|expr: &tree::Expr| self.write(expr)).stmt(stmt);
                if let StmtKind::PointerAssign(assignment) = &stmt.kind {
                    self.aimed.extend(assignment.pointer.as_designator().cloned());
                }
            }
            _ => {}
        }
        stmt.walk(self);
    }

    fn expr(&mut self, expr: &tree::Expr) {
        match &expr.kind {
            ExprKind::Designator(designator) => self.reach(designator, designator.parts.len()),
            ExprKind::Call(call) => self.call(call),
            ExprKind::Intrinsic(call) if let Some(designator) = Uses::inquired(call) => {
                if let Some(last) = designator.parts.iter().rposition(|part| matches!(part, Part::Component(_))) {
                    self.reach(designator, last);
                }
                designator.walk(self);
                return self.exprs(call.args[1..].iter().flatten());
            }
            _ => {}
        }
        expr.walk(self);
    }
}

/// Whether a clause lists `data`, or a section of it.
fn lists(clause: &DataItem, data: &Designator) -> bool {
    let listed = clause.item.designator();
    let rest = listed.parts.strip_prefix(&data.parts[..]).filter(|_| listed.base == data.base);
    clause.clause != DataClause::Attach && matches!(rest, Some([] | [Part::Subscripts(_)]))
}

/// The items for the data that a construct with the clauses `listed` uses. `walk` goes through its body.
pub fn items(
    cx: &mut Cx,
    listed: &[DataItem],
    default_present: bool,
    walk: impl FnOnce(&mut Uses),
) -> Vec<ir::acc::DataItem> {
    let (mut items, selectors) = (Vec::new(), cx.selectors.clone());
    if !cx.options.separate_memory {
        return items;
    }
    let parents = cx.frame.parents.iter().map(|(parent, _)| parent.clone()).collect();
    let mut uses = Uses::new(cx.program, &selectors, parents);
    walk(&mut uses);
    for designator in uses.data.iter().filter(|data| !listed.iter().any(|clause| lists(clause, data))) {
        let Base::Symbol(symbol) = designator.base else { continue };
        let object = cx.program.objects_along(designator).next_back().expect("it is a variable");
        let is_sized = !matches!(object.array, ArraySpec::AssumedSize { .. });
        let visible = cx.frame.visible.iter().rfind(|clause| lists(clause, designator)).cloned();
        let section = visible.as_ref().filter(|_| !is_sized).and_then(|it| it.item.variable.as_designator());
        let named = Named::new(cx, section.unwrap_or(designator));
        let clause = match visible.as_ref().map(|it| it.clause) {
            Some(DataClause::DevicePtr | DataClause::UseDevice) => Clause::DevicePtr,
            Some(DataClause::NoCreate) => Clause::NoCreate,
            _ if uses.aimed.contains(designator) => Clause::NoCreate,
            None if default_present || !is_sized => Clause::ImplicitPresent,
            _ if is_changed(cx.program, &uses, symbol, designator) => Clause::Implicit,
            _ => Clause::ImplicitIn,
        };
        let mut item = data::item(&named, clause, &cx.program.designator_name(designator));
        if !is_sized {
            item.bytes = item.bytes.max(named.view.element.size.clone());
        }
        items.extend(Some(item).filter(|item| !is_scalar_variable(cx, &item.place)));
    }
    for original in &uses.originals {
        let designator = original.as_designator().expect("a clause lists designators");
        let item = data::item(&Named::new(cx, designator), Clause::Snapshot, &cx.program.designator_name(designator));
        let is_mapped = listed.iter().any(|it| it.item.variable.base_symbol() == designator.symbol())
            || items.iter().any(|other| other.name == item.name);
        items.extend(Some(item).filter(|item| !is_mapped && !is_scalar_variable(cx, &item.place)));
    }
    // A pointer that was read before the construct is a variable of its own, which must follow its target.
    for (parent, view) in cx.frame.parents.iter().filter(|(_, view)| view.place().root().is_none()) {
        items.push(data::covering(Clause::NoCreate, &cx.program.designator_name(parent), Expr::bool(true), view));
    }
    items.retain(|item| item.exists != Expr::bool(false));
    items
}

fn is_scalar_variable(cx: &Cx, place: &Place) -> bool {
    matches!(place, Place::Var(var) if cx.ir.module.vars[*var].scalar().is_some())
}

/// Whether the construct may change the data, under this name or another. If not, it need not be copied back, and it
/// may be in memory that cannot be written.
fn is_changed(program: &Program, uses: &Uses, symbol: SymbolId, designator: &Designator) -> bool {
    let is_pointed_to = program.objects_along(designator).any(tree::Object::is_pointer);
    let is_read_only = program.object(symbol).intent == Some(Intent::In) && !is_pointed_to;
    !is_read_only && (is_pointed_to || uses.calls_internal || uses.written.contains(&symbol))
}
