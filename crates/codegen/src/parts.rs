//! Cuts a big module into parts that LLVM can work on apart. The cuts depend on nothing but the module and the level
//! of optimisation, so the result is the same for any number of threads.
//!
//! A part has copies of the small procedures and constants that it uses, so they are inlined and folded as in the
//! whole module. Whatever leads to one private symbol stays together, so no symbol changes its linkage.

use std::collections::{BTreeMap, VecDeque};

use oxfort_ir::visit::Visit;
use oxfort_ir::{Content, Expr, Function, Global, Linkage, Module, Side, Stmt, Storage, VarId};
use rustc_hash::FxHashMap;

/// The weight of a part at each level of optimisation. It takes LLVM about 150 ms.
const PART_WEIGHT: [usize; 4] = [40_000, 6_000, 6_000, 6_000];
const MOST_PARTS: usize = 64;
/// At each level, LLVM seldom inlines a function that weighs more.
const COPIED_WEIGHT: [usize; 4] = [0, 250, 250, 1000];
/// The size of the largest constant that is copied.
const COPIED_BYTES: u64 = 4096;

/// What a part has of a function or a global.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Share {
    Own,
    /// Another part may define it as well.
    Copy,
    Declaration,
}

pub struct Part<'a> {
    pub functions: Vec<(&'a Function, Share)>,
    pub globals: Vec<(&'a Global, Share)>,
}

impl<'a> Part<'a> {
    pub fn whole(module: &'a Module) -> Part<'a> {
        Part {
            functions: module.functions.iter().map(|function| (function, Share::Own)).collect(),
            globals: module.globals.iter().map(|global| (global, Share::Own)).collect(),
        }
    }

    /// The functions whose bodies it has.
    pub fn bodies(&self) -> impl Iterator<Item = &'a Function> {
        self.functions.iter().filter(|(_, share)| *share != Share::Declaration).map(|&(function, _)| function)
    }
}

/// A function or a global. The items are numbered as the module's functions, and then its globals.
struct Item {
    linkage: Linkage,
    /// The number of statements and expressions in it.
    weight: usize,
    may_be_copied: bool,
    uses: Vec<usize>,
}

/// The parts, the heaviest first. A small module has one.
pub fn split(module: &Module, level: u8) -> Vec<Part<'_>> {
    // Start-up code registers the addresses of the module's symbols, which copies would not share.
    let is_plain = |function: &Function| function.linkage != Linkage::Startup && function.side == Side::Host;
    if module.functions.len() < 2 || !module.functions.iter().all(is_plain) {
        return vec![Part::whole(module)];
    }
    let level = usize::from(level.min(3));
    let items = survey(module, COPIED_WEIGHT[level]);
    let total: usize = items.iter().map(|item| item.weight).sum();
    let count = (total / PART_WEIGHT[level]).min(MOST_PARTS);
    if count < 2 {
        return vec![Part::whole(module)];
    }
    // Neighbours in the source tend to call each other, so each part takes a run of groups.
    let (mut parts, mut before) = (vec![(0, Vec::new()); count], 0);
    for group in groups(&items) {
        let weight: usize = group.iter().map(|&item| items[item].weight).sum();
        let (sum, own) = &mut parts[((before + weight / 2) * count / total).min(count - 1)];
        own.extend(group);
        *sum += weight;
        before += weight;
    }
    parts.retain(|(_, own)| !own.is_empty());
    parts.sort_by_key(|(weight, _)| std::cmp::Reverse(*weight));
    parts.into_iter().map(|(_, own)| gather(module, &items, &own, COPIED_WEIGHT[level])).collect()
}

fn survey(module: &Module, copied_weight: usize) -> Vec<Item> {
    let symbols = module.functions.iter().map(|it| &*it.symbol).chain(module.globals.iter().map(|it| &*it.symbol));
    let numbers: FxHashMap<&str, usize> = symbols.zip(0..).collect();
    let functions = module.functions.iter().map(|function| {
        let mut survey = Survey { module, numbers: &numbers, weight: 1, uses: Vec::new() };
        survey.function(function);
        let (Survey { weight, mut uses, .. }, linkage) = (survey, function.linkage);
        uses.sort_unstable();
        uses.dedup();
        let may_be_copied = linkage == Linkage::Merged || (linkage == Linkage::Public && weight <= copied_weight);
        Item { linkage, weight, may_be_copied, uses }
    });
    let globals = module.globals.iter().map(|global| {
        let uses = global.pieces.iter().filter_map(|piece| match &piece.content {
            Content::Address(name, _) => numbers.get(name.as_str()).copied(),
            Content::Bytes(_) => None,
        });
        let may_be_copied = global.linkage == Linkage::Merged || (global.constant && global.size <= COPIED_BYTES);
        Item { linkage: global.linkage, weight: 0, may_be_copied, uses: uses.collect() }
    });
    functions.chain(globals).collect()
}

struct Survey<'a> {
    module: &'a Module,
    numbers: &'a FxHashMap<&'a str, usize>,
    weight: usize,
    uses: Vec<usize>,
}

impl Visit for Survey<'_> {
    fn var(&mut self, var: &VarId) {
        if let Storage::Static(name, _) = &self.module.vars[*var].storage {
            self.uses.extend(self.numbers.get(name.as_str()));
        }
    }

    fn expr(&mut self, expr: &Expr) {
        self.weight += 1;
        if let Expr::Symbol(name) = expr {
            self.uses.extend(self.numbers.get(name.as_str()));
        }
        self.walk_expr(expr);
    }

    fn stmt(&mut self, stmt: &Stmt) {
        self.weight += usize::from(!matches!(stmt, Stmt::At(_) | Stmt::Declare(_)));
        self.walk_stmt(stmt);
    }
}

/// The sets of items that must be in one part. What exists only as its users' copies is in none.
fn groups(items: &[Item]) -> Vec<Vec<usize>> {
    let mut users = vec![Vec::new(); items.len()];
    (0..).zip(items).for_each(|(user, item)| item.uses.iter().for_each(|&used| users[used].push(user)));
    // An item ties its users to it if it is private, or if their copies of it would lead to one that is.
    let mut ties: Vec<_> = items.iter().map(|it| it.linkage.is_private() && !it.may_be_copied).collect();
    let mut waiting: Vec<_> = (0..items.len()).filter(|&item| ties[item]).collect();
    while let Some(item) = waiting.pop() {
        let copied = users[item].iter().copied().filter(|&user| items[user].may_be_copied);
        waiting.extend(copied.filter(|&user| !std::mem::replace(&mut ties[user], true)));
    }
    let is_owned = |item: usize| ties[item] || matches!(items[item].linkage, Linkage::Public | Linkage::Common);
    let (mut groups, mut seen) = (Vec::new(), vec![false; items.len()]);
    for first in (0..items.len()).filter(|&item| is_owned(item)) {
        let (mut group, mut waiting) = (Vec::new(), vec![first]);
        while let Some(item) = waiting.pop() {
            if !std::mem::replace(&mut seen[item], true) {
                group.push(item);
                waiting.extend(items[item].uses.iter().filter(|&&used| ties[used]));
                waiting.extend(users[item].iter().filter(|_| ties[item]));
            }
        }
        groups.extend((!group.is_empty()).then_some(group));
    }
    groups
}

/// The part that defines the items in `own`.
fn gather<'a>(module: &'a Module, items: &[Item], own: &[usize], copied_weight: usize) -> Part<'a> {
    let mut shares: BTreeMap<_, _> = own.iter().map(|&item| (item, Share::Own)).collect();
    // The more calls away a procedure is, the smaller it must be for all of them to be inlined.
    let mut waiting: VecDeque<_> = own.iter().map(|&item| (item, copied_weight)).collect();
    while let Some((user, most)) = waiting.pop_front() {
        for &used in &items[user].uses {
            shares.entry(used).or_insert_with(|| match &items[used] {
                item if item.may_be_copied && (item.weight <= most || item.linkage != Linkage::Public) => {
                    waiting.push_back((used, most * 2 / 3));
                    Share::Copy
                }
                _ => Share::Declaration,
            });
        }
    }
    let globals = shares.split_off(&module.functions.len());
    Part {
        functions: shares.into_iter().map(|(item, share)| (&module.functions[item], share)).collect(),
        globals: globals.into_iter().map(|(item, it)| (&module.globals[item - module.functions.len()], it)).collect(),
    }
}
