#include "compiler/input/table/column_name.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

// Each word is followed by a space.
static const char identifiers[] = "id identifier uid uuid guid rowid rownum unnamed # ";
static const char codes[] = "idx index key no nr num number row record serial code ref name email "
                            "ssn phone account customer patient invoice ticket ";
static const char baskets[] =
    "basket transaction trans tid order receipt cart session user member ";
static const char quantities[] =
    "age year years month months week weeks days hour hours minutes seconds time duration temp "
    "temperature degrees angle size length width height depth area volume weight mass distance "
    "altitude speed rpm pressure load voltage volts power frequency dose level score percent "
    "price cost income salary amount quantity ";

static bool is_listed(const char *word, size_t length, const char *list) {
    for (; *list; list = strchr(list, ' ') + 1)
        if (*list == tolower((unsigned char)*word) && strncasecmp(list, word, length) == 0 &&
            list[length] == ' ')
            return true;
    return false;
}

// Bytes outside ASCII count as letters.
static bool is_letter(char byte) {
    return isalpha((unsigned char)byte) || (unsigned char)byte > 127;
}

// "patientId" is two words, and "acid" is one.
static size_t word_length(const char *word) {
    size_t length = 1;
    while (*word != '#' && is_letter(word[length]) &&
           !(islower((unsigned char)word[length - 1]) && isupper((unsigned char)word[length])))
        length++;
    return length;
}

// The last word tells an identifier, and any word a quantity, since a unit may follow it.
NameHint column_name_hint(const char *name) {
    NameHint last = HINT_NONE;
    bool is_quantity = false;
    while (*name) {
        if (!is_letter(*name) && *name != '#') {
            name++;
            continue;
        }
        const size_t length = word_length(name);
        is_quantity |= is_listed(name, length, quantities);
        last = is_listed(name, length, identifiers) ? HINT_IDENTIFIER
               : is_listed(name, length, codes)     ? HINT_CODE
                                                    : HINT_NONE;
        name += length;
    }
    return last == HINT_NONE && is_quantity ? HINT_QUANTITY : last;
}

bool column_names_basket(const char *name) {
    return column_name_hint(name) >= HINT_CODE ||
           (*name && is_listed(name, word_length(name), baskets));
}
