// The selector. It visits each logit in turn, has the proposers fill a pool of premises, and makes
// each addition, replacement and removal that lowers the objective.
#pragma once

#include "compiler/learn/classifier/train/proposals.h"

// The memory for fitting models of one dataset.
typedef struct Workspace {
    Pool pool;
    Proposer *proposers; // for each thread
    Selector *selectors; // for each logit of a wave
    uint32_t threads, wave;
} Workspace;

// These two return false when memory ran out. Call workspace_free either way.
bool workspace_start(Workspace *work, const Dataset *data);
// Until no logit has improved in `patience` visits. With 0, only refits and prunes.
bool select_rules(Workspace *work, Model *model, uint32_t patience);
void workspace_free(Workspace *work);

// The loss to expect on as many new rows.
double expected_loss(Workspace *work, const Model *model);
