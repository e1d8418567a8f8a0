// Allocation, and the copy behind `memref.copy` on strided memrefs.
#include "runtime.h"

#include <stdlib.h>
#include <string.h>

EXPORT void *mlirAlloc(size_t size) { return malloc(size); }
EXPORT void mlirFree(void *pointer) { free(pointer); }
EXPORT void mlirAlignedFree(void *pointer) { free(pointer); }

EXPORT void *mlirAlignedAlloc(size_t alignment, size_t size) {
  void *pointer;
  return posix_memalign(&pointer, alignment < sizeof pointer ? sizeof pointer : alignment, size) ? NULL : pointer;
}

// A copy whose dimensions from `loopCount` on are contiguous on both sides, and move as one run of bytes.
typedef struct {
  Index loopCount, runSize, elementSize;
  const Index *sizes, *sourceStrides, *targetStrides;
} Copy;

static void copySlice(const Copy *copy, Index dimension, const char *source, char *target) {
  Index count = copy->sizes[dimension];
  Index sourceStep = copy->sourceStrides[dimension] * copy->elementSize;
  Index targetStep = copy->targetStrides[dimension] * copy->elementSize;
#define REPEAT(statement)                                                                                              \
  for (Index i = 0; i < count; ++i, source += sourceStep, target += targetStep) statement
  // A constant size turns the call into one load and one store.
  if (dimension + 1 < copy->loopCount) REPEAT(copySlice(copy, dimension + 1, source, target));
  else if (copy->runSize == 4) REPEAT(memmove(target, source, 4));
  else if (copy->runSize == 8) REPEAT(memmove(target, source, 8));
  else REPEAT(memmove(target, source, copy->runSize));
#undef REPEAT
}

EXPORT void memrefCopy(Index elementSize, Unranked *source, Unranked *target) {
  const Index *sizes = sizesOf(*source), *sourceStrides = stridesOf(*source), *targetStrides = stridesOf(*target);
  for (Index i = 0; i < source->rank; ++i)
    if (sizes[i] == 0) return;

  Index last = source->rank - 1, run = 1;
  while (last >= 0 && (sizes[last] == 1 || (sourceStrides[last] == run && targetStrides[last] == run)))
    run *= sizes[last--];

  Copy copy = {last + 1, run * elementSize, elementSize, sizes, sourceStrides, targetStrides};
  const char *from = elementAt(*source, source->descriptor->offset, elementSize);
  char *to = elementAt(*target, target->descriptor->offset, elementSize);
  if (copy.loopCount == 0) memmove(to, from, copy.runSize);
  else copySlice(&copy, 0, from, to);
}
