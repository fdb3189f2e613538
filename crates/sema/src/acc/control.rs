//! The `init`, `shutdown` and `set` directives (2.14).

use oxfort_syntax::ast::{AccKind, ClauseKind};

use super::clauses::{Selection, check_device_name, device_names};
use super::operands;
use crate::Cx;
use crate::tree::acc::device_type::{CURRENT, DEFAULT, HOST, MULTICORE, NVIDIA};
use crate::tree::acc::{Control, ControlKind};

pub fn directive(cx: &mut Cx, selection: &Selection) -> Control {
    let clauses = &selection.active;
    let kind = match clauses.directive.kind {
        AccKind::Init => ControlKind::Init,
        AccKind::Shutdown => ControlKind::Shutdown,
        _ => ControlKind::Set,
    };
    let names: Vec<_> = clauses.iter().flat_map(device_names).collect();
    if let (ControlKind::Set, [_, extra, ..]) = (kind, &names[..]) {
        cx.diagnostics.push(error!(extra.span, "`set` takes one device type"));
    }
    let mut device_types = Vec::new();
    for name in &names {
        check_device_name(cx, name);
        match name.name.as_str() {
            "default" | "*" => device_types.push(DEFAULT),
            "host" => device_types.push(HOST),
            "multicore" => device_types.push(MULTICORE),
            "nvidia" if cx.options.acc_nvidia => device_types.push(NVIDIA),
            "nvidia" | "radeon" => cx.warn(
                name.span,
                format!("the program is not built for `{}` devices, so this has no effect", name.name),
            ),
            _ => {}
        }
    }
    if names.is_empty() && (kind != ControlKind::Set || clauses.has(ClauseKind::DeviceNum)) {
        device_types.push(CURRENT);
    }
    Control {
        kind,
        condition: operands::condition(cx, clauses, ClauseKind::If),
        device_types,
        device_num: operands::integer(cx, clauses, ClauseKind::DeviceNum),
        default_async: operands::integer(cx, clauses, ClauseKind::DefaultAsync),
    }
}
