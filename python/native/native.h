/*
 * tact._native: the calls that a Python game makes in every frame. The rest go through cffi.
 *
 * These keep the GIL, so no other thread runs while they do. cffi's calls let go of it and hold a
 * Lock, for which these wait if they use what such a call may be changing.
 */
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <tact-local.h>

/* ---- reader.c ---- */

/* Reader(cls, size, fields) copies a C struct into a dataclass that has slots. */
extern PyTypeObject reader_type;

PyObject *reader_read(PyObject *reader, const void *bytes);

/* ---- lock.c ---- */

/* A reentrant lock that knows whether anyone has it or wants it. */
struct lock {
	PyObject base;
	PyObject *acquire, *release; /* of a threading.RLock */
	Py_ssize_t users;
};

extern PyTypeObject lock_type;

/* Returns false with an exception, as for Ctrl+C. */
bool lock_acquire(struct lock *lock);
void lock_release(struct lock *lock);

/* Until the caller next lets go of the GIL, no other thread is using what the lock guards. */
static inline bool lock_await(struct lock *lock)
{
	if (!lock->users)
		return true;
	if (!lock_acquire(lock))
		return false;
	lock_release(lock);
	return true;
}
