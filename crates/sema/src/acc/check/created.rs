//! Warns of a region that overwrites data which `enter data create` has just given a copy. Code that has only run on
//! GPUs does that to clear the copy, and may count on the host's values surviving, as they do not in shared memory (1.3).

use oxfort_source::{Diagnostic, Diagnostics};

use crate::tree::acc::{AccStmt, DataClause, DataKind, Item};
use crate::tree::{Body, EachExpr, EachStmt, Expr, Intent, Program, Stmt, StmtKind, Storage, Visitor};

pub fn check(program: &Program, body: &Body, diagnostics: &mut Diagnostics) {
    let name = |expr: &Expr| expr.as_designator().map(|designator| program.designator_name(designator));
    // The variables that the procedure has named so far, and so may have allocated or saved.
    let (mut named, mut created) = (Vec::new(), Vec::<&Item>::new());
    for stmt in &body.stmts {
        let StmtKind::Acc(directive) = &stmt.kind else {
            EachExpr(|expr: &Expr| named.extend(name(expr))).stmt(stmt);
            continue;
        };
        match &**directive {
            AccStmt::Data(data) if data.kind == DataKind::Enter => {
                let items = data.items.iter().filter(|it| it.clause == DataClause::Create).map(|it| &it.item);
                created.extend(items.filter(|item| comes_with_values(program, item) && !named.contains(&item.name)));
            }
            AccStmt::Compute(region) if region.condition.is_none() => {
                EachStmt(|stmt: &Stmt| {
                    let StmtKind::Assign { target, .. } = &stmt.kind else { return };
                    let hit = created.extract_if(.., |item| name(target).as_ref() == Some(&item.name));
                    diagnostics.extend(hit.map(|item| warning(item, target)));
                })
                .stmts(&region.body);
            }
            _ => created.clear(),
        }
    }
}

fn comes_with_values(program: &Program, item: &Item) -> bool {
    let variable = item.variable.base_symbol().and_then(|symbol| program[symbol].variable());
    variable.is_some_and(|it| matches!(it.storage, Storage::Dummy) && it.object.intent != Some(Intent::Out))
}

fn warning(item: &Item, target: &Expr) -> Diagnostic {
    let message =
        format!("this overwrites the caller's values of `{}`, as the cores share the host's memory", item.name);
    Diagnostic::warning(target.span, message)
        .with_label(item.variable.span, "on a GPU, this would make a copy to write to")
        .with_help("if the host needs those values later, compile the whole program with `-acc=multicore,separate`")
}
