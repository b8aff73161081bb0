/* The CPU kernel for each instruction set. The choice waits until run time, because login nodes,
 * where people build, often differ from compute nodes. */
#ifndef VECSCALE_CPU_KERNELS_H
#define VECSCALE_CPU_KERNELS_H

#include "core/backend.h"
#include "core/slice.h"

/* Does `part` of the task on the calling thread, and adds its sum to `total`. */
typedef void CpuKernel(const Task *task, Slice part, Accumulator *total);

CpuKernel cpu_kernel_portable, cpu_kernel_avx2, cpu_kernel_avx512;

typedef struct {
    const char *name;
    CpuKernel *run;
} CpuVariant;

/* Those that this CPU can run, the widest first, ending with a NULL name. */
const CpuVariant *cpu_variants(void);

#endif
