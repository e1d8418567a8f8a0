// A large stack for each thread that calls compiled code from JavaScript, whose own stack may be nearly used up.
#include "call.h"

#include <pthread.h>
#include <sys/mman.h>

// Only address space, so that an overflow crashes and damages nothing.
static const size_t GUARD_SIZE = 16 << 20;

// Calls `run(data)` on the stack whose top is `to`, and meanwhile has the top of the stack that it left in `from`.
// swapcontext would do, but for its system calls, which take longer than all the rest of a call.
void memrefSwitchStack(void *data, void (*run)(void *), char *to, char **from);
__asm__(".pushsection .text\n .p2align 4\n memrefSwitchStack:\n .cfi_startproc\n"
#if defined(__x86_64__)
        "push %rbp\n mov %rsp, %rbp\n .cfi_def_cfa rbp, 16\n .cfi_offset rbp, -16\n"
        "mov %rsp, (%rcx)\n mov %rdx, %rsp\n call *%rsi\n leave\n"
#elif defined(__aarch64__)
        "stp x29, x30, [sp, -16]!\n mov x29, sp\n .cfi_def_cfa x29, 16\n .cfi_offset x29, -16\n .cfi_offset x30, -8\n"
        "str x29, [x3]\n mov sp, x2\n blr x1\n mov sp, x29\n ldp x29, x30, [sp], 16\n"
#endif
        "ret\n .cfi_endproc\n .popsection");

static _Thread_local struct {
  Stack current;
  // The top of the other stack.
  char *waiting;
} stacks;

static pthread_key_t mapping;
static void unmap(void *start) { munmap(start, GUARD_SIZE + LARGE_STACK_SIZE); }
static void createKey(void) { pthread_key_create(&mapping, unmap); }

static char *newStack(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, createKey);
  char *start = mmap(NULL, GUARD_SIZE + LARGE_STACK_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) return NULL;
  if (mprotect(start + GUARD_SIZE, LARGE_STACK_SIZE, PROT_READ | PROT_WRITE)) return unmap(start), NULL;
  pthread_setspecific(mapping, start);
  return start + GUARD_SIZE + LARGE_STACK_SIZE;
}

void memrefRunOn(Stack stack, void (*run)(void *), void *data) {
  Stack previous = stacks.current;
  if (stack == previous) return run(data);
  char *top = stacks.waiting ?: newStack();
  if (!top) return;
  stacks.current = stack;
  memrefSwitchStack(data, run, top, &stacks.waiting);
  stacks.current = previous;
  stacks.waiting = top;
}
