// Makes the runtime a Node.js addon, through which JavaScript calls compiled code and reaches its memory.
// src/host/native-code.ts declares these functions. A C program that links the static runtime gets none of this.
#define _GNU_SOURCE
#include "fault.h"
#include "node-methods.h"

#include <stdlib.h>
#include <string.h>

METHOD(addressOf) { return fromPointer(env, elementsOf(env, args[0])); }
METHOD(allocate) { return fromPointer(env, malloc(numberIn(env, args[0]) ?: 1)); }
METHOD(release) { return free(pointerIn(env, args[0])), NULL; }
METHOD(copy) { return memcpy(pointerIn(env, args[0]), pointerIn(env, args[1]), numberIn(env, args[2])), NULL; }
METHOD(detach) { return napi_detach_arraybuffer(env, args[0]), NULL; }

METHOD(view) {
  napi_value buffer = NULL;
  napi_create_external_arraybuffer(env, pointerIn(env, args[0]), numberIn(env, args[1]), NULL, NULL, &buffer);
  return buffer;
}

static Job jobIn(napi_env env, napi_value *args) {
  Job job = {.entry = (EntryPoint *)pointerIn(env, args[0]), .slots = elementsOf(env, args[1]), .outcome = NO_STACK};
  napi_get_value_bool(env, args[2], &job.prints);
  return job;
}

static void runJob(void *data) {
  Job *job = data;
  job->outcome = memrefCall(job->entry, job->slots, job->prints);
}

METHOD(call) {
  Job job = jobIn(env, args);
  memrefRunOn(LARGE_STACK, runJob, &job);
  return fromInteger(env, job.outcome);
}

METHOD(callAsync) { return memrefStartJob(host, jobIn(env, args)); }

METHOD(takeFault) {
  Fault fault = memrefClaimFault(elementsOf(env, args[0]));
  const char *fields[][2] = {{"kind", fault.kind},       {"place", fault.place},    {"allocatedAt", fault.allocatedAt},
                             {"freedAt", fault.freedAt}, {"message", fault.message}};
  napi_value report, text;
  napi_create_object(env, &report);
  for (size_t i = 0; i < sizeof fields / sizeof *fields; ++i) {
    napi_create_string_utf8(env, fields[i][1] ?: "", NAPI_AUTO_LENGTH, &text);
    napi_set_named_property(env, report, fields[i][0], text);
  }
  return report;
}

// Who runs a module's callbacks. The module keeps a pointer to it in a global.
typedef struct {
  Host *host;
  napi_ref handler;
} Binding;

METHOD(bindCallbacks) {
  Binding *binding = *(Binding **)pointerIn(env, args[0]) = malloc(sizeof *binding);
  binding->host = host;
  return napi_create_reference(env, args[1], 1, &binding->handler), NULL;
}

METHOD(unbindCallbacks) {
  Binding *binding = *(Binding **)pointerIn(env, args[0]);
  napi_delete_reference(env, binding->handler);
  return free(binding), NULL;
}

typedef struct {
  Binding *binding;
  int32_t index;
  uint64_t *slots;
  Outcome outcome;
} Callback;

static void runCallback(void *data) {
  Callback *callback = data;
  napi_env env = callback->binding->host->env;
  napi_handle_scope scope;
  napi_open_handle_scope(env, &scope);
  napi_value handler, outcome, args[] = {fromInteger(env, callback->index), fromPointer(env, callback->slots)};
  napi_get_reference_value(env, callback->binding->handler, &handler);
  if (napi_call_function(env, handler, handler, 2, args, &outcome) == napi_ok) callback->outcome = numberIn(env, outcome);
  napi_close_handle_scope(env, scope);
}

// The body of every function that JavaScript stands in for.
EXPORT void memrefCallBack(Binding *binding, int32_t index, uint64_t *slots) {
  // The callback may print too.
  fflush(stdout);
  Callback callback = {binding, index, slots, ABORTED};
  memrefRunOnHost(binding->host, runCallback, &callback);
  if (callback.outcome != RETURNED) memrefAbandonCall(callback.outcome);
}

METHOD(exclusively) {
  static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
  napi_value result = NULL;
  pthread_mutex_lock(&lock);
  napi_call_function(env, args[0], args[0], 0, NULL, &result);
  pthread_mutex_unlock(&lock);
  return result;
}

EXPORT napi_value napi_register_module_v1(napi_env env, napi_value exports) {
  Host *host = memrefNewHost(env);
  napi_property_descriptor methods[] = {
      EXPOSE(addressOf), EXPOSE(allocate),  EXPOSE(release),   EXPOSE(copy),          EXPOSE(view),            EXPOSE(detach),
      EXPOSE(call),      EXPOSE(callAsync), EXPOSE(takeFault), EXPOSE(bindCallbacks), EXPOSE(unbindCallbacks), EXPOSE(exclusively),
  };
  napi_define_properties(env, exports, sizeof methods / sizeof *methods, methods);
  memrefExposeShipping(host, exports);
  return exports;
}
