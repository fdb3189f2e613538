//! The constructs that give a selector a name: ASSOCIATE, SELECT TYPE and SELECT RANK (11.1.3, 11.1.10, 11.1.11).

use std::cmp::Reverse;

use oxfort_syntax::ast::{self, GuardKind, Ident, RankValue};

use super::{all, block};
use crate::tree::{
    Action, ArraySpec, Attrs, Bounds, CharLen, Expr, Intent, MAX_RANK, Object, RankCase, RankTest, Shape, Stmt,
    StmtKind, Storage, SymbolId, Type, TypeGuard, TypeTest,
};
use crate::{Cx, Error, Result, access, check, decl, expr, names};

/// The characteristics that an associate name takes from its selector. One that cannot be defined is INTENT(IN).
fn entity(cx: &Cx, selector: &Expr) -> Object {
    let program = &cx.program;
    let mut attrs = Attrs::empty();
    attrs.set(Attrs::TARGET, check::is_target(program, selector) && !check::is_scattered(program, selector));
    attrs.set(Attrs::CONTIGUOUS, !selector.is_scalar() && check::is_simply_contiguous(program, selector));
    for inherited in [Attrs::VOLATILE, Attrs::ASYNCHRONOUS] {
        attrs.set(inherited, check::has_attribute(program, selector, inherited));
    }
    let has_vector = selector.as_designator().is_some_and(|designator| designator.has_vector_subscript());
    let is_definable = !has_vector && check::definable(cx, selector).is_ok();
    let array = match program.declaration(selector).map(|object| &object.array) {
        _ if selector.is_scalar() => ArraySpec::Scalar,
        Some(array @ ArraySpec::AssumedSize { .. }) => array.clone(),
        _ => ArraySpec::Deferred(selector.rank()),
    };
    let len = selector.ty.is_character().then(|| selector.len.map_or(CharLen::Assumed, CharLen::Constant));
    let coarray =
        Some(program.corank(selector)).filter(|&corank| corank > 0).map_or(ArraySpec::Scalar, ArraySpec::Deferred);
    Object {
        ty: selector.ty,
        len,
        lengths: Vec::new(),
        array,
        coarray,
        attrs,
        intent: (!is_definable).then_some(Intent::In),
    }
}

/// Declares an associate name. Without an entity its selector had an error, and its uses cause no more.
fn declare(cx: &mut Cx, name: &Ident, entity: Option<Object>, selector: Option<&Expr>) -> Option<SymbolId> {
    let Some((entity, selector)) = entity.zip(selector) else {
        names::declare_failed(cx, name);
        return None;
    };
    let symbol = cx.attempt(|cx| names::declare_local(cx, name, entity, Storage::Associate))?;
    access::note(cx, selector, Action::Selected(symbol));
    Some(symbol)
}

/// A block that has an associate name of its own.
fn guarded(
    cx: &mut Cx,
    name: &Ident,
    entity: Option<Object>,
    selector: Option<&Expr>,
    body: &[ast::Stmt],
) -> Option<(SymbolId, Vec<Stmt>)> {
    names::in_construct(cx, |cx| {
        let symbol = declare(cx, name, entity, selector);
        let body = block(cx, body);
        Some((symbol?, body))
    })
}

fn selector(cx: &mut Cx, source: &ast::Expr) -> Result<Expr> {
    check::local(source, "a selector")?;
    let selector = expr::without_hollerith(expr::analyze(cx, source)?);
    if !check::is_assumed_size(&cx.program, &selector) || selector.ty == Type::Assumed {
        expr::check_value(cx, &selector)?;
    }
    Ok(selector)
}

pub fn construct(cx: &mut Cx, associations: &[(Ident, ast::Expr)], body: &[ast::Stmt]) -> Result<StmtKind> {
    let selectors: Vec<_> = associations.iter().map(|(_, source)| cx.attempt(|cx| selector(cx, source))).collect();
    names::in_construct(cx, |cx| {
        let associate = |((name, _), selector): (&(Ident, _), Option<Expr>)| {
            let entity = selector.as_ref().map(|selector| entity(cx, selector));
            declare(cx, name, entity, selector.as_ref()).zip(selector)
        };
        let names = associations.iter().zip(selectors).map(associate).collect();
        let body = block(cx, body);
        Ok(StmtKind::Associate { names: all(names)?, body })
    })
}

/// The block of CHANGE TEAM. Each association is two arguments: the name with its cobounds, and the coarray.
pub fn coarrays(cx: &mut Cx, args: &[ast::Arg], body: &[ast::Stmt]) -> Result<StmtKind> {
    let mut associations = Vec::<(Ident, Object, Expr)>::new();
    for pair in args.chunks(2) {
        let [target, source] = [pair.first(), pair.get(1)].map(|arg| arg?.as_expr());
        let parts = target.zip(source).and_then(|(target, source)| match &target.kind {
            ast::ExprKind::Coindex { base, args } => Some((base.as_ident()?, args, source)),
            _ => None,
        });
        let Some((name, cobounds, source)) = parts else { fail!(pair[0].span, "expected `name[cobounds] => coarray`") };
        let selector = selector(cx, source)?;
        ensure!(cx.program.corank(&selector) > 0, source.span, "this selector must be a coarray");
        let is_new = associations.iter().all(|(.., other)| *other != selector);
        ensure!(is_new, source.span, "this coarray is already a selector");
        let cobounds = super::allocate::coshape(cx, cobounds)?.into_iter();
        let mut leading: Vec<_> = cobounds.map(|(lower, upper)| Bounds { lower, upper }).collect();
        let last_lower = leading.pop().ok_or_else(|| error!(pair[0].span, "a coarray needs cobounds"))?.lower.into();
        let object = Object { coarray: ArraySpec::AssumedSize { leading, last_lower }, ..entity(cx, &selector) };
        associations.push((name, object, selector));
    }
    names::in_construct(cx, |cx| {
        let associate = |(name, object, selector)| Some((declare(cx, &name, Some(object), Some(&selector))?, selector));
        let names = associations.into_iter().map(associate).collect();
        let body = block(cx, body);
        Ok(StmtKind::Associate { names: all(names)?, body })
    })
}

fn associate_name(selector: &ast::Selector) -> Result<Ident> {
    let name = selector.name.or_else(|| selector.value.as_ident());
    Ok(name.ok_or_else(|| error!(selector.value.span, "a selector that is not a name needs one, as in `x => ...`"))?)
}

pub fn select_type(cx: &mut Cx, source: &ast::Selector, sources: &[ast::TypeGuard]) -> Result<StmtKind> {
    let name = associate_name(source)?;
    let selector = cx.attempt(|cx| {
        let selector = selector(cx, &source.value)?;
        ensure!(selector.ty.is_polymorphic(), selector.span, "the selector of SELECT TYPE must be polymorphic");
        let is_named = source.name.is_some() || selector.as_symbol().is_some();
        ensure!(is_named, selector.span, "a selector that is not a variable needs a name, as in `x => ...`");
        Ok(selector)
    });
    let (mut guards, mut tests) = (Vec::new(), Vec::new());
    for guard in sources {
        let test = selector.as_ref().and_then(|selector| cx.attempt(|cx| type_test(cx, guard, selector.ty, &tests)));
        tests.extend(test);
        let entity = selector.as_ref().zip(test).map(|(selector, test)| {
            let ty = match test {
                TypeTest::Is(ty) => ty,
                TypeTest::Extends(id) => Type::Class(id),
                TypeTest::Default => selector.ty,
            };
            Object { ty, len: ty.is_character().then_some(CharLen::Assumed), ..entity(cx, selector) }
        });
        let block = guarded(cx, &name, entity, selector.as_ref(), &guard.body);
        guards.push(test.zip(block).map(|(test, (symbol, body))| TypeGuard { test, symbol, body }));
    }
    let mut guards = all(guards)?;
    guards.sort_by_key(|guard| match guard.test {
        TypeTest::Is(_) => Reverse(usize::MAX),
        TypeTest::Extends(id) => Reverse(cx.program.lineage(id).count()),
        TypeTest::Default => Reverse(0),
    });
    Ok(StmtKind::SelectType { selector: selector.ok_or(Error::Reported)?, guards })
}

fn type_test(cx: &mut Cx, guard: &ast::TypeGuard, declared: Type, earlier: &[TypeTest]) -> Result<TypeTest> {
    let test = match &guard.kind {
        GuardKind::Default => TypeTest::Default,
        GuardKind::TypeIs(spec) | GuardKind::ClassIs(spec) => {
            let ((ty, len), span) = (decl::type_spec(cx, spec)?, spec.span);
            let lengths = decl::lengths(cx, ty, decl::spec_parameters(spec), span, expr::index)?;
            let program = &cx.program;
            ensure!(
                len.iter().chain(&lengths).all(|len| *len == CharLen::Assumed),
                span,
                "the length in a type guard must be `*`"
            );
            let is_extensible = ty.derived().is_none_or(|id| program[id].is_extensible());
            ensure!(is_extensible, span, "a type guard cannot name a SEQUENCE or BIND(C) type");
            let (ty_name, declared_name) = (program.type_name(ty), program.type_name(declared));
            ensure!(program.accepts(declared, ty), span, "a selector that is {declared_name} can never be {ty_name}");
            match (&guard.kind, ty.derived()) {
                (GuardKind::TypeIs(_), _) => TypeTest::Is(ty),
                (_, Some(id)) => TypeTest::Extends(id),
                (_, None) => fail!(span, "CLASS IS needs a derived type; use TYPE IS"),
            }
        }
    };
    ensure!(!earlier.contains(&test), guard.span, "this guard is the same as an earlier one");
    Ok(test)
}

pub fn select_rank(cx: &mut Cx, source: &ast::Selector, sources: &[ast::RankCase]) -> Result<StmtKind> {
    let name = associate_name(source)?;
    let selector = cx.attempt(|cx| {
        let selector = expr::analyze(cx, &source.value)?;
        let has_assumed_rank = selector.shape == Shape::AssumedRank && selector.as_symbol().is_some();
        ensure!(has_assumed_rank, selector.span, "the selector of SELECT RANK must be a variable of assumed rank");
        Ok(selector)
    });
    let declared = selector.as_ref().and_then(|selector| cx.program.declaration(selector).cloned());
    let (mut cases, mut tests) = (Vec::new(), Vec::new());
    for case in sources {
        let test = declared.as_ref().and_then(|declared| cx.attempt(|cx| rank_test(cx, case, declared, &tests)));
        tests.extend(test);
        let entity = declared.clone().zip(test).map(|(declared, test)| {
            let array = match test {
                RankTest::Rank(0) => ArraySpec::Scalar,
                RankTest::Rank(rank) => ArraySpec::Deferred(rank),
                RankTest::AssumedSize => {
                    ArraySpec::AssumedSize { leading: Vec::new(), last_lower: Box::new(Expr::index(1, case.span)) }
                }
                RankTest::Default => ArraySpec::AssumedRank,
            };
            Object { array, attrs: declared.attrs - Attrs::OPTIONAL, ..declared }
        });
        let block = guarded(cx, &name, entity, selector.as_ref(), &case.body);
        cases.push(test.zip(block).map(|(test, (symbol, body))| RankCase { test, symbol, body }));
    }
    let mut cases = all(cases)?;
    cases.sort_by_key(|case| case.test == RankTest::Default);
    Ok(StmtKind::SelectRank { selector: selector.ok_or(Error::Reported)?, cases })
}

fn rank_test(cx: &mut Cx, case: &ast::RankCase, selector: &Object, earlier: &[RankTest]) -> Result<RankTest> {
    let test = match &case.rank {
        RankValue::Rank(source) => {
            let rank = usize::try_from(expr::constant_integer(cx, source)?).ok().filter(|&rank| rank <= MAX_RANK);
            RankTest::Rank(rank.ok_or_else(|| error!(source.span, "a rank must be from 0 to {MAX_RANK}"))?)
        }
        RankValue::AssumedSize if selector.is_indirect() => {
            fail!(case.span, "a pointer or allocatable selector cannot have RANK (*)")
        }
        RankValue::AssumedSize => RankTest::AssumedSize,
        RankValue::Default => RankTest::Default,
    };
    ensure!(!earlier.contains(&test), case.span, "this case is the same as an earlier one");
    Ok(test)
}
