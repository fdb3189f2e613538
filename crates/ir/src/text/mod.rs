//! The text form: S-expressions that read back as the module that was printed.
//!
//! `tree` reads and lays out generic S-expressions; `forms` says how each node maps to one, once for both directions.

mod atoms;
mod forms;
mod tree;

use std::collections::BTreeMap;

pub(crate) use atoms::Form;
use atoms::Reader;
use tree::Tree;

use crate::{Module, Stage, Symbol, Var, VarId, visit};

/// Text of this version stays readable by every later compiler.
const VERSION: u32 = 1;

/// Why IR text could not be read.
#[derive(Debug)]
pub struct ReadError {
    pub line: u32,
    pub column: u32,
    /// In bytes from the start of the text.
    pub offset: usize,
    pub message: String,
}

/// A message and its byte offset.
type Failure = (String, usize);

pub fn print(module: &Module) -> String {
    let mut forms = vec![Tree::form("oxir", [VERSION.print(module), module.stage.print(module)])];
    for (id, var) in &module.vars {
        let fields = [id.print(module), var.ty.print(module), var.storage.print(module), var.alias.print(module)];
        forms.push(Tree::form("var", fields.into_iter().chain([var.optional.print(module)])));
        forms.extend(var.description.map(|ty| Tree::form("shown-as", [id.print(module), ty.print(module)])));
    }
    forms.extend(module.descriptions.types.iter().map(|ty| Tree::form("description", [ty.print(module)])));
    forms.extend(print_table("name", &module.descriptions.functions, module));
    forms.extend(print_table("spelling", &module.descriptions.designators, module));
    forms.extend(print_table("routine", &module.routines, module));
    forms.extend(print_table("bound", &module.bound, module));
    forms.extend(module.resident.iter().map(|symbol| Tree::form("resident", [symbol.print(module)])));
    forms.extend(module.globals.iter().map(|global| global.print(module)));
    forms.extend(module.functions.iter().map(|function| function.print(module)));
    tree::lay_out(&forms)
}

fn print_table(keyword: &str, table: &BTreeMap<Symbol, impl Form>, module: &Module) -> Vec<Tree> {
    table.iter().map(|(key, value)| Tree::form(keyword, [key.print(module), value.print(module)])).collect()
}

/// Reads and verifies a module.
pub fn read(text: &str) -> Result<Module, ReadError> {
    tree::parse(text).and_then(|forms| read_forms(&forms)).map_err(|(message, offset)| {
        let before = &text[..offset];
        let line = before.matches('\n').count() as u32 + 1;
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() as u32 + 1;
        ReadError { line, column, offset, message }
    })
}

fn read_forms(forms: &[Tree]) -> Result<Module, Failure> {
    let mut reader = Reader::default();
    let mut module = Module::default();
    let header = forms.first().ok_or(("expected `(oxir VERSION STAGE)`".to_owned(), 0))?;
    let [version, stage] = header.fields_of("oxir")?;
    if u32::read(version, &mut reader)? != VERSION {
        return Err(version.failure(&format!("this compiler reads version {VERSION} of the IR text")));
    }
    module.stage = Stage::read(stage, &mut reader)?;
    let mut offsets = Vec::new();
    for form in &forms[1..] {
        match form.head() {
            Some("var") => read_var(form, &mut reader, &mut module)?,
            Some("routine") => module.routines.extend([reader.pair(form, "routine")?]),
            Some("bound") => module.bound.extend([reader.pair(form, "bound")?]),
            Some("resident") => module.resident.extend([reader.single::<Symbol>(form, "resident")?]),
            Some("shown-as") => {
                let (var, ty): (VarId, u32) = reader.pair(form, "shown-as")?;
                module.vars[var].description = Some(ty);
            }
            Some("description") => module.descriptions.types.push(reader.single(form, "description")?),
            Some("name") => module.descriptions.functions.extend([reader.pair(form, "name")?]),
            Some("spelling") => module.descriptions.designators.extend([reader.pair(form, "spelling")?]),
            Some("global") => module.globals.push(Form::read(form, &mut reader)?),
            Some("function") => {
                module.functions.push(Form::read(form, &mut reader)?);
                offsets.push((form.offset, std::mem::take(&mut reader.statement_offsets)));
            }
            _ => return Err(form.failure("expected a part of a module, such as `var`, `global` or `function`")),
        }
    }
    for function in &module.functions {
        visit::each_stmt(&function.body, &mut |stmt| {
            if let crate::Stmt::Label(label) = stmt {
                module.labels = module.labels.max(label.0.saturating_add(1));
            }
        });
    }
    crate::verify::check(&module).map_err(|fault| {
        let offset = fault.place.map_or(0, |(function, statement)| {
            let (start, statements) = &offsets[function];
            statement.checked_sub(1).map_or(*start, |position| statements[position])
        });
        (fault.message, offset)
    })?;
    Ok(module)
}

fn read_var(form: &Tree, reader: &mut Reader, module: &mut Module) -> Result<(), Failure> {
    let [id, ty, storage, alias, optional] = form.fields_of("var")?;
    let spelling = id.atom().filter(|atom| atom.starts_with('%')).ok_or_else(|| id.failure("expected a variable"))?;
    let name = spelling[1..].rsplit_once('.').map_or("", |(name, _)| name);
    let var = Var {
        name: name.into(),
        ty: Form::read(ty, reader)?,
        storage: Form::read(storage, reader)?,
        alias: Form::read(alias, reader)?,
        optional: Form::read(optional, reader)?,
        description: None,
    };
    let new: VarId = module.vars.push(var);
    match reader.vars.insert(spelling.to_owned(), new) {
        Some(_) => Err(id.failure("the variable is defined twice")),
        None => Ok(()),
    }
}

/// The start of a node's text, for a message.
pub(crate) fn excerpt(module: &Module, form: &impl Form) -> String {
    form.print(module).excerpt()
}
