/* Kernels written by hand for the simulator, among them faulty ones that the compiler would never make.
   The argument names the one to launch. */
#include <openacc.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    void *host;
    int64_t bytes;
    const char *symbol;
    void *simulated;
} Variable;
typedef struct {
    int64_t version, flags;
    const char *ptx;
    Variable *variables;
    int64_t count;
    void (*data)(void);
} Image;
typedef struct {
    const char *symbol, *site;
    void (*code)(int *const *);
    int64_t synchronises;
    void *cache;
} Kernel;

void oxf_gpu_register(const Image *);
void oxf_gpu_launch(Kernel *, const void *frame, int64_t bytes, int64_t x, int64_t y, int64_t z, int threads,
                    int queue);
int oxf_gpu_thread(void), oxf_gpu_threads(void), oxf_gpu_block(int), oxf_gpu_blocks(int), oxf_gpu_shuffle(int, int);
void oxf_gpu_sync_block(int), oxf_gpu_sync_warp(int);

#define REAL(address) ((int *)((uintptr_t)(address) + (1ull << 47)))

/* Each block sums its threads' numbers and its own. */
static void sum(int *const *frame) {
    static __thread int partial[32];
    int thread = oxf_gpu_thread(), block = oxf_gpu_block(0) + oxf_gpu_blocks(0) * oxf_gpu_block(1), value = thread;
    for (int step = 16; step > 0; step /= 2) value += oxf_gpu_shuffle(value, thread ^ step);
    if (thread % 32 == 0) partial[thread / 32] = value;
    oxf_gpu_sync_block(1);
    if (thread == 0) {
        REAL(*frame)[block] = block;
        for (int warp = 0; warp < oxf_gpu_threads() / 32; warp++) REAL(*frame)[block] += partial[warp];
    }
}

static void warps_diverge(int *const *frame) { oxf_gpu_sync_block(oxf_gpu_thread() / 32); }
static void lanes_diverge(int *const *frame) {
    if (oxf_gpu_thread() != 5) oxf_gpu_sync_warp(1);
}

static int host_copy, device_copy = 7;

int main(int count, char **arguments) {
    static Variable variable = {&host_copy, sizeof(int), "variable", &device_copy};
    static Image image = {1, 1, NULL, &variable, 1, NULL};
    oxf_gpu_register(&image);
#define IS(name) (strcmp(arguments[1], name) == 0)
    static Kernel kernel = {"kernel", "test.f90:3", sum, 1, NULL};
    if (IS("warps")) kernel.code = warps_diverge;
    if (IS("lanes")) kernel.code = lanes_diverge;
    int sums[6] = {0}, *device = acc_create(sums, sizeof sums), *frame = IS("host-address") ? sums : device;
    if (IS("device-address")) return *(volatile int *)device;
    if (IS("overrun")) acc_memcpy_to_device(device + 1, sums, sizeof sums);
    oxf_gpu_launch(&kernel, &frame, sizeof frame, 3, IS("tall") ? 65536 : 2, 1, IS("wide") ? 1056 : 96, 1);
    if (!IS("no-wait")) acc_wait_async(1, 2);
    acc_copyout_async(sums, sizeof sums, 2);
    acc_wait(2);
    acc_update_self(&host_copy, sizeof host_copy);
    printf("%d %d %d\n", sums[0], sums[5], host_copy);
}
