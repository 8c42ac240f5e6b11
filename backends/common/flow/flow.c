// Puts the nodes of a flow in the engine's order: chaining, then each decision and more chaining.
// An attribute's rules are written again after a decision that they depend on, but only when
// something is about to read the attribute. So in a layered system each rule is written once.
#include "backends/common/flow/builder.h"
#include "backends/common/flow/order.h"

// What a flow may take beyond a few times the system's own size, in rows and terms.
enum { SIZE_ALLOWANCE = 4000000, SIZE_FACTOR = 16 };
// An input is checked against its declaration when that shortens a test by more values than this.
enum { VALUES_SAVED = 4 };

typedef struct Schedule {
    Order order;
    IndexList chained;    // the components that exact rules conclude on, ascending
    bool *stale, *wanted; // for each component
} Schedule;

static bool has_long_test(const Builder *builder, uint32_t attribute) {
    const PlanAttribute *planned = &builder->plan->attributes[attribute];
    if (attribute_at(builder->system, attribute)->kind == ATTRIBUTE_NUMBER)
        return false;
    if (is_concluded(planned))
        return planned->cell_count > 2 * VALUES_SAVED;
    LIST_FOR_EACH (const uint32_t, index, &planned->tests) {
        const uint32_t members = cells_count(builder->plan->tests.items[*index].cells);
        if (members > planned->cell_count - members + VALUES_SAVED)
            return true;
    }
    return false;
}

static void add_input(Builder *builder, uint32_t attribute) {
    KnownNodes *known = &builder->known[attribute];
    known->version = 1;
    if (system_is_goal(builder->system, attribute) || !builder->plan->attributes[attribute].is_used)
        return;
    const char *name = attribute_at(builder->system, attribute)->name;
    const Node *input = node_new(builder, NODE_INPUT, attribute, name);
    if (has_long_test(builder, attribute)) {
        const Term declared = term_is_known(builder, input);
        Node *checked =
            node_new(builder, NODE_CHOICE, attribute, title_of(builder, attribute, "checked"));
        node_add(builder, checked, (Row){.result = RESULT_COPY, .source = input}, &declared, 1);
        input = checked;
    }
    known->given = known->singles[SINGLE_GIVEN] = input;
}

// Brings the wanted components, and all that they read, up to date.
static void refresh(Builder *builder, Schedule *schedule) {
    const Component *components = schedule->order.components.items;
    const IndexList *chained = &schedule->chained;
    for (uint32_t i = chained->count; i--;)
        if (schedule->wanted[chained->items[i]] && schedule->stale[chained->items[i]])
            LIST_FOR_EACH (const uint32_t, source, &components[chained->items[i]].sources)
                schedule->wanted[*source] = true;
    LIST_FOR_EACH (const uint32_t, index, chained) {
        const Component *component = &components[*index];
        if (schedule->wanted[*index] && schedule->stale[*index] && !builder_stopped(builder)) {
            if (component->cyclic)
                derive_cycle(builder, component->attributes, component->count);
            else
                derive_attribute(builder, component->attributes[0]);
            schedule->stale[*index] = false;
        }
        schedule->wanted[*index] = false;
    }
}

static void decide(Builder *builder, Schedule *schedule, uint32_t attribute) {
    const Order *order = &schedule->order;
    const uint32_t home = order->component_of[attribute];
    schedule->wanted[home] = true;
    LIST_FOR_EACH (const uint32_t, index, &builder->plan->attributes[attribute].evidence) {
        const Rule *rule = &builder->system->rules.items[*index];
        for (uint32_t i = 0; i < rule->premise_count; i++)
            schedule->wanted[order->component_of[rule->premise[i].attribute]] = true;
    }
    refresh(builder, schedule);
    decide_attribute(builder, attribute);
    if (!builder->known[attribute].scale)
        schedule->stale[home] = order->components.items[home].cyclic;
    else if (!builder_stopped(builder))
        narrow_scale(builder, attribute);
    LIST_FOR_EACH (const uint32_t, index, &schedule->chained)
        if (*index > home)
            LIST_FOR_EACH (const uint32_t, source, &order->components.items[*index].sources)
                schedule->stale[*index] |= *source == home || schedule->stale[*source];
}

static void unfold(Builder *builder, Schedule *schedule) {
    for (uint32_t i = 0; i < schedule->order.components.count; i++) {
        const uint32_t member = schedule->order.components.items[i].attributes[0];
        schedule->stale[i] = builder->plan->attributes[member].has_exact_rules &&
                             LIST_PUSH(builder->pool, &schedule->chained, i);
    }
    for (uint32_t attribute = 0; attribute < builder->system->attributes.count; attribute++)
        if (!attribute_at(builder->system, attribute)->formula)
            add_input(builder, attribute);
    LIST_FOR_EACH (const uint32_t, derived, &builder->system->derived_order)
        add_input(builder, *derived);
    derivable_build(builder);
    LIST_FOR_EACH (const uint32_t, attribute, &builder->plan->decisions)
        if (!builder_stopped(builder))
            decide(builder, schedule, *attribute);
    for (uint32_t i = 0; i < schedule->order.components.count; i++)
        schedule->wanted[i] = true;
    refresh(builder, schedule);
    if (!builder_stopped(builder))
        answer_outputs(builder);
}

static Builder builder_for(Flow *flow, FlowStyle style) {
    const RuleSystem *system = flow->plan.system;
    Pool *pool = &flow->pool;
    uint32_t widest = 0;
    for (uint32_t attribute = 0; attribute < system->attributes.count; attribute++)
        if (flow_set_size(flow, attribute) > widest)
            widest = flow_set_size(flow, attribute);
    uint64_t size = 0;
    LIST_FOR_EACH (const Rule, rule, &system->rules)
        size += (uint64_t)(rule->premise_count + 1) * (rule->conclusion_count + 1);
    return (Builder){.flow = flow,
                     .pool = pool,
                     .plan = &flow->plan,
                     .system = system,
                     .style = style,
                     .derivable = POOL_NEW(pool, Derivable, system->attributes.count),
                     .known = POOL_NEW(pool, KnownNodes, system->attributes.count),
                     .tests = POOL_NEW(pool, CachedTerm, flow->plan.tests.count),
                     .max_size = SIZE_ALLOWANCE + SIZE_FACTOR * size,
                     .spare_bitset = POOL_NEW(pool, uint64_t, bits_words(widest))};
}

bool flow_build(Flow *flow, const RuleSystem *system, FlowStyle style, Diagnostics *diagnostics) {
    *flow = (Flow){0};
    if (!plan_build(&flow->plan, system))
        return report_out_of_memory(diagnostics);
    Builder builder = builder_for(flow, style);
    Schedule schedule = {.stale = POOL_NEW(&flow->pool, bool, system->attributes.count),
                         .wanted = POOL_NEW(&flow->pool, bool, system->attributes.count)};
    flow->outputs = POOL_NEW(&flow->pool, FlowOutput, flow->plan.outputs.count);
    if (order_build(&schedule.order, &flow->plan, &flow->pool))
        unfold(&builder, &schedule);
    if (flow->pool.failed)
        return report_out_of_memory(diagnostics);
    if (!builder_stopped(&builder))
        return true;
    const Rule *rule = builder.cause ? builder.cause : system->rules.items;
    return report_error(diagnostics, rule->where,
                        "%s cannot express rule '%s': spelling out all that chains into it takes "
                        "over %llu conditions",
                        style.target, rule->name, (unsigned long long)builder.max_size);
}

void flow_free(Flow *flow) {
    plan_free(&flow->plan);
    pool_free(&flow->pool);
}
