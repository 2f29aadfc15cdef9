#include "stdlib/support/natural_order.h"

#include "base/order.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

struct Cursor {
  explicit Cursor(std::string_view text) : at(text.data()), end(at + text.size()) {
    while (end - at > 1 && *at == '0' && is_digit(at[1])) ++at;
  }

  [[nodiscard]] bool has_more() const { return at < end; }
  [[nodiscard]] char byte() const { return has_more() ? *at : '\0'; }

  const char* at;
  const char* end;
};

// Passes both runs of digits if they are equal. With a leading zero they compare as fractions do.
int compare_digits(Cursor& left, Cursor& right) {
  const bool is_fraction = left.byte() == '0' || right.byte() == '0';
  int first_difference = 0;
  for (; is_digit(left.byte()) && is_digit(right.byte()); ++left.at, ++right.at) {
    if (first_difference == 0) first_difference = order_of(*left.at, *right.at);
    if (is_fraction && first_difference != 0) return first_difference;
  }
  const int longer = order_of(is_digit(left.byte()), is_digit(right.byte()));
  return longer != 0 ? longer : first_difference;
}

}  // namespace

int compare_naturally(std::string_view left_text, std::string_view right_text, bool ignore_case) {
  if (left_text.data() == right_text.data() && left_text.size() == right_text.size()) return 0;
  Cursor left(left_text);
  Cursor right(right_text);
  const auto code = [ignore_case](char byte) {
    return static_cast<unsigned char>(ignore_case ? to_upper(byte) : byte);
  };
  for (; left.has_more() && right.has_more(); ++left.at, ++right.at) {
    // Equal bytes above the digits decide nothing.
    if (*left.at == *right.at && code_of(*left.at) > '9') continue;
    while (is_space(left.byte())) ++left.at;
    while (is_space(right.byte())) ++right.at;
    if (is_digit(left.byte()) && is_digit(right.byte())) {
      if (const int order = compare_digits(left, right)) return order;
      if (!left.has_more() || !right.has_more()) break;
    }
    if (const int order = order_of(code(left.byte()), code(right.byte()))) return order;
    if (!left.has_more() || !right.has_more()) return order_of(left.end - left.at > 1, right.end - right.at > 1);
  }
  return order_of(left.has_more(), right.has_more());
}

}  // namespace minphp
