// Counts the pairs of labels that lie in a window, and finds the range of all of them.
//
// Each block keeps counters in shared memory. If the window has more slots than that, a counter
// serves the first slot that asks for it, which is usually a frequent one; the rest go straight to
// global memory.

typedef long long i64;
typedef unsigned long long u64;

constexpr unsigned CACHE_BITS = 12, CACHE = 1u << CACHE_BITS, FREE = ~0u;
constexpr int UNROLL = 4;

// Reads every `step`-th of n pairs. `out` starts zeroed: four u64 for the range, and then a u32 for
// each slot. The range is stored so that 0 is the least: for each side, the highest label with its
// sign bit flipped, and the complement of the lowest with its sign bit flipped.
template <typename A, typename B>
__global__ void count_pairs(const A* __restrict__ a, const B* __restrict__ b, i64 n, i64 step,
                            i64 row_base, i64 col_base, i64 rows, i64 cols, u64* out) {
    __shared__ unsigned owner[CACHE], tally[CACHE];
    __shared__ u64 block_range[4];
    unsigned* counts = reinterpret_cast<unsigned*>(out + 4);
    bool all_fit = rows * cols <= CACHE;
    for (unsigned i = threadIdx.x; i < CACHE; i += blockDim.x) {
        owner[i] = all_fit ? i : FREE;
        tally[i] = 0;
    }
    if (threadIdx.x < 4) block_range[threadIdx.x] = 0;
    __syncthreads();

    u64 range[4] = {};
    i64 stride = i64(gridDim.x) * blockDim.x * step;
    for (i64 first = (i64(blockIdx.x) * blockDim.x + threadIdx.x) * step; first < n; first += UNROLL * stride) {
        u64 x[UNROLL], y[UNROLL];
        for (int k = 0; k < UNROLL; k++) {
            i64 i = first + k * stride < n ? first + k * stride : first;
            x[k] = i64(a[i]);
            y[k] = i64(b[i]);
        }
        for (int k = 0; k < UNROLL && first + k * stride < n; k++) {
            u64 ordered_x = x[k] ^ 1ull << 63, ordered_y = y[k] ^ 1ull << 63;
            range[0] = max(range[0], ordered_x), range[1] = max(range[1], ~ordered_x);
            range[2] = max(range[2], ordered_y), range[3] = max(range[3], ~ordered_y);
            u64 row = x[k] - row_base, col = y[k] - col_base;
            if (row >= u64(rows) || col >= u64(cols)) continue;
            unsigned slot = unsigned(row) * unsigned(cols) + unsigned(col);
            if (all_fit) {
                atomicAdd(&tally[slot], 1);
                continue;
            }
            unsigned place = slot * 0x9E3779B1u >> (32 - CACHE_BITS);
            unsigned held = *static_cast<volatile unsigned*>(&owner[place]);
            if (held == FREE) held = atomicCAS(&owner[place], FREE, slot);
            if (held == slot || held == FREE)
                atomicAdd(&tally[place], 1);
            else
                atomicAdd(&counts[slot], 1);
        }
    }

    for (int k = 0; k < 4; k++) {
        for (int lanes = 16; lanes > 0; lanes /= 2) range[k] = max(range[k], __shfl_xor_sync(~0u, range[k], lanes));
        if (threadIdx.x % 32 == 0) atomicMax(&block_range[k], range[k]);
    }
    __syncthreads();
    if (threadIdx.x < 4) atomicMax(&out[threadIdx.x], block_range[threadIdx.x]);
    for (unsigned i = threadIdx.x; i < CACHE; i += blockDim.x)
        if (tally[i]) atomicAdd(&counts[owner[i]], tally[i]);
}
