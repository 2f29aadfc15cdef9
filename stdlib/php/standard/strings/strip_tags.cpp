// strip_tags. It is no HTML parser: it finds the ends of tags by PHP's own rules, which programs have come to rely on.
#include "base/byte_block.h"
#include "base/find.h"
#include "stdlib/php/standard/strings/linear_builtin.h"
#include "stdlib/support/string_building.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

class TagStripper {
 public:
  // `allowed` is in lower case, as in "<a><b>".
  TagStripper(Vm& vm, const String& text, std::string allowed)
      : vm_(vm),
        start_(text.c_str()),
        end_(start_ + text.size()),
        at_(start_),
        allowed_(std::move(allowed)),
        tag_(vm.heap),
        out_(vm.heap, text.size()) {}

  String run() {
    while (at_ < end_ && vm_.tick()) {
      const char* const special = find_byte(at_, end_, [](auto bytes) { return (bytes == '<') | (bytes == 0); });
      put_all(out_, std::string_view(at_, special));
      at_ = special + 1;
      if (*special != '<') continue;
      if (is_space(*at_)) {
        out_ << '<';
      } else {
        skip_markup();
      }
    }
    return out_.finish();
  }

 private:
  enum class Inside : std::uint8_t { Text, Tag, Code, Declaration, Comment };

  void skip_markup() {
    tag_.truncate(0);
    keep('<');
    last_mark_ = '<';
    for (Inside inside = Inside::Tag; inside != Inside::Text && at_ < end_; ++at_) {
      switch (inside) {
        case Inside::Tag:
          pass_plain_bytes();
          inside = step_in_tag();
          break;
        case Inside::Code:
          inside = step_in_code();
          break;
        case Inside::Declaration:
          inside = step_in_declaration();
          break;
        default:
          if (*at_ == '>' && quote_ == 0 && ends_with("-->")) inside = Inside::Text;
      }
    }
  }

  // Those that step_in_tag() would only keep. It stops at the last byte of the text at the latest.
  void pass_plain_bytes() {
    const char* const start = at_;
    at_ = find_byte(at_, end_ - 1, [](auto bytes) {
      return (bytes == 0) | ((bytes | 3) == '?') | (bytes == '!') | (bytes == '"') | (bytes == '\'');  // < = > ?
    });
    if (!allowed_.empty()) tag_ << std::string_view(start, at_);
  }

  Inside step_in_tag() {
    const char byte = *at_;
    if (byte == '\0' || (byte == '<' && quote_ != 0)) return Inside::Tag;
    if (byte == '<' && !is_space(at_[1])) {
      ++depth_;
      return Inside::Tag;
    }
    if (byte == '>') {
      if (!may_close() || (is_xml_ && at_[-1] == '-')) return Inside::Tag;
      is_xml_ = false;
      keep('>');
      if (is_allowed(tag_.view())) out_ << tag_.view();
      return Inside::Text;
    }
    if (byte == '!' && at_[-1] == '<') {
      last_mark_ = byte;
      return Inside::Declaration;
    }
    if (byte == '?' && at_[-1] == '<') {
      parentheses_ = 0;
      return Inside::Code;
    }
    if (is_quote(byte)) toggle_quote();
    keep(byte);
    return Inside::Tag;
  }

  Inside step_in_code() {
    const char byte = *at_;
    if ((byte == '(' || byte == ')') && !is_quote(last_mark_)) {
      last_mark_ = byte;
      parentheses_ += byte == '(' ? 1 : -1;
    } else if (byte == '>') {
      if (may_close() && parentheses_ == 0 && last_mark_ != '"' && at_[-1] == '?') return Inside::Text;
    } else if (is_quote(byte) && at_[-1] != '\\') {
      last_mark_ = last_mark_ == byte ? '\0' : byte;
      toggle_quote();
    } else if (at_ - start_ > 4 && ends_with("<?xml")) {
      is_xml_ = true;
      return Inside::Tag;
    }
    return Inside::Code;
  }

  Inside step_in_declaration() {
    if (*at_ == '>' && may_close()) return Inside::Text;
    if (is_quote(*at_) && at_[-1] != '\\') toggle_quote();
    if (ends_with("!--")) return Inside::Comment;
    return ends_with("doctype") ? Inside::Tag : Inside::Declaration;
  }

  static bool is_quote(char byte) { return byte == '"' || byte == '\''; }
  void toggle_quote() {
    if (quote_ == 0 || quote_ == *at_) quote_ = quote_ == 0 ? *at_ : '\0';
  }

  // For a '>': it may be quoted, or belong to a nested '<'.
  bool may_close() {
    if (depth_ == 0) return quote_ == 0;
    --depth_;
    return false;
  }

  // Whether the text up to and including the present byte does.
  [[nodiscard]] bool ends_with(std::string_view word) const {
    return to_lower(*at_) == word.back() && at_ + 1 - start_ >= length_of(word) &&
           equals_ignoring_case({at_ + 1 - word.size(), word.size()}, word);
  }

  void keep(char byte) {
    if (!allowed_.empty()) tag_ << byte;
  }

  // Looks for the bare tag: "<a>" for "<A href>", "</a>" and "<a/>".
  [[nodiscard]] bool is_allowed(std::string_view tag) const {
    if (allowed_.empty() || tag_.failed()) return false;  // Past the memory limit, the tag has lost its end.
    std::string bare;
    bool has_name = false;
    for (std::size_t at = 0; tag[at] != '>' && !(has_name && is_space(tag[at])); ++at) {
      if (is_space(tag[at])) continue;
      has_name = has_name || tag[at] != '<';
      if (tag[at] != '/' || (tag[at - 1] != '<' && tag[at + 1] != '>')) bare += to_lower(tag[at]);
    }
    tick_bytes(vm_, allowed_.size());
    return find_text(allowed_, bare + '>') != not_found;
  }

  Vm& vm_;
  const char* start_;
  const char* end_;
  const char* at_;
  std::string allowed_;
  StringBuilder tag_;  // only if some tags are allowed
  StringBuilder out_;
  std::size_t depth_ = 0;
  std::int64_t parentheses_ = 0;
  char quote_ = 0;
  char last_mark_ = 0;
  bool is_xml_ = false;
};

String strip_tags(Call& call, const String& text, const Value& allowed_tags) {
  StringBuilder allowed(call.heap());
  if (allowed_tags.is_string()) allowed << allowed_tags.as_string().view();
  if (allowed_tags.is_array()) {
    for (const auto [key, tag] : allowed_tags.as_array()) {
      allowed << '<' << to_string(call.vm(), tag).view() << '>';
      if (call.failed()) return {};
    }
  }
  return TagStripper(call.vm(), text, lowercase(until_nul(allowed.view()))).run();
}

constexpr auto functions = builtin_table(
    linear_builtin<strip_tags>("strip_tags(string $string, array|string|null $allowed_tags = null): string"));

}  // namespace

extern constexpr Builtins string_strip_tags_builtins{.functions = functions};

}  // namespace minphp
