// How JavaScript enters compiled code, and how that code is left early. src/host/loaded-code.ts is the other side.
#pragma once

#include "runtime.h"

#include <stdbool.h>

// A function that takes its arguments from an array of slots, and leaves its results there.
typedef void EntryPoint(uint64_t *slots);

// How a call ended. A negative outcome is JavaScript's ticket for what a callback threw.
typedef int32_t Outcome;
enum { RETURNED, ABORTED, NO_STACK, FAULTED };

// Runs `entry` on this thread. If `prints` is set, all that it prints is written by the time this returns.
Outcome memrefCall(EntryPoint *entry, uint64_t *slots, bool prints);

// The slots of the innermost `memrefCall` of this thread, which identify it; null if there is none.
uint64_t *memrefCurrentCall(void);

// Makes the innermost `memrefCall` of this thread return at once. What the call had allocated is lost.
_Noreturn void memrefAbandonCall(Outcome outcome);

typedef enum { OWN_STACK, LARGE_STACK } Stack;
enum { LARGE_STACK_SIZE = 16 << 20 };

// Calls `run(data)` on one of this thread's two stacks, unless there is no room for the large one.
void memrefRunOn(Stack stack, void (*run)(void *), void *data);
