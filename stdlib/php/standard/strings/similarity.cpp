// How alike two strings are: levenshtein, similar_text and soundex.
#include "stdlib/php/standard/strings/linear_builtin.h"
#include "stdlib/support/string_building.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

// Myers's bit-parallel edit distance, for costs of 1. `pattern` has 1 to 64 bytes, and a column of the table is two
// words: where it rises and where it falls.
std::int64_t distance_from_short(std::string_view pattern, std::string_view text) {
  std::array<std::uint64_t, 256> places;  // only the entries that will be read are set
  for (const char byte : text) places[static_cast<unsigned char>(byte)] = 0;
  for (const char byte : pattern) places[static_cast<unsigned char>(byte)] = 0;
  for (std::size_t at = 0; at < pattern.size(); ++at) places[static_cast<unsigned char>(pattern[at])] |= 1ULL << at;
  const std::size_t last = pattern.size() - 1;
  std::uint64_t rises = UINT64_MAX;
  std::uint64_t falls = 0;
  std::uint64_t distance = pattern.size();
  for (const char byte : text) {
    const std::uint64_t matches = places[static_cast<unsigned char>(byte)];
    const std::uint64_t same = (((matches & rises) + rises) ^ rises) | matches | falls;
    const std::uint64_t rises_across = falls | ~(same | rises);
    const std::uint64_t falls_across = rises & same;
    distance += ((rises_across >> last) & 1) - ((falls_across >> last) & 1);
    const std::uint64_t carried = (rises_across << 1) | 1;
    rises = (falls_across << 1) | ~(same | carried);
    falls = carried & same;
  }
  return static_cast<std::int64_t>(distance);
}

// Costs come from the script, so sums may wrap.
std::int64_t plus(std::int64_t left, std::int64_t right) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(left) + static_cast<std::uint64_t>(right));
}

Result<std::int64_t> levenshtein(Call& call, std::string_view from, std::string_view to, std::int64_t insertion,
                                 std::int64_t replacement, std::int64_t deletion) {
  if (insertion == 1 && replacement == 1 && deletion == 1) {
    if (from.size() < to.size()) std::swap(from, to);
    if (!to.empty() && to.size() <= 64) return distance_from_short(to, from);
  }
  if (!call.heap().admit(to.size() + 1, sizeof(std::int64_t))) return Failed{};
  HeapVector<std::int64_t> row(to.size() + 1, call.heap());
  for (std::size_t column = 1; column < row.size(); ++column) row[column] = plus(row[column - 1], insertion);
  for (const char byte : from) {
    if (!tick_bytes(call.vm(), 8 * to.size())) return Failed{};
    std::int64_t diagonal = row[0];
    std::int64_t cost = row[0] = plus(row[0], deletion);
    for (std::size_t column = 1; column < row.size(); ++column) {
      const std::int64_t replaced = plus(diagonal, byte == to[column - 1] ? 0 : replacement);
      diagonal = row[column];
      row[column] = cost = std::min(std::min(replaced, plus(diagonal, deletion)), plus(cost, insertion));
    }
  }
  return row.back();
}

struct TextPair {
  std::string_view left;
  std::string_view right;
};

struct CommonPart {
  std::size_t left = 0;
  std::size_t right = 0;
  std::size_t size = 0;
};

// The first of the longest.
CommonPart longest_common_part(Vm& vm, TextPair texts) {
  const auto [left, right] = texts;
  CommonPart best;
  for (std::size_t i = 0; i + best.size < left.size() && tick_bytes(vm, 8 * right.size()); ++i) {
    for (std::size_t j = 0; j + best.size < right.size() && i + best.size < left.size(); ++j) {
      // Only a part that goes on beyond the best so far can beat it.
      if (left[i + best.size] != right[j + best.size] || left[i] != right[j]) continue;
      const std::size_t size =
          std::mismatch(left.begin() + i, left.end(), right.begin() + j, right.end()).first - (left.begin() + i);
      if (size > best.size) best = {i, j, size};
      if (size > 64 && !tick_bytes(vm, 8 * size)) return best;
    }
  }
  return best;
}

Result<std::int64_t> similar_text(Call& call, std::string_view left, std::string_view right, Reference* percent) {
  std::size_t common = 0;
  for (HeapVector<TextPair> pending({{left, right}}, call.heap()); !pending.empty();) {
    const TextPair texts = pending.back();
    pending.pop_back();
    const CommonPart part = longest_common_part(call.vm(), texts);
    if (call.failed()) return Failed{};
    if (part.size == 0) continue;
    common += part.size;
    pending.push_back({texts.left.substr(part.left + part.size), texts.right.substr(part.right + part.size)});
    pending.push_back({texts.left.substr(0, part.left), texts.right.substr(0, part.right)});
  }
  const auto total = static_cast<double>(left.size() + right.size());
  if (percent != nullptr) assign(call.vm(), *percent, common == 0 ? 0.0 : static_cast<double>(common) * 200 / total);
  return common;
}

String soundex(Call& call, std::string_view text) {
  // For A to Z. A letter without a code separates equal ones; in PHP, H and W do so too.
  constexpr std::string_view codes = "01230120022455012623010202";
  std::array<char, 4> key{'0', '0', '0', '0'};
  std::size_t size = 0;
  char previous = '0';
  for (const char byte : text) {
    if (!is_alpha(byte)) continue;
    const char code = codes[to_lower(byte) - 'a'];
    if (size == 0) {
      key[size++] = to_upper(byte);
    } else if (code > '0' && code != previous) {
      key[size++] = code;
    }
    previous = code;
    if (size == key.size()) break;
  }
  return call.string({key.data(), key.size()});
}

constexpr auto functions =
    builtin_table(linear_builtin<levenshtein>("levenshtein(string $string1, string $string2, int $insertion_cost = 1, "
                                              "int $replacement_cost = 1, int $deletion_cost = 1): int"),
                  linear_builtin<similar_text>("similar_text(string $string1, string $string2, &$percent = null): int"),
                  linear_builtin<soundex>("soundex(string $string): string"));

}  // namespace

extern constexpr Builtins string_similarity_builtins{.functions = functions};

}  // namespace minphp
