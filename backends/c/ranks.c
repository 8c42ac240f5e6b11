// A binary search is a chain of dependent loads. Where a small even grid leaves few cuts in a step,
// one look-up and a comparison with each do instead; numbers off the grid are still searched for.
// Very few cuts are all compared, which needs no table and mispredicts nothing.
#include "backends/c/ranks.h"

#include "backends/c/numbers.h"
#include "backends/c/syntax.h"

#include <assert.h>
#include <float.h>

enum {
    MOST_SCANNED_CUTS = 4,
    MOST_STEPS_PER_CUT = 96,
    MOST_STEPS = 2048,
    LARGEST_CROWD = 4,
    LARGEST_EXPONENT = 200
};

typedef struct Grid {
    double low, scale; // a step is 1 / scale: a power of two, so that scaling is exact
    uint32_t steps;    // 0 when there is no grid
    uint32_t crowd;    // no step has more cuts
} Grid;

static double position(Grid grid, double number) {
    return (number - grid.low) * grid.scale;
}

// A cut that only rounding puts on the edge of a step might fall before it on another machine.
static bool parts_cuts(Grid grid, const NumberList *cuts) {
    for (uint32_t i = 0; i < cuts->count; i++) {
        const double cut = cuts->items[i], step = floor(position(grid, cut));
        if ((i >= grid.crowd && position(grid, cuts->items[i - grid.crowd]) >= step) ||
            (step == position(grid, cut) && grid.low + step / grid.scale != cut))
            return false;
    }
    return true;
}

// Data reach past their outer cuts, so the grid does too, by as much again. If no cut is negative
// the data seldom are, and often are zero.
static Grid find_grid(const NumberList *cuts, uint32_t crowd) {
    if (cuts->count <= MOST_SCANNED_CUTS || cuts->count > UINT8_MAX)
        return (Grid){0};
    const double first = cuts->items[0], last = cuts->items[cuts->count - 1], span = last - first;
    if (!isfinite(span) || fabs(logb(span)) > LARGEST_EXPONENT)
        return (Grid){0};
    const double low = first >= 0 && first <= 2 * span ? 0 : first - span;
    for (int exponent = -ilogb(span);; exponent++) {
        const double scale = ldexp(1, exponent);
        Grid grid = {floor(low * scale) / scale, scale, 0, crowd};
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

static Grid choose_grid(const NumberList *cuts) {
    Grid grid = {0};
    for (uint32_t crowd = 1; !grid.steps && crowd <= LARGEST_CROWD; crowd++)
        grid = find_grid(cuts, crowd);
    return grid;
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
        assert(below <= UINT8_MAX);
        c_add_count_item(out, below);
    }
    c_close_table(out);
    form_flag(&model->form, "@grids@", true);
}

static void add_grid_arguments(Text *call, const char *field, Grid grid) {
    text_format(call, ",\n        t->%s_grid", field);
    const double arguments[] = {grid.low, grid.steps / grid.scale, grid.scale};
    for (size_t i = 0; i < COUNT_OF(arguments); i++) {
        text_add(call, ", ");
        add_float_literal(call, arguments[i]);
    }
    text_format(call, ", %u", grid.crowd);
}

void c_add_rank(CModel *model, uint32_t attribute, const NumberList *cuts, Text *call) {
    const char *field = model->attributes[attribute].field;
    const bool is_scanned = cuts->count <= MOST_SCANNED_CUTS;
    const Grid grid = model->number == NUMBER_DOUBLE ? choose_grid(cuts) : (Grid){0};
    const char *method = is_scanned ? "scan" : grid.steps ? "look_up" : "search";
    // The last cuts are ones that no number on the grid passes, so a comparison never reads beyond
    // the table.
    const uint32_t length = cuts->count + (grid.steps ? grid.crowd : 1);
    Text *out = c_open_table(model, c_number_type(model->number), field, "cuts", length);
    for (uint32_t i = 0; i < length; i++)
        c_add_cut_item(model, out, i < cuts->count ? cuts->items[i] : DBL_MAX);
    c_close_table(out);
    text_format(call, "%s_%s(%s, t->%s_cuts, %u", model->prefix, method,
                model->attributes[attribute].given, field, cuts->count);
    if (grid.steps) {
        add_grid(model, field, grid, cuts);
        add_grid_arguments(call, field, grid);
    }
    text_add(call, ")");
    form_flag(&model->form, "@tests_known@", true);
    form_flag(&model->form, is_scanned ? "@scans@" : "@searches@", true);
}
