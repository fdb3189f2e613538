//! Input and output statements, as the series of calls that `oxfort_runtime::io::api` describes.

mod items;
mod namelist;

use oxfort_io_common::{Category, IOSTAT_END, IOSTAT_EOR, flags};
use oxfort_ir::{self as ir, Expr};
use oxfort_sema::tree::io::{Format, IoStmt, Operand, Specifier, Statement};
use oxfort_sema::tree::{self, Callee, InterfaceId, Type};

use crate::context::Cx;
use crate::derived::table::{self, Table};
use crate::element::Element;
use crate::view::View;
use crate::{call, designator, expr, memory, receiver};

/// The library's record of the statement under way.
struct Handle(Expr);

impl Handle {
    fn call(&self, cx: &mut Cx, function: &str, args: impl IntoIterator<Item = Expr>) {
        cx.ir.call(function, self.with(args));
    }

    /// Calls a function that gives the IOSTAT value so far.
    fn status(&self, cx: &mut Cx, function: &str, args: impl IntoIterator<Item = Expr>) -> Expr {
        cx.ir.call_value(function, self.with(args), ir::Type::I32)
    }

    fn with(&self, args: impl IntoIterator<Item = Expr>) -> Vec<Expr> {
        std::iter::once(self.0.clone()).chain(args).collect()
    }

    /// Gives a specifier the bytes of a contiguous view.
    fn give(&self, cx: &mut Cx, specifier: Specifier, view: &View) {
        self.call(cx, "oxf_io_address", [Expr::i32(specifier as i32), view.address(), view.bytes()]);
    }
}

pub fn statement(cx: &mut Cx, io: &IoStmt) {
    let [file, line] = cx.file_and_line();
    let args = vec![Expr::i32(io.statement as i32), Expr::i32(flags(io).cast_signed()), file, line];
    let handle = Handle(cx.ir.call_value("oxf_io_begin", args, ir::Type::Ptr));
    for (specifier, value) in &io.specifiers {
        give_specifier(cx, &handle, io.statement, *specifier, value);
    }
    if let Some(file) = &io.internal_file {
        give_internal_file(cx, &handle, io.statement, file);
    }
    give_format(cx, &handle, &io.format);
    items::transfer(cx, &handle, io);
    let status = handle.status(cx, "oxf_io_end", []);
    for &(specifier, label) in &io.branches {
        let is = |value| status.clone().equals(Expr::i32(value));
        let condition = match specifier {
            Specifier::End => is(IOSTAT_END),
            Specifier::Eor => is(IOSTAT_EOR),
            _ => !(is(0) | is(IOSTAT_END) | is(IOSTAT_EOR)),
        };
        cx.when(condition, |cx| cx.goto(label));
    }
}

fn flags(io: &IoStmt) -> u32 {
    let branch = |&(specifier, _): &(Specifier, _)| match specifier {
        Specifier::End => flags::END,
        Specifier::Eor => flags::EOR,
        _ => flags::ERR,
    };
    let list_directed = if matches!(io.format, Format::ListDirected) { flags::LIST_DIRECTED } else { 0 };
    io.branches.iter().map(branch).fold(list_directed, |all, flag| all | flag)
}

fn give_specifier(cx: &mut Cx, handle: &Handle, statement: Statement, specifier: Specifier, value: &tree::Expr) {
    if specifier.operand(statement) == Some(Operand::Integer) {
        let value = expr::index(cx, value);
        handle.call(cx, "oxf_io_integer", [Expr::i32(specifier as i32), value]);
    } else {
        let room = if specifier == Specifier::Iomsg { receiver::message(cx, value) } else { None };
        let view = room.map_or_else(|| designator::view(cx, value), |(room, _)| room);
        handle.give(cx, specifier, &view);
    }
}

fn give_internal_file(cx: &mut Cx, handle: &Handle, statement: Statement, file: &tree::Expr) {
    let (is_defined, kind) = (statement == Statement::Write, file.ty.kind().unwrap_or(1));
    let give_records = |cx: &mut Cx| {
        let view = contiguous(cx, file, is_defined);
        handle.call(cx, "oxf_io_internal", [view.address(), Expr::i32(kind.into()), view.length(), view.count()]);
    };
    let Some(adapts) = is_defined.then(|| receiver::adapts(cx, file)).flatten() else { return give_records(cx) };
    let slot = receiver::record(cx, file, kind);
    cx.if_else(adapts, |cx| handle.call(cx, "oxf_io_new_record", [slot, Expr::i32(kind.into())]), give_records);
}

/// The bytes from an element of a numeric array to the array's end.
fn rest_of_array(cx: &mut Cx, element: &tree::Expr) -> Option<View> {
    let mut array = element.as_designator().filter(|_| element.is_scalar() && !element.ty.is_character())?.clone();
    array.parts.pop();
    let array = designator::view(cx, &tree::Expr { kind: tree::ExprKind::Designator(array), ..element.clone() });
    let first = designator::view(cx, element);
    let skipped = first.address().convert(ir::Type::I64) - array.address().convert(ir::Type::I64);
    Some(View::string(1, first.place(), array.bytes() - skipped))
}

fn give_format(cx: &mut Cx, handle: &Handle, format: &Format) {
    match format {
        Format::None | Format::ListDirected => {}
        Format::Text(text) => {
            let view = rest_of_array(cx, text).unwrap_or_else(|| contiguous(cx, text, false));
            handle.give(cx, Specifier::Fmt, &view);
        }
        Format::Assigned { variable, formats } => {
            let value = expr::index(cx, variable);
            let case = |(label, text): &'_ (i64, tree::Expr)| ir::Case {
                ranges: vec![((*label).into(), (*label).into())],
                body: cx.block(|cx| {
                    let view = expr::string(cx, text);
                    handle.give(cx, Specifier::Fmt, &view);
                }),
            };
            let cases = formats.iter().map(case).collect();
            let default = cx.block(|cx| cx.fail("the format variable has not been ASSIGNed a FORMAT label", &[]));
            cx.ir.emit(ir::Stmt::Switch { value, cases, default });
        }
        Format::Namelist { name, members } => namelist::describe(cx, handle, name, members),
    }
}

/// A value in contiguous memory or, if the statement defines it, a variable there.
fn contiguous(cx: &mut Cx, source: &tree::Expr, is_defined: bool) -> View {
    if is_defined {
        let view = designator::view(cx, source);
        memory::contiguous_variable(cx, &view)
    } else {
        let value = expr::value(cx, source);
        memory::contiguous(cx, &value)
    }
}

/// The library's codes for a type and its kind.
fn type_codes(ty: Type) -> [Expr; 2] {
    let category = match ty {
        Type::Enum(_) => return type_codes(Type::ORDINAL),
        Type::Integer(_) => Category::Integer,
        Type::Real(_) => Category::Real,
        Type::Complex(_) => Category::Complex,
        Type::Logical(_) => Category::Logical,
        Type::Character(_) => Category::Character,
        _ => Category::Derived,
    };
    [Expr::i32(category as i32), Expr::i32(ty.kind().unwrap_or(0).into())]
}

/// The address of a defined I/O procedure, and the table that goes with its object if it takes a polymorphic one.
fn defined_procedure(cx: &mut Cx, callee: &Callee, interface: InterfaceId, element: &Element) -> [Expr; 2] {
    let program = cx.program;
    let object = program[interface].dummies.first().copied().flatten();
    let is_polymorphic = object.is_some_and(|object| program.object(object).ty.is_polymorphic());
    let table = if is_polymorphic { table::of_element(cx, element) } else { Expr::null() };
    let address = match callee {
        Callee::Direct(procedure) => call::address(cx, *procedure),
        Callee::Indirect(pointer) => expr::number(cx, pointer),
        Callee::Binding { slot, .. } => Table(table::of_element(cx, element)).binding(*slot),
    };
    [address, table]
}
