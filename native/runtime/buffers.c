// Checked mode's record of each buffer. Inside checked code, a memref's allocated pointer is a handle:
//
//     1 | generation (15 bits) | address of the record (48 bits)
//     1 | address of the record / 64 (25 bits) | generation (5 bits) | 0        where a pointer has 32 bits
//
// Views copy it as they would the pointer. The buffer is alive while its record holds the same handle. No handle is
// given out twice, so the memory itself can be freed at once, and it does not matter who gets its address next.
// src/passes/to-llvm/checked/records.ts reads the records without a call.
#include "fault.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

typedef enum { HEAP, STACK, GLOBAL } Storage;
typedef enum { LEND, SHARE, RETURN, FORGET, FREE } Handover;

static const uint64_t GLOBAL_POINTER = 0xdeadbeef;

#if UINTPTR_MAX > UINT32_MAX
static const uint64_t HANDLE_BIT = 1ull << 63, TAG_MASK = 1ull << 63, GENERATION_MASK = 0x7fffull << 48;
enum { RECORD_ALIGNMENT = 8 };
#else
static const uint64_t HANDLE_BIT = 1u << 31, TAG_MASK = 1u << 31 | 1, GENERATION_MASK = 0x3e;
enum { RECORD_ALIGNMENT = 64 };
#endif

// So many dead records of a site wait before one is used again, so that a fault can say where its buffer was freed.
enum { REMEMBERED_FREES = 1024 };

typedef struct Record {
  // The handle while the buffer is alive, and then 0.
  _Alignas(RECORD_ALIGNMENT) uint64_t current;
  int64_t bytes;
  uint64_t latest, allocated;
  struct Site *site;
  struct Record *next, *nextDead;
  Place freedAt;
  // Code that we cannot see may free it, so it is no leak.
  bool isShared;
} Record;

// One op that makes buffers, in zeroed memory of its module. A record never moves to another site.
typedef struct Site {
  // The one record for all of a site's buffers on the stack, or for its global.
  Record fixed;
  Storage storage;
  Place place;
  pthread_mutex_t lock;
  Record *records, *oldestDead, *newestDead;
  int64_t deadCount;
} Site;
_Static_assert(sizeof(Site) <= 24 * 8, "records.ts reserves 24 words for a site");

static Record *recordOf(uint64_t handle) {
  return (handle & TAG_MASK) == HANDLE_BIT ? (Record *)(uintptr_t)(handle & ~(TAG_MASK | GENERATION_MASK)) : NULL;
}

void memrefAddHistory(Fault *fault, uint64_t handle) {
  Record *record = recordOf(handle);
  if (!record) return;
  pthread_mutex_lock(&record->site->lock);
  fault->allocatedAt = record->site->place;
  fault->freedAt = record->latest == handle ? record->freedAt : NULL;
  pthread_mutex_unlock(&record->site->lock);
}

static _Noreturn void fail(const char *kind, Place place, const char *message, uint64_t handle) {
  Fault fault = {.kind = kind, .place = place};
  snprintf(fault.message, sizeof fault.message, "%s", message);
  memrefAddHistory(&fault, handle);
  memrefRaise(&fault);
}

// A record with a new handle in `latest`, unless memory has run out.
static Record *nextRecord(Site *site) {
  Record *record = site->oldestDead;
  if (site->deadCount > REMEMBERED_FREES) {
    site->oldestDead = record->nextDead;
    --site->deadCount;
    record->latest += GENERATION_MASK & -GENERATION_MASK;
  } else if ((record = aligned_alloc(RECORD_ALIGNMENT, sizeof *record))) {
    *record = (Record){.latest = HANDLE_BIT | (uintptr_t)record, .site = site, .next = site->records};
    site->records = record;
  }
  return record;
}

static void retire(Record *record, Place freedAt) {
  Site *site = record->site;
  record->current = 0;
  record->freedAt = freedAt;
  // A record that has run out of generations stays dead.
  if ((record->latest & GENERATION_MASK) == GENERATION_MASK) return;
  if (site->deadCount++) site->newestDead->nextDead = record;
  else site->oldestDead = record;
  site->newestDead = record;
}

// Gives the handle for a new buffer.
EXPORT uint64_t memrefTrack(Site *site, Storage storage, Place place, uint64_t allocated, int64_t bytes) {
  pthread_mutex_lock(&site->lock);
  if (!site->place) site->place = place, site->storage = storage;
  Record *record = storage != HEAP ? &site->fixed : allocated ? nextRecord(site) : NULL;
  if (record && storage == HEAP) {
    record->current = record->latest;
    record->bytes = bytes;
    record->allocated = allocated;
    record->freedAt = NULL;
    record->isShared = false;
  } else if (record) {
    if (!record->site) record->site = site, record->current = HANDLE_BIT | (uintptr_t)record;
    // Several may be alive at once, and none may raise a false alarm.
    if (bytes > record->bytes) record->bytes = bytes;
  }
  uint64_t handle = record ? record->current : 0;
  pthread_mutex_unlock(&site->lock);
  if (handle) return handle;

  free((void *)(uintptr_t)allocated);
  char message[80];
  snprintf(message, sizeof message, "there is no memory for an allocation of %lld bytes", (long long)bytes);
  fail("out_of_memory", place, message, 0);
}

static uint64_t untrackFixed(uint64_t handle, Storage storage, uint64_t aligned, Handover handover, Place place) {
  if (handover == FREE)
    fail("bad_free", place, storage == STACK ? "a buffer on the stack cannot be freed" : "a global cannot be freed", handle);
  if (handover == RETURN && storage == STACK)
    fail("use_after_free", place, "a buffer on the stack is returned, but ends with its function", handle);
  return storage == STACK ? aligned : GLOBAL_POINTER;
}

// Gives the true allocated pointer for what a memref has in its place.
EXPORT uint64_t memrefUntrack(uint64_t handle, uint64_t aligned, Handover handover, Place place) {
  Record *record = recordOf(handle);
  if (!record) return handle == GLOBAL_POINTER ? untrackFixed(handle, GLOBAL, aligned, handover, place) : handle;
  Site *site = record->site;
  if (site->storage != HEAP) return untrackFixed(handle, site->storage, aligned, handover, place);

  pthread_mutex_lock(&site->lock);
  bool isAlive = record->current == handle;
  uint64_t allocated = record->allocated;
  if (isAlive && (handover == SHARE || handover == RETURN)) record->isShared = true;
  if (isAlive && (handover == FORGET || handover == FREE)) retire(record, place);
  pthread_mutex_unlock(&site->lock);

  // A buffer that is among a function's results twice is forgotten twice.
  if (isAlive || handover == FORGET) return allocated;
  if (handover == FREE) fail("double_free", place, "this buffer has already been freed", handle);
  fail("use_after_free", place, handover == RETURN ? "a freed buffer is returned" : "a freed buffer is passed on", handle);
}

// A module's destructor calls this for each site. It warns of leaks, and frees the records.
EXPORT void memrefCloseSite(Site *site) {
  long long count = 0, bytes = 0;
  pthread_mutex_lock(&site->lock);
  Record *record = site->records;
  site->records = NULL;
  site->deadCount = 0;
  while (record) {
    Record *next = record->next;
    if (record->current && !record->isShared) ++count, bytes += record->bytes;
    // At exit, another thread may still be using a buffer.
    if (!record->current) free(record);
    record = next;
  }
  pthread_mutex_unlock(&site->lock);
  if (count == 0) return;

  char message[128];
  if (count == 1) snprintf(message, sizeof message, "a buffer of %lld bytes is allocated here and never freed", bytes);
  else snprintf(message, sizeof message, "%lld buffers, %lld bytes in all, are allocated here and never freed", count, bytes);
  fflush(stdout);
  memrefPrintDiagnostic(site->place, "warning", message);
}
