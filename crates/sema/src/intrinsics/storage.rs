//! Constants of any type as the target stores them.

use crate::constant::{Array, Constant};
use crate::tree::{Program, Type};

/// The storage of a scalar or an array, with zeros for padding. A null pointer is all zeros too.
pub fn to_storage(program: &Program, value: &Constant, ty: Type) -> Option<Vec<u8>> {
    let Some(id) = ty.derived() else { return value.to_bytes() };
    let (derived, mut bytes) = (&program[id], Vec::new());
    for element in value.elements() {
        let Constant::Derived(values) = element else { return None };
        let start = bytes.len();
        for (component, value) in derived.components.iter().zip(values.iter()).filter(|(_, it)| **it != Constant::Null)
        {
            let stored = to_storage(program, value, component.object.ty)?;
            let size = program.object_layout(&component.object)?.size as usize;
            bytes.resize(start + component.offset as usize, 0);
            bytes.extend(stored.iter().cycle().take(size));
        }
        bytes.resize(start + derived.layout.size as usize, 0);
    }
    Some(bytes)
}

/// The value that exactly fills `bytes`, unless its type holds addresses.
pub fn from_storage(program: &Program, bytes: &[u8], ty: Type, shape: &[i64]) -> Option<Constant> {
    if !shape.is_empty() {
        let shape: Vec<_> = shape.iter().map(|&extent| extent as usize).collect();
        let count: usize = shape.iter().product();
        let each = bytes.len().checked_div(count).unwrap_or(0);
        let elements = (0..count).map(|i| from_storage(program, &bytes[i * each..][..each], ty, &[]));
        return Some(Array::new(shape, elements.collect::<Option<Vec<_>>>()?).into());
    }
    let Type::Derived(id) = ty else {
        let value = Constant::from_bytes(ty.class()?, ty.kind()?, bytes);
        // A logical that is neither zero nor one would lose its bits.
        return (!ty.is_logical() || value.to_bytes()? == bytes).then_some(value);
    };
    let components = program[id].components.iter().map(|component| {
        let object = Some(&component.object).filter(|object| !object.is_indirect())?;
        let bytes = &bytes[component.offset as usize..][..program.object_layout(object)?.size as usize];
        from_storage(program, bytes, object.ty, &object.array.shape().constant()?)
    });
    components.collect::<Option<_>>().map(Constant::Derived)
}
