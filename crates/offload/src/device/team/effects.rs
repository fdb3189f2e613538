//! What other threads could notice of a statement.

use oxfort_ir::visit::Visit;
use oxfort_ir::{Expr, Place, Returned, Stmt, Storage, VarId, Variables};

#[derive(Default)]
pub struct Effects {
    /// It writes storage that threads share, or does something that must happen once.
    pub is_visible: bool,
    /// It reads such storage.
    pub reads: bool,
    /// It writes a structure of which each thread has a copy, and that it does not declare.
    pub sets_structure: bool,
}

impl Effects {
    pub fn of(vars: &Variables, stmt: &Stmt) -> Effects {
        let mut survey = Survey { vars, own: Vec::new(), effects: Effects::default(), is_shallow: false };
        survey.stmt(stmt);
        survey.effects
    }

    /// Leaves out the blocks within it.
    pub fn of_header(vars: &Variables, stmt: &Stmt) -> Effects {
        let mut survey = Survey { vars, own: Vec::new(), effects: Effects::default(), is_shallow: true };
        survey.stmt(stmt);
        survey.effects
    }
}

struct Survey<'a> {
    vars: &'a Variables,
    /// The storage that the statement declares.
    own: Vec<VarId>,
    effects: Effects,
    is_shallow: bool,
}

impl Survey<'_> {
    /// The variable of this thread's own that `place` lies in.
    fn private(&self, place: &Place) -> Option<VarId> {
        match place {
            Place::Var(var) => {
                Some(*var).filter(|var| self.vars[*var].storage == Storage::Automatic || self.own.contains(var))
            }
            Place::Field(whole, _) | Place::Element(whole, _) => self.private(whole),
            _ => None,
        }
    }
}

impl Visit for Survey<'_> {
    fn expr(&mut self, expr: &Expr) {
        if let Expr::Load(_, place) = expr { self.source(place) } else { self.walk_expr(expr) }
    }

    fn source(&mut self, place: &Place) {
        self.effects.reads |= self.private(place).is_none();
        self.place(place);
    }

    fn target(&mut self, place: &Place) {
        match self.private(place) {
            Some(var) => self.effects.sets_structure |= self.vars[var].scalar().is_none() && !self.own.contains(&var),
            None => self.effects.is_visible = true,
        }
        self.place(place);
    }

    fn block(&mut self, block: &oxfort_ir::Block) {
        if !self.is_shallow {
            self.walk_block(block);
        }
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Declare(var) | Stmt::Temporary(var, _) => self.own.push(*var),
            Stmt::Loop(counted) => {
                self.target(&counted.index.into());
                self.walk_exprs([&counted.first, &counted.last, &counted.step]);
                return self.block(&counted.body);
            }
            Stmt::Atomic(_) => self.effects.is_visible = true,
            Stmt::Call(call) => {
                self.effects.reads = true;
                self.effects.is_visible |= !call.pure || !matches!(call.result, Returned::Value(..));
            }
            _ => {}
        }
        self.walk_stmt(stmt);
    }
}
