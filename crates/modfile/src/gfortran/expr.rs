//! Constants and specification expressions in a gfortran module file. Each is a keyword, a type, a rank and the rest.

use oxfort_sema::constant::{Array, Class, Constant, Real, Text};
use oxfort_sema::intrinsics::{self, Actual, Context, Intrinsic};
use oxfort_sema::tree::{Base, BinaryOp, Designator, Expr, ExprKind, Object, Part, Shape, Subscript, Type, UnaryOp};

use super::declaration;
use super::entities::Translator;
use super::form::{Form, MALFORMED, Obstacle, Read};

const INTRICATE: Obstacle = "has a bound or a length that Oxfort cannot read";

/// The value of a named constant or a component, with the object's shape and length.
pub fn initial_value(translator: &mut Translator, form: &Form, object: &Object) -> Read<Constant> {
    if object.is_indirect() {
        return if form.is_empty() || form.at(0)?.atom()? == "NULL" {
            Ok(Constant::Null)
        } else {
            Err("has an initial target")
        };
    }
    let (bounds, shape) = object.array.constant_bounds().zip(object.array.shape().constant()).ok_or(MALFORMED)?;
    if bounds.is_empty() {
        return element(translator, form, object);
    }
    let size = object.array.shape().size().ok_or(MALFORMED)? as usize;
    let shape = shape.into_iter().map(|extent| extent as usize).collect();
    let array = if form.at(0)?.atom()? == "ARRAY" {
        let items = Some(form.at(3)?.list()?).filter(|items| items.len() == size).ok_or(MALFORMED)?;
        Array::new(shape, items.iter().map(|item| element(translator, item.at(0)?, object)).collect::<Read<Vec<_>>>()?)
    } else {
        Array::filled(shape, element(translator, form, object)?)
    };
    Ok(array.with_lower(bounds.into_iter().map(|(lower, _)| lower).collect()).into())
}

fn element(translator: &mut Translator, form: &Form, object: &Object) -> Read<Constant> {
    let Type::Derived(id) = object.ty else {
        let (class, kind) = object.ty.class().zip(object.ty.kind()).ok_or(MALFORMED)?;
        let value = literal(translator, form)?.convert(class, kind).map_err(|_| MALFORMED)?;
        return Ok(value.with_length(object.constant_len().unwrap_or(0) as usize));
    };
    let objects: Vec<_> = translator.program[id].components.iter().map(|component| component.object.clone()).collect();
    let values = Some(form.at(3)?.list()?).filter(|values| values.len() >= objects.len()).ok_or(MALFORMED)?;
    let components = values.iter().zip(&objects).map(|(value, object)| initial_value(translator, value.at(0)?, object));
    components.collect::<Read<_>>().map(Constant::Derived)
}

/// The default initialisation of a component.
pub fn default_value(translator: &mut Translator, form: &Form, object: &Object) -> Read<Option<Expr>> {
    if form.is_empty() || object.is_allocatable() {
        return Ok(None);
    }
    let kind = match initial_value(translator, form, object) {
        Ok(Constant::Null) => ExprKind::Null,
        Ok(value) => ExprKind::Constant(value),
        // gfortran repeats the defaults of the component's own type, with gaps where there are none.
        Err(MALFORMED) if object.ty.derived().is_some() => return Ok(None),
        Err(obstacle) => return Err(obstacle),
    };
    Ok(Some(Expr {
        kind,
        ty: object.ty,
        shape: object.array.shape(),
        len: object.constant_len(),
        span: Default::default(),
    }))
}

fn literal(translator: &mut Translator, form: &Form) -> Read<Constant> {
    let ty = declaration::ty(translator, form.at(1)?)?;
    let (kind, first) = (ty.kind().filter(|_| form.has("CONSTANT")).ok_or(MALFORMED)?, form.at(3)?);
    Ok(match ty.class().ok_or(MALFORMED)? {
        Class::Integer => Constant::integer(first.number::<i128>()?, kind),
        Class::Logical => Constant::logical(first.atom()? != "0", kind),
        Class::Real => Constant::Real(real(first.atom()?, kind)?),
        Class::Complex => Constant::Complex(real(first.atom()?, kind)?, real(form.at(4)?.atom()?, kind)?),
        Class::Character => Constant::Character(Text::new(kind, form.at(4)?.codes()?)),
    })
}

/// `-0.ddd@e`, in hexadecimal digits and with a decimal power of 16.
fn real(text: &str, kind: u8) -> Read<Real> {
    let sign = Real::from_integer(if text.contains("0.-") || text.starts_with('-') { -1 } else { 1 }, kind);
    if text.contains("@Inf@") || text.contains("@NaN@") {
        return Ok(if text.contains("@Inf@") { Real::infinity(kind).copy_sign(sign) } else { Real::nan(kind) });
    }
    let (digits, exponent) = text.split_once("0.").and_then(|(_, rest)| rest.split_once('@')).ok_or(MALFORMED)?;
    let (mantissa, exponent) =
        i128::from_str_radix(digits, 16).ok().zip(exponent.parse::<i16>().ok()).ok_or(MALFORMED)?;
    let scale = 4 * (i32::from(exponent) - digits.len() as i32);
    Ok(Real::from_integer(mantissa, 16).scale(scale).convert(kind).copy_sign(sign))
}

/// A bound or a length.
pub fn index(translator: &mut Translator, form: &Form) -> Read<Expr> {
    converted(translate(translator, form)?, Type::INDEX)
}

fn converted(value: Expr, ty: Type) -> Read<Expr> {
    match (value.as_i64(), ty) {
        _ if !value.ty.is_integer() || !value.is_scalar() => Err(INTRICATE),
        _ if value.ty == ty => Ok(value),
        (Some(value), Type::Integer(kind)) => Ok(Expr::integer(value, kind, Default::default())),
        _ => Ok(scalar(ExprKind::Convert(Box::new(value)), ty)),
    }
}

fn scalar(kind: ExprKind, ty: Type) -> Expr {
    Expr::scalar(kind, ty, Default::default())
}

fn translate(translator: &mut Translator, form: &Form) -> Read<Expr> {
    let ty = declaration::ty(translator, form.at(1)?)?;
    match form.at(0)?.atom()? {
        "CONSTANT" => Ok(Expr::constant(literal(translator, form)?, ty, Default::default())),
        "VARIABLE" => designator(translator, form),
        "OP" if ty.is_integer() => operation(translator, form, ty),
        "FUNCTION" => function(translator, form, ty),
        _ => Err(INTRICATE),
    }
}

fn operation(translator: &mut Translator, form: &Form, ty: Type) -> Read<Expr> {
    let mut operand = |index| converted(translate(translator, form.at(index)?)?, ty).map(Box::new);
    let op = match form.at(3)?.atom()? {
        "UPLUS" | "PARENTHESES" => return Ok(*operand(4)?),
        "UMINUS" => return Ok(scalar(ExprKind::Unary(UnaryOp::Negate, operand(4)?), ty)),
        "PLUS" => BinaryOp::Add,
        "MINUS" => BinaryOp::Sub,
        "TIMES" => BinaryOp::Mul,
        "DIVIDE" => BinaryOp::Div,
        "POWER" => BinaryOp::Pow,
        _ => return Err(INTRICATE),
    };
    Ok(scalar(ExprKind::Binary(op, operand(4)?, operand(5)?), ty))
}

/// A function's number, then its arguments, each with its keyword.
fn function(translator: &mut Translator, form: &Form, ty: Type) -> Read<Expr> {
    let entry = translator.entry(form.at(3)?.number()?)?;
    let mut actuals = Vec::new();
    let intrinsic = Intrinsic::lookup(entry.name).filter(|_| entry.module == "(intrinsic)" || entry.has("INTRINSIC"));
    for (position, argument) in form.at(4)?.list()?.iter().enumerate() {
        if !argument.at(1)?.is_empty() {
            let keyword = intrinsic.filter(|_| position > actuals.len()).map(|it| it.dummy(position).name.into());
            actuals.push(Actual { keyword, value: translate(translator, argument.at(1)?)? });
        }
    }
    let Some(intrinsic) = intrinsic else {
        return converted(actuals.pop().filter(|_| entry.name.starts_with("__convert_")).ok_or(INTRICATE)?.value, ty);
    };
    let context = Context { program: &translator.program, kinds: Default::default() };
    intrinsics::function(context, intrinsic, actuals, Default::default()).map_err(|_| INTRICATE)
}

/// A variable's number, then its subscripts and components. A section is not read.
fn designator(translator: &mut Translator, form: &Form) -> Read<Expr> {
    let symbol = translator.symbol(form.at(3)?.number()?)?;
    let mut object = translator.program[symbol].object().ok_or(INTRICATE)?.clone();
    let (mut parts, mut shape) = (Vec::new(), object.array.shape());
    for part in form.at(4)?.list()? {
        match (part.at(0)?.atom()?, part.at(1)?.list()) {
            ("ARRAY", Ok([Form::Word("FULL"), ..])) => {}
            ("ARRAY", Ok([Form::Word("ELEMENT"), _, subscripts @ ..])) if subscripts.len() == 2 * shape.rank() => {
                let indices = subscripts[..shape.rank()].iter().map(|it| index(translator, it).map(Subscript::Index));
                parts.push(Part::Subscripts(indices.collect::<Read<_>>()?));
                shape = Shape::SCALAR;
            }
            ("COMPONENT", _) if shape.is_scalar() => {
                let component = *translator.components.get(&part.at(2)?.number()?).ok_or(INTRICATE)?;
                object = translator.program[component].object.clone();
                shape = object.array.shape();
                parts.push(Part::Component(component));
            }
            _ => return Err(INTRICATE),
        }
    }
    let kind = ExprKind::Designator(Designator { base: Base::Symbol(symbol), parts });
    Ok(Expr { kind, ty: object.ty, shape, len: object.constant_len(), span: Default::default() })
}
