//! The run-time library's functions on strings, as device code has them.

use oxfort_ir::{Builder, Expr, Op, Order, Type, VarId};

use super::library::define;

/// Defines a function under the given name, for the kind that the name gives.
type Definition = fn(&mut Builder, &str);

const FUNCTIONS: [([&str; 2], Definition); 5] = [
    (["oxf_compare_string", "oxf_compare_string4"], compare),
    (["oxf_len_trim", "oxf_len_trim4"], len_trim),
    (["oxf_index", "oxf_index4"], index),
    (["oxf_scan", "oxf_scan4"], |ir, name| membership(ir, name, true)),
    (["oxf_verify", "oxf_verify4"], |ir, name| membership(ir, name, false)),
];

/// The table's own spelling of a function's name on the host, and its definition.
pub fn find(name: &str) -> Option<(&'static str, Definition)> {
    FUNCTIONS.into_iter().find_map(|(names, definition)| Some((names.into_iter().find(|it| *it == name)?, definition)))
}

fn character(name: &str) -> Type {
    if name.contains('4') { Type::I32 } else { Type::I8 }
}

/// If it is one of these functions: the position of each string among its arguments, with its bytes.
pub fn operands(name: &str, args: &[Expr]) -> Vec<(usize, Expr)> {
    let strings = (0..args.len()).filter(|&at| find(name).is_some() && args[at].ty() == Type::Ptr);
    strings.map(|at| (at, args[at + 1].clone() * Expr::size(character(name).size()))).collect()
}

/// Reads the character at a position that counts from 0, in the function of this name.
fn reader(name: &str) -> impl Fn(&Expr, Expr) -> Expr + Copy {
    let ty = character(name);
    move |text, position| {
        text.clone().deref().nth(position, Expr::size(ty.size())).load(ty).cast(Op::ZeroExtend, Type::I64)
    }
}

fn blank() -> Expr {
    Expr::i64(b' '.into())
}

fn compare(ir: &mut Builder, name: &str) {
    let code = reader(name);
    define(ir, name, [Type::Ptr, Type::I64, Type::Ptr, Type::I64], |ir, [a, a_length, b, b_length]| {
        let order = ir.mutable(Expr::i32(0));
        ir.count(a_length.clone().max(b_length.clone()), Order::Sequential, |ir, position| {
            let [a, b] = [(a, a_length), (b, b_length)]
                .map(|(text, length)| position.clone().lt(length).select(code(&text, position.clone()), blank()));
            let sign = a.clone().gt(b.clone()).convert(Type::I32) - a.lt(b).convert(Type::I32);
            ir.when(ir.get(order).equals(Expr::i32(0)), |ir| ir.store(order, sign));
        });
        Some(order)
    });
}

/// The first of `count` positions that passes `test`, or if `back` the last, counted from 1; or 0.
fn search(ir: &mut Builder, count: Expr, back: Expr, test: impl FnOnce(&mut Builder, Expr) -> Expr) -> VarId {
    let found = ir.mutable(Expr::i64(0));
    ir.count(count, Order::Sequential, |ir, position| {
        let passes = test(ir, position.clone());
        let is_wanted = back.convert(Type::Bool) | ir.get(found).equals(Expr::i64(0));
        ir.when(passes & is_wanted, |ir| ir.store(found, position + Expr::i64(1)));
    });
    found
}

fn any(ir: &mut Builder, count: Expr, test: impl FnOnce(Expr) -> Expr) -> Expr {
    let found = search(ir, count, Expr::bool(true), |_, position| test(position));
    ir.get(found).differs(Expr::i64(0))
}

fn len_trim(ir: &mut Builder, name: &str) {
    let code = reader(name);
    define(ir, name, [Type::Ptr, Type::I64], |ir, [text, length]| {
        Some(search(ir, length, Expr::bool(true), |_, position| code(&text, position).differs(blank())))
    });
}

/// Two strings with their lengths, and BACK.
const SEARCH: [Type; 5] = [Type::Ptr, Type::I64, Type::Ptr, Type::I64, Type::I32];

fn index(ir: &mut Builder, name: &str) {
    let code = reader(name);
    define(ir, name, SEARCH, |ir, [text, length, pattern, pattern_length, back]| {
        Some(search(ir, length - pattern_length.clone() + Expr::i64(1), back, |ir, start| {
            !any(ir, pattern_length, |offset| code(&text, start + offset.clone()).differs(code(&pattern, offset)))
        }))
    });
}

/// SCAN looks for a character that is in the set, and VERIFY for one that is not.
fn membership(ir: &mut Builder, name: &str, is_member: bool) {
    let code = reader(name);
    define(ir, name, SEARCH, |ir, [text, length, set, set_length, back]| {
        Some(search(ir, length, back, |ir, position| {
            any(ir, set_length, |member| code(&text, position).equals(code(&set, member))).equals(Expr::bool(is_member))
        }))
    });
}
