//! Implicit typing (8.7).

use oxfort_source::Span;
use oxfort_syntax::ast::{self, Ident};

use super::search;
use crate::tree::{CharLen, ScopeId, ScopeKind, Type};
use crate::{Cx, Error, Result, decl};

/// The IMPLICIT statements of one scope.
#[derive(Clone, Default)]
pub struct Implicit<'a> {
    /// The types of the letters from `a` on. Empty where there are no rules.
    letters: Vec<Option<&'a ast::TypeSpec>>,
    no_types: bool,
    no_externals: bool,
}

impl<'a> Implicit<'a> {
    pub fn add_rule(&mut self, rule: &'a ast::ImplicitRule) -> Result {
        ensure!(!self.no_types, rule.ty.span, "an IMPLICIT statement cannot follow IMPLICIT NONE");
        self.letters.resize(26, None);
        for range in &rule.letters {
            for letter in range.first..=range.last {
                let earlier = self.letters[usize::from(letter - b'a')].replace(&rule.ty);
                ensure!(earlier.is_none(), range.span, "the letter `{}` already has an implicit type", letter as char);
            }
        }
        Ok(())
    }

    pub fn add_none(&mut self, types: bool, external: bool, span: Span) -> Result {
        ensure!(!self.no_types && !self.no_externals, span, "a scope can have only one IMPLICIT NONE statement");
        ensure!(!types || self.letters.is_empty(), span, "IMPLICIT NONE cannot follow an IMPLICIT statement");
        (self.no_types, self.no_externals) = (types, external);
        Ok(())
    }
}

/// The scopes whose rules apply in the current one, nearest first.
fn rule_scopes<'c>(cx: &'c Cx) -> impl Iterator<Item = ScopeId> + use<'c> {
    let program = &cx.program;
    std::iter::successors(Some(cx.scope), |&scope| match program[scope].kind {
        ScopeKind::InterfaceBody | ScopeKind::Submodule => None,
        _ => program[scope].parent,
    })
}

/// The type that a name has by its first letter, if any.
pub fn type_of(cx: &mut Cx, name: &str) -> Result<Option<(Type, Option<CharLen>)>> {
    let letter = name.as_bytes()[0];
    let rule = rule_scopes(cx).find_map(|scope| {
        let rules = &cx.tables[scope].implicit;
        let spec = rules.letters.get(usize::from(letter.wrapping_sub(b'a'))).copied().flatten();
        (spec.is_some() || rules.no_types).then_some((scope, spec))
    });
    match rule {
        Some((scope, Some(spec))) => decl::unordered(cx, scope, |cx| decl::declared_type(cx, spec)).map(Some),
        Some((_, None)) => Ok(None),
        None if cx.options.implicit_none => Ok(None),
        None if (b'i'..=b'n').contains(&letter) => Ok(Some((cx.default_integer(), None))),
        None => Ok(Some((cx.default_real(), None))),
    }
}

pub fn require(cx: &mut Cx, ident: &Ident) -> Result<(Type, Option<CharLen>)> {
    type_of(cx, &ident.name)?.ok_or_else(|| untyped(cx, ident))
}

pub fn untyped(cx: &Cx, ident: &Ident) -> Error {
    search::undeclared(cx, ident, format!("`{}` has no type: it is not declared, and has no implicit type", ident.name))
}

/// Whether IMPLICIT NONE (EXTERNAL) is in force.
pub fn forbids_externals(cx: &Cx) -> bool {
    rule_scopes(cx).any(|scope| cx.tables[scope].implicit.no_externals)
}
