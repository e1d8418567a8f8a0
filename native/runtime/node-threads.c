// The threads of asynchronous calls, and their way back to JavaScript. libuv's pool would not do: `process.exit` waits
// for its threads, and long kernels would keep the application's files and DNS waiting.
#include "node.h"

#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t hasWork = PTHREAD_COND_INITIALIZER, hasNews = PTHREAD_COND_INITIALIZER;
static Job *queue, **queueEnd = &queue;
static int threadCount, jobCount;

// Something for a host's thread to do. Its sender may wait until it is done.
typedef struct {
  void (*run)(void *);
  void *data;
  bool *isDone;
} Letter;

// The lock is held, so the host cannot end meanwhile.
static bool post(Host *host, Letter letter) {
  Letter *copy = host->hasEnded ? NULL : malloc(sizeof *copy);
  if (!copy) return false;
  *copy = letter;
  return napi_call_threadsafe_function(host->mailbox, copy, napi_tsfn_nonblocking) == napi_ok;
}

static void deliver(napi_env env, napi_value unused, void *context, void *data) {
  (void)unused;
  Letter letter = *(Letter *)data;
  free(data);
  if (!env || ((Host *)context)->hasEnded) return;
  letter.run(letter.data);
  if (!letter.isDone) return;
  pthread_mutex_lock(&lock);
  *letter.isDone = true;
  pthread_cond_broadcast(&hasNews);
  pthread_mutex_unlock(&lock);
}

void memrefRunOnHost(Host *host, void (*run)(void *), void *data) {
  if (!host->hasEnded && pthread_equal(pthread_self(), host->thread)) return memrefRunOn(OWN_STACK, run, data);
  bool isDone = false;
  pthread_mutex_lock(&lock);
  if (post(host, (Letter){run, data, &isDone}))
    while (!isDone && !host->hasEnded) pthread_cond_wait(&hasNews, &lock);
  pthread_mutex_unlock(&lock);
}

static void settle(void *data) {
  Job *job = data;
  Host *host = job->host;
  napi_value outcome;
  napi_create_int32(host->env, job->outcome, &outcome);
  napi_resolve_deferred(host->env, job->promise, outcome);
  if (--host->unsettled == 0) napi_unref_threadsafe_function(host->env, host->mailbox);
  free(job);
}

static _Noreturn void *serve(void *unused) {
  (void)unused;
  pthread_mutex_lock(&lock);
  for (;;) {
    while (!queue) pthread_cond_wait(&hasWork, &lock);
    Job *job = queue;
    if (!(queue = job->next)) queueEnd = &queue;
    Host *host = job->host;
    if (!host->hasEnded) {
      ++host->running;
      pthread_mutex_unlock(&lock);
      job->outcome = memrefCall(job->entry, job->slots, job->prints);
      pthread_mutex_lock(&lock);
      if (--host->running == 0) pthread_cond_broadcast(&hasNews);
    }
    --jobCount;
    if (!post(host, (Letter){settle, job, NULL})) free(job);
  }
}

// There are as many as libuv's pool would have.
static void addThreadIfNeeded(void) {
  if (jobCount < threadCount || threadCount >= (atoi(getenv("UV_THREADPOOL_SIZE") ?: "4") ?: 1)) return;
  pthread_t thread;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, LARGE_STACK_SIZE);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  if (!pthread_create(&thread, &attributes, serve, NULL)) ++threadCount;
  pthread_attr_destroy(&attributes);
}

napi_value memrefStartJob(Host *host, Job job) {
  napi_value promise, outcome;
  napi_create_promise(host->env, &job.promise, &promise);
  job.host = host;
  pthread_mutex_lock(&lock);
  addThreadIfNeeded();
  Job *copy = threadCount > 0 ? malloc(sizeof *copy) : NULL;
  if (copy) {
    *copy = job;
    *queueEnd = copy;
    queueEnd = &copy->next;
    ++jobCount;
    pthread_cond_signal(&hasWork);
  }
  pthread_mutex_unlock(&lock);
  if (!copy) {
    napi_create_int32(host->env, NO_STACK, &outcome);
    napi_resolve_deferred(host->env, job.promise, outcome);
  } else if (host->unsettled++ == 0) napi_ref_threadsafe_function(host->env, host->mailbox);
  return promise;
}

// A worker's arrays are about to be freed, so its calls must end first. One that waits for a callback is abandoned.
static void endHost(void *data) {
  Host *host = data;
  pthread_mutex_lock(&lock);
  host->hasEnded = true;
  pthread_cond_broadcast(&hasNews);
  while (host->running > 0) pthread_cond_wait(&hasNews, &lock);
  pthread_mutex_unlock(&lock);
}

Host *memrefNewHost(napi_env env) {
  Host *host = malloc(sizeof *host);
  *host = (Host){.env = env, .thread = pthread_self()};
  napi_value name;
  napi_create_string_utf8(env, "memref-llvm", NAPI_AUTO_LENGTH, &name);
  napi_create_threadsafe_function(env, NULL, NULL, name, 0, 1, NULL, NULL, host, deliver, &host->mailbox);
  napi_unref_threadsafe_function(env, host->mailbox);
  // Hooks run in reverse, so this one comes before the mailbox's own.
  napi_add_env_cleanup_hook(env, endHost, host);
  return host;
}
