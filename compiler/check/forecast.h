// What the engine would make of all the cases in a box. Yes and no are sure, and maybe is always
// safe. A fact is looked at in a stage of the run, after which more may come to hold.
#pragma once

#include "compiler/check/box.h"

enum {
    STAGE_CONSTRAINTS, // only the axioms and `never` rules have chained
    STAGE_CHAINED,     // so have the exact rules; each decision then adds a stage
};

// What the rules may conclude on one attribute. The sets are of cells.
typedef struct Outlook {
    uint64_t *possible; // those of any conclusion or decision that may be made
    uint64_t *sure;     // those common to all that must be
    uint64_t *common;   // those common to all exact conclusions that may be
    bool has_sure, has_exact;
    bool busy; // being worked out
    uint32_t stage;
    uint64_t version;  // of the box
    uint64_t searched; // the version in which a split was last sought in vain
} Outlook;

typedef struct Concluders {
    IndexList chaining, axioms; // the second is a part of the first
    uint32_t turn;              // the stage in which its evidence or list is read; 0 if it has none
    uint32_t last_stage;        // in which anything can change it
    bool overruled;             // an exact conclusion may come after the decision
} Concluders;

typedef struct Forecast {
    Box box;
    const Logic *logic;
    Concluders *concluders; // for each attribute
    Outlook *outlooks;
    int64_t **totals; // for each attribute with evidence: each leaf's least and greatest
    IndexList chained, nevers;
    uint32_t last_stage, depth;
    bool without_conflict; // cases that have one need not be forecast rightly
} Forecast;

// False when memory ran out.
bool forecast_open(Forecast *forecast, const Logic *logic, Pool *pool);
Truth forecast_fact(Forecast *forecast, uint32_t index, uint32_t stage);
Truth forecast_premise(Forecast *forecast, uint32_t index, uint32_t stage);
// The last stage in which the premise can come to hold.
uint32_t forecast_last_stage(const Forecast *forecast, uint32_t index);
// Whether every case has a conflict by then.
bool forecast_dooms(Forecast *forecast, uint32_t stage);
// Whether some case may end with the attribute in conflict.
bool forecast_may_clash(Forecast *forecast, uint32_t attribute);

// A split that helps to settle a fact, or the first open one of several, with the side that favours
// it first. NO_SPLIT if it is settled or none is found.
Split forecast_split(Forecast *forecast, const uint32_t *facts, uint32_t count, uint32_t stage);
// The same for the first open rule that concludes on the attribute: within `cells`, unless NULL.
Split forecast_split_concluders(Forecast *forecast, uint32_t attribute, const Cells *cells,
                                uint32_t stage);
