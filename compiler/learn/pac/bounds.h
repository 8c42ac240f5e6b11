// How many examples buy how small an error. The error of a result is the chance that it rejects a
// new positive example. Counts are doubles, since some exceed every integer type.
#pragma once

// Three ways to name a result that accepts all the examples. The fewer nats the name takes, the
// less likely it is that a bad result with such a name passed them all; docs/pac.md has the proof.
typedef enum Argument { BY_CLASS, BY_DESCRIPTION, BY_WITNESSES, ARGUMENT_COUNT } Argument;

typedef struct Complexity {
    double class_nats;       // ln of the number of possible results; INFINITY if unknown
    double description_nats; // the length of this result in a prefix code
    double witnesses;        // examples from which the learner would rebuild this result
    // What was read off the examples, though the first two names take it as given:
    double values;     // inferred values, which the witnesses also show
    double thresholds; // numbers that placed a threshold
    double attributes; // how many attributes those could belong to
} Complexity;

// With probability 1 - delta, the error is within the bounds of all three arguments at once.
double error_bound(const Complexity *complexity, Argument argument, double examples, double delta);
Argument best_argument(const Complexity *complexity, double examples, double delta);
// The fewest examples for which error_bound is at most epsilon.
double examples_needed(const Complexity *complexity, Argument argument, double epsilon,
                       double delta);

// ln of the number of ways to choose k of n.
double log_choose(double n, double k);
long double log_factorial(long double n);
// The length of a count in a prefix code.
double count_nats(double count);

// The textbook form of Occam's razor for 2^clauses results.
double occam_examples(double clauses, double epsilon, double delta);
// Valiant's L(h, S): the least number of trials, each succeeding with probability 1/h, that give
// fewer than S successes with probability under 1/h. Needs h >= 2 and S >= 1.
double valiant_trials(double h, double successes);
// His bound on it, 2h(S + ln h).
double valiant_trials_bound(double h, double successes);
