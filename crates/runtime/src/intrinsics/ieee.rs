//! The floating-point environment and the classes of numbers, for the IEEE modules.
//!
//! A value of one of those modules' types comes by its address. A flag holds the value of C's `FE_` macro.

use std::arch::asm;
use std::ffi::c_int;
use std::sync::atomic::{AtomicI32, Ordering};

/// C's `fenv_t`.
type Environment = [u32; 8];
/// C's `femode_t`.
type Modes = [u32; 2];

#[link(name = "m")]
unsafe extern "C" {
    safe fn fetestexcept(flags: c_int) -> c_int;
    safe fn fesetexcept(flags: c_int) -> c_int;
    safe fn feclearexcept(flags: c_int) -> c_int;
    safe fn fegetexcept() -> c_int;
    safe fn feenableexcept(flags: c_int) -> c_int;
    safe fn fedisableexcept(flags: c_int) -> c_int;
    safe fn fegetround() -> c_int;
    safe fn fesetround(mode: c_int) -> c_int;
    safe fn fegetenv(environment: &mut Environment) -> c_int;
    safe fn fesetenv(environment: &Environment) -> c_int;
    safe fn fegetmode(modes: &mut Modes) -> c_int;
    safe fn fesetmode(modes: &Modes) -> c_int;
}

/// C's mode for each code of IEEE_ROUND_TYPE that has one: down, nearest, to zero and up.
const ROUNDING: [(i32, c_int); 4] = [(1, 0x400), (2, 0), (3, 0xc00), (4, 0x800)];
/// C's `FE_ALL_EXCEPT`.
const ALL_FLAGS: c_int = 0x3d;
/// The bit of the MXCSR register that turns a subnormal result into zero.
const FLUSH_TO_ZERO: u32 = 1 << 15;

#[unsafe(no_mangle)]
extern "C" fn oxf_ieee_get_flag(flag: &c_int, value: &mut i64) {
    *value = (fetestexcept(*flag) != 0).into();
}

#[unsafe(no_mangle)]
extern "C" fn oxf_ieee_set_flag(flag: &c_int, value: &i64) {
    (if *value != 0 { fesetexcept } else { feclearexcept })(*flag);
}

/// Compiled code cannot tell that this leaves storage alone, so no arithmetic moves across a call of it.
#[unsafe(no_mangle)]
extern "C" fn oxf_fence(_storage: *mut u8) {}

/// The exceptions that STOP reports.
static SUMMARIZED: AtomicI32 = AtomicI32::new(0);

#[unsafe(no_mangle)]
extern "C" fn oxf_ieee_summarize(flags: c_int) {
    SUMMARIZED.store(flags, Ordering::Relaxed);
}

/// A line that names those of them that are signaling, or nothing.
pub fn summary() -> String {
    let signaling = fetestexcept(SUMMARIZED.load(Ordering::Relaxed));
    let all = [(1, "INVALID"), (4, "DIVIDE_BY_ZERO"), (8, "OVERFLOW"), (16, "UNDERFLOW"), (32, "INEXACT")];
    let names: Vec<_> = all.iter().filter(|(flag, _)| signaling & flag != 0).map(|(_, name)| *name).collect();
    if names.is_empty() {
        return String::new();
    }
    format!("note: these floating-point exceptions are signaling: IEEE_{}\n", names.join(", IEEE_"))
}

/// Makes all flags quiet, and gives those that were not.
#[unsafe(no_mangle)]
extern "C" fn oxf_ieee_take_flags() -> c_int {
    let signaling = fetestexcept(ALL_FLAGS);
    feclearexcept(signaling);
    signaling
}

#[unsafe(no_mangle)]
extern "C" fn oxf_ieee_get_halting_mode(flag: &c_int, halting: &mut i64) {
    *halting = (fegetexcept() & *flag != 0).into();
}

#[unsafe(no_mangle)]
extern "C" fn oxf_ieee_set_halting_mode(flag: &c_int, halting: &i64) {
    (if *halting != 0 { feenableexcept } else { fedisableexcept })(*flag);
}

#[unsafe(no_mangle)]
extern "C" fn oxf_ieee_get_status(status: &mut Environment) {
    fegetenv(status);
}

#[unsafe(no_mangle)]
extern "C" fn oxf_ieee_set_status(status: &Environment) {
    fesetenv(status);
}

#[unsafe(no_mangle)]
extern "C" fn oxf_ieee_get_modes(modes: &mut Modes) {
    fegetmode(modes);
}

#[unsafe(no_mangle)]
extern "C" fn oxf_ieee_set_modes(modes: &Modes) {
    fesetmode(modes);
}

#[unsafe(no_mangle)]
extern "C" fn oxf_ieee_get_rounding_mode(code: &mut i32, _radix: Option<&i64>) {
    *code = ROUNDING.iter().find(|(_, mode)| *mode == fegetround()).map_or(0, |(code, _)| *code);
}

/// There are no decimal reals, so another radix than two changes nothing.
#[unsafe(no_mangle)]
extern "C" fn oxf_ieee_set_rounding_mode(code: &i32, radix: Option<&i64>) {
    if let Some((_, mode)) = ROUNDING.iter().find(|(known, _)| known == code && radix.is_none_or(|radix| *radix == 2)) {
        fesetround(*mode);
    }
}

#[unsafe(no_mangle)]
extern "C" fn oxf_ieee_support_rounding(code: &i32) -> i64 {
    ROUNDING.iter().any(|(known, _)| known == code).into()
}

fn control_register() -> u32 {
    let mut register = 0_u32;
    // SAFETY: the instruction writes four bytes at the address.
    unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut register, options(nostack)) };
    register
}

#[unsafe(no_mangle)]
extern "C" fn oxf_ieee_get_underflow_mode(gradual: &mut i64) {
    *gradual = (control_register() & FLUSH_TO_ZERO == 0).into();
}

#[unsafe(no_mangle)]
extern "C" fn oxf_ieee_set_underflow_mode(gradual: &i64) {
    let register = control_register() & !FLUSH_TO_ZERO | if *gradual != 0 { 0 } else { FLUSH_TO_ZERO };
    // SAFETY: the instruction reads four bytes at the address, and they hold no reserved bit.
    unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const register, options(nostack)) };
}

/// The code of IEEE_CLASS_TYPE for a real whose storage starts `bytes`. It looks at bits, so as to raise no flag.
#[unsafe(no_mangle)]
extern "C" fn oxf_ieee_class(bytes: &[u8; 16], kind: u32) -> i32 {
    let (exponent_bits, fraction_bits) = match kind {
        4 => (8, 23),
        8 => (11, 52),
        10 => (15, 63),
        _ => (15, 112),
    };
    let field = |start: u32, width: u32| u128::from_le_bytes(*bytes) >> start & ((1 << width) - 1);
    let sign_bit = 8 * kind - 1;
    let (exponent, fraction) = (field(sign_bit - exponent_bits, exponent_bits), field(0, fraction_bits));
    let magnitude = match (exponent.count_ones() == exponent_bits, exponent, fraction) {
        (true, _, 0) => 3,
        (true, _, _) => return 1 + field(fraction_bits - 1, 1) as i32,
        (_, 0, 0) => 0,
        (_, 0, _) => 1,
        _ => 2,
    };
    // The codes run from negative infinity, 3, to positive infinity, 10.
    if field(sign_bit, 1) == 1 { 6 - magnitude } else { 7 + magnitude }
}

/// The operators of IEEE_ARITHMETIC, which its source declares as external functions.
macro_rules! operators {
    ($($symbol:ident $operator:tt),*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $symbol(a: &i32, b: &i32) -> i32 {
            (a $operator b).into()
        }
    )*};
}

operators!(oxf_ieee_class_eq_ ==, oxf_ieee_class_ne_ !=, oxf_ieee_round_eq_ ==, oxf_ieee_round_ne_ !=);
