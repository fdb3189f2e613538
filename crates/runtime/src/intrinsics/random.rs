//! Random numbers: xoshiro256** by Blackman and Vigna, and the legacy RAND.
//!
//! Each thread has a stream of its own, 2^128 numbers on from that of the thread that asked before it.

use std::cell::RefCell;
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicI64, AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;

use super::put;

const SEED_SIZE: usize = 8;

/// A seed is combined with these bits, so that one that is mostly zeros still starts well. They are gfortran's, so
/// that a seed gives the same numbers under both compilers.
const SCRAMBLE: [u64; 4] = [0xbd0c_5b6e_50c2_df49, 0xd460_61cd_46e1_df38, 0xbb4f_4d4e_d610_3544, 0x114a_583d_0756_ad39];
const JUMP: [u64; 4] = [0x180e_c6d3_3cfd_0aba, 0xd5a6_1266_f0c9_392c, 0xa958_2618_e03f_c9aa, 0x39ab_dc45_29b1_661c];

#[derive(Clone, Copy)]
struct Generator([u64; 4]);

impl Generator {
    fn unpredictable() -> Generator {
        let hasher = RandomState::new();
        Generator([0, 1, 2, 3].map(|word| hasher.hash_one(word)))
    }

    fn next(&mut self) -> u64 {
        let [a, b, c, d] = self.0;
        self.0 = [a ^ d ^ b, b ^ c ^ a, c ^ a ^ (b << 17), (d ^ b).rotate_left(45)];
        b.wrapping_mul(5).rotate_left(7).wrapping_mul(9)
    }

    fn jumped(mut self) -> Generator {
        let mut sum = [0; 4];
        for bit in 0..256 {
            if JUMP[bit / 64] >> (bit % 64) & 1 == 1 {
                sum = std::array::from_fn(|word| sum[word] ^ self.0[word]);
            }
            self.next();
        }
        Generator(sum)
    }
}

/// The start of the next stream to hand out.
static NEXT_STREAM: Mutex<Option<Generator>> = Mutex::new(None);
/// Counts the seeds, so that a thread sees that its stream is out of date.
static EPOCH: AtomicU64 = AtomicU64::new(1);

thread_local! {
    static STREAM: RefCell<(u64, Generator)> = const { RefCell::new((0, Generator([0; 4]))) };
}

#[cold]
fn new_stream() -> Generator {
    let mut next = NEXT_STREAM.lock();
    let stream = next.unwrap_or_else(Generator::unpredictable);
    *next = Some(stream.jumped());
    stream
}

fn with_stream<T>(action: impl FnOnce(&mut Generator) -> T) -> T {
    STREAM.with_borrow_mut(|(seen, stream)| {
        let epoch = EPOCH.load(Relaxed);
        if *seen != epoch {
            (*seen, *stream) = (epoch, new_stream());
        }
        action(stream)
    })
}

/// The calling thread gets the first stream.
fn seed(start: Generator) {
    *NEXT_STREAM.lock() = Some(start);
    EPOCH.fetch_add(1, Relaxed);
    with_stream(|_| ());
}

/// Sixty-four random bits, of which RANDOM_NUMBER keeps as many as a real holds.
#[unsafe(no_mangle)]
extern "C" fn oxf_random_bits() -> u64 {
    with_stream(Generator::next)
}

macro_rules! fillers {
    ($($symbol:ident $T:ident)*) => {$(
        /// The numbers that as many calls of [`oxf_random_bits`] would give.
        ///
        /// # Safety
        /// `harvest` addresses `count` elements.
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $symbol(harvest: *mut $T, count: usize) {
            let real = |bits: u64| (bits >> (64 - $T::MANTISSA_DIGITS)) as i64 as $T * ($T::EPSILON / 2.0);
            // SAFETY: the caller's promise.
            with_stream(|stream| unsafe { crate::foreign::slice_mut(harvest, count) }.fill_with(|| real(stream.next())));
        }
    )*};
}
fillers! { oxf_random_fill4 f32 oxf_random_fill8 f64 }

#[unsafe(no_mangle)]
extern "C" fn oxf_random_seed(
    size: Option<&mut i64>,
    new: Option<&[i64; SEED_SIZE]>,
    old: Option<&mut [i64; SEED_SIZE]>,
) {
    match (size, new, old) {
        (None, None, None) => seed(Generator::unpredictable()),
        (_, Some(halves), _) => {
            let half = |index: usize| u64::from(halves[SEED_SIZE - 1 - index] as u32);
            seed(Generator(std::array::from_fn(|word| (half(2 * word + 1) << 32 | half(2 * word)) ^ SCRAMBLE[word])));
        }
        (size, None, old) => {
            let words = with_stream(|stream| stream.0);
            let half = |index: usize| i64::from(((words[index / 2] ^ SCRAMBLE[index / 2]) >> (index % 2 * 32)) as i32);
            put(old, std::array::from_fn(|index| half(SEED_SIZE - 1 - index)));
            put(size, SEED_SIZE as i64);
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn oxf_random_init(repeatable: &i64, _image_distinct: &i64) {
    seed(if *repeatable != 0 { Generator(SCRAMBLE) } else { Generator::unpredictable() });
}

/// The minimal standard generator of Park and Miller.
static LEGACY: AtomicI64 = AtomicI64::new(1);
const MODULUS: i64 = i32::MAX as i64;

#[unsafe(no_mangle)]
extern "C" fn oxf_srand(seed: &i64) {
    LEGACY.store(if *seed == 0 { 123_459_876 } else { seed.rem_euclid(MODULUS) }, Relaxed);
}

/// A flag of one restarts the sequence, and a greater one is a new seed.
#[unsafe(no_mangle)]
extern "C" fn oxf_irand(flag: Option<&i64>) -> i64 {
    match flag {
        None | Some(0) => {}
        Some(1) => oxf_srand(&0),
        Some(seed) => oxf_srand(seed),
    }
    let step = |state: i64| 16807 * state % MODULUS;
    step(LEGACY.update(Relaxed, Relaxed, step))
}

#[unsafe(no_mangle)]
extern "C" fn oxf_rand(flag: Option<&i64>) -> f64 {
    ((oxf_irand(flag) - 1) & !0x1ff) as f64 / (MODULUS - 1) as f64
}
