// Seeded random numbers. A seed gives the sequence that upstream's runner gives on GNU/Linux, so the generator is
// MT19937 and the draws are consumed in the same order.
#include "runtime.h"

#include <stdlib.h>

enum { WORDS = 624, SHIFT = 397 };

typedef struct {
  uint32_t words[WORDS];
  int next;
} Generator;

static uint32_t draw(Generator *generator) {
  uint32_t *words = generator->words;
  int i = generator->next;
  generator->next = (i + 1) % WORDS;
  uint32_t joined = (words[i] & 0x80000000) | (words[generator->next] & 0x7fffffff);
  uint32_t x = words[i] = words[(i + SHIFT) % WORDS] ^ (joined >> 1) ^ (joined & 1 ? 0x9908b0df : 0);
  x ^= x >> 11;
  x ^= (x << 7) & 0x9d2c5680;
  x ^= (x << 15) & 0xefc60000;
  return x ^ (x >> 18);
}

// Uniform in [0, max].
static uint64_t drawUpTo(Generator *generator, uint64_t max) {
  for (;;) {
    if (max > UINT32_MAX) {
      uint64_t high = drawUpTo(generator, max >> 32);
      uint64_t value = high << 32 | draw(generator);
      if (value <= max) return value;
    } else {
      // Lemire's method: scale by multiplying, and reject the few draws that would bias the result.
      uint64_t scaled = draw(generator) * (max + 1);
      if ((uint32_t)scaled >= (1ull << 32) % (max + 1)) return scaled >> 32;
    }
  }
}

EXPORT void *rtsrand(uint64_t seed) {
  Generator *generator = calloc(1, sizeof *generator);
  if (!generator) return NULL;
  uint32_t *words = generator->words;
  words[0] = (uint32_t)seed;
  for (int i = 1; i < WORDS; ++i) words[i] = 1812433253 * (words[i - 1] ^ (words[i - 1] >> 30)) + i;
  return generator;
}

EXPORT uint64_t rtrand(void *generator, uint64_t max) { return drawUpTo(generator, max); }
EXPORT void rtdrand(void *generator) { free(generator); }

// Extends a permutation of [0, i) with i, at `position`.
static void insert(uintptr_t *values, int64_t stride, int64_t i, int64_t position) {
  if (position != i) values[i * stride] = values[position * stride];
  values[position * stride] = i;
}

// Fills a memref<?xindex> with a random permutation of its indices.
EXPORT void _mlir_ciface_shuffle(Descriptor *memref, void *generator) {
  uintptr_t *values = (uintptr_t *)memref->aligned + memref->offset;
  int64_t count = memref->shape[0], stride = memref->shape[1];
  if (count > 0) values[0] = 0;
  for (int64_t i = 1; i < count; ++i) {
    // In a short permutation, one draw places two elements.
    if (count <= UINT16_MAX && (count - i) % 2 == 0) {
      uint64_t both = drawUpTo(generator, (i + 1) * (i + 2) - 1);
      insert(values, stride, i, both / (i + 2));
      insert(values, stride, i + 1, both % (i + 2));
      ++i;
    } else {
      insert(values, stride, i, drawUpTo(generator, i));
    }
  }
}
