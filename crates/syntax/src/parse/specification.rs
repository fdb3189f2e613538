//! The specification part, and the order of its statements.

use oxfort_source::{Diagnostic, Span};

use super::classify::{Classified, Construct, Kind, Specification};
use super::stream::Stream;
use super::{block, declaration, definition, directive};
use crate::acc::Association;
use crate::ast::{Block, Decl, DeclKind, StatementFunction, Stmt, StmtKind};

/// What a specification part belongs to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    Program,
    Module,
    BlockData,
    Subprogram,
    InterfaceBody,
    Block,
}

impl Scope {
    pub fn is_executable(self) -> bool {
        matches!(self, Scope::Program | Scope::Subprogram | Scope::Block)
    }

    pub fn description(self) -> &'static str {
        match self {
            Scope::Program => "a main program",
            Scope::Module => "a module",
            Scope::BlockData => "a block data unit",
            Scope::Subprogram => "a subprogram",
            Scope::InterfaceBody => "an interface body",
            Scope::Block => "a BLOCK construct",
        }
    }

    fn forbids(self, kind: Specification) -> bool {
        use Specification as S;
        match self {
            Scope::InterfaceBody => kind == S::Data,
            Scope::Block => matches!(kind, S::Common | S::Equivalence | S::Implicit | S::Namelist),
            Scope::BlockData => matches!(kind, S::Access | S::Generic | S::Interface | S::Namelist | S::Procedure),
            _ => false,
        }
    }
}

/// The stages of a specification part, in their order.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Stage {
    Use,
    Import,
    Implicit,
    Declarations,
}

/// Gives the declarations, and the statements that were read on the way: ENTRY, and what may be statement functions.
pub(super) fn specification_part(s: &mut Stream, scope: Scope) -> (Vec<Decl>, Block) {
    let (mut decls, mut stmts) = (Vec::new(), Block::new());
    let mut reached = (Stage::Use, Span::NONE);
    while let Some(next) = s.peek() {
        let span = next.start.statement_span();
        let kind = match next.kind {
            // Outside SELECT TYPE, `type is(k)` begins the definition of a type named `is`.
            Kind::Divides(Construct::Select) if scope != Scope::Block && next.start.at("type") => {
                declaration(s, Specification::TypeDefinition, &next)
            }
            Kind::Specification(kind) => {
                if scope.forbids(kind) {
                    s.error(span, format!("this statement cannot be in {}", scope.description()));
                }
                if kind != Specification::Data {
                    settle_statement_functions(&mut stmts, &mut decls, &mut reached);
                }
                check_order(s, kind, span, &mut reached);
                declaration(s, kind, &next)
            }
            Kind::Acc
                if directive::kind_of(next.start)
                    .is_some_and(|kind| kind.info().association == Association::Declarative) =>
            {
                settle_statement_functions(&mut stmts, &mut decls, &mut reached);
                s.bump();
                s.check(directive::directive(next.start)).map(DeclKind::Acc)
            }
            Kind::Gcc => {
                s.bump();
                s.check(declaration::compiler_directive(&mut { next.start })).flatten().map(DeclKind::Directive)
            }
            Kind::Unknown | Kind::Member => {
                s.reject(&next, "this statement belongs in a type definition or an enumeration");
                None
            }
            kind => {
                let stays = match kind {
                    Kind::Format => scope.is_executable(),
                    Kind::Entry => scope == Scope::Subprogram,
                    Kind::Assignment => scope.is_executable() && scope != Scope::Block && may_define_function(&next),
                    _ => false,
                };
                if !stays {
                    break;
                }
                block::statement(s, &next, &mut stmts);
                None
            }
        };
        decls.extend(kind.map(|kind| Decl { kind, span }));
    }
    (decls, stmts)
}

/// Parses the specification statement, or the block of them, that begins with `first`.
pub(super) fn declaration(s: &mut Stream, kind: Specification, first: &Classified) -> Option<DeclKind> {
    s.bump();
    match kind {
        Specification::TypeDefinition => {
            definition::derived_type(s, first).map(|ty| DeclKind::DerivedType(Box::new(ty)))
        }
        Specification::Interface => definition::interface(s, first).map(DeclKind::Interface),
        Specification::Enum => definition::enumeration(s, first).map(DeclKind::Enum),
        _ => s.check(declaration::statement(kind, first)),
    }
}

fn check_order(s: &mut Stream, kind: Specification, span: Span, reached: &mut (Stage, Span)) {
    let (stage, rule) = match kind {
        Specification::Use => (Stage::Use, "a USE statement must come before all other specifications"),
        Specification::Import => (Stage::Import, "an IMPORT statement must come before all specifications but USE"),
        Specification::Implicit => (Stage::Implicit, "an IMPLICIT statement must come before the declarations"),
        Specification::Parameter => (Stage::Implicit, ""),
        _ => (Stage::Declarations, ""),
    };
    if stage > reached.0 {
        *reached = (stage, span);
    } else if stage < reached.0 && !rule.is_empty() {
        s.report(Diagnostic::error(span, rule).with_label(reached.1, "move it before this"));
    }
}

/// Whether an assignment begins `name(name, name) =`.
fn may_define_function(statement: &Classified) -> bool {
    statement.start.ahead(|c| {
        let opened = c.skip_name() && c.eat("(");
        while opened && c.skip_name() && c.eat(",") {}
        opened && c.eat(")") && c.eat_equals()
    })
}

/// A declaration follows the assignments in `stmts`, so they are statement functions.
fn settle_statement_functions(stmts: &mut Block, decls: &mut Vec<Decl>, reached: &mut (Stage, Span)) {
    stmts.retain(|Stmt { kind, span, .. }| {
        let StmtKind::Assignment { target, value } = kind else { return true };
        let Some(function) = StatementFunction::from_assignment(target, value) else { return true };
        decls.push(Decl { kind: DeclKind::StatementFunction(function), span: *span });
        *reached = (Stage::Declarations, *span);
        false
    });
}
