// What is done to a model after the search, for the options and for the reader.
#pragma once

#include "compiler/learn/classifier/train/select.h"

// Those with a result return false when memory ran out.

// For --max-rules, priors aside, and --coverage.
bool limit_rules(Workspace *work, Model *model, uint32_t max_rules);
bool limit_coverage(Workspace *work, Model *model, uint32_t coverage);
// Of two classes, makes rules name the unusual, so that the prior speaks for the commonest class.
void orient_votes(Workspace *work, Model *model);
// Makes the weights whole points.
bool choose_points(Workspace *work, Model *model);
