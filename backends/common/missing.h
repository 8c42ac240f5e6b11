// The labels that mean unknown, which a target must tell from "any other" value.
#pragma once

#include "runtime/system.h"

// The empty one comes first. Running out of memory shows in the pool.
StringList missing_words(const RuleSystem *system, Pool *pool);
