// Choosing a vector kernel at run time.
//
// A file named *.simd.c is compiled once for each kernel, with that kernel's instructions enabled
// and vector.h mapped onto them. It names each exported function KERNEL_NAME(f); its header says
// KERNEL_DECLARE(result, f, (parameters)); callers write KERNEL_PICK(kernel, f)(arguments).
// Every kernel must give the same bits.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum Kernel { KERNEL_BEST, KERNEL_PORTABLE, KERNEL_AVX2, KERNEL_AVX512 } Kernel;

// The best kernel that this processor runs, but none above `wanted`. Never KERNEL_BEST.
Kernel kernel_resolve(Kernel wanted);

// Bitsets that kernels read are whole blocks, as wide as the widest vector, with spare bits clear.
enum { BLOCK_WORDS = 8 };

static inline size_t block_words(size_t bit_count) {
    return (bit_count + 64 * BLOCK_WORDS - 1) / (64 * BLOCK_WORDS) * BLOCK_WORDS;
}

#if defined(KERNEL_IS_AVX512)
#define KERNEL_NAME(name) name##_avx512
#elif defined(KERNEL_IS_AVX2)
#define KERNEL_NAME(name) name##_avx2
#else
#define KERNEL_NAME(name) name##_portable
#endif

#ifdef CHARADE_X86_KERNELS
#define KERNEL_DECLARE(Result, name, parameters)                                                   \
    Result name##_portable parameters;                                                             \
    Result name##_avx2 parameters;                                                                 \
    Result name##_avx512 parameters
#define KERNEL_PICK(kernel, name)                                                                  \
    ((kernel) == KERNEL_AVX512 ? name##_avx512                                                     \
     : (kernel) == KERNEL_AVX2 ? name##_avx2                                                       \
                               : name##_portable)
#else
#define KERNEL_DECLARE(Result, name, parameters) Result name##_portable parameters
#define KERNEL_PICK(kernel, name) ((void)(kernel), name##_portable)
#endif
