//! DATA statements (8.6.7).

use std::collections::VecDeque;

use oxfort_source::Span;
use oxfort_syntax::ast::{self, DeclKind};

use super::image::{write_elements, write_object};
use super::place::{self, Place};
use crate::constant::Constant;
use crate::tree::{Designator, Expr, ExprKind, Object, Part, Subscript, Traits, Type};
use crate::{Cx, Error, Result, access, check, constraints, decl, expr};

/// The values that are still to give, each with its repeat count.
type Values = VecDeque<(Expr, u64)>;

pub fn data(cx: &mut Cx, decls: &[ast::Decl]) {
    for decl in decls {
        match &decl.kind {
            DeclKind::Data(sets) => {
                for set in sets {
                    cx.attempt(|cx| initialize(cx, &set.objects, &set.values, set.span));
                }
            }
            DeclKind::Type(declaration) => {
                for entity in &declaration.entities {
                    if let Some(ast::Init::Data(values)) = entity.init.as_deref() {
                        cx.attempt(|cx| initialize(cx, &[entity.name.into()], values, entity.name.span));
                    }
                }
            }
            _ => {}
        }
    }
}

fn initialize(cx: &mut Cx, objects: &[ast::Expr], source: &[ast::DataValue], span: Span) -> Result {
    let mut values = Values::new();
    for ast::DataValue { repeat, value } in source {
        let count = repeat.as_ref().map_or(Ok(1), |repeat| expr::constant_integer(cx, repeat))?;
        ensure!(count >= 0, value.span, "a repeat count cannot be negative");
        let value = expr::folded(cx, value)?;
        if count > 0 {
            values.push_back((value, count as u64));
        }
    }
    object_list(cx, objects, &mut values)?;
    ensure!(values.is_empty(), span, "this DATA statement has more values than variables");
    Ok(())
}

fn object_list(cx: &mut Cx, objects: &[ast::Expr], values: &mut Values) -> Result {
    for source in objects {
        if let ast::ExprKind::ImpliedDo(implied) = &source.kind {
            expr::for_each_index(cx, implied, |cx| object_list(cx, &implied.items, values))?;
            continue;
        }
        check::local(source, "an object in DATA")?;
        let object = expr::reference(cx, source)?;
        access::defined(cx, &object);
        initialize_object(cx, &object, values)?;
    }
    Ok(())
}

/// Takes a designator apart into sections with no vector subscript, in array element order.
fn initialize_object(cx: &mut Cx, object: &Expr, values: &mut Values) -> Result {
    let Some(designator) = object.as_designator().filter(|it| it.has_vector_subscript()) else {
        return initialize_section(cx, object, values);
    };
    for (position, part) in designator.parts.iter().enumerate() {
        let Part::Subscripts(subscripts) = part else { continue };
        let Some(last) = subscripts.iter().rposition(|it| !matches!(it, Subscript::Index(_))) else { continue };
        let whole = Designator { base: designator.base.clone(), parts: designator.parts[..position].to_vec() };
        let array = cx.program.objects_along(&whole).next_back().and_then(|it| it.array.constant_bounds());
        let indices = array.and_then(|bounds| indices(&subscripts[last], *bounds.get(last)?));
        for index in indices.ok_or_else(|| error!(object.span, "the subscripts in DATA must be constant"))? {
            let (mut designator, mut subscripts) = (designator.clone(), subscripts.clone());
            subscripts[last] = Subscript::Index(Expr::index(index, object.span));
            designator.parts[position] = Part::Subscripts(subscripts);
            initialize_object(cx, &Expr { kind: ExprKind::Designator(designator), ..object.clone() }, values)?;
        }
    }
    Ok(())
}

/// The values that a subscript takes, if they are constant.
fn indices(subscript: &Subscript, bounds: (i64, i64)) -> Option<Box<dyn Iterator<Item = i64> + '_>> {
    Some(match subscript {
        Subscript::Index(index) | Subscript::Vector(index) => {
            Box::new(index.as_constant()?.elements().filter_map(Constant::as_i64))
        }
        Subscript::Triplet { lower, upper, stride } => {
            let or = |given: &Option<Box<Expr>>, default| given.as_ref().map_or(Some(default), |it| it.as_i64());
            let (first, step) = (or(lower, bounds.0)?, or(stride, 1)?);
            Box::new(
                (0..expr::trip_count(Some(first), or(upper, bounds.1), Some(step))?)
                    .map(move |trip| first + trip * step),
            )
        }
    })
}

fn initialize_section(cx: &mut Cx, object: &Expr, values: &mut Values) -> Result {
    let (place, span) = (place::locate(&cx.program, object)?, object.span);
    if !cx.images.contains_key(&place.variable) {
        ensure!(cx.program[place.variable].variable().is_some(), span, "DATA can initialise only variables");
        constraints::initializable(cx, place.variable, span)?;
        let declared = cx.program.object(place.variable);
        let has_defaults = !declared.is_pointer() && cx.program.traits(declared.ty).contains(Traits::INITIALIZED);
        if has_defaults && place.element.ty == declared.ty {
            cx.warn(span, "DATA for an object with default initialisation is not standard");
        }
        pad_with_blanks(cx, &place);
    }
    let has_value = cx.drafts.facts[place.variable].given.contains(decl::Given::INIT);
    ensure!(!has_value, span, "`{}` already has an initial value", cx.program[place.variable].name);
    ensure!(!place.element.is_allocatable(), span, "DATA cannot initialise an allocatable");
    fill(cx, &place, place.dims.len(), place.offset, values, span)
}

/// Programs count on blanks in the rest of a string whose substring has a value, as gfortran gives them.
fn pad_with_blanks(cx: &mut Cx, place: &Place) {
    let declared = cx.program.object(place.variable);
    let is_shared = cx.drafts.facts[place.variable].given.contains(decl::Given::EQUIVALENCE);
    if let (Type::Character(kind), Some(layout)) = (declared.ty, cx.program.object_layout(declared))
        && declared.constant_len() != place.element.constant_len()
        && !declared.is_indirect()
        && !is_shared
    {
        let blank = u32::from(b' ').to_le_bytes()[..kind.into()].to_vec();
        cx.images.entry(place.variable).or_default().put_bytes(0, layout.size / u64::from(kind), blank);
    }
}

/// Gives values to the elements along the first `rank` dimensions, from `offset` on.
fn fill(cx: &mut Cx, place: &Place, rank: usize, mut offset: i64, values: &mut Values, span: Span) -> Result {
    let size = cx.program.object_layout(&place.element).map_or(0, |layout| layout.size as i64);
    let mut dims = place.dims[..rank].iter();
    let neighbours = dims.try_fold(1, |count, &(extent, stride)| (stride == count * size).then_some(count * extent));
    let Some(mut wanted) = neighbours.filter(|_| rank == 0 || !place.element.is_pointer()) else {
        let (extent, stride) = place.dims[rank - 1];
        return (0..extent).try_for_each(|index| fill(cx, place, rank - 1, offset + index * stride, values, span));
    };
    while wanted > 0 {
        let Some((value, left)) = values.front_mut() else {
            fail!(span, "this DATA statement has more variables than values")
        };
        let count = wanted.min(*left as i64);
        *left -= count as u64;
        let value = if *left == 0 { values.pop_front().ok_or(Error::Reported)?.0 } else { value.clone() };
        let value = converted(cx, value, &place.element)?;
        let image = cx.images.entry(place.variable).or_default();
        if place.element.is_pointer() {
            write_object(&cx.program, image, offset as u64, &place.element, &value);
        } else {
            write_elements(&cx.program, image, offset as u64, count as u64, &place.element, &value);
        }
        (wanted, offset) = (wanted - count, offset + count * size);
    }
    Ok(())
}

fn converted(cx: &mut Cx, mut value: Expr, element: &Object) -> Result<Expr> {
    if element.is_pointer() {
        return decl::initial_target(cx, element, value);
    }
    // FORTRAN 66 kept text in numbers, and later programs wrote it in quotes.
    let is_text = value.ty == Type::Character(1) && matches!(value.as_constant(), Some(Constant::Character(_)));
    if is_text && (element.ty.is_numeric() || element.ty.is_logical()) {
        cx.warn(value.span, format!("storing characters in {} is not standard", cx.program.type_name(element.ty)));
        value.ty = Type::Hollerith;
    }
    decl::initial_value(cx, value, element)
}
