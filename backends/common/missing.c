#include "backends/common/missing.h"

#include <string.h>

StringList missing_words(const RuleSystem *system, Pool *pool) {
    const char *list = DEFAULT_MISSING_WORDS;
    LIST_FOR_EACH (const Setting, setting, &system->settings)
        list = setting->value && strcmp(setting->name, "missing") == 0 ? setting->value : list;
    StringList words = {0};
    (void)LIST_PUSH(pool, &words, "");
    (void)split_list(pool, list, &words);
    return words;
}
