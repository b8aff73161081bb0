/* The emulated card's memory. Each allocation is a file in memory, which another rank can map as it
 * would by CUDA IPC. */
#include "traits.h"

#include <cuda_runtime_api.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HEADER_BYTES = 256, UNSET_BYTE = 0x5a };

/* Lies before the memory that the caller gets, and is also its IPC handle. */
typedef struct {
    size_t bytes;
    int process;
    int file;
} Header;

static Header *header_of(void *memory)
{
    return (Header *)((char *)memory - HEADER_BYTES);
}

static cudaError_t map(void **memory, int file, size_t bytes)
{
    char *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (start == MAP_FAILED)
        return cudaErrorMemoryAllocation;
    *memory = start + HEADER_BYTES;
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **devPtr, size_t size)
{
    const Header header = {HEADER_BYTES + size, getpid(), memfd_create("card", 0)};
    if (ftruncate(header.file, (off_t)header.bytes) != 0 ||
        map(devPtr, header.file, header.bytes) != cudaSuccess)
        return cudaErrorMemoryAllocation;
    *header_of(*devPtr) = header;
    return cudaMemset(*devPtr, UNSET_BYTE, size);
}

cudaError_t cudaIpcCloseMemHandle(void *devPtr)
{
    return munmap(header_of(devPtr), header_of(devPtr)->bytes) == 0 ? cudaSuccess
                                                                    : cudaErrorInvalidValue;
}

cudaError_t cudaFree(void *devPtr)
{
    if (!devPtr)
        return cudaSuccess;
    close(header_of(devPtr)->file);
    return cudaIpcCloseMemHandle(devPtr);
}

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t *handle, void *devPtr)
{
    memcpy(handle, header_of(devPtr), sizeof(Header));
    return cudaSuccess;
}

cudaError_t cudaIpcOpenMemHandle(void **devPtr, cudaIpcMemHandle_t handle, unsigned flags)
{
    Header header;
    char path[64];
    memcpy(&header, &handle, sizeof header);
    if (has("no-ipc") || flags != cudaIpcMemLazyEnablePeerAccess || header.process == getpid())
        return cudaErrorInvalidValue;
    snprintf(path, sizeof path, "/proc/%d/fd/%d", header.process, header.file);
    const int file = open(path, O_RDWR);
    const cudaError_t error = map(devPtr, file, header.bytes);
    close(file);
    return error;
}

cudaError_t cudaHostAlloc(void **pHost, size_t size, unsigned flags)
{
    if (flags > cudaHostAllocMapped)
        return cudaErrorInvalidValue;
    *pHost = malloc(size ? size : 1);
    return *pHost ? cudaMemset(*pHost, UNSET_BYTE, size) : cudaErrorMemoryAllocation;
}

cudaError_t cudaFreeHost(void *ptr)
{
    free(ptr);
    return cudaSuccess;
}
