// The items of baskets. A system that states the setting `baskets` has one for each of its
// booleans: a basket lists those that are true, and learned premises name only those.
#pragma once

#include "runtime/system.h"

static inline bool system_reads_baskets(const RuleSystem *system) {
    return system_has_flag(system, "baskets");
}

static inline bool attribute_is_item(const RuleSystem *system, uint32_t attribute) {
    return attribute_at(system, attribute)->kind == ATTRIBUTE_BOOLEAN &&
           system_reads_baskets(system);
}

// Whether a descriptor says that an item is absent.
static inline bool descriptor_is_absence(const RuleSystem *system, const Condition *descriptor) {
    return descriptor->value == VALUE_FALSE && attribute_is_item(system, descriptor->attribute);
}
