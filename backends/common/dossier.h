// What the report tells beside the rules: where they came from, their review, and how well they do.
// compiler/emit gathers it. A file is named without its folder.
#pragma once

#include "runtime/evaluation.h"
#include "runtime/review.h"

// How the rules were learned, when that happened in this run.
typedef struct Training {
    StringList files;
    uint32_t rows;
    uint32_t given_rules;    // that the input had already, axioms aside
    Evaluation validation;   // no goals if there was none
    uint32_t validated_rows; // fewer than `rows` of a large table
    const char *excuse;      // why a system with goals has no validation; else NULL
} Training;

typedef struct Dossier {
    const char *source;       // the file that the first rule was read from, or empty
    const Training *training; // NULL if nothing is known of it
    const Review *review;

    // Of the emission's examples.
    StringList files;
    bool are_training_rows; // else nobody knows whether the rules have seen them
    Evaluation evaluation;  // no goals where only the review's scores apply
} Dossier;
