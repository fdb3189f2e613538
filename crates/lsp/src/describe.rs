//! Entities as Fortran would declare them.

use oxfort_sema::intrinsics::Rules;
use oxfort_sema::tree::{
    ArraySpec, Attrs, CharLen, DerivedId, Expr, Intent, InterfaceId, Named, Object, Program, SymbolId, SymbolKind, Type,
};
use oxfort_xref::fortran;

/// One way to call a procedure.
pub struct Signature {
    pub heading: String,
    /// The name and the declaration of each dummy argument that the caller gives.
    pub dummies: Vec<(String, String)>,
}

fn bound(program: &Program, value: &Expr) -> String {
    let plain = if let oxfort_sema::tree::ExprKind::Convert(inner) = &value.kind { inner } else { value };
    let name = plain.as_symbol().map(|symbol| program[symbol].name.to_string());
    value.as_i64().map(|value| value.to_string()).or(name).unwrap_or("…".into())
}

fn declaration(program: &Program, name: &str, object: &Object) -> String {
    let ty = match &object.len {
        None if object.ty.is_procedure() => "procedure".into(),
        None => program.type_name(object.ty),
        Some(CharLen::Constant(len)) => format!("character({len})"),
        Some(CharLen::Expr(len)) => format!("character({})", bound(program, len)),
        Some(CharLen::Assumed) => "character(*)".into(),
        Some(CharLen::Deferred) => "character(:)".into(),
    };
    let attributes =
        (object.attrs - Attrs::INCIDENTAL).iter_names().map(|(name, _)| name.to_lowercase()).collect::<Vec<_>>();
    let intent = object.intent.map(|intent: Intent| format!("intent({intent:?})").to_lowercase());
    let dimensions: Vec<_> = match &object.array {
        ArraySpec::AssumedRank => vec!["..".into()],
        ArraySpec::Explicit(bounds) | ArraySpec::AssumedSize { leading: bounds, .. } => {
            let lower =
                |lower: &Expr| if lower.as_i64() == Some(1) { String::new() } else { bound(program, lower) + ":" };
            let given = bounds.iter().map(|bounds| lower(&bounds.lower) + &bound(program, &bounds.upper));
            given.chain((bounds.len() < object.rank()).then(|| "*".into())).collect()
        }
        other => vec![":".into(); other.rank()],
    };
    let shape = if dimensions.is_empty() { String::new() } else { format!("({})", dimensions.join(", ")) };
    format!("{} :: {name}{shape}", [ty].into_iter().chain(attributes).chain(intent).collect::<Vec<_>>().join(", "))
}

fn signature(program: &Program, name: &str, id: InterfaceId, passed: Option<usize>) -> Signature {
    let dummy = |dummy: &Option<SymbolId>| {
        let Some(symbol) = dummy.map(|dummy| &program[dummy]) else { return ("*".into(), String::new()) };
        (symbol.name.to_string(), symbol.object().map(|it| declaration(program, &symbol.name, it)).unwrap_or_default())
    };
    let given = program[id].dummies.iter().enumerate().filter(|(position, _)| passed != Some(*position));
    let kind = program.result(id).map_or("subroutine".into(), |result| program.type_name(result.ty) + " function");
    Signature { heading: format!("{kind} {name}"), dummies: given.map(|(_, it)| dummy(it)).collect() }
}

fn of_member(program: &Program, id: DerivedId, name: &str) -> Vec<Signature> {
    if let Some((_, component)) = fortran::component(program, id, name) {
        let Type::Procedure(interface) = component.object.ty else { return Vec::new() };
        return vec![signature(program, name, interface, component.pass)];
    }
    let (bindings, generics) = (&program[id].bindings, &program[id].generics);
    let specifics = generics.iter().filter(|it| it.name == name).flat_map(|it| &it.slots).map(|&slot| &bindings[slot]);
    let all = bindings.iter().filter(|binding| binding.name == name).chain(specifics);
    all.map(|binding| signature(program, &binding.name, binding.interface, binding.pass)).collect()
}

pub fn of_intrinsic(intrinsic: oxfort_sema::intrinsics::Intrinsic) -> Vec<Signature> {
    let of_form = |form: oxfort_sema::intrinsics::Intrinsic| {
        let note = |rules: Rules| if rules.contains(Rules::OPTIONAL) { "optional" } else { "" };
        let dummies =
            form.signature().dummies.iter().map(|dummy| (dummy.name.into(), note(dummy.rules).into())).collect();
        Signature { heading: format!("intrinsic {}", form.name()), dummies }
    };
    intrinsic.forms().map(of_form).collect()
}

pub fn signatures(program: &Program, named: &Named) -> Vec<Signature> {
    let of_procedure = |&id: &SymbolId| Some(signature(program, &program[id].name, program[id].interface()?, None));
    match named {
        Named::Module(_) | Named::Unknown(_) => Vec::new(),
        Named::Member(id, name) => of_member(program, *id, name),
        Named::Symbol(id) => match &program[*id].kind {
            SymbolKind::Generic(generic) => generic.specifics.iter().filter_map(of_procedure).collect(),
            SymbolKind::Intrinsic(intrinsic) => of_intrinsic(*intrinsic),
            _ => of_procedure(id).into_iter().collect(),
        },
    }
}

impl Signature {
    pub fn label(&self) -> String {
        format!(
            "{}({})",
            self.heading,
            self.dummies.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", ")
        )
    }
}

/// The declaration of a data object, a component or a procedure pointer.
pub fn object<'a>(program: &'a Program, named: &'a Named) -> Option<(&'a str, &'a Object)> {
    match named {
        Named::Module(_) | Named::Unknown(_) => None,
        Named::Member(id, name) => Some((name, &fortran::component(program, *id, name)?.1.object)),
        Named::Symbol(id) => Some((&program[*id].name, program[*id].object()?)),
    }
}

/// With `is_full`, also the declarations of dummy arguments and components.
pub fn entity(program: &Program, named: &Named, is_full: bool) -> String {
    let indented = |lines: Vec<String>| {
        lines.iter().filter(|it| is_full && it.contains("::")).map(|it| format!("\n  {it}")).collect::<String>()
    };
    let kind = if let Named::Symbol(id) = named { Some(&program[*id].kind) } else { None };
    match (named, kind, object(program, named)) {
        (Named::Module(name), ..) => format!("module {name}"),
        (_, Some(SymbolKind::Constant(constant)), Some((name, object))) if object.array.is_scalar() => {
            format!("{} = {}", declaration(program, name, object).replace(" ::", ", parameter ::"), constant.value)
        }
        (.., Some((name, object))) => declaration(program, name, object),
        (_, Some(&SymbolKind::Type(id)), _) => {
            let components = program[id].components.iter().map(|it| declaration(program, &it.name, &it.object));
            format!("type {}{}", program[id].name, indented(components.collect()))
        }
        _ => {
            let text = |it: Signature| {
                it.label() + &indented(it.dummies.into_iter().map(|(_, declaration)| declaration).collect())
            };
            signatures(program, named).into_iter().map(text).collect::<Vec<_>>().join("\n")
        }
    }
}
