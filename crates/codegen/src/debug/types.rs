//! The IR's descriptions as LLVM's text, since its C interface has no string types.

use oxfort_ir::debug::{Axis, Description, Encoding, Member, Quantity};

/// The name of the list that holds a node for each description.
pub const LIST: &str = "types";

pub fn text(types: &[Description]) -> String {
    let entry = |(number, ty)| format!("!{number} = {}\n!{LIST} = !{{!{number}}}\n", node(ty, number));
    types.iter().enumerate().map(entry).collect()
}

fn quoted(name: &str) -> String {
    let escape = |byte: u8| {
        if byte == b'"' || byte == b'\\' || !byte.is_ascii_graphic() {
            format!("\\{byte:02X}")
        } else {
            char::from(byte).to_string()
        }
    };
    format!("\"{}\"", name.bytes().map(escape).collect::<String>())
}

/// The DWARF operations that give a quantity.
fn operations(quantity: &Quantity) -> Vec<String> {
    let number = |value: i64| format!("DW_OP_consts, {}", value as u64);
    match quantity {
        Quantity::Constant(value) => vec![number(*value)],
        Quantity::Stored(offsets) => {
            let load = |&offset: &i64| [format!("{}, DW_OP_plus", number(offset)), "DW_OP_deref".to_owned()];
            std::iter::once("DW_OP_push_object_address".to_owned()).chain(offsets.iter().flat_map(load)).collect()
        }
    }
}

fn expression(operations: &[String]) -> String {
    format!("!DIExpression({})", operations.join(", "))
}

fn subrange(Axis { lower, upper, stride }: &Axis) -> String {
    let bound = |quantity: &Quantity| match quantity {
        Quantity::Constant(value) => value.to_string(),
        stored => expression(&operations(stored)),
    };
    let mut fields = vec![format!("lowerBound: {}", bound(lower))];
    fields.extend(upper.iter().map(|upper| format!("upperBound: {}", bound(upper))));
    if !stride.is_empty() {
        let products = vec!["DW_OP_mul".to_owned(); stride.len() - 1];
        fields.push(format!(
            "stride: {}",
            expression(&stride.iter().flat_map(operations).chain(products).collect::<Vec<_>>())
        ));
    }
    format!("!DISubrange({})", fields.join(", "))
}

fn node(description: &Description, number: usize) -> String {
    let bits = |bytes: &u64| bytes.saturating_mul(8);
    let list = |nodes: Vec<String>| format!("!{{{}}}", nodes.join(", "));
    match description {
        Description::Basic { name, encoding, size } => {
            let encoding = match encoding {
                Encoding::Signed => "signed",
                Encoding::Real => "float",
                Encoding::Complex => "complex_float",
                Encoding::Logical => "boolean",
            };
            format!("!DIBasicType(name: {}, size: {}, encoding: DW_ATE_{encoding})", quoted(name), bits(size))
        }
        Description::Pointer(target) => {
            let target = target.map_or("null".to_owned(), |target| format!("!{target}"));
            format!("!DIDerivedType(tag: DW_TAG_pointer_type, baseType: {target}, size: 64)")
        }
        Description::Text { data, length } => {
            let length = match (length, &operations(length)[..]) {
                (Quantity::Constant(length), _) => format!("size: {}", bits(&length.unsigned_abs())),
                // DWARF wants to know where the length is, not what it is.
                (_, all) => format!("stringLengthExpression: {}", expression(&all[..all.len() - 1])),
            };
            let data = data.iter().map(|data| format!(", stringLocationExpression: {}", expression(&operations(data))));
            format!("!DIStringType(name: \"character\", {length}{})", data.collect::<String>())
        }
        Description::Array { element, data, axes } => {
            let data = data.iter().map(|data| expression(&operations(data)));
            let data: String = data.map(|data| format!(", dataLocation: {data}, allocated: {data}")).collect();
            let axes = list(axes.iter().map(subrange).collect());
            format!("!DICompositeType(tag: DW_TAG_array_type, baseType: !{element}, elements: {axes}{data})")
        }
        Description::Structure { name, size, members } => {
            let member = |Member { name, offset, ty }: &Member| {
                let (name, offset) = (quoted(name), bits(offset));
                format!(
                    "!DIDerivedType(tag: DW_TAG_member, name: {name}, scope: !{number}, baseType: !{ty}, offset: {offset})"
                )
            };
            let (name, size, members) = (quoted(name), bits(size), list(members.iter().map(member).collect()));
            format!(
                "distinct !DICompositeType(tag: DW_TAG_structure_type, name: {name}, size: {size}, elements: {members})"
            )
        }
    }
}
