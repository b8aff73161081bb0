/* The vocabulary of a case: element types, operations, modes and kinds of sum. */
#ifndef VECSCALE_CORE_PROBLEM_H
#define VECSCALE_CORE_PROBLEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { TYPE_I32, TYPE_F32, TYPE_F64, TYPE_COUNT } ElementType;
typedef enum { OP_ADD, OP_SUM, OP_ADDSUM, OP_COUNT } Operation;
typedef enum { SUM_EXACT, SUM_FAST, SUM_KIND_COUNT } SumKind;
typedef enum { BACKEND_CUDA, BACKEND_CPU, BACKEND_AUTO, BACKEND_CHOICE_COUNT } BackendChoice;

/* MODE_HOST labels the CPU back end's cases; the user chooses among the others. */
typedef enum { MODE_RESIDENT, MODE_SERIAL, MODE_STREAMED, MODE_MAPPED, MODE_HOST } Mode;
enum { GPU_MODE_COUNT = MODE_HOST };

typedef struct {
    const char *name;
    bool adds; /* reads a and b, writes c */
    bool sums; /* sums c if it adds, else a */
} OperationFacts;

const OperationFacts *operation_facts(Operation op);

/* Vectors read or written: STREAM's count of the elements moved for each result. */
unsigned operation_vectors(Operation op);

size_t type_size(ElementType type);
uint64_t bytes_moved(Operation op, ElementType type, uint64_t count);

/* Each returns the name of one value, or NULL past the last. */
typedef const char *NameOf(int value);
const char *type_name(int type);
const char *operation_name(int op);
const char *sum_kind_name(int kind);
const char *backend_name(int choice);
const char *gpu_mode_name(int mode);

const char *mode_name(Mode mode);

/* The value with that name, or -1. */
int value_named(NameOf *name_of, const char *name);

#endif
