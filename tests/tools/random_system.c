// random_system SEED FOLDER [FEATURES]: writes system.charade and cases.csv for tests in Python.
// FEATURES is a sum of RandomFeature bits; without it the seed chooses them.
#include "tests/support/random_system.h"
#include "backends/common/backend.h"
#include "runtime/phrase.h"

#include <csv.h>
#include <stdlib.h>
#include <unistd.h>

enum { CASES = 60 };

static void write_cell(FILE *out, const char *text, bool is_last) {
    csv_fwrite(out, text, strlen(text));
    fputc(is_last ? '\n' : ',', out);
}

static void write_cases(FILE *out, Random *random, RuleSystem *system) {
    const uint32_t count = system->attributes.count;
    Datum *data = POOL_NEW(&system->pool, Datum, count);
    for (uint32_t i = 0; i < count; i++)
        write_cell(out, attribute_at(system, i)->name, i + 1 == count);
    for (uint32_t row = 0; row < CASES; row++) {
        random_case(random, system, data);
        for (uint32_t i = 0; i < count; i++) {
            const Attribute *attribute = attribute_at(system, i);
            const NumberText number = attribute_number_text(attribute, data[i].number);
            write_cell(out,
                       !datum_is_known(data[i]) ? "?"
                       : attribute->kind == ATTRIBUTE_NUMBER
                           ? number.text
                           : attribute->values.items[data[i].value].name,
                       i + 1 == count);
        }
    }
}

static bool write_files(Random *random, RuleSystem *system) {
    FILE *out = fopen("system.charade", "w");
    if (!out)
        return false;
    const bool ok =
        emit_charade(&(Emission){.system = system, .out = out, .diagnostics = &(Diagnostics){0}});
    if (fclose(out) != 0 || !ok)
        return false;
    out = fopen("cases.csv", "w");
    if (out)
        write_cases(out, random, system);
    return out && fclose(out) == 0;
}

int main(int count, char **words) {
    if (count < 3 || chdir(words[2]) != 0) {
        fputs("usage: random_system SEED FOLDER [FEATURES]\n", stderr);
        return 2;
    }
    Random random = {strtoull(words[1], NULL, 10)};
    const unsigned features =
        count > 3 ? (unsigned)strtoul(words[3], NULL, 0) : random_below(&random, RANDOM_ALL + 1);
    RuleSystem system = {0};
    random_system(&random, features, &system);
    const bool ok = write_files(&random, &system);
    system_free(&system);
    return !ok;
}
