//! The entity of each name in a file, and the regions of its units.

use oxfort_sema::tree::{Mention, Named, Program, SymbolKind};
use oxfort_source::Span;
use oxfort_syntax::ast::Unit;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Analysis, View, entity, kind};
use crate::builder::Builder;
use crate::facts::{Facts, Kind, Occurrence, Region, Role};
use crate::words::is_word;

/// Leads from what a program names to the entities of the facts, and back.
pub struct Entities {
    of_symbols: Vec<Option<usize>>,
    of_others: FxHashMap<Named, usize>,
    pub meanings: Vec<Option<Named>>,
}

impl Entities {
    #[inline]
    pub fn get(&self, named: &Named) -> Option<usize> {
        match named {
            Named::Symbol(id) => self.of_symbols[id.as_u32() as usize],
            _ => self.other(named),
        }
    }

    #[inline(never)]
    fn other(&self, named: &Named) -> Option<usize> {
        self.of_others.get(named).copied()
    }

    fn insert(&mut self, named: &Named, entity: usize) {
        match named {
            Named::Symbol(id) => self.of_symbols[id.as_u32() as usize] = Some(entity),
            _ => drop(self.of_others.insert(named.clone(), entity)),
        }
        self.meanings.resize(self.meanings.len().max(entity + 1), None);
        self.meanings[entity].get_or_insert_with(|| named.clone());
    }
}

pub fn read(analysis: &Analysis, text: &str) -> (Facts, Entities) {
    let Analysis { view, program, tree, language, .. } = analysis;
    let of_symbols = vec![None; program.symbols.len()];
    let entities = Entities { of_symbols, of_others: FxHashMap::default(), meanings: Vec::new() };
    let mut reader = Reader { view, program, builder: Builder::new(*language), entities };
    reader.builder.facts.occurrences.reserve(program.references.len() + program.symbols.len());
    reader.builder.facts.entities.reserve(program.symbols.len().min(program.references.len()));
    reader.definitions();
    reader.references(text);
    reader.procedures();
    tree.units.iter().for_each(|unit| reader.unit(unit));
    // Analysis comes to some places several times. What it learnt last counts, but a definition stays one.
    let Facts { occurrences, entities, .. } = &mut reader.builder.facts;
    radsort::sort_by_key(occurrences, |it| (it.range().start as u32) << 1 | u32::from(it.role == Role::Called));
    occurrences.dedup_by(|later, first| {
        let is_same = (later.range(), later.entity()) == (first.range(), first.entity());
        match (first.role, later.role) {
            _ if !is_same => {}
            (Role::Defined, Role::Read) if entities[first.entity()].kind != Kind::Argument => {
                (first.role, first.declares) = (Role::Read, true)
            }
            (Role::Defined, _) | (_, Role::Named) => {}
            (_, role) => first.role = role,
        }
        is_same
    });
    reader.repeated_names(&tree.repeated_names);
    let facts = match analysis.is_whole {
        true => reader.builder.finish_among(text, tree.names.iter().filter_map(|&span| view.place(span))),
        false => reader.builder.finish(text),
    };
    (facts, reader.entities)
}

struct Reader<'a> {
    view: &'a View,
    program: &'a Program,
    builder: Builder,
    entities: Entities,
}

impl Reader<'_> {
    #[inline]
    fn entity(&mut self, named: &Named) -> usize {
        self.entities.get(named).unwrap_or_else(|| {
            let (program, kind) = (self.program, kind(self.program, named));
            let entity = match *named {
                Named::Symbol(id) if entity::is_local(program, id, kind) => self.builder.local(&program[id].name, kind),
                _ => {
                    let (name, key) = entity::identity(program, named);
                    self.builder.entity(&name, key, kind)
                }
            };
            self.entities.insert(named, entity);
            entity
        })
    }

    fn declare(&mut self, named: &Named, span: Span, role: Role) {
        if let Some(range) = self.view.place(span) {
            let entity = self.entity(named);
            self.builder.add(range, entity, role);
        } else if let Some(place) = self.view.elsewhere(span).filter(|_| role == Role::Defined) {
            let entity = self.entity(named);
            self.builder.facts.entities[entity].included.get_or_insert(place.into());
        }
    }

    fn definitions(&mut self) {
        let program = self.program;
        let bodies: FxHashSet<_> =
            program.bodies.iter().flat_map(|it| it.procedure.iter().chain(&it.entries)).collect();
        for (id, symbol) in program.symbols.iter().filter(|(_, symbol)| !program[symbol.scope].imported) {
            let is_elsewhere = match &symbol.kind {
                SymbolKind::Procedure(_) => !bodies.contains(&id),
                SymbolKind::Intrinsic(_) => true,
                SymbolKind::Other | SymbolKind::Unusable(_) => continue,
                _ => entity::is_own_result(program, id),
            };
            self.declare(&Named::Symbol(id), symbol.span, if is_elsewhere { Role::Named } else { Role::Defined });
        }
        for (id, definition) in program.types.iter().filter(|(_, definition)| !program[definition.scope].imported) {
            for component in definition.components.iter().skip(usize::from(definition.parent.is_some())) {
                self.declare(&Named::Member(id, component.name), component.span, Role::Defined);
            }
        }
    }

    fn references(&mut self, text: &str) {
        let program = self.program;
        let is_result = |named: &Named| matches!(named, Named::Symbol(id) if entity::is_own_result(program, *id));
        for reference in &self.program.references {
            let Some(range) = self.view.place(reference.span) else {
                if reference.mention == Mention::Declared && kind(self.program, &reference.named) == Kind::Binding {
                    self.declare(&reference.named, reference.span, Role::Defined);
                }
                continue;
            };
            let entity = self.entity(&reference.named);
            let role = match (reference.mention, self.builder.facts.entities[entity].kind) {
                (Mention::Declared, Kind::Binding) => Role::Defined,
                (Mention::Declared, _) => Role::Named,
                (Mention::Called, _) | (_, Kind::Intrinsic) => Role::Called,
                (Mention::Used, kind) if kind.is_data() || is_result(&reference.named) => Role::Read,
                (Mention::Used, _) => Role::Named,
            };
            // A defined operation has no name to point at.
            if role != Role::Called || text.get(range.clone()).is_some_and(|it| it.chars().all(is_word)) {
                self.builder.add(range, entity, role);
            }
        }
    }

    /// The occurrences must be in order, and stay so.
    fn repeated_names(&mut self, places: &[(Span, Span)]) {
        let (facts, mut repeated) = (&mut self.builder.facts, Vec::new());
        for (range, first) in places.iter().filter_map(|&(it, first)| self.view.place(it).zip(self.view.place(first))) {
            let named = facts.at(first.start).iter().filter(|it| it.range() == first);
            repeated.extend(named.map(|it| Occurrence::new(range.clone(), it.entity(), Role::Named)));
        }
        facts.occurrences.extend(repeated);
        facts.occurrences.sort_by_key(|it| it.range().start);
    }

    fn region(&mut self, entity: usize, first: Span, last: Span) {
        let range = self.view.place(first).zip(self.view.place(last)).map(|(first, last)| first.start..last.end);
        self.builder.facts.regions.extend(range.map(|range| Region { range, entity }));
    }

    fn procedures(&mut self) {
        for body in &self.program.bodies {
            if let Some(procedure) = body.procedure.filter(|_| body.span != body.end_span) {
                let entity = self.entity(&Named::Symbol(procedure));
                self.region(entity, body.span, body.end_span);
            }
        }
    }

    fn unit(&mut self, unit: &Unit) {
        if let Unit::Submodule { ancestor, parent, .. } = unit {
            for host in parent.iter().chain([ancestor]) {
                self.declare(&Named::Module(host.name), host.span, Role::Named);
            }
        }
        let (entity, name, body, span) = match unit {
            Unit::Module { name, body, span } | Unit::Submodule { name, body, span, .. } => {
                (self.entity(&Named::Module(name.name)), name, body, span)
            }
            Unit::Program { name: Some(name), body, span } => {
                (self.builder.entity(&name.name, "#program".into(), Kind::Program), name, body, span)
            }
            _ => return,
        };
        self.view.place(name.span).into_iter().for_each(|range| self.builder.add(range, entity, Role::Defined));
        self.region(entity, *span, body.end);
    }
}
