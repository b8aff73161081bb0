#include "lab/check/build_dir.h"

#include "base/memory.h"
#include "base/staged_file.h"
#include "lab/check/process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The program holds the runner's sources, so that it works wherever it is copied to. Each is its
 * path and its text, and an empty path ends them. */
#define EMBED(path) ".asciz \"" path "\"\n.incbin \"src/" path "\"\n.byte 0\n"

// clang-format off
__asm__(".pushsection .rodata\nrunner_sources:\n"
        EMBED("lab/check/trial_file.h")
        EMBED("lab/check/runner/as_nvcc.cuh")
        EMBED("lab/check/runner/in_emulator.cuh")
        EMBED("lab/check/runner/monitor.cuh")
        EMBED("lab/check/runner/notes.cuh")
        EMBED("lab/check/runner/on_gpu.cuh")
        EMBED("lab/check/runner/runner.cu")
        EMBED("lab/emulator/builtins.cuh")
        EMBED("lab/emulator/cooperative_groups.cuh")
        EMBED("lab/emulator/intrinsics.cuh")
        EMBED("lab/emulator/runtime_api.cuh")
        EMBED("lab/emulator/scheduler.cuh")
        EMBED("lab/emulator/vector_types.cuh")
        ".byte 0\n.popsection");
// clang-format on
extern const char runner_sources[] __attribute__((visibility("hidden")));

/* CUDA's headers, as the emulator has them. A file often includes a library that it does not use,
 * so those are there too, and empty. */
static const struct {
    const char *names;
    const char *text;
} HEADERS[] = {
    {"cuda.h cuda_runtime.h cuda_runtime_api.h cuda_profiler_api.h cuda_device_runtime_api.h "
     "builtin_types.h device_atomic_functions.h device_functions.h device_launch_parameters.h "
     "device_types.h driver_types.h math_functions.h vector_functions.h vector_types.h "
     "common_functions.h host_defines.h",
     "// as_nvcc.cuh has all this.\n"},
    {"cooperative_groups.h cooperative_groups/reduce.h",
     "#include <lab/emulator/cooperative_groups.cuh>\n"},
    {"cuda_fp16.h cuda_bf16.h mma.h cublas.h cublas_v2.h curand.h curand_kernel.h nvToolsExt.h "
     "nvtx3/nvToolsExt.h cub/cub.cuh thrust/device_ptr.h thrust/device_vector.h "
     "thrust/host_vector.h thrust/reduce.h thrust/execution_policy.h",
     "#warning " EMPTY_HEADER "\n"},
};

static Status put_file(const char *folder, const char *name, const char *text)
{
    char *path = allocate_text("%s/%s", folder, name);
    char *parent = allocate_text("%.*s", (int)(strrchr(path, '/') - path), path);
    Status status = make_folders(parent);
    FILE *file = status == STATUS_OK ? fopen(path, "w") : NULL;
    if (status == STATUS_OK && (!file || (fputs(text, file) < 0) | (fclose(file) != 0)))
        status = FAIL(STATUS_CANNOT_RUN, "cannot write %s: %s; set TMPDIR to another folder", path,
                      strerror(errno));
    free(parent);
    free(path);
    return status;
}

Status build_dir_open(BuildDir *dir)
{
    const char *temporary = getenv("TMPDIR");
    const char *cxx = getenv("CXX");
    char buffer[PATH_MAX];
    *dir = (BuildDir){.architecture = "-arch=sm_80", .cxx = cxx && *cxx ? cxx : "c++"};
    snprintf(buffer, sizeof buffer, "%s/vecscale-lab-XXXXXX",
             temporary && *temporary ? temporary : "/tmp");
    if (!mkdtemp(buffer) || !realpath(buffer, dir->folder))
        return FAIL(STATUS_CANNOT_RUN, "cannot create %s: %s; set TMPDIR to a folder of yours",
                    buffer, strerror(errno));
    for (const char *path = runner_sources; *path;) {
        const char *text = path + strlen(path) + 1;
        TRY(put_file(dir->folder, path, text));
        path = text + strlen(text) + 1;
    }
    for (size_t i = 0; i < LENGTH(HEADERS); i++)
        for (const char *name = HEADERS[i].names; *name; name += strspn(name, " ")) {
            const int length = (int)strcspn(name, " ");
            snprintf(buffer, sizeof buffer, "no-cuda/%.*s", length, name);
            TRY(put_file(dir->folder, buffer, HEADERS[i].text));
            name += length;
        }
    return STATUS_OK;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk)
{
    (void)facts, (void)kind, (void)walk;
    return remove(path);
}

void remove_folder(const char *folder)
{
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void build_dir_close(const BuildDir *dir)
{
    if (*dir->folder)
        remove_folder(dir->folder);
}

/* Clang leaves out a read that a write to the same place follows, unless it is told not to. */
static Status find_instrumentation(BuildDir *dir)
{
    static const char *const options[] = {"-Wp,-mllvm,-tsan-instrument-read-before-write",
                                          "-fsanitize=thread"};
    for (size_t i = 0; i < LENGTH(options); i++) {
        dir->all_reads = options[i];
        const Ending ending =
            run_tool(dir->folder, WORDS(dir->cxx, "-fsanitize=thread", options[i], "-fsyntax-only",
                                        "-x", "c++", "/dev/null"));
        if (ended_well(&ending))
            return STATUS_OK;
    }
    return FAIL(STATUS_CANNOT_RUN, "%s lacks -fsanitize=thread; set CXX to g++ or clang++",
                dir->cxx);
}

Status build_dir_compile_runner(BuildDir *dir, bool for_gpu)
{
#define COMMON "-std=c++17", "-O2", "-w", "-I.", "-c", "lab/check/runner/runner.cu"
    const char *const *words =
        for_gpu ? WORDS("nvcc", dir->architecture, "-o", "gpu.o", COMMON)
                : WORDS(dir->cxx, "-fno-pie", "-o", "emulator.o", "-x", "c++", COMMON);
    const Ending ending = run_tool(dir->folder, words);
    if (!ending.started)
        return FAIL(STATUS_CANNOT_RUN, "cannot run %s; load a compiler's module%s", words[0],
                    for_gpu ? "" : ", or set CXX");
    if (!ended_well(&ending))
        return FAIL(STATUS_CANNOT_RUN, "%s cannot compile C++17 here; load another module: %.500s",
                    words[0], ending.output);
    return for_gpu ? STATUS_OK : find_instrumentation(dir);
}

static bool link_headers(int folder, const char *target)
{
    DIR *entries = opendir(target);
    bool is_linked = mkdirat(folder, OWN_HEADERS, S_IRWXU) == 0;
    for (const struct dirent *entry; is_linked && entries && (entry = readdir(entries));) {
        const char *ending = strrchr(entry->d_name, '.');
        if (entry->d_name[0] == '.' || (ending && strcmp(ending, ".cu") == 0))
            continue;
        char *from = allocate_text("../" OWN_FOLDER "/%s", entry->d_name);
        char *to = allocate_text(OWN_HEADERS "/%s", entry->d_name);
        is_linked = symlinkat(from, folder, to) == 0;
        free(to);
        free(from);
    }
    if (entries)
        closedir(entries);
    return is_linked;
}

Status build_dir_add(const char *folder, const char *path, const char *text)
{
    char target[PATH_MAX];
    TRY(put_file(folder, OWN_FILE, text));
    if (!realpath(path, target))
        return STATUS_OK;
    strrchr(target, '/')[1] = '\0';
    const int descriptor = open(folder, O_DIRECTORY | O_CLOEXEC);
    const Status status =
        symlinkat(target, descriptor, OWN_FOLDER) == 0 && link_headers(descriptor, target)
            ? STATUS_OK
            : FAIL(STATUS_CANNOT_RUN, "cannot make links in %s: %s; set TMPDIR to another folder",
                   folder, strerror(errno));
    close(descriptor);
    return status;
}

int build_dir_take_gpu(const BuildDir *dir)
{
    char *path = allocate_text("%s/gpu.o", dir->folder);
    const int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    free(path);
    lockf(descriptor, F_LOCK, 0);
    return descriptor;
}
