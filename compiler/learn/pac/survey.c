#include "compiler/learn/pac/survey.h"

#include "compiler/problem/descriptors.h"
#include "support/random.h"

enum {
    SAMPLE_CELLS = 1 << 20, // the cuts come from a uniform sample of at most so many cells
    SAMPLE_ROWS = 4096,     // ... and rows
    MIN_IDENTIFIER_ROWS = 20,
};

typedef struct Tally {
    Range range;
    uint64_t known, steps; // steps: rows whose number is one more than the row before
    double last;
} Tally;

typedef struct Surveyor {
    PacTask *task;
    LIST(Tally) tallies;
    Examples sample;
    uint32_t sample_rows;
    Random random;
} Surveyor;

static bool needs_survey(const Attribute *attribute) {
    if (attribute->kind == ATTRIBUTE_NUMBER)
        return !attribute->cuts.count;
    return attribute->inferred && attribute->leaf_count >= MIN_IDENTIFIER_ROWS;
}

// Reservoir sampling.
static bool sample_row(Surveyor *surveyor, const Datum *row) {
    PacTask *task = surveyor->task;
    if (surveyor->sample.count < surveyor->sample_rows)
        return examples_add(&surveyor->sample, row, NULL, NOWHERE) ||
               report_out_of_memory(task->diagnostics);
    const uint64_t slot = random_bits(&surveyor->random) % task->positives;
    if (slot < surveyor->sample_rows)
        LIST_FOR_EACH (const Tally, tally, &surveyor->tallies)
            examples_set(&surveyor->sample, (uint32_t)slot, tally->range.attribute,
                         row[tally->range.attribute]);
    return true;
}

static bool tally_row(void *context, const Datum *row, Location where) {
    (void)where;
    Surveyor *surveyor = context;
    const PacTask *task = surveyor->task;
    const bool positive = task->goal == NO_INDEX || row[task->goal].value == task->value;
    LIST_FOR_EACH (Tally, tally, &surveyor->tallies) {
        const Datum datum = row[tally->range.attribute];
        if (!datum_is_known(datum))
            continue;
        tally->steps += tally->known++ && datum.number == tally->last + 1;
        tally->last = datum.number;
        if (positive) {
            tally->range.least = fmin(tally->range.least, datum.number);
            tally->range.greatest = fmax(tally->range.greatest, datum.number);
        }
    }
    return !positive || sample_row(surveyor, row);
}

static bool is_identifier(const Attribute *attribute, const Tally *tally) {
    if (!attribute->inferred || tally->known < MIN_IDENTIFIER_ROWS)
        return false;
    const uint64_t novel =
        attribute->kind == ATTRIBUTE_NUMBER ? tally->steps : attribute->leaf_count;
    return novel * 10 >= tally->known * 9;
}

static bool conclude(Surveyor *surveyor, Survey *survey) {
    PacTask *task = surveyor->task;
    if (!descriptors_choose_cuts(task->system, &surveyor->sample))
        return false;
    LIST_FOR_EACH (const Tally, tally, &surveyor->tallies) {
        Attribute *attribute = &task->system->attributes.items[tally->range.attribute];
        if (is_identifier(attribute, tally)) {
            task->describes[tally->range.attribute] = false;
            attribute->cuts.count = 0;
            report_summary(task->diagnostics, "Left out '%s', which only identifies the rows.",
                           attribute->name);
        } else if (attribute->kind == ATTRIBUTE_NUMBER &&
                   tally->range.least <= tally->range.greatest) {
            // Two numbers place a cut, and two a range.
            survey->thresholds += 2 * attribute->cuts.count + 2;
            LIST_PUSH(&task->pool, &survey->ranges, tally->range);
        }
    }
    return !task->pool.failed;
}

bool survey_examples(PacTask *task, Survey *survey) {
    const RuleSystem *system = task->system;
    Surveyor surveyor = {.task = task};
    for (uint32_t a = 0; a < system->attributes.count; a++)
        if (task->describes[a] && needs_survey(attribute_at(system, a)) &&
            !LIST_PUSH(&task->pool, &surveyor.tallies, (Tally){.range = {a, INFINITY, -INFINITY}}))
            return report_out_of_memory(task->diagnostics);
    if (!surveyor.tallies.count)
        return true;
    surveyor.sample_rows =
        (uint32_t)fmin(SAMPLE_ROWS, (double)SAMPLE_CELLS / system->attributes.count);
    const bool ok =
        (examples_widen(&surveyor.sample, system) || report_out_of_memory(task->diagnostics)) &&
        pac_task_visit(task, SIDE_POSITIVE | SIDE_NEGATIVE, tally_row, &surveyor) &&
        (conclude(&surveyor, survey) || report_out_of_memory(task->diagnostics));
    examples_free(&surveyor.sample);
    return ok;
}
