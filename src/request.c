#include "request.h"

#include <inttypes.h>

enum { DEFAULT_SIZE = 1 << 28 };

static List given_or_all(const List *given, uint64_t count)
{
    List list = *given;
    for (uint64_t value = 0; given->count == 0 && value < count; value++)
        list_add(&list, value);
    return list;
}

static List only(uint64_t value)
{
    return (List){1, {value}};
}

static List given_or(const List *given, uint64_t value)
{
    return given->count ? *given : only(value);
}

static bool contradicts(const List *given, uint64_t value)
{
    return given->count > (list_has(given, value) ? 1 : 0);
}

bool request_adds(const Request *request)
{
    for (int i = 0; i < request->ops.count; i++)
        if (operation_facts((Operation)request->ops.value[i])->adds)
            return true;
    return false;
}

static Status take_from_files(const Options *options, Request *request)
{
    TRY(npy_read_header(options->a, &request->a));
    if (options->b) {
        TRY(npy_read_header(options->b, &request->b));
        TRY(npy_check_pair(&request->a, &request->b));
        if (!request_adds(request))
            return FAIL(STATUS_BAD_INPUT,
                        "--op sum reads only --a; use --op addsum for the sum of a + b");
    } else {
        request->ops = given_or(&options->ops, OP_SUM);
        if (request_adds(request) || options->output)
            return FAIL(STATUS_BAD_INPUT, "adding needs a second vector; give --b FILE");
    }
    if (contradicts(&options->types, request->a.type) ||
        contradicts(&options->sizes, request->a.count) || options->sizes_per_rank.count)
        return FAIL(STATUS_BAD_INPUT,
                    "%s sets the type and size (%s, %" PRIu64
                    "); leave out --type, --size and --size-per-rank",
                    options->a, type_name((int)request->a.type), request->a.count);
    request->types = only(request->a.type);
    request->sizes = only(request->a.count);
    return STATUS_OK;
}

Status request_resolve(const Options *options, Request *request)
{
    *request = (Request){
        .ops = given_or_all(&options->ops, OP_COUNT),
        .types = given_or(&options->types, TYPE_F64),
        .modes = given_or_all(&options->modes, GPU_MODE_COUNT),
        .sum_kinds = given_or(&options->sum_kinds, SUM_EXACT),
        .sizes = options->sizes,
        .sizes_per_rank = options->sizes_per_rank,
    };
    if (options->a)
        TRY(take_from_files(options, request));
    else if (options->b)
        return FAIL(STATUS_BAD_INPUT, "--b needs a first vector; give --a FILE");
    request->size_is_default = request->sizes.count + request->sizes_per_rank.count == 0;
    if (request->size_is_default)
        request->sizes = only(DEFAULT_SIZE);

    if (options->output && !request_adds(request))
        return FAIL(STATUS_BAD_INPUT, "--op sum makes no vector for --output; use add or addsum");
    if (options->output &&
        request->types.count * (request->sizes.count + request->sizes_per_rank.count) > 1)
        return FAIL(STATUS_BAD_INPUT, "--output holds one vector; give one type and one size");
    return STATUS_OK;
}
