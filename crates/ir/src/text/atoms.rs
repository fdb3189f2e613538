//! The text of numbers, names, lists and the other pieces that forms are made of.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::Failure;
use super::tree::{Node, Tree};
use crate::{Label, Location, Module, VarId};

#[derive(Default)]
pub(crate) struct Reader {
    pub vars: FxHashMap<String, VarId>,
    /// Where each statement of the current function starts, outer ones first.
    pub statement_offsets: Vec<usize>,
}

impl Reader {
    /// The operand of `(head operand)`.
    pub fn single<T: Form>(&mut self, form: &Tree, head: &str) -> Result<T, Failure> {
        let [operand] = form.fields_of(head)?;
        T::read(operand, self)
    }

    /// The operands of `(head first second)`.
    pub fn pair<A: Form, B: Form>(&mut self, form: &Tree, head: &str) -> Result<(A, B), Failure> {
        let [first, second] = form.fields_of(head)?;
        Ok((A::read(first, self)?, B::read(second, self)?))
    }
}

/// A node with a text form.
pub(crate) trait Form: Sized {
    fn print(&self, module: &Module) -> Tree;
    fn read(tree: &Tree, reader: &mut Reader) -> Result<Self, Failure>;
}

macro_rules! parsed_atoms {
    ($($ty:ty: $what:literal),*) => {
        $(impl Form for $ty {
            fn print(&self, _: &Module) -> Tree {
                Tree::word(self)
            }

            fn read(tree: &Tree, _: &mut Reader) -> Result<Self, Failure> {
                tree.atom().and_then(|atom| atom.parse().ok()).ok_or_else(|| tree.failure(concat!("expected ", $what)))
            }
        })*
    };
}
parsed_atoms! { u32: "a count", u64: "a count", i64: "an integer", i128: "an integer", bool: "`true` or `false`" }

impl Form for Box<[u8]> {
    fn print(&self, _: &Module) -> Tree {
        Node::Text(self.to_vec()).into()
    }

    fn read(tree: &Tree, _: &mut Reader) -> Result<Self, Failure> {
        match &tree.node {
            Node::Text(bytes) => Ok(bytes.as_slice().into()),
            _ => Err(tree.failure("expected a string")),
        }
    }
}

impl Form for SmolStr {
    fn print(&self, _: &Module) -> Tree {
        Node::Text(self.as_bytes().to_vec()).into()
    }

    fn read(tree: &Tree, reader: &mut Reader) -> Result<Self, Failure> {
        let bytes = Box::<[u8]>::read(tree, reader)?;
        let name = str::from_utf8(&bytes).ok().filter(|name| !name.contains('\0'));
        name.map(SmolStr::new).ok_or_else(|| tree.failure("expected a name in UTF-8"))
    }
}

impl Form for VarId {
    fn print(&self, module: &Module) -> Tree {
        let name = module.vars.get(*self).map_or("", |var| &var.name);
        let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && !"_$%".contains(c), "_");
        let dot = if name.is_empty() { "" } else { "." };
        Tree::word(format_args!("%{name}{dot}{}", self.as_u32()))
    }

    fn read(tree: &Tree, reader: &mut Reader) -> Result<Self, Failure> {
        let var = tree.atom().and_then(|atom| reader.vars.get(atom));
        var.copied().ok_or_else(|| tree.failure("expected a variable that `var` has defined"))
    }
}

impl Form for Label {
    fn print(&self, module: &Module) -> Tree {
        self.0.print(module)
    }

    fn read(tree: &Tree, reader: &mut Reader) -> Result<Self, Failure> {
        u32::read(tree, reader).map(Label)
    }
}

impl Form for Location {
    fn print(&self, module: &Module) -> Tree {
        Tree::form("source", [self.file.print(module), self.line.print(module), self.column.print(module)])
    }

    fn read(tree: &Tree, reader: &mut Reader) -> Result<Self, Failure> {
        let [file, line, column] = tree.fields_of("source")?;
        let (line, column) = (Form::read(line, reader)?, Form::read(column, reader)?);
        Ok(Location { file: Form::read(file, reader)?, line, column, ..Location::default() })
    }
}

impl<T: Form> Form for Box<T> {
    fn print(&self, module: &Module) -> Tree {
        (**self).print(module)
    }

    fn read(tree: &Tree, reader: &mut Reader) -> Result<Self, Failure> {
        T::read(tree, reader).map(Box::new)
    }
}

impl<T: Form> Form for Option<T> {
    fn print(&self, module: &Module) -> Tree {
        self.as_ref().map_or_else(|| Tree::word("-"), |value| value.print(module))
    }

    fn read(tree: &Tree, reader: &mut Reader) -> Result<Self, Failure> {
        if tree.atom() == Some("-") { Ok(None) } else { T::read(tree, reader).map(Some) }
    }
}

impl<T: Form> Form for Vec<T> {
    fn print(&self, module: &Module) -> Tree {
        Node::List(self.iter().map(|item| item.print(module)).collect()).into()
    }

    fn read(tree: &Tree, reader: &mut Reader) -> Result<Self, Failure> {
        tree.list()?.iter().map(|item| T::read(item, reader)).collect()
    }
}

impl<A: Form, B: Form> Form for (A, B) {
    fn print(&self, module: &Module) -> Tree {
        Node::List(vec![self.0.print(module), self.1.print(module)]).into()
    }

    fn read(tree: &Tree, reader: &mut Reader) -> Result<Self, Failure> {
        let [first, second] = tree.list()? else { return Err(tree.failure("expected a pair")) };
        Ok((A::read(first, reader)?, B::read(second, reader)?))
    }
}
