// What the runtime's files share: the memref ABI and the table of element types.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

// Weak, so that a program linked with the static runtime may define any of these names itself.
#ifdef __wasm__
#define EXPORT __attribute__((weak))
#else
#define EXPORT __attribute__((visibility("default"), weak))
#endif

// MLIR's `index`.
typedef intptr_t Index;

// A ranked memref. `shape` holds its sizes and then its strides; strides and the offset count elements.
typedef struct {
  void *allocated;
  char *aligned;
  Index offset;
  Index shape[];
} Descriptor;

// An unranked memref.
typedef struct {
  Index rank;
  Descriptor *descriptor;
} Unranked;

static inline const Index *sizesOf(Unranked memref) { return memref.descriptor->shape; }
static inline const Index *stridesOf(Unranked memref) { return memref.descriptor->shape + memref.rank; }

static inline char *elementAt(Unranked memref, Index offset, Index elementSize) {
  return memref.descriptor->aligned + offset * elementSize;
}

typedef struct {
  float real, imaginary;
} Complex32;

typedef struct {
  double real, imaginary;
} Complex64;

// X(the suffix of the functions' names, the C type, a printf format, its arguments given `x`, how `x` and `y` compare)
#define FOR_EACH_ELEMENT_TYPE(X)                                                                                       \
  X(I8, int8_t, "%c", x, x == y)                                                                                       \
  X(I16, int16_t, "%d", x, x == y)                                                                                     \
  X(I32, int32_t, "%d", x, x == y)                                                                                     \
  X(I64, int64_t, "%lld", (long long)x, x == y)                                                                        \
  X(Ind, uintptr_t, "%llu", (unsigned long long)x, x == y)                                                             \
  X(F16, uint16_t, "%g", memrefWidenF16(x), x == y)                                                                    \
  X(BF16, uint16_t, "%g", memrefWidenBF16(x), x == y)                                                                  \
  X(F32, float, "%g", x, isfinite(x) && isfinite(y) && fabsf(x - y) <= 1e-6f * fabsf(y))                               \
  X(F64, double, "%g", x, isfinite(x) && isfinite(y) && fabs(x - y) <= 1e-12 * fabs(y))                                \
  X(C32, Complex32, "(%g,%g)", PARTS(x), x.real == y.real && x.imaginary == y.imaginary)                               \
  X(C64, Complex64, "(%g,%g)", PARTS(x), x.real == y.real && x.imaginary == y.imaginary)
#define PARTS(x) x.real, x.imaginary

float memrefWidenF16(uint16_t bits);
float memrefWidenBF16(uint16_t bits);
