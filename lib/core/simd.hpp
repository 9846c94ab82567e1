#pragma once

// Marks a function whose loops the compiler vectorises. It is built for AVX-512, AVX2 and the baseline, and
// the loader picks one, so builds stay portable. Only code inlined into the function gains; lambdas passed
// elsewhere do not. A marked function must not throw. Sanitizers start after the loader's choice, so get
// none.
#if defined(__x86_64__) && defined(__linux__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__) && \
    !defined(__SANITIZE_ADDRESS__)
#define STIMFORGE_VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define STIMFORGE_VECTORISED
#endif
