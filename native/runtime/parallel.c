// Shares the iterations of a loop among OpenMP's threads. src/passes/to-llvm/threads/outline.ts is the other side.
#include "call.h"
#include "fault.h"
#include "process.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

// Runs the iterations from `begin` up to `end`, which are piece number `piece` of the loop.
typedef void LoopBody(void *captures, int64_t piece, int64_t begin, int64_t end);

// Compiled code keeps room for MOST_PIECES partial results of a reduction.
enum { MOST_PIECES = 512, PIECES_PER_THREAD = 32, MOST_SHARES = 128 };

// Each thread of a team makes it slower to start and to join, by about this much work.
static const uint64_t WORK_PER_THREAD = 16384;

static struct {
  void (*parallel)(void (*run)(void *), void *data, unsigned threads, unsigned flags);
  int (*defaultThreads)(void), (*threadNumber)(void), (*inParallel)(void);
  // OpenMP counts cores, but a container may be allowed the time of only a few.
  int quota;
} openmp;

// A forked child has none of its parent's threads, and libgomp would wait for them for ever.
static void stayOnOneThread(void) { openmp.parallel = NULL; }

// Loaded on first use, so that nothing has to link to it, and never unloaded, because its idle threads run its code.
static void loadOpenMP(void) {
  static const char NAME[] = "libgomp.so.1";
  // The parent may have used it for loops of its own.
  if (dlopen(NAME, RTLD_NOW | RTLD_NOLOAD) && memrefIsForked()) return;
  void *library = dlopen(NAME, RTLD_NOW | RTLD_NODELETE);
  if (!library) return;
  openmp.quota = getenv("OMP_NUM_THREADS") ? INT_MAX : memrefCpuQuota("/proc/self/cgroup", "/sys/fs/cgroup");
  openmp.parallel = dlsym(library, "GOMP_parallel");
  openmp.defaultThreads = dlsym(library, "omp_get_max_threads");
  openmp.threadNumber = dlsym(library, "omp_get_thread_num");
  openmp.inParallel = dlsym(library, "omp_in_parallel");
  pthread_atfork(NULL, NULL, stayOnOneThread);
}

// A run of neighbouring pieces, on a cache line of its own.
typedef struct {
  _Alignas(64) _Atomic int64_t next;
  int64_t end;
} Share;

typedef struct {
  LoopBody *body;
  void *captures;
  int64_t iterations, pieces, shareCount;
  // How many pieces the calling thread ran, and in what time.
  int64_t callerPieces, callerTime;
  // The first piece that did not run to its end, or else the number of pieces, and how it ended.
  _Atomic int64_t stopped;
  Outcome outcome;
  Fault fault;
  Share shares[MOST_SHARES];
} Loop;

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }

// Where part number `part` starts, when `total` things are cut into `parts` nearly equal parts.
static int64_t startOf(int64_t part, int64_t parts, int64_t total) {
  return part * (total / parts) + part * (total % parts) / parts;
}

static int64_t nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

static void runPiece(const Loop *loop, int64_t piece) {
  loop->body(loop->captures, piece, startOf(piece, loop->pieces, loop->iterations),
             startOf(piece + 1, loop->pieces, loop->iterations));
}

static void enterPiece(uint64_t *slots) { runPiece((Loop *)slots[0], slots[1]); }

// A fault must not jump out of OpenMP's frames, so each piece catches its own. The pieces before a fault still run,
// which makes the one that is reported the one that a single thread would have met.
static void attemptPiece(Loop *loop, int64_t piece) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  uint64_t slots[] = {(uint64_t)loop, piece};
  Outcome outcome = piece < loop->stopped ? memrefCall(enterPiece, slots, false) : RETURNED;
  if (outcome == RETURNED) return;
  Fault fault = outcome == FAULTED ? memrefClaimFault(slots) : (Fault){0};
  pthread_mutex_lock(&lock);
  if (piece < loop->stopped) {
    loop->stopped = piece;
    loop->outcome = outcome;
    loop->fault = fault;
  }
  pthread_mutex_unlock(&lock);
}

// A thread begins with its own share, so a loop that runs again finds its data in the same core's cache. It then helps
// with the others, which evens out triangular loops and threads that start late.
static void takePieces(void *data) {
  Loop *loop = data;
  int64_t own = openmp.threadNumber(), start = nanoseconds(), taken = 0;
  for (int64_t i = 0; i < loop->shareCount; ++i) {
    Share *share = &loop->shares[(own + i) % loop->shareCount];
    for (int64_t piece; share->next < share->end && (piece = share->next++) < share->end; ++taken)
      attemptPiece(loop, piece);
  }
  if (own != 0) return;
  loop->callerPieces = taken;
  loop->callerTime = nanoseconds() - start;
}

// On a busy machine, a loop of microseconds can wait milliseconds for a thread that has no core. So each caller keeps
// account of the nanoseconds that threads have saved it, and when that runs out, does without them for a while.
enum { FIRST_CREDIT = 500000, MOST_CREDIT = 10000000, REST_PER_LOSS = 32, LONGEST_REST = 1000000000 };
static _Thread_local struct {
  int64_t credit, restUntil;
} account = {FIRST_CREDIT, 0};

// A loop with this much work takes longer than such a wait.
static const uint64_t LONG_WORK = 1 << 28;

static void settleAccount(const Loop *loop, int64_t start, int64_t end) {
  if (loop->callerPieces == 0) return;
  int64_t alone = loop->callerTime * loop->pieces / loop->callerPieces;
  account.credit = least(account.credit + alone - (end - start), MOST_CREDIT);
  if (account.credit >= 0) return;
  account.restUntil = end + least((FIRST_CREDIT - account.credit) * REST_PER_LOSS, LONGEST_REST);
  account.credit = FIRST_CREDIT;
}

// Runs all the iterations and tells in how many pieces. With `threads` 0, OpenMP chooses their number.
EXPORT int64_t memrefParallelFor(LoopBody *body, void *captures, int64_t iterations, uint64_t work, int64_t threads) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, loadOpenMP);
  if (!openmp.parallel || openmp.inParallel()) threads = 1;
  else if (threads == 0) threads = least(openmp.defaultThreads(), openmp.quota);
  // It is the whole team or none: libgomp ends the threads that a smaller team leaves out.
  if (threads < 2 || iterations < 2 || work / threads < WORK_PER_THREAD) {
    body(captures, 0, 0, iterations);
    return 1;
  }

  Loop loop;
  loop.body = body;
  loop.captures = captures;
  loop.iterations = iterations;
  loop.pieces = least(iterations, least(threads * PIECES_PER_THREAD, MOST_PIECES));
  int64_t start = nanoseconds();
  if (start < account.restUntil && work < LONG_WORK) {
    // The same pieces, so that the result of a reduction does not depend on timing.
    for (int64_t piece = 0; piece < loop.pieces; ++piece) runPiece(&loop, piece);
    return loop.pieces;
  }

  loop.shareCount = least(threads, MOST_SHARES);
  for (int64_t i = 0; i < loop.shareCount; ++i) {
    atomic_init(&loop.shares[i].next, startOf(i, loop.shareCount, loop.pieces));
    loop.shares[i].end = startOf(i + 1, loop.shareCount, loop.pieces);
  }
  atomic_init(&loop.stopped, loop.pieces);
  loop.outcome = RETURNED;
  openmp.parallel(takePieces, &loop, threads, 0);
  if (loop.outcome == FAULTED) memrefRaise(&loop.fault);
  if (loop.outcome != RETURNED) memrefAbandonCall(loop.outcome);
  settleAccount(&loop, start, nanoseconds());
  return loop.pieces;
}
