// What the two halves of the runtime's Node.js addon share.
#pragma once

#define NAPI_VERSION 8
#include "call.h"

#include <node_api.h>
#include <pthread.h>

// A thread that runs JavaScript: the main one, or a worker. It is never freed, since other threads may outlive it.
typedef struct {
  napi_env env;
  pthread_t thread;
  napi_threadsafe_function mailbox;
  // Its asynchronous calls that have not settled, which keep its event loop alive.
  int unsettled;
  // Other threads use these, under the pool's lock.
  int running;
  bool hasEnded;
} Host;

// A call of compiled code.
typedef struct Job {
  EntryPoint *entry;
  uint64_t *slots;
  bool prints;
  Outcome outcome;
  // Only an asynchronous call has the rest.
  Host *host;
  napi_deferred promise;
  struct Job *next;
} Job;

// Describes the calling thread.
Host *memrefNewHost(napi_env env);

// Starts a copy of the job on a thread of the pool, and gives a promise of its outcome.
napi_value memrefStartJob(Host *host, Job job);

// Has the host's thread call `run(data)`, and waits for that. Does nothing once that thread has ended.
void memrefRunOnHost(Host *host, void (*run)(void *), void *data);
