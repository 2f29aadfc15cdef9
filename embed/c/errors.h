// How a function of the C API fails.
//
// Its body runs in guarded(), which no C++ exception leaves. The body refuses a misuse by throwing, so that each check
// is one call. A script's error is common enough for a throw to be too slow, and goes through status_of() instead.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "minphp/minphp_c.h"
#include "minphp/result.h"

namespace minphp::api::c {

// Makes it the thread's last error.
[[gnu::cold]] minphp_status fail(Error error);
// In a catch block. It lets the unwinding of pthread_exit() or a cancellation go on.
[[gnu::cold]] minphp_status fail_with_caught();
[[noreturn, gnu::cold]] void refuse(std::string message);
[[noreturn, gnu::cold]] void refuse_null(std::string_view parameter);

// How many errors the thread has had.
extern constinit thread_local std::uint64_t error_count;
// What a callback means by a status that is not MINPHP_OK: the last error, if that came after the count `before`.
[[gnu::cold]] Error error_of_callback(minphp_status status, std::uint64_t before);

template <typename T>
minphp_status status_of(const Result<T>& result) {
  return result ? MINPHP_OK : fail(result.error());
}

// `work` returns a status, or nothing for MINPHP_OK.
template <typename Work>
[[gnu::always_inline]] inline minphp_status guarded(Work work) {
  try {
    if constexpr (std::is_void_v<decltype(work())>) {
      work();
      return MINPHP_OK;
    } else {
      return work();
    }
  } catch (...) {
    return fail_with_caught();
  }
}

// The handle that `make` returns, or 0 if it throws.
template <typename Make>
[[gnu::always_inline]] inline std::uint64_t made_by(Make make) {
  std::uint64_t handle = 0;
  guarded([&] { handle = make(); });
  return handle;
}

template <typename T>
T* required(T* pointer, std::string_view parameter) {
  if (pointer == nullptr) refuse_null(parameter);
  return pointer;
}

inline std::string_view bytes_at(const char* bytes, std::size_t size, std::string_view parameter) {
  return size == 0 ? "" : std::string_view(required(bytes, parameter), size);
}

// Whether a host that reads up to the first NUL sees all of the text.
inline bool is_whole_in_c(std::string_view text) { return text.find('\0') == std::string_view::npos; }

// Writes the result through the host's pointer, unless it is an error.
template <typename T, typename Out>
minphp_status write_to(Out* out, std::string_view parameter, const Result<T>& result) {
  required(out, parameter);
  if (result) *out = *result;
  return status_of(result);
}

}  // namespace minphp::api::c
