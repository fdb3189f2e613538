//! The back end for GPUs, real and simulated.
//!
//! A gang is a block of threads, a worker is a warp, and a vector lane is a thread. Each region keeps its host version,
//! for when its condition is false or the host is the current device.

pub mod calls;
mod capture;
pub mod data;
mod geometry;
mod image;
mod kernels;
mod launch;
mod levels;
mod library;
mod log;
mod mapping;
mod routines;
pub mod separate;
mod simulate;
mod strings;
mod team;

use oxfort_io_common::gpu::WARP;
use oxfort_ir::acc::{Compute, ComputeKind};
use oxfort_ir::{Block, Expr, Module, Stmt, Type};
use oxfort_passes::analysis::Facts;
use oxfort_passes::duplicate;
use oxfort_passes::frame::Ties;
use oxfort_source::Diagnostic;

pub use self::image::Image;
use self::launch::Launcher;
pub use self::library::{is_built_in, is_host_shortcut, strings_read};
use self::mapping::Mapping;
pub use self::mapping::moved;
pub use self::routines::shared_statics;
use crate::launch::{call_value, profiled};
use crate::{Device, Target};

/// Adds the device's side to the module, and leaves the host's regions to the host's back end.
pub fn outline(module: &mut Module, device: Device, target: Target, diagnostics: &mut Vec<Diagnostic>) -> Image {
    let (facts, ties) = (Facts::of(module), Ties::of(module.functions.iter().map(|function| &function.body)));
    let mut image = Image::new(device, target);
    let first_kernel = module.functions.len();
    module.change_bodies(|module, host, mut body| {
        let mut launcher = Launcher { facts: &facts, ties: &ties, host, image: &mut image, diagnostics };
        // A device runs routines as they are written, so those keep their bodies until they have been copied.
        if module.functions[host].routine.is_none() {
            offload(module, &mut body, &mut |module, _, region| on_device(module, &mut launcher, region));
        }
        body
    });
    routines::copy_to_device(module, &facts, first_kernel, &mut image, diagnostics);
    image
}

/// Turns data directives into calls, and gives each region the version that `on_device` makes beside the host's.
/// That gets the region, and a copy with variables of its own.
pub fn offload(
    module: &mut Module,
    block: &mut Block,
    on_device: &mut impl FnMut(&mut Module, &Compute, Compute) -> Block,
) {
    for mut stmt in std::mem::take(block) {
        if !matches!(stmt, Stmt::Compute(_)) {
            stmt.blocks_mut().for_each(|inner| offload(module, inner, on_device));
        }
        match stmt {
            Stmt::Data(data) => data::directive(module, *data, block),
            Stmt::Compute(ref region) => {
                let Some(Stmt::Compute(copy)) = duplicate(module, &vec![stmt.clone()]).pop() else {
                    unreachable!("a copy of a region is a region")
                };
                let is_current = call_value(module, "oxf_acc_is_offloading", Vec::new(), Type::I32, block);
                let condition = region.condition.clone().unwrap_or(Expr::bool(true)) & is_current.convert(Type::Bool);
                let then = on_device(module, region, *copy);
                block.push(Stmt::If { condition, then, otherwise: vec![stmt] });
            }
            other => block.push(other),
        }
    }
}

fn on_device(module: &mut Module, launcher: &mut Launcher, mut region: Compute) -> Block {
    let (mut body, at) = (Block::new(), region.at.clone());
    let is_split = region.kind == ComputeKind::Kernels;
    let unknown = is_split.then(|| kernels::split(module, launcher.facts, &mut region, &mut body));
    let mapped = data::enter(module, &region.data, &region.queueing, &at, &mut body);
    let mut mapping = Mapping::new(&region.data, mapped.deltas, mapped.queue);
    if let Some(unknown) = unknown {
        mapping.unknown = unknown;
        launcher.sequence(module, &mut mapping, &mut region.body);
        body.push(Stmt::Scope { body: region.body, cleanup: Block::new() });
    } else {
        launcher.launch(module, &mut mapping, region, &mut body);
    }
    body.extend(mapped.exit);
    profiled(module, &at, body).into()
}
