#include "compiler/emit/emission.h"

#include "compiler/emit/dossier.h"
#include "compiler/input/load.h"
#include "compiler/input/table/spool.h"

#include <assert.h>
#include <errno.h>

const Backend *emission_backend(const char *format, const char *path, Diagnostics *diagnostics) {
    if (!format) {
        const Backend *implied = path ? backend_for_path(path) : NULL;
        return implied ? implied : backend_named("charade");
    }
    if (backend_named(format))
        return backend_named(format);
    Text names = {0};
    for (uint32_t i = 0; backend_at(i); i++)
        text_format(&names, "%s%s", i ? ", " : "", backend_at(i)->name);
    report(diagnostics, SEVERITY_ERROR, NOWHERE, "there is no format '%s'; choose from %s", format,
           text_string(&names));
    text_free(&names);
    return NULL;
}

Emission emission_start(const Problem *problem, const Options *options, Diagnostics *diagnostics) {
    return (Emission){.system = &problem->system,
                      .stem = "model",
                      .prefix = options->prefix,
                      .dialect = options->dialect,
                      .number = options->number,
                      .table = options->table,
                      .with_main = options->with_main,
                      .diagnostics = diagnostics};
}

// The user did not name this file, so it is replaced only if nothing of theirs would be lost.
static bool may_replace_header(const Backend *backend, const char *path, Diagnostics *diagnostics) {
    const Location where = {.file = path};
    FILE *file = fopen(path, "re");
    if (!file)
        return errno == ENOENT || report_system_error(diagnostics, where, "read it");
    char line[128] = "";
    const bool is_empty = !fgets(line, sizeof line, file) && feof(file);
    fclose(file);
    return is_empty || backend->wrote_header(line) ||
           report_error(diagnostics, where,
                        "the header would replace this file, which Charade did not write; move it, "
                        "or choose another name for the output");
}

bool emission_open(Emission *emission, Problem *problem, const Backend *backend, const char *path,
                   FileOpener *open_file, StagedFile files[EMISSION_FILES]) {
    if (!open_file(&files[0], path, &problem->files, emission->diagnostics))
        return false;
    emission->out = files[0].stream;
    if (!files[0].temporary)
        return true;
    Pool *pool = &problem->system.pool;
    const char *name = file_name(path), *dot = strrchr(name, '.');
    const char *end = dot && dot != name ? dot : name + strlen(name);
    const char *header = pool_format(pool, "%.*s.h", (int)(end - path), path);
    emission->stem = pool_string(pool, name, (size_t)(end - name));
    if (!header || !emission->stem)
        return report_out_of_memory(emission->diagnostics);
    if (!backend->wrote_header || strcmp(header, path) == 0)
        return true;
    if (!open_file(&files[1], header, &problem->files, emission->diagnostics))
        return false;
    emission->header = files[1].stream;
    return !files[1].temporary || may_replace_header(backend, header, emission->diagnostics);
}

// The examples of --examples take the place of the input's own.
static bool gather_examples(Problem *problem, const Backend *backend, Emission *emission) {
    Diagnostics *diagnostics = emission->diagnostics;
    Input table = {.path = problem->options.examples};
    bool rereadable;
    bool ok =
        !table.path || ((!backend->wants_review || spool_input(&table, &rereadable, diagnostics)) &&
                        problem_replace_examples(problem, table, diagnostics));
    if (table.path || (backend->wants_review && problem->examples.count))
        emission->examples = &problem->examples;
    ok = ok && (!backend->wants_review ||
                dossier_complete(&emission->dossier, problem, table, diagnostics));
    if (table.copy)
        fclose(table.copy);
    return ok;
}

bool emission_write(Emission *emission, Problem *problem, const Backend *backend) {
    assert(emission->out && emission->system == &problem->system);
    return gather_examples(problem, backend, emission) && backend->emit(emission);
}
