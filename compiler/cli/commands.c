#include "compiler/cli/commands.h"

// clang-format off
static const Command commands[COMMAND_COUNT] = {
    [COMMAND_LEARN] = {"learn", "INPUT", 1, 1, FOR_LEARN,
     "learn a rule system from examples",
     "INPUT is a CSV or ARFF table, a .charade description, or - for standard input.",
     {{"learn data.csv --goal class -o model.c", "a classifier, as model.c and model.h"},
      {"learn data.csv --min-support 5 --max-premise 3", "every exact rule within these limits"},
      {"learn clinic.charade -o clinic.clp", "a CLIPS knowledge base, using axioms and structure"},
      {"learn valid.csv --method kcnf --max-premise 2", "constraints that all the rows obey"}}},
    [COMMAND_COMPILE] = {"compile", "RULES", 1, 1, FOR_COMPILE,
     "translate a rule system for another engine",
     "RULES is a .charade or RuleML file.",
     {{"compile model.charade -o model.c --main", "C with a small CSV filter program"},
      {"compile model.charade --to sql --table patients", "a query over a table"},
      {"compile model.charade -o report.html --examples data.csv", "a page to review"}}},
    [COMMAND_RUN] = {"run", "RULES CASES", 2, 2, FOR_RUN,
     "apply a rule system to cases",
     "Writes CSV: a row for each case, a column for each concluded attribute.",
     {{"run model.charade cases.csv", "the answers"},
      {"run model.charade cases.csv --explain", "with the rules behind them"},
      {"run model.charade - --min-certainty 0.8", "from standard input, abstaining when unsure"}}},
    [COMMAND_CHECK] = {"check", "RULES [EXAMPLES]", 1, 2, FOR_CHECK,
     "look for defects in a rule system",
     "Exits 1 if an example refutes an exact rule, or a property that RULES claims fails.",
     {{"check rules.charade", "redundancy, cycles, conflicts, rules that cannot fire"},
      {"check rules.charade data.csv", "also soundness and completeness on these examples"}}},
    [COMMAND_DIFF] = {"diff", "OLD NEW [CASES]", 2, 3, FOR_DIFF,
     "compare two rule systems, and their answers",
     "Matches rules by meaning, not by name. Exits 0 only if they are the same.",
     {{"diff old.charade new.charade", "rules added, removed and changed"},
      {"diff old.charade new.charade cases.csv --keep id", "and the cases whose answer changes"}}},
    [COMMAND_EVAL] = {"eval", "INPUT", 1, 1, FOR_EVAL,
     "measure how well rules predict examples that they have not seen",
     "INPUT with examples is learned from; rules with none are scored on --test as they are.",
     {{"eval data.csv --goal class", "five folds"},
      {"eval train.csv --goal class --test test.csv --json", "a test file, figures as JSON"},
      {"eval model.charade --test new.csv", "a stored or edited model"}}},
    [COMMAND_VERIFY] = {"verify", "RULES [CASES]", 1, 2, FOR_VERIFY,
     "run a real target and compare its answers with those of run",
     "With no CASES it makes its own, around every threshold. Exits 1 if any answer differs.",
     {{"verify model.charade --to c", "with the system's C compiler"},
      {"verify model.charade cases.csv --to clips", "in CLIPS, on these cases"}}},
    [COMMAND_DESCRIBE] = {"describe", "TABLE", 1, 1, FOR_DESCRIBE,
     "write a table's inferred declarations, to refine",
     "The result is a .charade description that learn accepts in place of the table.",
     {{"describe data.csv -o data.charade", "then add orders, axioms and a goal"}}},
};
// clang-format on

const Command *command_at(CommandId id) {
    return &commands[id];
}
