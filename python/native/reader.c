/* Copies plain structs into dataclasses, by tables that _calls.py makes from the headers. */
#include "python/native/native.h"

#include <structmember.h>

#define CACHED_MEMBERS 128

struct field {
	Py_ssize_t offset, size, slot;
	int code; /* see read_field() */
	PyObject *convert; /* an enum, a Reader, or None */
	PyObject *members[CACHED_MEMBERS]; /* of the enum, since making one runs Python */
};

struct reader {
	PyVarObject base;
	PyTypeObject *dataclass;
	Py_ssize_t size;
	PyObject *zero; /* most floats are 0.0, and share this */
	struct field fields[];
};

static PyObject *read_number(struct field *field, uint64_t number)
{
	PyObject **cached = number < CACHED_MEMBERS ? &field->members[number] : NULL;

	if (cached && *cached)
		return Py_NewRef(*cached);

	PyObject *value = PyLong_FromUnsignedLongLong(number);

	if (value && field->convert != Py_None)
		Py_SETREF(value, PyObject_CallOneArg(field->convert, value));
	if (cached && !*cached)
		*cached = Py_XNewRef(value);
	return value;
}

static PyObject *read_field(const struct reader *reader, struct field *field, const void *bytes)
{
	switch (field->code) {
	case 'u':
		return read_number(field, field->size == 4 ? *(const uint32_t *)bytes :
					  field->size == 2 ? *(const uint16_t *)bytes :
					  field->size == 8 ? *(const uint64_t *)bytes :
							     *(const uint8_t *)bytes);
	case 'i':
		return PyLong_FromLong(field->size == 4 ? *(const int32_t *)bytes :
							  *(const int16_t *)bytes);
	case 'f':
		return *(const uint32_t *)bytes ? PyFloat_FromDouble(*(const float *)bytes) :
						  Py_NewRef(reader->zero);
	case 'b':
		return PyBool_FromLong(*(const uint8_t *)bytes);
	case 'c': /* an array of characters */
		return PyUnicode_DecodeUTF8(bytes, (Py_ssize_t)strnlen(bytes, (size_t)field->size),
					    "replace");
	case 'p': /* a pointer to them */
		bytes = *(const char *const *)bytes;
		return bytes ? PyUnicode_DecodeUTF8(bytes, (Py_ssize_t)strlen(bytes), "replace") :
			       Py_NewRef(Py_None);
	default:
		if (!Py_IS_TYPE(field->convert, &reader_type))
			return PyErr_Format(PyExc_TypeError, "cannot read a field of this type");
		return reader_read(field->convert, bytes);
	}
}

PyObject *reader_read(PyObject *self, const void *bytes)
{
	struct reader *reader = (struct reader *)self;
	PyObject *result = reader->dataclass->tp_alloc(reader->dataclass, 0);

	for (Py_ssize_t i = 0; result && i < Py_SIZE(self); i++) {
		struct field *field = &reader->fields[i];
		PyObject *value = read_field(reader, field, (const char *)bytes + field->offset);

		*(PyObject **)((char *)result + field->slot) = value;
		if (!value)
			Py_CLEAR(result);
	}
	return result;
}

static PyObject *read_buffer(PyObject *self, PyObject *buffer)
{
	Py_buffer view;

	if (PyObject_GetBuffer(buffer, &view, PyBUF_SIMPLE) < 0)
		return NULL;

	PyObject *result = view.len < ((struct reader *)self)->size ?
				   PyErr_Format(PyExc_ValueError, "the buffer is too small") :
				   reader_read(self, view.buf);

	PyBuffer_Release(&view);
	return result;
}

static PyObject *create(PyTypeObject *type, PyObject *arguments, PyObject *Py_UNUSED(keywords))
{
	PyObject *dataclass, *fields, *slot, *convert;
	Py_ssize_t size;

	if (!PyArg_ParseTuple(arguments, "O!nO!", &PyType_Type, &dataclass, &size, &PyList_Type,
			      &fields))
		return NULL;

	struct reader *reader = (void *)type->tp_alloc(type, PyList_GET_SIZE(fields));

	if (!reader)
		return NULL;
	reader->dataclass = (PyTypeObject *)Py_NewRef(dataclass);
	reader->size = size;
	reader->zero = PyFloat_FromDouble(0);
	for (Py_ssize_t i = 0; i < Py_SIZE(reader); i++) {
		struct field *field = &reader->fields[i];

		if (!reader->zero || !PyArg_ParseTuple(PyList_GET_ITEM(fields, i), "O!nnCO",
						       &PyMemberDescr_Type, &slot, &field->offset,
						       &field->size, &field->code, &convert)) {
			Py_DECREF(reader);
			return NULL;
		}
		field->slot = ((PyMemberDescrObject *)slot)->d_member->offset;
		field->convert = Py_NewRef(convert);
	}
	return (PyObject *)reader;
}

/* Each is made once and kept for good, so it never lets go of what it holds. */
PyTypeObject reader_type = {
	PyVarObject_HEAD_INIT(NULL, 0) "tact._native.Reader",
	sizeof(struct reader),
	sizeof(struct field),
	.tp_new = create,
	.tp_methods = (PyMethodDef[]){ { "read", read_buffer, METH_O }, { 0 } },
};
