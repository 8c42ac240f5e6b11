// Everything that the report's page shows, as the JSON that its scripts read.
#pragma once

#include "backends/common/backend.h"

#include <jansson.h>

// NULL when memory ran out.
json_t *report_content(const Emission *emission);
