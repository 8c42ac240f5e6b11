// A binary search is a chain of dependent loads. But doubles from zero up are in the order of their
// bits, whose first few thus make a grid, finest near zero, that needs no arithmetic. Where a small
// grid leaves few cuts in a step, one look-up and a comparison with each do instead. Where each cut
// ends a step, as those between whole numbers do, the look-up is all. With no grid, a few cuts are
// all compared, which mispredicts nothing.
#include "backends/c/ranks.h"

#include "backends/c/numbers.h"
#include "backends/c/syntax.h"
#include "backends/c/tables.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

enum {
    MOST_SCANNED_CUTS = 4,
    FEWEST_SPARED_CUTS = 3, // a look-up costs about as much as two comparisons
    MOST_GRID_CUTS = 250,
    MOST_STEPS_PER_CUT = 32,
    LARGEST_CROWD = 4
};

// Between these, no sum below overflows or underflows.
static const double LEAST_SPAN = 1e-300, GREATEST_SIZE = 1e300;

// A step is 2^shift neighbouring numbers. The first starts at the bits `low`, and also takes those
// from zero up to there. The last lies beyond all cuts.
typedef struct Grid {
    double offset; // added to a number first, to lift the cuts above zero
    uint64_t low;
    uint32_t shift;
    uint32_t steps; // 0 when there is no grid
    uint32_t crowd; // no step has more cuts; 0 if each cut is the last number of its step
} Grid;

static uint64_t bits_of(const Grid *grid, double number) {
    const union {
        double number;
        uint64_t bits;
    } view = {number + grid->offset};
    return view.bits;
}

static uint64_t step_of(const Grid *grid, uint64_t bits) {
    return bits < grid->low ? 0 : (bits - grid->low) >> grid->shift;
}

static bool parts_cuts(const Grid *grid, const NumberList *cuts) {
    for (uint32_t i = 0, run = 0; i < cuts->count; i++) {
        const double cut = cuts->items[i];
        const uint64_t bits = bits_of(grid, cut), step = step_of(grid, bits);
        run = i && step == step_of(grid, bits_of(grid, cuts->items[i - 1])) ? run + 1 : 1;
        if (grid->crowd ? run > grid->crowd : step_of(grid, bits + 1) == step)
            return false;
        // An x87 rounds a sum twice, and so might put the cut in another step.
        const bool is_rounded = cut + grid->offset - grid->offset != cut;
        if (is_rounded && step_of(grid, bits - 1) != step_of(grid, bits + 1))
            return false;
    }
    return true;
}

// Makes the steps ever finer. Data reach past their last cut, so the grid does too.
static bool fit_grid(Grid *grid, const NumberList *cuts) {
    const double first = cuts->items[0], last = cuts->items[cuts->count - 1];
    // The first step takes as many cuts as any may, however far below the rest they lie.
    const uint64_t start = bits_of(grid, cuts->items[grid->crowd]);
    const uint64_t end = bits_of(grid, last + 2 * (last - first));
    for (grid->shift = DBL_MANT_DIG; grid->shift--;) {
        if (start >> grid->shift < 2)
            continue;
        // With no comparison, a step must end with its round number, not start with it.
        grid->low = (((start >> grid->shift) - 1) << grid->shift) + !grid->crowd;
        if (step_of(grid, end) >= MOST_STEPS_PER_CUT * (uint64_t)cuts->count)
            return false;
        grid->steps = (uint32_t)step_of(grid, end) + 1;
        if (parts_cuts(grid, cuts))
            return true;
    }
    return false;
}

static Grid choose_grid(const NumberList *cuts) {
    if (cuts->count < FEWEST_SPARED_CUTS || cuts->count > MOST_GRID_CUTS)
        return (Grid){0};
    const double first = cuts->items[0], last = cuts->items[cuts->count - 1];
    if (fmax(-first, last) > GREATEST_SIZE || last - first < LEAST_SPAN)
        return (Grid){0};
    // This puts the cuts between one unit and three, where the steps are nearly even.
    const double unit = ldexp(2, ilogb(last - first));
    const double offset = unit - floor(first / unit) * unit;
    for (uint32_t crowd = 0; crowd <= LARGEST_CROWD && crowd + FEWEST_SPARED_CUTS <= cuts->count;
         crowd++) {
        Grid grid = {.crowd = crowd};
        if (!signbit(first) && fit_grid(&grid, cuts))
            return grid;
        // A sum may round a number down to a cut, so it always needs the comparison.
        grid.offset = offset;
        if (crowd && fit_grid(&grid, cuts))
            return grid;
    }
    return (Grid){0};
}

// No number on the grid passes the spare ones, which keep a comparison from reading beyond them.
static void add_cuts(CModel *model, const char *field, const NumberList *cuts, uint32_t spare) {
    Text *out = c_open_member(model, "model_number", field, "cuts", cuts->count + spare);
    for (uint32_t i = 0; i < cuts->count + spare; i++)
        c_add_cut_item(model, out, i < cuts->count ? cuts->items[i] : DBL_MAX);
    c_close_member(out);
}

static void add_grid(CModel *model, const char *field, const Grid *grid, const NumberList *cuts,
                     uint64_t stride) {
    const char *type = c_unsigned_type(stride * (1 + cuts->count));
    Text *out = c_open_member(model, type, field, "grid", grid->steps);
    for (uint32_t step = 0, below = 0; step < grid->steps; step++) {
        while (below < cuts->count && step_of(grid, bits_of(grid, cuts->items[below])) < step)
            below++;
        c_add_count_item(out, stride * (1 + below));
    }
    c_close_member(out);
}

// A function of its own, as a general one would be slower, and no smaller for all its arguments.
static const char *add_look_up(CModel *model, const char *field, const Grid *grid,
                               uint32_t cut_count, uint32_t stride) {
    Form *form = &model->form;
    const char *name = c_symbol(model, field, "row");
    form_set(form, "@look_up@", name);
    form_set(form, "@field@", field);
    form_set_count(form, "@shift@", grid->shift);
    form_set_count(form, "@step_count@", grid->steps);
    form_set_count(form, "@first_step@", grid->low >> grid->shift);
    form_set_count(form, "@cut_count@", cut_count);
    text_format(form_set(form, "@low@", ""), "0x%" PRIX64, grid->low);
    if (form_set(form, "@offset@", grid->offset != 0 ? " + " : "")->length)
        c_add_number(model, form_field(form, "@offset@"), grid->offset);
    Text *passes = form_set(form, "@passes@", "");
    for (uint32_t i = 0; i < grid->crowd; i++) {
        static const char *const rows[LARGEST_CROWD] = {"row - 1", "row", "row + 1", "row + 2"};
        text_add(passes, " +\n        (");
        if (grid->offset != 0)
            text_add(passes, "number > ");
        else
            text_format(passes, "order > %s_order_of(", model->prefix);
        text_format(passes, "t->%s_cuts[%s])%s", field, rows[i], grid->offset != 0 ? "" : ")");
    }
    if (form_set(form, "@stride@", stride > 1 ? " * " : "")->length)
        text_add_count(form_field(form, "@stride@"), stride);
    form_flag(form, "@strides@", stride > 1);
    Text *grids = form_field(form, "@grids@");
    text_add(grids, grids->length ? "\n" : "");
    form_fill(form, backends_c_grid_c_in, grids);
    return name;
}

void c_add_rank(CModel *model, uint32_t attribute, const NumberList *cuts, uint32_t mask_bytes,
                Text *out) {
    const char *field = model->attributes[attribute].field;
    const char *given = model->attributes[attribute].given;
    // The other types are chosen for small chips, whose flash is worth more.
    const Grid grid = model->number == NUMBER_DOUBLE ? choose_grid(cuts) : (Grid){0};
    if (!grid.steps || grid.crowd)
        add_cuts(model, field, cuts, cuts->count ? grid.crowd : 1);
    if (grid.steps) {
        // A row that no cut is looked up by may be multiplied in advance.
        const uint32_t stride = grid.crowd || mask_bytes < 8 ? 1 : mask_bytes / 8;
        add_grid(model, field, &grid, cuts, stride);
        const char *look_up = add_look_up(model, field, &grid, cuts->count, stride);
        if (stride > 1)
            text_format(out, "%s_mask_at(t->%s_masks, %s(t, %s))", model->prefix, field, look_up,
                        given);
        else
            text_format(out, "&t->%s_masks[%s(t, %s)]", field, look_up, given);
        return;
    }
    const bool is_scanned = cuts->count <= MOST_SCANNED_CUTS;
    text_format(out, "&t->%2$s_masks[%1$s_%3$s(%4$s, t->%2$s_cuts, %5$u)]", model->prefix, field,
                is_scanned ? "scan" : "search", given, cuts->count);
    form_flag(&model->form, is_scanned ? "@scans@" : "@searches@", true);
    form_flag(&model->form, "@gridless@", true);
}
