// The scalar printers that `vector.print` calls, and control over standard output.
#include "runtime.h"

#include <fcntl.h>
#include <unistd.h>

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

// Node.js makes a piped standard output non-blocking, and stdio drops what does not fit in a full pipe.
// Returns the flags to hand to memrefEndOutput.
EXPORT int memrefBeginOutput(void) {
  int flags = fcntl(STDOUT_FILENO, F_GETFL);
  if (flags & O_NONBLOCK) fcntl(STDOUT_FILENO, F_SETFL, flags & ~O_NONBLOCK);
  return flags;
}

EXPORT void memrefEndOutput(int flags) {
  fflush(stdout);
  if (flags & O_NONBLOCK) fcntl(STDOUT_FILENO, F_SETFL, flags);
}
