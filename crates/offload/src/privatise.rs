//! Turns `private` and `firstprivate` clauses into declarations. A copy belongs to the block that declares it: to the
//! gang in a region's body, and to the iteration in a loop's.

use oxfort_ir::acc::{LoopMode, Private};
use oxfort_ir::visit::{Rename, Visit, VisitMut, rewrite};
use oxfort_ir::{
    Alias, Block, Expr, Location, Loop, Module, Place, Returned, Stmt, Storage, Type, Var, VarId, VarType,
};
use oxfort_passes::analysis::Facts;
use oxfort_passes::analysis::scalars::{self, VarSet};

use crate::launch::c_string;
use crate::nest;

/// Gives the copies that the program leaves without a value, and that it may read.
pub fn all(module: &mut Module) -> VarSet {
    let mut unset = VarSet::new();
    module.change_bodies(|module, _, mut body| {
        rewrite(&mut body, &mut |mut stmt, out| {
            match &mut stmt {
                Stmt::Compute(region) => {
                    let privates = std::mem::take(&mut region.privates);
                    declare(module, &privates, &region.at, &mut region.body, &mut unset);
                }
                Stmt::Loop(counted) => {
                    let Some(directive) = &mut counted.directive else { return out.push(stmt) };
                    let (mut privates, at) = (std::mem::take(&mut directive.privates), directive.at.clone());
                    if directive.mode == LoopMode::Seq && !privates.is_empty() {
                        // Its iterations run in order, so one may use what another left.
                        let mut body = vec![stmt];
                        declare(module, &privates, &at, &mut body, &mut unset);
                        return out.push(Stmt::Scope { body, cleanup: Block::new() });
                    }
                    let depth = directive.depth;
                    let body = iteration(counted, depth, &mut privates);
                    declare(module, &privates, &at, body, &mut unset);
                }
                _ => {}
            }
            out.push(stmt);
        });
        body
    });
    unset
}

/// The body of the innermost associated loop. The loops' indices, which are private anyway, leave `privates`.
fn iteration<'a>(counted: &'a mut Loop, depth: u32, privates: &mut Vec<Private>) -> &'a mut Block {
    privates.retain(|private| private.place != Place::Var(counted.index));
    if depth > 1 && nest::associated(counted).is_some() {
        return iteration(nest::associated(counted).expect("it was just found"), depth - 1, privates);
    }
    &mut counted.body
}

fn declare(module: &mut Module, privates: &[Private], at: &Location, body: &mut Block, unset: &mut VarSet) {
    if privates.is_empty() {
        return;
    }
    let scalar = |private: &Private| private.place.root().filter(|&var| is_scalar(module, &private.place, var));
    let named: VarSet = privates.iter().filter_map(scalar).collect();
    let exposed = scalars::exposed(body, &named);
    let usage = scalars::usage(Facts::default().with(&module.vars), body);
    let (mut start, mut cleanup) = (Block::new(), Block::new());
    for private in privates {
        match (private.place.root().filter(|var| named.contains(var)), &private.owns) {
            (Some(original), _) => {
                let Some(usage) = usage.get(&original) else { continue };
                let copy = scalar_copy(module, original, usage.addressed);
                start.push(Stmt::Declare(copy));
                if exposed.contains(&original) {
                    start.push(Stmt::Store(copy.into(), module.get(original)));
                    unset.extend((!private.initialised).then_some(copy));
                }
                redirect(body, &private.place, copy);
            }
            (None, Some(owns)) => cleanup.extend(allocatable(module, private, (owns, at), body, &mut start, unset)),
            (None, None) => {
                let copy = storage(module, private, &mut start);
                unset.extend((!private.initialised).then_some(copy));
                redirect(body, &private.place, copy);
            }
        }
    }
    if cleanup.is_empty() {
        start.append(body);
    } else {
        start.push(Stmt::Scope { body: std::mem::take(body), cleanup });
    }
    *body = start;
}

fn is_scalar(module: &Module, place: &Place, root: VarId) -> bool {
    *place == Place::Var(root) && module.vars[root].scalar().is_some()
}

/// An automatic twin of a scalar variable, still to be declared.
pub fn scalar_copy(module: &mut Module, original: VarId, is_addressed: bool) -> VarId {
    let original = &module.vars[original];
    let alias = if is_addressed { original.alias } else { Alias::Distinct };
    module.vars.push(Var { storage: Storage::Automatic, alias, ..original.clone() })
}

/// A reference variable that is to stand for `place`.
pub fn stand_in(module: &mut Module, place: &Place) -> VarId {
    let root = place.root().map(|var| &module.vars[var]);
    let alias = root.map_or(Alias::Target, |var| var.alias);
    let name = root.map_or("", |var| &var.name);
    module.vars.push(Var { alias, ..Var::new(name, VarType::Unsized, Storage::Reference) })
}

/// The byte that lies `offset` bytes from `place`.
pub fn shifted(place: Place, offset: Expr) -> Place {
    if offset.as_int() == Some(0) { place } else { place.nth(offset, Expr::i64(1)) }
}

/// Declares a copy of the storage, and gives the variable that stands for the private's place.
fn storage(module: &mut Module, private: &Private, out: &mut Block) -> VarId {
    let copy = stand_in(module, &private.place);
    out.push(Stmt::Temporary(copy, private.bytes.clone()));
    if private.initialised {
        let from = shifted(private.place.clone(), private.offset.clone());
        out.push(Stmt::Copy { to: copy.into(), from, bytes: private.bytes.clone() });
    }
    if private.offset.as_int() == Some(0) {
        return copy;
    }
    let whole = stand_in(module, &private.place);
    out.push(Stmt::Bind(whole, shifted(copy.into(), -private.offset.clone()).address()));
    whole
}

/// Makes each place in `block` that starts with `place` start with `copy` instead.
pub fn redirect(block: &mut Block, place: &Place, copy: VarId) {
    match *place {
        Place::Var(original) => Rename(|var| if var == original { copy } else { var }).block(block),
        _ => Redirect { place, copy }.block(block),
    }
}

struct Redirect<'a> {
    place: &'a Place,
    copy: VarId,
}

impl VisitMut for Redirect<'_> {
    fn place(&mut self, place: &mut Place) {
        if place == self.place { *place = self.copy.into() } else { self.walk_place(place) }
    }

    /// The address that an allocatable or a pointer holds must be the copy's too.
    fn expr(&mut self, expr: &mut Expr) {
        let is_address = match (self.place, &*expr) {
            (Place::Owned(holder), Expr::Load(Type::Ptr, loaded)) => holder == loaded,
            (Place::Pointee(address), _) => **address == *expr,
            _ => false,
        };
        if is_address {
            *expr = expr.clone().is_null().select(Expr::null(), Place::Var(self.copy).address());
        } else {
            self.walk_expr(expr);
        }
    }
}

/// Finds out how some code uses the holder of an allocatable.
struct HolderUse<'a> {
    holder: &'a Place,
    /// The holder's data, as the code names it.
    data: Option<Place>,
    may_change: bool,
}

impl HolderUse<'_> {
    fn overlaps(&self, place: &Place) -> bool {
        let whole =
            |place: &'_ Place| if let Place::Field(whole, _) = place { (**whole).clone() } else { place.clone() };
        whole(place) == whole(self.holder)
    }
}

impl Visit for HolderUse<'_> {
    fn expr(&mut self, expr: &Expr) {
        self.may_change |= matches!(expr, Expr::Address(place) if self.overlaps(place));
        self.walk_expr(expr);
    }

    fn place(&mut self, place: &Place) {
        if matches!(place, Place::Owned(holder) if **holder == *self.holder || **holder == self.holder.clone().field(0))
        {
            self.data = Some(place.clone());
        }
        self.walk_place(place);
    }

    fn source(&mut self, place: &Place) {
        self.target(place);
    }

    fn target(&mut self, place: &Place) {
        self.may_change |= self.overlaps(place);
        self.place(place);
    }
}

/// Gives the clean-up. Where the allocation status cannot change, only the data needs a copy.
fn allocatable(
    module: &mut Module,
    private: &Private,
    (owns, at): (&Expr, &Location),
    body: &mut Block,
    out: &mut Block,
    unset: &mut VarSet,
) -> Block {
    let mut uses = HolderUse { holder: &private.place, data: None, may_change: false };
    uses.block(body);
    let original = private.place.clone().field(0).load(Type::Ptr);
    let is_allocated = !original.clone().is_null();
    if let (Some(place), false) = (uses.data, uses.may_change) {
        let bytes = is_allocated.select(owns.clone(), Expr::i64(0));
        let data = Private { place, offset: Expr::i64(0), bytes, owns: None, initialised: private.initialised };
        let copy = storage(module, &data, out);
        unset.extend((!private.initialised).then_some(copy));
        redirect(body, &data.place, copy);
        return Block::new();
    }
    let copy = storage(module, &Private { initialised: true, ..private.clone() }, out);
    redirect(body, &private.place, copy);
    let address = Place::Var(copy).field(0);
    let message = format!("cannot allocate {{}} bytes for '{}'", module.vars[copy].name);
    let place = [c_string(module, &at.file), Expr::i32(at.line as i32)];
    let args = place.into_iter().chain([c_string(module, &message), owns.clone(), Expr::i64(0), Expr::i64(0)]);
    let stop = vec![Stmt::call("oxf_runtime_error_values", args.collect(), Returned::Nothing), Stmt::Unreachable];
    let mut allocate = vec![
        Stmt::call("oxf_allocate", vec![owns.clone().max(Expr::i64(1))], Returned::Value(Type::Ptr, address.clone())),
        Stmt::when(address.clone().load(Type::Ptr).is_null(), stop),
    ];
    if private.initialised {
        allocate.push(Stmt::Copy { to: address.clone().owned(), from: original.deref(), bytes: owns.clone() });
    }
    out.push(Stmt::when(is_allocated, allocate));
    vec![Stmt::call("free", vec![address.load(Type::Ptr)], Returned::Nothing)]
}
