//! Which accesses in a loop of independent iterations cannot conflict between them.

use inkwell::values::MetadataValue;
use oxfort_ir::visit::Visit;
use oxfort_ir::{Expr, Loop, Place, Stmt, VarId};
use rustc_hash::FxHashSet;

use super::origin::Origins;

pub struct Parallel<'c> {
    group: MetadataValue<'c>,
    /// What the iterations use in turn: the variables that the body declares, and the scalars that it may change.
    scratch: FxHashSet<VarId>,
    /// An address may lead to one of those.
    has_addressed_scratch: bool,
}

impl<'c> Parallel<'c> {
    pub fn new(group: MetadataValue<'c>, origins: &Origins, counted: &Loop) -> Parallel<'c> {
        let mut survey = Survey { origins, scratch: FxHashSet::default() };
        survey.target(&Place::Var(counted.index));
        survey.block(&counted.body);
        let has_addressed_scratch = survey.scratch.iter().any(|&var| origins.is_addressed(var));
        Parallel { group, scratch: survey.scratch, has_addressed_scratch }
    }

    /// The loop's access group, if an access to a part of `root` belongs in it.
    pub fn group_for(&self, root: Option<VarId>) -> Option<MetadataValue<'c>> {
        let is_scratch = root.map_or(self.has_addressed_scratch, |root| self.scratch.contains(&root));
        (!is_scratch).then_some(self.group)
    }
}

struct Survey<'a> {
    origins: &'a Origins<'a>,
    scratch: FxHashSet<VarId>,
}

impl Survey<'_> {
    fn may_change(&mut self, place: &Place) {
        let vars = &self.origins.module.vars;
        self.scratch.extend(self.origins.root(place).filter(|&root| vars[root].scalar().is_some()));
    }
}

impl Visit for Survey<'_> {
    fn target(&mut self, place: &Place) {
        self.may_change(place);
        self.place(place);
    }

    fn expr(&mut self, expr: &Expr) {
        if let Expr::Address(place) = expr {
            self.may_change(place);
        }
        self.walk_expr(expr);
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Bind(_, Expr::Address(place)) => return self.place(place),
            Stmt::Loop(inner) => self.may_change(&Place::Var(inner.index)),
            _ => self.scratch.extend(stmt.declared()),
        }
        self.walk_stmt(stmt);
    }
}
