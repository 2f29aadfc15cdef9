#include "stdlib/concurrency/coroutine/framing.h"

#include <algorithm>
#include <climits>

#include "vm/sdk/builtin.h"

namespace minphp::swoole {

std::string_view Framing::read(Vm& vm, const Array& settings) {
  const auto given = [&](std::string_view name, Value otherwise) {
    const Value* found = settings->find_text(name);
    return found != nullptr ? *found : std::move(otherwise);
  };
  const auto size = [&](std::string_view name, std::size_t otherwise) {
    return static_cast<std::size_t>(std::clamp<std::int64_t>(to_int(vm, given(name, otherwise)), 0, INT_MAX));
  };
  longest = size("package_max_length", longest);
  if (is_truthy(given("open_eof_check", false)) || is_truthy(given("open_eof_split", false))) {
    ending = to_string(vm, given("package_eof", String(vm.heap, "\r\n\r\n")));
    if (vm.failed() || ending.empty()) return "package_eof is empty";
  } else if (is_truthy(given("open_length_check", false))) {
    // The letters of pack().
    const String type = to_string(vm, given("package_length_type", String::of_byte('N')));
    const std::size_t kind =
        vm.failed() || type.size() != 1 ? SIZE_MAX : std::string_view("cC  nvsSNVlL").find(type.view());
    if (kind == SIZE_MAX || type == " ") return "Unknown package_length_type";
    length_bytes = std::size_t{1} << (kind / 4);
    is_big_endian = type == "n" || type == "N";
    length_offset = size("package_length_offset", 0);
    body_offset = size("package_body_offset", 0);
  }
  return {};
}

std::size_t Framing::stated_size(std::string_view header) const {
  std::size_t length = 0;
  for (std::size_t index = 0; index < length_bytes; ++index) {
    const std::size_t at = is_big_endian ? length_offset + index : header_size() - 1 - index;
    length = (length << 8) | static_cast<unsigned char>(header[at]);
  }
  // A packet that is shorter than its own header would never be got past.
  return length + body_offset >= header_size() ? length + body_offset : SIZE_MAX;
}

}  // namespace minphp::swoole
