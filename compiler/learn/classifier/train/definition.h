// A noise-free concept has many exact fits, and the greedy path seldom ends at the shortest, which
// is usually its definition: rules with no exception, and a default. So sequential covering offers
// the selector another start.
#pragma once

#include "compiler/learn/classifier/train/select.h"

// Replaces the model, which is expected to lose `loss`, by a better one that starts from a cover,
// and then lowers `loss` to what that promises. A cover is not worth finishing once it promises no
// less than `rival_loss`. False when memory ran out.
bool try_covers(Workspace *work, Model *model, double *loss, double rival_loss);
