/* Portable wrappers: bit counts, an atomic flag, a spin lock, a clock and large allocations. */
#pragma once
#include <stdint.h>

#ifdef _MSC_VER
#include <intrin.h>
static inline int popcount(uint64_t x) { return (int)__popcnt64(x); }
static inline int lowest_bit(uint64_t x) { unsigned long at; _BitScanForward64(&at, x); return (int)at; }
static inline int highest_bit(uint64_t x) { unsigned long at; _BitScanReverse64(&at, x); return (int)at; }
typedef struct { volatile long raised; } Flag;
static inline int flag_raised(Flag *flag) { return flag->raised; }
static inline void flag_raise(Flag *flag) { _InterlockedExchange(&flag->raised, 1); }
static inline int flag_win(Flag *flag) { return !_InterlockedExchange(&flag->raised, 1); }
static inline void flag_lower(Flag *flag) { _InterlockedExchange(&flag->raised, 0); }
#else
#include <stdatomic.h>
static inline int popcount(uint64_t x) { return __builtin_popcountll(x); }
static inline int lowest_bit(uint64_t x) { return __builtin_ctzll(x); }
static inline int highest_bit(uint64_t x) { return 63 - __builtin_clzll(x); }
typedef struct { atomic_int raised; } Flag;
static inline int flag_raised(Flag *flag) { return atomic_load_explicit(&flag->raised, memory_order_relaxed); }
static inline void flag_raise(Flag *flag) { atomic_store_explicit(&flag->raised, 1, memory_order_relaxed); }
static inline int flag_win(Flag *flag) { return !atomic_exchange_explicit(&flag->raised, 1, memory_order_acquire); }
static inline void flag_lower(Flag *flag) { atomic_store_explicit(&flag->raised, 0, memory_order_release); }
#endif

/* Prefetches, for writing, every cache line that holds one of these bytes. */
static inline void prefetch(const void *memory, int bytes) {
#ifndef _MSC_VER
    for (int at = 0; at < bytes + 63; at += 64) __builtin_prefetch((const char *)memory + at, 1);
#endif
}

#ifdef _WIN32
__declspec(dllimport) int __stdcall SwitchToThread(void);
static inline void give_way(void) { SwitchToThread(); }
#else
#include <sched.h>
static inline void give_way(void) { sched_yield(); }
#endif

/* Tells the processor that this is a spin-wait loop. */
static inline void relax(void) {
#if defined(_M_X64) && defined(_MSC_VER)
    _mm_pause();
#elif defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

/* A spin lock: it is held for about a microsecond, and waking a sleeping thread takes fifty. */
typedef Flag Lock;
static inline void lock_take(Lock *lock) {
    for (unsigned spins = 1; flag_raised(lock) || !flag_win(lock); spins++)
        spins % 256 ? relax() : give_way();
}
static inline void lock_drop(Lock *lock) { flag_lower(lock); }

/* A monotonic clock, since the time of day may be changed in the middle of a search. */
#ifdef _WIN32
union _LARGE_INTEGER;
__declspec(dllimport) int __stdcall QueryPerformanceCounter(union _LARGE_INTEGER *);
__declspec(dllimport) int __stdcall QueryPerformanceFrequency(union _LARGE_INTEGER *);
static inline double clock_seconds(void) {
    int64_t ticks, rate;
    QueryPerformanceCounter((union _LARGE_INTEGER *)&ticks);
    QueryPerformanceFrequency((union _LARGE_INTEGER *)&rate);
    return (double)ticks / (double)rate;
}
#else
#include <time.h>
static inline double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
#endif

/* Memory for a search, released by free(). Huge pages spare it most page faults and TLB misses. */
#include <stdlib.h>
#ifdef __linux__
#include <sys/mman.h>
#endif
static inline void *allocate_large(size_t bytes) {
    void *memory = malloc(bytes);
#ifdef MADV_HUGEPAGE
    if (memory && bytes >= (size_t)8 << 20)
        madvise((void *)(((uintptr_t)memory + 4095) & ~(uintptr_t)4095), bytes - 4096, MADV_HUGEPAGE);
#endif
    return memory;
}
