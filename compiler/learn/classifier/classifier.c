// For each goal in turn, evidence rules or a list, to classify what the axioms and
// the rules so far leave open.
#include "compiler/learn/classifier/classifier.h"

#include "compiler/learn/classifier/data/numeric.h"
#include "compiler/learn/classifier/train/train.h"
#include "compiler/learn/classifier/wording/wording.h"
#include "compiler/problem/cover.h"
#include "support/limits.h"

static bool is_named_goal(const Problem *problem, uint32_t goal, Diagnostics *diagnostics) {
    const Attribute *attribute = attribute_at(&problem->system, goal);
    return attribute->kind != ATTRIBUTE_NUMBER ||
           report_error(diagnostics, attribute->where,
                        "the goal '%s' is a number, and rules conclude on classes; put its values "
                        "into a few named ranges",
                        attribute->name);
}

// Rules of one goal combine in one way, so those that it has must be of the kind to be learned.
static bool choose_form(const Options *options, RuleSystem *result, uint32_t index,
                        Diagnostics *diagnostics) {
    Attribute *goal = &result->attributes.items[index];
    const bool is_list = options->method == METHOD_LIST;
    if (is_list && options->points)
        return report_error(diagnostics, NOWHERE,
                            "a list has no points; choose --method list or --points");
    LIST_FOR_EACH (const Rule, rule, &result->rules)
        if (!rule_chains(rule) && rule->conclusions->attribute == index &&
            (options->points || rule->points || goal->is_list != is_list))
            return report_error(
                diagnostics, rule->where,
                "%s cannot be added to '%s', which %s; remove such rules to learn '%s' afresh",
                is_list           ? "a list"
                : options->points ? "points"
                                  : "certainties",
                rule->name,
                goal->is_list  ? "is in a list"
                : rule->points ? "has points"
                               : "has a certainty",
                goal->name);
    goal->is_list = is_list;
    goal->calibrated = !is_list;
    goal->odds_per_point = 0;
    return true;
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
        for (uint32_t j = 0; j < rules[i].premise_count; j++)
            conditions += operator_has_set(rules[i].premise[j].op) ? rules[i].premise[j].value : 1;
    if (task->unlabelled)
        report_summary(diagnostics, "left out %u example%s with no value for '%s'",
                       task->unlabelled, plural(task->unlabelled), goal);
    if (task->decided)
        report_summary(diagnostics, "%s already decide '%s' in %u example%s",
                       attribute_at(task->system, task->goal)->is_list ? "the given rules"
                                                                       : "axioms and exact rules",
                       goal, task->decided, plural(task->decided));
    if (data->row_count < data->example_count)
        report_summary(diagnostics,
                       "searched a sample of %u examples, with rare classes kept whole",
                       data->row_count);
    LIST_FOR_EACH (const Feature, feature, &data->features)
        if (feature->kind == FEATURE_NAMES && feature->values[1] == NO_INDEX)
            report_summary(
                diagnostics, "'%s' has too many values, so rules can name only the %u commonest",
                attribute_at(task->system, feature->attribute)->name, feature->level_count - 2);
    report_summary(diagnostics, "learned %u rule%s with %u condition%s for '%s' from %u example%s",
                   count, plural(count), conditions, plural(conditions), goal, data->example_count,
                   plural(data->example_count));
}

static bool add_rules(const Problem *problem, RuleSystem *result, Dataset *data,
                      uint32_t max_rules) {
    Attribute *goal = &result->attributes.items[data->task->goal];
    Model model = {0};
    DecisionList list = {0};
    RuleList rules = {0};
    const bool done =
        dataset_add_features(data) && dataset_scale_masses(data) &&
        (goal->is_list
             ? train_list(&list, data, max_rules) && list_to_rules(&list, &data->pool, &rules)
             : train_model(&model, data, max_rules) &&
                   model_to_rules(&model, max_rules, &data->pool, &rules)) &&
        count_covers(problem, rules.items, rules.count);
    goal->odds_per_point = model.odds_per_point;
    pool_free(&list.pool);
    for (uint32_t i = 0; done && i < rules.count; i++)
        system_add_rule(result, &rules.items[i]);
    model_free(&model);
    return done && !result->pool.failed;
}

static bool learn_goal(const Problem *problem, RuleSystem *result, uint32_t goal,
                       uint32_t max_rules, Diagnostics *diagnostics) {
    const uint32_t first = result->rules.count;
    Task task;
    Dataset data = {0};
    bool done = (task_prepare(&task, problem, result, goal) && dataset_choose_rows(&data, &task)) ||
                report_out_of_memory(diagnostics);
    data.watch = diagnostics->watch;
    done = done && can_learn(&data, diagnostics);
    if (done && data.row_count && max_rules)
        done = add_rules(problem, result, &data, max_rules) || report_out_of_memory(diagnostics);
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
        if (!is_named_goal(problem, *goal, diagnostics) ||
            !choose_form(&problem->options, result, *goal, diagnostics))
            return false;
    if (problem->options.max_rules && problem->options.max_rules < system->goals.count)
        report_warning(diagnostics, NOWHERE,
                       "--max-rules %u leaves some of the %u goals with no rule, and so no answer",
                       problem->options.max_rules, system->goals.count);
    // Nothing is promised of the rules that an expert wrote.
    result->claims = has_rules(system) ? 0 : CLAIM_ACYCLIC | CLAIM_MINIMAL;
    const char *size = option_text(&problem->options, option_named("size"), &result->pool);
    return size && system_state(result, "size", size) ? learn_goals(problem, result, diagnostics)
                                                      : report_out_of_memory(diagnostics);
}
