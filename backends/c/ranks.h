// How a classifier in C finds the mask of a number, by its rank among the cuts.
#pragma once

#include "backends/c/model.h"

// Adds the tables for an attribute, and appends the expression that finds its mask, which has so
// many bytes. The cuts ascend.
void c_add_rank(CModel *model, uint32_t attribute, const NumberList *cuts, uint32_t mask_bytes,
                Text *out);
