#include "lab/check/refusals.h"

#include "base/memory.h"
#include "lab/check/source/rewrite.h"

#include <regex.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* How a compiler says that it misses a name or a header. */
static const char MISSING[] =
    "not declared|not been declared|undeclared|does not name|no member|not a "
    "member|unknown type|no template|No such file|not found|"
    "that depend on a template parameter|static.assert";

/* The look of CUDA's names and headers, after a quote or a space. */
static const char CUDA_NAME[] =
    "[' "
    "](__[a-z]|cu[A-Z]|CU[A-Za-z_]|cuda|cu(b|blas|rand|fft|sparse|solver|dnn)|nv|thrust|nccl|mma|"
    "half|make_|tex|surf|atomic|cooperative_groups|cg'|sm_[0-9]|crt/|math_(constants|functions)|"
    "(r|rc|rh|rn)(sqrt|brt|ypot|orm)|(sin|cos|sincos)pi|norm[34c]|erfc?(inv|x)|u?ll(min|max)|u(min|"
    "max))";

Mark lacks(const char *format, ...)
{
    char what[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    return JUDGE(MARK_UNCHECKED, "not checked here; use a GPU. The emulator %s", what);
}

/* Returns where the pattern first matches, or NULL. */
__attribute__((nonnull)) static const char *matches(const char *text, const char *pattern)
{
    regex_t compiled;
    regmatch_t match;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NEWLINE) != 0)
        return NULL;
    const bool found = regexec(&compiled, text, 1, &match, 0) == 0;
    regfree(&compiled);
    return found ? &text[match.rm_so] : NULL;
}

/* The line with the first error, under the file's own name. To be freed. */
static char *first_error(const Program *program, const char *output)
{
    const char *start = strstr(output, "undefined reference");
    if (!start)
        start = matches(output, "^[^ ].* error( #[-0-9A-Z]+)? *:");
    if (!start)
        start = output + strspn(output, "\n");
    const bool names_file = strncmp(start, OWN_FILE, strlen(OWN_FILE)) == 0;
    if (names_file)
        start += strlen(OWN_FILE);
    else if (strncmp(start, OWN_FOLDER "/", strlen(OWN_FOLDER "/")) == 0)
        start += strlen(OWN_FOLDER "/");
    return allocate_text("%s%.*s", names_file ? program->path : "", (int)strcspn(start, "\n"),
                         start);
}

static Mark explain_error(const Program *program, const char *error, bool is_nvcc_on_file)
{
    const char *words = matches(error, "error( #[-0-9A-Z]+)? *:");
    const char *quote = words ? strchr(words, '\'') : NULL;
    if (quote && strstr(quote, HOST_ONLY))
        return JUDGE(MARK_UNUSABLE,
                     "it does not compile: %.*serror: device code uses %.*s', which is the host's; "
                     "declare it __device__",
                     (int)(words - error), error, (int)strcspn(quote + 1, "'") + 1, quote);
    if (strncmp(error, ADDED_CODE, strlen(ADDED_CODE)) == 0)
        return JUDGE(MARK_UNUSABLE,
                     "its kernel in line %ld is a template whose arguments cannot be told; add a "
                     "launch of it",
                     strtol(error + strlen(ADDED_CODE ":"), NULL, 10));
    if (program->on_gpu && !is_nvcc_on_file)
        return JUDGE(MARK_UNUSABLE,
                     "nvcc compiles it, but not with the code that calls its "
                     "kernel: %s",
                     error);
    /* A toolkit's header that is found on the compiler's path clashes with the emulator's. */
    const bool is_in_toolkit = *error == '/' && !strstr(error, "/c++/") &&
                               !strstr(error, program->dir->folder) &&
                               strncmp(error, program->path, strlen(program->path)) != 0;
    const bool misses_name = words && matches(words, MISSING) && matches(words, CUDA_NAME);
    if (program->nvcc_agrees || (!is_nvcc_on_file && (is_in_toolkit || misses_name)))
        return lacks("cannot compile it%s: %s",
                     program->nvcc_agrees ? "" : " (check the spelling first)", error);
    if (!is_nvcc_on_file && matches(error, "cast from .* loses (precision|information)"))
        return lacks("cannot compile this cast, which nvcc allows: %s", error);
    return JUDGE(MARK_UNUSABLE, "it does not compile: %s%s", error,
                 matches(error, "No such file|file not found")
                     ? "; put that header beside the file, or its folder in CPATH"
                     : "");
}

Mark explain_compiler(const Program *program, const Ending *ending, bool is_nvcc_on_file)
{
    if (ending->timed_out || matches(ending->output, "CPU time limit exceeded"))
        return JUDGE(MARK_UNUSABLE, "it does not compile within %d s", TOOL_SECONDS);
    if (matches(ending->output, "out of memory|memory exhausted|File size limit exceeded"))
        return JUDGE(MARK_UNUSABLE,
                     "it does not compile within the limits on memory and file size; "
                     "does it include itself, or set a huge array?");
    if (matches(ending->output, "No space left on device|Disk quota exceeded"))
        return JUDGE(MARK_NONE, "there is no room in %s; set TMPDIR to another folder",
                     program->dir->folder);
    char *error = first_error(program, ending->output);
    const char *header = matches(ending->output, "no-cuda/[^:]*:.*" EMPTY_HEADER);
    Mark mark = explain_error(program, error, is_nvcc_on_file);
    if (header && !strstr(error, HOST_ONLY)) {
        header += strlen("no-cuda/");
        mark = lacks("lacks <%.*s>, and cannot compile it: %s", (int)strcspn(header, ":"), header,
                     error);
    }
    free(error);
    return mark;
}

static Mark refuse(const Program *program, const Token *token, const char *why)
{
    const bool is_own = strncmp(token->file + 1, OWN_FILE, strlen(OWN_FILE)) == 0;
    return JUDGE(MARK_UNUSABLE, "it does not compile: %s:%d: error: %s",
                 is_own ? program->path : "a header", token->line, why);
}

/* The commonest of what nvcc refuses, for a machine without it. */
static Mark check_token(const Program *program, const Token *token)
{
    const bool in_std =
        token_is(token, "std") && token_is(token + 1, ":") && token_is(token + 2, ":");
    if ((in_std && token_is(token + 3, "min max swap vector string cout cerr accumulate")) ||
        (token_is(token, "cout cerr") && token_is(token + 1, "<")) ||
        (token_is(token, "rand srand exit fprintf") && token_is(token + 1, "(")) ||
        token_is(token, "throw try"))
        return refuse(program, token, "device code uses what only the host has");
    if (token_is(token, "<") && token_is(token + 1, "<") && token_is(token + 2, "<"))
        return refuse(program, token, "a launch from device code needs separate compilation");
    if (token_is(token, "shared") && token_is(token - 3, "__attribute__")) {
        while (token->kind != TOKEN_END && !token_is(token, "; ="))
            token = token_skip(token);
        if (token_is(token, "="))
            return refuse(program, token, "a __shared__ variable cannot have an initializer");
    }
    return MARK_RIGHT;
}

Mark check_device_code(const Program *program)
{
    FOR_EACH_DECLARATION (each, &program->outline) {
        if (each->space == ON_HOST || each->space == ON_BOTH || program->nvcc_agrees)
            continue;
        if (defines_kernel(each) && !span_find((Span){each->start, each->name}, "void"))
            return refuse(program, each->name, "a kernel must return void");
        FOR_EACH_TOKEN (token, each->body)
            REQUIRE(check_token(program, token));
    }
    FOR_EACH_DECLARATION (each, &program->outline) {
        const Token *assembly =
            each->space == ON_HOST ? NULL : span_find(each->body, "asm __asm__ __asm");
        if (assembly)
            return lacks("cannot run the inline PTX in line %d.", assembly->line);
    }
    return MARK_RIGHT;
}
