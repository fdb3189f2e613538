//! Initial values as runs of bytes, so that a big array costs no more than its source text.

use std::collections::BTreeMap;

use crate::constant::Constant;
use crate::tree::{Expr, ExprKind, Initializer, Object, Program, Run, RunData, Traits, Type};

/// Neighbouring values are joined into runs of up to this many bytes, which keeps it cheap to cut one.
const CHUNK: u64 = 4096;

/// The initial contents of some storage. Where two values overlap, the later one counts.
#[derive(Clone, Default)]
pub struct Image {
    /// By offset, each with its size.
    runs: BTreeMap<u64, (Run, u64)>,
}

impl Image {
    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// The size of the runs that are not all zero.
    pub fn nonzero_bytes(&self) -> u64 {
        self.runs.values().filter(|(run, _)| !is_zero(run)).map(|(_, size)| size).sum()
    }

    pub fn put_bytes(&mut self, offset: u64, repeat: u64, bytes: Vec<u8>) {
        let size = repeat * bytes.len() as u64;
        self.put(Run { offset, repeat, data: RunData::Bytes(bytes) }, size);
    }

    fn put(&mut self, run: Run, size: u64) {
        if size == 0 {
            return;
        }
        let (start, end) = (run.offset, run.offset + size);
        self.cut(start);
        self.cut(end);
        while let Some((&offset, _)) = self.runs.range(start..end).next() {
            self.runs.remove(&offset);
        }
        if let Some((_, (Run { offset, repeat: 1, data: RunData::Bytes(last) }, last_size))) =
            self.runs.range_mut(..start).next_back()
            && let RunData::Bytes(bytes) = &run.data
            && *offset + *last_size == start
            && *last_size + size <= CHUNK
            && (run.repeat == 1 || size <= 64)
        {
            last.extend(bytes.iter().cycle().take(size as usize));
            *last_size += size;
            return;
        }
        self.runs.insert(start, (run, size));
    }

    /// Splits the run of bytes that `at` lies inside.
    fn cut(&mut self, at: u64) {
        let Some((&start, (Run { data: RunData::Bytes(bytes), repeat, .. }, size))) = self.runs.range(..at).next_back()
        else {
            return;
        };
        if start + size <= at {
            return;
        }
        let (bytes, repeat, width) = (bytes.clone(), *repeat, bytes.len() as u64);
        let (whole, within) = ((at - start) / width, ((at - start) % width) as usize);
        let pieces =
            [(whole, &bytes[..]), (1, &bytes[..within]), (1, &bytes[within..]), (repeat - whole - 1, &bytes[..])];
        let mut offset = start;
        for (repeat, bytes) in pieces.into_iter().filter(|(repeat, bytes)| *repeat > 0 && !bytes.is_empty()) {
            let size = repeat * bytes.len() as u64;
            self.runs.insert(offset, (Run { offset, repeat, data: RunData::Bytes(bytes.to_vec()) }, size));
            offset += size;
        }
    }

    /// Whether the two give some byte different values.
    pub fn disagrees_with(&self, other: &Image) -> bool {
        other.runs.values().any(|(theirs, size)| {
            let (start, end) = (theirs.offset, theirs.offset + size);
            let overlapping = self.runs.range(..end).rev().take_while(|(offset, (_, size))| *offset + size > start);
            overlapping.into_iter().any(|(_, (ours, size))| {
                let shared = start.max(ours.offset)..end.min(ours.offset + size);
                shared.into_iter().any(|at| byte_at(ours, at) != byte_at(theirs, at))
            })
        })
    }

    /// Writes `other` at an offset.
    pub fn overlay(&mut self, offset: u64, other: &Image) {
        for (run, size) in other.runs.values() {
            self.put(Run { offset: offset + run.offset, ..run.clone() }, *size);
        }
    }

    /// Writes `count` copies of an element of `size` bytes.
    fn repeat(&mut self, offset: u64, count: u64, element: &Image, size: u64) {
        if element.is_empty() {
            return;
        }
        match element.flattened(size).filter(|_| count > 1) {
            Some(bytes) => self.put_bytes(offset, count, bytes),
            None => (0..count).for_each(|index| self.overlay(offset + index * size, element)),
        }
    }

    /// The first `size` bytes, unless they are many or hold an address.
    fn flattened(&self, size: u64) -> Option<Vec<u8>> {
        let mut all = (size <= 16 * CHUNK).then(|| vec![0; size as usize])?;
        for (run, size) in self.runs.values() {
            let RunData::Bytes(bytes) = &run.data else { return None };
            let place = all.iter_mut().skip(run.offset as usize).take(*size as usize);
            place.zip(bytes.iter().cycle()).for_each(|(place, byte)| *place = *byte);
        }
        Some(all)
    }

    /// Runs of zeros are kept only where they must show that the storage is initialised.
    pub fn into_initializer(self, keeps_zeros: bool) -> Initializer {
        Initializer {
            runs: self.runs.into_values().map(|(run, _)| run).filter(|run| keeps_zeros || !is_zero(run)).collect(),
        }
    }
}

fn byte_at(run: &Run, at: u64) -> Option<u8> {
    let RunData::Bytes(bytes) = &run.data else { return None };
    Some(bytes[((at - run.offset) % bytes.len() as u64) as usize])
}

fn element_count(object: &Object) -> u64 {
    object.array.shape().size().unwrap_or(0) as u64
}

/// Writes the initial value or target of a whole object. A scalar value goes to each element.
pub fn write_object(program: &Program, image: &mut Image, offset: u64, object: &Object, value: &Expr) {
    if !object.is_indirect() {
        return write_elements(program, image, offset, element_count(object), object, value);
    }
    if !matches!(value.kind, ExprKind::Null | ExprKind::Constant(Constant::Null)) {
        let data = RunData::Pointer { pointer: Box::new(object.clone()), target: Box::new(value.clone()) };
        image.put(Run { offset, repeat: 1, data }, program.object_layout(object).map_or(0, |layout| layout.size));
    }
}

/// Writes `count` neighbouring elements of an object that is not a pointer.
pub fn write_elements(program: &Program, image: &mut Image, offset: u64, count: u64, object: &Object, value: &Expr) {
    match (&value.kind, object.ty) {
        (ExprKind::Constant(constant), _) => write_constant(program, image, offset, count, object, constant),
        (ExprKind::Structure(values), Type::Derived(id)) => {
            let mut element = Image::default();
            for (component, value) in program[id].components.iter().zip(values) {
                write_object(program, &mut element, component.offset, &component.object, value);
            }
            image.repeat(offset, count, &element, program[id].layout.size);
        }
        _ => {}
    }
}

fn write_constant(
    program: &Program,
    image: &mut Image,
    mut offset: u64,
    count: u64,
    object: &Object,
    value: &Constant,
) {
    let size = program.element_layout(object).map_or(0, |layout| layout.size);
    match (value, object.ty) {
        (Constant::Array(array), _) => {
            for (element, count) in array.runs() {
                write_constant(program, image, offset, count as u64, object, element);
                offset += count as u64 * size;
            }
        }
        (Constant::Derived(values), Type::Derived(id)) => {
            let mut element = Image::default();
            for (component, value) in program[id].components.iter().zip(values.iter()) {
                let object = &component.object;
                write_constant(program, &mut element, component.offset, element_count(object), object, value);
            }
            image.repeat(offset, count, &element, size);
        }
        _ => image.put_bytes(offset, count, value.to_bytes().unwrap_or_default()),
    }
}

/// What default initialisation gives an object.
pub fn write_defaults(program: &Program, image: &mut Image, offset: u64, object: &Object) {
    let Type::Derived(id) = object.ty else { return };
    if object.is_indirect() || !program[id].traits.contains(Traits::INITIALIZED) {
        return;
    }
    let mut element = Image::default();
    for component in &program[id].components {
        match &component.init {
            Some(value) => write_object(program, &mut element, component.offset, &component.object, value),
            None => write_defaults(program, &mut element, component.offset, &component.object),
        }
    }
    image.repeat(offset, element_count(object), &element, program[id].layout.size);
}

fn is_zero(run: &Run) -> bool {
    matches!(&run.data, RunData::Bytes(bytes) if bytes.iter().all(|&byte| byte == 0))
}
