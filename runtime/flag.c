#include "runtime/flag.h"

#include <assert.h>
#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

const char flag_words[FLAG_PAIR_COUNT][2][FLAG_WORD_SIZE] = {
    {"false", "true"}, {"f", "t"}, {"no", "yes"}, {"n", "y"}, {"off", "on"}, {"0", "1"}};

void flag_add_words(Text *text, uint32_t truth, char quote, const char *separator) {
    assert(truth == VALUE_FALSE || truth == VALUE_TRUE);
    for (uint32_t pair = 0; pair < FLAG_PAIR_COUNT; pair++)
        text_format(text, "%s%c%s%c", pair ? separator : "", quote, flag_words[pair][truth], quote);
}

// The pair that has the word, or NO_INDEX.
static uint32_t find_pair(const char *word, uint32_t *truth) {
    for (uint32_t pair = 0; pair < FLAG_PAIR_COUNT; pair++)
        for (*truth = VALUE_FALSE; *truth <= VALUE_TRUE; ++*truth)
            if (!strcasecmp(word, flag_words[pair][*truth]))
                return pair;
    return NO_INDEX;
}

uint32_t flag_word_truth(const char *word) {
    uint32_t truth;
    return find_pair(word, &truth) == NO_INDEX ? NO_INDEX : truth;
}

uint32_t flag_reply_truth(const char *line) {
    _Static_assert(FLAG_WORD_SIZE == 6, "the format states it");
    char word[FLAG_WORD_SIZE], more;
    return sscanf(line, "%5s %c", word, &more) == 1 ? flag_word_truth(word) : NO_INDEX;
}

uint32_t flag_true_value(const Attribute *attribute) {
    if (attribute->values.count != 2)
        return NO_INDEX;
    uint32_t first, second;
    const uint32_t pair = find_pair(attribute->values.items[0].name, &first);
    if (pair == NO_INDEX || pair != find_pair(attribute->values.items[1].name, &second) ||
        first == second)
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
        const uint32_t pair = find_pair(word, &truth);
        if (pair == NO_INDEX)
            continue;
        char partner[FLAG_WORD_SIZE];
        memcpy(partner, flag_words[pair][!truth], sizeof partner);
        // "Yes" gets "No", and "YES" gets "NO".
        for (size_t i = 0; partner[i]; i++)
            if (isupper((unsigned char)word[i ? strlen(word) - 1 : 0]))
                partner[i] = (char)toupper(partner[i]);
        if (system_add_leaf(system, a, partner) == NO_INDEX)
            return false;
    }
    return true;
}
