//! Derived types, interface blocks and enumerations. Each function is called after the first statement is taken.

use oxfort_source::{Diagnostic, Span};

use super::action::misplaced;
use super::attribute::{attributes, bind};
use super::classify::{Classified, Construct, Kind, Specification};
use super::cursor::{Cursor, Parsed, fail};
use super::declaration::{access_word, generic, generic_spec, procedure, type_declaration};
use super::expr::expr;
use super::specification::Scope;
use super::stream::{Open, Stream};
use super::subprogram::begins_subprogram;
use super::unit;
use crate::ast::{Binding, ComponentDecl, DerivedType, Enum, Ident, Interface};

/// Gives each statement up to the END of `construct` to `member`, which takes it. Returns what follows END's keyword.
fn members<'a>(
    s: &mut Stream<'a>,
    construct: Construct,
    opening: Span,
    mut member: impl FnMut(&mut Stream<'a>, &Classified<'a>),
) -> Option<Cursor<'a>> {
    while let Some(next) = s.peek().filter(|next| next.kind != Kind::EndUnit) {
        match next.kind {
            Kind::Gcc => drop(s.bump()),
            kind if kind == Kind::Ends(construct) => {
                s.bump();
                return Some(next.rest);
            }
            _ => member(s, &next),
        }
    }
    s.missing_end(opening, &format!("END {}", construct.word().to_uppercase()));
    None
}

fn check_end_name(s: &mut Stream, end: Option<Cursor>, expected: Option<&Ident>) {
    if let Some(name) = end.and_then(|mut c| s.check(c.whole(Cursor::optional_name))) {
        s.check_name(name.as_ref(), expected);
    }
}

pub(super) fn derived_type(s: &mut Stream, first: &Classified) -> Option<DerivedType> {
    let mut ty = s.check({ first.start }.whole(type_statement));
    let end = members(s, Construct::Type, first.start.statement_span(), |s, next| {
        s.bump();
        if let Some(ty) = &mut ty {
            s.check(if ty.contains.is_some() { binding_statement(next, ty) } else { component_statement(next, ty) });
        }
    });
    check_end_name(s, end, Some(&ty.as_ref()?.name));
    ty
}

fn type_statement(c: &mut Cursor) -> Parsed<DerivedType> {
    c.expect_keyword("type")?;
    let (attrs, _) = attributes(c)?;
    Ok(DerivedType {
        name: c.name()?,
        attrs,
        params: c.parse_if(c.at("("), |c| c.tuple(Cursor::name))?.unwrap_or_default(),
        sequence: None,
        private_components: None,
        components: Vec::new(),
        contains: None,
        private_bindings: None,
        bindings: Vec::new(),
        generics: Vec::new(),
        finals: Vec::new(),
    })
}

/// Records a PRIVATE or SEQUENCE statement, which must stand once and be `early`.
fn set_once(slot: &mut Option<Span>, c: &Cursor, early: bool, what: &str) -> Parsed<()> {
    c.expect_end()?;
    let span = c.statement_span();
    match slot.replace(span) {
        Some(earlier) => {
            Err(Diagnostic::error(span, "this statement is repeated").with_label(earlier, "first here").into())
        }
        None if early => Ok(()),
        None => fail(span, format!("this statement must come before the {what}")),
    }
}

fn component_statement(statement: &Classified, ty: &mut DerivedType) -> Parsed<()> {
    let Classified { kind, mut start, mut rest, .. } = *statement;
    let is_parameter = |component: &ComponentDecl| {
        use crate::ast::AttrKind::{Kind, Len};
        matches!(component, ComponentDecl::Data(decl) if decl.attrs.iter().any(|attr| matches!(attr.kind, Kind | Len)))
    };
    let early = |ty: &DerivedType| ty.components.iter().all(is_parameter);
    match kind {
        Kind::Specification(Specification::Declaration) => {
            ty.components.push(ComponentDecl::Data(start.whole(type_declaration)?));
        }
        Kind::Specification(Specification::Procedure) => {
            ty.components.push(ComponentDecl::Procedure(rest.whole(procedure)?));
        }
        Kind::Contains => set_once(&mut ty.contains, &rest, true, "")?,
        _ if start.keyword("private") => {
            let early = early(ty);
            set_once(&mut ty.private_components, &start, early, "components")?;
        }
        _ if start.keyword("sequence") => {
            let early = early(ty);
            set_once(&mut ty.sequence, &start, early, "components")?;
        }
        _ => return Err(misplaced(statement).into()),
    }
    Ok(())
}

fn binding_statement(statement: &Classified, ty: &mut DerivedType) -> Parsed<()> {
    let mut c = statement.start;
    if c.keyword("procedure") {
        let interface = c.parse_if(c.at("("), |c| c.parenthesized(Cursor::name))?;
        let (attrs, colons) = attributes(&mut c)?;
        let binding = |c: &mut Cursor| {
            let name = c.name()?;
            if c.at("=>") && (interface.is_some() || !colons) {
                return fail(c.next_span(), "a binding with `=>` needs `::`, and cannot name an interface");
            }
            Ok(Binding { interface, attrs: attrs.clone(), name, procedure: c.after("=>", Cursor::name)? })
        };
        ty.bindings.extend(c.whole(|c| c.list(binding))?);
    } else if c.keyword("generic") {
        ty.generics.push(c.whole(generic)?);
    } else if c.keyword("final") {
        c.eat("::");
        ty.finals.extend(c.whole(|c| c.list(Cursor::name))?);
    } else if c.keyword("private") {
        let early = ty.bindings.is_empty() && ty.generics.is_empty() && ty.finals.is_empty();
        set_once(&mut ty.private_bindings, &c, early, "bindings")?;
    } else {
        return Err(misplaced(statement).into());
    }
    Ok(())
}

pub(super) fn interface(s: &mut Stream, first: &Classified) -> Option<Interface> {
    let is_abstract = first.start.at("abstract");
    let opening = first.start.statement_span();
    let generic = s.check({ first.rest }.whole(|c| c.parse_if(!is_abstract && !c.at_end(), generic_spec)));
    let is_specific = generic == Some(None);
    let (mut bodies, mut procedures) = (Vec::new(), Vec::new());
    let member = |s: &mut Stream, next: &Classified| {
        let mut c = next.start;
        if let Some(is_module) = c.one_of(&[("module procedure", true), ("procedure", false)]) {
            s.bump();
            if is_specific {
                s.error(c.statement_span(), "a PROCEDURE statement belongs in a generic interface");
            }
            c.eat("::");
            let names = s.check(c.whole(|c| c.list(Cursor::name)));
            procedures.extend(names.into_iter().flatten().map(|name| (name, is_module)));
        } else if begins_subprogram(next) {
            bodies.extend(unit::subprogram(s, next, Scope::InterfaceBody));
        } else {
            s.reject(next, "an interface block holds only interface bodies and PROCEDURE statements");
        }
    };
    let open = Open::Construct(Construct::Interface);
    let end = s.within(open, opening, |s| members(s, Construct::Interface, opening, member));
    let generic = generic?;
    if let Some(given) = end.and_then(|mut c| s.check(c.whole(|c| c.parse_if(!c.at_end(), generic_spec)))).flatten() {
        if let Some(generic) = generic.as_ref().filter(|generic| generic.kind == given.kind) {
            s.repeated_names.push((given.span, generic.span));
        } else {
            let error = Diagnostic::error(given.span, format!("this does not close an interface for `{}`", given.kind));
            s.report(error.with_label(opening, "it closes this"));
        }
    }
    Some(Interface { is_abstract, generic, bodies, procedures })
}

pub(super) fn enumeration(s: &mut Stream, first: &Classified) -> Option<Enum> {
    let interoperable = !first.start.at("enumeration");
    let opening = first.start.statement_span();
    let head = s.check({ first.rest }.whole(|c| {
        if interoperable {
            c.expect(",")?;
            return match bind(c)? {
                Some(bind) if bind.name.is_none() => Ok((None, c.after("::", Cursor::name)?)),
                _ => fail(opening, "expected `enum, bind(c)`"),
            };
        }
        let access = c.after(",", access_word)?;
        c.eat("::");
        Ok((access, Some(c.name()?)))
    }));
    let mut enumerators = Vec::new();
    let end = members(s, Construct::Enum, opening, |s, next| {
        let mut c = next.start;
        if !c.keyword("enumerator") {
            return s.reject(next, "an enumeration holds only ENUMERATOR statements");
        }
        s.bump();
        let colons = c.eat("::");
        let enumerator = |c: &mut Cursor| {
            let name = c.name()?;
            if c.at("=") && !colons {
                return fail(c.next_span(), "an enumerator with a value needs `::` after ENUMERATOR");
            }
            Ok((name, c.after("=", expr)?))
        };
        enumerators.extend(s.check(c.whole(|c| c.list(enumerator))).into_iter().flatten());
    });
    let (access, name) = head?;
    check_end_name(s, end, name.as_ref());
    if let Some(end) = end.filter(|_| enumerators.is_empty()) {
        s.error(end.statement_span(), "an enumeration needs at least one enumerator");
    }
    Some(Enum { interoperable, access, name, enumerators })
}
