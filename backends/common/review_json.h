// A review as JSON, for `check --json` and the report's page.
#pragma once

#include "runtime/review.h"
#include "support/json.h"

// The properties and findings. NULL when memory ran out.
json_t *review_json(const Review *review, const RuleSystem *system);

// A file's name may be any bytes, and JSON takes only UTF-8: other bytes become '?'.
json_t *json_lenient_string(const char *text);
// JSON's null for NO_INDEX.
json_t *json_index(uint32_t index);
