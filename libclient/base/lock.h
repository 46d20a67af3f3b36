/* A mutex that is held to the end of a block. */
#pragma once

#include <pthread.h>

#include "common/util.h"

static inline pthread_mutex_t *lock_acquire(pthread_mutex_t *mutex)
{
	pthread_mutex_lock(mutex);
	return mutex;
}

static inline void lock_release(pthread_mutex_t *const *mutex)
{
	pthread_mutex_unlock(*mutex);
}

#define LOCKED(mutex)                \
	UNUSED CLEANUP(lock_release) \
	pthread_mutex_t *const locked_ = lock_acquire(mutex)
