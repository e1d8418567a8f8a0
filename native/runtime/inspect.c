// printMemref* and verifyMemRef*, for every element type.
#include "runtime.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

typedef struct {
  int64_t size;
  void (*print)(FILE *out, const void *element);
  bool (*matches)(const void *actual, const void *expected);
} ElementType;

static void printList(FILE *out, const char *label, const Index *values, int64_t count) {
  fprintf(out, " %s = [", label);
  for (int64_t i = 0; i < count; ++i) fprintf(out, i ? ", %lld" : "%lld", (long long)values[i]);
  fputc(']', out);
}

static void printLayout(FILE *out, const char *prefix, Unranked memref) {
  fprintf(out, "%sbase@ = %#llx rank = %lld offset = %lld", prefix,
          (unsigned long long)(uintptr_t)memref.descriptor->aligned, (long long)memref.rank,
          (long long)memref.descriptor->offset);
  printList(out, "sizes", sizesOf(memref), memref.rank);
  printList(out, "strides", stridesOf(memref), memref.rank);
}

static void printElements(const ElementType *type, Unranked memref, int dimension, int64_t offset) {
  if (dimension == memref.rank) {
    type->print(stdout, elementAt(memref, offset, type->size));
    return;
  }
  const char *separator = dimension + 1 == memref.rank ? ", " : ", \n";
  putchar('[');
  for (int64_t i = 0; i < sizesOf(memref)[dimension]; ++i) {
    if (i > 0) printf("%s%*s", separator, dimension + 1, "");
    printElements(type, memref, dimension + 1, offset + i * stridesOf(memref)[dimension]);
  }
  putchar(']');
}

static void printMemref(const char *prefix, const ElementType *type, Unranked memref) {
  printLayout(stdout, prefix, memref);
  fputs(memref.rank == 0 ? " data = \n[" : " data = \n", stdout);
  printElements(type, memref, 0, memref.descriptor->offset);
  fputs(memref.rank == 0 ? "]\n" : "\n", stdout);
  fflush(stdout);
}

static void printShape(Unranked memref) {
  printLayout(stdout, "Unranked Memref ", memref);
  putchar('\n');
}

enum { MAX_REPORTED_MISMATCHES = 10 };

// Returns `count` plus the mismatches in this slice.
static int64_t countMismatches(const ElementType *type, Unranked actual, Unranked expected, int dimension,
                               int64_t offset, int64_t count) {
  if (dimension < actual.rank) {
    for (int64_t i = 0; i < sizesOf(actual)[dimension]; ++i)
      count = countMismatches(type, actual, expected, dimension + 1, offset + i * stridesOf(actual)[dimension], count);
    return count;
  }
  const char *found = elementAt(actual, offset, type->size), *wanted = elementAt(expected, offset, type->size);
  if (type->matches(found, wanted)) return count;
  if (count < MAX_REPORTED_MISMATCHES) {
    type->print(stderr, found);
    fputs(" != ", stderr);
    type->print(stderr, wanted);
    fprintf(stderr, " offset = %lld\n", (long long)offset);
  }
  return count + 1;
}

// The number of elements that differ, or -1 if the layouts do.
static int64_t verify(const ElementType *type, Unranked actual, Unranked expected) {
  if (actual.rank == expected.rank && actual.descriptor->offset == expected.descriptor->offset &&
      memcmp(sizesOf(actual), sizesOf(expected), 2 * actual.rank * sizeof(Index)) == 0)
    return countMismatches(type, actual, expected, 0, actual.descriptor->offset, 0);
  printLayout(stderr, "", actual);
  printLayout(stderr, "", expected);
  return -1;
}

#define DEFINE_RANKED_PRINTER(name, type, rank)                                                                        \
  EXPORT void _mlir_ciface_printMemref##name(Descriptor *descriptor) {                                                 \
    printMemref("Memref ", &type, (Unranked){rank, descriptor});                                                       \
  }

#define DEFINE_FUNCTIONS(Name, T, format, arguments, comparison)                                                       \
  static void printOne##Name(FILE *out, const void *element) {                                                         \
    T x = *(const T *)element;                                                                                         \
    fprintf(out, format, arguments);                                                                                   \
  }                                                                                                                    \
  static bool matches##Name(const void *actual, const void *expected) {                                                \
    T x = *(const T *)actual, y = *(const T *)expected;                                                                \
    return comparison;                                                                                                 \
  }                                                                                                                    \
  static const ElementType Name = {sizeof(T), printOne##Name, matches##Name};                                          \
                                                                                                                       \
  EXPORT void printMemref##Name(Index rank, Descriptor *descriptor) {                                                  \
    printMemref("Unranked Memref ", &Name, (Unranked){rank, descriptor});                                              \
  }                                                                                                                    \
  EXPORT void _mlir_ciface_printMemref##Name(Unranked *memref) { printMemref("Unranked Memref ", &Name, *memref); }    \
  EXPORT void _mlir_ciface_printMemrefShape##Name(Unranked *memref) { printShape(*memref); }                           \
  DEFINE_RANKED_PRINTER(1d##Name, Name, 1)                                                                             \
  EXPORT int64_t verifyMemRef##Name(Index rank, Descriptor *actual, Descriptor *expected) {                            \
    return verify(&Name, (Unranked){rank, actual}, (Unranked){rank, expected});                                        \
  }                                                                                                                    \
  EXPORT int64_t _mlir_ciface_verifyMemRef##Name(Unranked *actual, Unranked *expected) {                               \
    return verify(&Name, *actual, *expected);                                                                          \
  }

FOR_EACH_ELEMENT_TYPE(DEFINE_FUNCTIONS)

static void printVector4x4(FILE *out, const void *element) {
  // The gap before the last row is one space short in upstream's output, which users' CHECK lines may hold.
  static const char *const before[] = {"(", ",   ", ",   ", ",  "};
  const float *row = element;
  for (int i = 0; i < 4; ++i, row += 4) fprintf(out, "%s(%g, %g, %g, %g)", before[i], row[0], row[1], row[2], row[3]);
  fputc(')', out);
}

static const ElementType Vector4x4 = {16 * sizeof(float), printVector4x4, NULL};

DEFINE_RANKED_PRINTER(0dF32, F32, 0)
DEFINE_RANKED_PRINTER(2dF32, F32, 2)
DEFINE_RANKED_PRINTER(3dF32, F32, 3)
DEFINE_RANKED_PRINTER(4dF32, F32, 4)
DEFINE_RANKED_PRINTER(Vector4x4xf32, Vector4x4, 2)
