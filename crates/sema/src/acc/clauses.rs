//! Which clauses a directive may have, by the table, and which of them apply to the target (2.4).

use oxfort_source::Diagnostic;
use oxfort_syntax::acc::Clauses as Set;
use oxfort_syntax::ast::ClauseKind::{self, *};
use oxfort_syntax::ast::{self, AccArgument, AccClause, AccDirective, AccKind, Ident};

use super::{alternatives, tolerate};
use crate::Cx;

const HOST_NAMES: [&str; 2] = ["host", "multicore"];
const OTHER_NAMES: [&str; 4] = ["default", "nvidia", "radeon", "*"];

/// A clause of the first set cannot stand beside another of the second. One for a device type replaces the default.
const RIVALS: [(AccKind, Set, Set); 4] = {
    const MODES: Set = Set::of(&[Seq, Independent, Auto]);
    const LEVELS: Set = Set::of(&[Gang, Worker, Vector, Seq]);
    const ACCESSES: Set = Set::of(&[Read, Write, Update, Capture]);
    [
        (AccKind::Loop, MODES, MODES),
        (AccKind::Loop, Set::of(&[Seq]), LEVELS),
        (AccKind::Routine, LEVELS, LEVELS),
        (AccKind::Atomic, ACCESSES, ACCESSES),
    ]
};

fn are_rivals(directive: AccKind, a: ClauseKind, b: ClauseKind) -> bool {
    let directive = if directive.compute().is_some() { AccKind::Loop } else { directive };
    let clash = |(kind, x, y): &(AccKind, Set, Set)| {
        *kind == directive && a != b && ((x.contains(a) && y.contains(b)) || (x.contains(b) && y.contains(a)))
    };
    RIVALS.iter().any(clash)
}

/// Clauses that apply together.
#[derive(Clone)]
pub struct Clauses<'d> {
    pub directive: &'d AccDirective,
    list: Vec<&'d AccClause>,
}

impl<'d> Clauses<'d> {
    pub fn iter(&self) -> impl Iterator<Item = &'d AccClause> {
        self.list.iter().copied()
    }

    pub fn find(&self, kind: ClauseKind) -> Option<&'d AccClause> {
        self.iter().find(|clause| clause.kind == kind)
    }

    pub fn has(&self, kind: ClauseKind) -> bool {
        self.find(kind).is_some()
    }

    /// The expression that a clause was given.
    pub fn expr(&self, kind: ClauseKind) -> Option<&'d ast::Expr> {
        if let AccArgument::Expr(expr) = &self.find(kind)?.argument { Some(expr) } else { None }
    }

    fn add(&mut self, cx: &mut Cx, clause: &'d AccClause) {
        let (directive, name) = (self.directive.kind, clause.kind.name());
        let is_repeatable =
            clause.kind.info(directive).repeatable && (directive, clause.kind) != (AccKind::Set, DeviceType);
        let error = if let Some(first) = self.find(clause.kind).filter(|_| !is_repeatable) {
            error!(clause.span, "`{name}` can be given only once").with_label(first.span, "it is also given here")
        } else if let Some(rival) = self.iter().find(|other| are_rivals(directive, clause.kind, other.kind)) {
            error!(clause.span, "`{name}` cannot be combined with `{}`", rival.kind.name())
                .with_label(rival.span, "the other clause")
                .with_help("remove one of them")
        } else {
            return self.list.push(clause);
        };
        cx.diagnostics.push(error);
    }
}

/// The valid clauses of a directive.
pub struct Selection<'d> {
    pub active: Clauses<'d>,
    /// Those for other device types, and the defaults that the target's replace. They are checked, then dropped.
    inactive: Vec<Clauses<'d>>,
}

impl<'d> Selection<'d> {
    pub fn new(cx: &mut Cx, directive: &'d AccDirective) -> Selection<'d> {
        let info = directive.kind.info();
        let empty = Clauses { directive, list: Vec::new() };
        let (mut active, mut groups) = (empty.clone(), Vec::<(&AccClause, Clauses)>::new());
        for clause in &directive.clauses {
            if !info.allowed.contains(clause.kind) {
                refuse(cx, directive, clause);
            } else if clause.kind == DeviceType && info.device_specific != Set::NONE {
                device_names(clause).iter().for_each(|name| check_device_name(cx, name));
                groups.push((clause, empty.clone()));
            } else if let Some((opening, group)) = groups.last_mut() {
                if info.device_specific.contains(clause.kind) {
                    group.add(cx, clause);
                } else {
                    let error = error!(clause.span, "`{}` cannot follow `device_type`", clause.kind.name());
                    let error = error.with_label(opening.span, "the clauses after this are for some devices only");
                    cx.diagnostics.push(error.with_help("move it before the first `device_type`"));
                }
            } else {
                active.add(cx, clause);
            }
        }
        check_required(cx, directive);

        let names_any = |opening: &AccClause, names: &[&str]| {
            device_names(opening).iter().any(|name| names.contains(&name.name.as_str()))
        };
        let target: &[&str] = if cx.options.acc_nvidia { &["nvidia"] } else { &HOST_NAMES };
        let is_named = groups.iter().any(|(opening, _)| names_any(opening, target));
        let wanted: &[&str] = if is_named { target } else { &["*"] };
        let mut inactive = Vec::new();
        for (opening, group) in groups {
            if !names_any(opening, wanted) {
                inactive.push(group);
                continue;
            }
            let is_replaced = |default: &mut &AccClause| {
                group.iter().any(|own| own.kind == default.kind || are_rivals(directive.kind, own.kind, default.kind))
            };
            inactive.push(Clauses { directive, list: active.list.extract_if(.., is_replaced).collect() });
            active.list.extend(group.list);
        }
        Selection { active, inactive }
    }

    /// What `translate` makes of the target's clauses. It also sees the others, for their errors.
    pub fn translate<T>(&self, cx: &mut Cx, translate: impl Fn(&mut Cx, &Clauses<'d>) -> T) -> T {
        for group in &self.inactive {
            translate(cx, group);
        }
        translate(cx, &self.active)
    }
}

pub fn device_names(clause: &AccClause) -> &[Ident] {
    if let AccArgument::DeviceTypes(names) = &clause.argument { names } else { &[] }
}

/// Other compilers have device types of their own, so an unknown one is no error.
pub fn check_device_name(cx: &mut Cx, name: &Ident) {
    let known = || HOST_NAMES.into_iter().chain(OTHER_NAMES);
    if !known().any(|known| known == name.name) {
        let warning = Diagnostic::warning(name.span, format!("`{}` is not a known device type", name.name));
        cx.diagnostics.push(warning.with_nearest(&name.name, known()));
    }
}

fn refuse(cx: &mut Cx, directive: &AccDirective, clause: &AccClause) {
    let allowed = directive.kind.info().allowed;
    let error = error!(clause.span, "`{}` cannot be a clause of `{}`", clause.kind.name(), directive.kind.name());
    if directive.kind.compute() == Some(AccKind::Serial) && matches!(clause.kind, NumGangs | NumWorkers | VectorLength)
    {
        return tolerate(cx, error.with_note("a serial construct has one gang of one worker with one lane"));
    }
    cx.diagnostics.push(match allowed {
        Set::NONE => error,
        _ => error.with_help(format!("it takes {}", alternatives(allowed.iter().map(ClauseKind::name)))),
    });
}

fn check_required(cx: &mut Cx, directive: &AccDirective) {
    let required = directive.kind.info().required;
    if required == Set::NONE || directive.clauses.iter().any(|clause| required.contains(clause.kind)) {
        return;
    }
    let message = format!("`{}` needs {}", directive.kind.name(), alternatives(required.iter().map(ClauseKind::name)));
    // gfortran needs no such clause. Without one, `data` still encloses a block, and the others can order queues.
    let has_queue = directive.clauses.iter().any(|clause| matches!(clause.kind, Async | Wait));
    let is_meaningful = directive.kind == AccKind::Data || (has_queue && directive.kind != AccKind::Update);
    let severity = if is_meaningful { Diagnostic::warning } else { Diagnostic::error };
    cx.diagnostics.push(severity(directive.span, message));
}
