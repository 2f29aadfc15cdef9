// Replacing parts of strings: str_replace, strtr and substr_replace.
#include "base/digits.h"
#include "base/find.h"
#include "stdlib/php/standard/strings/linear_builtin.h"
#include "stdlib/support/array_building.h"
#include "stdlib/support/byte_class.h"
#include "stdlib/support/elements.h"
#include "stdlib/support/string_blocks.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

// Hands out the elements of an array one by one.
class Supply {
 public:
  explicit Supply(const Array& array) : next_(array.begin()) {}

  // Null when they have run out.
  const Value* take() {
    if (next_ == nullptr) return nullptr;
    const Value& value = (*next_).value.dereferenced();
    ++next_;
    return &value;
  }

 private:
  ArrayData::Iterator next_;
};

// An argument that is either one value for all, or an array with a value for each.
class PerItem {
 public:
  explicit PerItem(const Value& argument)
      : argument_(argument), supply_(argument.is_array() ? argument.as_array() : Array()) {}

  const Value* take() { return argument_.is_array() ? supply_.take() : &argument_; }
  String take_string(Vm& vm) {
    const Value* const value = take();
    return value != nullptr ? to_string(vm, *value) : String::empty_string();
  }
  std::optional<std::int64_t> take_int(Vm& vm) {
    const Value* const value = take();
    if (value == nullptr || argument_.is_null()) return std::nullopt;
    return value->is_int() ? value->as_int() : to_int(vm, *value);
  }

 private:
  const Value& argument_;
  Supply supply_;
};

// Applies `change` to a string, or to each element of an array under its key.
template <typename Change>
Value change_each(Call& call, const Value& subject, Change change) {
  if (subject.is_string()) return change(subject.as_string());
  const Array& subjects = subject.as_array();
  Array changed =
      subjects->is_packed() ? Array(call.heap(), subjects.size()) : Array::hash(call.heap(), subjects.size());
  for (const auto [key, value] : Elements(*subjects)) {
    const String text = to_string(call.vm(), value);
    if (call.failed() || !tick_bytes(call.vm(), text.size())) return {};
    add_in_order(*changed, key, change(text));
  }
  return changed;
}

String replace_byte(Heap& heap, std::string_view text, char from, char to) {
  return map_bytes(heap, text, [from = filled_block(from), to = filled_block(to)](ByteBlock bytes) {
    return bytes == from ? to : bytes;
  });
}

// Builds the result from its end, for a text that fits a window and has one byte to replace at `places`.
String replace_in_window(Heap& heap, const String& text, std::uint64_t places, const String& replacement) {
  const std::size_t count = count_bits(places);
  return filled_from_end(heap, text.size() - count + (count * replacement.size()), [&](char* out) {
    const char* end = text.view().end();
    while (places != 0) {
      const int place = std::bit_width(places) - 1;
      places ^= std::uint64_t{1} << place;
      out = put_before(put_before(out, {text.c_str() + place + 1, end}), replacement);
      end = text.c_str() + place;
    }
    put_before(out, {text.c_str(), end});
  });
}

template <bool ignore_case>
std::size_t find_needle(std::string_view text, std::string_view needle) {
  if (needle.empty()) return not_found;
  return ignore_case ? find_text_ignoring_case(text, needle) : find_in_string(text, needle);
}

// `found` is the first place of `search`. Adds the number of replacements to `count`. Past the memory limit the result
// is cut short.
template <bool ignore_case>
String replace_from(Heap& heap, const String& text, std::size_t found, std::string_view search,
                    const String& replacement, std::int64_t& count) {
  if (!ignore_case && search.size() == 1 && (replacement.size() == 1 || text.size() <= window_size)) {
    const std::uint64_t places = text.size() <= window_size ? places_in_window(text, search[0]) : 0;
    count += static_cast<std::int64_t>(places != 0 ? count_bits(places) : count_text(text, search));
    String replaced = replacement.size() == 1 ? replace_byte(heap, text, search[0], replacement.c_str()[0])
                                              : replace_in_window(heap, text, places, replacement);
    return replaced ? std::move(replaced) : text;
  }
  StringBuilder out(heap, text.size() + replacement.size());
  std::string_view rest = text;
  do {
    put_all(out, rest.substr(0, found), replacement);
    rest.remove_prefix(found + search.size());
    ++count;
  } while (!out.failed() && (found = find_needle<ignore_case>(rest, search)) != not_found);
  put_all(out, rest);
  return out.finish();
}

template <bool ignore_case>
String replace_all(Heap& heap, const String& text, std::string_view search, const String& replacement,
                   std::int64_t& count) {
  const std::size_t found = find_needle<ignore_case>(text, search);
  return found == not_found ? text : replace_from<ignore_case>(heap, text, found, search, replacement, count);
}

template <bool ignore_case>
Result<Value> str_replace(Call& call, const Value& search, const Value& replace, const Value& subject,
                          Reference* count_target) {
  if (search.is_string() && replace.is_array()) {
    return call.type_error(2, "must be of type string when argument #1 ($search) is a string");
  }
  Vm& vm = call.vm();
  std::int64_t count = 0;
  Value replaced = change_each(call, subject, [&](const String& given_text) {
    if (search.is_string()) {
      return replace_all<ignore_case>(vm.heap, given_text, search.as_string(), replace.as_string(), count);
    }
    String text = given_text;
    PerItem replacements(replace);
    for (const auto [key, value] : Elements(*search.as_array())) {
      if (text.empty() || !tick_bytes(vm, text.size())) break;
      const Value* const given = replacements.take();
      if (value.is_string() && (given == nullptr || given->is_string())) {
        // No PHP code can run, so nothing needs holding.
        if (const std::size_t found = find_needle<ignore_case>(text, value.as_string()); found != not_found) {
          text = replace_from<ignore_case>(vm.heap, text, found, value.as_string(),
                                           given != nullptr ? given->as_string() : String::empty_string(), count);
        }
        continue;
      }
      const Value held = given != nullptr ? *given : String::empty_string();
      const String needle = to_string(vm, value);
      const String replacement = to_string(vm, held);
      if (call.failed()) break;
      text = replace_all<ignore_case>(vm.heap, text, needle, replacement, count);
    }
    return text;
  });
  if (count_target != nullptr && !call.failed()) assign(vm, *count_target, count);
  return replaced;
}

String translate_bytes(Heap& heap, const String& text, std::string_view from, std::string_view to) {
  const std::size_t pairs = std::min(from.size(), to.size());
  if (pairs == 0) return text;
  if (pairs == 1)
    return find_in_string(text, from.substr(0, 1)) == not_found ? text : replace_byte(heap, text, from[0], to[0]);
  // A later pair for the same byte wins.
  if (pairs <= 4) {
    struct Pair {
      ByteBlock wanted;
      ByteBlock replacement;
    };
    std::array<Pair, 4> blocks;
    for (std::size_t index = 0; index < blocks.size(); ++index) {
      const std::size_t pair = std::min(index, pairs - 1);
      blocks[index] = {filled_block(from[pair]), filled_block(to[pair])};
    }
    return map_bytes(heap, text, [&blocks](ByteBlock bytes) {
      ByteBlock translated = bytes;
#pragma GCC unroll 4
      for (const auto& [wanted, replacement] : blocks) translated = bytes == wanted ? replacement : translated;
      return translated;
    });
  }
  // A table of differences can start as zeros, which is quicker to set up than one of bytes.
  std::array<unsigned char, 256> differences{};
  for (std::size_t pair = 0; pair < pairs; ++pair) {
    differences[static_cast<unsigned char>(from[pair])] = from[pair] ^ to[pair];
  }
  String translated = String::uninitialized(heap, text.size());
  if (!translated) return translated;
  char* out = translated->data();
#pragma GCC unroll 4
  for (const char byte : text.view()) *out++ = static_cast<char>(byte ^ differences[static_cast<unsigned char>(byte)]);
  return translated;
}

// Finds the longest key of strtr's array that starts at a place in the text.
class KeyMatcher {
 public:
  KeyMatcher(Call& call, const Array& pairs) : call_(call), pairs_(pairs) {
    std::array<char, 20> digits;
    for (const auto [key, value] : Elements(*pairs)) {
      const std::string_view text = key.is_int()
                                        ? std::string_view(digits.data(), put_integer(digits.data(), key.as_int()))
                                        : key.as_string()->view();
      if (text.empty()) {
        call.warning("Ignoring replacement of empty string");
        continue;
      }
      // Keys are mostly alike, and writing the same bits again would make each wait for the one before.
      std::uint64_t& sizes = sizes_[code_of(text.front()) % sizes_.size()];
      if (!first_bytes_.contains(text.front())) first_bytes_.add(text.front());
      if ((sizes & size_bit(text.size())) == 0) sizes |= size_bit(text.size());
      if (text.size() > longest_) longest_ = text.size();
      if (key.is_int()) are_few_strings_ = false;
    }
  }

  [[nodiscard]] const ByteClass& first_bytes() const { return first_bytes_; }

  // The replacement, with the size of its key, or null.
  const Value* match(std::string_view rest, std::size_t& size) const {
    if (are_few_strings_) return match_each(rest, size);
    const std::uint64_t sizes = sizes_[static_cast<unsigned char>(rest[0]) % sizes_.size()];
    for (size = std::min(longest_, rest.size()); size > 0; --size) {
      if (size > 64 && !tick_bytes(call_.vm(), size)) return nullptr;
      if ((sizes & size_bit(size)) == 0) continue;
      const Value* const found =
          size == 1 ? pairs_->find(String::of_byte(rest[0])) : pairs_->find_text({rest.data(), size});
      if (found != nullptr) return found;
    }
    return nullptr;
  }

 private:
  static std::uint64_t size_bit(std::size_t size) { return std::uint64_t{1} << (size % 64); }

  // A few keys are compared sooner than the text is hashed.
  const Value* match_each(std::string_view rest, std::size_t& size) const {
    const Value* longest = nullptr;
    size = 0;
    for (const auto [key, value] : Elements(*pairs_)) {
      const std::string_view text = key.as_string()->view();
      if (text.size() <= size || text[0] != rest[0] || !same_bytes(rest.substr(0, text.size()), text)) continue;
      size = text.size();
      longest = &value;
    }
    return longest_ <= 64 || tick_bytes(call_.vm(), longest_) ? longest : nullptr;
  }

  Call& call_;
  const Array& pairs_;
  ByteClass first_bytes_;
  std::array<std::uint64_t, 16> sizes_{};  // of the keys, by the low bits of their first byte
  std::size_t longest_ = 0;
  bool are_few_strings_ = pairs_.size() <= 6;
};

String translate_keys(Call& call, const String& text, const Array& pairs) {
  if (pairs.empty()) return text;
  if (pairs.size() == 1) {
    const auto [key, value] = *pairs.begin();
    const String search = key.to_string(call.heap());
    const String replacement = to_string(call.vm(), value);
    std::int64_t count = 0;
    if (!search.empty()) return replace_all<false>(call.heap(), text, search, replacement, count);
  }
  const KeyMatcher matcher(call, pairs);
  StringBuilder out(call.heap());
  const char* copied = text.c_str();
  ClassScanner scanner(matcher.first_bytes(), text);
  for (std::string_view rest = text; call.vm().tick() && !call.failed();) {
    rest = text.view().substr(scanner.find_member(text.size() - rest.size()));
    if (rest.empty()) {
      if (copied == text.c_str()) return text;
      put_all(out, std::string_view(copied, rest.data()));
      return out.finish();
    }
    std::size_t size = 0;
    if (const Value* const replacement = matcher.match(rest, size)) {
      if (copied == text.c_str()) out.reserve(text.size() + window_size);
      put_all(out, std::string_view(copied, rest.data()), to_string(call.vm(), *replacement));
      copied = rest.data() + size;
    } else {
      size = 1;
    }
    rest.remove_prefix(size);
  }
  return {};
}

Result<String> strtr(Call& call, const String& text, const Value& from, std::optional<std::string_view> to) {
  if (!to && !from.is_array()) return call.type_error(2, "must be of type array, string given");
  if (to && from.is_array()) return call.type_error(2, "must be of type string, array given");
  if (text.empty()) return text;
  return to ? translate_bytes(call.heap(), text, from.as_string(), *to) : translate_keys(call, text, from.as_array());
}

Result<Value> substr_replace(Call& call, const Value& subject, const Value& replace, const Value& offset,
                             const Value& length) {
  if (subject.is_string() && (offset.is_array() || length.is_array())) {
    return call.type_error(offset.is_array() ? 3 : 4, "cannot be an array when working on a single string");
  }
  PerItem replacements(replace);
  PerItem offsets(offset);
  PerItem lengths(length);
  return change_each(call, subject, [&](const String& text) {
    const std::int64_t start = offsets.take_int(call.vm()).value_or(0);
    const std::string_view removed = clamped_part(text, start, lengths.take_int(call.vm()));
    const String replacement = replacements.take_string(call.vm());
    String spliced = uninitialized_string(call.heap(), text.size() - removed.size() + replacement.size());
    if (!spliced) return spliced;
    char* const out = put_bytes(put_bytes(spliced->data(), {text.view().begin(), removed.begin()}), replacement);
    put_bytes(out, {removed.end(), text.view().end()});
    return spliced;
  });
}

constexpr auto functions = builtin_table(
    linear_builtin<str_replace<false>>(
        "str_replace(array|string $search, array|string $replace, array|string $subject, "
        "&$count = null): array|string")
        .php_frameless(3, 3),
    linear_builtin<str_replace<true>>(
        "str_ireplace(array|string $search, array|string $replace, array|string $subject, "
        "&$count = null): array|string"),
    linear_builtin<strtr>("strtr(string $string, array|string $from, ?string $to = null): string").php_frameless(2, 3),
    linear_builtin<substr_replace>("substr_replace(array|string $string, array|string $replace, array|int $offset, "
                                   "array|int|null $length = null): array|string"));

}  // namespace

extern constexpr Builtins string_replace_builtins{.functions = functions};

}  // namespace minphp
