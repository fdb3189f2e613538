//! Puts temporaries on the stack where they are small, and on the heap where they are not.

use oxfort_ir::visit::each_stmt_mut;
use oxfort_ir::{Block, Expr, Module, Place, Returned, Side, Stmt, Storage, Type, VarId, VarType};

/// The largest temporary of constant size that goes on the stack.
const STACK_LIMIT: i128 = 16 << 10;
/// The stack space of a temporary whose size is not known until it is made.
const SMALL: u64 = 512;
const ALIGN: u64 = 16;
/// Temporaries that can hold vectors start on a cache line.
const CACHE_LINE: u64 = 64;

pub fn place(module: &mut Module) {
    module.change_bodies(|module, function, mut body| {
        let side = module.functions[function].side;
        place_first(module, side, &mut body);
        each_stmt_mut(&mut body, &mut |stmt| stmt.blocks_mut().for_each(|block| place_first(module, side, block)));
        body
    });
}

/// Places a block's temporaries up to the first on the heap, whose scope takes in the rest of the block.
fn place_first(module: &mut Module, side: Side, block: &mut Block) {
    for position in 0..block.len() {
        let Stmt::Temporary(var, bytes) = &block[position] else { continue };
        let (var, bytes) = (*var, bytes.clone());
        if let Some(size @ 0..=STACK_LIMIT) = bytes.as_int() {
            let (entry, size) = (&mut module.vars[var], size as u64);
            entry.storage = Storage::Automatic;
            if entry.scalar().is_none() {
                entry.ty = VarType::Bytes { size, align: if size > SMALL { CACHE_LINE } else { ALIGN } };
            }
            block[position] = Stmt::Declare(var);
        } else {
            let body = block.split_off(position + 1);
            block.pop();
            let cleanup = allocate(module, side, var, bytes, block);
            return block.push(Stmt::Scope { body, cleanup });
        }
    }
}

/// Gives the clean-up.
fn allocate(module: &mut Module, side: Side, var: VarId, bytes: Expr, out: &mut Block) -> Block {
    let (size, address, small) = (module.scalar(Type::I64), module.scalar(Type::Ptr), module.bytes(SMALL, ALIGN));
    let is_large = module.get(size).gt(Expr::size(SMALL));
    let result = Returned::Value(Type::Ptr, address.into());
    let name = module.vars[var].name.clone();
    let from_heap = if name.is_empty() || side != Side::Host {
        vec![Stmt::call("oxf_allocate_or_stop", vec![module.get(size)], result)]
    } else {
        let name = module.constant(&[name.as_bytes(), b"\0"].concat(), 1);
        let stop = Stmt::call("oxf_no_room", vec![name, module.get(size)], Returned::Nothing);
        vec![
            Stmt::call("oxf_allocate", vec![module.get(size)], result),
            Stmt::when(module.get(address).is_null(), vec![stop]),
        ]
    };
    out.extend([
        Stmt::Let(size, bytes),
        Stmt::Declare(small),
        Stmt::Declare(address),
        Stmt::If {
            condition: is_large.clone(),
            then: from_heap,
            otherwise: vec![Stmt::Store(address.into(), Place::Var(small).address())],
        },
        Stmt::Bind(var, module.get(address)),
    ]);
    vec![Stmt::when(is_large, vec![Stmt::call("free", vec![module.get(address)], Returned::Nothing)])]
}
