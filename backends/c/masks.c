// The engine in C for one goal that no rule reads: for each attribute, masks of the rules that each
// of its values leaves standing. They take rules times thresholds of room, so there is a limit on
// their size.
#include "backends/c/packing.h"
#include "backends/c/parts.h"
#include "backends/c/ranks.h"
#include "backends/c/syntax.h"
#include "backends/c/tables.h"
#include "runtime/phrase.h"

#include <math.h>

// Counted before equal rows are merged, which about halves those of numbers.
enum { MAX_MASK_BYTES = 1 << 20, BYTES_PER_LINE = 16 };

typedef struct Masks {
    CModel *model;
    Packing packing;
    uint32_t attribute_count; // that have been matched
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

static uint8_t *build_rows(const Masks *masks, uint32_t index) {
    const Layout *layout = &masks->model->layout;
    const Attribute *attribute = attribute_at(layout->system, index);
    const uint32_t count = row_count(layout, index), *bits = masks->packing.bits;
    const size_t width = masks->packing.byte_count;
    uint8_t *rows = POOL_NEW(masks->model->pool, uint8_t, count * width);
    if (!rows)
        return NULL;
    for (uint32_t r = 0; r < layout->system->rules.count; r++)
        if (bits[r] != NO_INDEX)
            rows[bits[r] / 8] |= (uint8_t)(1U << bits[r] % 8);
    for (uint32_t row = 1; row < count; row++)
        memcpy(rows + row * width, rows, width);
    LIST_FOR_EACH (const uint32_t, reader, &layout->plan.attributes[index].readers)
        for (uint32_t i = 0; i < layout->system->rules.items[*reader].premise_count; i++) {
            const Check *check = &layout->checks.items[layout_premise(layout, *reader, i)];
            for (uint32_t row = 0; check->condition.attribute == index && row < count; row++)
                if (!check_accepts_row(check, attribute, row))
                    rows[row * width + bits[*reader] / 8] &= (uint8_t) ~(1U << bits[*reader] % 8);
        }
    return rows;
}

static char hex_digit(int value) {
    return "0123456789ABCDEF"[value];
}

// The row's comment is the model's phrase.
static void add_row(const Masks *masks, Text *out, const uint8_t *row) {
    const char *comment = text_string(&masks->model->phrase);
    const bool is_long = masks->packing.byte_count >= BYTES_PER_LINE;
    if (is_long)
        c_add_comment(out, "    ", comment);
    for (uint32_t i = 0; i < masks->packing.byte_count; i++) {
        text_add(out, !i ? "    {{0x" : i % BYTES_PER_LINE ? ", 0x" : ",\n      0x");
        text_add_bytes(out, (char[]){hex_digit(row[i] / 16), hex_digit(row[i] % 16)}, 2);
    }
    text_add(out, is_long ? "}},\n" : "}},");
    if (!is_long)
        c_add_comment(out, " ", comment);
}

static Text *open_masks(const Masks *masks, uint32_t index, uint32_t count, const uint8_t *rows) {
    CModel *model = masks->model;
    Text *out = c_open_member(model, "model_mask", model->attributes[index].field, "masks", count);
    text_add(text_clear(&model->phrase), "unknown");
    add_row(masks, out, rows);
    return out;
}

static void add_named_masks(const Masks *masks, uint32_t index, const uint8_t *rows) {
    CModel *model = masks->model;
    const Attribute *attribute = attribute_at(model->system, index);
    Text *out = open_masks(masks, index, attribute->values.count + 1, rows);
    LIST_FOR_EACH (const Value, value, &attribute->values) {
        phrase_name(text_clear(&model->phrase), value->name);
        add_row(masks, out, rows += masks->packing.byte_count);
    }
    c_close_member(out);
    text_format(form_field(&model->form, "@match@"), "&t->%s_masks[%s_row((unsigned long)%s, %u)]",
                model->attributes[index].field, model->prefix, model->attributes[index].given,
                attribute->values.count);
    form_flag(&model->form, "@given_names@", true);
}

// Neighbouring cells share a row unless a rule parts them. Every cut reads `number > cut`, so one
// that starts at an operand is the double just below it.
static void add_number_masks(const Masks *masks, uint32_t index, const uint8_t *rows) {
    CModel *model = masks->model;
    const PlanAttribute *planned = &model->layout.plan.attributes[index];
    const size_t width = masks->packing.byte_count;
    IndexList firsts = {0}; // the first cell of each row but the lowest
    NumberList cuts = {0};
    for (uint32_t cell = 1; cell < planned->cell_count; cell++)
        if (memcmp(rows + cell * width, rows + (cell + 1) * width, width) != 0) {
            const double point = planned->points.items[(cell - 1) / 2] + 0.0; // never -0
            (void)LIST_PUSH(model->pool, &firsts, cell);
            (void)LIST_PUSH(model->pool, &cuts, cell % 2 ? nextafter(point, -INFINITY) : point);
        }
    c_add_rank(model, index, &cuts, masks->packing.byte_count, form_field(&model->form, "@match@"));
    Text *out = open_masks(masks, index, cuts.count + 2, rows);
    text_add(text_clear(&model->phrase), "lowest");
    add_row(masks, out, rows + width);
    LIST_FOR_EACH (const uint32_t, cell, &firsts) {
        const double point = planned->points.items[(*cell - 1) / 2];
        text_format(text_clear(&model->phrase), "%s %s", *cell % 2 ? ">=" : ">",
                    attribute_number_text(attribute_at(model->system, index), point).text);
        add_row(masks, out, rows + (*cell + 1) * width);
    }
    c_close_member(out);
}

static void add_attribute(Masks *masks, uint32_t index) {
    CModel *model = masks->model;
    const uint8_t *rows = build_rows(masks, index);
    if (!rows)
        return;
    Text *match = form_field(&model->form, "@match@");
    text_format(match, "    %s_meet(matching, %u, ", model->prefix, masks->attribute_count++);
    if (attribute_at(model->system, index)->kind == ATTRIBUTE_NUMBER)
        add_number_masks(masks, index, rows);
    else
        add_named_masks(masks, index, rows);
    text_add(match, ");\n");
}

static void add_attributes(Masks *masks, bool numbers) {
    const CModel *model = masks->model;
    for (uint32_t a = 0; a < model->system->attributes.count; a++)
        if (model->layout.plan.attributes[a].readers.count &&
            (attribute_at(model->system, a)->kind == ATTRIBUTE_NUMBER) == numbers)
            add_attribute(masks, a);
}

static void fill_bits(CModel *model, const Packing *packing) {
    Text *out = form_field(&model->form, "@bits@");
    for (uint32_t r = 0; r < model->system->rules.count; r++) {
        if (packing->bits[r] == NO_INDEX)
            text_format(out, "    %s_ALWAYS,", model->macro_prefix);
        else
            text_format(out, "    %3u,", packing->bits[r]);
        c_add_rule_comment(model, out, " ", r);
    }
    form_set(&model->form, "@bit_type@", c_unsigned_type(8ULL * packing->byte_count));
}

// Whether exact rules give one named goal its value straight from the case.
static bool is_lookup(const Layout *layout) {
    const Plan *plan = &layout->plan;
    if (plan->decisions.count || plan->outputs.count != 1)
        return false;
    LIST_FOR_EACH (const Rule, rule, &layout->system->rules)
        if (rule->conclusion_count > 1)
            return false;
    const uint32_t index = plan->outputs.items[0];
    const PlanAttribute *goal = &plan->attributes[index];
    return goal->has_exact_rules && !goal->narrowed && !goal->readers.count &&
           !layout->attributes[index].is_input &&
           attribute_at(layout->system, index)->kind != ATTRIBUTE_NUMBER;
}

// A table of exact rules takes about two bytes a condition. Masks must not dwarf that, nor pass it
// in the types that are chosen for small chips. A system with no numbers may be meant for one too.
static uint64_t room_for_masks(const CModel *model) {
    enum { TABLE_BYTES = 2, AMPLE_BYTES = 16, SPARE_FLASH = 8192 };
    if (model->layout.is_classifier)
        return MAX_MASK_BYTES;
    uint64_t conditions = 0;
    LIST_FOR_EACH (const Rule, rule, &model->system->rules)
        conditions += rule->premise_count + 1;
    const uint64_t spare = model->number != NUMBER_DOUBLE ? 0
                           : model->layout.has_numbers    ? MAX_MASK_BYTES
                                                          : SPARE_FLASH;
    const uint64_t table = TABLE_BYTES * conditions, ample = AMPLE_BYTES * conditions;
    const uint64_t room = table > spare ? table : ample < spare ? ample : spare;
    return room < MAX_MASK_BYTES ? room : MAX_MASK_BYTES;
}

bool c_fill_masks(CModel *model) {
    const Layout *layout = &model->layout;
    if (!layout->is_classifier && !is_lookup(layout))
        return false;
    Masks masks = {.model = model};
    uint64_t rows = 0;
    for (uint32_t a = 0; a < model->system->attributes.count; a++)
        rows += layout->plan.attributes[a].readers.count ? row_count(layout, a) : 0;
    if (!rows || !packing_build(&masks.packing, model) ||
        rows * masks.packing.byte_count > room_for_masks(model))
        return false;
    Form *form = &model->form;
    // Named values come first, as their rows are known sooner.
    add_attributes(&masks, false);
    add_attributes(&masks, true);
    const Scope scope = {
        "const model_tables *t, const @input_type@ *input, model_matching *matching",
        .arguments = "t, input, matching"};
    c_cut_into_parts(model, form_field(form, "@match@"), scope, form_field(form, "@match_parts@"));
    fill_bits(model, &masks.packing);
    form_set(form, "@goal_type@", masks.packing.named->type);
    form_set(form, "@goal@", masks.packing.named->field);
    form_set(form, "@fired@", "result->fired");
    if (layout->is_classifier)
        c_fill_scores(model, &masks.packing);
    else
        c_fill_conclusions(model, &masks.packing);
    form_set_count(form, "@fired_bytes@", masks.packing.byte_count);
    text_format(form_field(form, "@mask_word@"), "uint%u_t", 8 * masks.packing.word_bytes);
    form_set_count(form, "@matched_count@", masks.attribute_count);
    form_flag(form, "@wide@", masks.packing.byte_count > masks.packing.word_bytes);
    if (form_has(form, "@grids@") || form_has(form, "@gridless@"))
        form_fill(form, backends_c_ranks_c_in, form_field(form, "@ranks@"));
    form_fill(form, backends_c_masks_c_in, form_field(form, "@engine@"));
    return true;
}
