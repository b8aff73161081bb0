/* For clang-tidy only. A distribution's clang cannot parse the newest CUDA toolkits, so .cu files
 * are checked as plain C++, with these declarations in place of nvcc's built-in ones. */
#include <cuda_runtime.h>
#include <device_launch_parameters.h>
#include <math.h>

#define __launch_bounds__(...)
#define __noinline__

void __syncthreads();
void __threadfence();
long long __double_as_longlong(double value);
double __dadd_ru(double x, double y);
double __dadd_rd(double x, double y);
uint4 __ldg(const uint4 *from);
void __stwb(uint4 *to, uint4 value);
template <class T>
T __shfl_down_sync(unsigned mask, T value, unsigned distance);
template <class T>
T atomicAdd(T *word, T value);
template <class T>
T atomicOr(T *word, T value);
template <class T>
T atomicInc(T *word, T limit);
template <class T>
T atomicExch(T *word, T value);
