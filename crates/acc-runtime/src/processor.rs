//! Which version of a compute region's code this processor runs.

use std::sync::LazyLock;

use oxfort_runtime::error;

macro_rules! has {
    ($($feature:tt)*) => { $(std::arch::is_x86_feature_detected!($feature))&&* };
}

static LEVEL: LazyLock<i32> = LazyLock::new(|| {
    let best = match has!("avx2" "fma" "bmi1" "bmi2" "f16c" "lzcnt" "movbe") {
        true if has!("avx512f" "avx512bw" "avx512cd" "avx512dq" "avx512vl") => 4,
        true => 3,
        false => 1,
    };
    let most = match std::env::var_os("OXFORT_ACC_SIMD").unwrap_or_default().to_string_lossy().trim() {
        "" | "avx512" => 4,
        "avx2" => 3,
        "sse2" => 1,
        other => error::fail(format_args!("OXFORT_ACC_SIMD is '{other}', but must be sse2, avx2 or avx512")),
    };
    best.min(most)
});

/// The level of the x86-64 ABI to use.
#[unsafe(no_mangle)]
pub extern "C" fn oxf_processor_level() -> i32 {
    *LEVEL
}
