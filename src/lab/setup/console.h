// Questions to the person at the terminal.
#ifndef MOTHERLAB_LAB_SETUP_CONSOLE_H
#define MOTHERLAB_LAB_SETUP_CONSOLE_H

#include "motherlab/lab/setup.h"

// Prints the question and waits through the loop for a line, which comes without its spaces and in
// lower case. The caller frees it. Null at the end of the input.
[[gnu::format(printf, 4, 5)]]
char *console_ask(struct console console, struct loop *loop, struct error *error,
                  const char *format, ...);

// Fails unless the person answers with an empty line or a yes.
bool console_confirm(struct console console, struct loop *loop, const char *step,
                     struct error *error);

#endif
