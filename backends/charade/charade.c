// The description language itself. Parsing what this prints, and printing again, changes nothing.
#include "backends/common/backend.h"
#include "runtime/phrase.h"
#include "runtime/scorecard.h"

#include <stdlib.h>

static void print_axioms(Text *text, const RuleSystem *system) {
    uint32_t count = 0;
    LIST_FOR_EACH (const Rule, rule, &system->rules) {
        if (rule->kind != RULE_AXIOM)
            continue;
        // An axiom with no name is called after its position, so that name need not be written.
        char implied[sizeof "a4294967295"];
        snprintf(implied, sizeof implied, "a%u", ++count);
        if (count == 1)
            text_add(text, "\n");
        if (strcmp(rule->name, implied) == 0) {
            text_add(text, "axiom ");
            phrase_rule_body(text, system, rule);
            phrase_rule_figures(text, system, rule);
        } else {
            phrase_rule(text, system, rule);
        }
        text_add(text, "\n");
    }
}

// A blank line parts evidence for one conclusion, or a list, from whatever comes before it.
// Associations are one ranked list.
static bool starts_group(const Rule *previous, const Rule *rule) {
    if (!previous || previous->kind != rule->kind)
        return true;
    return !rule_chains(rule) && !(previous->lift > 0 && rule->lift > 0) &&
           (previous->conclusions->attribute != rule->conclusions->attribute ||
            (rule->kind == RULE_EVIDENCE &&
             previous->conclusions->value != rule->conclusions->value));
}

bool emit_charade(const Emission *emission) {
    const RuleSystem *system = emission->system;
    Text text = {0};
    LIST_FOR_EACH (const Attribute, attribute, &system->attributes) {
        phrase_attribute(&text, attribute);
        text_add(&text, "\n");
    }
    print_axioms(&text, system);
    const size_t before_controls = text.length;
    text_add(&text, "\n");
    phrase_controls(&text, system);
    if (text.length == before_controls + 1)
        text.length = before_controls;

    Phrasebook *book = calloc(1, sizeof *book);
    text.failed |= !book;
    const Rule *previous = NULL;
    LIST_FOR_EACH (const Rule, rule, &system->rules) {
        if (rule->kind == RULE_AXIOM)
            continue;
        if (starts_group(previous, rule))
            text_add(&text, "\n");
        phrase_rule_by_book(&text, system, rule, book);
        text_add(&text, "\n");
        previous = rule;
        if (!emission_drain(emission, &text, false))
            break;
    }
    for (uint32_t goal = 0; goal < system->attributes.count; goal++)
        if (has_signed_score(attribute_at(system, goal))) {
            text_add(&text, "\n");
            scorecard_phrase(&text, system, goal, "#");
        }
    const bool ok = emission_drain(emission, &text, true);
    free(book);
    text_free(&text);
    return ok;
}
