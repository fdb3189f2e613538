//! The routines of OpenACC 3.4, chapter 3, as `include/openacc.h` and `include/openacc_lib.h` declare them.
//!
//! A function that is unsafe here needs its addresses to be what the specification says that they are.

#![expect(clippy::missing_safety_doc)]

pub mod data;
pub mod devices;
pub mod fortran;
pub mod queues;
