// getopt(), which reads the options in $argv up to the first word that is not one.
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

enum class Takes : std::uint8_t { Nothing, Value, OptionalValue };

// From the colons that follow an option's name.
Takes takes_of(std::string_view after_name) {
  if (after_name.starts_with("::")) return Takes::OptionalValue;
  return after_name.starts_with(':') ? Takes::Value : Takes::Nothing;
}

class OptionReader {
 public:
  OptionReader(Heap& heap, std::vector<String> words, std::string_view short_options, std::vector<String> long_options)
      : heap_(heap), words_(std::move(words)), short_options_(short_options), long_options_(std::move(long_options)) {}

  Array read() {
    while (next_ < words_.size() && words_[next_].size() > 1 && words_[next_].view()[0] == '-') {
      const std::string_view word = words_[next_++];
      if (word == "--") break;
      if (word[1] == '-') {
        read_long(word.substr(2));
      } else {
        read_short(word.substr(1));
      }
    }
    return found_;
  }
  [[nodiscard]] std::size_t rest_index() const { return next_; }

 private:
  void read_long(std::string_view word) {
    // As in PHP, a final "=" is part of the name.
    const std::size_t equals = word.substr(0, word.size() - 1).find('=');
    const std::string_view name = word.substr(0, equals);
    for (const std::string_view option : long_options_) {
      if (option.substr(0, option.find(':')) != name) continue;
      const auto attached = equals == std::string_view::npos ? std::nullopt : std::optional(word.substr(equals + 1));
      note(name, takes_of(option.substr(name.size())), attached);
      return;
    }
  }

  void read_short(std::string_view letters) {
    for (; !letters.empty(); letters.remove_prefix(1)) {
      const std::size_t position = short_options_.find(letters[0]);
      if (position == std::string_view::npos || !is_alnum(letters[0])) continue;
      const Takes takes = takes_of(short_options_.substr(position + 1));
      const std::string_view rest = letters.substr(1);
      note(letters.substr(0, 1), takes,
           rest.empty() ? std::nullopt : std::optional(rest.substr(rest[0] == '=' ? 1 : 0)));
      if (takes != Takes::Nothing) return;
    }
  }

  void note(std::string_view name, Takes takes, std::optional<std::string_view> attached) {
    Value value = false;
    if (takes != Takes::Nothing && attached) {
      value = String(heap_, *attached);
    } else if (takes == Takes::Value) {
      if (next_ == words_.size()) return;
      value = words_[next_++];
    }
    Value& slot = found_.edit(heap_).find_or_add(String(heap_, name));
    if (slot.is_null()) {
      slot = std::move(value);
      return;
    }
    if (!slot.is_array()) slot = Array::list(heap_, {&slot, 1});
    slot.edit_array(heap_).append(std::move(value));
  }

  Heap& heap_;
  std::vector<String> words_;
  std::string_view short_options_;
  std::vector<String> long_options_;
  std::size_t next_ = 1;
  Array found_;
};

// Undefined if there is none.
Value global(Call& call, std::string_view name) {
  const Value* cell = call.vm().globals.find(call.string(name));
  return cell != nullptr ? cell->dereferenced() : Value();
}

std::vector<String> strings_of(Call& call, const Array& values) {
  std::vector<String> strings;
  for (const auto [key, value] : values) strings.push_back(to_string(call.vm(), value));
  return strings;
}

Value read_options(Call& call, std::string_view short_options, const Array& long_options, Reference* rest_index) {
  if (rest_index != nullptr && !assign(call.vm(), *rest_index, 1)) return {};
  const Value server = global(call, "_SERVER");
  const Value* from_server = server.is_array() ? server.as_array()->find_text("argv") : nullptr;
  const Value words = from_server != nullptr ? from_server->dereferenced() : global(call, "argv");
  if (!words.is_array()) return false;
  OptionReader reader(call.heap(), strings_of(call, words.as_array()), short_options, strings_of(call, long_options));
  Array options = reader.read();
  if (rest_index != nullptr && !call.failed()) assign(call.vm(), *rest_index, reader.rest_index());
  return options;
}

constexpr auto functions = builtin_table(
    builtin<read_options>("getopt(string $short_options, array $long_options = [], &$rest_index = null): array|false"));

}  // namespace

extern constexpr Builtins getopt_builtins{.functions = functions};

}  // namespace minphp
