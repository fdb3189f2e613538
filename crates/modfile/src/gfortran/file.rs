//! The sections of a gfortran module file, and the fields of its symbols.

use rustc_hash::FxHashMap;

use super::form::{Form, MALFORMED, Read};

/// The number by which a file refers to a symbol or a component. Zero is none.
pub type Number = u32;

pub struct File<'a> {
    /// The specifics of each intrinsic operator, in gfortran's order.
    pub operators: &'a [Form<'a>],
    /// Each is a name, a module, and then specifics.
    pub defined_operators: &'a [Form<'a>],
    pub generics: &'a [Form<'a>],
    /// Each is a name, its first member, two flags and a binding label.
    pub commons: &'a [Form<'a>],
    /// Each is a set, of names followed by designators.
    pub equivalences: &'a [Form<'a>],
    pub symbols: FxHashMap<Number, Entry<'a>>,
    /// The public names, each with whether it is ambiguous.
    pub names: Vec<(&'a str, bool, Number)>,
}

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    /// A derived type's begins with a capital.
    pub name: &'a str,
    pub module: &'a str,
    pub label: &'a str,
    /// Its flavour, intent, procedure kind, interface source, SAVE, `!GCC$` bits and extension level, then flags.
    pub attrs: &'a Form<'a>,
    pub components: &'a [Form<'a>],
    /// What follows the components.
    rest: &'a [Form<'a>],
}

impl<'a> File<'a> {
    pub fn new(forms: &'a [Form<'a>]) -> Read<File<'a>> {
        let [operators, defined_operators, generics, commons, equivalences, _reductions, symbols, names] = forms else {
            return Err(MALFORMED);
        };
        let name =
            |[name, ambiguous, number]: &[Form<'a>; 3]| Ok((name.atom()?, ambiguous.atom()? != "0", number.number()?));
        Ok(File {
            operators: operators.list()?,
            defined_operators: defined_operators.list()?,
            generics: generics.list()?,
            commons: commons.list()?,
            equivalences: equivalences.list()?,
            symbols: symbols.list()?.as_chunks().0.iter().map(Entry::new).collect::<Read<_>>()?,
            names: names.list()?.as_chunks().0.iter().map(name).collect::<Read<_>>()?,
        })
    }

    pub fn entry(&self, number: Number) -> Read<Entry<'a>> {
        self.symbols.get(&number).copied().ok_or(MALFORMED)
    }
}

impl<'a> Entry<'a> {
    fn new([number, name, module, label, _scope, body]: &'a [Form<'a>; 6]) -> Read<(Number, Entry<'a>)> {
        let (attrs, components) = (body.at(0)?, body.at(1)?.list()?);
        // Components are followed by their default accessibility.
        let rest = body.list()?.get(2 + usize::from(!components.is_empty())..).ok_or(MALFORMED)?;
        let entry = Entry { name: name.atom()?, module: module.atom()?, label: label.atom()?, attrs, components, rest };
        Ok((number.number()?, entry))
    }

    pub fn flavour(&self) -> Read<&'a str> {
        self.attrs.at(0)?.atom()
    }

    pub fn has(&self, flag: &str) -> bool {
        self.attrs.has(flag)
    }

    fn field(&self, index: usize) -> Read<&'a Form<'a>> {
        self.rest.get(index).ok_or(MALFORMED)
    }

    /// A field that comes after the value of a named constant.
    fn late_field(&self, index: usize) -> Read<&'a Form<'a>> {
        self.field(index + usize::from(self.flavour()? == "PARAMETER"))
    }

    pub fn type_spec(&self) -> Read<&'a Form<'a>> {
        self.field(0)
    }

    pub fn next_in_common(&self) -> Read<Number> {
        self.field(2)?.number()
    }

    pub fn dummies(&self) -> Read<&'a [Form<'a>]> {
        self.field(3)?.list()
    }

    pub fn value(&self) -> Read<&'a Form<'a>> {
        self.field(4)
    }

    pub fn array_spec(&self) -> Read<&'a Form<'a>> {
        self.late_field(4)
    }

    pub fn result(&self) -> Read<Number> {
        self.late_field(5)?.number()
    }

    /// Lists of a type's final subroutines, bindings and operators.
    pub fn bindings(&self) -> Read<&'a [Form<'a>]> {
        self.late_field(6)?.list()
    }

    pub fn namelist(&self) -> Read<&'a [Form<'a>]> {
        self.late_field(8)?.list()
    }
}
