// Calls the named functions of a library. With several, each has a process of its own.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int count, char **words) {
  void *library = dlopen(words[1], RTLD_NOW);
  int faults = 0;
  for (int i = 2; i < count; ++i) {
    if (count == 3 || fork() == 0) {
      char symbol[100];
      snprintf(symbol, sizeof symbol, "_mlir_ciface_%s", words[i]);
      ((void (*)(void))dlsym(library, symbol))();
      exit(0);
    }
    int status;
    wait(&status);
    faults += WIFEXITED(status) && WEXITSTATUS(status) == 1;
  }
  printf("%d ended with status 1\n", faults);
}
