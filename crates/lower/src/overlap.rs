//! A cautious test, on the typed tree, of whether a definition can change a value. Array elements are left to the
//! dependence analysis in the passes.

use oxfort_sema::tree::{self, Attrs, BlockKind, ExprKind, Part, Program, Storage};

/// Whether evaluating `value` may read storage that defining `target` writes or frees.
pub fn may_read(program: &Program, value: &tree::Expr, target: &tree::Expr) -> bool {
    value.any(|part| match &part.kind {
        ExprKind::Designator(_) => may_share(program, part, target),
        ExprKind::Call(_) => !is_private(program, target),
        _ => false,
    })
}

/// Whether two variables may share storage.
pub fn may_share(program: &Program, a: &tree::Expr, b: &tree::Expr) -> bool {
    if !program.is_variable(a) || !program.is_variable(b) {
        return false;
    }
    let (reach_a, reach_b) = (reach(program, a), reach(program, b));
    match (reach_a.max(reach_b), reach_a.min(reach_b)) {
        (Reach::Anything, _) | (Reach::Pointer, Reach::Pointer | Reach::Target) => true,
        _ => a.base_symbol() == b.base_symbol() && !components_differ(a, b),
    }
}

/// Whether no other name can lead to the variable.
pub fn has_one_name(program: &Program, variable: &tree::Expr) -> bool {
    reach(program, variable) == Reach::Itself
}

/// What a variable may be another name for, or be named by.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Itself,
    Target,
    Pointer,
    Anything,
}

fn reach(program: &Program, variable: &tree::Expr) -> Reach {
    let (Some(designator), Some(symbol)) = (variable.as_designator(), variable.base_symbol()) else {
        return Reach::Pointer;
    };
    let is_target = program.object(symbol).has(Attrs::TARGET);
    match program[symbol].variable().map(|variable| &variable.storage) {
        Some(Storage::Associate | Storage::Pointee { .. }) => Reach::Anything,
        _ if program.objects_along(designator).any(tree::Object::is_pointer) => Reach::Pointer,
        Some(Storage::Block { .. }) => Reach::Pointer,
        Some(Storage::Dummy) if is_target => Reach::Pointer,
        _ if is_target => Reach::Target,
        _ => Reach::Itself,
    }
}

/// Whether two designators with one base go to different components.
fn components_differ(a: &tree::Expr, b: &tree::Expr) -> bool {
    let components = |expr: &tree::Expr| -> Vec<_> {
        let parts = expr.as_designator().into_iter().flat_map(|designator| &designator.parts);
        parts.filter_map(|part| if let Part::Component(component) = part { Some(*component) } else { None }).collect()
    };
    components(a).into_iter().zip(components(b)).any(|(a, b)| a != b)
}

/// Whether no procedure can read the variable unless it is an argument.
pub fn is_private(program: &Program, variable: &tree::Expr) -> bool {
    let Some(symbol) = variable.base_symbol() else { return false };
    let Some(declared) = program[symbol].variable() else { return false };
    let is_own = match declared.storage {
        Storage::Local | Storage::Dummy | Storage::Result => true,
        Storage::Block { block, .. } => matches!(program[block].kind, BlockKind::Local),
        _ => false,
    };
    is_own && reach(program, variable) == Reach::Itself && !program.captured.contains(&symbol)
}
