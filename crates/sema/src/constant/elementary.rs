//! Elementary and special functions, evaluated by glibc in quadruple precision and rounded to the argument's kind.
//!
//! Stable Rust has no 128-bit float. The System V ABI passes `_Float128` in a vector register, just like `__m128i`,
//! and `_Complex _Float128` in memory, just like a pair of them. Stable Rust refuses vector types in `extern` blocks,
//! so the functions are declared without parameters and called through pointers of the right type.

use std::arch::x86_64::__m128i as Quad;
use std::mem::transmute;

use super::{Complex, Real};

type Untyped = unsafe extern "C" fn();

#[repr(C)]
struct ComplexQuad(Quad, Quad);

fn quad(x: Real) -> Quad {
    // SAFETY: both types are sixteen plain bytes.
    unsafe { transmute(x.convert(16).bits()) }
}

fn rounded(x: Quad, kind: u8) -> Real {
    // SAFETY: both types are sixteen plain bytes.
    Real::from_bits(unsafe { transmute::<Quad, u128>(x) }, 16).convert(kind)
}

fn complex_quad(z: Complex) -> ComplexQuad {
    ComplexQuad(quad(z.0), quad(z.1))
}

fn complex_rounded(z: ComplexQuad, kind: u8) -> Complex {
    Complex(rounded(z.0, kind), rounded(z.1, kind))
}

/// Defines functions of one signature, each with the C function that computes it.
macro_rules! functions {
    ($parameters:tt -> $result:ty, $C:ty, |$f:ident| $call:expr; $($name:ident = $symbol:ident),* $(,)?) => {$(
        #[allow(improper_ctypes_definitions)]
        pub fn $name $parameters -> $result {
            #[link(name = "m")]
            unsafe extern "C" {
                fn $symbol();
            }
            // SAFETY: this is the function's real signature, and it is defined for every argument.
            let $f = unsafe { transmute::<Untyped, $C>($symbol) };
            $call
        }
    )*};
}

functions! {
    (x: Real) -> Real, extern "C" fn(Quad) -> Quad, |f| rounded(f(quad(x)), x.kind());
    sqrt = sqrtf128, exp = expf128, log = logf128, log10 = log10f128,
    sin = sinf128, cos = cosf128, tan = tanf128, asin = asinf128, acos = acosf128, atan = atanf128,
    sinh = sinhf128, cosh = coshf128, tanh = tanhf128, asinh = asinhf128, acosh = acoshf128, atanh = atanhf128,
    erf = erff128, erfc = erfcf128, gamma = tgammaf128, log_gamma = lgammaf128,
}

functions! {
    (x: Real, y: Real) -> Real, extern "C" fn(Quad, Quad) -> Quad, |f| rounded(f(quad(x), quad(y)), x.kind());
    pow = powf128, atan2 = atan2f128, hypot = hypotf128,
}

functions! {
    (n: i32, x: Real) -> Real, extern "C" fn(i32, Quad) -> Quad, |f| rounded(f(n, quad(x)), x.kind());
    bessel_j = jnf128, bessel_y = ynf128,
}

functions! {
    (z: Complex) -> Complex, extern "C" fn(ComplexQuad) -> ComplexQuad,
    |f| complex_rounded(f(complex_quad(z)), z.0.kind());
    complex_sqrt = csqrtf128, complex_exp = cexpf128, complex_log = clogf128,
    complex_sin = csinf128, complex_cos = ccosf128, complex_tan = ctanf128,
    complex_asin = casinf128, complex_acos = cacosf128, complex_atan = catanf128,
    complex_sinh = csinhf128, complex_cosh = ccoshf128, complex_tanh = ctanhf128,
    complex_asinh = casinhf128, complex_acosh = cacoshf128, complex_atanh = catanhf128,
}

functions! {
    (z: Complex, w: Complex) -> Complex, extern "C" fn(ComplexQuad, ComplexQuad) -> ComplexQuad,
    |f| complex_rounded(f(complex_quad(z), complex_quad(w)), z.0.kind());
    complex_pow = cpowf128,
}
