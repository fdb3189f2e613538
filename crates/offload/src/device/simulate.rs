//! Turns device code into host code for the simulated GPU.
//!
//! An address on that device is the real one less 2^47, so the host faults if it uses one. Device code adds that back
//! before each access, which makes an address of the host's fault in turn.

use oxfort_io_common::gpu::SIMULATED_DISTANCE as DISTANCE;
use oxfort_ir::visit::VisitMut;
use oxfort_ir::{Arg, Expr, Module, Op, Param, Place, Side, Space, Stmt, Storage, Type, Var, VarType};

use super::mapping::moved;

struct Shift {
    /// Managed memory has one address on both sides. So the device's code only clears the high bits, and takes any address.
    takes_host_addresses: bool,
}

impl Shift {
    fn real(&self, address: Expr) -> Expr {
        if !self.takes_host_addresses {
            return moved(address, Expr::i64(DISTANCE));
        }
        address.convert(Type::I64).binary(Op::And, Expr::i64(DISTANCE - 1)).convert(Type::Ptr)
    }
}

pub fn run_on_host(module: &mut Module, managed: bool) {
    let mut shift = Shift { takes_host_addresses: managed };
    for global in module.globals.iter_mut().filter(|global| global.space == Space::Device) {
        global.space = Space::Host;
    }
    for function in module.functions.iter_mut().filter(|function| function.side != Side::Host) {
        shift.function(function);
        for param in &mut function.params {
            match *param {
                Param::Record(_, frame) if function.side != Side::Device => {
                    module.vars[frame].storage = Storage::Reference;
                    *param = Param::Reference(frame);
                }
                Param::Reference(var) => {
                    let passed = module.vars.push(Var::new("", VarType::Scalar(Type::Ptr), Storage::Automatic));
                    function.body.insert(0, Stmt::Bind(var, shift.real(Place::Var(passed).load(Type::Ptr))));
                    *param = Param::Value(passed);
                }
                _ => {}
            }
        }
        function.side = Side::Device;
    }
}

impl VisitMut for Shift {
    fn expr(&mut self, expr: &mut Expr) {
        self.walk_expr(expr);
        if matches!(expr, Expr::Address(_) | Expr::Symbol(_)) {
            *expr = moved(expr.clone(), Expr::i64(-DISTANCE));
        }
    }

    fn place(&mut self, place: &mut Place) {
        self.walk_place(place);
        let address = match place {
            Place::Owned(holder) => holder.clone().load(Type::Ptr),
            Place::Pointee(address) | Place::Deref(address) => (**address).clone(),
            _ => return,
        };
        *place = Place::Deref(Box::new(self.real(address)));
    }

    fn stmt(&mut self, stmt: &mut Stmt) {
        match stmt {
            Stmt::Bind(_, Expr::Address(place)) => self.place(place),
            Stmt::Bind(_, address) => {
                self.expr(address);
                *address = self.real(address.clone());
            }
            Stmt::Call(call) => {
                let callee = std::mem::replace(&mut call.callee, Expr::null());
                let is_c = matches!(&callee, Expr::Symbol(name) if !name.ends_with(".device") && !name.starts_with("oxf_gpu_"));
                self.walk_stmt(stmt);
                let Stmt::Call(call) = stmt else { unreachable!("it is still a call") };
                call.callee = callee;
                for arg in &mut call.args {
                    match arg {
                        Arg::Value(value) if is_c && value.ty() == Type::Ptr => *value = self.real(value.clone()),
                        _ => {}
                    }
                }
            }
            _ => self.walk_stmt(stmt),
        }
    }
}
