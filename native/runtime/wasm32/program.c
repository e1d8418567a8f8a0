// What a whole program needs beyond a call.
#include "../runtime.h"

#include <stdbool.h>

// Buffers standard output as ../program.c does, so that it falls in the same place among the results.
EXPORT void memrefPrepareOutput(bool isTerminal) {
  // The C library keeps 8 bytes for itself.
  static char buffer[4096 + 8];
  setvbuf(stdout, buffer, isTerminal ? _IOLBF : _IOFBF, sizeof buffer);
}
