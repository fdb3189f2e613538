//! Instruments a call: its arguments and its result, and what a callee that is not checked does with memory.

use oxfort_io_common::Statement;
use oxfort_io_common::check::Watch;
use oxfort_ir::{Arg, Block, Call, Expr, Place, Returned, Stmt, Type, VarId};
use rustc_hash::FxHashMap;

use super::accesses::{Accesses, Role};
use super::call;
use super::sites::flag;
use crate::device::calls::values;
use crate::device::{is_built_in, strings_read};

/// The routines of MPI whose first argument is only read, with the position of the number of its elements.
const SENDERS: [(&str, usize); 14] = [
    ("send", 1),
    ("bsend", 1),
    ("rsend", 1),
    ("ssend", 1),
    ("isend", 1),
    ("ibsend", 1),
    ("irsend", 1),
    ("issend", 1),
    ("sendrecv", 1),
    ("gather", 1),
    ("allgather", 1),
    ("alltoall", 1),
    ("reduce", 2),
    ("allreduce", 2),
];

/// What the statements before a call say of it.
#[derive(Default)]
pub struct Calls {
    /// The I/O statement is a READ.
    is_reading: bool,
    /// The data that each descriptor was last made for.
    described: FxHashMap<VarId, Place>,
}

impl Calls {
    pub fn note_store(&mut self, place: &Place, value: &Expr) {
        if let (Place::Field(whole, 0), Expr::Address(data)) = (place, value)
            && let Place::Var(descriptor) = **whole
        {
            self.described.insert(descriptor, (**data).clone());
        }
    }
}

/// The data that an argument hands over, and its address. The argument is `given` in the program, and `now` checked.
fn handed_over(accesses: &Accesses, given: &Expr, now: Expr) -> Option<(Place, Expr)> {
    let place = match given {
        Expr::Address(place) => (**place).clone(),
        Expr::Load(Type::Ptr, _) => given.clone().deref(),
        _ => return None,
    };
    match place {
        Place::Var(var) if accesses.module.vars[var].name.is_empty() => {
            Some((accesses.calls.described.get(&var)?.clone(), place.field(0).load(Type::Ptr)))
        }
        _ => Some((place, now)),
    }
}

/// Tells the library what a procedure of another object gets.
fn lend(accesses: &mut Accesses, name: &str, made: &Call, given: &[Expr], out: &mut Block) {
    let routine = name.strip_prefix("mpi_").map(|it| it.trim_end_matches('_').trim_end_matches("_f08"));
    let now = values(made);
    let count = SENDERS.iter().find(|(sender, _)| Some(*sender) == routine).and_then(|&(_, at)| now.get(at).cloned());
    for (position, (given, now)) in given.iter().zip(now).enumerate() {
        let Some((place, address)) = handed_over(accesses, given, now) else { continue };
        match count.clone().filter(|count| position == 0 && count.ty() == Type::Ptr) {
            _ if !accesses.is_checked(&place) => {}
            Some(count) => {
                let args = vec![accesses.site(&place, None, 0), address];
                out.push(Stmt::when(count.deref().load(Type::I32).gt(Expr::i32(0)), vec![call("send", args)]));
            }
            None => out.push(call("lend", vec![made.callee.clone(), address])),
        }
    }
}

pub fn instrument(accesses: &mut Accesses, mut made: Call, out: &mut Block) {
    let name = if let Expr::Symbol(name) = &made.callee { name.to_string() } else { String::new() };
    let given = values(&made);
    made.callee = accesses.expr(&made.callee, out);
    for arg in &mut made.args {
        match arg {
            Arg::Value(value) | Arg::Chain(value) => *value = accesses.expr(value, out),
            Arg::Record(record, place) => {
                *place = accesses.bytes_at(&place.clone(), &Expr::size(record.size), flag::WHOLE, out)
            }
        }
    }
    let now = values(&made);
    // The library's functions get the addresses that their accesses really go to.
    let buffers = match name.as_str() {
        "oxf_io_items" => {
            vec![(1, now[4].clone() * now[5].clone(), if accesses.calls.is_reading { flag::WRITES } else { 0 })]
        }
        _ => Vec::from_iter(strings_read(&name, &now).into_iter().map(|(position, bytes)| (position, bytes, 0))),
    };
    for (position, bytes, flags) in buffers {
        let place = given[position].clone().deref();
        made.args[position] = Arg::Value(accesses.bytes_at(&place, &bytes, flags, out).address());
    }
    let at = accesses.at.clone();
    match name.as_str() {
        "oxf_io_begin" => accesses.calls.is_reading = given[0].as_int() == Some(Statement::Read as i128),
        "free" => out.push(call("free", vec![accesses.site(&given[0].clone().deref(), None, 0), now[0].clone()])),
        "oxf_io_namelist_object" if accesses.calls.is_reading => lend(accesses, &name, &made, &given, out),
        "acc_on_device" => made.callee = Expr::symbol("oxf_check_on_device"),
        _ if name.starts_with("acc_") => {
            let data = given.first().and_then(|it| handed_over(accesses, it, Expr::null()));
            let variable = data.map(|(place, _)| accesses.name(&place)).unwrap_or_default();
            // The waits of a directive's clauses must leave its place alone.
            if !name.starts_with("acc_wait") {
                out.push(call("at", vec![accesses.sites.named(accesses.module, &at, &variable)]));
            }
        }
        // A type's generated procedures have no lines of their own to report.
        _ if name.starts_with("type.") => {
            out.extend((at.line != 0).then(|| accesses.sites.announce(accesses.module, &at)))
        }
        _ if is_built_in(&name) || name.is_empty() || accesses.scope.defined.contains(name.as_str()) => {}
        _ if accesses.scope.role == Role::Other => lend(accesses, &name, &made, &given, out),
        _ => {}
    }
    let mut after = Block::new();
    match &mut made.result {
        Returned::Value(ty, place) => {
            let result = accesses.module.scalar(*ty);
            out.push(Stmt::Declare(result));
            if matches!(name.as_str(), "oxf_allocate" | "oxf_allocate_or_stop") {
                after
                    .push(call("own", vec![accesses.module.get(result), now[0].clone(), Expr::i32(Watch::Not as i32)]));
            }
            accesses.store(&std::mem::replace(place, result.into()), &accesses.module.get(result), &mut after);
        }
        Returned::Record(record, place) => {
            *place = accesses.bytes_at(&place.clone(), &Expr::size(record.size), flag::WRITES, out)
        }
        Returned::Nothing => {}
    }
    out.push(Stmt::Call(Box::new(made)));
    out.extend(after);
}
