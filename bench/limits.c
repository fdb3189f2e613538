/* What all the cores together can do at most: read memory, multiply and add, and take a root and divide. */
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { WIDTH = 192, ROUNDS = 2000000, WORDS = 60 << 20, TRIES = 5 };

static long *words;
static volatile double sink;

/* Each gives the number of things that it has done. */
static double read_bytes(void) {
    long all = 0;
#pragma omp parallel for simd reduction(^ : all)
    for (long i = 0; i < WORDS; i++) all ^= words[i];
    sink = all;
    return 8.0 * WORDS;
}

static double single_flops(void) {
#pragma omp parallel
    {
        float x[WIDTH], factor = 0.5 + 0 * sink;
        for (int i = 0; i < WIDTH; i++) x[i] = i;
        for (int round = 0; round < ROUNDS; round++)
#pragma GCC unroll 32
            for (int i = 0; i < WIDTH; i++) x[i] = x[i] * factor + 1;
        for (int i = 0; i < WIDTH; i++) sink = x[i];
    }
    return 2.0 * WIDTH * ROUNDS * omp_get_max_threads();
}

static double roots_and_quotients(void) {
#pragma omp parallel
    {
        double x[WIDTH];
        for (int i = 0; i < WIDTH; i++) x[i] = i + 2;
        for (int round = 0; round < ROUNDS / 20; round++)
            for (int i = 0; i < WIDTH; i++) x[i] = 3 / sqrt(x[i]);
        for (int i = 0; i < WIDTH; i++) sink = x[i];
    }
    return 1.0 * WIDTH * (ROUNDS / 20) * omp_get_max_threads();
}

static void report(const char *name, double (*work)(void)) {
    double best = 0;
    for (int try = 0; try < TRIES; try++) {
        double start = omp_get_wtime(), done = work();
        best = fmax(best, done / (omp_get_wtime() - start));
    }
    printf("%s %g\n", name, best);
}

int main(void) {
    words = aligned_alloc(2 << 20, 8L * WORDS);
    if (!words) return 1;
    madvise(words, 8L * WORDS, MADV_HUGEPAGE);
#pragma omp parallel for
    for (long i = 0; i < WORDS; i++) words[i] = i;
    report("bytes", read_bytes);
    report("flops", single_flops);
    report("roots", roots_and_quotients);
}
