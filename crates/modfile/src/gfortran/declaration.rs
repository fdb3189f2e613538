//! Types, shapes and attributes in a gfortran module file.

use oxfort_sema::constant::Class;
use oxfort_sema::tree::{ArraySpec, Attrs, Bounds, CharLen, Intent, MAX_RANK, Object, SymbolKind, Type};

use super::entities::Translator;
use super::expr;
use super::file::Entry;
use super::form::{Form, MALFORMED, Read};

const FLAGS: [(&str, Attrs); 10] = [
    ("ALLOCATABLE", Attrs::ALLOCATABLE),
    ("ASYNCHRONOUS", Attrs::ASYNCHRONOUS),
    ("CONTIGUOUS", Attrs::CONTIGUOUS),
    ("OPTIONAL", Attrs::OPTIONAL),
    ("POINTER", Attrs::POINTER),
    ("PROC_POINTER", Attrs::POINTER),
    ("PROTECTED", Attrs::PROTECTED),
    ("TARGET", Attrs::TARGET),
    ("VALUE", Attrs::VALUE),
    ("VOLATILE", Attrs::VOLATILE),
];

/// Among the bits of `!GCC$ ATTRIBUTES`.
const NO_ARG_CHECK: u32 = 1 << 5;

/// The parts of a symbol or a component that describe an object.
pub struct Declared<'a> {
    pub type_spec: &'a Form<'a>,
    pub array_spec: &'a Form<'a>,
    pub attrs: &'a Form<'a>,
}

impl<'a> Declared<'a> {
    pub fn of(entry: Entry<'a>) -> Read<Self> {
        Ok(Declared { type_spec: entry.type_spec()?, array_spec: entry.array_spec()?, attrs: entry.attrs })
    }
}

pub fn object(translator: &mut Translator, declared: Declared) -> Read<Object> {
    let mut object = Object::scalar(ty(translator, declared.type_spec)?);
    if object.ty.is_character() {
        object.len = Some(length(translator, declared.type_spec)?);
    }
    object.array = shape(translator, declared.array_spec)?;
    with_attributes(object, declared.attrs)
}

pub fn with_attributes(mut object: Object, attrs: &Form) -> Read<Object> {
    object.attrs = FLAGS.iter().filter(|(flag, _)| attrs.has(flag)).map(|(_, attr)| *attr).collect();
    object.attrs.set(Attrs::NO_ARG_CHECK, attrs.at(5)?.number::<u32>()? & NO_ARG_CHECK != 0);
    object.intent = match attrs.at(1)?.atom()? {
        "IN" => Some(Intent::In),
        "OUT" => Some(Intent::Out),
        "INOUT" => Some(Intent::InOut),
        _ => None,
    };
    Ok(object)
}

/// A type specifier is a keyword, a kind or a type's number, four more fields, and a list with the length.
pub fn ty(translator: &mut Translator, spec: &Form) -> Read<Type> {
    let class = match spec.at(0)?.atom()? {
        "INTEGER" => Class::Integer,
        "REAL" => Class::Real,
        "COMPLEX" => Class::Complex,
        "LOGICAL" => Class::Logical,
        "CHARACTER" => Class::Character,
        "ASSUMED" => return Ok(Type::Assumed),
        "CLASS" => return Err("involves a polymorphic entity"),
        "DERIVED" => {
            let symbol = translator.symbol(spec.at(1)?.number()?)?;
            let SymbolKind::Type(id) = translator.program[symbol].kind else { return Err(MALFORMED) };
            return Ok(Type::Derived(id));
        }
        _ => return Err("involves a type that Oxfort lacks"),
    };
    let kind = spec.at(1)?.number()?;
    if class.is_valid_kind(kind) { Ok(Type::intrinsic(class, kind)) } else { Err(MALFORMED) }
}

fn length(translator: &mut Translator, spec: &Form) -> Read<CharLen> {
    if spec.has("DEFERRED_CL") {
        return Ok(CharLen::Deferred);
    }
    let Some(len) = spec.at(6)?.at(0).ok().filter(|len| !len.is_empty()) else { return Ok(CharLen::Assumed) };
    let len = expr::index(translator, len)?;
    Ok(len.as_i64().map_or_else(|| CharLen::Expr(Box::new(len)), |len| CharLen::Constant(len.max(0))))
}

/// A rank, a corank, a keyword, and then each lower and upper bound.
fn shape(translator: &mut Translator, spec: &Form) -> Read<ArraySpec> {
    let [rank, corank, keyword, bounds @ ..] = spec.list()? else { return Ok(ArraySpec::Scalar) };
    let (keyword, dims) = (keyword.atom()?, bounds.as_chunks::<2>().0);
    if corank.atom()? != "0" {
        return Err("involves a coarray");
    }
    if keyword == "ASSUMED_RANK" {
        return Ok(ArraySpec::AssumedRank);
    }
    let (last, leading) =
        dims.split_last().filter(|_| rank.number() == Ok(dims.len()) && dims.len() <= MAX_RANK).ok_or(MALFORMED)?;
    let mut explicit = |dims: &[[Form; 2]]| -> Read<Vec<_>> {
        let bounds = |[lower, upper]: &[Form; 2]| {
            Ok(Bounds { lower: expr::index(translator, lower)?, upper: expr::index(translator, upper)? })
        };
        dims.iter().map(bounds).collect()
    };
    Ok(match keyword {
        "DEFERRED" => ArraySpec::Deferred(dims.len()),
        "EXPLICIT" => ArraySpec::Explicit(explicit(dims)?),
        "ASSUMED_SIZE" => ArraySpec::AssumedSize {
            leading: explicit(leading)?,
            last_lower: Box::new(expr::index(translator, &last[0])?),
        },
        "ASSUMED_SHAPE" => {
            ArraySpec::AssumedShape(dims.iter().map(|[lower, _]| expr::index(translator, lower)).collect::<Read<_>>()?)
        }
        _ => return Err(MALFORMED),
    })
}
