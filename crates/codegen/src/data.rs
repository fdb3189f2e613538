//! Static data and its initial values.

use inkwell::context::Context;
use inkwell::module::Linkage as LlvmLinkage;
use inkwell::types::BasicTypeEnum;
use inkwell::values::{GlobalValue, UnnamedAddress};
use oxfort_ir::{Content, Global, Linkage, Space, Type};

use crate::llvm::{self, Emitter, Scalar};
use crate::parts::Share;
use crate::unit::Unit;

/// A shorter gap between values is written out with them.
const LONG_GAP: u64 = 256;

/// A stretch of a global.
enum Run<'a> {
    Zeros(u64),
    Bytes(Vec<u8>),
    Address(&'a str, i64),
}

/// A global that still lacks its value, which may hold the address of one that is declared later.
pub struct Declared<'a, 'c> {
    global: GlobalValue<'c>,
    runs: Vec<Run<'a>>,
}

/// A type of `size` bytes. The length of one array type has 32 bits.
pub fn bytes_type(context: &Context, size: u64) -> BasicTypeEnum<'_> {
    const BLOCK: u64 = 1 << 30;
    let bytes = |count: u64| context.i8_type().array_type(count as u32);
    if size < BLOCK {
        return bytes(size).into();
    }
    context
        .struct_type(&[bytes(BLOCK).array_type((size / BLOCK) as u32).into(), bytes(size % BLOCK).into()], true)
        .into()
}

fn runs(global: &Global) -> Vec<Run<'_>> {
    let (mut runs, mut end) = (Vec::new(), 0);
    let skip = |runs: &mut Vec<Run>, gap: u64| match runs.last_mut() {
        Some(Run::Bytes(bytes)) if gap < LONG_GAP => bytes.resize(bytes.len() + gap as usize, 0),
        _ => runs.extend((gap > 0).then_some(Run::Zeros(gap))),
    };
    for piece in &global.pieces {
        if matches!(&piece.content, Content::Bytes(bytes) if bytes.iter().all(|&byte| byte == 0)) {
            continue;
        }
        skip(&mut runs, piece.offset - end);
        match (&piece.content, runs.last_mut()) {
            (Content::Bytes(bytes), Some(Run::Bytes(run))) => run.extend(bytes.repeat(piece.repeat as usize)),
            (Content::Bytes(bytes), _) => runs.push(Run::Bytes(bytes.repeat(piece.repeat as usize))),
            (Content::Address(name, offset), _) => runs.extend((0..piece.repeat).map(|_| Run::Address(name, *offset))),
        }
        end = piece.offset + piece.repeat * piece.content.size();
    }
    skip(&mut runs, global.size - end);
    runs
}

/// Gives nothing if only another part has the value.
pub fn declare<'a, 'c>(unit: &Unit<'_, 'c>, source: &'a Global, share: Share) -> Option<Declared<'a, 'c>> {
    let runs = if share == Share::Declaration { vec![Run::Zeros(source.size)] } else { runs(source) };
    let type_of = |run: &Run| match run {
        Run::Zeros(size) => bytes_type(unit.context, *size),
        Run::Bytes(bytes) => unit.context.i8_type().array_type(bytes.len() as u32).into(),
        Run::Address(..) => Emitter::type_in(unit.context, Type::Ptr),
    };
    let ty = unit.context.struct_type(&runs.iter().map(type_of).collect::<Vec<_>>(), true);
    let global = unit.code.add_global(ty, None, &source.symbol);
    global.set_alignment(source.align as u32);
    global.set_constant(source.constant);
    // The simulator runs each block on one thread.
    global.set_thread_local(source.space == Space::Block);
    unit.set_linkage(global, &source.symbol, source.linkage, share);
    if source.constant && source.symbol.starts_with('.') && source.linkage == Linkage::Private {
        global.set_linkage(LlvmLinkage::Private);
        global.set_unnamed_address(UnnamedAddress::Global);
    }
    (share != Share::Declaration).then_some(Declared { global, runs })
}

impl<'c> Declared<'_, 'c> {
    pub fn define(self, unit: &Unit<'_, 'c>) {
        let value_of = |run: &Run| -> Scalar<'c> {
            match run {
                Run::Zeros(size) => bytes_type(unit.context, *size).const_zero(),
                Run::Bytes(bytes) => unit.context.const_string(bytes, false).into(),
                Run::Address(name, offset) => llvm::constant_offset(unit.context, unit.symbol(name), *offset),
            }
        };
        let values: Vec<_> = self.runs.iter().map(value_of).collect();
        self.global.set_initializer(&unit.context.const_struct(&values, true));
    }
}
