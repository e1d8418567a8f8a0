// The f16 and bf16 conversions that LLVM calls when the CPU has no instruction for them.
#include "runtime.h"

#include <math.h>

typedef union {
  float value;
  uint32_t bits;
} Single;

float memrefWidenBF16(uint16_t bits) { return (Single){.bits = (uint32_t)bits << 16}.value; }

float memrefWidenF16(uint16_t bits) {
  uint32_t exponent = bits >> 10 & 0x1f, fraction = bits & 0x3ff;
  Single wide;
  if (exponent == 0) wide.value = fraction * 0x1p-24f;
  else if (exponent == 0x1f) wide.bits = 0x7f800000 | fraction << 13 | (fraction ? 0x400000 : 0);
  else wide.bits = (exponent + 127 - 15) << 23 | fraction << 13;
  wide.bits |= (uint32_t)(bits & 0x8000) << 16;
  return wide.value;
}

enum { F16_FRACTION = 10, BF16_FRACTION = 7 };

// Rounds once, to nearest with ties to even, to the 16-bit format with `fractionBits` bits of fraction.
static uint16_t narrow(double value, int fractionBits) {
  union {
    double value;
    uint64_t bits;
  } wide = {value};
  uint16_t sign = wide.bits >> 48 & 0x8000, infinity = 0x7fff >> fractionBits << fractionBits;
  uint64_t fraction = wide.bits & ((1ull << 52) - 1);
  int dropped = 52 - fractionBits;
  if (isnan(value)) return sign | infinity | 1 << (fractionBits - 1) | fraction >> dropped;

  int exponent = (int)(wide.bits >> 52 & 0x7ff) - 1023 + (infinity >> fractionBits) / 2;
  if (exponent < 1) {
    dropped += 1 - exponent;
    exponent = 1;
  }
  if (dropped > 53) return sign;
  uint64_t significand = 1ull << 52 | fraction;
  significand += (1ull << (dropped - 1)) - 1 + (significand >> dropped & 1);
  // The leading one, and a carry out of the rounding, add themselves to the exponent.
  uint64_t magnitude = ((uint64_t)(exponent - 1) << fractionBits) + (significand >> dropped);
  return sign | (magnitude < infinity ? magnitude : infinity);
}

#ifdef __x86_64__
typedef __float128 Quad;
#else
typedef long double Quad;
#endif

// Of the two doubles around `value`, the one whose last bit is set. Rounding that again is like rounding `value` itself.
static double roundToOdd(Quad value) {
  union {
    double value;
    uint64_t bits;
  } nearest = {(double)value};
  if (nearest.value != value && isfinite(nearest.value) && nearest.bits % 2 == 0)
    nearest.bits += (nearest.value < value) == (value > 0) ? 1 : -1;
  return nearest.value;
}

// A 16-bit float travels in the low bits of a register: an integer in WebAssembly, and elsewhere a float.
#ifdef __wasm__
typedef uint32_t Half;
static Half inRegister(uint16_t bits) { return bits; }
static uint16_t bitsOf(Half half) { return half; }
#else
typedef float Half;
static Half inRegister(uint16_t bits) { return (Single){.bits = bits}.value; }
static uint16_t bitsOf(Half half) { return (Single){half}.bits; }
#endif

EXPORT Half __truncsfbf2(float value) { return inRegister(narrow(value, BF16_FRACTION)); }
EXPORT Half __truncdfbf2(double value) { return inRegister(narrow(value, BF16_FRACTION)); }
EXPORT Half __trunctfbf2(Quad value) { return __truncdfbf2(roundToOdd(value)); }
EXPORT float __extendbfsf2(Half half) { return memrefWidenBF16(bitsOf(half)); }
EXPORT Half __truncsfhf2(float value) { return inRegister(narrow(value, F16_FRACTION)); }
EXPORT float __extendhfsf2(Half half) { return memrefWidenF16(bitsOf(half)); }

#ifdef __x86_64__
EXPORT float __truncxfbf2(long double value) { return __trunctfbf2(value); }

// LLVM 14 keeps an f16 in an integer register.
EXPORT uint16_t __gnu_f2h_ieee(float value) { return narrow(value, F16_FRACTION); }
EXPORT float __gnu_h2f_ieee(uint16_t bits) { return memrefWidenF16(bits); }

// LLVM 14 and later versions call this by one name, and read rax and xmm0. This struct is returned in both.
typedef struct {
  uint64_t inInteger;
  float inVector;
} EitherRegister;

EXPORT EitherRegister __truncdfhf2(double value) {
  uint16_t bits = narrow(value, F16_FRACTION);
  return (EitherRegister){bits, inRegister(bits)};
}
#endif
