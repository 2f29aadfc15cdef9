// version_compare.
#include <charconv>

#include "base/order.h"
#include "stdlib/php/standard/strings/linear_builtin.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

// Puts one dot in place of separators, and one wherever digits meet anything else: "1.0-rc2" gives "1.0.rc.2".
std::string with_dots(std::string_view version) {
  if (version.starts_with('#')) return std::string(version);
  std::string dotted(1, version[0]);
  for (std::size_t at = 1; at < version.size(); ++at) {
    const char byte = version[at];
    const bool is_separator = byte == '-' || byte == '_' || byte == '+' || byte == '.';
    const bool changes_kind = !is_separator && version[at - 1] != '.' && is_digit(version[at - 1]) != is_digit(byte);
    if ((changes_kind || !is_alnum(byte)) && dotted.back() != '.') dotted += '.';
    if (changes_kind || is_alnum(byte)) dotted += byte;
  }
  if (dotted.back() == '.') dotted.pop_back();
  return dotted;
}

// dev < alpha < beta < RC < a number < pl, and whatever is unknown comes before them all.
struct Part {
  static constexpr int number_rank = 5;

  explicit Part(std::string_view text) {
    if (!text.empty() && is_digit(text[0])) {
      rank = number_rank;
      number = INT64_MAX;  // which stays if the digits overflow
      std::from_chars(text.data(), text.data() + text.size(), *number);
      return;
    }
    static constexpr std::array<std::pair<std::string_view, int>, 7> ranks{
        {{"dev", 1}, {"a", 2}, {"b", 3}, {"RC", 4}, {"rc", 4}, {"#", number_rank}, {"p", 6}}};
    for (const auto& [prefix, prefix_rank] : ranks) {
      if (text.starts_with(prefix)) rank = prefix_rank;
    }
  }

  int rank = 0;
  std::optional<std::int64_t> number;
};

// Leaves nothing after the last part.
Part take_part(std::optional<std::string_view>& rest) {
  const std::size_t dot = rest->find('.');
  const Part part(rest->substr(0, dot));
  rest = dot == std::string_view::npos ? std::nullopt : std::optional(rest->substr(dot + 1));
  return part;
}

// How a version compares with itself without `rest`: 1.0.1 and 1.0pl come after 1.0, and 1.0rc before it.
int order_of_rest(std::optional<std::string_view> rest) {
  while (rest) {
    const Part part = take_part(rest);
    if (part.number) return 1;
    if (part.rank != Part::number_rank) return order_of(part.rank, Part::number_rank);
  }
  return 0;
}

int compare_versions(std::string_view left_version, std::string_view right_version) {
  if (left_version.empty() || right_version.empty()) return order_of(length_of(left_version), length_of(right_version));
  const std::string left_parts = with_dots(left_version);
  const std::string right_parts = with_dots(right_version);
  std::optional<std::string_view> left = left_parts;
  std::optional<std::string_view> right = right_parts;
  while (left && right && !left->empty() && !right->empty()) {
    const Part one = take_part(left);
    const Part other = take_part(right);
    const int order =
        one.number && other.number ? order_of(*one.number, *other.number) : order_of(one.rank, other.rank);
    if (order != 0) return order;
  }
  return left ? order_of_rest(left) : -order_of_rest(right);
}

Result<Value> version_compare(Call& call, std::string_view left, std::string_view right,
                              std::optional<std::string_view> relation) {
  // The copies with dots can be twice as long.
  const std::size_t bytes = left.size() + right.size();
  if (bytes > Heap::largest_small && !call.heap().admit(bytes, 2)) return Failed{};
  const int order = compare_versions(until_nul(left), until_nul(right));
  if (!relation) return order;
  if (relation == "<" || relation == "lt") return order < 0;
  if (relation == "<=" || relation == "le") return order <= 0;
  if (relation == ">" || relation == "gt") return order > 0;
  if (relation == ">=" || relation == "ge") return order >= 0;
  if (relation == "==" || relation == "=" || relation == "eq") return order == 0;
  if (relation == "!=" || relation == "<>" || relation == "ne") return order != 0;
  return call.value_error(3, "must be a valid comparison operator");
}

constexpr auto functions = builtin_table(linear_builtin<version_compare>(
    "version_compare(string $version1, string $version2, ?string $operator = null): int|bool"));

}  // namespace

extern constexpr Builtins string_version_builtins{.functions = functions};

}  // namespace minphp
