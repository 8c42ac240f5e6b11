// Gathers the report's dossier, in the pool of the problem's system. These are false after an error
// has been reported.
#pragma once

#include "backends/common/dossier.h"
#include "compiler/problem/problem.h"

// Just before learning: notes what is learned from, and cross-validates the method.
bool dossier_note_training(Dossier *dossier, Problem *problem, Diagnostics *diagnostics);
// Once the rules and the examples are final. It takes the folders out of the problem's paths.
// `table` is that of --examples, to be read again; else it has no path.
bool dossier_complete(Dossier *dossier, Problem *problem, Input table, Diagnostics *diagnostics);
