// loader LIBRARY NAME: calls a function that takes and returns nothing.
#include <dlfcn.h>
#include <stdio.h>

int main(int count, char **words) {
  void *library = count == 3 ? dlopen(words[1], RTLD_NOW) : NULL;
  void (*entry)(void) = library ? dlsym(library, words[2]) : NULL;
  if (!entry) return fprintf(stderr, "%s\n", dlerror() ?: "usage: loader LIBRARY NAME"), 2;
  entry();
}
