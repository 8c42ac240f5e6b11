// The approximate learner: for each goal in turn, evidence rules that classify what the axioms and
// the rules so far leave open.
#include "compiler/learn/classifier/classifier.h"

#include "compiler/learn/classifier/train.h"
#include "compiler/learn/classifier/wording.h"
#include "compiler/problem/cover.h"
#include "support/limits.h"

// See Tuning. The prices are those for 1,000 rows, per nat that it takes to name a descriptor.
typedef struct SizeSetting {
    double price, opening_price, noise_price, ridge, spare_margin;
    uint32_t patience, most_rows;
} SizeSetting;

static const SizeSetting size_settings[] = {
    [SIZE_SMALL] = {0.19, 0.16, 0.4, 0.4, 0.3, 2, 1 << 17},
    [SIZE_MEDIUM] = {0.05, 0.05, 0.4, 0.5, 1, 2, 1 << 18},
    [SIZE_LARGE] = {0.004, 0.03, 0.2, 0.9, 4, 4, 1 << 19},
};

static Tuning choose_tuning(const Dataset *data, uint32_t max_rules) {
    const Options *options = data->task->options;
    const SizeSetting *size = &size_settings[options->size];
    const double thousands = data->row_count / 1000.0;
    // Picking among more descriptors finds more by chance; more rows call for a plainer summary.
    const double unit = dataset_choice(data) * steady_exp(0.2 * steady_log(thousands)) *
                        sqrt(fmax(1, thousands / 50));
    // With very many features, chance can fit every row, and then no error shows the noise.
    const double hidden = 0.6 * size->noise_price * (1 - sqrt(64 / fmax(64, data->features.count)));
    // On a small table, further tries cost next to nothing.
    const double cells = (double)data->row_count * data->features.count + 1;
    return (Tuning){.price = unit * (size->price + hidden),
                    .opening_price = unit * (size->opening_price + hidden),
                    .noise_price = unit * size->noise_price,
                    .ridge = size->ridge,
                    .spare_margin = size->spare_margin,
                    .grain = unit * size->opening_price / 7 * fmin(1, thousands / 4),
                    .max_terms =
                        options->max_premise ? smaller(options->max_premise, MAX_TERMS) : MAX_TERMS,
                    .max_rules = max_rules,
                    .thorough = cells < 40000,
                    .patience = size->patience + (uint32_t)fmin(6, 40000 / cells)};
}

static bool is_named_goal(const Problem *problem, uint32_t goal, Diagnostics *diagnostics) {
    const Attribute *attribute = attribute_at(&problem->system, goal);
    return attribute->kind != ATTRIBUTE_NUMBER ||
           report_error(diagnostics, attribute->where,
                        "the goal '%s' is a number, and rules conclude on classes; put its values "
                        "into a few named ranges",
                        attribute->name);
}

static bool can_learn(const Dataset *data, Diagnostics *diagnostics) {
    const Task *task = data->task;
    const Attribute *goal = attribute_at(task->system, task->goal);
    if (task->unlabelled == task->example_count)
        return report_error(diagnostics, goal->where, "no example has a value for the goal '%s'",
                            goal->name);
    if (data->classes.count > MAX_CLASSES)
        return report_error(diagnostics, goal->where,
                            "the goal '%s' has %u classes; the limit is %d", goal->name,
                            data->classes.count, MAX_CLASSES);
    return true;
}

static void summarise(const Dataset *data, const Rule *rules, uint32_t count,
                      Diagnostics *diagnostics) {
    const Task *task = data->task;
    const char *goal = attribute_at(task->system, task->goal)->name;
    uint32_t conditions = 0;
    for (uint32_t i = 0; i < count; i++)
        conditions += rules[i].premise_count;
    if (task->unlabelled)
        report_summary(diagnostics, "left out %u example%s with no value for '%s'",
                       task->unlabelled, plural(task->unlabelled), goal);
    if (task->decided)
        report_summary(diagnostics, "axioms and exact rules already decide '%s' in %u example%s",
                       goal, task->decided, plural(task->decided));
    if (data->row_count < data->example_count)
        report_summary(diagnostics,
                       "searched a sample of %u examples, with rare classes kept whole",
                       data->row_count);
    report_summary(diagnostics, "learned %u rule%s with %u condition%s for '%s' from %u example%s",
                   count, plural(count), conditions, plural(conditions), goal, data->example_count,
                   plural(data->example_count));
}

// The search held to these on its own rows; the rule's counts are what a reader will check.
static bool meets_controls(const Dataset *data, const Rule *rule) {
    const Options *options = data->task->options;
    const Class *class = data->classes.items;
    while (class->value != rule->conclusions->value)
        class += 1;
    return !rule->premise_count ||
           (rule->covers >= options->min_support &&
            rule->correct >= class_share_floor(options->class_share, class->examples));
}

static bool add_rules(const Problem *problem, RuleSystem *result, Dataset *data, uint32_t max_rules,
                      Diagnostics *diagnostics) {
    if (!dataset_add_features(data) || !dataset_add_panels(data))
        return false;
    const Tuning tuning = choose_tuning(data, max_rules);
    Model model;
    RuleList rules = {0};
    const bool done = train_within_cap(&model, data, &tuning, diagnostics) &&
                      model_to_rules(&model, &model.pool, &rules) &&
                      count_covers(problem, rules.items, rules.count);
    for (uint32_t i = 0; done && i < rules.count; i++)
        if (meets_controls(data, &rules.items[i]))
            system_add_rule(result, &rules.items[i]);
    pool_free(&model.pool);
    return done && !result->pool.failed;
}

static bool learn_goal(const Problem *problem, RuleSystem *result, uint32_t goal,
                       uint32_t max_rules, Diagnostics *diagnostics) {
    const uint32_t first = result->rules.count;
    Task task;
    Dataset data = {0};
    bool done =
        (task_prepare(&task, problem, result, goal) &&
         dataset_choose_rows(&data, &task, size_settings[problem->options.size].most_rows)) ||
        report_out_of_memory(diagnostics);
    done = done && can_learn(&data, diagnostics);
    if (done && data.row_count && max_rules)
        done = add_rules(problem, result, &data, max_rules, diagnostics) ||
               report_out_of_memory(diagnostics);
    if (done)
        summarise(&data, result->rules.items + first, result->rules.count - first, diagnostics);
    pool_free(&data.pool);
    pool_free(&task.pool);
    return done;
}

// Earlier layers come first, since later goals are learned from their predictions.
static bool learn_goals(const Problem *problem, RuleSystem *system, Diagnostics *diagnostics) {
    const uint32_t cap = problem->options.max_rules ? problem->options.max_rules : MAX_RULES;
    const uint32_t last_rule = smaller(system->rules.count + cap, MAX_RULES);
    uint32_t goals_left = system->goals.count;
    for (uint32_t layer = 0; layer <= system->layer_count; layer++) {
        LIST_FOR_EACH (const uint32_t, goal, &system->goals) {
            if (!goals_left || attribute_at(system, *goal)->layer != layer)
                continue;
            const uint32_t share = (last_rule - system->rules.count + goals_left - 1) / goals_left;
            goals_left--;
            if (!learn_goal(problem, system, *goal, share, diagnostics))
                return false;
        }
    }
    return true;
}

static bool has_rules(const RuleSystem *system) {
    LIST_FOR_EACH (const Rule, rule, &system->rules)
        if (rule->kind != RULE_AXIOM)
            return true;
    return false;
}

bool learn_classifier(const Problem *problem, RuleSystem *result, Diagnostics *diagnostics) {
    const RuleSystem *system = &problem->system;
    if (!system->goals.count)
        return report_error(
            diagnostics, NOWHERE,
            "the approximate method needs a goal; name the attribute to predict with --goal");
    LIST_FOR_EACH (const uint32_t, goal, &system->goals)
        if (!is_named_goal(problem, *goal, diagnostics))
            return false;
    // Nothing is promised of the rules that an expert wrote.
    result->claims = has_rules(system) ? 0 : CLAIM_ACYCLIC | CLAIM_MINIMAL;
    const char *size = option_text(&problem->options, option_named("size"), &result->pool);
    return size && system_state(result, "size", size) ? learn_goals(problem, result, diagnostics)
                                                      : report_out_of_memory(diagnostics);
}
