//! The functions of `ISO_Fortran_binding.h` (F2023 18.5.5). One that fails leaves its descriptor as it was.
//!
//! # Safety
//! For all of them: a descriptor is null, or has room for the dimensions of its rank; and an array of subscripts, bounds
//! or strides is null, or has a value for each dimension.

use std::ffi::c_int;

use crate::{foreign, memory};

const VERSION: c_int = 1;
const MAX_RANK: usize = 15;

const POINTER: i8 = 0;
const ALLOCATABLE: i8 = 1;
const OTHER: i8 = 2;

#[derive(Clone, Copy)]
enum Fault {
    NoData = 2,
    HasData = 3,
    ElementLength = 4,
    Rank = 5,
    Type = 6,
    Attribute = 7,
    Extent = 8,
    Stride = 9,
    Descriptor = 10,
    Memory = 11,
    Bounds = 12,
}

type Result<T = ()> = std::result::Result<T, Fault>;

fn require(holds: bool, fault: Fault) -> Result {
    if holds { Ok(()) } else { Err(fault) }
}

fn status(work: impl FnOnce() -> Result) -> c_int {
    work().map_or_else(|fault| fault as c_int, |()| 0)
}

/// What comes before the dimensions.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Header {
    data: *mut u8,
    element_length: usize,
    version: c_int,
    rank: i8,
    attribute: i8,
    ty: i16,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
struct Dimension {
    lower: isize,
    extent: isize,
    stride: isize,
}

/// A copy of a descriptor, since a function's result may be its source too.
#[derive(Clone, Copy)]
struct Descriptor {
    header: Header,
    dimensions: [Dimension; MAX_RANK],
}

/// The size that a type code implies. Strings and structures have none.
fn implied_length(ty: i16) -> Result<Option<usize>> {
    match (ty & 0xff, usize::from(ty.cast_unsigned() >> 8)) {
        (5, 1 | 4) | (6, 0) | (0xff, 0xff) => Ok(None),
        (7 | 8, 0) => Ok(Some(size_of::<usize>())),
        (1 | 2, kind @ (1 | 2 | 4 | 8 | 16)) | (3, kind @ (4 | 8 | 10 | 16)) => Ok(Some(kind.next_power_of_two())),
        (4, kind @ (4 | 8 | 10 | 16)) => Ok(Some(2 * kind.next_power_of_two())),
        _ => Err(Fault::Type),
    }
}

impl Descriptor {
    /// The dimensions of an object that has no data are undefined, so they are not read.
    unsafe fn read(address: *const Header) -> Result<Descriptor> {
        // SAFETY: the caller's promise.
        let header = *unsafe { address.as_ref() }.ok_or(Fault::Descriptor)?;
        require(usize::try_from(header.rank).is_ok_and(|rank| rank <= MAX_RANK), Fault::Rank)?;
        let mut descriptor = Descriptor { header, dimensions: Default::default() };
        let count = if header.data.is_null() { 0 } else { descriptor.rank() };
        // SAFETY: the dimensions follow the header.
        descriptor.dimensions[..count].copy_from_slice(unsafe { foreign::slice(address.add(1).cast(), count) });
        Ok(descriptor)
    }

    unsafe fn write(&self, address: *mut Header) {
        // SAFETY: the caller's promise; the dimensions follow the header.
        unsafe {
            address.write(self.header);
            address.add(1).cast::<Dimension>().copy_from(self.dimensions.as_ptr(), self.rank());
        }
    }

    /// An argument that has a value for each dimension.
    unsafe fn values<'a>(&self, address: *const isize) -> Option<&'a [isize]> {
        // SAFETY: the caller's promise.
        (!address.is_null() || self.rank() == 0).then(|| unsafe { foreign::slice(address, self.rank()) })
    }

    fn rank(&self) -> usize {
        self.header.rank as usize
    }

    fn dimensions(&self) -> &[Dimension] {
        &self.dimensions[..self.rank()]
    }

    fn is_character(&self) -> bool {
        self.header.ty & 0xff == 5
    }

    /// Makes it contiguous, with these lower bounds and extents. Gives its size in bytes.
    fn lay_out(&mut self, shape: impl Iterator<Item = (isize, isize)>) -> Option<isize> {
        let mut stride = isize::try_from(self.header.element_length).ok()?;
        for (dimension, (lower, extent)) in self.dimensions.iter_mut().zip(shape) {
            *dimension = Dimension { lower, extent, stride };
            stride = stride.checked_mul(extent)?;
        }
        Some(stride)
    }

    /// Requires that it can describe a part of the array `source`.
    fn check_part_of(&self, source: &Descriptor) -> Result {
        require(matches!(self.header.attribute, POINTER | OTHER), Fault::Attribute)?;
        require(!source.header.data.is_null(), Fault::NoData)?;
        require(source.rank() > 0, Fault::Rank)
    }

    fn check_same_type(&self, other: &Descriptor) -> Result {
        require(self.header.ty == other.header.ty, Fault::Type)?;
        require(self.header.element_length == other.header.element_length, Fault::ElementLength)
    }
}

/// # Safety
/// See the module.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn CFI_address(object: *const Header, subscripts: *const isize) -> *mut u8 {
    // SAFETY: the caller's promise.
    let Ok(object) = (unsafe { Descriptor::read(object) }) else { return std::ptr::null_mut() };
    // SAFETY: the caller's promise.
    let subscripts = unsafe { object.values(subscripts) }.unwrap_or_default();
    let offsets = object.dimensions.iter().zip(subscripts).map(|(dim, at)| (at - dim.lower) * dim.stride);
    object.header.data.wrapping_offset(offsets.sum())
}

/// # Safety
/// See the module.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn CFI_allocate(
    to: *mut Header,
    lower: *const isize,
    upper: *const isize,
    length: usize,
) -> c_int {
    // SAFETY: the caller's promise.
    status(|| unsafe {
        let mut object = Descriptor::read(to)?;
        require(matches!(object.header.attribute, POINTER | ALLOCATABLE), Fault::Attribute)?;
        require(object.header.data.is_null(), Fault::HasData)?;
        let (lower, upper) = object.values(lower).zip(object.values(upper)).ok_or(Fault::Extent)?;
        if object.is_character() {
            object.header.element_length = length;
        }
        let extent = |(&lower, upper): (&isize, &isize)| (lower, upper.saturating_sub(lower).saturating_add(1).max(0));
        let bytes = object.lay_out(lower.iter().zip(upper).map(extent)).ok_or(Fault::Memory)?;
        object.header.data = memory::oxf_allocate(bytes.cast_unsigned()).cast();
        require(!object.header.data.is_null(), Fault::Memory)?;
        object.write(to);
        Ok(())
    })
}

/// # Safety
/// See the module. The data is a whole object that was allocated.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn CFI_deallocate(object: *mut Header) -> c_int {
    // SAFETY: the caller's promise.
    status(|| unsafe {
        let object = object.as_mut().ok_or(Fault::Descriptor)?;
        require(matches!(object.attribute, POINTER | ALLOCATABLE), Fault::Attribute)?;
        require(!object.data.is_null(), Fault::NoData)?;
        libc::free(std::mem::take(&mut object.data).cast());
        Ok(())
    })
}

/// # Safety
/// See the module.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn CFI_establish(
    to: *mut Header,
    data: *mut u8,
    attribute: i8,
    ty: i16,
    length: usize,
    rank: i8,
    extents: *const isize,
) -> c_int {
    // SAFETY: the caller's promise.
    status(|| unsafe {
        require(!to.is_null(), Fault::Descriptor)?;
        require(usize::try_from(rank).is_ok_and(|rank| rank <= MAX_RANK), Fault::Rank)?;
        require(matches!(attribute, POINTER | ALLOCATABLE | OTHER), Fault::Attribute)?;
        require(attribute != ALLOCATABLE || data.is_null(), Fault::HasData)?;
        let element_length = implied_length(ty)?.unwrap_or(length);
        let header = Header { data, element_length, version: VERSION, rank, attribute, ty };
        let mut object = Descriptor { header, dimensions: Default::default() };
        require(element_length > 0 || object.is_character(), Fault::ElementLength)?;
        if !data.is_null() {
            let extents = object.values(extents).filter(|all| all.iter().all(|&it| it >= 0)).ok_or(Fault::Extent)?;
            object.lay_out(extents.iter().map(|&extent| (0, extent))).ok_or(Fault::Extent)?;
        }
        object.write(to);
        Ok(())
    })
}

/// # Safety
/// See the module.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn CFI_is_contiguous(array: *const Header) -> c_int {
    // SAFETY: the caller's promise.
    let Ok(array) = (unsafe { Descriptor::read(array) }) else { return 0 };
    let dense = array.dimensions().iter().try_fold(array.header.element_length.cast_signed(), |expected, dim| {
        (dim.stride == expected || dim.extent == 1).then_some(expected * dim.extent)
    });
    let is_empty = array.dimensions().iter().any(|dim| dim.extent == 0);
    c_int::from(!array.header.data.is_null() && (dense.is_some() || is_empty))
}

/// # Safety
/// See the module.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn CFI_section(
    to: *mut Header,
    source: *const Header,
    lower: *const isize,
    upper: *const isize,
    strides: *const isize,
) -> c_int {
    // SAFETY: the caller's promise.
    status(|| unsafe {
        let source = Descriptor::read(source)?;
        let section = section(Descriptor::read(to)?, &source, [lower, upper, strides].map(|it| source.values(it)))?;
        section.write(to);
        Ok(())
    })
}

/// A stride of zero makes a subscript of a triplet.
fn section(mut result: Descriptor, source: &Descriptor, triplets: [Option<&[isize]>; 3]) -> Result<Descriptor> {
    result.check_part_of(source)?;
    result.check_same_type(source)?;
    let (mut rank, mut offset) = (0, 0);
    for (number, dim) in source.dimensions().iter().enumerate() {
        let [first, last, step] = triplets.map(|values| Some(values?[number]));
        let is_assumed_size = dim.extent < 0;
        require(last.is_some() || !is_assumed_size, Fault::Extent)?;
        let (first, last) = (first.unwrap_or(dim.lower), last.unwrap_or(dim.lower + dim.extent - 1));
        let step = step.unwrap_or(1);
        require(step != 0 || first == last, Fault::Stride)?;
        let extent = (last - first + step).checked_div(step).unwrap_or(1).max(0);
        let is_inside = |at: isize| at >= dim.lower && (is_assumed_size || at < dim.lower + dim.extent);
        require(extent == 0 || (is_inside(first) && is_inside(first + (extent - 1) * step)), Fault::Bounds)?;
        offset += (first - dim.lower) * dim.stride;
        if step != 0 {
            result.dimensions[rank] = Dimension { lower: 0, extent, stride: step * dim.stride };
            rank += 1;
        }
    }
    require(rank == result.rank(), Fault::Rank)?;
    result.header.data = source.header.data.wrapping_offset(offset);
    Ok(result)
}

/// # Safety
/// See the module.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn CFI_select_part(
    to: *mut Header,
    source: *const Header,
    offset: usize,
    length: usize,
) -> c_int {
    // SAFETY: the caller's promise.
    status(|| unsafe {
        let (mut result, source) = (Descriptor::read(to)?, Descriptor::read(source)?);
        result.check_part_of(&source)?;
        require(result.rank() == source.rank(), Fault::Rank)?;
        require(source.dimensions().iter().all(|dim| dim.extent >= 0), Fault::Extent)?;
        if result.is_character() {
            result.header.element_length = length;
        }
        let end = offset.saturating_add(result.header.element_length);
        require(end <= source.header.element_length, Fault::Bounds)?;
        result.header.data = source.header.data.wrapping_add(offset);
        result.dimensions = source.dimensions.map(|dim| Dimension { lower: 0, ..dim });
        result.write(to);
        Ok(())
    })
}

/// # Safety
/// See the module.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn CFI_setpointer(to: *mut Header, target: *const Header, lower: *const isize) -> c_int {
    // SAFETY: the caller's promise.
    status(|| unsafe {
        let mut pointer = Descriptor::read(to)?;
        require(pointer.header.attribute == POINTER, Fault::Attribute)?;
        pointer.header.data = std::ptr::null_mut();
        if !target.is_null() {
            let target = Descriptor::read(target)?;
            require(target.header.attribute == POINTER || !target.header.data.is_null(), Fault::NoData)?;
            require(pointer.rank() == target.rank(), Fault::Rank)?;
            require(target.dimensions().iter().all(|dim| dim.extent >= 0), Fault::Extent)?;
            pointer.check_same_type(&target)?;
            (pointer.header.data, pointer.dimensions) = (target.header.data, target.dimensions);
            let lower = target.values(lower).unwrap_or_default();
            pointer.dimensions.iter_mut().zip(lower).for_each(|(dim, &lower)| dim.lower = lower);
        }
        pointer.write(to);
        Ok(())
    })
}
