#include "python/native/native.h"

static bool call(PyObject *method)
{
	PyObject *result = PyObject_CallNoArgs(method);

	Py_XDECREF(result);
	return result;
}

bool lock_acquire(struct lock *lock)
{
	lock->users++;
	if (call(lock->acquire))
		return true;
	lock->users--;
	return false;
}

void lock_release(struct lock *lock)
{
	PyObject *type, *value, *traceback;

	PyErr_Fetch(&type, &value, &traceback);
	lock->users -= call(lock->release);
	PyErr_Restore(type, value, traceback);
}

static PyObject *create(PyTypeObject *type, PyObject *arguments, PyObject *Py_UNUSED(keywords))
{
	PyObject *rlock;
	struct lock *lock =
		PyArg_ParseTuple(arguments, "O", &rlock) ? (void *)type->tp_alloc(type, 0) : NULL;

	if (lock && (!(lock->acquire = PyObject_GetAttrString(rlock, "acquire")) ||
		     !(lock->release = PyObject_GetAttrString(rlock, "release"))))
		Py_CLEAR(lock);
	return (PyObject *)lock;
}

static void destroy(PyObject *self)
{
	Py_XDECREF(((struct lock *)self)->acquire);
	Py_XDECREF(((struct lock *)self)->release);
	Py_TYPE(self)->tp_free(self);
}

static PyObject *enter(PyObject *self, PyObject *Py_UNUSED(arguments))
{
	return lock_acquire((struct lock *)self) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *leave(PyObject *self, PyObject *Py_UNUSED(arguments))
{
	lock_release((struct lock *)self);
	Py_RETURN_NONE;
}

PyTypeObject lock_type = {
	PyVarObject_HEAD_INIT(NULL, 0) "tact._native.Lock",
	sizeof(struct lock),
	.tp_new = create,
	.tp_dealloc = destroy,
	.tp_methods = (PyMethodDef[]){ { "acquire", enter, METH_NOARGS },
				       { "release", leave, METH_NOARGS },
				       { "__enter__", enter, METH_NOARGS },
				       { "__exit__", leave, METH_VARARGS },
				       { 0 } },
};
