// A frame is (row count, columns), and a column (name, numbers, codes, labels, is_nominal,
// is_ordered). Nothing is copied: those are tuples, so their strings last as long as the call's
// arguments.
#include "python/core/core.h"

bool hold_buffer(PyObject *array, size_t bytes, int flags, Py_buffer *buffer) {
    if (array == Py_None)
        return true;
    if (PyObject_GetBuffer(array, buffer, flags) < 0)
        return false;
    if ((size_t)buffer->len != bytes)
        PyErr_SetString(PyExc_ValueError, "the columns differ in length");
    return (size_t)buffer->len == bytes;
}

static bool hold_labels(PyObject *labels, charade_series *series) {
    series->label_count = (size_t)PyTuple_Size(labels);
    const char **texts = PyMem_Calloc(series->label_count, sizeof *texts);
    series->labels = texts;
    if (!texts)
        return raise_no_memory();
    for (size_t i = 0; i < series->label_count; i++)
        if (!PyArg_Parse(PyTuple_GetItem(labels, (Py_ssize_t)i), "s", &texts[i]))
            return false;
    return true;
}

static bool hold_column(PyObject *column, size_t rows, charade_series *series, Py_buffer *buffer) {
    PyObject *numbers, *codes, *labels;
    int is_nominal, is_ordered;
    if (!PyArg_ParseTuple(column, "sOOO!pp", &series->name, &numbers, &codes, &PyTuple_Type,
                          &labels, &is_nominal, &is_ordered))
        return false;
    const bool is_coded = numbers == Py_None;
    if (!hold_buffer(is_coded ? codes : numbers,
                     rows * (is_coded ? sizeof(int32_t) : sizeof(double)), PyBUF_SIMPLE, buffer))
        return false;
    series->is_nominal = is_nominal;
    series->is_ordered = is_ordered;
    series->numbers = is_coded ? NULL : buffer->buf;
    series->codes = is_coded ? buffer->buf : NULL;
    return !is_coded || hold_labels(labels, series);
}

void frame_free(HeldFrame *held) {
    for (size_t i = 0; i < held->frame.column_count; i++) {
        PyMem_Free((void *)held->columns[i].labels);
        PyBuffer_Release(&held->buffers[i]);
    }
    PyMem_Free(held->columns);
    PyMem_Free(held->buffers);
    *held = (HeldFrame){0};
}

static bool hold_frame(PyObject *frame, HeldFrame *held) {
    Py_ssize_t rows;
    PyObject *columns;
    if (!PyArg_ParseTuple(frame, "nO!", &rows, &PyTuple_Type, &columns))
        return false;
    const size_t count = (size_t)PyTuple_Size(columns);
    held->columns = PyMem_Calloc(count, sizeof *held->columns);
    held->buffers = PyMem_Calloc(count, sizeof *held->buffers);
    if (!held->columns || !held->buffers)
        return raise_no_memory();
    held->frame = (charade_frame){held->columns, count, (size_t)rows};
    for (size_t i = 0; i < count; i++)
        if (!hold_column(PyTuple_GetItem(columns, (Py_ssize_t)i), (size_t)rows, &held->columns[i],
                         &held->buffers[i]))
            return false;
    return true;
}

int frame_convert(PyObject *frame, void *place) {
    HeldFrame *held = place;
    if (frame)
        *held = (HeldFrame){0};
    if (frame && (frame == Py_None || hold_frame(frame, held)))
        return Py_CLEANUP_SUPPORTED;
    frame_free(held);
    return 0;
}
