// The iconv extension: conversion, its settings and its stream filter.
#include "stdlib/io/filter.h"
#include "stdlib/php/iconv/conversion.h"
#include "stdlib/support/encodings.h"
#include "stdlib/support/response_headers.h"
#include "stdlib/support/setting_messages.h"
#include "stdlib/support/valid_utf8.h"

namespace minphp {

extern const Builtins iconv_mime_decoding_builtins, iconv_mime_encoding_builtins, iconv_substring_builtins;

namespace {

using namespace charsets;

struct Role {
  std::string_view setting;
  std::string_view (*general)(Vm&);

  [[nodiscard]] std::string_view name() const { return setting.substr(setting.find('.') + 1); }
  [[nodiscard]] std::string_view encoding(Vm& vm) const {
    const std::string_view own = *vm.settings.get(setting);
    return own.empty() ? general(vm) : own;
  }
};

constexpr std::array roles{Role{"iconv.input_encoding", input_charset}, Role{"iconv.output_encoding", output_charset},
                           Role{"iconv.internal_encoding", internal_charset}};

// It exists once one of these settings has been given a value.
struct OwnSettings final : LastingState {};

template <std::size_t role>
bool set_own_encoding(Vm& vm, std::string_view name) {
  if (name.size() > longest_charset) return false;
  vm.state<OwnSettings>();
  if (vm.frame != nullptr) raise_about_setting(vm, level::deprecated, "Use of ", roles[role].setting, " is deprecated");
  return true;
}

bool set_encoding(Call& call, std::string_view type, std::string_view charset) {
  if (!is_short_enough(call, charset)) return false;
  for (const Role& role : roles) {
    if (equals_ignoring_case(type, role.name()))
      return call.vm().settings.set(role.setting, charset, Settings::Origin::Script);
  }
  return false;
}

Value get_encoding(Call& call, std::string_view type) {
  Array all = Array::hash(call.heap());
  for (const Role& role : roles) {
    if (equals_ignoring_case(type, role.name())) return call.string(role.encoding(call.vm()));
    all->set_text(role.name(), call.string(role.encoding(call.vm())));
  }
  return equals_ignoring_case(type, "all") ? Value(all) : false;
}

Value convert_text(Call& call, std::string_view from, std::string_view to, const String& text) {
  if (!is_short_enough(call, from) || !is_short_enough(call, to)) return false;
  if (equals_ignoring_case(from, "UTF-8") && is_among_names(to, "UTF-8 UTF-8//IGNORE") && is_utf8(call.vm(), text)) {
    return text;
  }
  StringBuilder out(call.heap());
  const Problem problem = convert(call.vm(), text, from, to, out);
  return problem == Problem::None ? out.finish() : report(call, problem, from, to);
}

// Names the encoding in the Content-Type, if that is one of text.
void announce_output(Vm& vm, std::string_view charset) {
  const std::string_view type = response_header(vm, "Content-Type").value_or(*vm.settings.get("default_mimetype"));
  if (!equals_ignoring_case(type.substr(0, 5), "text/")) return;
  set_response_header(vm, concat("Content-Type: ", type.substr(0, type.find(';')),
                                 "; charset=", charset.substr(0, charset.find("//"))));
}

struct OutputConversion final : ScratchState {
  bool is_on = false;      // it is not, if output had gone out before
  std::string unfinished;  // the start of a character with which the last piece ended
};

String handle_output(Call& call, std::string_view text, std::int64_t status) {
  constexpr std::int64_t start = 1;
  constexpr std::int64_t end = 8;
  Vm& vm = call.vm();
  const std::string from(internal_encoding(vm));
  const std::string to(roles[1].encoding(vm));
  if ((status & start) != 0) vm.state<OutputConversion>().is_on = !headers_are_sent(vm);
  if (!vm.state<OutputConversion>().is_on) return call.string(text);
  if ((status & start) != 0) announce_output(vm, to);
  std::string& unfinished = vm.state<OutputConversion>().unfinished;
  StringBuilder joined(call.heap());
  text = (joined << std::exchange(unfinished, {}) << text).view();
  StringBuilder out(call.heap());
  Conversion& conversion = Conversion::shared(vm, from, to);
  const Problem problem = conversion.is_open() ? conversion.append(vm, text, out) : Problem::UnknownCharset;
  if (conversion.is_open()) conversion.finish(out);
  if (problem == Problem::Incomplete && (status & end) == 0) {
    unfinished = text;
  } else {
    report(call, problem, from, to);
  }
  return out.finish();
}

class CharsetFilter final : public ConvertingFilter {
 public:
  CharsetFilter(Vm& /*vm*/, std::string_view from, std::string_view to)
      : conversion_(from, to), description_(concat("iconv stream filter (\"", from, "\"=>\"", to, "\"): ")) {}

 private:
  bool convert(Call& call, std::string_view input, StringBuilder& output, Flush flush) override {
    StringBuilder joined(call.heap());
    if (!unfinished_.empty()) input = (joined << unfinished_ << input).view();
    const Problem problem = conversion_.append(call.vm(), input, output);
    const bool waits = problem == Problem::Incomplete && flush != Flush::Closing;
    unfinished_ = waits ? input : "";
    if (problem == Problem::None && flush != Flush::None) conversion_.finish(output);
    if (problem == Problem::None || waits) return true;
    call.warning(description_, "invalid multibyte sequence");
    return false;
  }

  Conversion conversion_;
  std::string description_;
  std::string unfinished_;  // the start of a character
};

// The name is convert.iconv.FROM/TO, or has a dot for the slash.
Ref<Filter> make_charset_filter(Call& call, std::string_view name, const Value& /*parameters*/) {
  name.remove_prefix(std::min(name.size(), std::string_view("convert.iconv.").size()));
  const std::size_t divider = name.find_first_of("/.");
  if (divider == std::string_view::npos) return {};
  const std::string_view from = name.substr(0, divider);
  const std::string_view to = name.substr(divider + 1);
  if (std::max(from.size(), to.size()) > longest_charset || !Conversion::shared(call.vm(), from, to).is_open())
    return {};
  return make_resource<CharsetFilter>(call.vm(), from, to);
}

Value library_version(Vm& vm) { return String(vm.heap, concat(__GLIBC__, ".", __GLIBC_MINOR__)); }

constexpr auto functions = builtin_table(
    builtin<convert_text>("iconv(string $from_encoding, string $to_encoding, string $string): string|false"),
    builtin<handle_output>("ob_iconv_handler(string $data, int $status): string"),
    builtin<set_encoding>("iconv_set_encoding(string $type, string $encoding): bool"),
    builtin<get_encoding>(R"(iconv_get_encoding(string $type = "all"): array|string|false)"));

constexpr auto constants = builtin_table(constant("ICONV_IMPL", "glibc"), constant("ICONV_VERSION", library_version));

constexpr auto settings = builtin_table(setting("iconv.input_encoding", "", set_own_encoding<0>),
                                        setting("iconv.output_encoding", "", set_own_encoding<1>),
                                        setting("iconv.internal_encoding", "", set_own_encoding<2>));

constexpr std::array filters{FilterOffer{"convert.iconv.*", make_charset_filter}};
constexpr StreamOffers offers{{.functions = functions, .constants = constants, .settings = settings}, {}, filters};
constexpr std::array<const Builtins*, 4> parts{&offers, &iconv_substring_builtins, &iconv_mime_encoding_builtins,
                                               &iconv_mime_decoding_builtins};

}  // namespace

std::string_view charsets::internal_encoding(Vm& vm) {
  return vm.states.find<OwnSettings>() != nullptr ? roles[2].encoding(vm) : internal_charset(vm);
}

extern constexpr Module iconv_module{"iconv", parts};

}  // namespace minphp
