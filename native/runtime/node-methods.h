// For writing the functions that the addon gives to JavaScript.
#pragma once

#include "node.h"

// Defines a function of the addon, whose body sees `env`, `host` and `args`.
#define METHOD(name)                                                                                                   \
  static napi_value name##Body(napi_env env, Host *host, napi_value *args);                                            \
  static napi_value name(napi_env env, napi_callback_info info) {                                                      \
    napi_value args[3];                                                                                                \
    size_t count = 3;                                                                                                  \
    void *host;                                                                                                        \
    napi_get_cb_info(env, info, &count, args, NULL, &host);                                                            \
    return name##Body(env, host, args);                                                                                \
  }                                                                                                                    \
  static napi_value name##Body(napi_env env, __attribute__((unused)) Host *host, napi_value *args)

// Describes such a function to `napi_define_properties`.
#define EXPOSE(name) {.utf8name = #name, .method = name, .attributes = napi_enumerable, .data = host}

static inline void *pointerIn(napi_env env, napi_value value) {
  uint64_t address = 0;
  napi_get_value_bigint_uint64(env, value, &address, &(bool){false});
  return (void *)address;
}

static inline int64_t numberIn(napi_env env, napi_value value) {
  int64_t number = 0;
  napi_get_value_int64(env, value, &number);
  return number;
}

static inline void *elementsOf(napi_env env, napi_value array) {
  void *elements = NULL;
  napi_get_typedarray_info(env, array, NULL, NULL, &elements, NULL, NULL);
  return elements;
}

static inline napi_value fromPointer(napi_env env, void *pointer) {
  napi_value value;
  napi_create_bigint_uint64(env, (uint64_t)pointer, &value);
  return value;
}

static inline napi_value fromInteger(napi_env env, int32_t integer) {
  napi_value value;
  napi_create_int32(env, integer, &value);
  return value;
}

// Adds the functions of node-shipping.c.
void memrefExposeShipping(Host *host, napi_value exports);
