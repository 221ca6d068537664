#pragma once

// The instruction sets that Highway compiles for. A source file includes this before any header of Highway.

// Our code keeps vectors in arrays, which SVE and RVV do not allow. The other two gain nothing over their
// neighbours.
#define HWY_DISABLED_TARGETS \
  (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_SSSE3 | HWY_AVX3_DL)
#ifdef __aarch64__
// Every ARM64 processor has NEON, but Highway's check at run time also wants AES, which a Raspberry Pi 4
// lacks.
#define HWY_COMPILE_ONLY_STATIC
#endif
