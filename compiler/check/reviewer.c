#include "compiler/check/reviewer.h"

#include "runtime/phrase.h"

enum { RULES_NAMED = 6, BASE_WORK = 100000000, WORK_PER_RULE = 10000 };

Text *finding_begin(Reviewer *reviewer, FindingKind kind) {
    Survey *survey = &reviewer->review->surveys[kind];
    survey->count++;
    return survey->listed.count < reviewer->list_limit ? text_clear(&reviewer->text) : NULL;
}

void finding_end(Reviewer *reviewer, FindingKind kind, uint32_t rule, uint32_t example) {
    Pool *pool = reviewer->pool;
    const char *text = pool_string(pool, text_string(&reviewer->text), reviewer->text.length);
    Finding finding = {text, rule, example, .rules = {0}};
    if (rule != NO_INDEX)
        bits_add(reviewer->named, rule);
    BITS_FOR_EACH (named, reviewer->named, bits_words(reviewer->system->rules.count)) {
        (void)LIST_PUSH(pool, &finding.rules, named);
        bits_remove(reviewer->named, named);
    }
    if (text)
        LIST_PUSH(pool, &reviewer->review->surveys[kind].listed, finding);
}

void survey_limit(Reviewer *reviewer, FindingKind kind, SearchExtent extent, const char *remark) {
    reviewer->review->surveys[kind].extent = extent;
    reviewer->review->surveys[kind].remark = remark;
}

uint64_t work_allowed(const Reviewer *reviewer, uint64_t work) {
    return work * reviewer->problem->options.effort;
}

uint64_t logic_work_allowed(const Reviewer *reviewer) {
    return work_allowed(reviewer,
                        BASE_WORK + (uint64_t)WORK_PER_RULE * reviewer->system->rules.count);
}

bool method_is(const RuleSystem *system, const char *method) {
    const char *value = system_setting(system, "method");
    return value && !strcmp(value, method);
}

bool method_is_pac(const RuleSystem *system) {
    return method_is(system, "kcnf") || method_is(system, "dnf");
}

bool datum_within(const Attribute *attribute, Datum part, Datum whole) {
    if (attribute->kind == ATTRIBUTE_NUMBER)
        return part.number == whole.number;
    const Value *inner = &attribute->values.items[part.value];
    const Value *outer = &attribute->values.items[whole.value];
    return outer->first_leaf <= inner->first_leaf && inner->last_leaf <= outer->last_leaf;
}

bool may_drop(const RuleSystem *system, const Rule *rule, uint32_t condition) {
    if (rule->premise_count == 1 ||
        attribute_at(system, rule->premise[condition].attribute)->modifier)
        return true;
    for (uint32_t i = 0; i < rule->premise_count; i++)
        if (i != condition && !attribute_at(system, rule->premise[i].attribute)->modifier)
            return true;
    return false;
}

bool is_constraint(const Rule *rule) {
    return rule_is_axiom(rule) || !rule->conclusion_count;
}

bool any_rule(const RuleSystem *system, RuleFilter *wanted) {
    LIST_FOR_EACH (const Rule, rule, &system->rules)
        if (wanted(rule))
            return true;
    return false;
}

void word_rule(const Reviewer *reviewer, Text *text, uint32_t rule) {
    bits_add(reviewer->named, rule);
    phrase_name(text, reviewer->system->rules.items[rule].name);
}

void word_rules(const Reviewer *reviewer, Text *text, const IndexList *rules) {
    LIST_FOR_EACH (const uint32_t, rule, rules)
        bits_add(reviewer->named, *rule);
    const uint32_t named = rules->count > RULES_NAMED ? RULES_NAMED - 1 : rules->count;
    for (uint32_t i = 0; i < named; i++) {
        text_add(text, !i ? "" : i + 1 == rules->count ? " and " : ", ");
        word_rule(reviewer, text, rules->items[rules->count - 1 - i]);
    }
    if (named < rules->count)
        text_format(text, " and %u more", rules->count - named);
}

void word_example(const Reviewer *reviewer, Text *text, uint32_t row) {
    const char *name = examples_name(reviewer->examples, row);
    const Location where = examples_location(reviewer->examples, row);
    if (name)
        phrase_name(text, name);
    else if (where.file)
        text_format(text, "%s:%u", where.file, where.line);
    else
        text_format(text, "example %u", row + 1);
}

void word_likeness(const Reviewer *reviewer, Text *text, uint32_t row, uint32_t twin) {
    const uint32_t uncut = lookalikes_uncut(&reviewer->lookalikes, row, twin);
    if (uncut == NO_INDEX) {
        text_add(text, " are described alike; add an attribute that tells them apart");
        return;
    }
    const Attribute *attribute = attribute_at(reviewer->system, uncut);
    const double one = examples_datum(reviewer->examples, row, uncut).number;
    const double other = examples_datum(reviewer->examples, twin, uncut).number;
    text_add(text, " fall between the same cuts; add one, such as on ");
    phrase_name(text, attribute->name);
    text_format(text, " between %s and %s", attribute_number_text(attribute, fmin(one, other)).text,
                attribute_number_text(attribute, fmax(one, other)).text);
}
