// A binary search is a chain of dependent loads. Where a small even grid parts all the cuts, one
// look-up and one comparison do instead; numbers off the grid are still searched for.
#include "backends/c/ranks.h"

#include "backends/c/syntax.h"

enum { FEWEST_GRID_CUTS = 3, MOST_STEPS_PER_CUT = 96, MOST_STEPS = 2048, LARGEST_EXPONENT = 200 };

typedef struct Grid {
    double low, scale; // a step is 1 / scale: a power of two, so that scaling is exact
    uint32_t steps;    // 0 when there is no grid
} Grid;

static double position(Grid grid, double number) {
    return (number - grid.low) * grid.scale;
}

// A cut that only rounding puts on the edge of a step might fall before it on another machine.
static bool parts_cuts(Grid grid, const NumberList *cuts) {
    double last = -1;
    LIST_FOR_EACH (const double, cut, cuts) {
        const double step = floor(position(grid, *cut));
        if (step <= last || (step == position(grid, *cut) && grid.low + step / grid.scale != *cut))
            return false;
        last = step;
    }
    return true;
}

// Data reach past their outer cuts, so the grid does too, by as much again. If no cut is negative
// the data seldom are, and often are zero.
static Grid choose_grid(const NumberList *cuts) {
    if (cuts->count < FEWEST_GRID_CUTS || cuts->count > UINT8_MAX)
        return (Grid){0};
    const double first = cuts->items[0], last = cuts->items[cuts->count - 1], span = last - first;
    if (!isfinite(span) || fabs(logb(span)) > LARGEST_EXPONENT)
        return (Grid){0};
    const double low = first >= 0 && first <= 2 * span ? 0 : first - span;
    for (int exponent = -ilogb(span);; exponent++) {
        const double scale = ldexp(1, exponent);
        Grid grid = {floor(low * scale) / scale, scale, 0};
        const double steps = floor(position(grid, last + span)) + 1;
        if (steps > fmin(MOST_STEPS, MOST_STEPS_PER_CUT * cuts->count))
            return (Grid){0};
        grid.steps = (uint32_t)steps;
        // Steps of 1 need no multiplication, which is worth a little room.
        const bool prefers_units = scale < 1 && steps / scale <= UINT8_MAX;
        if (!prefers_units && parts_cuts(grid, cuts))
            return grid;
    }
}

Text *c_open_table(CModel *model, const char *type, const char *name, const char *suffix,
                   uint64_t count) {
    Text *members = form_field(&model->form, "@members@");
    text_format(members, "    %s %s_%s[", type, name, suffix);
    text_add_count(members, count);
    text_add(members, "];\n");
    Text *out = form_field(&model->form, "@tables@");
    text_format(out, "  { // %s_%s\n", name, suffix);
    return out;
}

void c_close_table(Text *out) {
    text_add(out, out->length && out->bytes[out->length - 1] == '\n' ? "  },\n" : "\n  },\n");
}

static void add_grid(CModel *model, const char *field, Grid grid, const NumberList *cuts) {
    Text *out = c_open_table(model, "uint8_t", field, "grid", grid.steps);
    for (uint32_t step = 0, below = 0; step < grid.steps; step++) {
        while (below < cuts->count && position(grid, cuts->items[below]) < step)
            below++;
        c_add_count_item(out, below);
    }
    c_close_table(out);
    out = form_field(&model->form, "@locate@");
    text_format(out, ",\n        t->%s_grid", field);
    const double arguments[] = {grid.low, grid.steps / grid.scale, grid.scale};
    for (size_t i = 0; i < COUNT_OF(arguments); i++) {
        text_add(out, ", ");
        add_float_literal(out, arguments[i]);
    }
    form_flag(&model->form, "@grids@", true);
}

void c_add_rank(CModel *model, uint32_t attribute, const NumberList *cuts) {
    const char *field = model->attributes[attribute].field;
    const char *type = c_unsigned_type(cuts->count + 1);
    // The last cut is one that no number passes.
    Text *out = c_open_table(model, "double", field, "cuts", cuts->count + 1);
    LIST_FOR_EACH (const double, cut, cuts)
        c_add_number_item(out, *cut);
    c_add_number_item(out, INFINITY);
    c_close_table(out);
    const Grid grid = choose_grid(cuts);
    text_format(form_field(&model->form, "@row_fields@"), "    %s %s;\n", type, field);
    out = form_field(&model->form, "@locate@");
    text_format(out, "    rows->%s = (%s)%s_%s(input->%s, t->%s_cuts, %u", field, type,
                model->prefix, grid.steps ? "look_up" : "search", field, field, cuts->count);
    if (grid.steps)
        add_grid(model, field, grid, cuts);
    text_add(out, ");\n");
    form_flag(&model->form, "@ranks@", true);
}
