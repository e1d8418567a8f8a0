// Runs an entry point as a whole program: on a large stack, and with a report if it crashes.
#define _GNU_SOURCE
#include "call.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

static const size_t SMALLEST_STACK = 128ul << 20, LARGEST_STACK = 4ul << 30;

// Only address space. It is this large so that a big `alloca` cannot step over it.
static const size_t GUARD_SIZE = 4ul << 30;

static const struct {
  int number;
  const char *cause;
} SIGNALS[] = {
    {SIGSEGV, "an invalid memory access (SIGSEGV)"},
    {SIGBUS, "an invalid memory access (SIGBUS)"},
    {SIGFPE, "an integer division by zero, or one that overflows (SIGFPE)"},
    {SIGILL, "a trap or an illegal instruction (SIGILL)"},
    {SIGTRAP, "a trap (SIGTRAP)"},
    {SIGABRT, "a library gave up, as after a double free (SIGABRT)"},
    {SIGPIPE, NULL},
};
enum { SIGNAL_COUNT = sizeof SIGNALS / sizeof *SIGNALS };

static struct {
  EntryPoint *entry;
  uint64_t *slots;
  const char *beforeCause, *afterCause;
  char *guard;
  Outcome outcome;
} program;

// The heap may be damaged or locked, so this never goes back to JavaScript.
static void report(int number, siginfo_t *info, void *context) {
  (void)context;
  // Nobody reads the output any more.
  if (number == SIGPIPE) _exit(0);
  int index = 0;
  while (SIGNALS[index].number != number) ++index;
  bool overflowed = number == SIGSEGV && (uintptr_t)info->si_addr - (uintptr_t)program.guard < GUARD_SIZE;

  fflush_unlocked(stdout);
  const char *parts[] = {program.beforeCause, overflowed ? "a stack overflow" : SIGNALS[index].cause, program.afterCause};
  for (int i = 0; i < 3; ++i)
    if (write(STDERR_FILENO, parts[i], strlen(parts[i])) < 0) break;
  _exit(128 + number);
}

static void *run(void *unused) {
  static char handlerStack[1 << 18];
  sigaltstack(&(stack_t){.ss_sp = handlerStack, .ss_size = sizeof handlerStack}, NULL);
  program.outcome = memrefCall(program.entry, program.slots, false);
  if (program.outcome != RETURNED) fflush(stdout);
  return unused;
}

static size_t stackSize(void) {
  struct rlimit limit;
  getrlimit(RLIMIT_STACK, &limit);
  if (limit.rlim_cur == RLIM_INFINITY) return LARGEST_STACK;
  return limit.rlim_cur < SMALLEST_STACK ? SMALLEST_STACK : limit.rlim_cur;
}

// Gives the program the standard output of a C program. Node.js has made it unbuffered, and maybe non-blocking.
static void prepareOutput(void) {
  static char buffer[4096];
  setvbuf(stdout, buffer, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF, sizeof buffer);
  fcntl(STDOUT_FILENO, F_SETFL, fcntl(STDOUT_FILENO, F_GETFL) & ~O_NONBLOCK);
}

// Like memrefCall, but a crash ends the process, with its cause between the two strings on standard error.
EXPORT Outcome memrefRunProgram(EntryPoint *entry, uint64_t *slots, const char *beforeCause, const char *afterCause) {
  size_t size = stackSize();
  char *guard = mmap(NULL, GUARD_SIZE + size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (guard == MAP_FAILED) return NO_STACK;
  program.entry = entry;
  program.slots = slots;
  program.beforeCause = beforeCause;
  program.afterCause = afterCause;
  program.guard = guard;
  program.outcome = NO_STACK;
  prepareOutput();

  struct sigaction action = {.sa_sigaction = report, .sa_flags = SA_SIGINFO | SA_ONSTACK}, saved[SIGNAL_COUNT];
  sigfillset(&action.sa_mask);
  for (int i = 0; i < SIGNAL_COUNT; ++i) sigaction(SIGNALS[i].number, &action, &saved[i]);

  pthread_t thread;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, guard + GUARD_SIZE, size);
  if (!mprotect(guard + GUARD_SIZE, size, PROT_READ | PROT_WRITE) && !pthread_create(&thread, &attributes, run, NULL))
    pthread_join(thread, NULL);
  pthread_attr_destroy(&attributes);

  for (int i = 0; i < SIGNAL_COUNT; ++i) sigaction(SIGNALS[i].number, &saved[i], NULL);
  munmap(guard, GUARD_SIZE + size);
  return program.outcome;
}

// The results overtake whatever the program has left in the buffer. mlir-runner's do, and FileCheck tests rely on that.
// Gives the reason why some of the output was lost, or else an empty string.
EXPORT const char *memrefEndProgram(const char *results) {
  bool hasFailed = dprintf(STDOUT_FILENO, "%s", results) < 0;
  if (fflush(stdout) || hasFailed) return errno == EPIPE ? "" : strerror(errno);
  return ferror(stdout) ? "an earlier write failed" : "";
}
