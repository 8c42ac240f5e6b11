// If apples go with cheese, so does fruit, a little; and if cheese goes with fruit, so it does with
// pears. Such a rule is true, but only the echo of another.
#pragma once

#include "compiler/learn/associations/judge.h"

// Sets their strength to 0. False when memory ran out.
bool mark_echoes(const Judge *judge, AssociationList *rules, Pool *pool);
