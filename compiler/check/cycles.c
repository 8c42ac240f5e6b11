// Attributes that depend on themselves through rules. Each link back into the walk's path closes a
// cycle; those that share an end with a listed one are passed over.
#include "compiler/check/reviewer.h"

#include "runtime/dependency.h"
#include "runtime/phrase.h"

enum { LINKS_SHOWN = 8 };

static bool is_no_axiom(const Rule *rule) {
    return !rule_is_axiom(rule);
}

static void report_cycle(Reviewer *reviewer, const DependencyWalk *walk, uint32_t start) {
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
        push_index(&rules, walk_rule(walk, i));
    word_rules(reviewer, text, &rules);
    finding_end(reviewer, FINDING_CYCLE, walk_rule(walk, start), NO_INDEX);
}

static bool is_association(const Rule *rule) {
    return rule->lift > 0;
}

bool find_cycles(Reviewer *reviewer) {
    if (!(reviewer->system->claims & CLAIM_ACYCLIC) && any_rule(reviewer->system, is_association)) {
        survey_limit(reviewer, FINDING_CYCLE, EXTENT_SKIPPED, "associations run both ways");
        return true;
    }
    const uint32_t count = reviewer->system->attributes.count;
    bool *listed = POOL_NEW(&reviewer->scratch, bool, count);
    DependencyWalk walk;
    if (!walk_open(&walk, &reviewer->plan, (LinkChoice){is_no_axiom, .skips_unknown = true},
                   &reviewer->scratch))
        return false;
    for (uint32_t root = 0, attribute; root < count; root++) {
        walk_enter(&walk, root);
        for (WalkEvent event; (event = walk_next(&walk, &attribute)) != WALK_DONE;) {
            if (event != WALK_CYCLE || listed[attribute] ||
                listed[walk.path[walk.depth - 1].attribute])
                continue;
            const uint32_t start = walk.place[attribute] - 1;
            for (uint32_t i = start; i < walk.depth; i++)
                listed[walk.path[i].attribute] = true;
            report_cycle(reviewer, &walk, start);
        }
    }
    return true;
}
