#include "core/problem.h"

#include <string.h>

static const OperationFacts operations[OP_COUNT] = {
    [OP_ADD] = {"add", .adds = true},
    [OP_SUM] = {"sum", .sums = true},
    [OP_ADDSUM] = {"addsum", .adds = true, .sums = true},
};

static const struct {
    const char *name;
    size_t size;
} types[TYPE_COUNT] = {[TYPE_I32] = {"i32", 4}, [TYPE_F32] = {"f32", 4}, [TYPE_F64] = {"f64", 8}};

const OperationFacts *operation_facts(Operation op)
{
    return &operations[op];
}

unsigned operation_vectors(Operation op)
{
    return operations[op].adds ? 3 : 1;
}

size_t type_size(ElementType type)
{
    return types[type].size;
}

uint64_t bytes_moved(Operation op, ElementType type, uint64_t count)
{
    return count * type_size(type) * operation_vectors(op);
}

const char *type_name(int type)
{
    return type < TYPE_COUNT ? types[type].name : NULL;
}

const char *operation_name(int op)
{
    return op < OP_COUNT ? operations[op].name : NULL;
}

const char *sum_kind_name(int kind)
{
    static const char *const names[SUM_KIND_COUNT] = {"exact", "fast"};
    return kind < SUM_KIND_COUNT ? names[kind] : NULL;
}

const char *backend_name(int choice)
{
    static const char *const names[BACKEND_CHOICE_COUNT] = {"cuda", "cpu", "auto"};
    return choice < BACKEND_CHOICE_COUNT ? names[choice] : NULL;
}

const char *gpu_mode_name(int mode)
{
    static const char *const names[GPU_MODE_COUNT] = {"resident", "serial", "streamed", "mapped"};
    return mode < GPU_MODE_COUNT ? names[mode] : NULL;
}

const char *mode_name(Mode mode)
{
    return mode == MODE_HOST ? "host" : gpu_mode_name((int)mode);
}

int value_named(NameOf *name_of, const char *name)
{
    for (int value = 0; name_of(value); value++)
        if (strcmp(name_of(value), name) == 0)
            return value;
    return -1;
}
