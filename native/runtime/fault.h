// Faults of the running program. src/host/fault.ts reads them.
#pragma once

#include "runtime.h"

// A place is "file:line:column", perhaps with a newline and that line of the source. It is empty if it is not known.
typedef const char *Place;

// The strings that it points at are the module's own, so they last until that is unloaded.
typedef struct {
  const char *kind;
  Place place, allocatedAt, freedAt;
  char message[4096];
} Fault;

// Ends the innermost call from JavaScript with this fault. Without one, prints it and exits with status 1.
_Noreturn void memrefRaise(const Fault *fault);

// Takes the fault that ended the call with these slots.
Fault memrefClaimFault(uint64_t *call);

// Writes a diagnostic to standard error, as the compiler does.
void memrefPrintDiagnostic(Place place, const char *severity, const char *message);

// Says where the buffer behind an allocated pointer was allocated and freed, as far as that is known.
void memrefAddHistory(Fault *fault, uint64_t handle);
