#include "cpu/kernels.h"

const CpuVariant *cpu_variants(void)
{
    static const CpuVariant variants[] = {
#ifdef __x86_64__
        {"avx512", cpu_kernel_avx512},
        {"avx2", cpu_kernel_avx2},
#endif
        {"portable", cpu_kernel_portable},
        {0},
    };
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx512f"))
        return variants + (__builtin_cpu_supports("avx2") ? 1 : 2);
#endif
    return variants;
}
