//! Translates the symbols of a gfortran module file, each when it is first needed.

use indexmap::IndexMap;
use oxfort_sema::intrinsics::Intrinsic;
use oxfort_sema::tree::{
    Attrs, BlockId, BlockKind, Component, ComponentRef, DerivedId, DerivedType, Interface, InterfaceId, Layout, Module,
    NamedConstant, NamelistItem, Object, Procedure, ProcedureKind, Program, Scope, ScopeId, ScopeKind, Storage,
    StorageBlock, Symbol, SymbolId, SymbolKind, Type, Variable,
};
use oxfort_sema::{ModuleKind, ModuleSource};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::declaration::{self, Declared};
use super::expr;
use super::file::{Entry, File, Number};
use super::form::{Form, MALFORMED, Obstacle, Read};
use crate::Directories;

const INTRINSIC_MODULES: [&str; 5] =
    ["__iso_c_binding", "__iso_fortran_env", "ieee_arithmetic", "ieee_exceptions", "ieee_features"];

pub struct Translator<'a> {
    pub program: Program,
    file: &'a File<'a>,
    /// In the order in which they were begun.
    symbols: IndexMap<Number, Read<SymbolId>, FxBuildHasher>,
    pub components: FxHashMap<Number, ComponentRef>,
    scopes: FxHashMap<String, ScopeId>,
    /// The scope of every dummy and result.
    arguments: ScopeId,
    /// Each variable of a COMMON block, with the block's description.
    in_common: FxHashMap<Number, &'a Form<'a>>,
    blocks: FxHashMap<&'a str, BlockId>,
    equivalenced: FxHashSet<Number>,
    intrinsic_source: Directories,
    intrinsic_modules: FxHashMap<&'a str, Module>,
}

impl<'a> Translator<'a> {
    pub fn new(file: &'a File<'a>) -> Read<Self> {
        let mut program = Program::default();
        let global = program.scopes.push(Scope::new(ScopeKind::Global, Default::default(), None));
        let arguments = program.scopes.push(Scope::new(ScopeKind::InterfaceBody, Default::default(), Some(global)));
        let mut in_common = FxHashMap::default();
        for common in file.commons {
            in_common.extend(common_members(file, common)?.into_iter().map(|member| (member, common)));
        }
        let designators = file.equivalences.iter().flat_map(Form::list).flatten().filter(|item| item.list().is_ok());
        Ok(Translator {
            program,
            file,
            symbols: Default::default(),
            components: Default::default(),
            scopes: Default::default(),
            arguments,
            in_common,
            blocks: Default::default(),
            equivalenced: designators.map(|designator| designator.at(3)?.number()).collect::<Read<_>>()?,
            intrinsic_source: Directories::new(Vec::new()),
            intrinsic_modules: Default::default(),
        })
    }

    /// Lays out the types and then the COMMON blocks, which could not be done while some were incomplete.
    pub fn finish(mut self) -> Program {
        let mut done = FxHashSet::default();
        self.program.types.keys().for_each(|id| lay_out(&mut self.program, id, &mut done));
        for block in self.program.blocks.keys() {
            let mut layout = Layout::EMPTY;
            for member in self.program[block].members.clone() {
                let offset =
                    layout.push(self.program.object_layout(self.program.object(member)).unwrap_or(Layout::EMPTY));
                self.program[member]
                    .variable_mut()
                    .into_iter()
                    .for_each(|it| it.storage = Storage::Block { block, offset });
            }
            (self.program[block].size, self.program[block].align) = (layout.size, layout.align);
        }
        self.program
    }

    pub fn entry(&self, number: Number) -> Read<Entry<'a>> {
        self.file.entry(number)
    }

    pub fn module_scope(&mut self, name: &str) -> ScopeId {
        let scope = Scope::new(ScopeKind::Module, name.into(), Some(self.program.global_scope()));
        *self.scopes.entry(name.into()).or_insert_with(|| self.program.scopes.push(scope))
    }

    pub fn add_symbol(&mut self, name: &str, scope: ScopeId, kind: SymbolKind) -> SymbolId {
        self.program.symbols.push(Symbol { name: name.to_lowercase().into(), span: Default::default(), scope, kind })
    }

    pub fn unusable(&mut self, name: &str, scope: ScopeId, obstacle: Obstacle) -> SymbolId {
        let module = &self.program[scope].name;
        let reason = format!(
            "cannot be used from gfortran's module `{module}`, since it {obstacle}; rebuild the library with Oxfort"
        );
        self.add_symbol(name, scope, SymbolKind::Unusable(reason))
    }

    pub fn symbol(&mut self, number: Number) -> Read<SymbolId> {
        if let Some(known) = self.symbols.get(&number) {
            return *known;
        }
        let entry = self.file.entry(number)?;
        if INTRINSIC_MODULES.contains(&entry.module) {
            return self.intrinsic(entry);
        }
        let scope = if entry.module.is_empty() || entry.has("DUMMY") || entry.has("RESULT") {
            self.arguments
        } else {
            self.module_scope(entry.module)
        };
        let (symbol, before) = (self.add_symbol(entry.name, scope, SymbolKind::Other), self.symbols.len());
        self.symbols.insert(number, Ok(symbol));
        let translated = self.fill(symbol, number, entry).map(|()| symbol);
        if translated.is_err() {
            // What was translated meanwhile may refer to this symbol.
            self.symbols.truncate(before);
            self.symbols.insert(number, translated);
        }
        translated
    }

    /// Oxfort's own entity of an intrinsic module.
    fn intrinsic(&mut self, entry: Entry<'a>) -> Read<SymbolId> {
        let name = entry.module.trim_start_matches('_');
        if !self.intrinsic_modules.contains_key(name) {
            let module = self.intrinsic_source.load(&mut self.program, name, ModuleKind::Intrinsic);
            self.intrinsic_modules.insert(name, module.map_err(|_| MALFORMED)?);
        }
        let found = self.intrinsic_modules[name].public.get(&oxfort_source::Name::new(entry.name.to_lowercase()));
        found.copied().ok_or("belongs to gfortran's own intrinsic modules")
    }

    fn fill(&mut self, symbol: SymbolId, number: Number, entry: Entry<'a>) -> Read<()> {
        self.program[symbol].kind = match entry.flavour()? {
            "DERIVED" => return self.derived(symbol, entry),
            "PARAMETER" => {
                let object = declaration::object(self, Declared::of(entry)?)?;
                let value = expr::initial_value(self, entry.value()?, &object)?;
                SymbolKind::Constant(NamedConstant { object, value })
            }
            "NAMELIST" => {
                let item = |member: &Form| {
                    let variable = self.symbol(member.number()?)?;
                    Ok(NamelistItem { name: self.program[variable].name, variable })
                };
                SymbolKind::Namelist(entry.namelist()?.iter().map(item).collect::<Read<_>>()?)
            }
            "PROCEDURE" if entry.has("INTRINSIC") => {
                SymbolKind::Intrinsic(Intrinsic::lookup(entry.name).ok_or("is an intrinsic that Oxfort lacks")?)
            }
            "PROCEDURE" if !entry.has("DUMMY") && !entry.has("PROC_POINTER") => return self.procedure(symbol, entry),
            "PROCEDURE" => {
                let interface = self.program.interfaces.push(Interface::default());
                let object = declaration::with_attributes(Object::scalar(Type::Procedure(interface)), entry.attrs)?;
                self.program[symbol].kind = SymbolKind::Variable(Variable::new(object, storage(entry)));
                return self.interface(interface, entry);
            }
            "VARIABLE" => return self.variable(symbol, number, entry),
            _ => return Err(MALFORMED),
        };
        Ok(())
    }

    fn variable(&mut self, symbol: SymbolId, number: Number, entry: Entry<'a>) -> Read<()> {
        if self.equivalenced.contains(&number) || entry.has("CRAY_POINTEE") || entry.has("THREADPRIVATE") {
            return Err("is equivalenced, a Cray pointee or private to each thread");
        }
        let object = declaration::object(self, Declared::of(entry)?)?;
        self.program[symbol].kind = SymbolKind::Variable(Variable::new(object, storage(entry)));
        let Some(&common) = self.in_common.get(&number) else { return Ok(()) };
        let (name, label) = (common.at(0)?.atom()?, common.at(4)?.atom()?);
        if self.blocks.contains_key(name) {
            return Ok(());
        }
        let link_name = match (name, label) {
            ("__BLNK__", _) => name.into(),
            (_, "") => format!("{name}_"),
            _ => label.into(),
        };
        let kind = BlockKind::Common { name: name.trim_start_matches("__BLNK__").into(), link_name };
        let (scope, members, init) = (self.program[symbol].scope, Vec::new(), Default::default());
        let block = self.program.blocks.push(StorageBlock { kind, scope, size: 0, align: 1, members, init });
        self.blocks.insert(name, block);
        let members: Read<_> =
            common_members(self.file, common)?.into_iter().map(|member| self.symbol(member)).collect();
        self.program[block].members = members.inspect_err(|_| _ = self.blocks.remove(name))?;
        Ok(())
    }

    fn procedure(&mut self, symbol: SymbolId, entry: Entry<'a>) -> Read<()> {
        let interface = self.program.interfaces.push(Interface::default());
        let is_external = entry.has("EXTERNAL") && !entry.has("MODULE_PROCEDURE");
        let (kind, link_name) = match entry.label {
            "" if is_external => (ProcedureKind::External, format!("{}_", entry.name)),
            label if is_external => (ProcedureKind::External, label.into()),
            _ => (ProcedureKind::Module, link_name(entry)),
        };
        self.program[symbol].kind = match entry.has("ABSTRACT") {
            true => SymbolKind::Interface(interface),
            false => SymbolKind::Procedure(Procedure::new(kind, interface, link_name)),
        };
        self.interface(interface, entry)
    }

    fn interface(&mut self, id: InterfaceId, entry: Entry<'a>) -> Read<()> {
        if let Some(named) = self.named_interface(entry.type_spec()?)? {
            self.program[id] = self.program[named].clone();
            return Ok(());
        }
        let is_explicit = entry.attrs.at(3)?.atom()? != "UNKNOWN";
        let dummy = |dummy: &Form| match dummy.number()? {
            0 => Ok(None),
            number => self.argument(number).map(Some),
        };
        let dummies = entry.dummies()?.iter().map(dummy).collect::<Read<_>>()?;
        let result = match self.file.symbols.get(&entry.result()?).filter(|result| result.name != entry.name) {
            Some(_) => Some(self.argument(entry.result()?)?),
            None if entry.has("FUNCTION") && entry.type_spec()?.at(0)?.atom()? != "UNKNOWN" => {
                let mut object = declaration::object(self, Declared::of(entry)?)?;
                (object.attrs, object.intent) =
                    (object.attrs & (Attrs::POINTER | Attrs::ALLOCATABLE | Attrs::CONTIGUOUS), None);
                Some(self.add_symbol(
                    entry.name,
                    self.arguments,
                    SymbolKind::Variable(Variable::new(object, Storage::Result)),
                ))
            }
            None => None,
        };
        self.program[id] = Interface {
            is_explicit,
            dummies,
            result,
            is_subroutine: entry.has("SUBROUTINE"),
            is_pure: entry.has("PURE"),
            is_elemental: entry.has("ELEMENTAL"),
            is_recursive: entry.has("RECURSIVE"),
            is_bind_c: entry.has("IS_BIND_C"),
            ..Default::default()
        };
        Ok(())
    }

    fn argument(&mut self, number: Number) -> Read<SymbolId> {
        self.symbol(number).and_then(|symbol| self.program[symbol].variable().map(|_| symbol).ok_or(MALFORMED))
    }

    /// The interface in `procedure(name)`.
    fn named_interface(&mut self, type_spec: &Form) -> Read<Option<InterfaceId>> {
        match type_spec.at(2)?.number()? {
            0 => Ok(None),
            number => {
                self.symbol(number).and_then(|symbol| self.program[symbol].interface().ok_or(MALFORMED)).map(Some)
            }
        }
    }

    fn derived(&mut self, symbol: SymbolId, entry: Entry<'a>) -> Read<()> {
        if entry.bindings()?.iter().any(|list| !list.is_empty()) {
            return Err("involves a type with type-bound or final procedures");
        }
        if entry.has("PDT_TYPE") || entry.has("PDT_TEMPLATE") {
            return Err("involves a parameterised type");
        }
        let Symbol { name, scope, .. } = self.program[symbol].clone();
        let mut derived = DerivedType::new(name, Default::default(), scope, format!("type.{}.{name}", entry.module));
        (derived.is_sequence, derived.is_bind_c, derived.is_abstract) =
            (entry.has("SEQUENCE"), entry.has("IS_BIND_C"), entry.has("ABSTRACT"));
        let owner = self.program.types.push(derived);
        self.program[symbol].kind = SymbolKind::Type(owner);
        for form in entry.components {
            // The hidden length of a string, which the layout adds again.
            if !form.at(1)?.atom()?.starts_with('_') {
                let component = self.component(form)?;
                self.components
                    .insert(form.at(0)?.number()?, ComponentRef { owner, index: self.program[owner].components.len() });
                self.program[owner].components.push(component);
            }
        }
        if entry.attrs.at(6)?.atom()? != "0" {
            self.program[owner].parent =
                self.program[owner].components.first().and_then(|parent| parent.object.ty.derived());
        }
        Ok(())
    }

    fn component(&mut self, form: &'a Form<'a>) -> Read<Component> {
        let [_, name, type_spec, array_spec, _, _, attrs, access, init, rest @ ..] = form.list()? else {
            return Err(MALFORMED);
        };
        let object = if attrs.has("PROC_POINTER") {
            if !rest.first().is_some_and(|binding| binding.has("NOPASS")) {
                return Err("involves a procedure component with a passed object");
            }
            let interface =
                self.named_interface(type_spec)?.ok_or("involves a procedure component with no interface")?;
            declaration::with_attributes(Object::scalar(Type::Procedure(interface)), attrs)?
        } else {
            declaration::object(self, Declared { type_spec, array_spec, attrs })?
        };
        let init = expr::default_value(self, init, &object)?;
        Ok(Component {
            init,
            is_private: access.atom()? == "PRIVATE",
            ..Component::new(name.atom()?.into(), Default::default(), object)
        })
    }
}

fn common_members(file: &File, common: &Form) -> Read<Vec<Number>> {
    let (mut members, mut next) = (Vec::new(), common.at(1)?.number()?);
    while next != 0 {
        members.push(next);
        next =
            file.entry(next).ok().filter(|_| members.len() <= file.symbols.len()).ok_or(MALFORMED)?.next_in_common()?;
    }
    Ok(members)
}

fn link_name(entry: Entry) -> String {
    if entry.label.is_empty() { format!("__{}_MOD_{}", entry.module, entry.name) } else { entry.label.into() }
}

fn storage(entry: Entry) -> Storage {
    match (entry.has("DUMMY"), entry.has("RESULT")) {
        (true, _) => Storage::Dummy,
        (_, true) => Storage::Result,
        _ => Storage::Static { link_name: Some(link_name(entry)), init: Default::default() },
    }
}

fn lay_out(program: &mut Program, id: DerivedId, done: &mut FxHashSet<DerivedId>) {
    if done.insert(id) {
        let held = program[id].components.iter().filter(|component| !component.object.is_indirect());
        for inner in held.filter_map(|component| component.object.ty.derived()).collect::<Vec<_>>() {
            lay_out(program, inner, done);
        }
        program.lay_out(id);
    }
}
