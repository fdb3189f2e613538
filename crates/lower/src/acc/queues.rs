//! The `async` and `wait` clauses.

use oxfort_ir::{self as ir, Expr};
use oxfort_sema::tree::acc::Queueing;

use crate::context::Cx;
use crate::expr;

/// `acc_async_sync`.
const SYNCHRONOUS: i64 = -2;

/// The clauses as the IR has them. Waits for the queues of a numbered device are emitted here, if `condition` holds.
pub fn clauses(cx: &mut Cx, clauses: &Queueing, condition: Option<&Expr>) -> ir::acc::Queueing {
    let queue = clauses.queue.as_ref().map(|queue| expr::index(cx, queue));
    let mut lists = Vec::new();
    for wait in &clauses.waits {
        let queues: Vec<_> = wait.queues.iter().map(|queue| expr::index(cx, queue)).collect();
        let Some(device) = &wait.device else {
            lists.push(queues);
            continue;
        };
        let (waiter, device) = (queue.clone().unwrap_or(Expr::i64(SYNCHRONOUS)), expr::index(cx, device));
        cx.when(condition.cloned().unwrap_or(Expr::bool(true)), |cx| {
            for awaited in queues {
                let args = [awaited, waiter.clone(), device.clone()].map(|arg| arg.convert(ir::Type::I32));
                cx.ir.call("acc_wait_device_async", args.to_vec());
            }
        });
    }
    let wait = (!lists.is_empty()).then(|| if lists.iter().any(Vec::is_empty) { Vec::new() } else { lists.concat() });
    ir::acc::Queueing { queue, wait }
}
