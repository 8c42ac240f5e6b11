#include "compiler/learn/associations/fisher.h"

#include "support/steady.h"

const double *log_factorials(uint32_t examples, Pool *pool) {
    double *table = POOL_NEW(pool, double, (size_t)examples + 1);
    for (uint32_t n = 2; table && n <= examples; n++)
        table[n] = table[n - 1] + steady_log(n);
    return table;
}

static double log_choose(const double *log_factorial, uint32_t n, uint32_t k) {
    return log_factorial[n] - log_factorial[k] - log_factorial[n - k];
}

double log_chance(const double *log_factorial, Tally rule, Tally wider) {
    return log_choose(log_factorial, wider.correct, rule.correct) +
           log_choose(log_factorial, wider.covers - wider.correct, rule.covers - rule.correct) -
           log_choose(log_factorial, wider.covers, rule.covers);
}

bool fisher_rejects(const double *log_factorial, Tally rule, Tally wider, double log_level) {
    static const double log_most_terms = 23, negligible = 1e-12;
    const uint32_t wrong = rule.covers - rule.correct, all_wrong = wider.covers - wider.correct;
    if (!is_more_confident(rule, wider) || rule.correct > wider.correct || wrong > all_wrong)
        return false;
    // The p-value is a sum of falling terms, of which this is the first.
    const double log_first = log_chance(log_factorial, rule, wider);
    if (log_first > log_level || log_first + log_most_terms < log_level)
        return log_first <= log_level;
    const double missed = wider.correct - rule.correct, spared = all_wrong - wrong;
    double sum = 1, term = 1;
    for (uint32_t i = 0; term > negligible; i++) {
        term *= (missed - i) * ((double)wrong - i) / ((rule.correct + 1.0 + i) * (spared + 1 + i));
        sum += term;
    }
    return log_first + steady_log(sum) <= log_level;
}
