//! The initial contents of static storage, as pieces of data.

use oxfort_ir::{self as ir, Content, Expr, Piece, Place, Stmt};
use oxfort_sema::tree::{self, Initializer, Object, PointerBounds, RunData};

use super::fixed_entity;
use crate::context::Cx;
use crate::designator::Entity;
use crate::holder::Length;
use crate::stmt;

pub fn pieces(cx: &mut Cx, init: &Initializer) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for run in &init.runs {
        match &run.data {
            RunData::Bytes(bytes) if bytes.is_empty() || run.repeat == 0 => {}
            RunData::Bytes(bytes) => {
                pieces.push(Piece {
                    offset: run.offset,
                    repeat: run.repeat,
                    content: Content::Bytes(bytes[..].into()),
                });
            }
            RunData::Pointer { pointer, target } => pieces.extend(initial_target(cx, run.offset, pointer, target)),
        }
    }
    pieces
}

/// Lowers a pointer assignment in which everything is constant, and turns its stores into data.
fn initial_target(cx: &mut Cx, offset: u64, pointer: &Object, target: &tree::Expr) -> Vec<Piece> {
    let place = Expr::null().deref().field(offset);
    let Entity::Holder(mut holder) = fixed_entity(cx, pointer, place, None) else { return Vec::new() };
    holder.len = target.len.map_or(Length::None, |len| Length::Fixed(Expr::i64(len)));
    let mut pieces = Vec::new();
    for store in cx.block(|cx| stmt::point(cx, &holder, target, &PointerBounds::OfTarget)) {
        let piece = match &store {
            Stmt::Store(place, value) => address_of(cx, place).zip(content_of(cx, value)),
            _ => None,
        };
        match piece {
            Some(((_, offset), content)) => pieces.push(Piece { offset: offset as u64, repeat: 1, content }),
            None => cx.unsupported(target.span, "this initial target"),
        }
    }
    pieces.sort_by_key(|piece| piece.offset);
    pieces
}

fn content_of(cx: &Cx, value: &Expr) -> Option<Content> {
    match value {
        Expr::Int(_, word) => Some(Content::Bytes((*word as i64).to_le_bytes().into())),
        Expr::Symbol(symbol) => Some(Content::Address(symbol.clone(), 0)),
        Expr::Address(place) => {
            address_of(cx, place).and_then(|(symbol, offset)| Some(Content::Address(symbol?, offset)))
        }
        _ => None,
    }
}

/// A constant address, as an offset from a symbol or from null.
fn address_of(cx: &Cx, place: &Place) -> Option<(Option<ir::Symbol>, i64)> {
    let moved = |base: &Place, bytes: i64| address_of(cx, base).map(|(symbol, offset)| (symbol, offset + bytes));
    match place {
        Place::Var(var) => match &cx.ir.module.vars[*var].storage {
            ir::Storage::Static(symbol, offset) => Some((Some(symbol.clone()), *offset as i64)),
            _ => None,
        },
        Place::Field(base, offset) => moved(base, *offset as i64),
        Place::Element(base, subscripts) => {
            let distance = |s: &ir::Subscript| ((s.index.clone() - s.lower.clone()) * s.stride.clone()).as_int();
            moved(base, subscripts.iter().map(distance).sum::<Option<i128>>()? as i64)
        }
        Place::Deref(address) if **address == Expr::null() => Some((None, 0)),
        _ => None,
    }
}
