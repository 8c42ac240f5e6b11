// charade describe TABLE: a description that stands for the table, for an expert to refine.
#include "compiler/cli/command.h"
#include "compiler/cli/output.h"
#include "compiler/cli/terminal.h"
#include "compiler/input/load.h"
#include "runtime/phrase.h"

#include <libgen.h>
#include <stdlib.h>

enum { MOST_VALUES_LISTED = 1000 };

// What a column's cells came to.
typedef struct Profile {
    uint32_t unknown, bits; // the cells that are 0 or 1
    double least, greatest;
} Profile;

static Profile profile_of(const Examples *examples, uint32_t attribute) {
    Profile profile = {.least = INFINITY, .greatest = -INFINITY};
    for (uint32_t row = 0; row < examples->count; row++) {
        const Datum datum = examples_datum(examples, row, attribute);
        if (!datum_is_known(datum)) {
            profile.unknown++;
            continue;
        }
        profile.bits += datum.number == 0 || datum.number == 1;
        profile.least = datum.number < profile.least ? datum.number : profile.least;
        profile.greatest = datum.number > profile.greatest ? datum.number : profile.greatest;
    }
    return profile;
}

// Declaring such a column would change what is learned, or drown the file.
static void leave_inferred(Text *text, const char *name, const char *reason) {
    text_add(text, "# ");
    phrase_name(text, name);
    text_format(text, " is left to be inferred, as it %s", reason);
}

static void describe_attribute(Text *text, const Problem *problem, uint32_t index) {
    const Attribute *attribute = attribute_at(&problem->system, index);
    const Column *column = &problem->examples.columns.items[index];
    if (column->is_sparse) {
        phrase_attribute(text, attribute);
        text_format(text, "  # in %u basket%s\n", column->present.count,
                    plural(column->present.count));
        return;
    }
    const Profile profile = profile_of(&problem->examples, index);
    const uint32_t known = problem->examples.count - profile.unknown;
    const char *before = "  # ";
    const bool is_number = attribute->kind == ATTRIBUTE_NUMBER;
    const char *reason =
        !attribute->inferred                           ? NULL
        : is_number && known && profile.bits == known  ? "may hold labels or numbers"
        : attribute->values.count > MOST_VALUES_LISTED ? "has too many values to list"
                                                       : NULL;
    if (reason) {
        leave_inferred(text, attribute->name, reason);
        before = "; ";
    } else {
        phrase_attribute(text, attribute);
    }
    if (is_number && known) {
        text_format(text, "%s%s to %s", before,
                    attribute_number_text(attribute, profile.least).text,
                    attribute_number_text(attribute, profile.greatest).text);
        before = "; ";
    }
    if (profile.unknown)
        text_format(text, "%s%u unknown", before, profile.unknown);
    text_add(text, "\n");
}

// The flags that say how to read the table must go with it.
static void state_reading_options(Problem *problem) {
    static const char *const names[] = {"ignore",    "nominal",     "missing",  "separator",
                                        "decimal",   "header-line", "encoding", "weight",
                                        "no-header", "numeric"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const OptionSpec *spec = option_named(names[i]);
        if (option_is_given(&problem->options, spec))
            system_state(&problem->system, spec->name,
                         option_text(&problem->options, spec, &problem->system.pool));
    }
}

// A relative path between two absolute ones that hold no links.
static void add_route(Text *route, const char *folder, const char *file) {
    for (;;) {
        folder += *folder == '/';
        file += *file == '/';
        const size_t length = strcspn(folder, "/");
        if (!length || strncmp(folder, file, length) != 0 || file[length] != '/')
            break;
        folder += length;
        file += length;
    }
    for (; *folder; folder += *folder == '/') {
        text_add(route, "../");
        folder += strcspn(folder, "/");
    }
    text_add(route, file);
}

// `examples` looks for its table from the description's folder. That of standard output is not
// known, so a table in another folder is then named in full.
static void describe_origin(Text *text, Pool *pool, const char *table, const char *output) {
    if (strcmp(table, "-") == 0) {
        text_add(text, "# Name the table here: examples \"data.csv\"\n");
        return;
    }
    char *output_copy = output ? pool_string(pool, output, strlen(output)) : NULL;
    char *table_copy = pool_string(pool, table, strlen(table));
    const bool moves = output_copy && table_copy && table[0] != '/' && strchr(output, '/');
    char *from = moves ? realpath(dirname(output_copy), NULL) : NULL;
    const bool in_full = !output && table_copy && table[0] != '/' && strchr(table, '/');
    char *to = moves || in_full ? realpath(dirname(table_copy), NULL) : NULL;
    Text route = {0};
    const char *slash = strrchr(table, '/');
    const char *file =
        to ? pool_format(pool, "%s/%s", to[1] ? to : "", slash ? slash + 1 : table) : NULL;
    if (from && file)
        add_route(&route, from, file);
    else
        text_add(&route, in_full && file ? file : table);
    text_add(text, "examples ");
    phrase_name(text, text_string(&route));
    text_add(text, "\n");
    text->failed |= route.failed;
    text_free(&route);
    free(from);
    free(to);
}

static bool write_description(Problem *problem, const char *path, Diagnostics *diagnostics) {
    Text text = {0};
    state_reading_options(problem);
    text_format(
        &text,
        "# Inferred from %u row%s. Refine it: order values with <, group them, add axioms.\n",
        problem->examples.count, plural(problem->examples.count));
    for (uint32_t i = 0; i < problem->identifiers.count; i++) {
        leave_inferred(&text, problem->identifiers.items[i], "seems to be an identifier");
        text_add(&text, "\n");
    }
    for (uint32_t i = 0; i < problem->system.attributes.count; i++)
        describe_attribute(&text, problem, i);
    text_add(&text, "\n");
    if (!problem->system.pool.failed)
        phrase_controls(&text, &problem->system);
    describe_origin(&text, &problem->system.pool, path, problem->options.output);
    Output output = {0};
    const bool ok =
        text.failed || problem->system.pool.failed
            ? report_out_of_memory(diagnostics)
            : output_open(&output, problem->options.output, &problem->files, diagnostics);
    if (ok) {
        terminal_make_way(diagnostics, output.stream);
        fwrite(text.bytes, 1, text.length, output.stream);
    }
    text_free(&text);
    return outputs_close(&output, 1, ok, diagnostics);
}

ExitStatus command_describe(const Invocation *invocation) {
    const char *path = invocation->operands[0];
    const InputFormat format = input_format(path, INPUT_CSV);
    if (format != INPUT_CSV && format != INPUT_ARFF) {
        report(invocation->diagnostics, SEVERITY_ERROR, (Location){.file = path},
               "describe takes a CSV or ARFF table");
        return EXIT_USAGE;
    }
    Problem problem = {.options = invocation->options, .may_stream = invocation->options.baskets};
    const bool ok =
        problem_load(&problem, (Input){.path = path}, format, invocation->diagnostics) &&
        write_description(&problem, path, invocation->diagnostics);
    problem_free(&problem);
    return ok ? EXIT_DONE : EXIT_FAILED;
}
