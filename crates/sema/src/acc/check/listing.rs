//! `default(none)`: every variable that a compute construct uses must be in a clause (2.5.16).

use oxfort_source::{Diagnostics, Span};

use crate::Options;
use crate::acc::report_unless_lenient;
use crate::tree::acc::{AccStmt, Compute, DataKind, DefaultClause, Item};
use crate::tree::{
    Attrs, Body, DoControl, EachStmt, Expr, Program, ScopeKind, Stmt, StmtKind, Storage, SymbolId, Visitor,
};

struct Listing<'a> {
    program: &'a Program,
    options: &'a Options,
    diagnostics: &'a mut Diagnostics,
    /// The variables that need no further clause here.
    listed: Vec<SymbolId>,
    /// The clause of the innermost construct that has one.
    default: Option<DefaultClause>,
    /// The `default(none)` in force, within a compute construct.
    demand: Option<Span>,
}

pub fn check(program: &Program, options: &Options, body: &Body, diagnostics: &mut Diagnostics) {
    let scopes = std::iter::successors(Some(body.scope), |&scope| program[scope].parent);
    let declared = scopes.filter_map(|scope| program.declares.get(&scope)).flatten();
    let listed = bases(declared.map(|data| &data.item)).collect();
    Listing { program, options, diagnostics, listed, default: None, demand: None }.stmts(&body.stmts);
}

fn bases<'a>(items: impl Iterator<Item = &'a Item>) -> impl Iterator<Item = SymbolId> {
    items.filter_map(|item| item.variable.base_symbol())
}

impl Listing<'_> {
    fn needs_clause(&self, symbol: SymbolId) -> bool {
        let Some(variable) = self.program[symbol].variable() else { return false };
        let is_index = self.program[self.program[symbol].scope].kind == ScopeKind::Construct
            && !matches!(variable.storage, Storage::Associate);
        let is_exempt = is_index || variable.object.has(Attrs::DECLARED) || variable.object.ty.is_procedure();
        !is_exempt && !self.listed.contains(&symbol)
    }

    /// A name for a variable is as well listed as the variable.
    fn associate(&mut self, name: SymbolId, selector: &Expr) {
        if self.demand.is_some() || selector.base_symbol().is_some_and(|base| !self.needs_clause(base)) {
            self.listed.push(name);
        }
    }

    fn compute(&mut self, region: &Compute) {
        self.listed.extend(bases(region.data.iter().map(|data| &data.item).chain(region.copied_items())));
        // DO variables are private (2.6.1).
        EachStmt(|stmt: &Stmt| {
            if let StmtKind::Do(construct) = &stmt.kind
                && let DoControl::Counted(control) = &construct.control
            {
                self.listed.push(control.variable);
            }
        })
        .stmts(&region.body);
        let demand = region.default.or(self.default).filter(|default| !default.present).map(|default| default.span);
        let outer = std::mem::replace(&mut self.demand, demand);
        self.stmts(&region.body);
        self.demand = outer;
    }
}

impl Visitor for Listing<'_> {
    fn stmt(&mut self, stmt: &Stmt) {
        let (count, default) = (self.listed.len(), self.default);
        match &stmt.kind {
            StmtKind::Acc(statement) => match &**statement {
                AccStmt::Compute(region) => {
                    self.compute(region);
                    return self.listed.truncate(count);
                }
                AccStmt::Data(data) if data.kind == DataKind::Structured => {
                    self.listed.extend(bases(data.items.iter().map(|data| &data.item)));
                    self.default = data.default.or(default);
                }
                AccStmt::Loop(construct) => self.listed.extend(bases(construct.sharing.privates.iter())),
                _ => {}
            },
            StmtKind::Block { scope, .. } if self.demand.is_some() => {
                self.listed.extend(&self.program[*scope].variables)
            }
            StmtKind::Associate { names, .. } => {
                names.iter().for_each(|(name, selector)| self.associate(*name, selector))
            }
            StmtKind::SelectType { selector, guards } => {
                guards.iter().for_each(|guard| self.associate(guard.symbol, selector))
            }
            StmtKind::SelectRank { selector, cases } => {
                cases.iter().for_each(|case| self.associate(case.symbol, selector))
            }
            _ => {}
        }
        let scoped = count..self.listed.len();
        stmt.walk(self);
        // What was reported meanwhile stays listed, so that a construct reports it once.
        self.listed.drain(scoped);
        self.default = default;
    }

    fn expr(&mut self, expr: &Expr) {
        let Some(demand) = self.demand else { return };
        if let Some(symbol) = expr.base_symbol().filter(|&symbol| self.needs_clause(symbol)) {
            self.listed.push(symbol);
            let (name, object) = (&self.program[symbol].name, self.program.object(symbol));
            let error = error!(expr.span, "`{name}` is in no data clause")
                .with_label(demand, "this asks for every variable to be in one");
            if object.array.is_scalar() && object.ty.is_intrinsic() {
                let error = error.with_help(format!("add `firstprivate({name})`, or `copy({name})` to share it"));
                report_unless_lenient(self.options, self.diagnostics, error);
            } else {
                self.diagnostics.push(error.with_help(format!("add `copy({name})`, or `present({name})`")));
            }
        }
        expr.walk(self);
    }
}
