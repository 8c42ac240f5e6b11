#include "compiler/learn/classifier/caution.h"

#include "compiler/learn/classifier/train.h"

enum { ROWS_LOOKED_AT = 4096, FORGIVEN_ERRORS = 2 };

// A class's loss of one row, from 0 to 1.
typedef double RowLoss(const Model *model, uint32_t class, uint32_t row);

static double doubt_of(const Model *model, uint32_t class, uint32_t row) {
    return 1 - model_odds(model, class)[row] / model->totals[row];
}

static double error_of(const Model *model, uint32_t class, uint32_t row) {
    return !model_wins(model, class, row, 0);
}

// The total loss beyond `forgiven`, over that of guessing by the sizes of the classes.
static double relative_loss(const Model *model, RowLoss *loss_of, double forgiven) {
    const Dataset *data = model->data;
    const uint32_t stride = data->row_count / ROWS_LOOKED_AT + 1;
    double loss = -forgiven, blind_loss = 1e-9;
    for (uint32_t k = 0; k < data->classes.count; k++) {
        const Class *class = &data->classes.items[k];
        const double mass = class_mass(data, k);
        double lost = 0, rows = 0;
        for (uint32_t row = class->first; row < class->end; row += stride, rows++)
            lost += loss_of(model, k, row);
        loss += mass * lost / rows;
        blind_loss += mass * (1 - mass / data->row_count);
    }
    return clamp(loss / blind_loss, 0, 1);
}

void caution_measure(Caution *caution, const Model *model) {
    *caution =
        (Caution){true, fmax(caution->noise, relative_loss(model, error_of, FORGIVEN_ERRORS))};
}

void caution_apply(const Caution *caution, Model *model) {
    const Tuning *tuning = &model->tuning;
    // While much is unexplained the price is higher, so that the broad rules come first.
    const double haste = 1 + 2 * relative_loss(model, doubt_of, 0);
    model->price = haste * (caution->measured ? tuning->price : tuning->opening_price) +
                   tuning->noise_price * caution->noise;
    model->ridge = tuning->ridge * (1 + 10 * caution->noise);
}
