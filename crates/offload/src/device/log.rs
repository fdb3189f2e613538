//! Writes the records of the log that the host replays.

use oxfort_io_common::device_log::{self, HEADER_WORDS, Request};
use oxfort_ir::{Atomic, Builder, Expr, Global, Linkage, Place, Returned, Space, Stmt, Type};

use super::library::define;

pub const SEND: &str = "oxf_send.device";
/// Its position in a record's header.
const REQUEST_WORD: u64 = 2;

/// The call that logs a request with up to four numbers and some bytes.
pub fn send(request: Request, numbers: &[Expr], [address, bytes]: [Expr; 2]) -> Stmt {
    let numbers = (0..4).map(|position| numbers.get(position).map_or(Expr::i64(0), |it| it.clone().convert(Type::I64)));
    let args = [Expr::i64(request as i64)].into_iter().chain(numbers).chain([address, bytes]);
    Stmt::call(SEND, args.collect(), Returned::Nothing)
}

pub fn define_send(ir: &mut Builder) {
    let (symbol, linkage, space) = (device_log::SYMBOL.into(), Linkage::Merged, Space::Device);
    ir.module.globals.push(Global { symbol, linkage, space, constant: false, size: 8, align: 8, pieces: Vec::new() });
    let (word, address) = (Type::I64, Type::Ptr);
    define(ir, SEND, [word, word, word, word, word, address, word], |ir, [request, a, b, c, d, source, bytes]| {
        let mut read = |name, args| ir.call_value(name, args, Type::I32).convert(Type::I64);
        let mut thread = Expr::i64(0);
        for dim in (0..3).rev().map(Expr::i32) {
            thread = thread * read("oxf_gpu_blocks", vec![dim.clone()]) + read("oxf_gpu_block", vec![dim]);
        }
        let thread = thread * read("oxf_gpu_threads", Vec::new()) + read("oxf_gpu_thread", Vec::new());

        let log = ir.fix(Expr::symbol(device_log::SYMBOL).deref().load(Type::Ptr));
        let header = 8 * HEADER_WORDS as u64;
        let size = ir.fix(Expr::size(header) + ((bytes.clone() + Expr::i64(7)) & Expr::i64(-8)));
        let old = ir.scalar(Type::I64);
        let update = Some(ir.get(old) + size.clone());
        ir.emit(Stmt::Atomic(Box::new(Atomic { target: log.clone().deref(), old, update })));
        let start = ir.get(old) + Expr::i64(8);
        ir.when((start.clone() + size).le(Expr::size(device_log::BYTES as u64)), |ir| {
            let record: Place = log.offset(start).deref();
            // The request comes last, and so says that the record is whole.
            let others = (0..HEADER_WORDS as u64).filter(|&position| position != REQUEST_WORD);
            for (position, value) in others.zip([bytes.clone(), thread, a, b, c, d]) {
                ir.store(record.clone().field(8 * position), value);
            }
            ir.when(bytes.clone().gt(Expr::i64(0)), |ir| ir.copy(record.clone().field(header), source.deref(), bytes));
            ir.call("oxf_gpu_fence", Vec::new());
            ir.store(record.field(8 * REQUEST_WORD), request);
            ir.call("oxf_gpu_fence", Vec::new());
        });
        None
    });
}
