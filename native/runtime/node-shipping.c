// What a shipped folder needs of the addon: to learn what the CPU can do, and to load code without LLVM.
// src/host/shipped/native.ts declares these functions.
#define _GNU_SOURCE
#include "node-methods.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __x86_64__
#include <cpuid.h>

// One of eax, ebx, ecx and edx, for a leaf and a subleaf. A leaf that the CPU does not have is all zeros.
METHOD(cpuid) {
  unsigned words[4] = {0};
  __get_cpuid_count(numberIn(env, args[0]), numberIn(env, args[1]), &words[0], &words[1], &words[2], &words[3]);
  return fromInteger(env, words[numberIn(env, args[2]) & 3]);
}

// XCR0, which tells the registers that the operating system keeps for each thread.
METHOD(savedRegisters) {
  (void)args;
  unsigned words[4] = {0}, saved = 0;
  __get_cpuid(1, &words[0], &words[1], &words[2], &words[3]);
  if (words[2] & bit_OSXSAVE) __asm__ volatile("xgetbv" : "=a"(saved) : "c"(0) : "edx");
  return fromInteger(env, saved);
}
#endif

typedef struct {
  void *handle;
  // The file in memory that it was loaded from.
  int copy;
} Library;

static napi_value fail(napi_env env, const char *reason, int copy) {
  napi_throw_error(env, NULL, reason);
  if (copy >= 0) close(copy);
  return NULL;
}

// The system loads a file once for all who ask, so code that is to have globals of its own needs a file of its own.
// That stays open, since the system also knows a library by its path, which the next file would otherwise get.
METHOD(openLibrary) {
  int copy = memfd_create("memref-llvm", MFD_CLOEXEC);
  if (copy < 0) return fail(env, strerror(errno), copy);
  const char *bytes = elementsOf(env, args[0]);
  for (ssize_t left = numberIn(env, args[1]), written; left > 0; bytes += written, left -= written)
    if ((written = write(copy, bytes, left)) < 0) return fail(env, strerror(errno), copy);
  char path[32];
  snprintf(path, sizeof path, "/proc/self/fd/%d", copy);
  void *handle = dlopen(path, RTLD_NOW);
  if (!handle) return fail(env, dlerror(), copy);
  Library *library = malloc(sizeof *library);
  *library = (Library){handle, copy};
  return fromPointer(env, library);
}

METHOD(findSymbol) {
  char name[256];
  napi_get_value_string_utf8(env, args[1], name, sizeof name, NULL);
  void *address = dlsym(((Library *)pointerIn(env, args[0]))->handle, name);
  return address ? fromPointer(env, address) : fail(env, dlerror(), -1);
}

METHOD(closeLibrary) {
  Library *library = pointerIn(env, args[0]);
  dlclose(library->handle);
  close(library->copy);
  return free(library), NULL;
}

void memrefExposeShipping(Host *host, napi_value exports) {
  napi_property_descriptor methods[] = {
      EXPOSE(openLibrary), EXPOSE(findSymbol),     EXPOSE(closeLibrary),
#ifdef __x86_64__
      EXPOSE(cpuid),       EXPOSE(savedRegisters),
#endif
  };
  napi_define_properties(host->env, exports, sizeof methods / sizeof *methods, methods);
}
