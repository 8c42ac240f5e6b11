// The tree of questions whose mean cost over all possible cases is least, or nearly so.
//
// The search is a beam: at each step it follows the `width` questions that most reduce the Gini
// impurity of the answers for their cost. The width grows while the effort lasts, and once it
// takes in every question the tree is the best there is. Effort is counted, not timed, so the
// result is the same everywhere.
#include "backends/clips/cases.h"
#include "runtime/aim.h"
#include "runtime/formula.h"

#include <math.h>

// In steps of a few nanoseconds. Worded questions show that a consultation is really wanted.
static const double EFFORT = 1e7, EFFORT_WITH_QUESTIONS = 4e8;
// Added to each cost, so that of two trees that cost the same the shorter wins.
static const double SHARE_FOR_TIES = 1e-6;

enum { STEPS_PER_SEARCH_NODE = 300, MAX_TREE_STEPS = 5000, MOST_AIMS = 50 };

// A class for each subject that has been asked, else NO_REPLY.
typedef struct Replies {
    uint8_t of[MAX_SUBJECTS];
} Replies;

typedef struct Solution {
    Replies replies;
    uint32_t subject; // to ask next; NO_INDEX if none can be
    double cost;      // summed over the cases
} Solution;

// What one search has solved.
typedef struct Solutions {
    Pool pool;
    NameIndex index; // by replies
    LIST(const Solution *) list;
} Solutions;

// Ascending indexes of cases, and room beyond them for all their splits down to a leaf.
typedef struct CaseSet {
    const uint32_t *items;
    uint32_t count;
    uint32_t *room;
} CaseSet;

typedef struct TreeSearch {
    CaseSpace *space;
    Solutions solutions;
    uint32_t width;
    double effort; // that is left
    double tie_cost;
} TreeSearch;

typedef struct RankedSubject {
    uint32_t subject;
    double merit;
} RankedSubject;

static const PossibleCase *case_at(const TreeSearch *search, CaseSet set, uint32_t i) {
    return &search->space->cases.items[set.items[i]];
}

static bool is_settled(const TreeSearch *search, CaseSet set) {
    return case_at(search, set, 0)->answer == case_at(search, set, set.count - 1)->answer;
}

static CaseSet with_reply(const TreeSearch *search, CaseSet set, uint32_t subject, uint32_t reply) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < set.count; i++) {
        set.room[count] = set.items[i];
        count += case_at(search, set, i)->replies[subject] == reply;
    }
    return (CaseSet){set.room, count, set.room + count};
}

// The weight of the cases less their Gini impurity, once split by the subject, or whole if that is
// NO_INDEX. Negative if the subject cannot be asked of them all, or would not split them.
static double purity(const TreeSearch *search, CaseSet set, uint32_t subject) {
    const uint32_t classes =
        subject == NO_INDEX ? 1 : reply_count(&search->space->subjects.items[subject]);
    double run[NO_REPLY], weights[NO_REPLY], squares[NO_REPLY], sum = 0;
    for (uint32_t c = 0; c < classes; c++)
        run[c] = weights[c] = squares[c] = 0;
    for (uint32_t i = 0; i < set.count; i++) {
        const PossibleCase *one = case_at(search, set, i);
        const uint8_t reply = subject == NO_INDEX ? 0 : one->replies[subject];
        if (reply == NO_REPLY)
            return -1;
        run[reply] += one->weight;
        if (i + 1 < set.count && case_at(search, set, i + 1)->answer == one->answer)
            continue;
        for (uint32_t c = 0; c < classes; c++) {
            weights[c] += run[c];
            squares[c] += run[c] * run[c];
            run[c] = 0;
        }
    }
    uint32_t parts = 0;
    for (uint32_t c = 0; c < classes; c++)
        if (weights[c] > 0) {
            sum += squares[c] / weights[c];
            parts++;
        }
    return parts > 1 || subject == NO_INDEX ? sum : -1;
}

// The most promising first.
static uint32_t rank_subjects(TreeSearch *search, const Replies *replies, CaseSet set,
                              RankedSubject *ranked) {
    const double before = purity(search, set, NO_INDEX);
    uint32_t count = 0;
    for (uint32_t s = 0; s < search->space->subjects.count; s++) {
        const double after = replies->of[s] == NO_REPLY ? purity(search, set, s) : -1;
        search->effort -= replies->of[s] == NO_REPLY ? set.count : 0;
        if (after < 0)
            continue;
        const RankedSubject candidate = {s,
                                         (after - before) / search->space->subjects.items[s].cost};
        uint32_t place = count++;
        for (; place && ranked[place - 1].merit < candidate.merit; place--)
            ranked[place] = ranked[place - 1];
        ranked[place] = candidate;
    }
    return count;
}

static const Solution *find_solution(const Solutions *solutions, const Replies *replies) {
    const uint32_t found = name_index_find(&solutions->index, replies, sizeof *replies);
    return found == NO_INDEX ? NULL : solutions->list.items[found];
}

// Meaningless once the effort is spent.
static double least_cost(TreeSearch *search, Replies replies, CaseSet set) {
    if (!set.count || is_settled(search, set) || search->effort < 0)
        return 0;
    Solutions *solutions = &search->solutions;
    const Solution *known = find_solution(solutions, &replies);
    if (known)
        return known->cost;
    search->effort -= STEPS_PER_SEARCH_NODE;
    double weight = 0;
    for (uint32_t i = 0; i < set.count; i++)
        weight += case_at(search, set, i)->weight;
    RankedSubject ranked[MAX_SUBJECTS];
    const uint32_t count = rank_subjects(search, &replies, set, ranked);
    Solution best = {replies, NO_INDEX, count ? INFINITY : 0};
    for (uint32_t i = 0; i < count && i < search->width; i++) {
        const uint32_t s = ranked[i].subject;
        const Subject *subject = &search->space->subjects.items[s];
        double cost = weight * (subject->cost + search->tie_cost);
        for (uint8_t reply = 0; reply < reply_count(subject) && cost < best.cost; reply++) {
            replies.of[s] = reply;
            search->effort -= set.count;
            cost += least_cost(search, replies, with_reply(search, set, s, reply));
        }
        replies.of[s] = NO_REPLY;
        if (cost < best.cost)
            best = (Solution){replies, s, cost};
    }
    const Solution *kept = pool_copy(&solutions->pool, &best, 1, sizeof best);
    if (!kept ||
        !name_index_add(&solutions->index, &solutions->pool, &kept->replies, sizeof replies,
                        solutions->list.count) ||
        !LIST_PUSH(&solutions->pool, &solutions->list, kept))
        search->effort = -1;
    return best.cost;
}

// Leaves the widest search that it finished in `search->solutions`. False if there is none.
static bool search_widely(TreeSearch *search, Replies none, CaseSet all) {
    Solutions finished = {0};
    bool found = false;
    for (search->width = 1; search->effort >= 0; search->width += 1 + search->width / 2) {
        search->solutions = (Solutions){0};
        least_cost(search, none, all);
        search->space->pool.failed |= search->solutions.pool.failed;
        if (search->effort < 0) {
            pool_free(&search->solutions.pool);
            break;
        }
        pool_free(&finished.pool);
        finished = search->solutions;
        found = true;
        if (search->width >= search->space->subjects.count)
            break;
    }
    search->solutions = finished;
    return found;
}

typedef struct TreeWriter {
    TreeSearch *search;
    ClipsBase *base;
    NameIndex numbers; // of the steps, by their text, so that equal branches are shared
    Text step, lines;
    bool assumes;
} TreeWriter;

static bool is_forced(const TreeSearch *search, CaseSet set, uint32_t subject) {
    return with_reply(search, set, subject, case_at(search, set, 0)->replies[subject]).count ==
           set.count;
}

// Takes values for the sources of a derived attribute that give it this reply. False if it finds
// none.
static bool phrase_sources(TreeWriter *writer, const Subject *subject, uint8_t reply) {
    const ClipsBase *base = writer->base;
    const uint32_t index = subject->attribute;
    const IndexList *sources = &base->attributes[index].sources;
    Datum *data = writer->search->space->given;
    Random random = {0};
    bool found = false;
    for (uint32_t i = 0; i < MOST_AIMS && !found; i++) {
        aim_derived(base->system, index, reply_at(subject, reply)->datum, data, &random);
        case_derive(base->system, data);
        const uint32_t cell =
            attribute_at(base->system, index)->kind == ATTRIBUTE_NUMBER
                ? plan_cell_of_number(&base->layout.plan.attributes[index], data[index].number)
                : data[index].value;
        found = datum_is_known(data[index]) && subject->replies.class_of_cell[cell] == reply;
    }
    for (uint32_t i = 0; found && i < sources->count; i++) {
        text_format(&writer->step, " %s ", base->attributes[sources->items[i]].slot);
        clips_add_datum(base, &writer->step, sources->items[i], data[sources->items[i]]);
        text_add(&writer->step, " FALSE");
    }
    return found;
}

// The rules may need more than was asked to reach the settled answer. So it takes the rest from
// one of the cases, and then drops all that it can, keeping what is forced until last.
// False if no case can be made of them.
static bool phrase_stop(TreeWriter *writer, Replies asked, CaseSet set) {
    TreeSearch *search = writer->search;
    CaseSpace *space = search->space;
    const PossibleCase *sample = case_at(search, set, 0);
    text_add(text_clear(&writer->step), "nil");
    if (case_space_answer(space, asked.of) == sample->answer)
        return true;
    writer->assumes = true;
    Replies taken;
    memcpy(taken.of, sample->replies, sizeof taken.of);
    for (int forced = 0; forced <= 1; forced++)
        for (uint32_t s = 0; s < space->subjects.count; s++) {
            if (asked.of[s] != NO_REPLY || is_forced(search, set, s) != forced)
                continue;
            taken.of[s] = NO_REPLY;
            if (case_space_answer(space, taken.of) != sample->answer)
                taken.of[s] = sample->replies[s];
        }
    for (uint32_t s = 0; s < space->subjects.count; s++) {
        const Subject *subject = &space->subjects.items[s];
        if (taken.of[s] == asked.of[s])
            continue;
        if (attribute_at(writer->base->system, subject->attribute)->formula) {
            if (!phrase_sources(writer, subject, taken.of[s]))
                return false;
            continue;
        }
        const CellClass *reply = reply_at(subject, taken.of[s]);
        const bool is_alone = !subject->is_number && reply->cells.count == 1;
        text_format(&writer->step, " %s ", writer->base->attributes[subject->attribute].slot);
        clips_add_datum(writer->base, &writer->step, subject->attribute, reply->datum);
        text_add(&writer->step, is_alone && is_forced(search, set, s) ? " TRUE" : " FALSE");
    }
    return true;
}

static uint32_t step_after(const Subject *subject, const uint32_t *steps, uint32_t cell) {
    const uint32_t reply = subject->replies.class_of_cell[cell];
    return reply == NO_INDEX ? 0 : steps[reply];
}

static void phrase_question(TreeWriter *writer, const Subject *subject, const uint32_t *steps) {
    const uint32_t cells = writer->base->layout.plan.attributes[subject->attribute].cell_count;
    text_add(text_clear(&writer->step), writer->base->attributes[subject->attribute].slot);
    for (uint32_t cell = 0; cell < cells; cell++)
        if (cell + 1 == cells ||
            step_after(subject, steps, cell + 1) != step_after(subject, steps, cell))
            text_format(&writer->step, "  %u %u", cell + 1, step_after(subject, steps, cell));
}

// Its number, from 1; or 0, which leads out of the tree.
static uint32_t add_step(TreeWriter *writer, Replies replies, CaseSet set) {
    TreeSearch *search = writer->search;
    if (!set.count || writer->numbers.count > MAX_TREE_STEPS)
        return 0;
    if (is_settled(search, set)) {
        if (!phrase_stop(writer, replies, set))
            return 0;
    } else {
        const uint32_t s = find_solution(&search->solutions, &replies)->subject;
        if (s == NO_INDEX)
            return 0;
        const Subject *subject = &search->space->subjects.items[s];
        uint32_t steps[NO_REPLY] = {0};
        for (uint32_t reply = 0; reply < reply_count(subject); reply++) {
            replies.of[s] = (uint8_t)reply;
            steps[reply] = add_step(writer, replies, with_reply(search, set, s, reply));
        }
        phrase_question(writer, subject, steps);
    }
    const size_t length = writer->step.length;
    uint32_t number = name_index_find(&writer->numbers, text_string(&writer->step), length);
    if (number != NO_INDEX)
        return number;
    number = writer->numbers.count + 1;
    const char *text = pool_string(&search->space->pool, text_string(&writer->step), length);
    if (text && name_index_add(&writer->numbers, &search->space->pool, text, length, number))
        text_format(&writer->lines, "      (case %u then (create$ %s))\n", number, text);
    return number;
}

static void write_tree(TreeSearch *search, ClipsBase *base, Replies none, CaseSet all) {
    TreeWriter writer = {.search = search, .base = base};
    const uint32_t first = add_step(&writer, none, all);
    if (writer.numbers.count <= MAX_TREE_STEPS) {
        text_add(form_field(&base->form, "@steps@"), text_string(&writer.lines));
        text_add_count(form_field(&base->form, "@first_step@"), first);
        form_flag(&base->form, "@assumes@", writer.assumes);
    }
    base->pool->failed |= writer.step.failed || writer.lines.failed;
    text_free(&writer.step);
    text_free(&writer.lines);
}

void clips_fill_tree(ClipsBase *base) {
    CaseSpace space;
    TreeSearch search = {&space, .tie_cost = INFINITY,
                         .effort = base->system->questions.count ? EFFORT_WITH_QUESTIONS : EFFORT};
    case_space_build(&space, base, search.effort);
    const uint32_t count = space.cases.count;
    uint32_t *items = POOL_NEW(&space.pool, uint32_t, (size_t)count * (space.subjects.count + 2));
    if (count && !space.pool.failed) {
        for (uint32_t i = 0; i < count; i++)
            items[i] = i;
        LIST_FOR_EACH (const Subject, subject, &space.subjects)
            search.tie_cost = fmin(search.tie_cost, subject->cost * SHARE_FOR_TIES);
        Replies none;
        memset(&none, NO_REPLY, sizeof none);
        const CaseSet all = {items, count, items + count};
        if (search_widely(&search, none, all))
            write_tree(&search, base, none, all);
    }
    base->pool->failed |= space.pool.failed;
    pool_free(&search.solutions.pool);
    case_space_free(&space);
}
