// Put into LD_PRELOAD, this keeps Earmark's kernel and FFmpeg from using AVX-512.

extern "C" {
#include <libavutil/cpu.h>
}

#include <hwy/targets.h>

[[gnu::constructor]] static void hide_avx512() {
  hwy::DisableTargets(HWY_AVX2 - 1);  // better targets have lower bits
  av_force_cpu_flags(av_get_cpu_flags() & ~(AV_CPU_FLAG_AVX512 | AV_CPU_FLAG_AVX512ICL));
}
