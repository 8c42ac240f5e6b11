// The constructs of the language that a target cannot express.
#pragma once

#include "backends/common/backend.h"

// False, after naming the rule or attribute, if the system uses one that the target lacks.
bool require_expressible(const Backend *backend, const Emission *emission);
