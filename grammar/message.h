// A diagnostic as people read it:
//
//     clinic.charade:7:13: error: 'spots' has no value 'brwon'; did you mean 'brown'?
//         7 | if spots = brwon then disease = mildew
//           |            ^~~~~
#pragma once

#include "support/text.h"

// Appends whole lines. Control characters from the input are shown as '?', so none reaches a
// terminal.
void message_render(Text *text, Severity severity, Location where, const char *message,
                    bool colour);
