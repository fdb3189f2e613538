//! The tables through which the run-time library finds an object's kernels and device variables.

use std::hash::{Hash, Hasher};

use oxfort_io_common::device_log::SYMBOL as LOG;
use oxfort_io_common::gpu::{IMAGE_VERSION, image_flag};
use oxfort_ir::acc::MODULE_DATA;
use oxfort_ir::visit::{Exprs, Visit};
use oxfort_ir::{Expr, Function, Location, Module, Returned, Side, Stmt, Symbol};

use super::calls::at_startup;
use super::routines::on_device;
use super::{library, simulate};
use crate::launch::{c_string, site, table};
use crate::{Device, Target};

/// The code generator defines it.
const PTX: &str = ".ptx";

pub struct Image {
    device: Device,
    target: Target,
    /// The host's globals that have copies on the device, with their sizes.
    pub(super) variables: Vec<(Symbol, u64)>,
}

impl Image {
    pub(super) fn new(device: Device, target: Target) -> Image {
        Image { device, target, variables: Vec::new() }
    }

    /// The symbol, if the host can reach it.
    fn if_simulated(&self, symbol: Symbol) -> Expr {
        if self.device == Device::Simulated { Expr::Symbol(symbol) } else { Expr::null() }
    }

    /// Gives a kernel a name that no other object's has, and its descriptor.
    pub(super) fn describe(
        &self,
        module: &mut Module,
        kernel: &mut Function,
        at: &Location,
        synchronises: bool,
    ) -> Expr {
        let mut hasher = rustc_hash::FxHasher::default();
        at.file.hash(&mut hasher);
        kernel.symbol = format!("{}.{:08x}", kernel.symbol, hasher.finish() as u32).into();
        let (name, site) = (c_string(module, &kernel.symbol), site(module, at));
        table(
            module,
            vec![name, site, self.if_simulated(kernel.symbol.clone()), Expr::i64(synchronises.into()), Expr::null()],
        )
    }

    /// Completes a module of the outlined stage.
    pub fn finish(self, module: &mut Module, managed: bool) {
        library::link(module);
        let mut is_needed = module.functions.iter().any(|it| it.side != Side::Host || it.symbol == "main");
        let mut check = Exprs(|expr: &Expr| {
            is_needed |= matches!(expr, Expr::Symbol(it) if it.starts_with("oxf_acc_") || it.starts_with("acc_"))
        });
        module.functions.iter().for_each(|function| check.function(function));
        if is_needed || !self.variables.is_empty() {
            self.register(module, managed);
        }
        if self.device == Device::Simulated {
            simulate::run_on_host(module, managed);
        }
    }

    fn register(&self, module: &mut Module, managed: bool) {
        let mut rows = Vec::new();
        for (symbol, size) in &self.variables {
            let name = c_string(module, &on_device(symbol));
            rows.extend([Expr::Symbol(symbol.clone()), Expr::size(*size), name, self.if_simulated(on_device(symbol))]);
        }
        if module.globals.iter().any(|global| global.symbol == LOG) {
            let name = c_string(module, LOG);
            rows.extend([Expr::null(), Expr::i64(8), name, self.if_simulated(LOG.into())]);
        }
        let count = Expr::size(rows.len() as u64 / 4);
        let variables = table(module, rows);
        let (kind, ptx) = if self.device == Device::Gpu {
            (image_flag::CUDA, Expr::symbol(PTX))
        } else {
            (image_flag::SIMULATED, Expr::null())
        };
        let flags = kind | if self.target == Target::Multicore { image_flag::HOST_TOO } else { 0 };
        let flags = flags | if managed { image_flag::MANAGED } else { 0 };
        let has_data = module.functions.iter().any(|function| function.symbol == MODULE_DATA);
        let data = if has_data { Expr::symbol(MODULE_DATA) } else { Expr::null() };
        let image = table(module, vec![Expr::i64(IMAGE_VERSION), Expr::i64(flags), ptx, variables, count, data]);
        let body = vec![Stmt::call("oxf_gpu_register", vec![image], Returned::Nothing)];
        at_startup(module, ".register", body);
    }
}
