// Each attribute's effect on a goal, as partial dependence: some examples are run again with the
// attribute set to each of its levels, and the probabilities are averaged. A level is a set of
// values that no condition tells apart, so the labels come from the rules and never from the rows.
#include "backends/common/partition.h"
#include "backends/html/content.h"
#include "runtime/engine.h"
#include "runtime/phrase.h"

#include <stdlib.h>

enum {
    MAX_GOALS = 3,
    MAX_LEVELS = 12,  // the commonest of each attribute
    MAX_NAMES = 6,    // in a level's label
    MOST_ROWS = 1000, // averages of more would look the same
    FEWEST_ROWS = 25, // with work for fewer, nothing is measured
    WORK = 300000000, // for a goal: runs of the engine, times the size of the system
};

typedef struct EffectLevel {
    IndexList cells; // of the plan, ascending; none for "unknown"
    Datum datum;     // one value within it
    uint32_t rows;   // the examples that have it
    double *shares;  // by class: the weighted sum over the rows that were run
} EffectLevel;

typedef struct Effect {
    uint32_t attribute;
    LIST(EffectLevel) levels;
    uint32_t rows, omitted; // the examples in those levels, and the levels left out
    double reach;           // the weighted sum of how far the probabilities move
} Effect;

typedef struct Study {
    Content *content;
    const Plan *plan;
    Engine *engine;
    bool *hidden; // for each attribute, whether it is an answer
    LIST(Effect) effects;
    uint64_t run_count; // of the engine, for each row
} Study;

static int compare_by_rows(const void *left, const void *right) {
    const EffectLevel *a = left, *b = right;
    const uint32_t first = a->cells.count ? a->cells.items[0] : NO_INDEX;
    const uint32_t second = b->cells.count ? b->cells.items[0] : NO_INDEX;
    return a->rows != b->rows ? compare_indexes(&b->rows, &a->rows)
                              : compare_indexes(&first, &second);
}

static int compare_by_cell(const void *left, const void *right) {
    const EffectLevel *a = left, *b = right;
    return a->cells.count && b->cells.count ? compare_indexes(a->cells.items, b->cells.items)
                                            : !a->cells.count - !b->cells.count;
}

static void keep_commonest_levels(Effect *effect) {
    if (effect->levels.count > MAX_LEVELS) {
        qsort(effect->levels.items, effect->levels.count, sizeof(EffectLevel), compare_by_rows);
        effect->omitted = effect->levels.count - MAX_LEVELS;
        effect->levels.count = MAX_LEVELS;
        qsort(effect->levels.items, MAX_LEVELS, sizeof(EffectLevel), compare_by_cell);
    }
    LIST_FOR_EACH (const EffectLevel, level, &effect->levels)
        effect->rows += level->rows;
}

static bool add_effect(Study *study, uint32_t index) {
    Pool *pool = &study->content->pool;
    const Attribute *attribute = attribute_at(study->content->system, index);
    const PlanAttribute *planned = &study->plan->attributes[index];
    Partition partition;
    Effect effect = {.attribute = index};
    if (!partition_build(&partition, study->plan, index, true, pool))
        return false;
    LIST_FOR_EACH (const CellClass, alike, &partition.classes)
        (void)LIST_PUSH(pool, &effect.levels, (EffectLevel){alike->cells, .datum = alike->datum});
    EffectLevel unknown = {.datum = UNKNOWN_DATUM};
    for (uint32_t row = 0; !pool->failed && row < study->content->examples->count; row++) {
        const Datum datum = examples_datum(study->content->examples, row, index);
        const uint32_t cell = attribute->kind == ATTRIBUTE_NUMBER
                                  ? plan_cell_of_number(planned, datum.number)
                                  : datum.value;
        if (!datum_is_known(datum))
            unknown.rows++;
        else if (cell < planned->cell_count && partition.class_of_cell[cell] < effect.levels.count)
            effect.levels.items[partition.class_of_cell[cell]].rows++;
    }
    if (pool->failed || (unknown.rows && !LIST_PUSH(pool, &effect.levels, unknown)))
        return false;
    keep_commonest_levels(&effect);
    study->run_count += effect.levels.count;
    return LIST_PUSH(pool, &study->effects, effect);
}

// A goal without probabilities gives all to its answer. The last class is "no answer".
static void run_case(const Study *study, const Datum *row, uint32_t goal, double *shares) {
    const Attribute *attribute = attribute_at(study->content->system, goal);
    const Answer *answer = &engine_run(study->engine, row)->answers[goal];
    const uint32_t leaves = attribute->leaf_count;
    memset(shares, 0, (leaves + 1) * sizeof *shares);
    if (answer->probabilities && !answer->conflict)
        memcpy(shares, answer->probabilities, leaves * sizeof *shares);
    else
        shares[answer->datum.value < leaves ? answer->datum.value : leaves] = 1;
}

// The sums for one goal.
typedef struct Dependence {
    uint32_t goal, classes;
    Datum *row;
    double *actual, *supposed; // one row's shares, by class
    double *usual, weight;     // the sums of `actual`, and of the weights
} Dependence;

static void study_row(const Study *study, Dependence *dependence, uint32_t example) {
    const Content *content = study->content;
    const double weight = examples_weight(content->examples, example);
    Datum *row = dependence->row;
    examples_row(content->examples, example, row);
    for (uint32_t i = 0; i < content->system->attributes.count; i++)
        row[i] = study->hidden[i] ? UNKNOWN_DATUM : row[i];
    run_case(study, row, dependence->goal, dependence->actual);
    dependence->weight += weight;
    for (uint32_t c = 0; c < dependence->classes; c++)
        dependence->usual[c] += weight * dependence->actual[c];
    LIST_FOR_EACH (Effect, effect, &study->effects) {
        const Datum own = row[effect->attribute];
        LIST_FOR_EACH (const EffectLevel, level, &effect->levels) {
            row[effect->attribute] = level->datum;
            run_case(study, row, dependence->goal, dependence->supposed);
            double distance = 0;
            for (uint32_t c = 0; c < dependence->classes; c++) {
                level->shares[c] += weight * dependence->supposed[c];
                distance += fabs(dependence->supposed[c] - dependence->actual[c]) / 2;
            }
            effect->reach += level->rows ? weight * distance * level->rows / effect->rows : 0;
        }
        row[effect->attribute] = own;
    }
}

static void word_interval(Text *text, const Attribute *attribute, const NumberList *points,
                          uint32_t first, uint32_t last) {
    const bool has_low = first > 0, has_high = last < 2 * points->count;
    if (first == last && first % 2) {
        text_add(text, attribute_number_text(attribute, points->items[first / 2]).text);
        return;
    }
    if (has_low)
        text_format(text, "%s %s%s", first % 2 ? "from" : "over",
                    attribute_number_text(attribute, points->items[(first - 1) / 2]).text,
                    has_high ? ", " : "");
    if (has_high)
        text_format(text, "%s %s", last % 2 ? "up to" : "under",
                    attribute_number_text(attribute, points->items[last / 2]).text);
    text_add(text, has_low || has_high ? "" : "known");
}

static json_t *level_name(const Study *study, uint32_t index, const IndexList *cells) {
    const Attribute *attribute = attribute_at(study->content->system, index);
    Text *text = &study->content->text;
    if (!cells->count)
        return json_null();
    if (attribute->kind == ATTRIBUTE_NUMBER) {
        word_interval(text, attribute, &study->plan->attributes[index].points, cells->items[0],
                      cells->items[cells->count - 1]);
        return take_text(study->content);
    }
    for (uint32_t i = 0; i < cells->count && i < MAX_NAMES; i++) {
        text_add(text, i ? ", " : "");
        if (cells->items[i] == attribute_listed_count(attribute))
            text_add(text, "any other");
        else
            phrase_name(text, attribute->values.items[cells->items[i]].name);
    }
    if (cells->count > MAX_NAMES)
        text_format(text, " and %u more", cells->count - MAX_NAMES);
    return take_text(study->content);
}

static uint32_t class_that_gains_most(const Dependence *dependence, const EffectLevel *level) {
    uint32_t best = 0;
    for (uint32_t c = 1; c + 1 < dependence->classes; c++)
        if (level->shares[c] - dependence->usual[c] > level->shares[best] - dependence->usual[best])
            best = c;
    return best;
}

static json_t *effect_json(const Study *study, const Dependence *dependence, const Effect *effect,
                           uint32_t positive) {
    const double weight = dependence->weight > 0 ? dependence->weight : 1;
    json_t *levels = json_array();
    LIST_FOR_EACH (const EffectLevel, level, &effect->levels) {
        const uint32_t c =
            positive == NO_INDEX ? class_that_gains_most(dependence, level) : positive;
        levels = json_push(levels, json_pack("[o, i, i, f, f]",
                                             level_name(study, effect->attribute, &level->cells),
                                             (int)level->rows, (int)c, level->shares[c] / weight,
                                             dependence->usual[c] / weight));
    }
    return json_pack("{s:i, s:f, s:o, s:i}", "attribute", (int)effect->attribute, "reach",
                     effect->reach / weight, "levels", levels, "omitted", (int)effect->omitted);
}

static json_t *goal_json(const Study *study, uint32_t goal, uint32_t rows) {
    Content *content = study->content;
    Pool *pool = &content->pool;
    const uint32_t classes = attribute_at(content->system, goal)->leaf_count + 1;
    Dependence dependence = {goal,
                             classes,
                             POOL_NEW(pool, Datum, content->system->attributes.count),
                             POOL_NEW(pool, double, classes),
                             POOL_NEW(pool, double, classes),
                             .usual = POOL_NEW(pool, double, classes)};
    LIST_FOR_EACH (Effect, effect, &study->effects) {
        effect->reach = 0;
        LIST_FOR_EACH (EffectLevel, level, &effect->levels)
            level->shares = POOL_NEW(pool, double, classes);
    }
    if (pool->failed)
        return NULL;
    for (uint64_t i = 0; i < rows; i++)
        study_row(study, &dependence, (uint32_t)(i * content->examples->count / rows));
    const uint32_t positive = positive_class(content, goal);
    json_t *effects = json_array();
    LIST_FOR_EACH (const Effect, effect, &study->effects)
        effects = json_push(effects, effect_json(study, &dependence, effect, positive));
    return json_pack("{s:i, s:o, s:i, s:o}", "goal", (int)goal, "positive", json_index(positive),
                     "rows", (int)rows, "attributes", effects);
}

static uint32_t affordable_rows(const Study *study, uint32_t goal) {
    const RuleSystem *system = study->content->system;
    uint64_t size = system->attributes.count + attribute_at(system, goal)->leaf_count;
    LIST_FOR_EACH (const Rule, rule, &system->rules)
        size += rule->premise_count + 1;
    const uint64_t affordable = WORK / (size * study->run_count);
    const uint64_t count = study->content->examples->count;
    const uint64_t wanted = count < MOST_ROWS ? count : MOST_ROWS;
    return (uint32_t)(affordable >= wanted ? wanted : affordable >= FEWEST_ROWS ? affordable : 0);
}

// Parting the cells tries each test on each of them.
static bool has_too_many_tests(const Plan *plan) {
    uint64_t work = 0;
    for (uint32_t i = 0; i < plan->system->attributes.count; i++)
        work += (uint64_t)plan->attributes[i].tests.count * plan->attributes[i].cell_count;
    return work > WORK;
}

static json_t *study_goals(Study *study) {
    if (has_too_many_tests(study->plan))
        return json_array();
    const Content *content = study->content;
    LIST_FOR_EACH (const uint32_t, goal, &content->system->goals)
        study->hidden[*goal] = true;
    LIST_FOR_EACH (const Score, score, &content->review->scores)
        study->hidden[score->attribute] = true;
    for (uint32_t i = 0; i < content->system->attributes.count; i++)
        if (!study->hidden[i] && study->plan->attributes[i].readers.count && !add_effect(study, i))
            return NULL;
    json_t *goals = json_array();
    LIST_FOR_EACH (const Score, score, &content->review->scores) {
        const uint32_t rows = score->confusion ? affordable_rows(study, score->attribute) : 0;
        if (rows && study->effects.count && json_array_size(goals) < MAX_GOALS)
            goals = json_push(goals, goal_json(study, score->attribute, rows));
    }
    return goals;
}

json_t *effects_json(Content *content) {
    if (!content->examples || !content->review->scores.count)
        return json_array();
    Plan plan = {0};
    Study study = {content, &plan, plan_build(&plan, content->system) ? engine_new(&plan, 0) : NULL,
                   POOL_NEW(&content->pool, bool, content->system->attributes.count),
                   .run_count = 1};
    json_t *goals = study.engine && study.hidden ? study_goals(&study) : NULL;
    engine_free(study.engine);
    plan_free(&plan);
    return goals;
}
