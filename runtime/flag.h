// Flags: booleans, and attributes whose two values spell false and true, as 0/1 and no/yes do.
#pragma once

#include "runtime/system.h"
#include "support/text.h"

// The pairs of words for false and true, in lower case. Every reader and target takes them from
// here.
enum { FLAG_PAIR_COUNT = 6, FLAG_WORD_SIZE = sizeof "false" };
extern const char flag_words[FLAG_PAIR_COUNT][2][FLAG_WORD_SIZE];

// Appends the words for VALUE_FALSE or VALUE_TRUE, each between quotes.
void flag_add_words(Text *text, uint32_t truth, char quote, const char *separator);

// VALUE_FALSE or VALUE_TRUE for a word that spells one, in any case; else NO_INDEX.
uint32_t flag_word_truth(const char *word);
// The same for a line that holds just that word, and maybe white space.
uint32_t flag_reply_truth(const char *line);
// The value of a flag that means true; NO_INDEX for any other attribute.
uint32_t flag_true_value(const Attribute *attribute);
// The value of a flag that means what the word does, however it is spelled; else NO_INDEX.
uint32_t flag_value_named(const Attribute *attribute, const char *word);
// Gives a column that only ever said "yes" its "no", and so on: were that left undeclared, a case
// with it would count as unknown, and pass. False when memory ran out.
bool flags_complete(RuleSystem *system);
