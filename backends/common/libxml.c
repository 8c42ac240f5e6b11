#include "backends/common/libxml.h"

#include <dlfcn.h>
#include <errno.h>

static void ignore_message(void *context, const char *format, ...) {
    (void)context, (void)format;
}

bool libxml_open(Libxml *libxml, Diagnostics *diagnostics) {
    errno = 0;
    // It stays loaded, as it would if linked, so the next job finds it at once.
    void *library = dlopen(LIBXML_SONAME, RTLD_LAZY | RTLD_NODELETE);
    bool found = library;
#define LOOK_UP(name) found = found && (libxml->name = (__typeof__(name) *)dlsym(library, #name));
    LIBXML_FUNCTIONS(LOOK_UP)
    if (!found)
        return errno == ENOMEM
                   ? report_out_of_memory(diagnostics)
                   : report_error(diagnostics, NOWHERE, "XML needs libxml2: %s", dlerror());
    dlclose(library);
    libxml->xmlInitParser();
    libxml->host_printer = *libxml->__xmlGenericError();
    libxml->host_context = *libxml->__xmlGenericErrorContext();
    libxml->xmlSetGenericErrorFunc(NULL, ignore_message);
    return true;
}

void libxml_close(const Libxml *libxml) {
    libxml->xmlSetGenericErrorFunc(libxml->host_context, libxml->host_printer);
}
