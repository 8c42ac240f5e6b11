// The engine of a classifier in C: for each attribute, masks of the rules that each of its values
// leaves standing. They take rules times thresholds of room, so there is a limit on their size.
#include "backends/c/model.h"
#include "backends/c/syntax.h"
#include "backends/phrase.h"
#include "support/bits.h"

#include <inttypes.h>
#include <math.h>

// Counted before equal rows are merged, which about halves those of numbers.
enum { MAX_MASK_BYTES = 1 << 20, WORDS_PER_LINE = 4 };

typedef struct Masks {
    CModel *model;
    uint32_t words, word_bits;
    uint32_t attribute_count; // of those that have masks so far
} Masks;

// Row 0 is for unknown. Then come the values of an attribute, groups too, or the cells of a number.
static uint32_t row_count(const Layout *layout, uint32_t attribute) {
    return 1 + layout->plan.attributes[attribute].cell_count +
           layout->attributes[attribute].group_count;
}

static bool check_accepts_row(const Check *check, const Attribute *attribute, uint32_t row) {
    if (!row)
        return check->condition.op == OP_UNKNOWN;
    const Value cell = {.first_leaf = row - 1, .last_leaf = row - 1};
    return check_accepts(check,
                         attribute->values.count ? &attribute->values.items[row - 1] : &cell);
}

static uint64_t *build_rows(const Masks *masks, uint32_t index) {
    const Layout *layout = &masks->model->layout;
    const Attribute *attribute = attribute_at(layout->system, index);
    const size_t count = row_count(layout, index);
    uint64_t *rows = POOL_NEW(masks->model->pool, uint64_t, count * masks->words);
    if (!rows)
        return NULL;
    for (uint32_t row = 0; row < count; row++)
        bits_add_range(rows + (size_t)row * masks->words, 0, layout->system->rules.count);
    LIST_FOR_EACH (const uint32_t, reader, &layout->plan.attributes[index].readers)
        for (uint32_t i = 0; i < layout->system->rules.items[*reader].premise_count; i++) {
            const Check *check = &layout->checks.items[layout_premise(layout, *reader, i)];
            for (uint32_t row = 0; check->condition.attribute == index && row < count; row++)
                if (!check_accepts_row(check, attribute, row))
                    bits_remove(rows + (size_t)row * masks->words, *reader);
        }
    return rows;
}

// The row's comment is the model's phrase.
static void add_row(const Masks *masks, Text *out, const uint64_t *row) {
    const char *comment = text_string(&masks->model->phrase);
    const bool is_long = masks->words > 2;
    if (is_long)
        c_add_comment(out, "    ", comment);
    for (uint32_t w = 0; w < masks->words; w++)
        text_format(out, "%s0x%0*" PRIX64,
                    !w                   ? "    {"
                    : w % WORDS_PER_LINE ? ", "
                                         : ",\n     ",
                    (int)masks->word_bits / 4, row[w]);
    text_add(out, is_long ? "},\n" : "},");
    if (!is_long)
        c_add_comment(out, " ", comment);
}

static void open_table(const Masks *masks, Text *out, const char *table, const uint64_t *rows) {
    CModel *model = masks->model;
    text_format(out, "static const %s_word %s[][%s_WORDS] = {\n", model->prefix, table,
                model->macro_prefix);
    text_add(text_clear(&model->phrase), "unknown");
    add_row(masks, out, rows);
}

static void add_named_masks(const Masks *masks, uint32_t index, const char *table,
                            const uint64_t *rows) {
    CModel *model = masks->model;
    const Attribute *attribute = attribute_at(model->system, index);
    Text *out = form_field(&model->form, "@masks@");
    open_table(masks, out, table, rows);
    LIST_FOR_EACH (const Value, value, &attribute->values) {
        phrase_name(text_clear(&model->phrase), value->name);
        add_row(masks, out, rows += masks->words);
    }
    text_add(out, "};\n");
    text_format(form_field(&model->form, "@rows@"), "%s_row((unsigned long)input->%s, %u)",
                model->prefix, model->attributes[index].field, attribute->values.count);
    form_flag(&model->form, "@given_names@", true);
}

// Neighbouring cells share a row unless a rule parts them. Every cut reads `number > cut`, so one
// that starts at an operand is the double just below it.
static void add_number_masks(const Masks *masks, uint32_t index, const char *table,
                             const uint64_t *rows) {
    CModel *model = masks->model;
    const PlanAttribute *planned = &model->layout.plan.attributes[index];
    Text *out = form_field(&model->form, "@masks@"), cuts = {0};
    open_table(masks, out, table, rows);
    text_add(text_clear(&model->phrase), "lowest");
    add_row(masks, out, rows += masks->words);
    uint32_t cut_count = 0;
    for (uint32_t cell = 1; cell < planned->cell_count; cell++, rows += masks->words) {
        if (!memcmp(rows, rows + masks->words, masks->words * sizeof *rows))
            continue;
        const double point = planned->points.items[(cell - 1) / 2];
        c_add_number_item(&cuts, cell % 2 ? nextafter(point, -INFINITY) : point);
        cut_count++;
        text_format(text_clear(&model->phrase), "%s %s", cell % 2 ? ">=" : ">",
                    attribute_number_text(attribute_at(model->system, index), point).text);
        add_row(masks, out, rows + masks->words);
    }
    text_add(out, "};\n");
    const char *field = model->attributes[index].field;
    const char *name = cut_count ? c_symbol(model, field, "cuts") : "NULL";
    if (cut_count)
        text_format(out, "static const double %s[] = {\n%s\n};\n", name, text_string(&cuts));
    out->failed |= cuts.failed;
    text_free(&cuts);
    text_format(form_field(&model->form, "@rows@"), "%s_rank(input->%s, %s, %u)", model->prefix,
                field, name, cut_count);
    form_flag(&model->form, "@ranks@", true);
}

static void add_attribute(Masks *masks, uint32_t index) {
    CModel *model = masks->model;
    const uint64_t *rows = build_rows(masks, index);
    if (!rows)
        return;
    const char *table = c_symbol(model, model->attributes[index].field, "masks");
    const uint32_t number = masks->attribute_count++;
    text_add(form_field(&model->form, "@masks@"), "\n");
    text_format(form_field(&model->form, "@rows@"), "    const %s_word *const row%u = %s[",
                model->prefix, number, table);
    if (attribute_at(model->system, index)->kind == ATTRIBUTE_NUMBER)
        add_number_masks(masks, index, table, rows);
    else
        add_named_masks(masks, index, table, rows);
    text_add(form_field(&model->form, "@rows@"), "];\n");
    text_format(form_field(&model->form, "@match@"), "%srow%u[word]",
                !number      ? ""
                : number % 5 ? " & "
                             : " &\n            ",
                number);
}

// Only values that have evidence get a place, after that of "unknown".
static void add_rules(CModel *model, uint32_t goal) {
    const CAttribute *named = &model->attributes[goal];
    const uint32_t leaf_count = attribute_at(model->system, goal)->leaf_count;
    uint32_t *places = POOL_NEW(model->pool, uint32_t, leaf_count), count = 1;
    if (!places)
        return;
    LIST_FOR_EACH (const Rule, rule, &model->system->rules)
        places[rule->conclusions[0].value] = 1;
    Text *values = form_field(&model->form, "@values@");
    text_format(values, "    %s,\n", named->unknown);
    for (uint32_t leaf = 0; leaf < leaf_count; leaf++)
        if (places[leaf]) {
            places[leaf] = count++;
            text_format(values, "    %s,\n", named->constants[leaf]);
        }
    Text *rules = form_field(&model->form, "@rules@");
    LIST_FOR_EACH (const Rule, rule, &model->system->rules) {
        text_format(rules, "    {%5u, %u},", rule->weight, places[rule->conclusions[0].value]);
        phrase_rule(text_clear(&model->phrase), model->system, rule);
        c_add_comment(rules, " ", text_string(&model->phrase));
    }
    text_add_count(form_field(&model->form, "@value_count@"), count);
    text_add(form_field(&model->form, "@value_type@"), c_unsigned_type(count));
    text_add(form_field(&model->form, "@goal_type@"), named->type);
    text_add(form_field(&model->form, "@goal@"), named->field);
}

bool c_fill_masks(CModel *model) {
    const Layout *layout = &model->layout;
    const uint32_t rule_count = model->system->rules.count;
    Masks masks = {.model = model, .words = (uint32_t)bits_words(rule_count), .word_bits = 8};
    while (masks.word_bits < 64 && masks.word_bits < rule_count)
        masks.word_bits *= 2;
    uint64_t rows = 0;
    for (uint32_t a = 0; a < model->system->attributes.count; a++)
        rows += layout->plan.attributes[a].readers.count ? row_count(layout, a) : 0;
    if (!rows || rows * masks.words * sizeof(uint64_t) > MAX_MASK_BYTES)
        return false;
    Form *form = &model->form;
    for (uint32_t a = 0; a < model->system->attributes.count; a++)
        if (layout->plan.attributes[a].readers.count)
            add_attribute(&masks, a);
    add_rules(model, layout->plan.decisions.items[0]);
    text_format(form_field(form, "@word_type@"), "uint%u_t", masks.word_bits);
    text_add_count(form_field(form, "@word_count@"), masks.words);
    text_add_count(form_field(form, "@word_bits@"), masks.word_bits);
    form_fill(form, backends_c_masks_c_in, form_field(form, "@engine@"));
    return true;
}
