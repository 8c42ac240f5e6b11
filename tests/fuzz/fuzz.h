// What the fuzz targets share. A target aborts when a property fails, and reads no file.
#pragma once

#include "compiler/problem/problem.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(property) ((property) ? (void)0 : fuzz_fail(#property, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *property, const char *file, int line);

// Renders each message, and counts the warnings.
Diagnostics fuzz_diagnostics(uint32_t *warnings);
// Loads with the problem's options. A refusal must come with an error, and only a refusal may.
bool fuzz_load(Problem *problem, const uint8_t *data, size_t size, InputFormat format);
// What loaded must print as a description that reads back the same, and must run on its examples.
void fuzz_exercise(const Problem *problem);
// Reads a table as examples, then as cases of what was inferred, and as cases of other attributes.
void fuzz_table(const uint8_t *data, size_t size, InputFormat format, Options options);
