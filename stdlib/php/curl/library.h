// libcurl, as the files of this module include it.
#pragma once

// PHP still offers what libcurl has deprecated.
#define CURL_DISABLE_DEPRECATION
#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>

#include <memory>
#include <string_view>

#include "stdlib/support/library_memory.h"
#include "vm/sdk/builtin.h"

namespace minphp::curl {

// The options that are PHP's own.
namespace own_option {
inline constexpr std::int64_t binary_transfer = 19914;
inline constexpr std::int64_t return_transfer = 19913;
inline constexpr std::int64_t safe_upload = -1;
inline constexpr std::int64_t header_out = CURLINFO_HEADER_OUT;
}  // namespace own_option

// The name of its CURLOPT_ constant. Empty if it has none.
std::string_view option_name(std::int64_t option);

// Held around every call that may allocate or free. The first in the process starts libcurl.
class InLibrary : public LibraryScope {
 public:
  explicit InLibrary(Vm& vm);
};

// What the states of all the handles have in common.
class HandleState : public BuiltinState {
 public:
  explicit HandleState(Vm& owner) : vm(owner) {}
  HandleState(const HandleState&) = delete;
  HandleState& operator=(const HandleState&) = delete;

  [[nodiscard]] Saving saving() const override { return Saving::Impossible; }
  std::optional<int> compare(Vm& /*vm*/, Object& /*self*/, Object& /*other*/) override { return 1; }
  // Libraries still number their handles as they did resources.
  Value cast(Vm& /*vm*/, Object& self, CastTarget target) override {
    return target == CastTarget::Int ? Value(self.id) : Value();
  }

  Vm& vm;
};

// Of a CurlShareHandle or a CurlSharePersistentHandle, and else null. It lasts as long as anything uses it.
std::shared_ptr<CURLSH> share_in(const Value& value);

inline Value text_or_null(Heap& heap, const char* text) {
  return text != nullptr ? Value(String(heap, text)) : nullptr;
}

}  // namespace minphp::curl
