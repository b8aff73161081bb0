// Runs a kernel on the CPU: one block after another, each thread a coroutine. This tests the
// kernels' arithmetic and indexing. Races and speed show only on a GPU.
#include "gpu/kernels.h"

#include <cstdlib>
#include <ucontext.h>

uint3 threadIdx, blockIdx, gridDim;

namespace
{

constexpr size_t STACK_BYTES = 32 << 10;

struct Thread {
    ucontext_t context;
    bool ended;
    char stack[STACK_BYTES];
};

Thread threads[BLOCK_THREADS];
ucontext_t scheduler;
void (*kernel)(KernelArguments);
KernelArguments job;

void run_thread()
{
    kernel(job);
    threads[threadIdx.x].ended = true;
}

void run_block(unsigned width)
{
    for (Thread *thread = threads; thread < threads + width; thread++) {
        getcontext(&thread->context);
        thread->context.uc_stack = {thread->stack, 0, STACK_BYTES};
        thread->context.uc_link = &scheduler;
        thread->ended = false;
        makecontext(&thread->context, run_thread, 0);
    }
    for (unsigned ended = 0; ended < width;) {
        for (threadIdx.x = 0; threadIdx.x < width; threadIdx.x++) {
            swapcontext(&scheduler, &threads[threadIdx.x].context);
            ended += threads[threadIdx.x].ended;
        }
        if (ended % width != 0)
            abort(); // some threads ended while others wait at a barrier
    }
}

template <class Pack>
Pack *aligned(Pack *address)
{
    if (reinterpret_cast<uintptr_t>(address) % sizeof(Pack) != 0)
        abort();
    return address;
}

} // namespace

void __syncthreads()
{
    swapcontext(&threads[threadIdx.x].context, &scheduler);
}

uint4 __ldg(const uint4 *from)
{
    return *aligned(from);
}

void __stwb(uint4 *to, uint4 value)
{
    *aligned(to) = value;
}

double __dadd_ru(double x, double y)
{
    if (fabs(x) < fabs(y))
        std::swap(x, y);
    const double nearest = x + y;
    return y > nearest - x ? nextafter(nearest, INFINITY) : nearest;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): CUDA's would hide gridDim
cudaError_t cudaLaunchKernel(const void *func, dim3 grid, dim3 block, void **args,
                             size_t /*sharedMem*/, cudaStream_t /*stream*/)
{
    if (grid.x == 0 || block.x > BLOCK_THREADS)
        return cudaErrorInvalidConfiguration;
    kernel = reinterpret_cast<void (*)(KernelArguments)>(const_cast<void *>(func));
    job = *static_cast<KernelArguments *>(args[0]);
    gridDim = grid;
    for (blockIdx.x = 0; blockIdx.x < gridDim.x; blockIdx.x++)
        run_block(block.x);
    return cudaSuccess;
}
