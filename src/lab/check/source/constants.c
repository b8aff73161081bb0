#include "lab/check/source/constants.h"

#include "base/memory.h"
#include "problem/kernel_catalogue.h"

enum { WARP = 32, LEAST_BLOCK = 8, MOST_NAMES = 32 };

/* Of a literal, or of a name that a declaration sets to one. */
static uint64_t constant_value(const Outline *outline, const Token *token)
{
    if (token->kind == TOKEN_WORD)
        FOR_EACH_DECLARATION (each, outline)
            for (const Token *at = each->start; !each->name && at + 2 < each->all.end; at++)
                if (same_name(at, token) && token_is(at + 1, "="))
                    return token_value(at + 2);
    return token_value(token);
}

static void add_block(BlockSizes *blocks, uint64_t threads)
{
    for (int i = 0; i < blocks->count; i++)
        if (blocks->threads[i] == threads)
            return;
    if (blocks->count < MOST_BLOCK_GUESSES)
        blocks->threads[blocks->count++] = threads;
}

static void add_constants(BlockSizes *blocks, const Outline *outline, Span span, uint64_t least,
                          uint64_t most)
{
    FOR_EACH_TOKEN (token, span) {
        const uint64_t value = constant_value(outline, token);
        if (value >= least && value <= most && (value % WARP == 0 || value < WARP))
            add_block(blocks, value);
    }
}

/* The factors beside blockIdx.x. */
static void add_strides(BlockSizes *blocks, const Outline *outline, Span body)
{
    for (const Token *at; (at = span_find(body, "blockIdx")); body.first = at + 1) {
        Span product = {at, at + 3 < body.end ? at + 3 : body.end};
        while (token_is(product.first - 1, "*") && product.first - 2 > body.first)
            product.first -= 2;
        while (token_is(product.end, "*") && product.end + 1 < body.end)
            product.end = token_skip(product.end + 1);
        add_constants(blocks, outline, product, WARP, LARGEST_BLOCK);
    }
}

static void add_shared_lengths(BlockSizes *blocks, const Outline *outline, Span body,
                               uint64_t least)
{
    for (const Token *at; (at = span_find(body, "shared")); body.first = at + 1) {
        const Token *end = span_find((Span){at, body.end}, ";");
        const Token *bracket = end ? span_find((Span){at, end}, "[") : NULL;
        if (bracket)
            add_constants(blocks, outline, span_inside(bracket), least, LARGEST_BLOCK - 1);
    }
}

/* A shared array of 1024 usually means "enough for any block". A warp's size turns up in kernels
 * for any block too, and a block of one warp would hide their faults. */
BlockSizes likely_blocks(const Outline *outline, const Declaration *kernel, const Launch *launch)
{
    const bool by_warps = kernel_find(
        outline, kernel, "warpSize __shfl_sync __shfl_down_sync __shfl_xor_sync tiled_partition");
    BlockSizes blocks = {0};
    if (launch)
        add_constants(&blocks, outline, launch->callee, 1, LARGEST_BLOCK);
    add_constants(&blocks, outline, (Span){kernel->start, kernel->name}, WARP, LARGEST_BLOCK);
    add_shared_lengths(&blocks, outline, kernel->body, by_warps ? WARP + 1 : LEAST_BLOCK);
    add_strides(&blocks, outline, kernel->body);
    blocks.count -= blocks.count == MOST_BLOCK_GUESSES;
    add_block(&blocks, DEFAULT_BLOCK);
    FOR_EACH_DECLARATION (each, outline)
        if (each == kernel || each->space == ON_DEVICE)
            add_constants(&blocks, outline, each->all, WARP + 1, LARGEST_BLOCK);
    return blocks;
}

/* What follows the name, if the name is being given a value there. */
static Span assigned_value(const Token *name)
{
    const Token *next = name + 1;
    if (token_is(next, "( {") && token_is(name - 1, "dim3 int unsigned size_t ,"))
        return span_inside(next);
    if (token_is(next, ".") && next[1].kind == TOKEN_WORD)
        next += 2;
    Span value = {next, next};
    if (token_is(next, "=") && !token_is(next + 1, "="))
        while (value.end->kind != TOKEN_END && !token_is(value.end, "; , )"))
            value.end = token_skip(value.end);
    return value;
}

static bool divides(const Token *token)
{
    return token_is(token, "/") || (token_is(token, ">") && token_is(token + 1, ">")) ||
           (token->kind == TOKEN_WORD && token_is(token + 1, "(") &&
            !token_is(token, "dim3 int unsigned sizeof"));
}

/* A call, as of a function that rounds up, counts as a division. */
bool grid_is_computed(const Outline *outline, const Launch *launch)
{
    Span values[MOST_NAMES] = {span_item(launch->settings, 0)};
    size_t count = 1;
    for (size_t i = 0; i < count; i++)
        FOR_EACH_TOKEN (token, values[i]) {
            if (divides(token))
                return true;
            for (const Token *at = outline->all.first;
                 token->kind == TOKEN_WORD && at < values[i].first && count < LENGTH(values); at++)
                if (same_name(at, token) && assigned_value(at).first < assigned_value(at).end)
                    values[count++] = assigned_value(at);
        }
    return false;
}

bool setting_is_argument(const Launch *launch, int setting, int argument)
{
    return spans_equal(span_item(launch->settings, setting),
                       span_item(launch->arguments, argument));
}

static bool starts_with(Span span, Span start)
{
    const ptrdiff_t length = start.end - start.first;
    return length > 0 && length <= span.end - span.first &&
           spans_equal((Span){span.first, span.first + length}, start);
}

/* Also where the argument is a variable that was given that text, as in int n = N. */
static bool starts_with_passed(const Outline *outline, Span span, Span passed)
{
    if (starts_with(span, passed))
        return true;
    if (passed.end != passed.first + 1)
        return false;
    for (const Token *at = outline->all.first; at < passed.first; at++) {
        if (!same_name(at, passed.first))
            continue;
        const Span value = assigned_value(at);
        if (token_is(value.first, "=") && starts_with(span, (Span){value.first + 1, value.end}))
            return true;
    }
    return false;
}

bool compares_with_passed(const Outline *outline, const Declaration *kernel, const Launch *launch,
                          int argument, uint64_t value)
{
    for (Span rest = kernel->body; (rest.first = span_find(rest, "< >"));) {
        rest.first += token_is(rest.first + 1, "=") ? 2 : 1;
        if (constant_value(outline, rest.first) == value ||
            starts_with_passed(outline, rest, span_item(launch->arguments, argument)))
            return true;
    }
    return false;
}

const Token *variable_set_by_host(const Outline *outline, const Declaration *kernel)
{
    FOR_EACH_TOKEN (token, outline->all) {
        const Token *name = token;
        if (token_is(token, "managed"))
            while (name + 1 < outline->all.end && !token_is(name + 1, "; = ["))
                name++;
        else if (token_is(token, "cudaMemcpyToSymbol") && token_is(token + 1, "("))
            name += 2;
        if (name != token && mentions(kernel->body, name) && !mentions(kernel->parameters, name))
            return name;
    }
    return NULL;
}
