// Runs a real target on cases, and compares what it says with the engine.
#pragma once

#include "backends/common/backend.h"

// Whether there is a verifier for the target of this name.
bool verify_supports(const char *target);

// `settings` gives the system, the diagnostics and the options; its streams are not used.
// True only if the target ran and agreed on every case. Goals are hidden from both sides.
bool verify_target(const char *target, const Emission *settings, Examples *cases);
