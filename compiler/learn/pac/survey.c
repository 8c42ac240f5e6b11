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
    Lesson *lesson;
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
    Lesson *lesson = surveyor->lesson;
    if (surveyor->sample.count < surveyor->sample_rows)
        return examples_add(&surveyor->sample, row, NULL, NOWHERE) ||
               report_out_of_memory(lesson->diagnostics);
    const uint64_t slot = random_bits(&surveyor->random) % lesson->positives;
    if (slot < surveyor->sample_rows)
        LIST_FOR_EACH (const Tally, tally, &surveyor->tallies)
            examples_set(&surveyor->sample, (uint32_t)slot, tally->range.attribute,
                         row[tally->range.attribute]);
    return true;
}

static bool tally_row(void *context, const Datum *row, Location where) {
    (void)where;
    Surveyor *surveyor = context;
    const Lesson *lesson = surveyor->lesson;
    const bool positive = lesson->goal == NO_INDEX || row[lesson->goal].value == lesson->value;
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
    Lesson *lesson = surveyor->lesson;
    if (!descriptors_choose_cuts(lesson->system, &surveyor->sample))
        return false;
    LIST_FOR_EACH (const Tally, tally, &surveyor->tallies) {
        Attribute *attribute = &lesson->system->attributes.items[tally->range.attribute];
        if (is_identifier(attribute, tally)) {
            lesson->describes[tally->range.attribute] = false;
            attribute->cuts.count = 0;
            report_summary(lesson->diagnostics, "Left out '%s', which only identifies the rows.",
                           attribute->name);
        } else if (attribute->kind == ATTRIBUTE_NUMBER &&
                   tally->range.least <= tally->range.greatest) {
            // Two numbers place a cut, and two a range.
            survey->thresholds += 2 * attribute->cuts.count + 2;
            LIST_PUSH(&lesson->pool, &survey->ranges, tally->range);
        }
    }
    return !lesson->pool.failed;
}

bool survey_examples(Lesson *lesson, Survey *survey) {
    const RuleSystem *system = lesson->system;
    Surveyor surveyor = {.lesson = lesson};
    for (uint32_t a = 0; a < system->attributes.count; a++)
        if (lesson->describes[a] && needs_survey(attribute_at(system, a)) &&
            !LIST_PUSH(&lesson->pool, &surveyor.tallies,
                       (Tally){.range = {a, INFINITY, -INFINITY}}))
            return report_out_of_memory(lesson->diagnostics);
    if (!surveyor.tallies.count)
        return true;
    surveyor.sample_rows =
        (uint32_t)fmin(SAMPLE_ROWS, (double)SAMPLE_CELLS / system->attributes.count);
    const bool ok =
        (examples_widen(&surveyor.sample, system) || report_out_of_memory(lesson->diagnostics)) &&
        lesson_visit(lesson, SIDE_POSITIVE | SIDE_NEGATIVE, tally_row, &surveyor) &&
        (conclude(&surveyor, survey) || report_out_of_memory(lesson->diagnostics));
    examples_free(&surveyor.sample);
    return ok;
}
