/* Attaches as a profiler does, through NVTX_INJECTION64_PATH, and prints the ranges. */
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

#include <stdio.h>

static int push(const char *name)
{
    return fprintf(stderr, "nvtx: [%s\n", name);
}

static int pop(void)
{
    return fprintf(stderr, "nvtx: ]\n");
}

int attach(NvtxGetExportTableFunc_t get_table) __asm__("InitializeInjectionNvtx2");

int attach(NvtxGetExportTableFunc_t get_table)
{
    const NvtxExportTableCallbacks *callbacks = get_table(NVTX_ETID_CALLBACKS);
    NvtxFunctionTable functions;
    unsigned count;
    if (!callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &functions, &count))
        return 0;
    *functions[NVTX_CBID_CORE_RangePushA] = (NvtxFunctionPointer)(void (*)(void))push;
    *functions[NVTX_CBID_CORE_RangePop] = (NvtxFunctionPointer)(void (*)(void))pop;
    return 1;
}
