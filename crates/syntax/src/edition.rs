//! Holds a file to one edition of the standard, as far as its syntax shows what it uses.

use std::fmt;

use oxfort_source::{Diagnostic, Diagnostics, SourceMap, Span};

use self::Edition::{F2003, F2008, F2018, F2023};
use self::Status::{Deleted, Extension, Since};
use crate::ast::{self, *};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Edition {
    F95,
    F2003,
    F2008,
    F2018,
    F2023,
}

impl fmt::Display for Edition {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Fortran {}", &format!("{self:?}")[1..])
    }
}

/// Which editions have a feature.
#[derive(Clone, Copy)]
pub enum Status {
    Since(Edition),
    /// This one is the first without it.
    Deleted(Edition),
    Extension,
}

impl Edition {
    /// The error for a feature that this edition lacks.
    pub fn refusal(self, feature: &str, status: Status, span: Span) -> Option<Diagnostic> {
        let note = match status {
            Since(first) if first > self => format!("it came with {first}"),
            Deleted(gone) if gone <= self => format!("{gone} deleted it"),
            Extension => "it is an extension".into(),
            _ => return None,
        };
        let error = Diagnostic::error(span, format!("{feature} is not part of {self}"));
        Some(error.with_note(note).with_help("`-std=gnu` accepts it"))
    }

    pub fn check(self, map: &SourceMap, file: &File, diagnostics: &mut Diagnostics) {
        let mut checker = Checker { edition: self, map, diagnostics };
        for unit in &file.units {
            if let Unit::Submodule { span, .. } = unit {
                checker.require("a submodule", Since(F2008), *span);
            }
            match unit {
                Unit::Subprogram(subprogram) => checker.subprogram(subprogram),
                _ => checker.body(unit.body()),
            }
        }
    }
}

type Feature = Option<(&'static str, Status)>;

fn of_type(ty: &TypeSpecKind) -> Feature {
    use TypeSpecKind::*;
    Some(match ty {
        Integer(kind) | Real(kind) | Complex(kind) | Logical(kind) if matches!(kind, KindSelector::Bytes(_)) => {
            ("a type with a size in bytes", Extension)
        }
        DoubleComplex => ("DOUBLE COMPLEX", Extension),
        Character { length: Some(ParamValue::Deferred), .. } => ("a deferred length", Since(F2003)),
        Class { .. } | Unlimited => ("CLASS", Since(F2003)),
        Assumed => ("an assumed type", Since(F2018)),
        TypeOf(_) | ClassOf(_) => ("TYPEOF or CLASSOF", Since(F2023)),
        _ => return None,
    })
}

fn of_attribute(attribute: &AttrKind) -> Feature {
    Some(match attribute {
        AttrKind::Abstract | AttrKind::Extends(_) => ("type extension", Since(F2003)),
        AttrKind::Asynchronous => ("ASYNCHRONOUS", Since(F2003)),
        AttrKind::Bind(_) => ("BIND", Since(F2003)),
        AttrKind::Kind | AttrKind::Len => ("a type parameter", Since(F2003)),
        AttrKind::Protected => ("PROTECTED", Since(F2003)),
        AttrKind::Value => ("VALUE", Since(F2003)),
        AttrKind::Volatile => ("VOLATILE", Since(F2003)),
        AttrKind::Codimension(_) => ("a coarray", Since(F2008)),
        AttrKind::Contiguous => ("CONTIGUOUS", Since(F2008)),
        AttrKind::Rank(_) => ("the RANK attribute", Since(F2023)),
        _ => return None,
    })
}

fn of_declaration(declaration: &DeclKind) -> Feature {
    Some(match declaration {
        DeclKind::Use(Use { nature: Some(_), .. }) => ("a module's nature", Since(F2003)),
        DeclKind::Import(Import::Names(_)) => ("IMPORT", Since(F2003)),
        DeclKind::Import(_) => ("IMPORT with ONLY, NONE or ALL", Since(F2018)),
        DeclKind::ImplicitNone { external: true, .. } => ("IMPLICIT NONE (EXTERNAL)", Since(F2018)),
        DeclKind::Procedure(_) => ("the PROCEDURE declaration", Since(F2003)),
        DeclKind::Interface(Interface { is_abstract: true, .. }) => ("an abstract interface", Since(F2003)),
        DeclKind::Generic(_) => ("GENERIC outside a type", Since(F2018)),
        DeclKind::DerivedType(ty) if ty.contains.is_some() => ("a type-bound procedure", Since(F2003)),
        DeclKind::Enum(Enum { name: Some(_), .. }) => ("a named enumeration", Since(F2023)),
        DeclKind::Enum(_) => ("ENUM", Since(F2003)),
        _ => return None,
    })
}

fn of_statement(statement: &StmtKind) -> Feature {
    let has = |options: &[(Ident, Expr)], name: &str| options.iter().any(|(given, _)| given.name == name);
    Some(match statement {
        StmtKind::Assign { .. } | StmtKind::AssignedGoto { .. } => ("an assigned label", Deleted(Edition::F95)),
        StmtKind::Pause(_) => ("PAUSE", Deleted(Edition::F95)),
        StmtKind::ArithmeticIf { .. } => ("the arithmetic IF", Deleted(F2018)),
        StmtKind::Allocate { options, .. } if has(options, "mold") => ("MOLD=", Since(F2008)),
        StmtKind::Allocate { options, .. } if has(options, "source") => ("SOURCE=", Since(F2003)),
        StmtKind::Allocate { ty: Some(_), .. } => ("a type in ALLOCATE", Since(F2003)),
        StmtKind::Allocate { options, .. } | StmtKind::Deallocate { options, .. } if has(options, "errmsg") => {
            ("ERRMSG=", Since(F2003))
        }
        StmtKind::Associate { .. } => ("ASSOCIATE", Since(F2003)),
        StmtKind::SelectType { .. } => ("SELECT TYPE", Since(F2003)),
        StmtKind::SelectRank { .. } => ("SELECT RANK", Since(F2018)),
        StmtKind::Io(Io { kind: IoKind::Flush | IoKind::Wait, .. }) => ("FLUSH or WAIT", Since(F2003)),
        StmtKind::Block { .. } => ("BLOCK", Since(F2008)),
        StmtKind::Image { .. } => ("image control", Since(F2008)),
        StmtKind::Stop { quiet: Some(_), .. } => ("QUIET=", Since(F2018)),
        StmtKind::Stop { error: true, .. } => ("ERROR STOP", Since(F2008)),
        StmtKind::Do(construct) if let DoControl::Concurrent { locality, .. } = &construct.control => {
            if locality.iter().any(|it| matches!(it, Locality::Reduce(..))) {
                ("REDUCE locality", Since(F2023))
            } else if !locality.is_empty() {
                ("locality", Since(F2018))
            } else {
                ("DO CONCURRENT", Since(F2008))
            }
        }
        _ => return None,
    })
}

fn of_specifier(keyword: &str) -> Feature {
    Some(match keyword {
        "asynchronous" | "decimal" | "encoding" | "id" | "iomsg" | "pending" | "pos" | "round" | "sign" | "stream" => {
            ("this specifier", Since(F2003))
        }
        "newunit" => ("NEWUNIT=", Since(F2008)),
        "leading_zero" => ("LEADING_ZERO=", Since(F2023)),
        "convert" => ("CONVERT=", Extension),
        _ => return None,
    })
}

struct Checker<'a> {
    edition: Edition,
    map: &'a SourceMap,
    diagnostics: &'a mut Diagnostics,
}

impl Checker<'_> {
    fn require(&mut self, feature: &str, status: Status, span: Span) {
        self.diagnostics.extend(self.edition.refusal(feature, status, span));
    }

    fn see(&mut self, feature: Feature, span: Span) {
        if let Some((name, status)) = feature {
            self.require(name, status, span);
        }
    }

    fn body(&mut self, body: &Body) {
        body.decls.iter().for_each(|declaration| self.declaration(declaration));
        ast::walk(self, &body.stmts);
        body.contains.iter().for_each(|subprogram| self.subprogram(subprogram));
    }

    fn subprogram(&mut self, Subprogram { prefix, header, body, span, .. }: &Subprogram) {
        let words = [
            (header.bind.is_some(), "BIND", F2003),
            (prefix.impure, "IMPURE", F2008),
            (prefix.module, "a separate module procedure", F2008),
            (prefix.non_recursive, "NON_RECURSIVE", F2018),
            (prefix.simple, "SIMPLE", F2023),
        ];
        words.into_iter().filter(|it| it.0).for_each(|(_, word, first)| self.require(word, Since(first), *span));
        prefix.ty.iter().for_each(|ty| self.see(of_type(&ty.kind), ty.span));
        self.body(body);
    }

    fn declaration(&mut self, Decl { kind, span }: &Decl) {
        self.see(of_declaration(kind), *span);
        match kind {
            DeclKind::Type(declared) => self.typed(declared),
            DeclKind::Attribute { attr, entities, .. } => self.entities(attr.as_slice(), entities),
            DeclKind::Implicit(rules) => rules.iter().for_each(|rule| self.see(of_type(&rule.ty.kind), rule.ty.span)),
            DeclKind::Parameter(constants) => constants.iter().for_each(|(_, value)| ast::walk_expr(self, value)),
            DeclKind::Data(sets) => sets.iter().flat_map(|set| &set.values).for_each(|it| self.expr(&it.value)),
            DeclKind::Interface(interface) => interface.bodies.iter().for_each(|body| self.subprogram(body)),
            DeclKind::DerivedType(ty) => {
                self.entities(&ty.attrs, &[]);
                for component in &ty.components {
                    match component {
                        ComponentDecl::Data(declared) => {
                            if let Some(attr) = declared.attrs.iter().find(|it| it.kind == AttrKind::Allocatable) {
                                self.require("an allocatable component", Since(F2003), attr.span);
                            }
                            self.typed(declared);
                        }
                        ComponentDecl::Procedure(_) => self.require("a procedure component", Since(F2003), *span),
                    }
                }
            }
            _ => {}
        }
    }

    fn typed(&mut self, TypeDecl { ty, attrs, entities }: &TypeDecl) {
        self.see(of_type(&ty.kind), ty.span);
        self.entities(attrs, entities);
    }

    fn entities(&mut self, attributes: &[Attr], entities: &[Entity]) {
        for Attr { kind, span } in attributes {
            self.see(of_attribute(kind), *span);
            if let AttrKind::Dimension(shape) = kind {
                self.shape(shape);
            }
        }
        for Entity { name, shape, coshape, init, .. } in entities {
            shape.iter().for_each(|shape| self.shape(shape));
            coshape.iter().for_each(|coshape| self.require("a coarray", Since(F2008), coshape.span));
            match init.as_deref() {
                Some(Init::Data(_)) => self.require("an initial value between slashes", Extension, name.span),
                Some(Init::Value(value)) => ast::walk_expr(self, value),
                _ => {}
            }
        }
    }

    fn shape(&mut self, ArraySpec { dims, span }: &ArraySpec) {
        match dims.len() {
            0 => self.require("an assumed rank", Since(F2018), *span),
            8.. => self.require("a rank above 7", Since(F2008), *span),
            _ => {}
        }
    }
}

impl Visitor for Checker<'_> {
    fn stmt(&mut self, Stmt { kind, span, .. }: &Stmt) {
        self.see(of_statement(kind), *span);
        match kind {
            StmtKind::Block { decls, .. } => decls.iter().for_each(|declaration| self.declaration(declaration)),
            StmtKind::Io(io) => io.specifiers.iter().for_each(|it| self.see(of_specifier(&it.keyword.name), it.span)),
            _ => {}
        }
    }

    fn expr(&mut self, Expr { kind, span }: &Expr) {
        let feature = match kind {
            ExprKind::Hollerith(_) => ("a Hollerith constant", Extension),
            ExprKind::Real { text, .. } if text.contains('q') => ("the exponent letter Q", Extension),
            ExprKind::Array { ty: Some(_), .. } => ("a type in an array constructor", Since(F2003)),
            ExprKind::Array { .. } if self.map.text(*span).starts_with(b"[") => {
                ("a constructor in brackets", Since(F2003))
            }
            ExprKind::Coindex { .. } => ("a coarray", Since(F2008)),
            ExprKind::Conditional { .. } => ("a conditional expression", Since(F2023)),
            _ => return,
        };
        self.see(Some(feature), *span);
    }
}
