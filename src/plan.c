#include "plan.h"

#include "core/bits.h"
#include "core/memory.h"
#include "core/number.h"

#include <inttypes.h>
#include <stdlib.h>

/* Of f64: one message that shows latency alone, and one of 16 MiB. */
enum { LATENCY_ELEMENTS = 1, BANDWIDTH_ELEMENTS = 1 << 21 };

typedef struct {
    Plan *plan;
    const Session *session;
    const Request *request;
    Capacity capacity;
} Planner;

static uint64_t ranks_of(const Planner *planner)
{
    return (uint64_t)planner->session->cluster->size;
}

/* The longest vectors that `bytes` on each rank can hold, at `each` bytes for a position. */
static uint64_t largest_size(const Planner *planner, uint64_t bytes, uint64_t each)
{
    return min_u64(bytes / each, LARGEST_SIZE / ranks_of(planner)) * ranks_of(planner);
}

static uint64_t host_bytes_each(const Planner *planner, ElementType type)
{
    return type_size(type) * (1U + request_has(planner->request, operation_reads_b) +
                              request_has(planner->request, operation_writes_c));
}

/* The option that the user gave, with the most that it may be. */
static CaseName size_advice(const Planner *planner, bool weak, uint64_t largest)
{
    CaseName advice;
    snprintf(advice.text, sizeof advice.text, "--size%s %" PRIu64, weak ? "-per-rank" : "",
             weak ? largest / ranks_of(planner) : largest);
    return advice;
}

static Ring longest_ring(const Planner *planner, const Case *item)
{
    return case_ring(planner->session->options, item, divide_up(item->n, ranks_of(planner)));
}

/* A teaching sum keeps its partial sums on the card and on the host, beside the vectors. */
static Status check_launch(const Planner *planner, const Case *item)
{
    if (item->kernel.id == KERNEL_TUNED)
        return STATUS_OK;
    const CardLimits *card = &planner->session->me->gpu.limits;
    const Ring ring = longest_ring(planner, item);
    TRY(check_shape(item->kernel, ring.chunk_elements, card));
    const double partials = (double)partial_sums(item->kernel, ring.chunk_elements, card) *
                            (double)ring.chunks * (double)partial_sum_size(item->type);
    const uint64_t held =
        item->mode == MODE_MAPPED ? 0 : ring.chunk_elements * (uint64_t)ring.slots;
    const uint64_t spare =
        min_u64(planner->capacity.gpu.bytes - bytes_moved(item->op, item->type, held),
                planner->capacity.host.bytes -
                    host_bytes_each(planner, item->type) * divide_up(item->n, ranks_of(planner)));
    if (partials <= (double)spare)
        return STATUS_OK;
    return FAIL(STATUS_CANNOT_RUN,
                "%s has %s left for its partial sums, which is too little; use a smaller --size, "
                "a larger --block or a smaller --grid",
                case_name(item).text, format_bytes(spare).text);
}

static Status check_gpu_memory(const Planner *planner, const Case *item)
{
    if (item->mode == MODE_MAPPED)
        return STATUS_OK;
    const Ring ring = longest_ring(planner, item);
    const uint64_t held = ring.chunk_elements * (uint64_t)ring.slots;
    const uint64_t needed = bytes_moved(item->op, item->type, held);
    if (needed <= planner->capacity.gpu.bytes)
        return STATUS_OK;
    failure_set("%s needs %s of GPU memory for each rank, and %s", case_name(item).text,
                format_bytes(needed).text, planner->capacity.gpu.text);
    if (item->mode == MODE_STREAMED)
        return FAIL(STATUS_CANNOT_RUN, "%s; lower --chunk or --streams", failure_text());
    const uint64_t largest =
        largest_size(planner, planner->capacity.gpu.bytes, bytes_moved(item->op, item->type, 1));
    return FAIL(STATUS_CANNOT_RUN, "%s; use %s%sat most %s", failure_text(),
                item->mode == MODE_LINK || item->probe ? ""
                : item->weak                           ? "--mode streamed, or "
                                                       : "--mode streamed, ",
                item->weak ? "" : "more GPUs, or ", size_advice(planner, item->weak, largest).text);
}

static void append_case(Plan *plan, const Case *item)
{
    plan->cases = grow_by_one(plan->cases, plan->case_count, sizeof *item);
    plan->cases[plan->case_count++] = *item;
}

/* What does not fit the card is refused if it is `needed`, and else left out. */
static Status add_gpu_case(const Planner *planner, Case item, Mode mode, bool needed)
{
    item.backend = BACKEND_CUDA;
    item.mode = mode;
    Status fits = check_gpu_memory(planner, &item);
    if (fits == STATUS_OK)
        fits = check_launch(planner, &item);
    if (fits == STATUS_OK)
        append_case(planner->plan, &item);
    else if (!needed)
        cluster_say(planner->session->cluster, "left out: %s", failure_text());
    return needed ? fits : STATUS_OK;
}

static Status add_modes(const Planner *planner, Case item)
{
    const Request *request = planner->request;
    const bool asked = planner->session->options->modes.count > 0 || request->teaches;
    for (int i = 0; i < request->modes.count; i++) {
        const Mode mode = (Mode)request->modes.value[i];
        TRY(add_gpu_case(planner, item, mode, asked || mode == MODE_STREAMED));
    }
    return STATUS_OK;
}

static Status add_shapes(const Planner *planner, Case item, KernelId id)
{
    static const List its_own = {.count = 1};
    const List *blocks = kernel_takes_block(id) ? &planner->request->blocks : &its_own;
    const List *grids = kernel_takes_grid(id) ? &planner->request->grids : &its_own;
    if (id != KERNEL_TUNED) {
        if (item.sum_kind != planner->request->sum_kinds.value[0])
            return STATUS_OK; /* it has only one kind of sum */
        item.sum_kind = SUM_NAIVE;
    }
    for (int b = 0; b < blocks->count; b++)
        for (int g = 0; g < grids->count; g++) {
            item.kernel = (KernelChoice){id, blocks->value[b], grids->value[g]};
            TRY(add_modes(planner, item));
        }
    return STATUS_OK;
}

static Status add_backends(const Planner *planner, Case item)
{
    const Session *session = planner->session;
    if (operation_is_link(item.op))
        return add_gpu_case(planner, item, MODE_LINK, true);
    for (int i = 0; session->uses_gpu && i < planner->request->kernels.count; i++) {
        const KernelId id = (KernelId)planner->request->kernels.value[i];
        if (kernel_does(id, item.op))
            TRY(add_shapes(planner, item, id));
    }
    item.backend = BACKEND_CPU;
    item.mode = MODE_HOST;
    if (session->uses_cpu)
        append_case(planner->plan, &item);
    return STATUS_OK;
}

static Status add_asked_cases(const Planner *planner, Case item)
{
    const Request *request = planner->request;
    for (int i = 0; i < request->ops.count; i++) {
        item.op = (Operation)request->ops.value[i];
        const int kinds = operation_facts(item.op)->sums ? request->sum_kinds.count : 1;
        for (int k = 0; k < kinds; k++) {
            item.sum_kind = (SumKind)request->sum_kinds.value[k];
            TRY(add_backends(planner, item));
        }
    }
    for (Operation op = 0; op < OP_COUNT; op++)
        if (operation_is_link(op) && request->adds_ceilings && planner->session->uses_gpu)
            TRY(add_gpu_case(planner, (Case){item.type, item.n, item.weak, .op = op}, MODE_LINK,
                             false));
    return STATUS_OK;
}

static Status add_health_cases(const Planner *planner, Case item)
{
    static const struct {
        Operation op;
        Mode mode;
        Probe probe;
    } on_gpu[] = {
        {OP_ADD, MODE_RESIDENT, PROBE_TOGETHER}, {OP_H2D, MODE_LINK, PROBE_ALONE},
        {OP_H2D, MODE_LINK, PROBE_TOGETHER},     {OP_D2H, MODE_LINK, PROBE_ALONE},
        {OP_D2H, MODE_LINK, PROBE_TOGETHER},
    };
    for (size_t i = 0; i < LENGTH(on_gpu) && planner->session->uses_gpu; i++) {
        item.op = on_gpu[i].op;
        item.probe = on_gpu[i].probe;
        TRY(add_gpu_case(planner, item, on_gpu[i].mode, true));
    }
    item.op = OP_ADD;
    item.probe = PROBE_TOGETHER;
    return add_backends(planner, item); /* the CPU alone, as a health check asks for no kernel */
}

static void close_workload(Plan *plan, size_t first_case)
{
    plan->workloads = grow_by_one(plan->workloads, plan->workload_count, sizeof(Workload));
    plan->workloads[plan->workload_count++] = (Workload){first_case, plan->case_count - first_case};
}

/* Each case has vectors of its own, since who holds any changes with the round. */
static void add_network_workloads(Plan *plan, int nodes)
{
    for (Probe probe = PROBE_LATENCY; probe <= PROBE_BANDWIDTH; probe++)
        for (int round = 0; round < pairing_rounds(nodes); round++) {
            const uint64_t n = probe == PROBE_LATENCY ? LATENCY_ELEMENTS : BANDWIDTH_ELEMENTS;
            append_case(plan, &(Case){TYPE_F64, n, .op = OP_COPY, .backend = BACKEND_CPU,
                                      .mode = MODE_NETWORK, .probe = probe, .round = round});
            close_workload(plan, plan->case_count - 1);
        }
}

static bool checks_health(const Planner *planner)
{
    return planner->session->options->command == COMMAND_HEALTH;
}

static uint64_t shrink_to_fit(const Planner *planner, ElementType type, uint64_t size, bool weak)
{
    uint64_t bytes = planner->capacity.host.bytes / 4 * 3; /* a workstation has other work to do */
    if (planner->session->uses_gpu)
        bytes = min_u64(bytes, planner->capacity.gpu.bytes);
    uint64_t n = size;
    while (n > ranks_of(planner) &&
           n > largest_size(planner, bytes, host_bytes_each(planner, type)))
        n /= 2;
    if (n < size)
        cluster_say(planner->session->cluster,
                    "the default size does not fit in memory; using %s for %s",
                    size_advice(planner, weak, n).text, type_name((int)type));
    return n;
}

static Status add_workload(const Planner *planner, ElementType type, uint64_t size, bool weak)
{
    const uint64_t n =
        planner->request->size_is_default ? shrink_to_fit(planner, type, size, weak) : size;
    const uint64_t each = host_bytes_each(planner, type);
    const uint64_t limit = largest_size(planner, planner->capacity.host.bytes, each);
    if (n > limit)
        return FAIL(STATUS_CANNOT_RUN,
                    "%" PRIu64 " elements of %s need %s of host memory for each rank, and %s; ask "
                    "for more memory%s, or use at most %s",
                    n, type_name((int)type),
                    format_bytes(each * divide_up(n, ranks_of(planner))).text,
                    planner->capacity.host.text, weak ? "" : " or nodes",
                    size_advice(planner, weak, limit).text);

    const size_t first_case = planner->plan->case_count;
    const Case item = {.type = type, .n = n, .weak = weak};
    TRY(checks_health(planner) ? add_health_cases(planner, item) : add_asked_cases(planner, item));
    close_workload(planner->plan, first_case);
    return STATUS_OK;
}

Status plan_make(Plan *plan, const Session *session, const Request *request, Capacity capacity)
{
    *plan = (Plan){0};
    const Planner planner = {plan, session, request, capacity};
    if (!session->uses_gpu && request_has(request, operation_is_link))
        return FAIL(STATUS_CANNOT_RUN, "h2d, d2h and duplex need a GPU for every rank; ask for "
                                       "GPUs, or leave them out of --op");
    if (!session->uses_gpu && request->teaches)
        return FAIL(STATUS_CANNOT_RUN, "teaching kernels need a GPU for every rank; ask for GPUs, "
                                       "or leave out --kernel");
    if (!session->uses_gpu && session->options->modes.count > 0)
        cluster_say(session->cluster, "--mode applies to the GPU only, and this run uses none");
    for (int t = 0; t < request->types.count; t++) {
        const ElementType type = (ElementType)request->types.value[t];
        for (int i = 0; i < request->sizes.count; i++)
            TRY(add_workload(&planner, type, request->sizes.value[i], false));
        for (int i = 0; i < request->sizes_per_rank.count; i++) {
            const uint64_t each = request->sizes_per_rank.value[i];
            if (each > LARGEST_SIZE / ranks_of(&planner))
                return FAIL(STATUS_BAD_INPUT, "--size-per-rank makes over 2^53 elements; lower it");
            TRY(add_workload(&planner, type, each * ranks_of(&planner), true));
        }
    }
    if (checks_health(&planner))
        add_network_workloads(plan, session->cluster->nodes);
    failure_clear();
    return STATUS_OK;
}

void plan_free(Plan *plan)
{
    free(plan->workloads);
    free(plan->cases);
}
