/* The base classes of connections, frames, contexts and commands, with their methods for each frame. */
#include "python/native/native.h"

#include <structmember.h>

/* ---- What bind() finds ----------------------------------------------------------------------- */

/* clang-format off */
#define FUNCTIONS(X) \
	X(tact_update) X(tact_next_tick) X(tact_begin_tick) X(tact_tick_fraction) X(tact_wide_get) \
	X(tact_held) X(tact_pressed) X(tact_released) X(tact_cancelled) X(tact_axis) X(tact_action) \
	X(tact_down_us) X(tact_repeats) X(tact_hold_progress) X(tact_pressed_by) X(tact_vector) \
	X(tact_id_held) X(tact_id_pressed) X(tact_id_released) X(tact_id_cancelled) X(tact_id_axis) \
	X(tact_id_action) X(tact_frame_info) X(tact_pointer) X(tact_text) X(tact_reserved) \
	X(tact_next_record) X(tact_next_lease_record) X(tact_next_edge) X(tact_command_make) \
	X(tact_idle) X(tact_typed) X(tact_scale_step) X(tact_context_pointer_blocked) \
	X(tact_wide_action) X(tact_wide_vector) X(tact_map_fingerprint) \
	X(tact_virtual_control) X(tact_virtual_motion) \
	X(tact_local_follow_grab) X(tact_local_captures) X(tact_local_next_warp) X(tact_local_move_pointer)
#define STRUCTS(X) X(action_state) X(vector) X(frame_info) X(pointer) X(record) X(edge)
#define EXPORTS(X) X(Frame) X(Command) X(Error) X(ClosedError) X(StaleFrameError) X(control)
/* clang-format on */

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define DECLARE_FUNCTION(name) __typeof__(name) *name;
#define DECLARE_OBJECT(name) PyObject *name;
// NOLINTEND(bugprone-macro-parentheses)

/* The module links no libtact, so that pip can build it anywhere, and TACT_LIBRARY can choose one. */
static struct {
	FUNCTIONS(DECLARE_FUNCTION)
} library;

static struct {
	STRUCTS(DECLARE_OBJECT)
} readers;

static struct {
	EXPORTS(DECLARE_OBJECT)
} exports;

static struct lock *plain_data_lock;

static void *find_function(PyObject *find, const char *name)
{
	PyObject *address = PyErr_Occurred() ? NULL : PyObject_CallFunction(find, "s", name);
	void *function = address ? PyLong_AsVoidPtr(address) : NULL;

	Py_XDECREF(address);
	return function;
}

#define FIND_FUNCTION(name) \
	library.name = (__typeof__(library.name))find_function(address_of, #name);
#define FIND_READER(name)                 \
	readers.name = PyErr_Occurred() ? \
			       NULL :     \
			       PyObject_CallFunction(reader_of, "s", "struct tact_" #name);
#define FIND_EXPORT(name) \
	exports.name = PyErr_Occurred() ? NULL : PyObject_GetAttrString(package, #name);

static PyObject *bind(PyObject *Py_UNUSED(module), PyObject *arguments)
{
	PyObject *address_of, *reader_of, *package, *lock;

	if (!PyArg_ParseTuple(arguments, "OOOO!", &address_of, &reader_of, &package, &lock_type,
			      &lock))
		return NULL;
	FUNCTIONS(FIND_FUNCTION)
	STRUCTS(FIND_READER)
	EXPORTS(FIND_EXPORT)
	plain_data_lock = (struct lock *)Py_NewRef(lock);
	return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}

/* ---- Handles --------------------------------------------------------------------------------- */

/* Each class uses those fields that it needs. */
struct handle {
	PyObject base;
	uintptr_t address; /* of what libtact has; never set before bind() */
	uint64_t number; /* an id, or how many updates there have been */
	PyObject *owner; /* keeps the address valid; None once a connection is closed */
	PyObject *maps; /* all that a context has had, by fingerprint */
	PyObject *origin; /* the same for a connection and all that comes from it */
	struct lock *lock;
	struct handle *session, *map;
};

struct command {
	struct handle handle;
	struct tact_wide_command wide;
};

static PyTypeObject session_type, context_type, lease_type, map_type;

static void *address_of(const struct handle *handle)
{
	return (void *)handle->address; // NOLINT(performance-no-int-to-ptr): it came through Python
}

/*
 * The collector is not shown the owner. It would finalize that first in a cycle, and a generator or
 * a __del__() of the same cycle could then use what had been freed.
 */
static int traverse(PyObject *self, visitproc visit, void *arg)
{
	const struct handle *handle = (struct handle *)self;

	Py_VISIT(handle->session);
	Py_VISIT(handle->map);
	return 0;
}

static void destroy(PyObject *self)
{
	const struct handle *handle = (struct handle *)self;

	PyObject_GC_UnTrack(self);
	Py_XDECREF(handle->owner);
	Py_XDECREF(handle->maps);
	Py_XDECREF(handle->origin);
	Py_XDECREF(handle->lock);
	Py_XDECREF(handle->session);
	Py_XDECREF(handle->map);
	Py_TYPE(self)->tp_free(self);
}

static void *create(PyObject *class)
{
	return ((PyTypeObject *)class)->tp_alloc((PyTypeObject *)class, 0);
}

/* These two return false. */
static bool raise_error(PyObject *class, int code, const char *text)
{
	PyObject *error = PyObject_CallFunction(class, "is", code, text);

	if (error)
		PyErr_SetObject(class, error);
	Py_XDECREF(error);
	return false;
}

static bool raise_wrong_type(const char *expected, const void *given)
{
	PyErr_Format(PyExc_TypeError, "expected a %s, not %s", expected,
		     given ? Py_TYPE((PyObject *)given)->tp_name : "nothing");
	return false;
}

static inline bool is_made(const struct handle *handle, PyTypeObject *type, const char *name)
{
	return (handle && PyObject_TypeCheck((PyObject *)handle, type) && handle->address) ||
	       raise_wrong_type(name, handle);
}

static inline bool is_open(const struct handle *session)
{
	return session->owner != Py_None ||
	       raise_error(exports.ClosedError, EBADF, "the connection is closed");
}

static bool await_session(const struct handle *session)
{
	return is_made(session, &session_type, "connection") && lock_await(session->lock) &&
	       is_open(session);
}

/* Only an update changes a frame, and that keeps the GIL, so reading one needs no lock. */
static inline bool is_current(const struct handle *frame)
{
	if (!frame->session)
		return frame->address || raise_wrong_type("frame from update()", frame);
	return is_open(frame->session) &&
	       (frame->number == frame->session->number ||
		raise_error(exports.StaleFrameError, ESTALE,
			    "this frame ended with the next update; keep frame.retain() instead"));
}

/* ---- Arguments ------------------------------------------------------------------------------- */

#define MAX_ARGUMENTS 3

struct signature {
	Py_ssize_t required, count;
	const char *names[MAX_ARGUMENTS];
};

/* Puts them in order, with None for those that are left out. */
static PyObject *const *sort_arguments(const struct signature *signature, PyObject *const *given,
				       Py_ssize_t count, PyObject *keywords, PyObject **sorted)
{
	Py_ssize_t left = keywords ? PyTuple_GET_SIZE(keywords) : 0;

	for (Py_ssize_t i = 0; i < signature->count; i++) {
		sorted[i] = i < count ? given[i] : NULL;
		for (Py_ssize_t k = 0; keywords && !sorted[i] && k < PyTuple_GET_SIZE(keywords);
		     k++)
			if (!PyUnicode_CompareWithASCIIString(PyTuple_GET_ITEM(keywords, k),
							      signature->names[i])) {
				sorted[i] = given[count + k];
				left--;
			}
		if (!sorted[i] && i < signature->required) {
			PyErr_Format(PyExc_TypeError, "missing the argument '%s'",
				     signature->names[i]);
			return NULL;
		}
		sorted[i] = sorted[i] ? sorted[i] : Py_None;
	}
	if (left || count > signature->count) {
		PyErr_SetString(PyExc_TypeError, "an unknown argument, or one too many");
		return NULL;
	}
	return sorted;
}

/* Opens the body of a method, which has "self" and its arguments in order as "given". */
#define METHOD(name, required, count, ...)                                                        \
	static inline PyObject *name##_body(struct handle *self, PyObject *const *given);         \
	static PyObject *name(PyObject *self, PyObject *const *given, Py_ssize_t given_count,     \
			      PyObject *keywords)                                                 \
	{                                                                                         \
		static const struct signature signature = { required, count, { __VA_ARGS__ } };   \
		PyObject *sorted[MAX_ARGUMENTS];                                                  \
                                                                                                  \
		if (keywords || given_count != (count))                                           \
			given = sort_arguments(&signature, given, given_count, keywords, sorted); \
		return given ? name##_body((struct handle *)self, given) : NULL;                  \
	}                                                                                         \
	static inline PyObject *name##_body(struct handle *self, PyObject *const *given)

#define ENTRY(prefix, name, parameters)                                                        \
	{                                                                                      \
#name, (PyCFunction)(void (*)(void))prefix##_##name,                           \
			METH_FASTCALL | METH_KEYWORDS, #name "($self, " parameters ")\n--\n\n" \
	}

#define PLAIN_ENTRY(prefix, name)                                            \
	{                                                                    \
#name, prefix##_##name, METH_NOARGS, #name "($self)\n--\n\n" \
	}

static inline bool to_name(PyObject *given, const char **name)
{
	Py_ssize_t length;

	if (!PyUnicode_Check(given))
		return raise_wrong_type("str", given);
	length = PyUnicode_GET_LENGTH(given);
	*name = PyUnicode_IS_COMPACT_ASCII(given) ? (const char *)((PyASCIIObject *)given + 1) :
						    PyUnicode_AsUTF8AndSize(given, &length);
	if (*name && strlen(*name) == (size_t)length)
		return true;
	if (*name)
		PyErr_SetString(PyExc_ValueError, "a string for tact cannot have a NUL character");
	return false;
}

/* Each connection numbers its contexts and leases from 1, so C would take one for another. */
static inline bool belongs(const struct handle *frame, PyObject *given, PyTypeObject *type)
{
	if (Py_TYPE(given)->tp_base != type && !PyObject_TypeCheck(given, type))
		return raise_wrong_type(strrchr(type->tp_name, '.') + 1, given);
	if (((struct handle *)given)->origin == frame->origin)
		return is_current(frame);
	PyErr_SetString(PyExc_ValueError,
			"this context, lease or frame belongs to another connection");
	return false;
}

static inline bool belongs_or_is_none(const struct handle *frame, PyObject *given,
				      PyTypeObject *type)
{
	return given == Py_None ? is_current(frame) : belongs(frame, given, type);
}

static inline uint64_t id_of(PyObject *given)
{
	return given == Py_None ? 0 : ((struct handle *)given)->number;
}

static inline tact_context context_of(PyObject *given)
{
	return (tact_context){ (uint32_t)id_of(given) };
}

static inline PyObject *from_bool(bool value)
{
	return Py_NewRef(value ? Py_True : Py_False);
}

static PyObject *from_state(struct tact_action_state state)
{
	return reader_read(readers.action_state, &state);
}

static PyObject *from_vector(struct tact_vector vector)
{
	return reader_read(readers.vector, &vector);
}

/* ---- Frames ---------------------------------------------------------------------------------- */

/* clang-format off */
#define QUERIES_BY_NAME(X) \
	X(held, from_bool) X(pressed, from_bool) X(released, from_bool) X(cancelled, from_bool) \
	X(axis, PyFloat_FromDouble) X(action, from_state) X(down_us, PyLong_FromUnsignedLongLong) \
	X(repeats, PyLong_FromUnsignedLong) X(hold_progress, PyFloat_FromDouble) \
	X(pressed_by, PyLong_FromUnsignedLong)
#define QUERIES_BY_ID(X) \
	X(id_held, from_bool) X(id_pressed, from_bool) X(id_released, from_bool) \
	X(id_cancelled, from_bool) X(id_axis, PyFloat_FromDouble)
/* clang-format on */

#define DEFINE_BY_NAME(name, convert)                                                         \
	METHOD(frame_##name, 2, 2, "context", "action")                                       \
	{                                                                                     \
		const char *action;                                                           \
                                                                                              \
		if (!to_name(given[1], &action) || !belongs(self, given[0], &context_type))   \
			return NULL;                                                          \
		return convert(                                                               \
			library.tact_##name(address_of(self), context_of(given[0]), action)); \
	}

static inline bool to_id(const struct handle *frame, PyObject *given, uint64_t *id)
{
	*id = PyLong_AsUnsignedLongLong(given);
	return (*id != UINT64_MAX || !PyErr_Occurred()) && is_current(frame);
}

#define DEFINE_BY_ID(name, convert)                                        \
	METHOD(frame_##name, 1, 1, "id")                                   \
	{                                                                  \
		uint64_t id;                                               \
                                                                           \
		if (!to_id(self, given[0], &id))                           \
			return NULL;                                       \
		return convert(library.tact_##name(address_of(self), id)); \
	}

QUERIES_BY_NAME(DEFINE_BY_NAME)
QUERIES_BY_ID(DEFINE_BY_ID)

METHOD(frame_id_action, 1, 1, "id")
{
	struct tact_action_state state;
	uint64_t id;

	if (!to_id(self, given[0], &id))
		return NULL;
	library.tact_id_action(address_of(self), id, &state);
	return from_state(state);
}

METHOD(frame_vector, 3, 3, "context", "x_action", "y_action")
{
	const char *x, *y;

	if (!to_name(given[1], &x) || !to_name(given[2], &y) ||
	    !belongs(self, given[0], &context_type))
		return NULL;
	return from_vector(library.tact_vector(address_of(self), context_of(given[0]), x, y));
}

METHOD(frame_scale_step, 3, 3, "context", "action", "step")
{
	float step = (float)PyFloat_AsDouble(given[2]);
	const char *action;

	if (PyErr_Occurred() || !to_name(given[1], &action) ||
	    !belongs(self, given[0], &context_type))
		return NULL;
	return PyFloat_FromDouble(
		library.tact_scale_step(address_of(self), context_of(given[0]), action, step));
}

METHOD(frame_typed, 1, 2, "key", "context")
{
	PyObject *number = PyObject_CallOneArg(exports.control, given[0]);
	size_t key = number ? PyLong_AsSize_t(number) : 0;

	Py_XDECREF(number);
	if (PyErr_Occurred() || !belongs_or_is_none(self, given[1], &context_type))
		return NULL;
	return from_bool(key <= UINT32_MAX &&
			 library.tact_typed(address_of(self), context_of(given[1]), (uint32_t)key));
}

METHOD(frame_pointer_blocked, 0, 1, "context")
{
	if (!belongs_or_is_none(self, given[0], &context_type))
		return NULL;
	return from_bool(
		library.tact_context_pointer_blocked(address_of(self), context_of(given[0])));
}

METHOD(frame_pointer, 0, 1, "context")
{
	if (!belongs_or_is_none(self, given[0], &context_type))
		return NULL;

	struct tact_pointer pointer = library.tact_pointer(address_of(self), context_of(given[0]));

	return reader_read(readers.pointer, &pointer);
}

METHOD(frame_text, 0, 1, "context")
{
	size_t length;

	if (!belongs_or_is_none(self, given[0], &context_type))
		return NULL;

	const uint32_t *text = library.tact_text(address_of(self), context_of(given[0]), &length);

	return PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, text, (Py_ssize_t)length);
}

METHOD(frame_reserved, 1, 1, "reservation")
{
	if (!belongs(self, given[0], &lease_type))
		return NULL;
	return PyLong_FromUnsignedLong(
		library.tact_reserved(address_of(self), (tact_lease){ id_of(given[0]) }));
}

/* Making an item can run Python, and so another thread's update. A failure clears the list. */
static void append(const struct handle *frame, PyObject **list, PyObject *item)
{
	if (!item || PyList_Append(*list, item) < 0 || !is_current(frame))
		Py_CLEAR(*list);
	Py_XDECREF(item);
}

METHOD(frame_records, 0, 1, "keyboard")
{
	PyObject *list = PyList_New(0);
	const struct tact_record *record = NULL;
	struct tact_record copy;

	if (list && !belongs_or_is_none(self, given[0], &lease_type))
		Py_CLEAR(list);
	while (list) {
		record = given[0] == Py_None ?
				 library.tact_next_record(address_of(self), record) :
				 library.tact_next_lease_record(
					 address_of(self), (tact_lease){ id_of(given[0]) }, record);
		if (!record)
			break;
		copy = *record;
		append(self, &list, reader_read(readers.record, &copy));
	}
	return list;
}

METHOD(frame_edges, 1, 2, "context", "action")
{
	PyObject *list = PyList_New(0);
	struct tact_edge edge = { 0 };
	const char *action = NULL;
	char name[TACT_MAX_NAME + 1];

	if (list && ((given[1] != Py_None && !to_name(given[1], &action)) ||
		     !belongs(self, given[0], &context_type)))
		Py_CLEAR(list);
	while (list &&
	       library.tact_next_edge(address_of(self), context_of(given[0]), action, &edge)) {
		edge.action = memcpy(name, edge.action, strlen(edge.action) + 1);
		append(self, &list, reader_read(readers.edge, &edge));
	}
	return list;
}

static PyObject *frame_info(PyObject *self, void *Py_UNUSED(closure))
{
	if (!is_current((struct handle *)self))
		return NULL;

	struct tact_frame_info info = library.tact_frame_info(address_of((struct handle *)self));

	return reader_read(readers.frame_info, &info);
}

static PyObject *frame_idle(PyObject *self, void *Py_UNUSED(closure))
{
	const struct handle *frame = (struct handle *)self;

	return is_current(frame) ? from_bool(library.tact_idle(address_of(frame))) : NULL;
}

static PyObject *frame_check(PyObject *self, PyObject *Py_UNUSED(arguments))
{
	return is_current((struct handle *)self) ? Py_NewRef(Py_None) : NULL;
}

#define ENTRY_BY_NAME(name, convert) ENTRY(frame, name, "context, action"),
#define ENTRY_BY_ID(name, convert) ENTRY(frame, name, "id"),

static PyMethodDef frame_methods[] = {
	ENTRY(frame, id_action, "id"),
	ENTRY(frame, vector, "context, x_action, y_action"),
	ENTRY(frame, scale_step, "context, action, step"),
	ENTRY(frame, typed, "key, context=None"),
	ENTRY(frame, pointer_blocked, "context=None"),
	ENTRY(frame, pointer, "context=None"),
	ENTRY(frame, text, "context=None"),
	ENTRY(frame, reserved, "reservation"),
	ENTRY(frame, records, "keyboard=None"),
	ENTRY(frame, edges, "context, action=None"),
	{ "_check", frame_check, METH_NOARGS },
	QUERIES_BY_NAME(ENTRY_BY_NAME) QUERIES_BY_ID(ENTRY_BY_ID){ 0 },
};

/* ---- Connections and contexts ---------------------------------------------------------------- */

static PyObject *session_update(PyObject *self, PyObject *Py_UNUSED(arguments))
{
	struct handle *session = (struct handle *)self, *frame = create(exports.Frame);

	if (!frame || !await_session(session)) {
		Py_XDECREF(frame);
		return NULL;
	}
	frame->address = (uintptr_t)library.tact_update(address_of(session));
	frame->number = ++session->number;
	frame->session = (struct handle *)Py_NewRef(session);
	frame->origin = Py_XNewRef(session->origin);
	return (PyObject *)frame;
}

static PyObject *session_next_tick(PyObject *self, PyObject *Py_UNUSED(arguments))
{
	const struct handle *session = (struct handle *)self;

	return await_session(session) ? from_bool(library.tact_next_tick(address_of(session))) :
					NULL;
}

static PyObject *session_begin_tick(PyObject *self, PyObject *Py_UNUSED(arguments))
{
	if (!await_session((struct handle *)self))
		return NULL;
	library.tact_begin_tick(address_of((struct handle *)self));
	Py_RETURN_NONE;
}

static PyObject *session_tick_fraction(PyObject *self, void *Py_UNUSED(closure))
{
	const struct handle *session = (struct handle *)self;

	if (!await_session(session))
		return NULL;
	return PyFloat_FromDouble(library.tact_tick_fraction(address_of(session)));
}

/* The next three are for a host, which needs libtact-local. */
static bool await_host(const struct handle *session)
{
	return await_session(session) &&
	       (library.tact_local_follow_grab ||
		raise_error(exports.Error, ENOSYS, "a host needs libtact-local; install it"));
}

static PyObject *session_follow_window(PyObject *self, PyObject *arguments)
{
	struct tact *tact = address_of((struct handle *)self);
	struct tact_vector warp;
	int is_grabbed, feeds;

	if (!PyArg_ParseTuple(arguments, "pp", &is_grabbed, &feeds) ||
	    !await_host((struct handle *)self))
		return NULL;

	bool grabs = library.tact_local_follow_grab(tact, is_grabbed);
	bool wants_text = library.tact_local_captures(tact) & TACT_CAPTURE_TEXT;
	bool has_warp = feeds && library.tact_local_next_warp(tact, &warp);

	return Py_BuildValue("NNN", from_bool(grabs), from_bool(wants_text),
			     has_warp ? from_vector(warp) : Py_NewRef(Py_None));
}

static PyObject *session_move_cursor(PyObject *self, PyObject *arguments)
{
	struct tact *tact = address_of((struct handle *)self);
	float dx, dy, x = NAN, y = NAN;
	int mouse;

	if (!PyArg_ParseTuple(arguments, "iff|ff", &mouse, &dx, &dy, &x, &y) ||
	    !await_host((struct handle *)self))
		return NULL;
	if (isnan(x))
		library.tact_virtual_motion(tact, mouse, dx, dy);
	else
		library.tact_local_move_pointer(tact, mouse, x, y, dx, dy);
	Py_RETURN_NONE;
}

static PyObject *session_set_control(PyObject *self, PyObject *arguments)
{
	unsigned control;
	float value;
	int device;

	if (!PyArg_ParseTuple(arguments, "iIf", &device, &control, &value) ||
	    !await_host((struct handle *)self))
		return NULL;
	library.tact_virtual_control(address_of((struct handle *)self), device, control, value);
	Py_RETURN_NONE;
}

/* A tick from before a remap, or after one that was refused, has an earlier map's slots. */
static struct handle *find_map(const struct handle *context, uint32_t fingerprint)
{
	if (fingerprint == library.tact_map_fingerprint(address_of(context->map)))
		return (struct handle *)Py_NewRef(context->map);

	PyObject *key = PyLong_FromUnsignedLong(fingerprint);
	PyObject *map = key ? PyDict_GetItemWithError(context->maps, key) : NULL;

	Py_XDECREF(key);
	if (PyErr_Occurred())
		return NULL;
	return (struct handle *)Py_NewRef(map ? map : (PyObject *)context->map);
}

static PyObject *context_command(PyObject *self, PyObject *Py_UNUSED(arguments))
{
	const struct handle *context = (struct handle *)self;
	struct command *command = context->map ? create(exports.Command) : NULL;

	if (!command || !await_session(context->session)) {
		Py_XDECREF(command);
		return PyErr_Occurred() ? NULL :
					  PyErr_Format(PyExc_TypeError, "it was never attached");
	}
	library.tact_wide_get(address_of(context->session), context_of(self), &command->wide);
	command->handle.address = (uintptr_t)&command->wide;
	command->handle.map = find_map(context, command->wide.parts[0].fingerprint);
	if (!command->handle.map)
		Py_CLEAR(command);
	return (PyObject *)command;
}

/* ---- Commands -------------------------------------------------------------------------------- */

/* Another thread may be changing the map. */
static inline bool await_map(const struct handle *command)
{
	return (command->map || raise_wrong_type("Map", NULL)) && lock_await(plain_data_lock);
}

static int command_set_map(PyObject *self, PyObject *map, void *Py_UNUSED(closure))
{
	if (!is_made((struct handle *)map, &map_type, "Map"))
		return -1;
	Py_XSETREF(((struct handle *)self)->map, (struct handle *)Py_NewRef(map));
	return 0;
}

static PyObject *command_get_map(PyObject *self, void *Py_UNUSED(closure))
{
	return await_map((struct handle *)self) ? Py_NewRef(((struct handle *)self)->map) : NULL;
}

static int command_init(PyObject *self, PyObject *arguments, PyObject *keywords)
{
	static char *names[] = { (char *)"map", (char *)"tick", NULL };
	struct command *command = (struct command *)self;
	PyObject *map, *number = NULL;

	if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O|O", names, &map, &number))
		return -1;

	uint64_t tick = number ? PyLong_AsUnsignedLongLong(number) : 0;

	if (PyErr_Occurred() || command_set_map(self, map, NULL) < 0 ||
	    !await_map(&command->handle))
		return -1;
	command->handle.address = (uintptr_t)&command->wide;
	command->wide.parts[0] = library.tact_command_make(address_of(command->handle.map), tick);
	return 0;
}

/* clang-format off */
#define COMMAND_QUERIES(X) \
	X(action, from_state(state)) X(held, from_bool(state.held)) X(pressed, from_bool(state.presses)) \
	X(released, from_bool(state.releases)) X(cancelled, from_bool(state.cancels)) \
	X(axis, PyFloat_FromDouble(state.value))
/* clang-format on */

#define DEFINE_COMMAND_QUERY(name, result)                                                         \
	METHOD(command_##name, 1, 1, "action")                                                     \
	{                                                                                          \
		const char *action;                                                                \
                                                                                                   \
		if (!to_name(given[0], &action) || !await_map(self))                               \
			return NULL;                                                               \
                                                                                                   \
		struct tact_action_state state =                                                   \
			library.tact_wide_action(address_of(self), address_of(self->map), action); \
                                                                                                   \
		return result;                                                                     \
	}

COMMAND_QUERIES(DEFINE_COMMAND_QUERY)

METHOD(command_vector, 2, 2, "x_action", "y_action")
{
	const char *x, *y;

	if (!to_name(given[0], &x) || !to_name(given[1], &y) || !await_map(self))
		return NULL;
	return from_vector(library.tact_wide_vector(address_of(self), address_of(self->map), x, y));
}

static PyObject *command_read_pointer(PyObject *self, PyObject *Py_UNUSED(arguments))
{
	return reader_read(readers.pointer, &((struct command *)self)->wide.parts[0].pointer);
}

#define COMMAND_ENTRY(name, result) ENTRY(command, name, "action"),

static PyMethodDef command_methods[] = {
	ENTRY(command, vector, "x_action, y_action"),
	{ "_read_pointer", command_read_pointer, METH_NOARGS },
	COMMAND_QUERIES(COMMAND_ENTRY){ 0 },
};

/* ---- The module ------------------------------------------------------------------------------ */

#define MEMBER(name, type, field)                          \
	{                                                  \
		name, type, offsetof(struct handle, field) \
	}
#define ADDRESS \
	MEMBER("_address", sizeof(uintptr_t) == sizeof(long) ? T_ULONG : T_ULONGLONG, address)
#define OWNER MEMBER("_owner", T_OBJECT, owner)
#define ORIGIN MEMBER("_origin", T_OBJECT, origin)
#define SESSION MEMBER("_session", T_OBJECT, session)
#define ID MEMBER("id", T_ULONGLONG, number)
#define IN_COMMAND(field) offsetof(struct command, wide.parts[0].field)

#define HANDLE_TYPE(name, layout)                                                          \
	PyVarObject_HEAD_INIT(NULL, 0) "tact._native." name, sizeof(struct layout),        \
		.tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC, \
		.tp_new = PyType_GenericNew, .tp_dealloc = destroy, .tp_traverse = traverse

static PyTypeObject session_type = {
	HANDLE_TYPE("Session", handle),
	.tp_members =
		(PyMemberDef[]){ ADDRESS, OWNER, ORIGIN, MEMBER("_lock", T_OBJECT, lock), { 0 } },
	.tp_methods = (PyMethodDef[]){ PLAIN_ENTRY(session, update),
				       PLAIN_ENTRY(session, next_tick),
				       PLAIN_ENTRY(session, begin_tick),
				       { "_follow_window", session_follow_window, METH_VARARGS },
				       { "_move_cursor", session_move_cursor, METH_VARARGS },
				       { "_set_control", session_set_control, METH_VARARGS },
				       { 0 } },
	.tp_getset = (PyGetSetDef[]){ { "tick_fraction", session_tick_fraction }, { 0 } },
};

static PyTypeObject frame_type = {
	HANDLE_TYPE("Frame", handle),
	.tp_members = (PyMemberDef[]){ ADDRESS, OWNER, ORIGIN, SESSION, { 0 } },
	.tp_methods = frame_methods,
	.tp_getset = (PyGetSetDef[]){ { "info", frame_info }, { "idle", frame_idle }, { 0 } },
};

static PyTypeObject context_type = {
	HANDLE_TYPE("Context", handle),
	.tp_members = (PyMemberDef[]){ ID,
				       ORIGIN,
				       SESSION,
				       MEMBER("_map", T_OBJECT, map),
				       MEMBER("_maps", T_OBJECT, maps),
				       { 0 } },
	.tp_methods = (PyMethodDef[]){ PLAIN_ENTRY(context, command), { 0 } },
};

static PyTypeObject lease_type = {
	HANDLE_TYPE("Lease", handle),
	.tp_members = (PyMemberDef[]){ ID, ORIGIN, SESSION, { 0 } },
};

static PyTypeObject data_type = {
	HANDLE_TYPE("Data", handle),
	.tp_members = (PyMemberDef[]){ ADDRESS, OWNER, { 0 } },
};

static PyTypeObject map_type = { HANDLE_TYPE("Map", handle), .tp_base = &data_type };

static PyTypeObject command_type = {
	HANDLE_TYPE("Command", command),
	.tp_init = command_init,
	.tp_members = (PyMemberDef[]){ ADDRESS,
				       { "tick", T_ULONGLONG, IN_COMMAND(tick) },
				       { "sequence", T_UINT, IN_COMMAND(sequence), READONLY },
				       { "fingerprint", T_UINT, IN_COMMAND(fingerprint), READONLY },
				       { 0 } },
	.tp_methods = command_methods,
	.tp_getset = (PyGetSetDef[]){ { "_map", command_get_map, command_set_map }, { 0 } },
};

/* The interpreter's quickest call needs a method that belongs to the object's very class. */
static PyObject *adopt_methods(PyObject *Py_UNUSED(module), PyObject *class)
{
	PyTypeObject *type = (PyTypeObject *)class;

	if (!PyType_Check(class) || !type->tp_base || !type->tp_base->tp_methods)
		return PyErr_Format(PyExc_TypeError, "expected a class with methods to inherit");
	for (PyMethodDef *entry = type->tp_base->tp_methods; entry->ml_name; entry++) {
		PyObject *method = PyDescr_NewMethod(type, entry);
		int result = method ? PyObject_SetAttrString(class, entry->ml_name, method) : -1;

		Py_XDECREF(method);
		if (result < 0)
			return NULL;
	}
	return Py_NewRef(class);
}

static PyModuleDef definition = {
	PyModuleDef_HEAD_INIT,
	"tact._native",
	.m_size = -1,
	.m_methods = (PyMethodDef[]){ { "bind", bind, METH_VARARGS },
				      { "adopt_methods", adopt_methods, METH_O },
				      { 0 } },
};

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void)
{
	PyTypeObject *const types[] = { &reader_type,  &lock_type,  &session_type, &frame_type,
					&context_type, &lease_type, &data_type,	   &map_type,
					&command_type, NULL };
	PyObject *module = PyModule_Create(&definition);

	for (PyTypeObject *const *type = types; module && *type; type++)
		if (PyModule_AddType(module, *type) < 0)
			Py_CLEAR(module);
	return module;
}
