// How compiled code calls JavaScript. Only a module that has callbacks gets the import.
#include "../call.h"

__attribute__((import_module("memref-llvm"), import_name("callBack"))) Outcome callBack(int32_t index, uint64_t *slots);

EXPORT void memrefCallBack(void *binding, int32_t index, uint64_t *slots) {
  (void)binding;
  Outcome outcome = callBack(index, slots);
  if (outcome != RETURNED) memrefAbandonCall(outcome);
}
