// Reports a fault: to the JavaScript that made the call, or else on standard error.
#define _GNU_SOURCE
#include "fault.h"

#include "call.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// A fault on its way to whoever made the call.
typedef struct Report {
  struct Report *next;
  uint64_t *call;
  Fault fault;
} Report;

static Report *reports;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static int positionLength(Place place) { return strcspn(place, "\n"); }

static void printHeading(Place place, const char *severity, const char *message) {
  fprintf(stderr, "%.*s%s%s: %s\n", positionLength(place), place, *place ? ": " : "", severity, message);
}

void memrefPrintDiagnostic(Place place, const char *severity, const char *message) {
  printHeading(place, severity, message);
  const char *line = place + positionLength(place), *colon = memrchr(place, ':', line - place);
  if (!colon || !*line++) return;
  fprintf(stderr, "%s\n", line);
  // A column counts characters, of which UTF-8's continuation bytes are none.
  for (int column = atoi(colon + 1); column > 1 && *line; ++line)
    if ((*line & 0xc0) != 0x80) fputc(*line == '\t' ? '\t' : ' ', stderr), --column;
  fputs("^\n", stderr);
}

static _Noreturn void printAndExit(const Fault *fault) {
  // Never unlocked: of several threads that fault at once, one reports.
  pthread_mutex_lock(&lock);
  fflush(NULL);
  memrefPrintDiagnostic(fault->place, "error", fault->message);
  if (fault->allocatedAt && *fault->allocatedAt) printHeading(fault->allocatedAt, "note", "allocated here");
  if (fault->freedAt && *fault->freedAt) printHeading(fault->freedAt, "note", "freed here");
  _exit(1);
}

_Noreturn void memrefRaise(const Fault *fault) {
  uint64_t *call = memrefCurrentCall();
  Report *report = call ? malloc(sizeof *report) : NULL;
  if (!report) printAndExit(fault);
  pthread_mutex_lock(&lock);
  *report = (Report){reports, call, *fault};
  reports = report;
  pthread_mutex_unlock(&lock);
  memrefAbandonCall(FAULTED);
}

Fault memrefClaimFault(uint64_t *call) {
  pthread_mutex_lock(&lock);
  Report **link = &reports;
  while ((*link)->call != call) link = &(*link)->next;
  Report *report = *link;
  *link = report->next;
  pthread_mutex_unlock(&lock);
  Fault fault = report->fault;
  free(report);
  return fault;
}

// What a failed `checked.assert` calls. `check` is its kind, place, origin and message end to end, and an int64_t
// follows for each %d in the message.
EXPORT _Noreturn void memrefFail(const char *check, uint64_t handle, ...) {
  const char *place = strchr(check, 0) + 1, *origin = strchr(place, 0) + 1, *pattern = strchr(origin, 0) + 1;
  Fault fault = {.kind = check, .place = place, .allocatedAt = origin};
  char *end = fault.message, *limit = fault.message + sizeof fault.message - sizeof "-9223372036854775808";
  va_list values;
  va_start(values, handle);
  for (; *pattern && end < limit; ++pattern) {
    if (*pattern == '%' && pattern[1] && *++pattern == 'd') end += sprintf(end, "%lld", va_arg(values, long long));
    else *end++ = *pattern;
  }
  va_end(values);
  memrefAddHistory(&fault, handle);
  memrefRaise(&fault);
}
