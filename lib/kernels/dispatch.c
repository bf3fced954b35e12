#include "kernels/kernels.h"

extern const icai_kernels icai_kernels_baseline_32, icai_kernels_baseline_64;
extern const icai_kernels icai_kernels_avx2_32, icai_kernels_avx2_64;
extern const icai_kernels icai_kernels_avx512_32, icai_kernels_avx512_64;

const icai_kernels *const icai_kernel_tables[][2] = {
    [ICAI_BASELINE] = {&icai_kernels_baseline_32, &icai_kernels_baseline_64},
#ifdef __x86_64__
    [ICAI_AVX2] = {&icai_kernels_avx2_32, &icai_kernels_avx2_64},
    [ICAI_AVX512] = {&icai_kernels_avx512_32, &icai_kernels_avx512_64},
#endif
};
