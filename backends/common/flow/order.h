// The attributes in an order in which exact rules only lead forward, cycles aside.
#pragma once

#include "runtime/plan.h"

// Attributes that all depend on each other, or one that is in no cycle.
typedef struct Component {
    const uint32_t *attributes;
    uint32_t count;
    bool cyclic;
    IndexList sources; // the earlier components that its rules read; may repeat
} Component;

typedef struct Order {
    LIST(Component) components;
    uint32_t *component_of; // each attribute
} Order;

// Into a zeroed Order. False when memory ran out.
bool order_build(Order *order, const Plan *plan, Pool *pool);
