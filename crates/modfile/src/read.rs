//! Decodes a module into a program. An entity that the program has is not decoded again, nor is what only it leads to.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use oxfort_sema::tree::{
    BlockId, DerivedId, EntityId, IdMap, InterfaceId, Module, Program, ScopeId, SymbolId, with_id_map,
};
use rustc_hash::FxHashSet;

use crate::format::{Contents, Fault, Record, Sort};
use crate::identity::Known;

/// Gives each record an id when it is first referred to. The records are then decoded in that order, so each is
/// pushed onto its arena at just that id.
struct Ids {
    records: Vec<(Sort, Option<EntityId>)>,
    /// The next free index in each arena, by [`Sort`].
    next: [u32; 5],
    waiting: VecDeque<(usize, EntityId)>,
}

struct Shared(RefCell<Ids>);

impl IdMap for Shared {
    fn encode(&self, _: EntityId) -> Option<u32> {
        None
    }

    fn decode(&self, number: u32) -> Option<EntityId> {
        let Ids { records, next, waiting } = &mut *self.0.borrow_mut();
        let (sort, id) = records.get_mut(number as usize)?;
        Some(*id.get_or_insert_with(|| {
            let index = next[*sort as usize];
            next[*sort as usize] += 1;
            let id = match sort {
                Sort::Symbol => EntityId::Symbol(SymbolId::from_u32(index)),
                Sort::Derived => EntityId::Derived(DerivedId::from_u32(index)),
                Sort::Interface => EntityId::Interface(InterfaceId::from_u32(index)),
                Sort::Block => EntityId::Block(BlockId::from_u32(index)),
                Sort::Scope => EntityId::Scope(ScopeId::from_u32(index)),
            };
            waiting.push_back((number as usize, id));
            id
        }))
    }
}

/// Public names.
pub type Wanted = FxHashSet<String>;

/// With `wanted`, the module has no other public names, unless it lacks one: the error then suggests another.
fn exports(contents: &Contents, ids: &Shared, wanted: Option<&Wanted>) -> Result<Module, Fault> {
    let public = &contents.public;
    let is_complete =
        |wanted: &&Wanted| public.iter().filter(|(name, _)| wanted.contains(*name)).count() == wanted.len();
    let wanted = wanted.filter(is_complete);
    let mut module: Module = postcard::from_bytes(contents.module)?;
    module.public.reserve(wanted.map_or(public.len(), Wanted::len));
    for &(name, number) in public.iter().filter(|(name, _)| wanted.is_none_or(|wanted| wanted.contains(*name))) {
        let Some(EntityId::Symbol(symbol)) = ids.decode(number) else { return Err(Fault::Damaged) };
        module.public.insert(name.into(), symbol);
    }
    Ok(module)
}

pub fn decode(
    program: &mut Program,
    known: &mut Known,
    bytes: &[u8],
    wanted: Option<&Wanted>,
) -> Result<Module, Fault> {
    let contents = Contents::from_bytes(bytes)?;
    known.catch_up(program);
    let Program { symbols, types, interfaces, blocks, scopes, .. } = program;
    let existing = |record: &Record| match known.entities.get(record.key) {
        Some(&(_, digest)) if digest != record.digest => Err(Fault::Stale(record.key.into())),
        found => Ok((record.sort, found.map(|&(id, _)| id))),
    };
    let ids = Rc::new(Shared(RefCell::new(Ids {
        records: contents.records.iter().map(existing).collect::<Result<_, _>>()?,
        next: [symbols.len(), types.len(), interfaces.len(), blocks.len(), scopes.len()].map(|len| len as u32),
        waiting: VecDeque::new(),
    })));
    let next_waiting = || ids.0.borrow_mut().waiting.pop_front();
    with_id_map(ids.clone(), || {
        let module = exports(&contents, &ids, wanted)?;
        while let Some((number, id)) = next_waiting() {
            let record = &contents.records[number];
            match record.sort {
                Sort::Symbol => _ = symbols.push(postcard::from_bytes(record.bytes)?),
                Sort::Derived => _ = types.push(postcard::from_bytes(record.bytes)?),
                Sort::Interface => _ = interfaces.push(postcard::from_bytes(record.bytes)?),
                Sort::Block => _ = blocks.push(postcard::from_bytes(record.bytes)?),
                Sort::Scope => _ = scopes.push(postcard::from_bytes(record.bytes)?),
            }
            if !record.key.is_empty() {
                known.entities.insert(record.key.into(), (id, record.digest));
            }
        }
        Ok(module)
    })
}
