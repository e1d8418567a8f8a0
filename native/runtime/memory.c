// Allocation, and the copy behind `memref.copy` on strided memrefs.
#include "runtime.h"

#include <stdlib.h>
#include <string.h>

EXPORT void *mlirAlloc(uint64_t size) { return malloc(size); }
EXPORT void mlirFree(void *pointer) { free(pointer); }
EXPORT void mlirAlignedFree(void *pointer) { free(pointer); }

EXPORT void *mlirAlignedAlloc(uint64_t alignment, uint64_t size) {
  void *pointer;
  return posix_memalign(&pointer, alignment < sizeof pointer ? sizeof pointer : alignment, size) ? NULL : pointer;
}

// A copy whose dimensions from `loopCount` on are contiguous on both sides, and move as one run of bytes.
typedef struct {
  int64_t loopCount, runSize, elementSize;
  const int64_t *sizes, *sourceStrides, *targetStrides;
} Copy;

static void copySlice(const Copy *copy, int64_t dimension, const char *source, char *target) {
  int64_t count = copy->sizes[dimension];
  int64_t sourceStep = copy->sourceStrides[dimension] * copy->elementSize;
  int64_t targetStep = copy->targetStrides[dimension] * copy->elementSize;
#define REPEAT(statement)                                                                                              \
  for (int64_t i = 0; i < count; ++i, source += sourceStep, target += targetStep) statement
  // A constant size turns the call into one load and one store.
  if (dimension + 1 < copy->loopCount) REPEAT(copySlice(copy, dimension + 1, source, target));
  else if (copy->runSize == 4) REPEAT(memmove(target, source, 4));
  else if (copy->runSize == 8) REPEAT(memmove(target, source, 8));
  else REPEAT(memmove(target, source, copy->runSize));
#undef REPEAT
}

EXPORT void memrefCopy(int64_t elementSize, Unranked *source, Unranked *target) {
  const int64_t *sizes = sizesOf(*source), *sourceStrides = stridesOf(*source), *targetStrides = stridesOf(*target);
  for (int64_t i = 0; i < source->rank; ++i)
    if (sizes[i] == 0) return;

  int64_t last = source->rank - 1, run = 1;
  while (last >= 0 && (sizes[last] == 1 || (sourceStrides[last] == run && targetStrides[last] == run)))
    run *= sizes[last--];

  Copy copy = {last + 1, run * elementSize, elementSize, sizes, sourceStrides, targetStrides};
  const char *from = elementAt(*source, source->descriptor->offset, elementSize);
  char *to = elementAt(*target, target->descriptor->offset, elementSize);
  if (copy.loopCount == 0) memmove(to, from, copy.runSize);
  else copySlice(&copy, 0, from, to);
}
