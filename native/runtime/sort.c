// stdSort*: sorts the first `count` elements of a contiguous rank-1 memref.
#include "runtime.h"

#include <stdlib.h>

#define DEFINE_SORT(Name, T)                                                                                           \
  static int compare##Name(const void *left, const void *right) {                                                      \
    T x = *(const T *)left, y = *(const T *)right;                                                                     \
    return (x > y) - (x < y);                                                                                          \
  }                                                                                                                    \
  EXPORT void _mlir_ciface_stdSort##Name(size_t count, Descriptor *memref) {                                           \
    qsort((T *)memref->aligned + memref->offset, count, sizeof(T), compare##Name);                                     \
  }

DEFINE_SORT(I64, int64_t)
DEFINE_SORT(F32, float)
DEFINE_SORT(F64, double)
