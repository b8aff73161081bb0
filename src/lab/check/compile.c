#include "lab/check/compile.h"

#include "base/memory.h"
#include "lab/check/refusals.h"
#include "lab/check/source/rewrite.h"
#include "lab/check/symbols.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A header beside the file, such as its own time.h, must not take the place of the system's. */
#define BESIDE_FOR_CXX "-iquote", OWN_FOLDER, "-idirafter", (OWN_HEADERS)
#define BESIDE_FOR_NVCC ("-Xcompiler=-iquote," OWN_FOLDER ",-idirafter," OWN_HEADERS)

/* Optimised, so that constants reach the launches. Their notes need fixed addresses. */
#define FOR_NOTES "-O2", "-I..", "-c", "-o", "student.o"

static FILE *open_in_folder(const Program *program, const char *name, const char *mode)
{
    char *path = allocate_text("%s/%s", program->folder, name);
    FILE *file = fopen(path, mode);
    if (!file)
        failure_set("cannot open %s: %s; set TMPDIR to another folder", path, strerror(errno));
    free(path);
    return file;
}

static Ending nvcc_compile(const Program *program, const char *name)
{
    return run_tool(program->folder,
                    WORDS("nvcc", program->dir->architecture, "-std=c++17", BESIDE_FOR_NVCC, "-w",
                          "-cuda", "-o", "unused.ii", "-x", "cu", name));
}

Mark program_ask_nvcc(Program *program)
{
    const Ending ending = nvcc_compile(program, OWN_FILE);
    program->nvcc_agrees = ended_well(&ending);
    if (program->nvcc_agrees || !ending.started)
        return MARK_RIGHT;
    const Ending on_nothing = nvcc_compile(program, "/dev/null");
    return ended_well(&on_nothing) ? explain_compiler(program, &ending, true) : MARK_RIGHT;
}

/* The emulator's headers have absolute paths, since relative ones mark the student's. */
static Mark run_compiler(const Program *program, const char *const *words)
{
    char *own = allocate_text("-I%s", program->dir->folder);
    char *headers = allocate_text("%s/no-cuda", own);
    char *first = allocate_text("%s/lab/check/runner/as_nvcc.cuh", program->dir->folder);
    const char *const *common =
        program->on_gpu ? WORDS("nvcc", program->dir->architecture, "-std=c++17", BESIDE_FOR_NVCC)
                        : WORDS(program->dir->cxx, "-std=c++17", own, headers, BESIDE_FOR_CXX,
                                "-include", first, "-x", "c++");
    const char *all[48] = {0};
    size_t count = 0;
    while (*common)
        all[count++] = *common++;
    while (*words)
        all[count++] = *words++;
    const Ending ending = run_tool(program->folder, all);
    free(first);
    free(headers);
    free(own);
    return ended_well(&ending) ? MARK_RIGHT : explain_compiler(program, &ending, false);
}

Mark program_read(Program *program)
{
    REQUIRE(run_compiler(program, WORDS("-w", "-E", "-o", "expanded.ii", OWN_FILE,
                                        program->on_gpu ? "-Xcompiler=-dI" : "-dI")));
    char *path = allocate_text("%s/expanded.ii", program->folder);
    const Status status = tokens_read(path, &program->tokens);
    free(path);
    if (status == STATUS_OK)
        program->outline = outline_of(program->tokens.all);
    return mark_of(status);
}

static Mark write_copy(const Program *program, uint64_t block)
{
    FILE *file = open_in_folder(program, "student.cu", "w");
    if (!file)
        return MARK_NONE;
    rewrite(file, &program->outline,
            &(Rewriting){!program->on_gpu, !program->on_gpu && !program->nvcc_agrees, block});
    return fclose(file) == 0
               ? MARK_RIGHT
               : JUDGE(MARK_NONE, "cannot write in %s: %s; set TMPDIR to another folder",
                       program->folder, strerror(errno));
}

static Mark compile(const Program *program)
{
    /* In a whole program, a global variable that nothing changes is a constant too. */
    bool has_main = false;
    FOR_EACH_DECLARATION (each, &program->outline)
        has_main |= each->name && each->body.first && token_is(each->name, "main");
    if (program->on_gpu)
        return run_compiler(program,
                            WORDS(FOR_NOTES, "-w", "-lineinfo",
                                  "-Xcompiler=-fno-pie,-ffunction-sections,-fdata-sections",
                                  "student.cu", has_main ? "-Xcompiler=-fwhole-program" : NULL));
    /* The sanitizer's calls go to the monitor: its library is not linked. nvcc lets pass some
     * of what GCC refuses, such as a pointer that is cast to an int. */
    return run_compiler(
        program, WORDS(FOR_NOTES, "-gdwarf-4", "-g1", "-fsanitize=thread", program->dir->all_reads,
                       "-fno-pie", "-ffunction-sections", "-fdata-sections", "-fno-strict-aliasing",
                       "-ffp-contract=off", "-U_FORTIFY_SOURCE", "-Wfatal-errors",
                       "-fno-show-column", "-Wno-attributes", "-Wno-deprecated-declarations",
                       "-Wno-narrowing", "-Wno-unused-result", "-Wno-write-strings", "-Wno-format",
                       program->nvcc_agrees ? "-fpermissive" : "-fno-permissive", "student.cu",
                       has_main ? "-fwhole-program" : NULL));
}

static Mark run_binary_tool(const Program *program, const char *const *words)
{
    const Ending ending = run_tool(program->folder, words);
    if (!ending.started)
        return JUDGE(MARK_NONE, "cannot run %s; load a binutils module", words[0]);
    return ended_well(&ending) ? MARK_RIGHT : explain_compiler(program, &ending, false);
}

/* Without its main and its initializers, no host code can run, and the linker drops all of it. So
 * the libraries that it calls are not needed. */
static Mark link_runner(Program *program)
{
#define WITHOUT_HOST                                                                               \
    "objcopy", "--remove-section=.init_array*", "--localize-symbol=main", "student.o"
    if (program->on_gpu) {
        REQUIRE(run_binary_tool(
            program,
            WORDS(WITHOUT_HOST,
                  "--redefine-sym=_ZL24__sti____cudaRegisterAllv=vecscale_register_kernels",
                  "--globalize-symbol=vecscale_register_kernels")));
        return run_binary_tool(program,
                               WORDS("nvcc", program->dir->architecture, "-o", RUNNER, "student.o",
                                     "../gpu.o", "-Xcompiler=-no-pie", "-Xlinker=--gc-sections"));
    }
    REQUIRE(run_binary_tool(program, WORDS(WITHOUT_HOST, "--redefine-sym=memcpy=__tsan_memcpy",
                                           "--redefine-sym=memset=__tsan_memset")));
    char *aliases = dynamic_shared_aliases(program);
    const Mark mark = run_binary_tool(program, WORDS(program->dir->cxx, "-no-pie", "-o", RUNNER,
                                                     "student.o", "../emulator.o", aliases));
    free(aliases);
    return mark == MARK_RIGHT ? list_shared_arrays(program) : mark;
}

static Mark read_notes(Program *program)
{
    REQUIRE(run_binary_tool(program, WORDS("objcopy", "--output-target=binary",
                                           "--only-section=vecscale_notes", RUNNER, "notes")));
    FILE *file = open_in_folder(program, "notes", "r");
    if (!file)
        return MARK_NONE;
    for (Note note; fread(&note, sizeof note, 1, file) == 1;) {
        program->notes = grow_by_one(program->notes, program->note_count, sizeof note);
        program->notes[program->note_count++] = note;
    }
    fclose(file);
    return MARK_RIGHT;
}

Mark program_build(Program *program, uint64_t block)
{
    if (!program->on_gpu)
        REQUIRE(check_device_code(program));
    REQUIRE(write_copy(program, block));
    REQUIRE(compile(program));
    REQUIRE(link_runner(program));
    return read_notes(program);
}

void program_free(const Program *program)
{
    free(program->notes);
    outline_free(&program->outline);
    tokens_free(&program->tokens);
}
