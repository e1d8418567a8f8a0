// WebAssembly runs on one thread, so the runtime's locks have nothing to do.
#pragma once

#define pthread_mutex_t char
#define PTHREAD_MUTEX_INITIALIZER 0
#define pthread_mutex_lock(lock) (void)(lock)
#define pthread_mutex_unlock(lock) (void)(lock)
