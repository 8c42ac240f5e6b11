// Reads the report that the driver of C writes, a line for each case:
//
//   CONFLICT  then for each output VALUE CONFLICT WEIGHT  then the numbers of the rules that fired
//
// A conflict is 0 or 1. A named value is its index plus 1, or 0; an unknown number is `nan`.
// With Trial.gives_probabilities, the WEIGHT of an attribute that has them is followed by its
// certainty and each leaf's probability, `nan` where there is none.
#include "compiler/verify/c.h"

#include <stdlib.h>

// False at the end of the line, or on anything that is no number.
static bool next_number(const char **at, double *number) {
    *at += strspn(*at, " ");
    if (**at == '\n')
        return false;
    char *end;
    *number = strtod(*at, &end);
    const bool found = end != *at;
    *at = end;
    return found;
}

static bool next_count(const char **at, uint64_t *count) {
    double number;
    if (!next_number(at, &number) || !(number >= 0 && number <= 0x1p53))
        return false;
    *count = (uint64_t)number;
    return true;
}

static bool read_reply(const char **at, const Attribute *attribute, Reply *reply) {
    uint64_t value = 0, conflict = 0;
    double number = NAN;
    if (!(attribute->kind == ATTRIBUTE_NUMBER ? next_number(at, &number)
                                              : next_count(at, &value)) ||
        !next_count(at, &conflict) || !next_count(at, &reply->weight))
        return false;
    reply->datum =
        isnan(number) ? (Datum){.value = (uint32_t)value - 1} : (Datum){.number = number};
    reply->conflict = conflict;
    return true;
}

static bool read_probabilities(const char **at, const Attribute *attribute, Reply *reply) {
    bool read = next_number(at, &reply->certainty);
    for (uint32_t leaf = 0; read && leaf < attribute->leaf_count; leaf++)
        read = next_number(at, &reply->probabilities[leaf]);
    return read;
}

static bool read_response(const Trial *trial, const char **at, Response *response) {
    const Plan *plan = trial->plan;
    uint64_t count;
    if (!next_count(at, &count))
        return false;
    response->conflict = count;
    for (uint32_t i = 0; i < plan->outputs.count; i++) {
        const Attribute *attribute = attribute_at(plan->system, plan->outputs.items[i]);
        Reply *reply = &response->replies[i];
        if (!read_reply(at, attribute, reply) ||
            (trial->gives_probabilities && reply->probabilities &&
             !read_probabilities(at, attribute, reply)))
            return false;
    }
    while (next_count(at, &count))
        trial_fired(response, (uint32_t)count);
    return response->answered = **at == '\n';
}

bool c_read_report(Trial *trial, const char *lines) {
    trial->lists_rules = true;
    for (uint32_t row = 0; *lines && row < trial->cases->count; row++, lines++) {
        const char *line = lines;
        if (!read_response(trial, &lines, &trial->responses[row]))
            return report_error(trial->diagnostics, NOWHERE,
                                "the target wrote no answer but: %.400s", line);
    }
    return true;
}
