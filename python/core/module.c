// The module's functions. A model is a capsule.
#include "python/core/core.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

static const char MODEL[] = "charade.model";
PyObject *charade_exception;

static void free_model(PyObject *capsule) {
    charade_model_free(PyCapsule_GetPointer(capsule, MODEL));
}

static int model_convert(PyObject *capsule, void *place) {
    return (*(const charade_model **)place = PyCapsule_GetPointer(capsule, MODEL)) != NULL;
}

static PyObject *give_model(bool ok, charade_model *model) {
    PyObject *capsule = ok ? PyCapsule_New(model, MODEL, free_model) : NULL;
    if (!capsule)
        charade_model_free(model);
    return capsule;
}

static PyObject *give_text(bool ok, char *text) {
    PyObject *result = ok ? lenient_text(text ? text : "") : NULL;
    free(text);
    return result;
}

// Takes over both references. NULL if either is.
static PyObject *append(PyObject *list, PyObject *item) {
    if (!item || PyList_Append(list, item) < 0)
        Py_CLEAR(list);
    Py_XDECREF(item);
    return list;
}

static PyObject *core_options(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    PyObject *list = PyList_New(0);
    charade_option option;
    for (uint32_t i = 0; list && charade_option_at(i, &option); i++)
        list = append(list, Py_BuildValue("szs(iiiii)", option.name, option.argument, option.help,
                                          option.learns, option.runs, option.compiles,
                                          option.checks, option.evaluates));
    return list;
}

static PyObject *core_learn(PyObject *Py_UNUSED(module), PyObject *arguments) {
    Call call;
    HeldFrame held;
    const char *name, *text;
    if (!PyArg_ParseTuple(arguments, "O&O&yz", call_convert, &call, frame_convert, &held, &name,
                          &text))
        return NULL;
    const size_t length = text ? strlen(text) : 0;
    charade_model *model;
    charade_session *session = call_begin(&call);
    const bool ok = call_end(
        &call, frame_or_null(&held) ? charade_learn_frame(session, &held.frame, *name ? name : NULL,
                                                          text, length, &model)
                                    : charade_learn(session, name, text, length, &model));
    frame_free(&held);
    return give_model(ok, model);
}

static PyObject *core_load(PyObject *Py_UNUSED(module), PyObject *arguments) {
    Call call;
    const char *name, *text;
    if (!PyArg_ParseTuple(arguments, "O&yz", call_convert, &call, &name, &text))
        return NULL;
    const size_t length = text ? strlen(text) : 0;
    charade_model *model;
    const bool ok = call_end(&call, charade_load(call_begin(&call), name, text, length, &model));
    return give_model(ok, model);
}

static PyObject *core_save(PyObject *Py_UNUSED(module), PyObject *arguments) {
    Call call;
    const charade_model *model;
    HeldFrame held;
    const char *path;
    if (!PyArg_ParseTuple(arguments, "O&O&O&y", call_convert, &call, model_convert, &model,
                          frame_convert, &held, &path))
        return NULL;
    charade_set_examples(call.session, frame_or_null(&held));
    const bool ok = call_end(&call, charade_save(call_begin(&call), model, path));
    frame_free(&held);
    return ok ? Py_NewRef(Py_None) : NULL;
}

static PyObject *core_emit(PyObject *Py_UNUSED(module), PyObject *arguments) {
    Call call;
    const charade_model *model;
    HeldFrame held;
    const char *format;
    char *text;
    if (!PyArg_ParseTuple(arguments, "O&O&O&s", call_convert, &call, model_convert, &model,
                          frame_convert, &held, &format))
        return NULL;
    charade_set_examples(call.session, frame_or_null(&held));
    const bool ok = call_end(&call, charade_emit(call_begin(&call), model, format, &text, NULL));
    frame_free(&held);
    return give_text(ok, text);
}

static PyObject *core_check(PyObject *Py_UNUSED(module), PyObject *arguments) {
    Call call;
    const charade_model *model;
    HeldFrame held;
    char *json;
    if (!PyArg_ParseTuple(arguments, "O&O&O&", call_convert, &call, model_convert, &model,
                          frame_convert, &held))
        return NULL;
    const bool ok = call_end(
        &call, charade_check(call_begin(&call), model, frame_or_null(&held), &(bool){0}, &json));
    frame_free(&held);
    return give_text(ok, json);
}

static PyObject *core_evaluate(PyObject *Py_UNUSED(module), PyObject *arguments) {
    Call call;
    const charade_model *model;
    HeldFrame held;
    char *json;
    if (!PyArg_ParseTuple(arguments, "O&O&O&", call_convert, &call, model_convert, &model,
                          frame_convert, &held))
        return NULL;
    const bool ok = call_end(&call, charade_evaluate_frame(call_begin(&call), model, &held.frame,
                                                           &(charade_figures){0}, &json));
    frame_free(&held);
    return give_text(ok, json);
}

enum { RESULT_ARRAYS = 3 };

static bool hold_result(PyObject *wanted, const charade_model *model, size_t rows,
                        charade_result *result, Py_buffer *buffers) {
    PyObject *answers, *certainties, *probabilities;
    const size_t bytes = rows * sizeof(double);
    const bool ok =
        PyArg_ParseTuple(wanted, "IOOO", &result->attribute, &answers, &certainties,
                         &probabilities) &&
        hold_buffer(answers, bytes, PyBUF_WRITABLE, &buffers[0]) &&
        hold_buffer(certainties, bytes, PyBUF_WRITABLE, &buffers[1]) &&
        hold_buffer(probabilities, bytes * charade_value_count(model, result->attribute),
                    PyBUF_WRITABLE, &buffers[2]);
    *result = (charade_result){result->attribute, buffers[0].buf, buffers[1].buf, buffers[2].buf};
    return ok;
}

static PyObject *core_run(PyObject *Py_UNUSED(module), PyObject *arguments) {
    Call call;
    const charade_model *model;
    HeldFrame held;
    PyObject *wanted;
    int with_conflicts, with_explanations;
    if (!PyArg_ParseTuple(arguments, "O&O&O&O!pp", call_convert, &call, model_convert, &model,
                          frame_convert, &held, &PyList_Type, &wanted, &with_conflicts,
                          &with_explanations))
        return NULL;
    const size_t count = (size_t)PyList_Size(wanted);
    charade_result *items = PyMem_Calloc(count, sizeof *items);
    Py_buffer *buffers = PyMem_Calloc(count * RESULT_ARRAYS, sizeof *buffers);
    bool ok = (items && buffers) || raise_no_memory();
    for (size_t i = 0; ok && i < count; i++)
        ok = hold_result(PyList_GetItem(wanted, (Py_ssize_t)i), model, held.frame.row_count,
                         &items[i], &buffers[i * RESULT_ARRAYS]);
    char *conflicts = NULL, *explanations = NULL;
    const charade_results results = {items, count, with_conflicts ? &conflicts : NULL,
                                     with_explanations ? &explanations : NULL};
    ok = ok && call_end(&call, charade_run_frame(call_begin(&call), model, &held.frame, &results));
    for (size_t i = 0; buffers && i < count * RESULT_ARRAYS; i++)
        PyBuffer_Release(&buffers[i]);
    PyMem_Free(buffers);
    PyMem_Free(items);
    frame_free(&held);
    call_free(&call);
    PyObject *first = give_text(ok, conflicts), *second = give_text(first, explanations);
    return Py_BuildValue("NN", first, second);
}

static PyObject *describe_attribute(const charade_model *model, uint32_t a) {
    PyObject *values = PyList_New(0);
    for (uint32_t v = 0; values && v < charade_value_count(model, a); v++)
        values = append(values, PyUnicode_FromString(charade_value_name(model, a, v)));
    return Py_BuildValue("IsNiii", a, charade_attribute_name(model, a), values,
                         charade_is_date(model, a), charade_has_certainty(model, a),
                         charade_has_probabilities(model, a));
}

static PyObject *core_outputs(PyObject *Py_UNUSED(module), PyObject *capsule) {
    const charade_model *model;
    PyObject *list = model_convert(capsule, &model) ? PyList_New(0) : NULL;
    for (uint32_t i = 0; list && charade_output(model, i) != CHARADE_NONE; i++)
        list = append(list, describe_attribute(model, charade_output(model, i)));
    return list;
}

static PyObject *core_inputs(PyObject *Py_UNUSED(module), PyObject *capsule) {
    const charade_model *model;
    PyObject *list = model_convert(capsule, &model) ? PyList_New(0) : NULL;
    for (uint32_t a = 0; list && a < charade_attribute_count(model); a++)
        if (charade_is_input(model, a))
            list = append(list, PyUnicode_FromString(charade_attribute_name(model, a)));
    return list;
}

static PyObject *core_match_value(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const charade_model *model;
    uint32_t attribute;
    const char *name;
    if (!PyArg_ParseTuple(arguments, "O&Is", model_convert, &model, &attribute, &name))
        return NULL;
    const uint32_t value = charade_match_value(model, attribute, name);
    return PyLong_FromLong(value == CHARADE_NONE ? -1 : (long)value);
}

static PyObject *core_rules(PyObject *Py_UNUSED(module), PyObject *capsule) {
    const charade_model *model;
    PyObject *list = model_convert(capsule, &model) ? PyList_New(0) : NULL;
    charade_session *session = charade_session_new();
    charade_rule rule;
    for (uint32_t i = 0; list && i < charade_rule_count(model); i++)
        list = append(list, !session || charade_rule_at(session, model, i, &rule) != CHARADE_OK
                                ? PyErr_NoMemory()
                                : Py_BuildValue("ssssdddd", rule.name, rule.kind, rule.premise,
                                                rule.conclusion, rule.certainty, rule.points,
                                                rule.covers, rule.correct));
    charade_session_free(session);
    return list;
}

static PyObject *core_release_threads(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    omp_pause_resource_all(omp_pause_soft);
    return Py_NewRef(Py_None);
}

static PyMethodDef functions[] = {
    {"options", core_options, METH_NOARGS, NULL},
    {"learn", core_learn, METH_VARARGS, NULL},
    {"load", core_load, METH_VARARGS, NULL},
    {"save", core_save, METH_VARARGS, NULL},
    {"emit", core_emit, METH_VARARGS, NULL},
    {"check", core_check, METH_VARARGS, NULL},
    {"evaluate", core_evaluate, METH_VARARGS, NULL},
    {"run", core_run, METH_VARARGS, NULL},
    {"outputs", core_outputs, METH_O, NULL},
    {"inputs", core_inputs, METH_O, NULL},
    {"match_value", core_match_value, METH_VARARGS, NULL},
    {"rules", core_rules, METH_O, NULL},
    {"release_threads", core_release_threads, METH_NOARGS, NULL},
    {0},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "charade._core", .m_size = -1,
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit__core(void) {
    charade_exception = PyErr_NewExceptionWithDoc(
        "charade.CharadeError", "Bad input or a refusal, with the program's message.",
        PyExc_ValueError, NULL);
    PyObject *module = charade_exception ? PyModule_Create(&definition) : NULL;
    if (module && (PyModule_AddObjectRef(module, "CharadeError", charade_exception) < 0 ||
                   PyModule_AddStringConstant(module, "version", charade_version()) < 0))
        Py_CLEAR(module);
    return module;
}
