//! The modules that a file needs, for whoever must put files in order.

use super::{Block, Body, Decl, DeclKind, File, ModuleNature, StmtKind, Use};

impl File {
    /// The names in its USE statements, apart from those that ask for an intrinsic module.
    pub fn used_modules(&self) -> Vec<&str> {
        let compiled = self.uses().into_iter().filter(|used| used.nature != Some(ModuleNature::Intrinsic));
        compiled.map(|used| used.module.name.as_str()).collect()
    }

    /// All its USE statements.
    pub fn uses(&self) -> Vec<&Use> {
        let mut found = Vec::new();
        self.units.iter().for_each(|unit| in_body(unit.body(), &mut found));
        found
    }
}

fn in_body<'a>(body: &'a Body, found: &mut Vec<&'a Use>) {
    in_decls(&body.decls, found);
    in_block(&body.stmts, found);
    body.contains.iter().for_each(|inner| in_body(&inner.body, found));
}

fn in_decls<'a>(decls: &'a [Decl], found: &mut Vec<&'a Use>) {
    for decl in decls {
        match &decl.kind {
            DeclKind::Use(used) => found.push(used),
            DeclKind::Interface(interface) => interface.bodies.iter().for_each(|inner| in_body(&inner.body, found)),
            _ => {}
        }
    }
}

fn in_block<'a>(block: &'a Block, found: &mut Vec<&'a Use>) {
    for stmt in block {
        if let StmtKind::Block { decls, .. } = &stmt.kind {
            in_decls(decls, found);
        }
        stmt.kind.blocks().into_iter().for_each(|block| in_block(block, found));
    }
}
