#include "base/platform/machine.h"

#include <sys/random.h>

#include <cerrno>
#include <cstring>
#include <ctime>

#ifdef __x86_64__
#define _Bool bool  // The header spells it as C does.
#include <sys/platform/x86.h>
#undef _Bool
#endif

namespace minphp::platform {

bool fill_with_random_bytes(std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t filled = getrandom(bytes.data(), bytes.size(), 0);
    if (filled < 0 && errno != EINTR) return false;
    if (filled > 0) bytes = bytes.subspan(static_cast<std::size_t>(filled));
  }
  return true;
}

std::int64_t coarse_nanoseconds() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return (now.tv_sec * 1'000'000'000) + now.tv_nsec;
}

bool has_avx2() {
#ifdef __x86_64__
  // The C library has asked the processor already. __builtin_cpu_supports() would ask again at every start.
  return CPU_FEATURE_ACTIVE(AVX2);
#else
  return false;
#endif
}

bool has_avx512_vbmi() {
#ifdef __x86_64__
  return CPU_FEATURE_ACTIVE(AVX512BW) && CPU_FEATURE_ACTIVE(AVX512_VBMI);
#else
  return false;
#endif
}

const void* find_last_byte(const void* bytes, int byte, std::size_t size) { return memrchr(bytes, byte, size); }

}  // namespace minphp::platform
