// `check`: prints a review, for people or as JSON, and fails if the review does.
#include "backends/common/review_json.h"
#include "compiler/check/review.h"
#include "compiler/cli/command.h"
#include "compiler/cli/output.h"
#include "compiler/cli/terminal.h"
#include "compiler/input/load.h"
#include "compiler/problem/axioms.h"

enum { FINDINGS_PRINTED = 20 };

static void print_heading(FILE *out, const Survey *survey) {
    fprintf(out, "%s: ", survey->title);
    if (survey->extent == EXTENT_SKIPPED)
        fprintf(out, "not checked (%s)\n", survey->remark);
    else if (survey->extent == EXTENT_CUT)
        fprintf(out, "%u found before the search was cut (%s)\n", survey->count, survey->remark);
    else if (survey->count && survey->remark)
        fprintf(out, "%u (%s)\n", survey->count, survey->remark);
    else if (survey->count)
        fprintf(out, "%u\n", survey->count);
    else
        fputs("none\n", out);
}

static void print_survey(FILE *out, const RuleSystem *system, const Survey *survey) {
    print_heading(out, survey);
    uint32_t printed = 0;
    for (; printed < survey->listed.count && printed < FINDINGS_PRINTED; printed++) {
        const Finding *finding = &survey->listed.items[printed];
        const Location where =
            finding->rule == NO_INDEX ? NOWHERE : system->rules.items[finding->rule].where;
        if (where.file && where.line)
            fprintf(out, "  %s:%u: %s\n", where.file, where.line, finding->text);
        else
            fprintf(out, "  %s\n", finding->text);
    }
    if (printed < survey->count)
        fprintf(out, "  and %u more; --json lists %u\n", survey->count - printed,
                survey->listed.count);
}

static void print_claim(FILE *out, const char *name, Property property) {
    fprintf(out, "Claim %s: %s", name, verdict_text(property.verdict));
    if (property.remark)
        fprintf(out, " (%s)", property.remark);
    fputc('\n', out);
}

static void print_review(FILE *out, const RuleSystem *system, const Review *review) {
    for (uint32_t kind = 0; kind < FINDING_KIND_COUNT; kind++)
        if (review->surveys[kind].extent != EXTENT_IRRELEVANT)
            print_survey(out, system, &review->surveys[kind]);
    const bool monotone = review->monotone.verdict != VERDICT_UNCHECKED;
    fputs(system->claims || monotone ? "\n" : "\nThe file claims nothing.\n", out);
    for (unsigned i = 0; i < CLAIM_COUNT; i++)
        if (system->claims >> i & 1)
            print_claim(out, claim_name(i), review->properties[i]);
    if (monotone)
        print_claim(out, "monotone", review->monotone);
}

static bool print_json(FILE *out, const Problem *problem, const Review *review) {
    json_t *root = review_json(review, &problem->system);
    if (!root)
        return false;
    json_dumpf(root, out, JSON_INDENT(2));
    fputc('\n', out);
    json_decref(root);
    return true;
}

// Axioms that contradict each other are an error here as in `learn`, and they show as dead.
static bool axioms_are_consistent(const Problem *problem, const Review *review,
                                  Diagnostics *diagnostics) {
    bool suspect = false;
    LIST_FOR_EACH (const Finding, finding, &review->surveys[FINDING_DEAD].listed)
        suspect |= problem->system.rules.items[finding->rule].kind == RULE_AXIOM;
    if (!suspect)
        return true;
    AxiomEngine axioms;
    const bool consistent = axiom_engine_start(&axioms, &problem->system, diagnostics);
    axiom_engine_free(&axioms);
    return consistent;
}

static void report_claim(Location file, const char *name, Property property,
                         Diagnostics *diagnostics) {
    if (property_is_unmet(property))
        report(diagnostics, SEVERITY_ERROR, file, "the claim '%s' %s", name,
               property.cut ? "is not proved; raise --effort" : "fails");
}

static bool report_failure(const Problem *problem, const Review *review, Diagnostics *diagnostics) {
    const Location file = {.file = problem->files.count ? problem->files.items[0] : NULL};
    const uint32_t refuted = review->surveys[FINDING_REFUTED].count;
    for (unsigned i = 0; i < CLAIM_COUNT; i++)
        if (problem->system.claims >> i & 1)
            report_claim(file, claim_name(i), review->properties[i], diagnostics);
    report_claim(file, "monotone", review->monotone, diagnostics);
    const uint32_t stale = review->surveys[FINDING_STALE].count;
    if (review->miscounted)
        report(diagnostics, SEVERITY_ERROR, file,
               "the counts of %u rule%s are stale; correct or delete them", stale, plural(stale));
    if (refuted && !(problem->system.claims & CLAIM_SOUND))
        report(diagnostics, SEVERITY_ERROR, file, "the examples refute %u rule%s", refuted,
               plural(refuted));
    return false;
}

static bool check(Problem *problem, Diagnostics *diagnostics) {
    const Review *review = review_problem(problem, &problem->system.pool, diagnostics);
    Output output = {0};
    bool ok = review && output_open(&output, problem->options.output, &problem->files, diagnostics);
    if (ok)
        terminal_make_way(diagnostics, output.stream);
    if (ok && problem->options.json)
        ok = print_json(output.stream, problem, review) || report_out_of_memory(diagnostics);
    else if (ok)
        print_review(output.stream, &problem->system, review);
    return outputs_close(&output, 1, ok, diagnostics) && ok &&
           axioms_are_consistent(problem, review, diagnostics) &&
           (!review->failed || report_failure(problem, review, diagnostics));
}

ExitStatus command_check(const Invocation *invocation) {
    Diagnostics *diagnostics = invocation->diagnostics;
    Problem problem;
    const bool ok = load_rules(invocation, &problem) &&
                    (invocation->operand_count < 2 ||
                     problem_replace_examples(&problem, (Input){.path = invocation->operands[1]},
                                              diagnostics)) &&
                    check(&problem, diagnostics);
    problem_free(&problem);
    return ok ? EXIT_DONE : EXIT_FAILED;
}
