//! Finds a region that overwrites data which `enter data create` has just given a copy. Code that has only run on
//! GPUs does that to clear the copy, and may count on the host's values surviving, as they do not in shared memory (1.3).

use oxfort_source::Diagnostic;

use crate::tree::acc::{AccStmt, DataClause, DataKind, Item};
use crate::tree::{Body, EachExpr, EachStmt, Expr, Intent, Program, Stmt, StmtKind, Storage, Visitor};

pub fn overwrites(program: &Program, body: &Body) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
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
                    warnings.extend(hit.map(|item| warning(item, target)));
                })
                .stmts(&region.body);
            }
            _ => created.clear(),
        }
    }
    warnings
}

fn comes_with_values(program: &Program, item: &Item) -> bool {
    let variable = item.variable.base_symbol().and_then(|symbol| program[symbol].variable());
    variable.is_some_and(|it| matches!(it.storage, Storage::Dummy) && it.object.intent != Some(Intent::Out))
}

fn warning(item: &Item, target: &Expr) -> Diagnostic {
    let message = format!("in shared memory, this would overwrite the caller's values of `{}`", item.name);
    Diagnostic::warning(target.span, message)
        .with_label(item.variable.span, "on a GPU, this makes a copy to write to")
        .with_help(
            "a program whose OpenACC is all compiled with `-acc=multicore -facc-lenient` will therefore work on copies of \
             its data; `-acc=multicore,shared` and `-acc=multicore,separate` make the choice for it",
        )
}
