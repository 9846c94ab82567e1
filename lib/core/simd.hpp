#pragma once

// STIMFORGE_VECTORISED marks a function whose loops the compiler vectorises. On x86-64 it is built for
// AVX-512, AVX2 and the baseline, and one is picked when the program runs, so builds stay portable. On Arm
// the baseline has NEON. Only code inlined into the function gains; lambdas passed elsewhere do not. A marked
// function must not throw, and must be local to its file, or Clang may meet a call to it first.
#if !defined(__x86_64__) || defined(__SANITIZE_THREAD__) || defined(__SANITIZE_ADDRESS__)
// Sanitizers start after the loader's choice.
#define STIMFORGE_VECTORISED
#elif defined(__APPLE__)
// Every Intel Mac that runs macOS 13 has AVX2.
#define STIMFORGE_VECTORISED __attribute__((target("avx2,fma")))
#elif defined(__clang__) ? __clang_major__ >= 19 : defined(__linux__)
#define STIMFORGE_VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
// GCC on Windows has no clones, and does not align the stack for AVX. Clang has both.
#define STIMFORGE_VECTORISED
#endif

// Files with vector code may fuse a multiplication with an addition. The others may not, so that selections
// and trial lists are rounded alike on every processor.
#ifdef __clang__
#pragma clang fp contract(fast)
#endif
