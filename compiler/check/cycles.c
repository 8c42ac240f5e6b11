// Attributes that depend on themselves through rules, by one depth-first walk. Each edge back into
// the path closes a cycle; those that share an end with a listed one are passed over.
#include "compiler/check/reviewer.h"

#include "runtime/phrase.h"

enum { LINKS_SHOWN = 8 };

// A rule leads from each attribute that it reads to each that it concludes on.
typedef struct Step {
    uint32_t attribute;
    uint32_t reader, conclusion; // the next edge to follow
} Step;

typedef struct Walk {
    Reviewer *reviewer;
    Step *path;
    uint32_t depth;
    uint32_t *place; // for each attribute: 0 if unseen, 1 + its depth on the path, NO_INDEX if left
    bool *listed;
} Walk;

// `is unknown` reads the case as given, which no rule changes.
static bool depends_on(const Rule *rule, uint32_t attribute) {
    if (is_axiom(rule))
        return false;
    for (uint32_t i = 0; i < rule->premise_count; i++)
        if (rule->premise[i].attribute == attribute && rule->premise[i].op != OP_UNKNOWN)
            return true;
    return false;
}

static uint32_t rule_of(const Walk *walk, const Step *step) {
    return walk->reviewer->plan.attributes[step->attribute].readers.items[step->reader];
}

// Where the step's next edge leads, or NO_INDEX.
static uint32_t advance(const Walk *walk, Step *step) {
    const IndexList *readers = &walk->reviewer->plan.attributes[step->attribute].readers;
    for (; step->reader < readers->count; step->reader++, step->conclusion = 0) {
        const Rule *rule = &walk->reviewer->system->rules.items[rule_of(walk, step)];
        if (step->conclusion < rule->conclusion_count &&
            (step->conclusion || depends_on(rule, step->attribute)))
            return rule->conclusions[step->conclusion++].attribute;
    }
    return NO_INDEX;
}

static void report_cycle(Walk *walk, uint32_t start) {
    Reviewer *reviewer = walk->reviewer;
    for (uint32_t i = start; i < walk->depth; i++)
        walk->listed[walk->path[i].attribute] = true;
    reviewer->broken |= CLAIM_ACYCLIC;
    Text *text = finding_begin(reviewer, FINDING_CYCLE);
    if (!text)
        return;
    for (uint32_t i = start; i < walk->depth && i < start + LINKS_SHOWN; i++) {
        phrase_name(text, attribute_at(reviewer->system, walk->path[i].attribute)->name);
        text_add(text, " -> ");
    }
    if (walk->depth > start + LINKS_SHOWN)
        text_add(text, "... -> ");
    phrase_name(text, attribute_at(reviewer->system, walk->path[start].attribute)->name);
    text_add(text, " through ");
    IndexList rules = index_room(&reviewer->scratch, walk->depth - start);
    for (uint32_t i = walk->depth; rules.items && i-- > start;)
        push_index(&rules, rule_of(walk, &walk->path[i]));
    word_rules(reviewer, text, &rules);
    finding_end(reviewer, FINDING_CYCLE, rule_of(walk, &walk->path[start]), NO_INDEX);
}

static void enter(Walk *walk, uint32_t attribute) {
    walk->path[walk->depth++] = (Step){.attribute = attribute};
    walk->place[attribute] = walk->depth;
}

static void explore(Walk *walk, uint32_t root) {
    enter(walk, root);
    while (walk->depth) {
        Step *step = &walk->path[walk->depth - 1];
        const uint32_t next = advance(walk, step);
        if (next == NO_INDEX) {
            walk->place[step->attribute] = NO_INDEX;
            walk->depth--;
        } else if (!walk->place[next]) {
            enter(walk, next);
        } else if (walk->place[next] != NO_INDEX && !walk->listed[next] &&
                   !walk->listed[step->attribute]) {
            report_cycle(walk, walk->place[next] - 1);
        }
    }
}

bool find_cycles(Reviewer *reviewer) {
    const uint32_t count = reviewer->system->attributes.count;
    Walk walk = {.reviewer = reviewer,
                 .path = POOL_NEW(&reviewer->scratch, Step, count),
                 .place = POOL_NEW(&reviewer->scratch, uint32_t, count),
                 .listed = POOL_NEW(&reviewer->scratch, bool, count)};
    if (reviewer->scratch.failed)
        return false;
    for (uint32_t attribute = 0; attribute < count; attribute++)
        if (!walk.place[attribute])
            explore(&walk, attribute);
    return true;
}
