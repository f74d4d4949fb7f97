// Errors that say what to do next.
//
// A function that can fail returns false or null and fills the `struct error` that is its last
// argument. The text is one sentence for the operator: it names the device or file, and the remedy.
#ifndef MOTHERLAB_BASE_ERROR_H
#define MOTHERLAB_BASE_ERROR_H

enum error_kind {
    ERROR_NONE,
    ERROR_INPUT,       // bad usage or a bad file; nothing was done
    ERROR_RETRY,       // a passing fault: the same step may work at once
    ERROR_WAIT,        // may clear by itself: try again later
    ERROR_PERSON,      // nothing more can be done until a person acts
    ERROR_STOP,        // trying again will not help
    ERROR_INTERRUPTED, // asked to stop; the work can be resumed
};

enum { ERROR_TEXT_SIZE = 1024 };

struct error {
    enum error_kind kind;
    char text[ERROR_TEXT_SIZE];
};

// Both return false, so that `return error_set(...)` reports and fails in one line.
[[gnu::format(printf, 3, 4)]]
bool error_set(struct error *error, enum error_kind kind, const char *format, ...);

// Puts "CONTEXT: " before the text and keeps the kind.
[[gnu::format(printf, 2, 3)]]
bool error_prefix(struct error *error, const char *format, ...);

#endif
