// Timing for embedding_data.cpp and its peer, which is C.
#pragma once

#include <stdio.h>
#include <time.h>

// The thread's own time, which other programs on the machine disturb less than the clock's.
static inline double thread_nanoseconds(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return ((double)time.tv_sec * 1e9) + (double)time.tv_nsec;
}

// Has the compiler take the value, and all that it points to, as used.
#define KEEP(value) __asm__ volatile("" : : "g"(value) : "memory")

// Doubles the number of rounds until they take 5 ms, and prints the time of one round in the best of 8 such batches.
#define REPORT_TIME(name, ...)                            \
  do {                                                    \
    double best = 1e18;                                   \
    for (int rounds = 16, batches = 0; batches < 8;) {    \
      const double before = thread_nanoseconds();         \
      for (int round = 0; round < rounds; ++round) {      \
        __VA_ARGS__;                                      \
      }                                                   \
      const double spent = thread_nanoseconds() - before; \
      if (spent / rounds < best) best = spent / rounds;   \
      if (spent < 5e6) {                                  \
        rounds *= 2;                                      \
      } else {                                            \
        ++batches;                                        \
      }                                                   \
    }                                                     \
    printf("%s %.1f ns\n", name, best);                   \
  } while (0)
