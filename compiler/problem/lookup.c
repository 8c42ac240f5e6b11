#include "compiler/problem/lookup.h"

#include "runtime/flag.h"
#include "support/matcher.h"
#include "support/spelling.h"

typedef struct Lookup {
    Pool pool;
    Text scratch;
    NameMatcher names;
} Lookup;

static uint32_t finish(Lookup *lookup, const char *text, size_t length, Pool *pool) {
    const uint32_t found = is_plain_text(text, length)
                               ? matcher_find(&lookup->names, &lookup->scratch, text, length)
                               : NO_INDEX;
    pool->failed |= lookup->pool.failed || lookup->scratch.failed;
    text_free(&lookup->scratch);
    pool_free(&lookup->pool);
    return pool->failed ? NO_INDEX : found;
}

uint32_t lookup_attribute(const RuleSystem *system, const char *text, size_t length, Pool *pool) {
    const uint32_t exact = name_index_find(&system->attribute_index, text, length);
    if (exact != NO_INDEX)
        return exact;
    Lookup lookup = {0};
    for (uint32_t a = 0; a < system->attributes.count; a++)
        matcher_add(&lookup.names, &lookup.pool, &lookup.scratch, attribute_at(system, a)->name, a);
    return finish(&lookup, text, length, pool);
}

uint32_t lookup_value(const Attribute *attribute, const char *text, size_t length, Pool *pool) {
    Lookup lookup = {0};
    for (uint32_t v = 0; v < attribute->values.count; v++)
        matcher_add(&lookup.names, &lookup.pool, &lookup.scratch, attribute->values.items[v].name,
                    v);
    const uint32_t value = finish(&lookup, text, length, pool);
    const char *word = value == NO_INDEX ? pool_string(pool, text, length) : NULL;
    return word ? flag_value_named(attribute, word) : value;
}

bool report_no_attribute(const RuleSystem *system, const char *option, const char *name,
                         Diagnostics *diagnostics) {
    Speller speller = {.typed = name};
    LIST_FOR_EACH (const Attribute, attribute, &system->attributes)
        speller_offer(&speller, attribute->name);
    return report_error(diagnostics, NOWHERE, "there is no attribute '%s' for --%s%s",
                        excerpt(name).text, option, speller_hint(&speller));
}

bool report_no_class(const RuleSystem *system, const IndexList *goals, const char *option,
                     const char *name, Diagnostics *diagnostics) {
    Speller speller = {.typed = name};
    LIST_FOR_EACH (const uint32_t, goal, goals) {
        const Attribute *attribute = attribute_at(system, *goal);
        for (uint32_t leaf = 0; leaf < attribute->leaf_count; leaf++)
            speller_offer(&speller, attribute->values.items[leaf].name);
    }
    return report_error(diagnostics, NOWHERE, "--%s names '%s', which is no class of '%s'%s%s",
                        option, excerpt(name).text, attribute_at(system, goals->items[0])->name,
                        goals->count > 1 ? " or of another goal" : "", speller_hint(&speller));
}
