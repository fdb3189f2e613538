//! The table that stands for a type at run time. The linker keeps one for each type, so its address names the type.

use oxfort_ir::{self as ir, Content, Expr, Global, Linkage, Piece, Stmt};
use oxfort_sema::tree::Type;

use crate::c_type;
use crate::context::Cx;
use crate::element::Element;

const SIZE: u64 = 0;
const PARENT: u64 = 8;
const C_TYPE: u64 = 16;
const HAS_LENGTHS: u64 = 24;
const ROUTINES: u64 = 32;
const BINDINGS: u64 = ROUTINES + 8 * Routine::ALL.len() as u64;

/// The routines in a table. Each is null where it would do nothing.
#[derive(Clone, Copy)]
pub enum Routine {
    Initialize,
    Duplicate,
    Destroy,
    DestroyArray,
}

impl Routine {
    const ALL: [Routine; 4] = [Routine::Initialize, Routine::Duplicate, Routine::Destroy, Routine::DestroyArray];
}

/// The table at an address.
pub struct Table(pub Expr);

impl Table {
    fn read(self, offset: u64, ty: ir::Type) -> Expr {
        self.0.deref().field(offset).load(ty)
    }

    /// Bytes in a value; for a character type, in one character.
    pub fn size(self) -> Expr {
        self.read(SIZE, ir::Type::I64)
    }

    pub fn c_type(self) -> Expr {
        self.read(C_TYPE, ir::Type::I64)
    }

    /// Whether the type has LEN parameters.
    pub fn has_lengths(self) -> Expr {
        Expr::i64(0).lt(self.read(HAS_LENGTHS, ir::Type::I64))
    }

    pub fn routine(self, routine: Routine) -> Expr {
        self.read(ROUTINES + 8 * routine as u64, ir::Type::Ptr)
    }

    /// The procedure that is bound in a slot.
    pub fn binding(self, slot: usize) -> Expr {
        self.read(BINDINGS + 8 * slot as u64, ir::Type::Ptr)
    }
}

/// The address of the table of a type, or of a polymorphic type's declared type.
pub fn of_type(cx: &mut Cx, ty: Type) -> Expr {
    let program = cx.program;
    let symbol: ir::Symbol = match (ty.derived(), ty.class()) {
        (Some(id), _) => format!("{}.table", program[id].link_name),
        (None, Some(class)) => format!("oxf.{class:?}{}.table", ty.kind().unwrap_or(0)).to_lowercase(),
        (None, None) if let Type::Enum(id) = ty => format!("{}.table", program[id].link_name),
        (None, None) => "oxf.untyped.table".to_owned(),
    }
    .into();
    if !cx.generated.insert(symbol.clone()) {
        return Expr::Symbol(symbol);
    }
    let word = |value: u64| Content::Bytes(value.to_le_bytes().into());
    let mut contents = vec![(SIZE, word(program.type_layout(ty).size))];
    let mut size = BINDINGS;
    let mut addresses = Vec::new();
    if let Some(id) = ty.derived() {
        addresses.extend(program[id].parent.map(|parent| (PARENT, of_type(cx, Type::Derived(parent)))));
        for routine in Routine::ALL {
            let offset = ROUTINES + 8 * routine as u64;
            addresses.extend(super::routine_of(cx, id, routine).map(|symbol| (offset, Expr::Symbol(symbol))));
        }
        for binding in &program[id].bindings {
            addresses.extend(binding.procedure.map(|procedure| (size, crate::call::address(cx, procedure))));
            size += 8;
        }
    }
    contents.push((HAS_LENGTHS, word(u64::from(!program.length_parameters(ty).is_empty()))));
    contents.push((C_TYPE, word(c_type::of_type(program, ty.declared()) as u64)));
    for (offset, address) in addresses {
        if let Expr::Symbol(symbol) = address {
            contents.push((offset, Content::Address(symbol, 0)));
        }
    }
    contents.sort_by_key(|(offset, _)| *offset);
    let pieces = contents.into_iter().map(|(offset, content)| Piece { offset, repeat: 1, content }).collect();
    let table = Global {
        symbol: symbol.clone(),
        linkage: Linkage::Merged,
        space: oxfort_ir::Space::Host,
        constant: true,
        size,
        align: 8,
        pieces,
    };
    cx.ir.module.globals.push(table);
    Expr::Symbol(symbol)
}

/// The address of the dynamic type's table.
pub fn of_element(cx: &mut Cx, element: &Element) -> Expr {
    element.table.clone().unwrap_or_else(|| of_type(cx, element.ty))
}

/// A type that is safe to inquire about, for an object that does not exist.
pub fn stand_in(cx: &mut Cx, ty: Type) -> Element {
    if !ty.is_polymorphic() {
        return Element::of(cx.program, ty, None);
    }
    Element::polymorphic(ty, of_type(cx, ty), (ty == Type::Unlimited).then(|| Expr::i64(1)))
}

/// Whether the type of `table`, which may be null, is that of `ancestor` or an extension of it.
pub fn extends(cx: &mut Cx, table: Expr, ancestor: Expr) -> Expr {
    let (current, ancestor) = (cx.ir.mutable(table), cx.ir.fix(ancestor));
    let (table, done) = (cx.ir.get(current), cx.ir.module.label());
    let climb = cx.block(|cx| {
        cx.when(table.clone().is_null() | table.clone().equals(ancestor), |cx| cx.ir.emit(Stmt::Goto(done)));
        cx.ir.store(current, Table(table.clone()).read(PARENT, ir::Type::Ptr));
    });
    cx.ir.emit(Stmt::Repeat(climb));
    cx.ir.emit(Stmt::Label(done));
    !table.is_null()
}
