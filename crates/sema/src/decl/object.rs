//! Variables and named constants.

use oxfort_syntax::ast::Ident;

use super::attributes::any;
use super::draft::{Entity, Initial};
use super::type_spec::{self, Need};
use super::{Given, State, shape};
use crate::constant::{Array, Constant};
use crate::names::implicit;
use crate::tree::{
    ArrayItem, ArraySpec, Attrs, CharLen, Expr, ExprKind, Initializer, NamedConstant, Object, ScopeKind, Storage,
};
use crate::tree::{SymbolId, SymbolKind, Type, Variable};
use crate::{Cx, Result, check, constraints, expr, storage};

/// Folding may visit every element of a named constant.
const MAX_CONSTANT_SIZE: i64 = 1 << 26;

pub(super) fn resolve(cx: &mut Cx, symbol: SymbolId, entity: &Entity) -> Result {
    let ident = super::ident(cx, symbol);
    let may_be_procedure = (entity.given - any!(TYPE | DUMMY | OPTIONAL)).is_empty()
        && matches!(cx.scope_kind(), ScopeKind::Program | ScopeKind::Subprogram | ScopeKind::Block);
    cx.drafts.facts[symbol].is_undecided = may_be_procedure;
    let need = if entity.has(Given::POINTER) { Need::Anywhere } else { Need::Complete };
    let typed = match entity.ty {
        Some(spec) => Some((type_spec::base_type(cx, spec, need)?, None)),
        None if entity.has(Given::CRAY_POINTER) => Some((Type::INDEX, None)),
        None => implicit::type_of(cx, &ident.name)?,
    };
    let (ty, implicit_len) = match typed {
        Some(typed) => typed,
        None if !may_be_procedure => return Err(implicit::untyped(cx, &ident)),
        None => {
            let object = Object { attrs: entity.given.object_attrs(), ..Object::scalar(cx.default_real()) };
            set_variable(cx, symbol, entity, object)?;
            cx.drafts.facts[symbol].state = State::Untyped;
            return Ok(());
        }
    };

    let mut object = outline(entity, ty);
    cx.program[symbol].kind = SymbolKind::Variable(Variable { object: object.clone(), storage: role(entity) });
    cx.drafts.facts[symbol].state = State::Staged;
    object.len = if entity.ty.is_some() { length(cx, entity, ty, &ident)? } else { implicit_len };
    check_independent(cx, &Object { array: ArraySpec::Scalar, ..object.clone() })?;
    if let Some(staged) = cx.program[symbol].variable_mut() {
        staged.object.len.clone_from(&object.len);
    }
    if let Some(spec) = entity.ty {
        object.lengths = type_spec::declared_lengths(cx, spec, ty)?;
    }
    ensure!(
        !entity.has(any!(PARAMETER | DATA)) || !cx.program.holds_lengths(&object),
        ident.span,
        "a named constant or DATA with LEN parameters is not supported yet; initialise a variable in its declaration"
    );
    if entity.has(Given::PARAMETER) {
        return constant(cx, symbol, entity, object, &ident);
    }
    object.array = shape::declared(cx, entity, &ident.name)?;
    object.coarray = shape::cobounds(cx, entity, &ident.name)?;
    check_independent(cx, &object)?;
    set_variable(cx, symbol, entity, object)?;
    initialize(cx, symbol, entity, &ident)
}

/// The declaration without its bounds and length.
pub(super) fn outline(entity: &Entity, ty: Type) -> Object {
    let (len, attrs) = (ty.is_character().then_some(CharLen::Assumed), entity.given.object_attrs());
    Object { len, array: shape::outline(entity), attrs, intent: entity.intent, ..Object::scalar(ty) }
}

pub(super) fn length(cx: &mut Cx, entity: &Entity, ty: Type, ident: &Ident) -> Result<Option<CharLen>> {
    let name = &ident.name;
    ensure!(entity.length.is_none() || ty.is_character(), ident.span, "`{name}` has a length, but is not a character");
    entity.ty.map_or(Ok(None), |spec| type_spec::declared_length(cx, spec, ty, entity.length))
}

/// Bounds and lengths cannot need the value or the shape of something that is still being declared.
fn check_independent(cx: &Cx, object: &Object) -> Result {
    for bound in object.specification_exprs() {
        let mut culprit = None;
        bound.any(|part| {
            culprit = part.base_symbol().filter(|&symbol| cx.drafts.facts[symbol].state == State::Staged);
            culprit.is_some()
        });
        if let Some(symbol) = culprit {
            fail!(bound.span, "the declaration of `{}` depends on itself", cx.program[symbol].name);
        }
    }
    Ok(())
}

fn role(entity: &Entity) -> Storage {
    match (entity.common, entity.cray_pointer) {
        _ if entity.has(Given::DUMMY) => Storage::Dummy,
        _ if entity.has(Given::RESULT) => Storage::Result,
        (Some(block), _) => Storage::Block { block, offset: 0 },
        (_, Some(pointer)) => Storage::Pointee { pointer },
        (None, None) => Storage::Local,
    }
}

fn is_saved_by_flag(cx: &Cx) -> bool {
    let interface = cx.procedure().and_then(|procedure| cx.program[procedure].interface());
    cx.options.saves_locals && !cx.is_pure() && !interface.is_some_and(|interface| cx.program[interface].is_recursive)
}

/// Makes the symbol a variable, in the storage that its attributes and its scope call for.
pub(super) fn set_variable(cx: &mut Cx, symbol: SymbolId, entity: &Entity, mut object: Object) -> Result {
    let mut storage = role(entity);
    if matches!(storage, Storage::Local) {
        if (cx.table().saves_all || is_saved_by_flag(cx)) && !object.is_automatic() {
            object.attrs |= Attrs::SAVE;
        }
        let (is_static, link_name) = match cx.scope_kind() {
            ScopeKind::Module | ScopeKind::Submodule => {
                let label = entity.bind.map(|bind| super::binding_label(cx, bind, symbol)).transpose()?.flatten();
                (true, Some(label.unwrap_or_else(|| super::module_name(cx, cx.scope, &cx.program[symbol].name))))
            }
            // What fits in registers is left local, where it is cheaper.
            ScopeKind::Program => {
                let is_big = !object.is_indirect() && (!object.array.is_scalar() || object.ty.derived().is_some());
                (is_big || object.has(Attrs::SAVE | Attrs::TARGET), None)
            }
            _ => (object.has(Attrs::SAVE), None),
        };
        if is_static {
            storage = Storage::Static { link_name, init: Initializer::default() };
        }
    }
    cx.program[symbol].kind = SymbolKind::Variable(Variable { object, storage });
    cx.drafts.facts[symbol].state = State::Resolved;
    Ok(())
}

pub(super) fn initialize(cx: &mut Cx, symbol: SymbolId, entity: &Entity, ident: &Ident) -> Result {
    let Some(init) = entity.init else { return Ok(()) };
    constraints::initializable(cx, symbol, ident.span)?;
    let object = cx.program.object(symbol).clone();
    let value = initial(cx, init, &object, ident)?;
    if cx.program.holds_lengths(&object) {
        cx.program.late_values.insert(symbol, value);
        return Ok(());
    }
    let image = cx.images.entry(symbol).or_default();
    storage::write_object(&cx.program, image, 0, &object, &value);
    Ok(())
}

/// The initial value or target of a variable or a component.
pub(super) fn initial(cx: &mut Cx, init: Initial, object: &Object, ident: &Ident) -> Result<Expr> {
    let name = &ident.name;
    match init {
        Initial::Value(source) => {
            ensure!(!object.is_pointer(), source.span, "`{name}` is a pointer, so it is initialised with `=>`");
            let value = expr::folded(cx, source)?;
            initial_value(cx, value, object)
        }
        Initial::Target(source) => {
            ensure!(object.is_pointer(), source.span, "`{name}` is not a pointer, so it is initialised with `=`");
            let target = expr::analyze(cx, source)?;
            initial_target(cx, object, target)
        }
    }
}

/// A constant for an object, or a structure constructor whose pointers have initial targets.
pub fn initial_value(cx: &mut Cx, value: Expr, object: &Object) -> Result<Expr> {
    if let ExprKind::Array(constructor) = &value.kind
        && cx.program.has_lengths(value.ty)
    {
        for item in &constructor.items {
            let ArrayItem::Value(item) = item else {
                fail!(value.span, "an implied DO with LEN parameters is not supported yet here")
            };
            initial_value(cx, item.clone(), &Object::scalar(value.ty))?;
        }
        check::conforms(&object.array.shape(), &value, "the initial value")?;
        return expr::assigned(cx, value, object.ty);
    }
    let (ExprKind::Structure(values), Type::Derived(id)) = (&value.kind, value.ty) else {
        return expr::initial_value(cx, value, object);
    };
    for (index, part) in values.iter().enumerate() {
        let component = cx.program[id].components[index].declared().clone();
        if component.is_indirect() {
            constraints::initial_target(cx, part)?;
        } else {
            initial_value(cx, part.clone(), &component)?;
        }
    }
    expr::assigned(cx, value, object.ty)
}

pub fn initial_target(cx: &mut Cx, pointer: &Object, target: Expr) -> Result<Expr> {
    if let Type::Procedure(interface) = pointer.ty {
        super::complete_interface(cx, interface);
    }
    let target = check::pointer_target(cx, pointer, target)?;
    constraints::initial_target(cx, &target)?;
    Ok(target)
}

fn constant(cx: &mut Cx, symbol: SymbolId, entity: &Entity, mut object: Object, ident: &Ident) -> Result {
    let name = &ident.name;
    let Some(Initial::Value(source)) = entity.init else {
        fail!(ident.span, "the named constant `{name}` needs a value")
    };
    object.attrs = Attrs::empty();
    let implied = entity.shape.filter(|shape| shape::is_implied(shape));
    if implied.is_none() {
        object.array = shape::declared(cx, entity, name)?;
    }
    cx.program[symbol].kind = SymbolKind::Variable(Variable { object: object.clone(), storage: Storage::Local });
    let value = expr::constant(cx, source)?;
    if let Some(shape) = implied {
        object.array = shape::implied(cx, shape, &value)?;
    }
    if object.len == Some(CharLen::Assumed) {
        object.len = Some(CharLen::Constant(value.len.unwrap_or(0)));
    }
    let has_type = !object.ty.is_polymorphic() && object.ty != Type::Assumed;
    ensure!(has_type, ident.span, "a named constant cannot be {}", cx.program.type_name(object.ty));
    let bounds = object.array.constant_bounds().filter(|_| cx.program.object_layout(&object).is_some());
    let Some(bounds) = bounds else {
        fail!(ident.span, "the shape and length of the named constant `{name}` must be constant")
    };
    let is_small = object.array.shape().size().is_some_and(|size| size <= MAX_CONSTANT_SIZE);
    ensure!(is_small, ident.span, "a named constant can have at most {MAX_CONSTANT_SIZE} elements");
    let ExprKind::Constant(mut value) = expr::initial_value(cx, value, &object)?.kind else {
        fail!(source.span, "the value of a named constant must be constant")
    };
    if !matches!(object.array, ArraySpec::Scalar) {
        let extents = object.array.shape().extents().iter().flatten().map(|&extent| extent as usize).collect();
        let array = match value {
            Constant::Array(array) => std::sync::Arc::unwrap_or_clone(array),
            scalar => Array::filled(extents, scalar),
        };
        value = array.with_lower(bounds.iter().map(|(lower, _)| *lower).collect()).into();
    }
    cx.program[symbol].kind = SymbolKind::Constant(NamedConstant { object, value });
    Ok(())
}
