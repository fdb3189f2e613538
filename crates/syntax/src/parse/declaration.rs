//! Specification statements that stand alone.

use super::attribute::{attribute, attributes, declared_entity, shaped_entity};
use super::classify::{Classified, Specification};
use super::cursor::{Cursor, Parsed, fail};
use super::expr::{defined_operator, expr, intrinsic_operator};
use super::storage::{self, slashed_name};
use super::type_spec::{Place, declaration_type};
use crate::ast::{
    Access, AttrKind, CompilerDirective, DeclKind, Entity, GenericDecl, GenericKind, GenericSpec, ImplicitRule, Import,
    Init, LetterRange, ModuleNature, ProcedureDecl, ProcedureInterface, TypeDecl, TypeSpecKind, Use, UseItem,
};

/// Parses any specification statement that begins no block.
pub(super) fn statement(kind: Specification, statement: &Classified) -> Parsed<DeclKind> {
    let Classified { mut start, mut rest, .. } = *statement;
    match kind {
        Specification::Access => start.whole(access),
        Specification::Attribute => start.whole(attribute_statement),
        Specification::Common => rest.whole(storage::common),
        Specification::Data => rest.whole(storage::data),
        Specification::Declaration => start.whole(type_declaration).map(DeclKind::Type),
        Specification::Equivalence => rest.whole(storage::equivalence),
        Specification::Generic => rest.whole(generic).map(DeclKind::Generic),
        Specification::Implicit => rest.whole(implicit),
        Specification::Import => rest.whole(import).map(DeclKind::Import),
        Specification::Namelist => rest.whole(storage::namelist),
        Specification::Parameter => rest.whole(parameter),
        Specification::Procedure => rest.whole(procedure).map(DeclKind::Procedure),
        Specification::Use => rest.whole(use_statement).map(DeclKind::Use),
        Specification::Enum | Specification::Interface | Specification::TypeDefinition => {
            start.expected("a declaration")
        }
    }
}

pub(super) fn type_declaration(c: &mut Cursor) -> Parsed<TypeDecl> {
    let start = *c;
    let Some(ty) = declaration_type(c, Place::Declaration)? else { return c.expected("a type") };
    // `character*8, name` has a comma but no attributes.
    let old_comma = matches!(ty.kind, TypeSpecKind::Character { .. })
        && start.ahead(|c| c.keyword("character") && c.at("*"))
        && c.ahead(|c| {
            while !c.at("::") && c.skip_item() {}
            !c.at("::")
        });
    if old_comma {
        c.eat(",");
    }
    let (attrs, colons) = attributes(c)?;
    Ok(TypeDecl { ty, attrs, entities: c.list(|c| declared_entity(c, colons))? })
}

fn attribute_statement(c: &mut Cursor) -> Parsed<DeclKind> {
    if c.keyword("pointer(") {
        let pair = |c: &mut Cursor| {
            let address = c.name()?;
            c.expect(",")?;
            Ok((address, shaped_entity(c)?))
        };
        return c.list(|c| c.parenthesized(pair)).map(DeclKind::CrayPointer);
    }
    let needs_shape = c.keyword("dimension");
    let needs_coshape = !needs_shape && c.keyword("codimension");
    let attr = c.parse_if(!needs_shape && !needs_coshape, attribute)?;
    let kind = attr.as_ref().map(|attr| &attr.kind);
    let (mut entities, mut commons) = (Vec::new(), Vec::new());
    if c.eat("::") || !(c.at_end() && kind == Some(&AttrKind::Save)) {
        c.list(|c| {
            match kind {
                Some(AttrKind::Save | AttrKind::Bind(_)) if c.at("/") => commons.push(slashed_name(c)?),
                None | Some(AttrKind::Allocatable | AttrKind::Pointer | AttrKind::Target) => {
                    let entity = shaped_entity(c)?;
                    if (needs_shape && entity.shape.is_none()) || (needs_coshape && entity.coshape.is_none()) {
                        return fail(entity.name.span, format!("`{}` needs its bounds here", entity.name.name));
                    }
                    entities.push(entity);
                }
                _ => entities.push(Entity::named(c.name()?)),
            }
            Ok(())
        })?;
    }
    Ok(DeclKind::Attribute { attr, entities, commons })
}

pub(super) fn access_word(c: &mut Cursor) -> Parsed<Access> {
    c.expect_one_of(&[("public", Access::Public), ("private", Access::Private)], "`public` or `private`")
}

fn access(c: &mut Cursor) -> Parsed<DeclKind> {
    let access = access_word(c)?;
    let names = if c.eat("::") || !c.at_end() { c.list(generic_spec)? } else { Vec::new() };
    Ok(DeclKind::Access { access, names })
}

fn parameter(c: &mut Cursor) -> Parsed<DeclKind> {
    let definition = |c: &mut Cursor| {
        let name = c.name()?;
        c.expect("=")?;
        Ok((name, expr(c)?))
    };
    // The legacy form has no parentheses.
    if c.at("(") { c.tuple(definition) } else { c.list(definition) }.map(DeclKind::Parameter)
}

fn implicit(c: &mut Cursor) -> Parsed<DeclKind> {
    if c.keyword("none") {
        let word =
            |c: &mut Cursor| c.expect_one_of(&[("type", "type"), ("external", "external")], "`type` or `external`");
        let words = c.parse_if(c.at("("), |c| c.tuple_or_empty(word))?.unwrap_or_default();
        let types = words.is_empty() || words.contains(&"type");
        return Ok(DeclKind::ImplicitNone { types, external: words.contains(&"external") });
    }
    let rule = |c: &mut Cursor| {
        let Some(ty) = declaration_type(c, Place::Implicit)? else { return c.expected("a type or `none`") };
        Ok(ImplicitRule { ty, letters: c.tuple(letter_range)? })
    };
    c.list(rule).map(DeclKind::Implicit)
}

fn letter_range(c: &mut Cursor) -> Parsed<LetterRange> {
    let letter = |c: &mut Cursor| {
        let word = c.name()?;
        if let [letter] = word.name.as_bytes() { Ok(*letter) } else { fail(word.span, "expected a single letter") }
    };
    let start = c.position();
    let first = letter(c)?;
    let last = c.after("-", letter)?.unwrap_or(first);
    let span = c.span_from(start);
    if first > last {
        return fail(span, "the letters of a range must be in alphabetical order");
    }
    Ok(LetterRange { first, last, span })
}

fn import(c: &mut Cursor) -> Parsed<Import> {
    if !c.eat(",") {
        return Ok(Import::Names(if c.eat("::") || !c.at_end() { c.list(Cursor::name)? } else { Vec::new() }));
    }
    if let Some(import) = c.one_of(&[("none", Import::None), ("all", Import::All)]) {
        return Ok(import);
    }
    c.expect_keyword("only")?;
    c.expect(":")?;
    c.list(Cursor::name).map(Import::Only)
}

fn use_statement(c: &mut Cursor) -> Parsed<Use> {
    let natures = [("intrinsic", ModuleNature::Intrinsic), ("non_intrinsic", ModuleNature::NonIntrinsic)];
    let nature = c.after(",", |c| c.expect_one_of(&natures, "`intrinsic` or `non_intrinsic`"))?;
    if !c.eat("::") && nature.is_some() {
        return c.expected("`::`");
    }
    let module = c.name()?;
    if !c.eat(",") {
        return Ok(Use { nature, module, only: false, items: Vec::new() });
    }
    let only = c.take_if(|c| c.keyword("only") && c.eat(":"));
    let item = |c: &mut Cursor| {
        let first = generic_spec(c)?;
        if only && !c.at("=>") {
            return Ok(UseItem { local: None, name: first });
        }
        c.expect("=>")?;
        let name = generic_spec(c)?;
        match (&first.kind, &name.kind) {
            (GenericKind::Name(_), GenericKind::Name(_))
            | (GenericKind::DefinedOperator(_), GenericKind::DefinedOperator(_)) => {
                Ok(UseItem { local: Some(first), name })
            }
            _ => fail(first.span.to(name.span), "a rename is between two names or two defined operators"),
        }
    };
    let items = if only && c.at_end() { Vec::new() } else { c.list(item)? };
    Ok(Use { nature, module, only, items })
}

pub(super) fn generic_spec(c: &mut Cursor) -> Parsed<GenericSpec> {
    let start = c.position();
    let transfer = |c: &mut Cursor, formatted: GenericKind, unformatted: GenericKind| {
        c.expect_one_of(&[("formatted", formatted), ("unformatted", unformatted)], "`formatted` or `unformatted`")
    };
    let kind = if c.keyword("operator(") {
        c.parenthesized(|c| {
            if c.eat(".not.") {
                return Ok(GenericKind::Not);
            }
            let defined = defined_operator(c).map(|op| GenericKind::DefinedOperator(op.name));
            let kind = defined.or_else(|| intrinsic_operator(c).map(GenericKind::Operator));
            kind.map_or_else(|| c.expected("an operator"), Ok)
        })?
    } else if c.keyword("assignment(") {
        c.parenthesized(|c| c.expect("="))?;
        GenericKind::Assignment
    } else if c.keyword("read(") {
        c.parenthesized(|c| transfer(c, GenericKind::ReadFormatted, GenericKind::ReadUnformatted))?
    } else if c.keyword("write(") {
        c.parenthesized(|c| transfer(c, GenericKind::WriteFormatted, GenericKind::WriteUnformatted))?
    } else {
        GenericKind::Name(c.name()?.name)
    };
    Ok(GenericSpec { kind, span: c.span_from(start) })
}

pub(super) fn generic(c: &mut Cursor) -> Parsed<GenericDecl> {
    let access = c.after(",", access_word)?;
    c.expect("::")?;
    let spec = generic_spec(c)?;
    c.expect("=>")?;
    Ok(GenericDecl { access, spec, specifics: c.list(Cursor::name)? })
}

pub(super) fn procedure(c: &mut Cursor) -> Parsed<ProcedureDecl> {
    let interface = c.parenthesized(|c| {
        if c.at(")") {
            return Ok(ProcedureInterface::None);
        }
        let mut typed = *c;
        match declaration_type(&mut typed, Place::Declaration)? {
            Some(ty) if typed.at(")") => {
                *c = typed;
                Ok(ProcedureInterface::Type(ty))
            }
            _ => c.name().map(ProcedureInterface::Name),
        }
    })?;
    let (attrs, _) = attributes(c)?;
    let entity = |c: &mut Cursor| {
        let name = c.name()?;
        Ok(Entity { init: c.after("=>", expr)?.map(|target| Init::Target(target).into()), ..Entity::named(name) })
    };
    Ok(ProcedureDecl { interface, attrs, entities: c.list(entity)? })
}

/// What follows `!GCC$`, if it changes the meaning of the program.
pub(super) fn compiler_directive(c: &mut Cursor) -> Parsed<Option<CompilerDirective>> {
    let present = c.keyword("attributes");
    c.parse_if(present, |c| {
        let attributes = c.list(Cursor::name)?;
        c.expect("::")?;
        Ok(CompilerDirective::Attributes { attributes, names: c.whole(|c| c.list(Cursor::name))? })
    })
}
