// call.h for WebAssembly, which is left early by a trap. src/host/wasm/code.ts is the other side.
#include "../call.h"

static uint64_t *innermost;
static Outcome ending;

uint64_t *memrefCurrentCall(void) { return innermost; }

EXPORT void memrefSetCurrentCall(uint64_t *slots) { innermost = slots; }

EXPORT _Noreturn void memrefAbandonCall(Outcome outcome) {
  ending = outcome;
  __builtin_trap();
}

// What the latest trap stood for. It is RETURNED for one that the program itself ran into.
EXPORT Outcome memrefTakeOutcome(void) {
  Outcome outcome = ending;
  ending = RETURNED;
  return outcome;
}

EXPORT _Noreturn void abort(void) { memrefAbandonCall(ABORTED); }
