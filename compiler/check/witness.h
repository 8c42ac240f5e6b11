// The search for a case with some property. It splits the box of all cases, drops each part that
// the forecast rules out, and believes a case only once the real engine has run it. So it is exact
// unless it is cut. A search that finds a case, but no operands to give its derived attributes,
// counts as cut.
#pragma once

#include "compiler/check/forecast.h"
#include "compiler/check/operands.h"
#include "runtime/engine.h"
#include "support/watch.h"

// What a check that makes many searches allows for one.
enum { WORK_PER_SEARCH = 20000000 };

typedef enum WitnessResult { WITNESS_NONE, WITNESS_FOUND, WITNESS_CUT } WitnessResult;

typedef struct Witness {
    Forecast forecast;
    Engine *engine;
    Datum *data;            // the case being tried, or found
    const Outcome *outcome; // of the last run
    Watch *watch;           // a stop cuts the search
    uint64_t work_end;      // for Box.work
    ValueRange *intervals;
    bool derives; // a run first computes the case's derived attributes
    bool doubted; // some case of this search had no operands
} Witness;

typedef struct WitnessQuery {
    const uint32_t *facts; // they must all hold by the stage
    uint32_t fact_count, stage;
    bool without_conflict; // or else it is enough that the constraints allow the case
    // False if no case of the box will do. It may suggest a split, if there is none yet.
    bool (*is_open)(void *context, Split *split);
    // Judges Witness.data. If this is NULL, any open box will do once no split is suggested.
    bool (*accepts)(void *context);
    void *context;
} WitnessQuery;

// False when memory ran out. Call witness_close either way.
bool witness_open(Witness *witness, const Logic *logic, Watch *watch, Pool *pool);
void witness_close(Witness *witness);
// Searches within the box, and leaves it as it was.
WitnessResult witness_find(Witness *witness, const WitnessQuery *query, uint64_t work);
// A short cut that often fails: gives each fact, or else the premise of the first rule that would
// conclude it. What is known only grows, so the facts surely come to hold on Witness.data.
bool witness_construct(Witness *witness, const uint32_t *facts, uint32_t count);
// Runs the engine on Witness.data.
const Outcome *witness_run(Witness *witness);
bool outcome_has_fired(const Outcome *outcome, uint32_t rule);
