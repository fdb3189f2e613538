//! The modules that a file needs, for whoever must put files in order.

use super::{Block, Body, Decl, DeclKind, File, ModuleNature, StmtKind, Unit};

impl File {
    /// The names in its USE statements, apart from those that ask for an intrinsic module.
    pub fn used_modules(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for unit in &self.units {
            match unit {
                Unit::Program { body, .. }
                | Unit::Module { body, .. }
                | Unit::Submodule { body, .. }
                | Unit::BlockData { body, .. } => in_body(body, &mut names),
                Unit::Subprogram(subprogram) => in_body(&subprogram.body, &mut names),
            }
        }
        names
    }
}

fn in_body<'a>(body: &'a Body, names: &mut Vec<&'a str>) {
    in_decls(&body.decls, names);
    in_block(&body.stmts, names);
    body.contains.iter().for_each(|inner| in_body(&inner.body, names));
}

fn in_decls<'a>(decls: &'a [Decl], names: &mut Vec<&'a str>) {
    for decl in decls {
        match &decl.kind {
            DeclKind::Use(used) if used.nature != Some(ModuleNature::Intrinsic) => names.push(&used.module.name),
            DeclKind::Interface(interface) => interface.bodies.iter().for_each(|inner| in_body(&inner.body, names)),
            _ => {}
        }
    }
}

fn in_block<'a>(block: &'a Block, names: &mut Vec<&'a str>) {
    for stmt in block {
        let inner: Vec<&Block> = match &stmt.kind {
            StmtKind::Block { decls, body, .. } => {
                in_decls(decls, names);
                vec![body]
            }
            StmtKind::If { arms, otherwise } => arms.iter().map(|arm| &arm.body).chain(otherwise).collect(),
            StmtKind::Do(construct) => vec![&construct.body],
            StmtKind::SelectCase { cases, .. } => cases.iter().map(|case| &case.body).collect(),
            StmtKind::SelectType { guards, .. } => guards.iter().map(|guard| &guard.body).collect(),
            StmtKind::SelectRank { cases, .. } => cases.iter().map(|case| &case.body).collect(),
            StmtKind::Associate { body, .. } | StmtKind::Image { body, .. } => vec![body],
            StmtKind::AccConstruct(construct) => vec![&construct.body],
            _ => continue,
        };
        inner.into_iter().for_each(|block| in_block(block, names));
    }
}
