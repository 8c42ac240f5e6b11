#include "runtime/flag.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static const char *const spellings[][2] = {{"0", "1"}, {"false", "true"}, {"no", "yes"},
                                           {"n", "y"}, {"f", "t"},        {"off", "on"}};

// The pair that has the word, or NULL.
static const char *const *find_spelling(const char *word, uint32_t *truth) {
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        for (*truth = VALUE_FALSE; *truth <= VALUE_TRUE; ++*truth)
            if (!strcasecmp(word, spellings[i][*truth]))
                return spellings[i];
    return NULL;
}

uint32_t flag_word_truth(const char *word) {
    uint32_t truth;
    return find_spelling(word, &truth) ? truth : NO_INDEX;
}

uint32_t flag_reply_truth(const char *line) {
    char word[sizeof "false"], more;
    return sscanf(line, "%5s %c", word, &more) == 1 ? flag_word_truth(word) : NO_INDEX;
}

uint32_t flag_true_value(const Attribute *attribute) {
    if (attribute->values.count != 2)
        return NO_INDEX;
    uint32_t first, second;
    const char *const *pair = find_spelling(attribute->values.items[0].name, &first);
    if (!pair || pair != find_spelling(attribute->values.items[1].name, &second) || first == second)
        return NO_INDEX;
    return second == VALUE_TRUE;
}

uint32_t flag_value_named(const Attribute *attribute, const char *word) {
    const uint32_t truth = flag_word_truth(word), true_value = flag_true_value(attribute);
    if (truth == NO_INDEX || true_value == NO_INDEX)
        return NO_INDEX;
    return truth == VALUE_TRUE ? true_value : !true_value;
}

bool flags_complete(RuleSystem *system) {
    for (uint32_t a = 0; a < system->attributes.count; a++) {
        const Attribute *attribute = attribute_at(system, a);
        if (!attribute->inferred || attribute->values.count != 1)
            continue;
        const char *word = attribute->values.items[0].name;
        uint32_t truth;
        const char *const *pair = find_spelling(word, &truth);
        if (!pair)
            continue;
        char partner[sizeof "false"] = "";
        for (size_t i = 0; pair[!truth][i]; i++) {
            // "Yes" gets "No", and "YES" gets "NO".
            const bool capital = isupper((unsigned char)word[i ? strlen(word) - 1 : 0]);
            partner[i] = (char)(capital ? toupper(pair[!truth][i]) : pair[!truth][i]);
        }
        if (system_add_leaf(system, a, partner) == NO_INDEX)
            return false;
    }
    return true;
}
