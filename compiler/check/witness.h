// A case on which two rules both fire. It is built by chaining, and believed only once the runtime
// agrees that both premises hold on it.
#pragma once

#include "compiler/check/reviewer.h"
#include "runtime/engine.h"

typedef struct Witness {
    Reviewer *reviewer;
    Engine *engine;  // made when first needed
    Datum *data;     // the case found
    IndexList facts; // what the case must satisfy
    uint64_t work;   // apart from that of the chain
} Witness;

// False when memory ran out. Call witness_close either way.
bool witness_open(Witness *witness, Reviewer *reviewer);
void witness_close(Witness *witness);
// The case keeps to the axioms and `never` rules, those two aside, and gives no goal if it can.
bool witness_find(Witness *witness, uint32_t one, uint32_t other);
