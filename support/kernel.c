#include "support/kernel.h"

// The instruction sets tested here are those that cmake/Sources.cmake enables.
static Kernel best_kernel(void) {
#ifdef CHARADE_X86_KERNELS
#define HAS(feature) __builtin_cpu_supports(feature)
    if (HAS("avx2") && HAS("bmi") && HAS("bmi2") && HAS("popcnt")) {
        const bool wide = HAS("avx512f") && HAS("avx512bw") && HAS("avx512dq") && HAS("avx512vl") &&
                          HAS("avx512vpopcntdq") && HAS("avx512vbmi") && HAS("avx512vbmi2") &&
                          HAS("avx512vnni") && HAS("avx512bitalg");
        return wide ? KERNEL_AVX512 : KERNEL_AVX2;
    }
#endif
    return KERNEL_PORTABLE;
}

Kernel kernel_resolve(Kernel wanted) {
    const Kernel best = best_kernel();
    return wanted == KERNEL_BEST || wanted > best ? best : wanted;
}
