// Fitting a model: the searches for single rules, put together.
#pragma once

#include "compiler/learn/classifier/search.h"

#define SAFE_MARGIN 0.2 // nats; more than rounding the certainties can take away

// All of these return false when memory ran out.

// Grows, revises and prunes the votes until none pays its price.
bool train_model(Model *model, Diagnostics *diagnostics);
// Starts and trains a model of at most `max_rules` rules. The caller frees its pool in any case.
bool train_within_cap(Model *model, const Dataset *data, const Tuning *tuning,
                      Diagnostics *diagnostics);
// Replaces the model by a plain definition of the classes, if there is one.
bool try_definition(Model *model, Searcher *const *searchers);
// The same for an untrained model: a quick look for a very short one.
bool try_evident_definition(Model *model, Searcher *const *searchers);
// Gives a rule to each class that is cleanly separable, but too rare to pay for one.
bool rescue_rare_classes(Model *model, Searcher *searcher);

// Removes the votes that do not pay, and the least worthy of those past a cap.
void prune_votes(Model *model);
// Removes the votes and priors that no decision on the rows needs, and the votes past --coverage.
bool trim_model(Model *model);

// By how many nats a row's own class leads the best other; negative when it is behind.
double model_margin(const Model *model, uint32_t class, uint32_t row);
// Whether it leads by more than `margin`.
bool model_wins(const Model *model, uint32_t class, uint32_t row, double margin);
// How many rules conclude rightly on each row, up to 255.
void count_conclusions(const Model *model, uint8_t *conclusions);
// Whether the vote concludes rightly on a row that has fewer than `enough` conclusions.
bool vote_is_wanted(const Model *model, const Vote *vote, const uint8_t *conclusions,
                    uint32_t enough);
// The most votes that leave room for the priors under --max-rules.
uint32_t most_votes(const Model *model);
