// `kernels.f90` in plain CUDA C, with the same argument and the same output.
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>

const int ROUNDS = 5, REPEATS = 20, LAUNCHES = 2000, THREADS = 256, DOT_BLOCKS = 2048;

void check(cudaError_t status) {
    if (status != cudaSuccess) {
        std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
        std::exit(1);
    }
}

__global__ void fill(double *a, double *b, double *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) a[i] = 0, b[i] = (i + 1) % 3, c[i] = (i + 1) % 5;
}

__global__ void triad(double *__restrict__ x, const double *__restrict__ y, const double *__restrict__ z, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) x[i] = y[i] + 3 * z[i];
}

__global__ void stencil(double *__restrict__ v, const double *__restrict__ u, int m) {
    int i = blockIdx.x * blockDim.x + threadIdx.x + 1, j = blockIdx.y * blockDim.y + threadIdx.y + 1, k = j * m + i;
    if (i < m - 1 && j < m - 1) v[k] = 0.25 * (u[k - 1] + u[k + 1] + u[k - m] + u[k + m]);
}

// The sum over a block, in its first thread.
__device__ double block_sum(double value) {
    __shared__ double warps[THREADS / 32];
    for (int step = 16; step > 0; step /= 2) value += __shfl_down_sync(~0u, value, step);
    if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = value;
    __syncthreads();
    if (threadIdx.x == 0)
        for (int warp = 1; warp < THREADS / 32; warp++) value += warps[warp];
    return value;
}

__global__ void dot(double *partial, const double *__restrict__ x, const double *__restrict__ y, int n) {
    double sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) sum += x[i] * y[i];
    sum = block_sum(sum);
    if (threadIdx.x == 0) partial[blockIdx.x] = sum;
}

__global__ void finish_dot(double *partial) {
    double sum = 0;
    for (int i = threadIdx.x; i < DOT_BLOCKS; i += THREADS) sum += partial[i];
    sum = block_sum(sum);
    if (threadIdx.x == 0) partial[0] = sum;
}

__global__ void empty() {}

int main(int count, char **arguments) {
    int side = count > 1 ? std::atoi(arguments[1]) : 8192, n = side * side, blocks = (n + THREADS - 1) / THREADS;
    size_t bytes = n * sizeof(double);
    double *a, *b, *c, *partial;
    for (double **array : {&a, &b, &c}) check(cudaMalloc(array, bytes));
    check(cudaMalloc(&partial, DOT_BLOCKS * sizeof(double)));
    fill<<<blocks, THREADS>>>(a, b, c, n);

    auto total = [&] {
        double result;
        dot<<<DOT_BLOCKS, THREADS>>>(partial, a, b, n);
        finish_dot<<<1, THREADS>>>(partial);
        check(cudaMemcpy(&result, partial, sizeof result, cudaMemcpyDeviceToHost));
        return result;
    };
    auto measure = [&](const char *name, int runs, auto work) {
        double best = INFINITY;
        for (int round = 0; round < ROUNDS; round++) {
            auto start = std::chrono::steady_clock::now();
            for (int run = 0; run < runs; run++) work();
            check(cudaGetLastError());
            check(cudaDeviceSynchronize());
            best = std::fmin(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
        }
        std::printf("%s %.15e %.15e\n", name, best / runs, total());
    };
    dim3 tile(64, 4), tiles((side + 63) / 64, (side + 3) / 4);
    measure("copy", REPEATS, [&] { check(cudaMemcpyAsync(a, b, bytes, cudaMemcpyDeviceToDevice)); });
    measure("stencil", REPEATS, [&] { stencil<<<tiles, tile>>>(a, b, side); });
    measure("triad", REPEATS, [&] { triad<<<blocks, THREADS>>>(a, b, c, n); });
    measure("reduction", REPEATS, total);
    measure("launch", LAUNCHES, [&] { empty<<<1, 1>>>(); });
}
