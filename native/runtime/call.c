// Enters compiled code in such a way that it can be left early.
#include "call.h"

#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct Call {
  jmp_buf exit;
  uint64_t *slots;
  struct Call *outer;
} Call;

static _Thread_local Call *innermost;

// Node.js makes a piped standard output non-blocking, and stdio drops what does not fit in a full pipe. So the pipe
// blocks for as long as any call that prints is running.
static void countPrintingCalls(int change) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static int count, flags;
  pthread_mutex_lock(&lock);
  if (count == 0) flags = fcntl(STDOUT_FILENO, F_GETFL);
  count += change;
  if (flags & O_NONBLOCK) fcntl(STDOUT_FILENO, F_SETFL, count > 0 ? flags & ~O_NONBLOCK : flags);
  pthread_mutex_unlock(&lock);
}

EXPORT Outcome memrefCall(EntryPoint *entry, uint64_t *slots, bool prints) {
  Call call;
  call.slots = slots;
  call.outer = innermost;
  if (prints) countPrintingCalls(+1);
  innermost = &call;
  Outcome outcome = setjmp(call.exit);
  if (outcome == RETURNED) entry(slots);
  innermost = call.outer;
  if (prints) {
    fflush(stdout);
    countPrintingCalls(-1);
  }
  return outcome;
}

uint64_t *memrefCurrentCall(void) { return innermost ? innermost->slots : NULL; }

EXPORT _Noreturn void memrefAbandonCall(Outcome outcome) {
  if (!innermost) abort();
  longjmp(innermost->exit, outcome);
}

// What the JIT links `abort` to.
EXPORT _Noreturn void memrefAbort(void) { memrefAbandonCall(ABORTED); }
