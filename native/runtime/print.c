// The scalar printers that `vector.print` calls.
#include "runtime.h"

EXPORT void printI64(int64_t value) { printf("%lld", (long long)value); }
EXPORT void printU64(uint64_t value) { printf("%llu", (unsigned long long)value); }
EXPORT void printF64(double value) { printf("%g", value); }
EXPORT void printF32(float value) { printf("%g", value); }
EXPORT void printF16(uint16_t bits) { printf("%g", memrefWidenF16(bits)); }
EXPORT void printBF16(uint16_t bits) { printf("%g", memrefWidenBF16(bits)); }
EXPORT void printString(const char *text) { fputs(text, stdout); }
EXPORT void printOpen(void) { fputs("( ", stdout); }
EXPORT void printClose(void) { fputs(" )", stdout); }
EXPORT void printComma(void) { fputs(", ", stdout); }
EXPORT void printNewline(void) { putchar('\n'); }
EXPORT void printFlops(double flops) { fprintf(stderr, "%f GFLOPS\n", flops / 1e9); }
