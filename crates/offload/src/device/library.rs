//! The run-time library as device code has it. Output, STOP and errors become records in a log that the host replays,
//! so they come out just as the host's own would.

use std::collections::BTreeSet;

use oxfort_io_common::device_log::Request;
use oxfort_io_common::{Specifier, Statement};
use oxfort_ir::visit::rewrite;
use oxfort_ir::{
    Arg, Block, Builder, Call, Expr, Function, Linkage, Module, Param, Returned, Side, Space, Stmt, Symbol, Type, VarId,
};
use rustc_hash::FxHashMap;

use super::calls::{callee, values};
use super::log::{self, SEND, send};
use super::routines::on_device;
use super::strings;

const ALLOCATE: &str = "oxf_allocate_or_stop.device";
/// `acc_device_not_host` and `acc_device_nvidia`.
const OWN_TYPES: [i32; 2] = [4, 5];
/// What lowering calls in the C library, which libdevice has too.
const MATHEMATICS: [&str; 8] = ["frexp", "jn", "yn", "logb", "remainder", "rint", "roundeven", "nextafter"];

fn is_mathematics(name: &str) -> bool {
    MATHEMATICS.iter().any(|known| name.strip_suffix('f').unwrap_or(name) == *known)
}

/// Whether a function is the run-time library's or the C library's, and not the program's.
pub fn is_built_in(name: &str) -> bool {
    let is_c = ["free", "malloc", "realloc", "strnlen", "nextup", "nextupf", "nextdown", "nextdownf"].contains(&name);
    (name.starts_with("oxf_") || name.starts_with("acc_") && !name.ends_with('_')) || is_c || is_mathematics(name)
}

/// The strings that a call of the library reads, if a device can make it: the position of each, with its bytes.
pub fn strings_read(name: &str, args: &[Expr]) -> Vec<(usize, Expr)> {
    match name {
        "oxf_io_address" if specifier_request(args[1].as_int()).is_some() => vec![(2, args[3].clone())],
        "oxf_stop_text" => vec![(0, args[1].clone())],
        _ => strings::operands(name, args),
    }
}

/// Whether a branch only hands to the host's library what the other branch does for itself.
pub fn is_host_shortcut(branch: &Block) -> bool {
    match branch.last() {
        Some(Stmt::Scope { body, .. }) => is_host_shortcut(body),
        last => last.and_then(callee).is_some_and(|name| name.starts_with("oxf_matmul")),
    }
}

fn constant(args: &[Arg], position: usize) -> Option<i128> {
    if let Arg::Value(value) = &args[position] { value.as_int() } else { None }
}

fn specifier_request(code: Option<i128>) -> Option<Request> {
    let known =
        [(Specifier::Unit, Request::Unit), (Specifier::Fmt, Request::Format), (Specifier::Advance, Request::Advance)];
    known.into_iter().find(|(specifier, _)| Some(*specifier as i128) == code).map(|(_, request)| request)
}

/// Names what a device cannot do in a call of a built-in function.
pub fn check(name: &str, args: &[Arg]) -> Result<(), &'static str> {
    match name {
        "oxf_io_begin" if constant(args, 0) != Some(Statement::Write as i128) => {
            Err("input/output other than PRINT and WRITE")
        }
        "oxf_io_integer" | "oxf_io_address" if specifier_request(constant(args, 1)).is_none() => {
            Err("input/output with specifiers other than UNIT=, FMT= and ADVANCE=")
        }
        "oxf_io_begin" | "oxf_io_integer" | "oxf_io_address" | "oxf_io_items" | "oxf_io_end" => Ok(()),
        _ if name.starts_with("oxf_io_") => Err("internal, namelist or defined input/output"),
        "oxf_stop_text" | "oxf_stop_code" | "oxf_runtime_error" | "oxf_runtime_error_values" => Ok(()),
        "oxf_allocate" | "oxf_allocate_or_stop" | "malloc" | "free" | "acc_on_device" | "oxf_abort" => Ok(()),
        _ if name.starts_with("oxf_gpu_") || is_mathematics(name) || strings::find(name).is_some() => Ok(()),
        _ if name.starts_with("acc_") => Err("this routine of the OpenACC API"),
        _ => Err("this intrinsic procedure"),
    }
}

/// Replaces device code's calls of the library, and defines the functions that they then need.
pub fn link(module: &mut Module) {
    let sizes: FxHashMap<Symbol, u64> =
        module.globals.iter().map(|global| (global.symbol.clone(), global.size)).collect();
    let mut needed = Vec::new();
    module.change_bodies(|module, position, mut body| {
        if module.functions[position].side != Side::Host {
            rewrite(&mut body, &mut |stmt, out| match stmt {
                Stmt::Call(call) => Replacer { sizes: &sizes, needed: &mut needed, out }.call(*call),
                other => out.push(other),
            });
        }
        body
    });
    let mut ir = Builder::new(std::mem::take(module));
    if needed.contains(&ALLOCATE) {
        define_allocate(&mut ir);
    }
    for (name, definition) in BTreeSet::from_iter(&needed).into_iter().filter_map(|name| strings::find(name)) {
        definition(&mut ir, &on_device(name));
    }
    if needed.contains(&SEND) || needed.contains(&ALLOCATE) {
        log::define_send(&mut ir);
    }
    *module = ir.module;
}

fn trap() -> Stmt {
    Stmt::call("oxf_gpu_trap", Vec::new(), Returned::Nothing)
}

struct Replacer<'a> {
    sizes: &'a FxHashMap<Symbol, u64>,
    needed: &'a mut Vec<&'static str>,
    out: &'a mut Block,
}

impl Replacer<'_> {
    /// The address and the size of a constant C string.
    fn text(&self, string: &Expr) -> [Expr; 2] {
        let size = if let Expr::Symbol(symbol) = string { self.sizes.get(symbol).copied() } else { None };
        [string.clone(), Expr::size(size.unwrap_or(0))]
    }

    fn call(&mut self, mut call: Call) {
        let Expr::Symbol(name) = call.callee.clone() else { return self.out.push(Stmt::Call(Box::new(call))) };
        let args = values(&call);
        let nothing = || [Expr::null(), Expr::i64(0)];
        let records = match (name.as_str(), &args[..]) {
            ("oxf_io_begin", [_, flags, file, line]) => {
                vec![send(Request::BeginWrite, &[flags.clone(), line.clone()], self.text(file))]
            }
            ("oxf_io_integer", [_, _, unit]) => vec![send(Request::Unit, std::slice::from_ref(unit), nothing())],
            ("oxf_io_address", [_, code, address, bytes]) => Vec::from_iter(
                specifier_request(code.as_int()).map(|it| send(it, &[], [address.clone(), bytes.clone()])),
            ),
            ("oxf_io_items", [_, address, numbers @ ..]) => {
                vec![send(Request::Items, numbers, [address.clone(), numbers[2].clone() * numbers[3].clone()])]
            }
            ("oxf_io_end", _) => vec![send(Request::EndWrite, &[], nothing())],
            ("oxf_stop_text", [text, length, is_error, quiet]) => {
                let numbers = [is_error.clone(), quiet.clone(), !text.clone().is_null()];
                vec![send(Request::StopText, &numbers, [text.clone(), length.clone()]), trap()]
            }
            ("oxf_stop_code", [code, is_error, quiet]) => {
                vec![send(Request::StopCode, &[is_error.clone(), quiet.clone(), code.clone()], nothing()), trap()]
            }
            ("oxf_runtime_error" | "oxf_runtime_error_values", [file, line, message, values @ ..]) => {
                let place = send(Request::Place, std::slice::from_ref(line), self.text(file));
                vec![place, send(Request::Error, values, self.text(message)), trap()]
            }
            ("oxf_abort", _) => return self.out.push(trap()),
            _ if let Some((name, _)) = strings::find(&name) => {
                self.needed.push(name);
                return self.out.push(Stmt::Call(Box::new(Call { callee: Expr::Symbol(on_device(name)), ..call })));
            }
            ("acc_on_device", [kind]) => {
                let is_own =
                    OWN_TYPES.iter().fold(Expr::bool(false), |any, &own| any | kind.clone().equals(Expr::i32(own)));
                return self
                    .out
                    .extend(call.result.place().map(|it| Stmt::Store(it.clone(), is_own.convert(Type::I32))));
            }
            _ => {
                let own = match name.as_str() {
                    "oxf_allocate" | "malloc" => "oxf_gpu_allocate",
                    "free" => "oxf_gpu_free",
                    "oxf_allocate_or_stop" => ALLOCATE,
                    _ => return self.out.push(Stmt::Call(Box::new(call))),
                };
                self.needed.push(own);
                call.callee = Expr::symbol(own);
                return self.out.push(Stmt::Call(Box::new(call)));
            }
        };
        self.needed.push(SEND);
        self.out.extend(records);
        if let Returned::Value(ty, place) = call.result {
            self.out.push(Stmt::Store(place, Expr::zero(ty)));
        }
    }
}

/// Defines a function of scalars. `fill` gives the variable that holds its result.
pub fn define<const N: usize>(
    ir: &mut Builder,
    name: &str,
    types: [Type; N],
    fill: impl FnOnce(&mut Builder, [Expr; N]) -> Option<VarId>,
) {
    let params = types.map(|ty| ir.module.scalar(ty));
    ir.open();
    let result = fill(ir, params.map(|param| ir.get(param)));
    let result = result.map_or(Returned::Nothing, |var| Returned::Value(ir.get(var).ty(), var.into()));
    let function = Function::new(name.into(), Linkage::Private, params.map(Param::Value).into(), result, ir.close());
    ir.module.functions.push(Function { side: Side::Device, ..function });
}

fn device_constant(ir: &mut Builder, bytes: &[u8]) -> [Expr; 2] {
    let address = ir.module.constant(bytes, 1);
    ir.module.globals.last_mut().expect("it was just added").space = Space::Device;
    [address, Expr::size(bytes.len() as u64)]
}

fn define_allocate(ir: &mut Builder) {
    define(ir, ALLOCATE, [Type::I64], |ir, [bytes]| {
        let address = ir.call_value("oxf_gpu_allocate", vec![bytes.clone().max(Expr::i64(1))], Type::Ptr);
        ir.when(address.clone().is_null(), |ir| {
            let message = device_constant(
                ir,
                b"the device's heap has no room for {} bytes of an automatic array or a temporary\0",
            );
            ir.extend(vec![send(Request::Error, &[bytes], message), trap()]);
        });
        address.as_var()
    });
}
