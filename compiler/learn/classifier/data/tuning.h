// Every constant of the classifier that could have been chosen otherwise. Losses and prices are in
// nats, and costs in plain conditions. None changes what a rule means.
#pragma once

#include "compiler/problem/options.h"

// What --size sets. Prices on labels are for 1,000 rows a logit, per nat that it takes to name a
// condition; a student's is for 1,000 rows. See Objective for how the noise comes in.
typedef struct SizeSetting {
    double price, noise_price, least_price;
    double taught_price; // the least noise_price beside a teacher, which will find the weak signal
    double student_price;
    double ridge, noise_ridge;
    double weight_scale;  // the ridge is quadratic below this weight, and linear above it
    double taught_scores; // the most rows times logits that get a teacher
    double progress;      // share of the loss that a visit must save, or else it has found nothing
    uint32_t patience;    // visits in a row that find nothing, before a logit rests
    uint32_t teacher_patience; // the same for the teacher's stages
    uint32_t most_rows;        // beyond which they are sampled
} SizeSetting;

// clang-format off
static const SizeSetting size_settings[] = {
    //               price  noise least taught student ridge  noise scale scores progress patience    rows
    [SIZE_SMALL]  = {0.170, 0.95, 0.80, 0.60,  0.265,  0.030, 3.4,  1.5,   5000, 0.003, 2, 3, 1 << 17},
    [SIZE_MEDIUM] = {0.015, 0.42, 0.15, 0.30,  0.085,  0.030, 5.5,  1.3,   5000, 0.004, 2, 4, 1 << 18},
    [SIZE_LARGE]  = {0.002, 0.15, 0.05, 0.10,  0.012,  0.030, 10,   10,   16000, 0.001, 3, 8, 1 << 19},
};
// clang-format on

// The objective.
#define RULE_COST 0.5      // besides its conditions
#define NEGATION_COST 0.15 // more for `!=` and `not in`: between equals, say what a value is
#define CHAIN_COST 0.8     // of a condition on an earlier goal: a step is better than a shortcut
// Times the log of a column's values over these few: the least for each listed.
#define VALUE_PRICE 1.5
#define FEW_VALUES 10.0
// The price goes as this power of the rows: more call for a plainer summary.
#define PRICE_GROWTH 0.2
#define MANY_ROWS 50000  // and past these, as their square root too
#define NOISE_POWER 0.75 // chance offers patterns to fit long before the labels are pure noise
// This share of the rules' length counts as noise, so memorising is no cure.
#define NOISE_LENGTH 0.5
#define LEAST_AFFORDED 14 // conditions that the whole loss of a class must be able to buy
#define RIDGE_BASE 0.5 // a rule's ridge is for this plus its predicates, each chosen to flatter it
#define RIDGE_GROWTH 0.4 // the noise's ridge goes as this power of the class's loss
// And is at most that loss over this, so that a rare class can be answered.
#define RIDGE_AFFORDED 200
#define TAUGHT_RIDGE 0.2    // share of it that is left beside a teacher
#define STUDENT_GROWTH 0.45 // its price goes as this power of the rows, from so many on:
#define STUDENT_ROWS 900
#define TEACHER_CHANCE 0.5 // share of the gain by chance that a teacher's probabilities still offer
#define STUDENT_RIDGE 0.06
#define HEAVIEST 12.5 // a weight past this meets a wall: a certainty would run out of digits

// Rows and features.
#define MOST_MASS 1e6    // of counts, which single precision must still sum
#define ROWS_PER_BIN 100 // scanning bins should cost no more than filling them
#define FEWEST_BINS 32
#define MOST_BINS 96
#define USUAL_SHARE 0.25   // of the rows, in a bin that is not worth filling row by row
#define SEARCHED_CELLS 4e5 // a wider table is screened, down to no fewer features than:
#define FEWEST_SEARCHED 64
enum {
    TWINS_PER_CLASS = 4, // rows alike, beyond which they are individuals and not a table of counts
    MOST_THREADS = 16,
};

// Windows; see Window.doubts.
#define PILOT_ROWS 2048.0 // shared among the classes, of which each has at least:
#define LEAST_QUOTA 32
#define LEAST_CHANCE (1 / 64.0)  // of any row
#define WINDOW_GROWTH (1 / 24.0) // share of the rows that a round draws by their doubt
#define FINEST_DOUBT 0.001       // that a drawn row stands for
#define COARSEST_DOUBT 0.1       // which is also the share by which sampling adds to the noise
#define TOLERATED_DOUBT 0.5      // that a row may come to stand for, once the model has changed
#define WINDOW_TOLERANCE 0.3 // in prices: the doubt of the rows past that, which ends the rounds
#define MISLEADING_SHARE 0.5 // of all doubt, in those rows, past which the search starts afresh
#define WIDEST_WINDOW 0.35   // share of the rows
enum { TALL_ROWS = 30000, MOST_WINDOWS = 8 };

// The proposers.
#define GRAIN 0.05 // of a sample, as a share of the gain that it must resolve
#define FEWEST_SAMPLED 1000
#define REVISION_RESOLUTION 12 // in prices: the coarsest gain that a revision looks for
#define LEAST_MOVE 0.1         // in prices: what a revision must gain
#define SHARPENING_COST 0.3    // in prices: what a threshold must gain by leaving its bin's edge
#define SHARP_WEIGHT 1.5       // under this weight a threshold's exact place is mostly noise
#define SEED_WEIGHT 2.0        // supposed for a rule that is sought exhaustively
enum {
    LOOKAHEAD = 1,        // steps of growth that need not pay
    MOST_MOVES = 6,       // in one revision
    REVISION_PERIOD = 12, // visits between revisions of a settled rule
    FEWEST_GROWN = 2,     // openings tried in a visit, and one more for each so many rules:
    RULES_PER_GROWTH = 5,
    MOST_GROWN = 12,
    JUDGED_WORDS = 16000, // of all covers, past which only one step of a growth is judged
    SEEDED_RULES = 12,    // with more rules than this, interactions show up among their refinements
    MOST_CACHED = 255,    // covers of predicates, on each thread
    MOST_CONJUNCTS = 256,
    FEWEST_STEPS = 4000, // of an exhaustive search, which may take one for each two cells
    MOST_STEPS = 40000,
};

// The selector. Gains are in prices.
#define SETTLED 0.05    // a Newton step that gains less is not taken
#define MOST_DRIFT 0.2  // share by which the curvatures may move before the Hessian is taken again
#define HOPE 2.0        // times the predicted gain that further steps may yet bring
#define TRIAL_SLACK 0.4 // share of its price by which a rule's estimate may fall short
#define PRUNING_SLACK 0.3  // the same for a removal
#define PROGRESS 0.3       // what a visit must gain, times the root of the number of rules
#define WAKING_PRICE 0.8   // share to which the price must fall to wake a resting logit
#define HESSIAN_GRAIN 0.05 // the least curvature that a sampled row stands for, in ridges
enum {
    WHOLE_HESSIAN_ROWS = 4096, // more are sampled, down to no more than:
    MOST_HESSIAN_ROWS = 16384,
    MOST_VISITS = 100,
    CLOSING_PASSES = 3,  // of refitting over several logits
    RULES_PER_PRIOR = 3, // under a --max-rules of fewer for each class, only one has a prior
};

// Covers.
#define EXCEPTION_COST 8.0F // in rows covered
#define COVER_PRICE 0.05    // of a condition, in rows: it only breaks ties
#define COVER_WEIGHT 4.0    // the margin from which the weights are fitted
#define KNOWN_WEIGHT 2.5    // the margin by which given rules spare a row from being covered
#define COVER_RIDGE 0.05    // from so many rows a class on, since fewer could not bear it:
#define COVER_RIDGE_ROWS 64
#define COVER_SLACK 1.3 // times the budget that a cover may reach before it is pruned
#define NEARLY_ALL 0.7  // of a class, covered when the tries run out
#define STRAY_ROWS 2    // a rule for so few rows is a stray, beside one so many times wider:
#define STRAY_RATIO 8
#define COVERED_NOISE 0.1 // with more noise a cover is sought only up to so many rows:
#define COVERED_ROWS 2000
enum {
    MOST_COVERING = 24,      // rules for one class
    COVERED_FEATURES = 1000, // among more, chance offers covers
    COVER_REVISIONS = 3,
    COVER_SEEDS = 6, // tried for a rule of a class of so few rows:
    FEW_WANTED = 16,
};

// Sharp concepts; see is_sharp.
#define STRICT_PRICE 0.8 // times the nats that name a condition
#define SHARP_GAP 2.5    // prices by which a rule must pay more than its own, or else is marginal
#define TAUGHT_NOISE 0.2 // with more, a table that has a teacher is not fitted at the usual price
#define MARGINAL_SHARE 0.3
// Conditions more that may be marginal in a tall, clean table: weak signal would bring many.
#define TALL_MARGINAL 8
// Under this null loss they are fewer in proportion, since a rare class affords few rules.
#define AMPLE_LOSS 1e4

// Choosing among the labels' model, a cover and the teacher; see expected_loss.
#define OPTIMISM 1.2
#define THRESHOLD_OPTIMISM 1.5 // each threshold misplaces a row or so
#define DEFINITION_FAVOUR 0.5  // loss forgiven for each condition that a definition saves
#define DEFINITION_LEAD 6      // conditions that it is taken to save in any case
#define TEACHER_MARGIN 2.0     // its loss is that of single boosters, and their mean does better
// Share of the null loss that a teacher must save to displace a definition.
#define NEGLIGIBLE_LOSS 0.005
#define BLANK_COST 2.0   // of the rule for a case with nothing known
#define LEAST_PRIOR 0.06 // by which the commonest of two classes leads, so as to need no such rule
#define TRUTH_TABLE_COST 36.0 // of a cover that is believed because the table has every case
#define FREE_LENGTH 14.0      // in nats: of a cover that is believed on any table

// The teacher.
#define TEACHER_RATE 0.14 // for 500 rows, and as this power of them:
#define RATE_GROWTH 0.2
#define TEACHER_RIDGE 0.5
#define HEAVIEST_LEAF 4.0
#define STAGE_PROGRESS 0.998   // share of the held-out loss that a stage must get under
#define INTERACTION_PRICE 0.15 // of each split but the first
#define CUTS_PER_FEATURE 0.3   // tried at a leaf, within these bounds:
#define FEWEST_CUTS 4
#define MOST_CUTS 32
#define RECALL 0.5 // share of the cuts that vary an earlier split, reached after some:
#define WARMUP 20
#define JITTER 0.1      // share of the levels by which they may move
#define STOP_SLACK 0.05 // share by which the loss may rise again where the classes separate
enum { TEACHER_LEAVES = 6, STAGE_TREES = 8, STAGES_PER_PATIENCE = 15 };

// Derived attributes.
#define CANDIDATE_COST 1.5 // of a condition on one: many are near copies of a plain attribute
// In the nats that name a condition, which is what naming its parts takes.
#define DECLARATION_COST 2.0
// Share of the rules' length that is charged again: so many candidates offer much by chance.
#define DERIVING_CAUTION 0.6
enum { MOST_OPERANDS = 12, MOST_DERIVED = 10, DERIVING_ROWS = 20000 };

// Scorecards.
#define MOST_POINTS 9
#define SCORECARD_PRICE 3.0 // times a student's: what it refines would be lost in whole points
enum {
    SCORECARD_PREMISE = 3, // unless --max-premise says otherwise: it is worked out by hand
    UNITS_TRIED = 16,
    EXACT_REFITS = 24, // with more weights left to round, the quadratic model refits them
};

// Lists. Their prices are the classifier's times these, since their loss has the charge for errors.
#define ERROR_CHARGE 3.0
#define LIST_PRICE 2.0
#define LIST_NOISE_PRICE 5.2
#define LIST_STUDENT_PRICE 16.0
#define LEAST_MISSED 0.05     // in prices: the mass of a class that is worth seeking a rule for
#define SEED_CAUTION 3.0F     // times which an unwanted row counts in an exhaustive search
#define LIST_GROWTH_PRICE 0.5 // share of the price that holds back the growth of a premise
// Rows of the whole table's kind that each rule takes too; more would outvote one.
#define SMOOTHING 1.0
// With no more wrong than this share, an exact list is sought, at this price:
#define EXACT_ERRORS 0.1
#define EXACT_PRICE 0.15
#define EXACT_GROWTH 1.5 // and taken if it costs at most so many times as much, plus:
#define EXACT_ALLOWANCE 10.0
#define EXACT_OVERSHOOT 1.3 // times which it may cost on the way
enum {
    LIST_TRIES = 4, // for each class in a round, and more as the list grows
    LIST_PATIENCE = 2,
    EXACT_ROWS = 200,   // wrong ones, past which no exact list is sought
    EXACT_PATIENCE = 6, // while an exact list is sought, and errors are left
    MOST_LIST_RULES = 4096,
};
