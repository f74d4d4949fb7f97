// A function marked VECTORIZED is compiled for several instruction sets, and the best one that the
// processor has is chosen at start-up. So the program still runs on any x86-64 PC.
#ifndef MOTHERLAB_BASE_VECTORIZED_H
#define MOTHERLAB_BASE_VECTORIZED_H

// The chooser would run before ThreadSanitizer is ready for it.
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__) && !defined(__clang__)
#define VECTORIZED [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
#else
#define VECTORIZED
#endif

#endif
