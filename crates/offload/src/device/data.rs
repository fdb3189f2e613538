//! Data clauses on a device with memory of its own. Each directive fills in a record that lists its variables, and hands
//! it to the run-time library, whose `Directive` and `Item` have the same layout.

use oxfort_io_common::directive::{ASYNC_SYNC, Clause, Kind};
use oxfort_ir::acc::{Data, DataClause, DataItem, DataKind, Queueing};
use oxfort_ir::{Block, Expr, Location, Module, Place, Returned, Stmt, Storage, Type, Var, VarId, VarType};
use oxfort_passes::fix;

use crate::launch::{c_string, call_value, site};
use crate::privatise::{redirect, stand_in};

const WORD: u64 = 8;
const HEADER_WORDS: u64 = 5;
const ITEM_WORDS: u64 = 8;
/// The positions of what the library writes.
const QUEUE: u64 = 0;
const DELTA: u64 = 0;

/// The data of a compute construct, between its entry and its exit.
pub struct Mapped {
    /// An `I32`: the queue that the construct runs on.
    pub queue: Expr,
    /// For each item, an `I64`: its address on the device minus that on the host. It is 0 if the item is absent, is not
    /// present, or is a device address already.
    pub deltas: Vec<Expr>,
    /// Also waits for the construct, unless it is asynchronous.
    pub exit: Block,
}

fn code(clause: DataClause) -> Clause {
    use DataClause::*;
    match clause {
        DevicePtr => Clause::Nothing,
        Copy => Clause::Copy,
        CopyIn => Clause::CopyIn,
        CopyOut => Clause::CopyOut,
        CopyOutZero => Clause::CopyOutZero,
        Create | Delete => Clause::Create,
        CreateZero => Clause::CreateZero,
        NoCreate => Clause::NoCreate,
        Present => Clause::Present,
        Attach | Detach => Clause::Attach,
        UpdateSelf => Clause::UpdateSelf,
        UpdateDevice => Clause::UpdateDevice,
        UseDevice => Clause::UseDevice,
        Implicit => Clause::Implicit,
        ImplicitIn => Clause::ImplicitIn,
        ImplicitPresent => Clause::ImplicitPresent,
        Snapshot => Clause::Snapshot,
        Link => Clause::Link,
    }
}

/// The variable, or the data of the pointer or allocatable, that a place is a part of.
pub fn whole(place: &Place) -> &Place {
    match place {
        Place::Field(base, _) | Place::Element(base, _) => whole(base),
        _ => place,
    }
}

fn is_member(place: &Place) -> bool {
    match place {
        Place::Element(base, _) => is_member(base),
        _ => matches!(place, Place::Field(..)),
    }
}

/// A number that an item shares with the other parts of its variable, which must keep their distances on the device;
/// else 0. The sections of an array that `enter data` lists can leave one by one, so they stay apart.
fn family(kind: Kind, items: &[DataItem], item: &DataItem) -> i64 {
    let counts = |it: &DataItem| (kind != Kind::Dynamic || is_member(&it.place)) && it.clause != DataClause::Attach;
    let is_kin = |other: &DataItem| counts(other) && whole(&other.place) == whole(&item.place);
    let has_kin = counts(item) && items.iter().any(|other| is_kin(other) && other.place != item.place);
    items.iter().position(is_kin).filter(|_| has_kin).map_or(0, |first| first as i64 + 1)
}

#[derive(Clone, Copy)]
struct Record(VarId);

impl Record {
    fn declare(module: &mut Module, items: &[DataItem], out: &mut Block) -> Record {
        let ty = VarType::Bytes { size: WORD * (HEADER_WORDS + ITEM_WORDS * items.len() as u64), align: WORD };
        let var = module.vars.push(Var::new("", ty, Storage::Automatic));
        out.push(Stmt::Declare(var));
        Record(var)
    }

    fn word(self, position: u64) -> Place {
        Place::Var(self.0).field(WORD * position)
    }

    fn store(self, first: u64, values: impl IntoIterator<Item = Expr>) -> Block {
        (first..).zip(values).map(|(position, value)| Stmt::Store(self.word(position), value)).collect()
    }

    fn item(position: usize) -> u64 {
        HEADER_WORDS + ITEM_WORDS * position as u64
    }

    fn queue(self) -> Expr {
        self.word(QUEUE).load(Type::I64).convert(Type::I32)
    }

    fn delta(self, position: usize) -> Expr {
        self.word(Record::item(position) + DELTA).load(Type::I64)
    }

    fn call(self, callee: &str) -> Stmt {
        Stmt::call(callee, vec![Place::Var(self.0).address()], Returned::Nothing)
    }

    /// Evaluates the clauses, and waits for the queues that they name.
    fn fill(self, module: &mut Module, kind: Kind, items: &[DataItem], queueing: &Queueing, at: &Location) -> Block {
        let queue = queueing.queue.clone().unwrap_or(Expr::i64(ASYNC_SYNC.into()));
        let count = Expr::size(items.len() as u64);
        let mut out = self.store(0, [queue, Expr::i64(kind as i64), count, site(module, at), Expr::null()]);
        for (position, item) in items.iter().enumerate() {
            let (pointer, size) = item.pointer.clone().map_or((Expr::null(), 0), |it| (it.place.address(), it.bytes));
            let first = Record::item(position);
            let fields = [
                Expr::i64(code(item.clause) as i64),
                item.place.clone().address(),
                item.bytes.clone(),
                pointer,
                Expr::size(size),
                Expr::i64(family(kind, items, item)),
                c_string(module, &item.name),
            ];
            out.extend(self.store(first, [Expr::i64(0)]));
            match item.exists.as_int() {
                Some(1) => out.extend(self.store(first + 1, fields)),
                _ => out.push(Stmt::If {
                    condition: item.exists.clone(),
                    then: self.store(first + 1, fields),
                    otherwise: self.store(first + 1, std::iter::repeat_n(Expr::i64(0), ITEM_WORDS as usize - 1)),
                }),
            }
        }
        out.extend(waits(queueing, self.queue()));
        out
    }
}

fn waits(queueing: &Queueing, waiter: Expr) -> Block {
    let call = |callee, args| Stmt::call(callee, args, Returned::Nothing);
    let wait = |queue: &Expr| call("acc_wait_async", vec![queue.clone().convert(Type::I32), waiter.clone()]);
    match queueing.wait.as_deref() {
        None => Block::new(),
        Some([]) => vec![call("acc_wait_all_async", vec![waiter.clone()])],
        Some(queues) => queues.iter().map(wait).collect(),
    }
}

/// The entry of a compute construct that is to run on the device.
pub fn enter(module: &mut Module, items: &[DataItem], queueing: &Queueing, at: &Location, out: &mut Block) -> Mapped {
    let record = Record::declare(module, items, out);
    out.extend(record.fill(module, Kind::Compute, items, queueing, at));
    out.push(record.call("oxf_acc_enter"));
    let queue = fix(module, record.queue(), out);
    let deltas = (0..items.len()).map(|position| fix(module, record.delta(position), out)).collect();
    Mapped { queue, deltas, exit: vec![record.call("oxf_acc_exit")] }
}

/// Any directive or construct that is made of data clauses. It does nothing while the current device is the host.
pub fn directive(module: &mut Module, data: Data, out: &mut Block) {
    let Data { kind, at, condition, queueing, lenient, items, mut body } = data;
    let mut start = Block::new();
    let is_offloading = call_value(module, "oxf_acc_is_offloading", Vec::new(), Type::I32, &mut start);
    let is_active = is_offloading.convert(Type::Bool) & condition.unwrap_or(Expr::bool(true));
    let is_active = fix(module, is_active, &mut start);

    let (how, callee) = match kind {
        DataKind::Structured => (Kind::Structured, "oxf_acc_enter"),
        DataKind::Enter | DataKind::Wait => (Kind::Dynamic, "oxf_acc_enter"),
        DataKind::Exit => (if lenient { Kind::Finalize } else { Kind::Dynamic }, "oxf_acc_exit"),
        DataKind::Update | DataKind::HostData => {
            (if lenient { Kind::LookupIfPresent } else { Kind::Lookup }, "oxf_acc_look_up")
        }
    };
    let record = Record::declare(module, &items, &mut start);
    let mut actions = record.fill(module, how, &items, &queueing, &at);
    actions.extend((kind != DataKind::Wait).then(|| record.call(callee)));
    start.push(Stmt::when(is_active.clone(), actions));

    if kind == DataKind::HostData {
        for (position, item) in items.iter().enumerate() {
            let is_moved = is_active.clone().select(item.exists.clone(), Expr::bool(false));
            let delta = is_moved.select(record.delta(position), Expr::i64(0));
            use_device(module, item, delta, &mut body, &mut start);
        }
    }
    let exit = (kind == DataKind::Structured).then(|| Stmt::when(is_active, vec![record.call("oxf_acc_exit")]));
    start.push(Stmt::Scope { body, cleanup: exit.into_iter().collect() });
    out.push(Stmt::Scope { body: start, cleanup: Block::new() });
}

/// Makes the item's variable lie `delta` bytes further on in `body`.
fn use_device(module: &mut Module, item: &DataItem, delta: Expr, body: &mut Block, out: &mut Block) {
    let Some(pointer) = &item.pointer else {
        let mut place = &item.place;
        while let Place::Element(array, _) = place {
            place = array;
        }
        let moved = match place {
            Place::Var(var) => module.vars.push(Var { storage: Storage::Reference, ..module.vars[*var].clone() }),
            _ => stand_in(module, place),
        };
        out.push(Stmt::Bind(moved, place.clone().address().offset(delta)));
        return redirect(body, place, moved);
    };
    let ty = VarType::Bytes { size: pointer.bytes, align: WORD };
    let copy = module.vars.push(Var::new(&item.name, ty, Storage::Automatic));
    let address = Place::Var(copy).field(0);
    out.extend([
        Stmt::Declare(copy),
        Stmt::Copy { to: copy.into(), from: pointer.place.clone(), bytes: Expr::size(pointer.bytes) },
        Stmt::Store(address.clone(), address.load(Type::Ptr).offset(delta)),
    ]);
    redirect(body, &pointer.place, copy);
}
