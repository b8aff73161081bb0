/* What Open MPI says of its CUDA support. The host's own would not know the emulated card. */
#include "traits.h"

int MPIX_Query_cuda_support(void);
void *real_dlsym(void *, const char *) __asm__("__real_dlsym");
void *emulated_dlsym(void *, const char *) __asm__("__wrap_dlsym");

int MPIX_Query_cuda_support(void)
{
    return has("aware-mpi");
}

static bool check_buffers(char *first, char *second)
{
    return first && second && !has("mpi-without-transport");
}

void *emulated_dlsym(void *library, const char *name)
{
    static bool yes = true;
    static bool no = false;
    if (strcmp(name, "opal_built_with_cuda_support") == 0)
        return has("aware-mpi") ? &yes : &no;
    if (strcmp(name, "opal_cuda_support") == 0)
        return has("mpi-switched-off") ? &no : &yes;
    if (strcmp(name, "opal_cuda_check_bufs") == 0)
        return (void *)check_buffers;
    return real_dlsym(library, name);
}
