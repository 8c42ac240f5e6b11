// charade._core: include/charade.h as Python functions, whose types are in _core.pyi.
// As in Python's own interface, a false or NULL result means that an exception is set.
#pragma once

// One wheel serves every Python from 3.11, whichever built it. So no format has a '#', and nothing
// uses Py_RETURN_NONE: what newer headers make of those is wrong for older interpreters.
#define Py_LIMITED_API 0x030B0000
#include <Python.h>

#include <charade.h>

// One call of the library, during which other Python threads run.
typedef struct Call {
    charade_session *session;
    PyObject *messages, *ask; // borrowed
    PyThreadState *thread;    // while the GIL is released
    double next_poll;         // in seconds
    bool raised;              // a callback or a signal handler did
} Call;

// These two convert for "O&", and so clean up if a later argument fails. After success, the caller
// frees. `setup` is (options, messages, ask).
int call_convert(PyObject *setup, void *place);
void call_free(Call *call);
// Releases the GIL, and gives the session.
charade_session *call_begin(Call *call);
// Takes the GIL back, and turns a failure into an exception.
bool call_end(Call *call, charade_status status);

// A frame, and the buffers that it points into.
typedef struct HeldFrame {
    charade_frame frame;
    charade_series *columns; // NULL for None
    Py_buffer *buffers;
} HeldFrame;

int frame_convert(PyObject *frame, void *place);
void frame_free(HeldFrame *held);

static inline const charade_frame *frame_or_null(const HeldFrame *held) {
    return held->columns ? &held->frame : NULL;
}

// A contiguous buffer of exactly so many bytes. None leaves `buffer` zero.
bool hold_buffer(PyObject *array, size_t bytes, int flags, Py_buffer *buffer);
static inline bool raise_no_memory(void) {
    PyErr_NoMemory();
    return false;
}

// Messages may quote any bytes.
PyObject *lenient_text(const char *text);

extern PyObject *charade_exception;
