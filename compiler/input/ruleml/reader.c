#include "compiler/input/ruleml/reader.h"

#include "compiler/input/language/description.h"
#include "compiler/input/ruleml/translator.h"

// Reads the statements, and lists the formulas.
static void read_block(Translator *translator, const XmlElement *block) {
    (void)read_meta(translator, block, NULL);
    for (XmlElement *inner = block->first; inner; inner = inner->next)
        if (inner->tag == TAG_BLOCK || inner->tag == TAG_FORALL || inner->tag == TAG_AND)
            read_block(translator, inner);
        else if (inner->tag != TAG_VAR)
            (void)LIST_PUSH(&translator->tree.pool, &translator->formulas, inner);
}

static bool translate(Translator *translator, const XmlElement *root) {
    SyntaxTree *tree = &translator->tree;
    // A set of values of a many-valued relation makes several rules, so then all is read anew.
    for (bool first = true; first || find_many_values(translator); first = false) {
        tree->statements.count = translator->formulas.count = 0;
        translator->reached = 0;
        read_block(translator, root);
        if (first && !find_roles(translator))
            return false;
        read_formulas(translator);
        add_examples(translator);
        if (!is_sound(translator))
            return false;
    }
    return tree->statements.count || refuse(translator, root, "it asserts no rule");
}

// An Or lists values. Where `>= value`, `<= value` or `= group` says the same, that is written.
static void shorten_set(const RuleSystem *system, Condition *condition) {
    const Attribute *attribute = attribute_at(system, condition->attribute);
    const uint32_t first = condition->set[0], last = condition->set[condition->value - 1];
    const Value *widest = &attribute->values.items[last];
    bool within_last = last >= attribute->leaf_count;
    for (uint32_t i = 0; i < condition->value; i++) {
        const Value *member = &attribute->values.items[condition->set[i]];
        within_last &=
            member->first_leaf >= widest->first_leaf && member->last_leaf <= widest->last_leaf;
    }
    const bool is_run =
        attribute->kind == ATTRIBUTE_ORDERED && last - first + 1 == condition->value;
    if (within_last)
        *condition = (Condition){.attribute = condition->attribute, .op = OP_EQUAL, .value = last};
    else if (is_run && (first == 0 || last + 1 == attribute->leaf_count))
        *condition = (Condition){.attribute = condition->attribute,
                                 .op = first ? OP_GREATER_EQUAL : OP_LESS_EQUAL,
                                 .value = first ? first : last};
}

// The conditions are the system's own copies.
static void shorten_sets(const RuleSystem *system, const Condition *conditions, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (conditions[i].op == OP_IN)
            shorten_set(system, (Condition *)&conditions[i]);
}

bool ruleml_read(Problem *problem, const char *path, const char *bytes, size_t length,
                 Diagnostics *diagnostics) {
    Translator translator = {
        .path = path, .diagnostics = diagnostics, .errors_before = diagnostics->error_count};
    XmlElement *root = elements_read(&translator, bytes, length);
    const bool read = root && schema_check(&translator, root) && translate(&translator, root) &&
                      declare_the_rest(&translator) &&
                      description_check(problem, &translator.tree, diagnostics);
    if (translator.tree.pool.failed)
        report_out_of_memory(diagnostics);
    pool_free(&translator.tree.pool);
    LIST_FOR_EACH (const Rule, rule, &problem->system.rules) {
        shorten_sets(&problem->system, rule->premise, rule->premise_count);
        shorten_sets(&problem->system, rule->conclusions, rule->conclusion_count);
    }
    return read;
}
