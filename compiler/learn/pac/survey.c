#include "compiler/learn/pac/survey.h"

#include "compiler/problem/descriptors.h"
#include "support/random.h"

enum {
    SAMPLE_CELLS = 1 << 20, // the cuts come from a uniform sample of at most so many cells
    SAMPLE_ROWS = 4096,     // ... and rows
};

typedef struct Surveyor {
    PacTask *task;
    LIST(NumberRange) ranges;
    Examples sample;
    uint32_t sample_rows;
    Random random;
} Surveyor;

static bool survey_row(void *context, const Datum *row, Location where) {
    (void)where;
    Surveyor *surveyor = context;
    PacTask *task = surveyor->task;
    LIST_FOR_EACH (NumberRange, range, &surveyor->ranges)
        if (datum_is_known(row[range->attribute])) {
            range->least = fmin(range->least, row[range->attribute].number);
            range->greatest = fmax(range->greatest, row[range->attribute].number);
        }
    // Reservoir sampling.
    if (surveyor->sample.count < surveyor->sample_rows)
        return examples_add(&surveyor->sample, row, NULL, NOWHERE) ||
               report_out_of_memory(task->diagnostics);
    const uint64_t slot = random_bits(&surveyor->random) % task->positives;
    if (slot < surveyor->sample_rows)
        LIST_FOR_EACH (const NumberRange, range, &surveyor->ranges)
            examples_set(&surveyor->sample, (uint32_t)slot, range->attribute,
                         row[range->attribute]);
    return true;
}

static bool conclude(const Surveyor *surveyor, NumberSurvey *survey) {
    PacTask *task = surveyor->task;
    if (!descriptors_choose_cuts(task->system, &surveyor->sample))
        return false;
    LIST_FOR_EACH (const NumberRange, range, &surveyor->ranges)
        if (range->least <= range->greatest) {
            // Two numbers place a cut, and two a range.
            survey->thresholds += 2 * attribute_at(task->system, range->attribute)->cuts.count + 2;
            LIST_PUSH(&task->pool, &survey->ranges, *range);
        }
    return !task->pool.failed;
}

bool survey_numbers(PacTask *task, NumberSurvey *survey) {
    const RuleSystem *system = task->system;
    Surveyor surveyor = {.task = task};
    for (uint32_t a = 0; a < system->attributes.count; a++)
        if (task->describes[a] && attribute_lacks_cuts(attribute_at(system, a)) &&
            !LIST_PUSH(&task->pool, &surveyor.ranges, (NumberRange){a, INFINITY, -INFINITY}))
            return report_out_of_memory(task->diagnostics);
    if (!surveyor.ranges.count)
        return true;
    surveyor.sample_rows =
        (uint32_t)fmin(SAMPLE_ROWS, (double)SAMPLE_CELLS / system->attributes.count);
    const bool ok =
        (examples_widen(&surveyor.sample, system) || report_out_of_memory(task->diagnostics)) &&
        pac_task_visit(task, SIDE_POSITIVE, survey_row, &surveyor) &&
        (conclude(&surveyor, survey) || report_out_of_memory(task->diagnostics));
    examples_free(&surveyor.sample);
    return ok;
}
