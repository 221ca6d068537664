// glibc 2.35 gave these a new version, which would shut out systems with 2.34. The linker's --wrap sends calls here.
#ifdef __aarch64__
#define FIRST_VERSION "GLIBC_2.17"
#else
#define FIRST_VERSION "GLIBC_2.2.5"
#endif

double older_hypot(double x, double y);
float older_hypotf(float x, float y);
__asm__(".symver older_hypot, hypot@" FIRST_VERSION);
__asm__(".symver older_hypotf, hypotf@" FIRST_VERSION);

double __wrap_hypot(double x, double y) { return older_hypot(x, y); }
float __wrap_hypotf(float x, float y) { return older_hypotf(x, y); }
