#include "runtime/notation.h"

#include "runtime/flag.h"

#include <strings.h>

static DecimalMark decimal_mark_named(const char *name) {
    if (!strcmp(name, ".") || !strcmp(name, "point"))
        return DECIMAL_POINT;
    return !strcmp(name, ",") || !strcmp(name, "comma") ? DECIMAL_COMMA : DECIMAL_UNSETTLED;
}

Notation notation_parse(const char *missing, const char *decimal, Pool *pool) {
    Notation notation = {.decimal = decimal_mark_named(decimal ? decimal : "")};
    (void)LIST_PUSH(pool, &notation.missing, "");
    (void)split_list(pool, missing ? missing : DEFAULT_MISSING_WORDS, &notation.missing);
    for (uint32_t i = 0; i < notation.missing.count; i++) {
        const char *word = notation.missing.items[i];
        double number;
        if (number_parse(word, strlen(word), &number))
            (void)LIST_PUSH(pool, &notation.missing_numbers, number);
        else if (day_read(word, strlen(word), &number))
            (void)LIST_PUSH(pool, &notation.missing_days, number);
    }
    return notation;
}

static const char *setting_value(const RuleSystem *system, const char *name) {
    LIST_FOR_EACH (const Setting, setting, &system->settings)
        if (strcmp(setting->name, name) == 0)
            return setting->value;
    return NULL;
}

Notation notation_of(const RuleSystem *system, Pool *pool) {
    return notation_parse(setting_value(system, "missing"), setting_value(system, "decimal"), pool);
}

bool notation_is_missing(const Notation *notation, const char *text, bool any_case) {
    for (uint32_t i = 0; i < notation->missing.count; i++)
        if ((any_case ? strcasecmp : strcmp)(text, notation->missing.items[i]) == 0)
            return true;
    return false;
}

const NumberList *notation_codes(const Notation *notation, bool is_date) {
    return is_date ? &notation->missing_days : &notation->missing_numbers;
}

bool notation_is_code(const Notation *notation, bool is_date, double number) {
    LIST_FOR_EACH (const double, code, notation_codes(notation, is_date))
        if (number == *code)
            return true;
    return false;
}

// Each value's name, then for a flag the words for its truth. The keys are not folded yet.
static SpellingList list_names(const Attribute *attribute, Pool *pool) {
    const uint32_t true_value = flag_true_value(attribute);
    SpellingList names = {0};
    for (uint32_t value = 0; value < attribute->values.count - attribute->open; value++) {
        (void)LIST_PUSH(pool, &names, (Spelling){attribute->values.items[value].name, value});
        for (uint32_t pair = 0; true_value != NO_INDEX && pair < FLAG_PAIR_COUNT; pair++)
            (void)LIST_PUSH(pool, &names, (Spelling){flag_words[pair][value == true_value], value});
    }
    return names;
}

void notation_match_values(NameMatcher *matcher, const Attribute *attribute, Pool *pool) {
    const SpellingList names = list_names(attribute, pool);
    Text scratch = {0};
    LIST_FOR_EACH (const Spelling, name, &names)
        matcher_add(matcher, pool, &scratch, name->key, name->value);
    pool->failed |= scratch.failed;
    text_free(&scratch);
}

SpellingList notation_spellings(const Attribute *attribute, Pool *pool) {
    SpellingList spellings = list_names(attribute, pool);
    NameIndex places = {0};
    Text key = {0};
    uint32_t count = 0;
    LIST_FOR_EACH (const Spelling, name, &spellings) {
        const uint32_t value = name->value;
        name_fold(&key, name->key, strlen(name->key));
        const uint32_t place = name_index_find(&places, text_string(&key), key.length);
        const char *kept = pool_string(pool, text_string(&key), key.length);
        if (place != NO_INDEX && spellings.items[place].value != value)
            spellings.items[place].value = NO_INDEX;
        if (place == NO_INDEX && kept && *kept &&
            name_index_add(&places, pool, kept, key.length, count))
            spellings.items[count++] = (Spelling){kept, value};
    }
    spellings.count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (spellings.items[i].value != NO_INDEX)
            spellings.items[spellings.count++] = spellings.items[i];
    pool->failed |= key.failed;
    text_free(&key);
    return spellings;
}
