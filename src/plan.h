/* The cases of a run, in order. Every rank makes the same plan. */
#ifndef VECSCALE_PLAN_H
#define VECSCALE_PLAN_H

#include "capacity.h"
#include "request.h"

/* One set of vectors. */
typedef struct {
    ElementType type;
    uint64_t n;
    size_t first_case;
    size_t case_count;
} Workload;

typedef struct {
    ElementType type;
    uint64_t n;
    bool weak;
    Operation op;
    SumKind sum_kind;
    BackendChoice backend;
    Mode mode;
} Case;

typedef struct {
    Workload *workloads;
    size_t workload_count;
    Case *cases;
    size_t case_count;
} Plan;

/* Refuses what cannot fit, but adapts what the user left to us. Free the plan even if it fails. */
Status plan_make(Plan *plan, const Session *session, const Request *request, Capacity capacity);
void plan_free(Plan *plan);

/* For messages: "addsum f64 n=1000 cuda streamed exact" */
typedef struct {
    char text[96];
} CaseName;
CaseName case_name(const Case *item);

#endif
