//! Traversal of an execution part.

use super::{
    Arg, ArgValue, CaseValue, ConcurrentHeader, DoControl, Expr, ExprKind, LoopRange, RankValue, Stmt, StmtKind,
};

/// Is shown each statement and each expression, outer ones first. Type specifiers, the declarations of a BLOCK and
/// the clauses of directives are passed over.
pub trait Visitor: Sized {
    /// Whether it is shown what is in the blocks of a construct.
    const ENTERS_BLOCKS: bool = true;

    fn stmt(&mut self, stmt: &Stmt);

    fn expr(&mut self, expr: &Expr);
}

pub fn walk(visitor: &mut impl Visitor, stmts: &[Stmt]) {
    for stmt in stmts {
        visitor.stmt(stmt);
        walk_stmt(visitor, &stmt.kind);
    }
}

fn nested<V: Visitor>(v: &mut V, block: &[Stmt]) {
    if V::ENTERS_BLOCKS {
        walk(v, block);
    }
}

fn walk_stmt(v: &mut impl Visitor, kind: &StmtKind) {
    match kind {
        StmtKind::Assignment { target: a, value: b } | StmtKind::PointerAssignment { pointer: a, target: b } => {
            exprs(v, [a, b])
        }
        StmtKind::Call { procedure, args } => {
            expr(v, procedure);
            arguments(v, args);
        }
        StmtKind::Allocate { objects, options, .. } | StmtKind::Deallocate { objects, options } => {
            exprs(v, objects.iter().chain(options.iter().map(|(_, value)| value)));
        }
        StmtKind::Nullify(pointers) => exprs(v, pointers),
        StmtKind::Io(io) => exprs(v, io.specifiers.iter().flat_map(|specifier| &specifier.value).chain(&io.items)),
        StmtKind::If { arms, otherwise } => {
            arms.iter().for_each(|arm| guarded(v, [&arm.condition], &arm.body));
            otherwise.iter().for_each(|body| nested(v, body));
        }
        StmtKind::Do(construct) => {
            match &construct.control {
                DoControl::Endless => {}
                DoControl::Counted(control) => range(v, control),
                DoControl::While(condition) => expr(v, condition),
                DoControl::Concurrent { header, .. } => concurrent(v, header),
            }
            nested(v, &construct.body);
        }
        StmtKind::SelectCase { selector, cases } => {
            expr(v, selector);
            for case in cases {
                case.values.iter().for_each(|value| match value {
                    CaseValue::Single(value) => expr(v, value),
                    CaseValue::Range(lower, upper) => exprs(v, lower.iter().chain(upper)),
                });
                nested(v, &case.body);
            }
        }
        StmtKind::SelectType { selector, guards } => {
            expr(v, &selector.value);
            guards.iter().for_each(|guard| nested(v, &guard.body));
        }
        StmtKind::SelectRank { selector, cases } => {
            expr(v, &selector.value);
            for case in cases {
                guarded(v, if let RankValue::Rank(rank) = &case.rank { Some(rank) } else { None }, &case.body);
            }
        }
        StmtKind::Associate { associations, body } => guarded(v, associations.iter().map(|(_, value)| value), body),
        StmtKind::Block { body, .. } => nested(v, body),
        StmtKind::Where(arms) => arms.iter().for_each(|arm| guarded(v, &arm.mask, &arm.body)),
        StmtKind::Forall { header, body } => {
            concurrent(v, header);
            nested(v, body);
        }
        StmtKind::ComputedGoto { index: value, .. } | StmtKind::ArithmeticIf { value, .. } => expr(v, value),
        StmtKind::Return(value) | StmtKind::Pause(value) => exprs(v, value),
        StmtKind::Stop { code, quiet, .. } => exprs(v, code.iter().chain(quiet)),
        StmtKind::Image { args, body, end_args, .. } => {
            arguments(v, args);
            nested(v, body);
            arguments(v, end_args);
        }
        StmtKind::AccConstruct(construct) => nested(v, &construct.body),
        StmtKind::Continue
        | StmtKind::Cycle(_)
        | StmtKind::Exit(_)
        | StmtKind::Goto(_)
        | StmtKind::Assign { .. }
        | StmtKind::AssignedGoto { .. }
        | StmtKind::Entry(_)
        | StmtKind::AccDirective(_) => {}
    }
}

fn guarded<'a>(v: &mut impl Visitor, heads: impl IntoIterator<Item = &'a Expr>, body: &[Stmt]) {
    exprs(v, heads);
    nested(v, body);
}

fn range(v: &mut impl Visitor, range: &LoopRange) {
    exprs(v, [&range.start, &range.end].into_iter().chain(&range.step));
}

fn concurrent(v: &mut impl Visitor, header: &ConcurrentHeader) {
    header.ranges.iter().for_each(|control| range(v, control));
    exprs(v, &header.mask);
}

fn arguments(v: &mut impl Visitor, args: &[Arg]) {
    args.iter().for_each(|arg| argument(v, &arg.value));
}

fn argument(v: &mut impl Visitor, value: &ArgValue) {
    match value {
        ArgValue::Expr(value) | ArgValue::ByValue(value) | ArgValue::ByReference(value) | ArgValue::Location(value) => {
            expr(v, value)
        }
        ArgValue::Triplet(triplet) => {
            exprs(v, [&triplet.lower, &triplet.upper, &triplet.stride].into_iter().filter_map(Option::as_deref))
        }
        ArgValue::Star { lower } => exprs(v, lower.as_deref()),
        ArgValue::Multiple(inner) => argument(v, inner),
        ArgValue::Label(_) => {}
    }
}

fn exprs<'a>(v: &mut impl Visitor, all: impl IntoIterator<Item = &'a Expr>) {
    all.into_iter().for_each(|one| expr(v, one));
}

pub fn expr(v: &mut impl Visitor, source: &Expr) {
    v.expr(source);
    match &source.kind {
        ExprKind::Apply { base, args } | ExprKind::Coindex { base, args } => {
            expr(v, base);
            arguments(v, args);
        }
        ExprKind::Component { base: operand, .. }
        | ExprKind::Paren(operand)
        | ExprKind::Unary { operand, .. }
        | ExprKind::DefinedUnary { operand, .. } => expr(v, operand),
        ExprKind::Complex(lhs, rhs) | ExprKind::Binary { lhs, rhs, .. } | ExprKind::DefinedBinary { lhs, rhs, .. } => {
            exprs(v, [&**lhs, rhs]);
        }
        ExprKind::Array { items, .. } => exprs(v, items),
        ExprKind::ImpliedDo(implied) => {
            range(v, &implied.range);
            exprs(v, &implied.items);
        }
        ExprKind::Conditional { condition, then, otherwise } => exprs(v, [&**condition, then, otherwise]),
        _ => {}
    }
}
