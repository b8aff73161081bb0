/* The cases of a run, in order. Every rank makes the same plan. */
#ifndef VECSCALE_PLAN_H
#define VECSCALE_PLAN_H

#include "capacity.h"
#include "core/pairing.h"
#include "core/slice.h"
#include "request.h"

/* Cases that share one set of vectors. */
typedef struct {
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
    Probe probe;
    int round; /* of the pairing, for MODE_NETWORK */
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

/* In MODE_NETWORK, the rank at the other end; NO_PARTNER if `rank` takes no part, or in other
 * modes. */
int case_partner(const Session *session, const Case *item, int rank);

/* What a rank works on. Partners each hold the whole message. */
Slice case_slice(const Session *session, const Case *item, int rank);

/* For messages: "addsum f64 n=1000 cuda streamed exact" */
typedef struct {
    char text[96];
} CaseName;
CaseName case_name(const Case *item);

#endif
