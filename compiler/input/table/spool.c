#include "compiler/input/table/spool.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool copy_stream(FILE *from, FILE *to) {
    char block[1 << 16];
    for (size_t length = sizeof block; length == sizeof block;) {
        length = fread(block, 1, sizeof block, from);
        if (ferror(from) || fwrite(block, 1, length, to) != length)
            return false;
    }
    return fflush(to) == 0;
}

bool spool_input(Input *input, bool *rereadable, Diagnostics *diagnostics) {
    *rereadable = true;
    if (input->bytes)
        return true;
    const bool is_standard = strcmp(input->path, "-") == 0;
    struct stat status;
    *rereadable = (is_standard ? fstat(STDIN_FILENO, &status) : stat(input->path, &status)) == 0 &&
                  (S_ISREG(status.st_mode) || S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode));
    if (!*rereadable || (S_ISREG(status.st_mode) && !is_standard))
        return true;
    FILE *from = is_standard ? stdin : fopen(input->path, "re");
    input->copy = from ? tmpfile() : NULL;
    const bool ok = (input->copy && copy_stream(from, input->copy)) ||
                    report_system_error(diagnostics, (Location){.file = input->path},
                                        "copy it to a temporary file");
    if (from && !is_standard)
        fclose(from);
    return ok;
}
