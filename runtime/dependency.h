// The dependency graph, and a depth-first walk of it. A rule links each attribute that it reads to
// each that it concludes on. The walk has a stack of its own, since chains can be long.
#pragma once

#include "runtime/plan.h"

// Which links count, and which way they lead.
typedef struct LinkChoice {
    RuleFilter *rules;    // NULL for all
    bool backward;        // from a conclusion to what was read
    bool skips_unknown;   // `is unknown` reads the case as given, which no rule changes
    bool skips_structure; // reading an attribute of `structure` makes no link
} LinkChoice;

typedef struct Link {
    uint32_t to, rule; // the first rule that makes it
} Link;

typedef LIST(Link) LinkList;

typedef struct PathStep {
    uint32_t attribute;
    uint32_t followed; // how many of its links
} PathStep;

typedef struct DependencyWalk {
    // For each attribute: forward in the order of the rules, backward in that of the declarations.
    LinkList *links;
    PathStep *path;
    uint32_t depth;
    uint32_t *place; // for each attribute: 0 if unseen, 1 + its depth on the path, NO_INDEX if left
} DependencyWalk;

typedef enum WalkEvent {
    WALK_DONE,  // the path is empty
    WALK_LEFT,  // the attribute has no link left to follow, and is off the path
    WALK_CYCLE, // the last link followed leads back to the attribute, which is on the path
} WalkEvent;

// False when memory ran out.
bool walk_open(DependencyWalk *walk, const Plan *plan, LinkChoice choice, Pool *pool);
// Puts the attribute on the path, unless it has been there.
void walk_enter(DependencyWalk *walk, uint32_t attribute);
// Goes on to the next event, and gives its attribute.
WalkEvent walk_next(DependencyWalk *walk, uint32_t *attribute);

// The rule by which the path leads on from the given depth.
static inline uint32_t walk_rule(const DependencyWalk *walk, uint32_t depth) {
    const PathStep *step = &walk->path[depth];
    return walk->links[step->attribute].items[step->followed - 1].rule;
}
