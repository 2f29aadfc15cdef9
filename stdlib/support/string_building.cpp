#include "stdlib/support/string_building.h"

namespace minphp {
namespace {

// `dots` is where ".." stands.
std::string_view range_problem(std::string_view list, std::size_t dots) {
  if (dots == 0) return ", no character to the left of '..'";
  if (dots + 2 == list.size()) return ", no character to the right of '..'";
  return code_of(list[dots - 1]) > code_of(list[dots + 2]) ? ", '..'-range needs to be incrementing" : "";
}

}  // namespace

ByteSet byte_set_with_ranges(const Call& call, std::string_view list) {
  ByteSet set;
  const auto has_dots = [list](std::size_t at) {
    return at + 1 < list.size() && list[at] == '.' && list[at + 1] == '.';
  };
  for (std::size_t at = 0; at < list.size(); ++at) {
    if (at + 3 < list.size() && has_dots(at + 1) && code_of(list[at + 3]) >= code_of(list[at])) {
      set.add_range(list[at], list[at + 3]);
      at += 3;
    } else if (has_dots(at)) {
      call.warning("Invalid '..'-range", range_problem(list, at));
      if (call.failed()) break;
    } else {
      set.add(list[at]);
    }
  }
  return set;
}

char* put_repeated(char* out, std::size_t size, std::string_view pattern) {
  if (pattern.size() == 1) {
    std::memset(out, pattern[0], size);
    return out + size;
  }
  char* const end = out + size;
  char* at = put_bytes(out, pattern.substr(0, size));
  while (at < end) at = put_bytes(at, {out, static_cast<std::size_t>(std::min(at - out, end - at))});
  return end;
}

}  // namespace minphp
