// Wall-clock time since 1970.
#include "runtime.h"

#include <time.h>

static int64_t nanoseconds(void) {
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

EXPORT int64_t nanoTime(void) { return nanoseconds(); }
EXPORT int64_t _mlir_ciface_nanoTime(void) { return nanoseconds(); }
EXPORT double rtclock(void) { return nanoseconds() / 1e9; }
EXPORT double _mlir_ciface_rtclock(void) { return nanoseconds() / 1e9; }
