//! Whether a reference can tell two specific procedures apart (15.4.3.4.5).

use crate::tree::{ArraySpec, Attrs, Intent, InterfaceId, Object, Program, Type};

/// A specific procedure or binding, as a generic sees it.
pub struct Specific<'p> {
    /// The dummies with their names, apart from the passed object.
    dummies: Vec<(&'p str, &'p Object)>,
    passed: Option<&'p Object>,
    /// All dummies, in order.
    operands: Vec<&'p Object>,
}

impl<'p> Specific<'p> {
    pub fn new(program: &'p Program, interface: InterfaceId, pass: Option<usize>) -> Self {
        let all = program[interface].dummies.iter().flatten();
        let mut dummies: Vec<_> = all.map(|&dummy| (program[dummy].name.as_str(), program.object(dummy))).collect();
        let operands = dummies.iter().map(|(_, object)| *object).collect();
        let passed = pass.filter(|&pass| pass < dummies.len()).map(|pass| dummies.remove(pass).1);
        Specific { dummies, passed, operands }
    }
}

/// Whether `a` is compatible with `b` in type, kind and rank.
fn is_compatible(program: &Program, a: &Object, b: &Object) -> bool {
    let any_rank = a.array == ArraySpec::AssumedRank || b.array == ArraySpec::AssumedRank;
    let fits = (any_rank || a.rank() == b.rank()) && program.accepts(a.ty, b.ty);
    fits || a.has(Attrs::NO_ARG_CHECK)
}

fn differ(program: &Program, a: &Object, b: &Object) -> bool {
    let excludes = |a: &Object, b: &Object| a.is_allocatable() && b.is_pointer() && b.intent != Some(Intent::In);
    match (a.ty, b.ty) {
        (Type::Procedure(a), Type::Procedure(b)) => match (program.result(a), program.result(b)) {
            (Some(a), Some(b)) => !is_compatible(program, a, b) && !is_compatible(program, b, a),
            // That a function differs from a subroutine is an extension which gfortran has too.
            (Some(result), None) => result.rank() > 0 || program[b].is_subroutine,
            (None, Some(result)) => result.rank() > 0 || program[a].is_subroutine,
            (None, None) => false,
        },
        (Type::Procedure(_), _) | (_, Type::Procedure(_)) => true,
        _ => !is_compatible(program, a, b) && !is_compatible(program, b, a) || excludes(a, b) || excludes(b, a),
    }
}

/// For operators, assignment and defined input/output, whose arguments go by position.
pub fn by_position(program: &Program, a: &Specific, b: &Specific) -> bool {
    a.operands.len() != b.operands.len() || a.operands.iter().zip(&b.operands).any(|(a, b)| differ(program, a, b))
}

/// For a generic name (C1514).
pub fn by_name(program: &Program, a: &Specific, b: &Specific) -> bool {
    let by_passed = a.passed.zip(b.passed).is_some_and(|(a, b)| differ(program, a, b));
    let either = |test: fn(&Program, &Specific, &Specific) -> bool| test(program, a, b) || test(program, b, a);
    by_passed || either(has_telling_dummies) || either(has_more_of_a_type) || either(has_more_procedures)
}

fn is_required(object: &Object) -> bool {
    !object.has(Attrs::OPTIONAL)
}

fn has_more_of_a_type(program: &Program, a: &Specific, b: &Specific) -> bool {
    a.dummies.iter().filter(|(_, dummy)| !dummy.ty.is_procedure()).any(|(_, dummy)| {
        let own = a.dummies.iter().filter(|(_, it)| is_required(it) && is_compatible(program, dummy, it)).count();
        own > b.dummies.iter().filter(|(_, it)| !differ(program, dummy, it)).count()
    })
}

fn has_more_procedures(_: &Program, a: &Specific, b: &Specific) -> bool {
    let own = a.dummies.iter().filter(|(_, it)| it.ty.is_procedure() && is_required(it)).count();
    own > b.dummies.iter().filter(|(_, it)| it.ty.is_procedure()).count()
}

/// One dummy tells by its position, and the same or a later one by its name.
fn has_telling_dummies(program: &Program, a: &Specific, b: &Specific) -> bool {
    let tells = |dummy: &Object, other: Option<&(&str, &Object)>| {
        is_required(dummy) && other.is_none_or(|(_, other)| differ(program, dummy, other))
    };
    let first = a.dummies.iter().enumerate().position(|(position, (_, dummy))| tells(dummy, b.dummies.get(position)));
    first.is_some_and(|first| {
        a.dummies[first..].iter().any(|(name, dummy)| tells(dummy, b.dummies.iter().find(|(other, _)| other == name)))
    })
}
