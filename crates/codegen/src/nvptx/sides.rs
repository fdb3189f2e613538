//! Splits a module into the host's side and the device's.

use oxfort_ir::visit::{Exprs, Vars, Visit};
use oxfort_ir::{Content, Expr, Global, Linkage, Module, Piece, Side, Space, Storage, Symbol, Type, VarId};
use rustc_hash::FxHashSet;

use super::Ptx;

/// The global that an object's image points to.
const PTX: &str = ".ptx";

fn without_code(module: &Module) -> Module {
    Module {
        stage: module.stage,
        vars: module.vars.clone(),
        labels: module.labels,
        resident: module.resident.clone(),
        ..Module::default()
    }
}

/// Device code, its data, and copies of the host's constants that it names.
pub fn device(module: &Module) -> Module {
    let mut device = without_code(module);
    device.functions.extend(module.functions.iter().filter(|function| function.side != Side::Host).cloned());
    let mut named: FxHashSet<Symbol> = FxHashSet::default();
    for function in &device.functions {
        Exprs(|expr: &Expr| named.extend(if let Expr::Symbol(name) = expr { Some(name.clone()) } else { None }))
            .function(function);
        Vars(|var: VarId| {
            if let Storage::Static(name, _) = &module.vars[var].storage {
                named.insert(name.clone());
            }
        })
        .function(function);
    }
    let is_plain = |global: &Global| global.pieces.iter().all(|piece| matches!(piece.content, Content::Bytes(_)));
    for global in &module.globals {
        if global.space != Space::Host {
            device.globals.push(global.clone());
        } else if global.constant && is_plain(global) && named.contains(&global.symbol) {
            device.globals.push(Global { linkage: Linkage::Private, ..global.clone() });
        }
    }
    device
}

fn constant(symbol: Symbol, linkage: Linkage, size: u64, pieces: Vec<Piece>) -> Global {
    Global { symbol, linkage, space: Space::Host, constant: true, size, align: Type::Ptr.align(), pieces }
}

/// Host code and its data, and the texts. A NUL ends each of those, and an empty one ends the list.
///
/// Each symbol that the device's side exports gets a namesake on the host, and the texts are followed by the addresses
/// of the namesakes that they import. So the host's linker finds the archive members that device code needs, and
/// reports what nothing defines.
pub fn host(module: &Module, texts: &[Ptx]) -> Module {
    let mut host = without_code(module);
    host.functions.extend(module.functions.iter().filter(|function| function.side == Side::Host).cloned());
    host.globals.extend(module.globals.iter().filter(|global| global.space == Space::Host).cloned());

    let functions = module.functions.iter().filter(|it| it.side == Side::Device).map(|it| (&it.symbol, it.linkage));
    let data = module.globals.iter().filter(|it| it.space == Space::Device).map(|it| (&it.symbol, it.linkage));
    for (symbol, linkage) in functions.chain(data) {
        match linkage {
            Linkage::Public => host.globals.push(constant(symbol.clone(), linkage, 1, Vec::new())),
            // Unlike a merged one, a common symbol stays where nothing in its object uses it.
            Linkage::Merged | Linkage::Common => host
                .globals
                .push(Global { constant: false, ..constant(symbol.clone(), Linkage::Common, 1, Vec::new()) }),
            Linkage::Private | Linkage::Startup | Linkage::Stretch => {}
        }
    }

    let mut bytes: Vec<u8> = texts.iter().flat_map(|ptx| ptx.text.iter().copied().chain([0])).collect();
    bytes.resize((bytes.len() + 1).next_multiple_of(Type::Ptr.size() as usize), 0);
    let imports = texts.first().into_iter().flat_map(|ptx| &ptx.imports).map(|name| Content::Address(name.into(), 0));
    let (mut pieces, mut size) = (Vec::new(), 0);
    for content in [Content::Bytes(bytes.into())].into_iter().chain(imports) {
        let offset = size;
        size += content.size();
        pieces.push(Piece { offset, repeat: 1, content });
    }
    host.globals.push(constant(PTX.into(), Linkage::Private, size, pieces));
    host
}
