//! USE statements, and what a module offers to them (14.2).

mod contained;

use std::rc::Rc;

use oxfort_source::{Diagnostics, Name, SourceMap, Span};
use oxfort_syntax::ast::{self, Access, Ident, ModuleNature};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::contained::find_superfluous;
use crate::names::{self, Ordered, search};
use crate::tree::{Mention, Module, Named, Program, ScopeKind, Symbol, SymbolId, SymbolKind};
use crate::{Cx, Options, Result, intrinsics};

/// Where the modules that a file does not define come from.
pub trait ModuleSource {
    /// Adds a module's entities to `program`, sharing those that it has already.
    fn load(&mut self, program: &mut Program, name: &str, kind: ModuleKind) -> std::result::Result<Module, LoadError>;
    /// What tells the contents of a module's file from any others, without reading them.
    fn checksum(&mut self, name: &str) -> Option<u32>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ModuleKind {
    /// What USE reaches of a module.
    Compiled,
    Intrinsic,
    /// A module or a submodule, as its submodules see it.
    Parent,
}

#[derive(Clone, Debug)]
pub enum LoadError {
    /// Holds a note on where it was looked for.
    NotFound(String),
    /// Holds the reason, and what to do about it.
    Unusable(String),
}

/// The modules that a file has defined or loaded so far.
pub struct Modules<'a> {
    source: &'a mut dyn ModuleSource,
    known: FxHashMap<(Name, ModuleKind), std::result::Result<Rc<Module>, LoadError>>,
}

impl<'a> Modules<'a> {
    pub fn new(source: &'a mut dyn ModuleSource) -> Self {
        Modules { source, known: FxHashMap::default() }
    }

    fn get(
        &mut self,
        program: &mut Program,
        name: &Name,
        kind: ModuleKind,
    ) -> std::result::Result<Rc<Module>, LoadError> {
        let Modules { source, known } = self;
        known.entry((*name, kind)).or_insert_with(|| source.load(program, name, kind).map(Rc::new)).clone()
    }
}

/// The USE statements of one scope. Names are not copied out of a module, so a big one costs no more than a small.
#[derive(Clone, Default)]
pub struct Uses {
    modules: Vec<Use>,
    /// The local names in ONLY lists and renames.
    listed: Ordered<Vec<SymbolId>>,
    /// The used modules that are left out of `modules`, since they add nothing.
    superfluous: FxHashSet<Name>,
}

#[derive(Clone)]
struct Use {
    module: Rc<Module>,
    /// One of its USE statements has no ONLY.
    takes_all: bool,
    renamed: FxHashSet<Name>,
}

impl Uses {
    /// The different entities that a local name stands for.
    pub fn candidates(&self, name: &Name) -> Vec<SymbolId> {
        let mut found = self.listed.get(name).cloned().unwrap_or_default();
        for used in self.modules.iter().filter(|used| used.takes_all) {
            if let Some(symbol) = used.module.public.get(name)
                && !used.renamed.contains(name)
                && !found.contains(symbol)
            {
                found.push(*symbol);
            }
        }
        found
    }

    /// Every local name, some perhaps more than once.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        let whole = self.modules.iter().filter(|used| used.takes_all);
        whole
            .flat_map(|used| used.module.public.keys().filter(|name| !used.renamed.contains(*name)))
            .chain(self.listed.keys())
    }

    pub fn has_module(&self, name: &Name) -> bool {
        self.superfluous.contains(name) || self.modules.iter().any(|used| used.module.name == *name)
    }
}

/// Finds a module. Where it cannot be had, the current scope goes on without it.
fn load(cx: &mut Cx, ident: &Ident, kinds: &[ModuleKind]) -> Result<Rc<Module>> {
    let name = &ident.name;
    let mut error = error!(ident.span, "cannot find module `{name}`");
    for &kind in kinds {
        match cx.modules.get(&mut cx.program, name, kind) {
            Ok(module) => return Ok(module),
            Err(LoadError::NotFound(note)) if error.notes.is_empty() => error = error.with_note(note),
            Err(LoadError::NotFound(_)) => {}
            Err(LoadError::Unusable(reason)) => {
                error = error!(ident.span, "cannot use module `{name}`: {reason}");
                break;
            }
        }
    }
    cx.table().is_incomplete = true;
    Err(error.into())
}

/// Brings an intrinsic module's entities into the program, and none of its names into scope.
pub fn load_intrinsic(cx: &mut Cx, name: &Name) {
    let loaded = cx.modules.get(&mut cx.program, name, ModuleKind::Intrinsic);
    debug_assert!(loaded.is_ok(), "`{name}` is built in");
}

pub fn use_statement(cx: &mut Cx, source: &ast::Use) -> Result {
    let ident = &source.module;
    let is_own = cx.program.module_of(cx.scope).is_some_and(|scope| cx.program[scope].name == ident.name);
    ensure!(
        !is_own || source.nature == Some(ModuleNature::Intrinsic),
        ident.span,
        "module `{}` cannot be used within itself",
        ident.name
    );
    let kinds: &[_] = match source.nature {
        Some(ModuleNature::Intrinsic) => &[ModuleKind::Intrinsic],
        Some(ModuleNature::NonIntrinsic) => &[ModuleKind::Compiled],
        None => &[ModuleKind::Compiled, ModuleKind::Intrinsic],
    };
    cx.mention(Named::Module(ident.name), Mention::Used, ident.span);
    let is_needed = !cx.table().uses.superfluous.contains(&ident.name);
    let module = is_needed.then(|| load(cx, ident, kinds)).transpose()?;
    ensure!(
        cx.program[cx.scope].name != ident.name,
        ident.span,
        "`{}` is also the name of this program unit",
        ident.name
    );
    let Some(module) = module else { return Ok(()) };
    let is_incomplete = cx.tables[module.scope].is_incomplete;
    let table = cx.table();
    table.is_incomplete |= is_incomplete;
    let modules = &mut table.uses.modules;
    let position = modules.iter().position(|used| Rc::ptr_eq(&used.module, &module)).unwrap_or_else(|| {
        modules.push(Use { module: module.clone(), takes_all: false, renamed: FxHashSet::default() });
        modules.len() - 1
    });
    modules[position].takes_all |= !source.only;
    for item in &source.items {
        let remote = names::generic_ident(&item.name);
        let local = item.local.as_ref().map_or_else(|| remote, names::generic_ident);
        let Some(&symbol) = module.public.get(&remote.name) else {
            let error = error!(remote.span, "module `{}` has no public entity `{}`", module.name, remote.name);
            cx.diagnostics.push(error.with_nearest(&remote.name, module.public.keys().map(Name::as_str)));
            names::declare_failed(cx, &local);
            continue;
        };
        names::record(cx, symbol, &remote);
        names::record(cx, symbol, &local);
        let uses = &mut cx.table().uses;
        if item.local.is_some() {
            uses.modules[position].renamed.insert(remote.name);
        }
        let entities = uses.listed.entry(local.name).or_default();
        if !entities.contains(&symbol) {
            entities.push(symbol);
        }
    }
    Ok(())
}

/// A USE statement cannot give the name of the unit that holds it to something else (19.3.1).
pub fn check_own_name(cx: &Cx, source: &ast::Use) -> Result {
    let (scope, table) = (&cx.program[cx.scope], &cx.tables[cx.scope]);
    let name = &scope.name;
    let is_listed =
        |item: &&ast::UseItem| names::generic_ident(item.local.as_ref().unwrap_or(&item.name)).name == *name;
    let span = source.items.iter().find(is_listed).map(|item| item.name.span);
    let is_from_here = |symbol: &SymbolId| cx.program[cx.program[*symbol].scope].name == source.module.name;
    // Other compilers let a name pass that only arrives with the rest of a module, unless it is an external's own.
    let is_external = scope.kind == ScopeKind::Subprogram && scope.parent == Some(cx.program.global_scope());
    let mut others = table.uses.candidates(name);
    others.retain(|&symbol| !matches!(cx.program[symbol].kind, SymbolKind::Generic(_)));
    let clashes = span.is_some() || (is_external && !source.only && others.iter().any(is_from_here));
    let is_unit = scope.kind != ScopeKind::InterfaceBody;
    ensure!(
        others.is_empty() || !clashes || !is_unit,
        span.unwrap_or(source.module.span),
        "`{name}` is also the name of this program unit"
    );
    Ok(())
}

/// Makes a submodule's parent the host of the current scope.
pub fn attach_to_parent(cx: &mut Cx, parent: &Ident) -> Result {
    let module = load(cx, parent, &[ModuleKind::Parent])?;
    cx.program[cx.scope].parent = Some(module.scope);
    if cx.program[module.scope].imported {
        let names = module.public.iter().chain(&module.private);
        cx.tables[module.scope].names = names.map(|(name, symbol)| (*name, *symbol)).collect();
    }
    Ok(())
}

/// Publishes the module or submodule that is the current scope.
pub fn export(cx: &mut Cx, can_be_parent: bool) {
    let scope = cx.scope;
    let name = cx.program[scope].name;
    let is_module = cx.program.module_of(scope) == Some(scope);
    let tables = cx.program.enclosing(scope).map(|scope| &cx.tables[scope]);
    let visible = tables.flat_map(|table| table.names.keys().chain(table.generics.keys()).chain(table.uses.names()));
    let mut visible: Vec<Name> = FxHashSet::from_iter(visible).into_iter().cloned().collect();
    visible.sort_unstable();

    let own_types = cx.tables[scope].names.values().filter_map(|&symbol| match cx.program[symbol].kind {
        SymbolKind::Type(id) => cx.program[id].template.is_some().then_some(id),
        _ => None,
    });
    let templates: Vec<_> = own_types.collect();
    let mut module = Module { can_be_parent, ..Module::new(name, scope) };
    for name in visible {
        let is_public = is_module && access(cx, &name) == Access::Public;
        if !is_public && !can_be_parent && templates.is_empty() {
            continue;
        }
        let ident = Ident { name, span: Span::NONE };
        let symbol = search::find(cx, &ident).ok().flatten().unwrap_or_else(|| unusable(cx, &ident.name));
        if is_public { &mut module.public } else { &mut module.private }.insert(ident.name, symbol);
    }
    for id in templates {
        let environment = module.public.iter().chain(&module.private).map(|(name, symbol)| (*name, *symbol));
        cx.program[id].template.iter_mut().for_each(|template| template.environment = environment.clone().collect());
    }
    module.contained = contained::list(cx, &module);
    let shared = Rc::new(module.clone());
    cx.modules.known.insert((name, ModuleKind::Compiled), Ok(shared.clone()));
    cx.modules.known.insert((name, ModuleKind::Parent), Ok(shared));
    cx.program.modules.push(module);
}

/// A name may be ambiguous or unusable, as long as nothing refers to it.
fn unusable(cx: &mut Cx, name: &Name) -> SymbolId {
    let mut candidates = cx.program.enclosing(cx.scope).flat_map(|scope| cx.tables[scope].uses.candidates(name));
    let known = candidates.find(|&symbol| matches!(cx.program[symbol].kind, SymbolKind::Unusable(_)));
    drop(candidates);
    let ambiguous = || SymbolKind::Unusable("is ambiguous: several modules define it".into());
    known.unwrap_or_else(|| cx.add_symbol(*name, Span::NONE, cx.scope, ambiguous()))
}

/// The accessibility of a name in the current module (8.6.1).
pub fn access(cx: &Cx, name: &Name) -> Access {
    let table = &cx.tables[cx.scope];
    let by_module = || {
        let through = table.uses.modules.iter().filter(|used| used.module.public.contains_key(name));
        let given: Option<Vec<_>> = through.map(|used| Some(table.access.get(&used.module.name)?.0)).collect();
        given?.into_iter().min_by_key(|access| *access == Access::Private).filter(|_| !table.names.contains_key(name))
    };
    let given = table.access.get(name).map(|(access, _)| *access);
    given.or_else(|| (!table.access.is_empty()).then(by_module)?).or(table.default_access).unwrap_or(Access::Public)
}

/// Analyses an intrinsic module, as a file of its own. `modules` gives the others that it uses.
pub fn intrinsic_module(name: &str, modules: &mut dyn ModuleSource) -> Option<Program> {
    let text = intrinsics::module_source(name)?;
    let (mut map, mut diagnostics) = (SourceMap::default(), Diagnostics::new());
    let users_file = oxfort_source::activity::current();
    let file = map.add(name.as_ref(), text.as_bytes().into(), Span::NONE).ok()?;
    let tree = oxfort_syntax::parse(&mut map, file, &Default::default(), &mut diagnostics);
    let mut program = crate::analyze(&tree, &Options::default(), modules, &mut diagnostics);
    assert!(diagnostics.is_empty(), "the intrinsic module `{name}` is not valid: {diagnostics:?}");
    users_file.resume();
    let Program { modules, symbols, .. } = &mut program;
    let module = modules.first_mut()?;
    for (name, intrinsic) in intrinsics::module_procedures(name) {
        let (scope, kind) = (module.scope, SymbolKind::Intrinsic(intrinsic));
        let symbol = || symbols.push(Symbol { name: name.into(), span: Span::NONE, scope, kind });
        module.public.entry(name.into()).or_insert_with(symbol);
    }
    Some(program)
}
