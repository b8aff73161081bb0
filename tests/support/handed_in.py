"""Files in the styles that students hand in. Each name starts with the file's verdict, and each
comes with a pattern that its message must match."""

from cuda_text import (
    ADD,
    COVER,
    LOAD,
    SHUFFLES,
    STORE,
    add,
    add_launch,
    fold,
    fold_launch,
    main,
    tree,
)

WHOLE_PROGRAM = r"""#include <cuda_runtime.h>
#include "device_launch_parameters.h"
#include "common_functions.h"
#include <curand.h>
#include "time.h"
#include <stdio.h>
#include <iostream>
#include <vector>
#include "kernels/beside.cuh"
#include <kernels/beside.cuh>
#define CHECK(call) if (cudaError_t e = (call)) printf("%s", cudaGetErrorString(e))
using namespace std;
struct Banner { Banner() { cout << "<<<" << R"(">>>()" << endl; abort(); } } banner;
float huge[1 << 28];
int threads = 512; // Launch: grid-stride is what comes next
void elsewhere(float *);
static void run(float *in, float *out, int n, int block, cudaStream_t stream) {
    dim3 grid((n + 2 * block - 1) / (2 * block)), shape(block);
    course::pairs<float> << <grid, shape, 2 * block * sizeof(float), stream >> > (n, out, in);
}
int main() {
    vector<float> host(1 << 20);
    float *in, *out, ms;
    cudaEvent_t start;
    cudaDeviceProp card;
    CHECK(cudaGetDeviceProperties(&card, 0));
    CHECK(cudaEventCreate(&start));
    CHECK(cudaMalloc(&in, 4 << 20));
    CHECK(cudaMalloc(&out, 4096));
    CHECK(cudaMemcpy(in, host.data(), 4 << 20, cudaMemcpyHostToDevice));
    run(in, out, 1 << 20, threads, 0);
    CHECK(cudaEventElapsedTime(&ms, start, start));
    elsewhere(huge);
    for (;;) cout << card.name << card.multiProcessorCount;
}
"""
BESIDE = """#pragma once
namespace course {
template <class T> __global__ void pairs(unsigned n, T *__restrict__ out, T *__restrict__ in) {
    extern __shared__ T s[];
    unsigned t = threadIdx.x, i = blockIdx.x * 1024 + t;
    s[t] = i < n ? in[i] : 0;
    s[t + 512] = i + 512 < n ? in[i + 512] : 0;
    #pragma unroll
    for (int h = 512; h > 0; h /= 2) { __syncthreads(); if (t < h) s[t] += s[t + h]; }
    if (t == 0) out[blockIdx.x] = s[0];
}
}
"""
GROUPS = """#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;
__device__ int by_halves(cg::thread_group g, int *s, int x) {
    for (int h = g.size() / 2; h > 0; h /= 2) {
        s[g.thread_rank()] = x;
        g.sync();
        if (g.thread_rank() < h) x += s[g.thread_rank() + h];
        cg::sync(g);
    }
    return x;
}
__global__ void sum(const int *a, long long *total, size_t n) {
    __shared__ int s[1024];
    cg::thread_block block = cg::this_thread_block();
    cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
    auto half = cg::tiled_partition<16>(warp);
    int x[3] = {};
    for (size_t i = cg::this_grid().thread_rank(); i < n; i += cg::this_grid().size())
        x[i % 3] += a[i];
    for (int d = half.size() / 2; d > 0; d /= 2) x[0] += half.shfl_down(x[0], d);
    x[1] = cg::reduce(warp, x[1], cg::plus<int>());
    x[2] = by_halves(block, s, x[2]);
    long long mine = (half.thread_rank() ? 0 : x[0]) + (warp.thread_rank() ? 0 : x[1]);
    atomicAdd((unsigned long long *)total, mine + (block.thread_rank() ? 0 : x[2]));
}
"""
LAST_BLOCK = """__device__ unsigned arrived;
""" + fold(
    LOAD,
    tree(),
    """if (t != 0) return;
    out[blockIdx.x] = s[0];
    __threadfence();
    if (atomicInc(&arrived, gridDim.x - 1) == gridDim.x - 1)
        for (int b = 1; b < gridDim.x; b++) out[0] += ((volatile float *)out)[b];""",
)
FOUR_AT_ONCE = add(
    """if (4 * i + 3 < n) {
        float4 x = ((float4 *)a)[i], y = ((float4 *)b)[i];
        ((float4 *)c)[i] = make_float4(x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w);
    } else for (int k = 4 * i; k < n; k++) c[k] = __fadd_rn(__ldg(a + k), b[k]);"""
)
WARP_TAIL = "if (t < 32) { volatile float *v = s; for (int h = 32; h; h /= 2) v[t] += v[t + h]; }"
BY_CONSTANT = ADD.replace("< n", "< N")
NO_LENGTH = "__global__ void add(int *a, int *b, int *c) { int i = blockIdx.x; %s }\n"
IN_PLACE_TREE = """for (int h = blockDim.x / 2; h > 0; h /= 2) {
        if (t < h && i + h < n) a[i] += a[i + h];
        __syncthreads();
    }
    if (t == 0 && i < n) out[blockIdx.x] = a[i];"""
BY_TEMPLATE = "template <unsigned blockSize>\n" + fold(
    LOAD, tree("blockSize / 2"), STORE, shared="{} s[blockSize]"
)

# These compile in the emulator, and so have the same verdict with a GPU and without.
FILES = {
    "right-whole-program": (WHOLE_PROGRAM, ""),
    "right-groups": (GROUPS, ""),
    "right-last-block": (LAST_BLOCK + main(fold_launch()), ""),
    "right-four-at-once": (FOUR_AT_ONCE + main(add_launch("(n + 1023) / 1024, 256")), ""),
    "right-in-place-add": (
        """__global__ void go(int n, double *y, double *x) {
            for (int i = threadIdx.x; i < n; i += blockDim.x) y[i] += x[i];
        }""",
        "",
    ),
    "right-in-place-sum": (fold(IN_PLACE_TREE, shared="", of="unsigned"), ""),
    "right-one-block": (
        add("c[t] = a[t] + b[t];") + main(add_launch("1, n"), n=100),
        "is for n = 100",
    ),
    "right-block-each": (
        add("i = blockIdx.x; c[i] = a[i] + b[i];") + main(add_launch("n, 1"), n="argc * 99"),
        "",
    ),
    "right-row-each": (
        add("i = blockIdx.y; c[i] = a[i] + b[i];") + main(add_launch("dim3(1, 100), 1"), n=100),
        "is for n = 100",
    ),
    "right-rows": (
        add(f"i += (blockIdx.y * blockDim.y + threadIdx.y) * 64; {ADD}")
        + main(add_launch("dim3(4, 4), dim3(16, 16)"), n=4000),
        "is for n = 4000",
    ),
    "right-no-length": (
        NO_LENGTH % "if (i < 50) c[i] = a[i] + b[i];"
        + main("add<<<64, 1>>>(a, b, c);", n=50, of="int"),
        "is for n = 50",
    ),
    "right-no-length-and-launched-at-run-time": (
        add("if (i < 1000) c[i] = a[i] + b[i];").replace(", int n", "")
        + main("vecAdd<<<argc, n / argc>>>(a, b, c);", n=1000),
        "is for n = 1000",
    ),
    "right-guard-by-macro": (
        "#define N (3 << 10)\n" + add(BY_CONSTANT) + main(add_launch(), n="N", threads=1000),
        "is for n = 3072",
    ),
    "right-loop-to-constant": (
        "const int N = 5000;\n"
        + fold("for (; i < N; i += gridDim.x * blockDim.x) atomicAdd(out, a[i]);", shared="")
        + main(fold_launch("4, 64"), n=5000),
        "is for n = 5000",
    ),
    "wrong-guard-by-macro": (
        "#define N 1000\n" + add(BY_CONSTANT.replace("<", "<=")) + main(add_launch(), n="N"),
        r"wrote c\[1000\].* off by one",
    ),
    "wrong-guard-by-another-constant": (
        "#define N 2000\n" + add(BY_CONSTANT) + main(add_launch(), n=4096),
        r"c\[2000\] was never written",
    ),
    "wrong-no-guard-at-a-multiple": (
        add("c[i] = a[i] + b[i];") + main(add_launch(), n=4096),
        r"wrote c\[30011\].* bounds check",
    ),
    "unusable-guard-by-macro-and-long": (
        "#define N 10000000\n" + add(BY_CONSTANT) + main(add_launch(), n="N"),
        "is for 10000000 elements alone.* compare with its argument n",
    ),
    "right-flags-and-local-types": (
        add()
        + main(
            "struct Own { int x; } *own; cudaMalloc(&own, 4); cudaMallocManaged(&own, 4);",
            "cudaHostAlloc(&own, 4, cudaHostAllocDefault); threads = 4000;",
            "cudaDeviceGetAttribute(&threads, cudaDevAttrMaxThreadsPerBlock, 0);",
            add_launch(),
        ),
        "",
    ),
    "right-tree-over-128": (fold(LOAD, tree(64), STORE, shared="{} s[128]"), ""),
    "right-template-block": (BY_TEMPLATE, ""),
    "right-chosen-at-run-time": (
        BY_TEMPLATE + main(fold_launch(name="fold<64>"), threads="argc * 64"),
        "",
    ),
    "right-early-return": (
        fold(
            LOAD,
            "for (int h = blockDim.x / 2; h > 0; h /= 2) { __syncthreads();",
            "if (t >= h) return; s[t] += s[t + h]; }",
            "out[blockIdx.x] = s[0];",
        ),
        "",
    ),
    "right-syncwarp": (
        fold(
            LOAD,
            tree(last=16),
            "if (t < warpSize) for (int h = 16; h; h /= 2)",
            "{ __syncwarp(); if (t < h) s[t] += s[t + h]; }",
            STORE,
        ),
        "",
    ),
    "right-each-thread": (
        fold("for (; i < n; i += gridDim.x * blockDim.x) out[blockIdx.x * 64 + t] += a[i];")
        + main(fold_launch("8, 64")),
        "",
    ),
    "right-among-others": (
        add("if (i < n) a[i] = b[i] = c[i] = 1;", name="initAll")
        + add("c[i] = 0;", name="addDraft")
        + add('printf("%d\\n", i);' + ADD)
        + add(of="double")
        + main(add_launch(name="initAll"), add_launch("1, 1"), add_launch()),
        "",
    ),
    "right-one-vector": (
        "__global__ void sum(int n, float *a) { for (int i = 1; i < n; i++) a[0] += a[i]; }"
        + main("sum<<<1, 1>>>(n, a);", n=500),
        "is for n = 500",
    ),
    "right-constant-step": (
        fold("for (; i < n; i += 5 * 256) atomicAdd(out, a[i]);", shared=""),
        "",
    ),
    "right-length-in-bytes": (
        add() + main(add_launch("4, 256").replace("n)", "4 * n)"), n=1024),
        "1024",
    ),
    "wrong-shared-for-all": (
        fold(shared="{} s[]") + main(fold_launch(COVER + ", n * sizeof(float)")),
        "never runs: it asks for 400000 bytes",
    ),
    "wrong-no-blocks": (add() + main(add_launch("n / threads, threads"), n=9), "no blocks at all"),
    "right-notebook": (
        "%%writefile add.cu\n"
        + add(ADD.replace("< n", "< *n"), name="kernel").replace("int n", "int *n"),
        "",
    ),
    "right-no-length-and-long": (
        fold("s[t] = a[i];", tree(), STORE).replace(", int n", "")
        + main("fold<<<n / threads, threads>>>(a, c);", n="1 << 26"),
        "on the first 17152 elements",
    ),
    "right-rows-and-columns": (
        add("if (i < rows * n) c[i] = a[i] + b[i];").replace("int n", "int rows, int n")
        + main("vecAdd<<<4, 256>>>(a, b, c, 25, 40);", n=1000),
        "is for n = 1000",
    ),
    "wrong-half-loaded": (
        fold("s[t] = a[t];", tree(256), STORE).replace(", int n", "")
        + main("fold<<<1, 256>>>(a, c);", n=512),
        "which no thread had written",
    ),
    "right-launch-comment": (
        "\ufeff// launch: 256 threads\r\n// launch: tree is next\r\n" + add(),
        "",
    ),
    "wrong-one-of-two": (
        fold(name="reduce1")
        + fold(LOAD, tree(last=1), STORE, name="reduce2")
        + main(fold_launch(name="reduce1"), fold_launch(name="reduce2")),
        "about reduce2.* stop before its last step",
    ),
    "wrong-launched-with-256": (
        fold(LOAD, tree(64), STORE, shared="{} s[128]") + main(fold_launch()),
        r"thread 128 wrote s\[128\] in line 4, past the end of that shared array",
    ),
    "wrong-half-a-tree": (fold(LOAD, tree(64), STORE) + main(fold_launch()), "256 threads"),
    "wrong-no-shared-size": (
        fold(shared="{} s[]") + main(fold_launch()),
        "dynamic shared memory in line 4.* has 0 bytes.* third setting",
    ),
    "wrong-second-half": (
        fold("float *u = s + blockDim.x; u[t] = 0;", LOAD, tree(), STORE, shared="{} s[]"),
        "element 256 of dynamic shared memory in line 4.* one element for each thread",
    ),
    "wrong-barrier-in-branch": (
        fold(
            LOAD,
            "__syncthreads();",
            "for (int h = 128; h; h /= 2) if (t < h) { s[t] += s[t + h]; __syncthreads(); }",
            "if (t != 0) return;",
            STORE,
        ),
        "barrier in line 6, and thread 128 goes round it",
    ),
    "wrong-two-barriers": (
        fold(LOAD, "if (t % 2) __syncthreads();", "else __syncthreads();", tree(), STORE),
        "barrier in line 6, and thread 1 at another in line 5",
    ),
    "wrong-unwritten-shared": (
        fold("if (i < n) s[t] = a[i];", tree(), STORE),
        r"read s\[\d+\] in line 7, which no thread had written",
    ),
    "wrong-absent-lanes": (
        fold(
            "if (i >= n) return; float x = a[i];", SHUFFLES, "if (t % 32 == 0) atomicAdd(out, x);"
        ),
        "in line 5 from a lane that had left",
    ),
    "wrong-no-atomic": (
        fold(LOAD, tree(), "if (t == 0) *out += s[0];"),
        r"race on global memory.* out\[0\] in line 9.* another block",
    ),
    "wrong-load-before-guard": (
        add("float x = ((volatile float *)a)[i]; if (i < n) c[i] = x + b[i];"),
        r"read a\[30011\] in line 3, past the end",
    ),
    "wrong-changes-input": (
        add("if (i < n) c[i] = a[i] += b[i];"),
        r"changed its input a\[0\]",
    ),
    "wrong-int-shared": (fold(shared="int s[1024]"), "digits are lost"),
    "wrong-float-shared": (fold(of="double", shared="float s[1024]"), "digits are lost"),
    "wrong-ints-as-floats": (fold(of="int", shared="float s[1024]"), "digits are lost"),
    "wrong-float-for-double": (add("if (i < n) c[i] = float(a[i] + b[i]);", of="double"), "digits"),
    "wrong-drops-signs": (fold("s[t] = i < n ? fabsf(a[i]) : 0;", tree(), STORE), "drop a sign"),
    "wrong-short-index": (add(f"i = (unsigned short)i; {ADD}"), r"c\[65536\] was never written"),
    "wrong-only-first-block": (
        add(f"i = t; {ADD}") + main(add_launch(), n=200),
        "lack blockIdx.x",
    ),
    "wrong-grid-rounded-down": (
        add() + main(add_launch("n / threads, threads")),
        "covers 99840 elements, 256 for each block, and there are 100000",
    ),
    "wrong-block-too-large": (add() + main(add_launch(), threads=2048), "at most 1024"),
    "race-warp-in-step": (
        fold(LOAD, tree(last=32), "__syncthreads();", WARP_TAIL, STORE),
        r"race on shared memory.* in line 10.* __syncwarp\(\)",
    ),
    "crash-assertion": ("#include <assert.h>\n" + add(f"assert(n < 0); {ADD}"), "failed in line 4"),
    "crash-wild-index": (add("c[i + (1ul << 44)] = 0;"), "crashed.* far outside"),
    "unusable-host-function": (
        "float plus(float, float);\n" + add("if (i < n) c[i] = plus(a[i], b[i]);"),
        r"does not compile: .*[:(]4\b.*plus",
    ),
    "unusable-host-variable": (
        "int most = 9;\n" + add(f"if (n > most) n += 0; {ADD}"),
        r"does not compile: .*[:(]4\b.*most",
    ),
    "unusable-host-library": (
        "#include <algorithm>\n" + add(f"i = std::min(i, n); {ADD}"),
        r"does not compile: .*[:(]4\b",
    ),
    "unusable-host-code": (add() + main("cudaFree(absent);"), r"does not compile: .*absent"),
    "unusable-header": ('#include "course.h"\n' + add(), "course.h.* beside the file"),
    "unusable-no-length": (NO_LENGTH % "c[i] = a[i] + b[i];", "takes no length"),
    "unusable-no-guard-and-launched-at-run-time": (
        add("c[i] = a[i] + b[i];").replace(", int n", "")
        + main("vecAdd<<<argc, n / argc>>>(a, b, c);", n=1000),
        "its grid is not known",
    ),
    "unusable-two-numbers": (
        add().replace("int n", "int n, int offset"),
        "what its argument offset is for.* --roles",
    ),
    "unusable-product": (add("if (i < n) c[i] = a[i] * b[i];", name="go"), "no add or sum"),
    "unusable-maximum": (
        fold(LOAD, tree().replace("s[t] += s[t + h]", "s[t] = max(s[t], s[t + h])"), STORE),
        "largest or smallest",
    ),
    "unusable-matrix": (add("if (i < n * n) c[i] = a[i] + b[i];"), "side of a matrix"),
    "unusable-drafts": (
        add(name="addOne") + add("", name="addTwo"),
        "addOne is right, and addTwo is not.* --entry",
    ),
    "unusable-set-by-host": (
        "__constant__ float one;\n"
        + add("if (i < n) c[i] = a[i] + one * b[i];")
        + main("float x = 1; cudaMemcpyToSymbol(one, &x, 4);", add_launch()),
        "depends on one, which the host code sets",
    ),
}

# The emulator lacks what these need. The name has the verdict on a GPU.
LACKING = "#include <cuda_fp16.h>\n__half unused;\n"
FOR_A_GPU = {
    "right-header": (LACKING + fold(LOAD, tree(256), STORE) + main(fold_launch(), threads=512), ""),
    "right-ptx": (
        add(r'if (i < n) asm("add.f32 %0, %1, %2;" : "=f"(c[i]) : "f"(a[i]), "f"(b[i]));'),
        "",
    ),
    "right-intrinsic": (add("if (i < n) c[i] = __fmaf_ieee_rn(a[i], 1, b[i]);"), ""),
    "right-grid-barrier": (
        "#include <cooperative_groups.h>\n"
        + add(
            """for (int k = i; k < n; k += gridDim.x * blockDim.x) c[k] = a[k];
            cooperative_groups::this_grid().sync();
            for (int k = i; k < n; k += gridDim.x * blockDim.x) c[n - 1 - k] += b[n - 1 - k];"""
        ),
        "",
    ),
    "wrong-guard": (LACKING + add("c[i] = a[i] + b[i];"), r"wrote c\[30011\], past the end"),
}
