// Options go in; messages, questions, signals and errors come out.
#include "python/core/core.h"

#include <omp.h>
#include <string.h>

// Taking the GIL may mean a wait for another thread, so signals are looked for only this often.
static const double POLL_SECONDS = 0.05;

PyObject *lenient_text(const char *text) {
    return PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace");
}

// False, with the GIL still released, if an exception is already on its way.
static bool enter_python(Call *call) {
    if (!call->raised)
        PyEval_RestoreThread(call->thread);
    return !call->raised;
}

static bool leave_python(Call *call) {
    call->raised = PyErr_Occurred();
    call->thread = PyEval_SaveThread();
    return !call->raised;
}

static bool should_stop(void *context) {
    Call *call = context;
    if (omp_get_wtime() >= call->next_poll && enter_python(call)) {
        PyErr_CheckSignals();
        leave_python(call);
        call->next_poll = omp_get_wtime() + POLL_SECONDS;
    }
    return call->raised;
}

static void keep_message(void *context, bool is_warning, const char *text) {
    Call *call = context;
    if (!enter_python(call))
        return;
    PyObject *message = Py_BuildValue("NN", PyBool_FromLong(is_warning), lenient_text(text));
    if (message)
        PyList_Append(call->messages, message);
    Py_XDECREF(message);
    leave_python(call);
}

static bool ask(void *context, const char *question, bool *yes) {
    Call *call = context;
    if (!enter_python(call))
        return false;
    PyObject *answer = PyObject_CallFunction(call->ask, "N", lenient_text(question));
    *yes = answer && PyObject_IsTrue(answer) > 0;
    Py_XDECREF(answer);
    return leave_python(call);
}

static bool succeeded(const Call *call, charade_status status) {
    if (call->raised || status == CHARADE_OK)
        return !call->raised;
    PyObject *whole = lenient_text(charade_error(call->session));
    PyObject *message = whole ? PyObject_CallMethod(whole, "rstrip", NULL) : NULL;
    if (message)
        PyErr_SetObject(status == CHARADE_NO_MEMORY ? PyExc_MemoryError : charade_exception,
                        message);
    Py_XDECREF(message);
    Py_XDECREF(whole);
    return false;
}

static bool set_options(Call *call, PyObject *options) {
    for (Py_ssize_t i = 0; i < PyList_Size(options); i++) {
        const char *name, *value;
        if (!PyArg_ParseTuple(PyList_GetItem(options, i), "ss", &name, &value) ||
            !succeeded(call, charade_set_option(call->session, name, value)))
            return false;
    }
    return true;
}

void call_free(Call *call) {
    charade_session_free(call->session);
    call->session = NULL;
}

int call_convert(PyObject *setup, void *place) {
    Call *call = place;
    if (!setup) {
        call_free(call);
        return 0;
    }
    PyObject *options;
    *call = (Call){0};
    if (!PyArg_ParseTuple(setup, "O!O!O", &PyList_Type, &options, &PyList_Type, &call->messages,
                          &call->ask))
        return 0;
    if (!(call->session = charade_session_new()))
        return raise_no_memory();
    if (set_options(call, options))
        return Py_CLEANUP_SUPPORTED;
    call_free(call);
    return 0;
}

charade_session *call_begin(Call *call) {
    charade_set_callbacks(call->session,
                          (charade_callbacks){.message = keep_message,
                                              .question = call->ask == Py_None ? NULL : ask,
                                              .context = call});
    charade_set_stop(call->session, should_stop, call);
    call->next_poll = omp_get_wtime() + POLL_SECONDS;
    call->thread = PyEval_SaveThread();
    return call->session;
}

bool call_end(Call *call, charade_status status) {
    PyEval_RestoreThread(call->thread);
    const bool ok = succeeded(call, status);
    call_free(call);
    return ok;
}
