// CSV tables. The input's length picks one of the reading flags, or none.
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Options options = options_default();
    switch (size % 16) {
    case 0: options.decimal = ","; break;
    case 1: options.separator = ";"; break;
    case 2: options.header_line = 2; break;
    case 3: options.missing = "-1,x"; break;
    case 4: options.ignore = "a"; break;
    case 5: options.nominal = "c"; break;
    case 6: options.encoding = "windows-1252"; break;
    case 7: options.method = METHOD_DNF; break;
    case 8: options.no_header = true; break;
    case 9: options.baskets = true; break;
    case 10: options.date_format = "M/D/Y"; break;
    case 11: options.unit = "c=$"; break;
    case 12: options.numeric = "c"; break;
    case 13: options.missing_in = "c=1"; break;
    default: break;
    }
    fuzz_table(data, size, INPUT_CSV, options);
    return 0;
}
