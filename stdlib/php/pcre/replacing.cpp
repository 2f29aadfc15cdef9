// preg_replace and its kin.
#include "stdlib/php/pcre/matcher.h"
#include "stdlib/support/array_building.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

// A replacement text, in which \1, $1 and ${1} stand for groups.
class Template {
 public:
  // It reads the first parts once. Any more, which few texts have, are read at each match.
  explicit Template(std::string_view text) : rest_(text) {
    while (!rest_.empty() && count_ < parts_.size()) parts_[count_++] = take_part(rest_);
  }

  // `before` is what stands between the previous match and this one.
  void write(StringBuilder& out, std::string_view before, const Matcher& matcher) const {
    const auto put = [&](const Part& part) {
      put_all(out, std::exchange(before, matcher.text_of(part.group)), std::string_view(part.literal, part.size));
    };
    std::string_view rest = rest_;
    for (std::size_t index = 0; index < count_ || !rest.empty(); ++index) {
      put(index < count_ ? parts_[index] : take_part(rest));
    }
    if (!before.empty()) put_all(out, before);
  }

 private:
  static constexpr std::uint32_t no_group = UINT32_MAX;

  // Some text, and then perhaps a group.
  struct Part {
    const char* literal;
    std::uint32_t size;
    std::uint32_t group;
  };

  // At a backslash or a dollar. It moves `at` past the reference, if there is one.
  static std::uint32_t read_group(const char*& at) {
    const bool has_braces = at[0] == '$' && at[1] == '{';
    const char* digit = at + (has_braces ? 2 : 1);
    if (!is_digit(*digit)) return no_group;
    std::uint32_t group = *digit++ - '0';
    if (is_digit(*digit)) group = (10 * group) + (*digit++ - '0');
    if (has_braces && *digit++ != '}') return no_group;
    at = digit;
    return group;
  }

  // `text` ends where its String does.
  static Part take_part(std::string_view& text) {
    const auto is_special = [](auto bytes) { return (bytes == '\\') | (bytes == '$'); };
    const char* const start = text.data();
    const char* const end = start + text.size();
    const auto part = [&](const char* literal_end, const char* next, std::uint32_t group) {
      text = {next, end};
      return Part{start, static_cast<std::uint32_t>(literal_end - start), group};
    };
    for (const char* at = start; (at = find_byte(at, end, is_special)) != end; ++at) {
      const char* const mark = at;
      // An escaped sign is a part of its own.
      if (*at == '\\' && is_special(at[1]) != 0) {
        if (at != start) return part(at, at, no_group);
        text = {at + 2, end};
        return {at + 1, 1, no_group};
      }
      if (const std::uint32_t group = read_group(at); group != no_group) return part(mark, at, group);
    }
    return part(end, end, no_group);
  }

  std::array<Part, 8> parts_;
  std::size_t count_ = 0;
  std::string_view rest_;
};

// One call's replacements: each pattern in turn, in each subject.
class Replacer {
 public:
  Replacer(Call& call, std::int64_t limit) : call_(call), vm_(call.vm()), limit_(limit) {}

  // A string for each pattern, or one for all.
  void use_texts(const Value& texts) { texts_ = &texts; }
  void use_callback(const Callable& callback, std::int64_t flags) {
    callback_ = &callback;
    flags_ = flags;
  }

  // Null after an error, which only drops an element from an array. A filter also drops what it did not change.
  Value replace_in_all(const Value& patterns, const Value& subjects, bool filters) {
    const auto replaced = [&](const String& subject) __attribute__((always_inline)) {
      const std::int64_t count_before = count_;
      String result = patterns.is_string()
                          ? replace(patterns.as_string(), texts_ != nullptr ? texts_->as_string().view() : "", subject)
                          : replace_patterns(patterns, subject);
      return filters && count_ == count_before ? String() : std::move(result);
    };
    if (subjects.is_string()) return replaced(subjects.as_string());
    Array results = array_like(vm_.heap, *subjects.as_array(), filters ? 0 : subjects.as_array().size());
    for (auto at = subjects.as_array().begin(); at != nullptr && !vm_.failed(); ++at) {
      if (String result = replaced(to_string(vm_, (*at).value))) add_in_order(*results, (*at).key, std::move(result));
    }
    return results;
  }

  void report_count(Reference* count) const {
    if (count != nullptr && !vm_.failed()) assign(vm_, *count, count_);
  }

 private:
  static constexpr std::size_t usual_growth = 24;

  String replace_patterns(const Value& patterns, String subject) {
    const bool has_list = texts_ != nullptr && texts_->is_array();
    String text = texts_ == nullptr || has_list ? String::empty_string() : texts_->as_string();
    const Array list = has_list ? texts_->as_array() : Array();
    auto next_text = list.begin();
    for (auto at = patterns.as_array().begin(); at != nullptr && subject; ++at) {
      const String regex = to_string(vm_, (*at).value);
      if (has_list) text = next_text == nullptr ? String::empty_string() : to_string(vm_, (*next_text).value);
      if (next_text != nullptr) ++next_text;
      subject = replace(regex, text, subject);
    }
    return subject;
  }

  String replace(const String& regex, std::string_view text, const String& subject) {
    const Ref<Pattern> pattern = vm_.failed() ? nullptr : begin_preg_call(call_, regex);
    if (!pattern) return {};
    Matcher matcher(vm_, *pattern, subject);
    if (limit_ == 0 || !matcher.next()) return matcher.failed() ? String() : subject;
    const Template replacement(text);
    StringBuilder out(vm_.heap, subject.size() + text.size() + usual_growth);
    std::size_t copied = 0;
    std::int64_t done = 0;
    do {
      const std::string_view before(subject.c_str() + copied, matcher.start() - copied);
      copied = matcher.end();
      if (callback_ == nullptr) {
        replacement.write(out, before, matcher);
      } else if (const Value answer = callback_->call(vm_, {matcher.captures(flags_)}); !vm_.failed()) {
        put_all(out, before, to_string(vm_, answer));
      }
      ++count_;
    } while (++done != limit_ && matcher.next());
    if (matcher.failed() || vm_.failed()) return {};
    put_all(out, subject.view().substr(copied));
    return out.finish();
  }

  Call& call_;
  Vm& vm_;
  std::int64_t limit_;
  const Value* texts_ = nullptr;
  const Callable* callback_ = nullptr;
  std::int64_t flags_ = 0;
  std::int64_t count_ = 0;
};

template <bool filters>
Result<Value> preg_replace(Call& call, const Value& patterns, const Value& texts, const Value& subjects,
                           std::int64_t limit, Reference* count) {
  if (texts.is_array() && !patterns.is_array()) {
    return call.type_error(1, "must be of type array when argument #2 ($replacement) is an array, string given");
  }
  Replacer replacer(call, limit);
  replacer.use_texts(texts);
  Value result = replacer.replace_in_all(patterns, subjects, filters);
  replacer.report_count(count);
  return result;
}

Value preg_replace_callback(Call& call, const Value& patterns, const Callable& callback, const Value& subjects,
                            std::int64_t limit, Reference* count, std::int64_t flags) {
  Replacer replacer(call, limit);
  replacer.use_callback(callback, flags);
  Value result = replacer.replace_in_all(patterns, subjects, false);
  replacer.report_count(count);
  return result;
}

Result<Value> preg_replace_callback_array(Call& call, const Array& callbacks, const Value& subjects, std::int64_t limit,
                                          Reference* count, std::int64_t flags) {
  Replacer replacer(call, limit);
  Value result = subjects;
  for (const auto [regex, given] : callbacks) {
    if (regex.is_int()) return call.type_error(1, "must contain only string patterns as keys");
    const Callable callback = resolve_callable(call.vm(), Value(given.dereferenced()));
    if (call.failed()) return Failed{};
    if (!callback) return call.type_error(1, "must contain only valid callbacks");
    replacer.use_callback(callback, flags);
    result = replacer.replace_in_all(regex.to_value(), result, false);
    if (result.is_null() || call.failed()) return nullptr;
  }
  replacer.report_count(count);
  return result;
}

constexpr auto functions = builtin_table(
    builtin<preg_replace<false>>("preg_replace(array|string $pattern, array|string $replacement, array|string "
                                 "$subject, int $limit = -1, &$count = null): array|string|null"),
    builtin<preg_replace<true>>("preg_filter(array|string $pattern, array|string $replacement, array|string $subject, "
                                "int $limit = -1, &$count = null): array|string|null"),
    builtin<preg_replace_callback>("preg_replace_callback(array|string $pattern, callable $callback, array|string "
                                   "$subject, int $limit = -1, &$count = null, int $flags = 0): array|string|null"),
    builtin<preg_replace_callback_array>("preg_replace_callback_array(array $pattern, array|string $subject, int "
                                         "$limit = -1, &$count = null, int $flags = 0): array|string|null"));

}  // namespace

extern constexpr Builtins preg_replace_builtins{.functions = functions};

}  // namespace minphp
