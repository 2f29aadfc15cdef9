#include "stdlib/php/pcre/pattern.h"

#include <algorithm>

#include "base/utf8.h"

namespace minphp {
namespace {

template <typename T>
T information(const pcre2_code* code, std::uint32_t what) {
  T answer{};
  pcre2_pattern_info(code, what, &answer);
  return answer;
}

struct Regex {
  std::string_view source;
  std::uint32_t options = 0;
  std::uint32_t extra_options = 0;
  std::string problem;
};

// False if the modifier is unknown.
bool apply_modifier(Regex& regex, char letter) {
  static constexpr std::pair<char, std::uint32_t> options[] = {
      {'i', PCRE2_CASELESS}, {'m', PCRE2_MULTILINE},      {'n', PCRE2_NO_AUTO_CAPTURE}, {'s', PCRE2_DOTALL},
      {'x', PCRE2_EXTENDED}, {'A', PCRE2_ANCHORED},       {'D', PCRE2_DOLLAR_ENDONLY},  {'U', PCRE2_UNGREEDY},
      {'J', PCRE2_DUPNAMES}, {'u', PCRE2_UTF | PCRE2_UCP}};
  for (const auto& [known, option] : options) {
    if (known != letter) continue;
    regex.options |= option;
    return true;
  }
#ifdef PCRE2_EXTRA_CASELESS_RESTRICT
  if (letter == 'r') {
    regex.extra_options |= PCRE2_EXTRA_CASELESS_RESTRICT;
    return true;
  }
#endif
  return std::string_view("SX \n\r").find(letter) != std::string_view::npos;
}

Regex split_regex(std::string_view text) {
  while (!text.empty() && is_space(text[0])) text.remove_prefix(1);
  if (text.empty()) return {.problem = "Empty regular expression"};
  const char opener = text[0];
  if (is_alnum(opener) || opener == '\\' || opener == '\0') {
    return {.problem = "Delimiter must not be alphanumeric, backslash, or NUL byte"};
  }
  const std::size_t bracket = std::string_view("([{<").find(opener);
  const char closer = bracket == std::string_view::npos ? opener : ")]}>"[bracket];
  std::size_t end = 1;
  for (std::size_t depth = 1; end < text.size(); ++end) {
    if (text[end] == '\\') {
      ++end;
    } else if (text[end] == closer) {
      if (--depth == 0) break;
    } else if (text[end] == opener) {
      ++depth;
    }
  }
  if (end >= text.size()) {
    return {.problem = concat("No ending ", closer == opener ? "" : "matching ", "delimiter '", std::string(1, closer),
                              "' found")};
  }
  Regex regex{text.substr(1, end - 1)};
  for (const char letter : text.substr(end + 1)) {
    if (apply_modifier(regex, letter)) continue;
    if (letter == '\0') return {.problem = "NUL byte is not a valid modifier"};
    return {.problem = concat("Unknown modifier '", std::string(1, letter), "'")};
  }
  return regex;
}

// Whether the text is one item that matches one character: a plain one, a dot, \d or its like, \p{...}, or a plain
// [...].
bool is_one_class(std::string_view item) {
  const auto is_among = [](char byte, std::string_view bytes) { return bytes.find(byte) != std::string_view::npos; };
  if (item.size() == 1) return is_alnum(item[0]) || is_among(item[0], " \t\n!\"%&',-./:;<=>@_`~");
  if (item.size() == 2 && item[0] == '\\') return is_among(item[1], "dDsSwWhHnrt") || !is_alnum(item[1]);
  if (item.starts_with("\\p") || item.starts_with("\\P")) {
    return item.size() == 3 || (item[2] == '{' && item.find('}') == item.size() - 1);
  }
  if (!item.starts_with('[')) return false;
  for (std::size_t at = 1; at < item.size() && item[at] != '['; ++at) {
    if (item[at] == ']') return at + 1 == item.size();
    if (item[at] == '\\' && (++at == item.size() || item[at] == 'Q' || item[at] == 'c')) break;
  }
  return false;
}

}  // namespace

std::string Pattern::compile(Checks checks) {
  std::string_view source = source_;
  std::string watched;
  if (checks == Checks::AtEachStart || checks == Checks::AtCostlyItems) {
    source = watched = with_callouts(source, has(PCRE2_EXTENDED), has(PCRE2_UNGREEDY),
                                     {.at_starts = !is_anchored, .at_costly_items = checks == Checks::AtCostlyItems});
  }
  const std::size_t held_before = state.memory.held();
  PcreHandle<pcre2_compile_context, pcre2_compile_context_free> context(
      pcre2_compile_context_create(state.memory.context()));
  pcre2_set_compile_extra_options(context.get(), extra_options_);
  pcre2_set_compile_recursion_guard(
      context.get(),
      [](std::uint32_t /*depth*/, void* vm) { return static_cast<Vm*>(vm)->stack_guard.is_low() ? 1 : 0; }, &vm_);
  int error = 0;
  PCRE2_SIZE offset = 0;
  Program& program = programs_[static_cast<std::size_t>(checks)];
  program.code.reset(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(source.data()), source.size(),
                                   options_ | (checks == Checks::AtEachItem ? PCRE2_AUTO_CALLOUT : 0), &error, &offset,
                                   context.get()));
  context.reset();
  pcre2_code* const code = program.code.get();
  program.is_tried = code != nullptr || error == PCRE2_ERROR_PATTERN_TOO_LARGE;
  if (code == nullptr) {
    std::array<PCRE2_UCHAR, 256> message{};
    pcre2_get_error_message(error, message.data(), message.size());
    return concat(reinterpret_cast<const char*>(message.data()), " at offset ", offset);
  }
  // It can end a match inside a character, where PCRE2's behaviour is undefined.
  if (information<std::uint32_t>(code, PCRE2_INFO_HASBACKSLASHC) != 0 &&
      (information<std::uint32_t>(code, PCRE2_INFO_ALLOPTIONS) & PCRE2_UTF) != 0) {
    return "using \\C is incompatible with the 'u' modifier";
  }

  // Where the system refuses executable memory, the interpreter serves.
  if (state.uses_jit) pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
  const auto machine_code_bytes = information<std::size_t>(code, PCRE2_INFO_JITSIZE);
  program.is_machine_code = machine_code_bytes > 0;
  vm_.heap.charge(machine_code_bytes);
  machine_code_bytes_ += machine_code_bytes;
  count_held(state.memory.held() - held_before + machine_code_bytes);
  return {};
}

void Pattern::count_held(std::size_t added) {
  bytes_held_ += added;
  if (is_cached) state.cached_bytes += added;
}

void Pattern::describe() {
  const pcre2_code* const code = program(Checks::Never).code.get();
  const auto options = information<std::uint32_t>(code, PCRE2_INFO_ALLOPTIONS);
  const auto newline = information<std::uint32_t>(code, PCRE2_INFO_NEWLINE);
  group_count = information<std::uint32_t>(code, PCRE2_INFO_CAPTURECOUNT) + 1;
  is_utf8 = (options & PCRE2_UTF) != 0;
  is_anchored = (options & PCRE2_ANCHORED) != 0;
  sees_start_offset = is_anchored || source_.find("\\G") != std::string_view::npos;
  has_crlf_newline = newline == PCRE2_NEWLINE_CRLF || newline == PCRE2_NEWLINE_ANY || newline == PCRE2_NEWLINE_ANYCRLF;
  may_have_marks = source_.find("(*") != std::string_view::npos;
  state.make_room_for(group_count);
  if (is_anchored || !find_class_members()) find_first_bytes();

  // An entry is the group's number in two bytes, high one first, and then its name.
  const auto* entry = information<PCRE2_SPTR>(code, PCRE2_INFO_NAMETABLE);
  for (auto left = information<std::uint32_t>(code, PCRE2_INFO_NAMECOUNT); left > 0; --left) {
    names.resize(group_count);
    names[(entry[0] << 8) | entry[1]] = String(vm_.heap, reinterpret_cast<const char*>(entry + 2));
    entry += information<std::uint32_t>(code, PCRE2_INFO_NAMEENTRYSIZE);
  }
}

// PCRE2 is asked about each character, so that what a class means is written nowhere else.
bool Pattern::matches_character(std::string_view character) {
  return pcre2_match(program(Checks::Never).code.get(), reinterpret_cast<PCRE2_SPTR>(character.data()),
                     character.size(), 0, PCRE2_NO_JIT, state.match_data.get(), nullptr) > 0;
}

bool Pattern::learn_membership(char32_t character) {
  constexpr char32_t first_forgotten = 0x2'0000;  // so the pages take 150 KB at most
  std::array<char, 4> text{};
  const bool is_member = matches_character({text.data(), utf8::write(character, text.data())});
  if (character >= first_forgotten) return is_member;
  const std::size_t page = character / page_size;
  std::size_t added = 0;
  if (page >= wide_members_.size()) {
    added += (page + 1 - wide_members_.size()) * sizeof(wide_members_[0]);
    wide_members_.resize(page + 1, HeapVector<Membership>(vm_.heap));
  }
  if (wide_members_[page].empty()) {
    added += page_size;
    wide_members_[page].resize(page_size);
  }
  count_held(added);
  wide_members_[page][character % page_size] = is_member ? Membership::Member : Membership::Other;
  return is_member;
}

bool Pattern::find_class_members() {
  std::string_view item = source_;
  if (item.starts_with('(') && item.ends_with(')')) item = item.substr(1, item.size() - 2);
  const bool repeats = !is_one_class(item) && item.ends_with('+');
  if (repeats) item.remove_suffix(1);
  const bool is_ignored = has(PCRE2_EXTENDED) && item.size() == 1;  // as white space would be
  if (!is_one_class(item) || is_ignored || has(PCRE2_UNGREEDY) || has_crlf_newline) return false;
  for (unsigned code = 0; code < (is_utf8 ? 128 : 256); ++code) {
    const auto byte = static_cast<char>(code);
    if (matches_character({&byte, 1})) bytes.add(byte);
  }
  shortcut = repeats ? Shortcut::ByteRun : Shortcut::OneByte;
  return true;
}

void Pattern::find_first_bytes() {
  const pcre2_code* const code = program(Checks::Never).code.get();
  const auto* const bitmap = information<const std::uint8_t*>(code, PCRE2_INFO_FIRSTBITMAP);
  const bool has_one = information<std::uint32_t>(code, PCRE2_INFO_FIRSTCODETYPE) == 1;
  if (may_have_marks || (!has_one && bitmap == nullptr)) return;
  // A search that starts later must find the same match. What PCRE2 infers from a lookahead is not relied on for that.
  if (!is_anchored && (sees_start_offset || source_.find("(?=") != std::string_view::npos || has_crlf_newline)) return;
  // PCRE2 does not tell whether the one byte stands for its other cases too.
  const auto first = static_cast<char>(information<std::uint32_t>(code, PCRE2_INFO_FIRSTCODEUNIT));
  const bool has_cases = is_alpha(first) || code_of(first) >= 0x80;
  for (unsigned byte = 0; byte < 256; ++byte) {
    if (has_one ? (byte >= 0x80 && has_cases) || to_lower(static_cast<char>(byte)) == to_lower(first)
                : ((bitmap[byte / 8] >> (byte % 8)) & 1) != 0) {
      bytes.add(static_cast<char>(byte));
    }
  }
  has_one_first_byte = has_one;
  shortcut = is_anchored ? Shortcut::AnchoredFirstByte : Shortcut::FirstByte;
}

// The matches of a lexer's alternatives each end at another group.
const Array& Pattern::capture_keys(std::uint32_t count) {
  constexpr std::size_t most_kept = 16;
  if (capture_keys_.empty()) capture_keys_.resize(std::min<std::size_t>(std::bit_ceil(group_count), most_kept));
  CaptureKeys& kept = capture_keys_[count & (capture_keys_.size() - 1)];
  if (std::exchange(kept.count, count) == count) return kept.keys;
  const auto named = std::count_if(names.begin(), names.begin() + count, [](const String& name) { return bool{name}; });
  kept.keys = Array::hash(vm_.heap, count + named);
  for (std::uint32_t group = 0; group < count; ++group) {
    if (names[group]) kept.keys->set(Key::verbatim(names[group].get()), nullptr);
    kept.keys->add(group, nullptr);
  }
  return kept.keys;
}

Ref<Pattern> Pattern::add_to_cache(const Call& call, const String& text) {
  Vm& vm = call.vm();
  PcreState& state = vm.state<PcreState>();
  const Regex regex = split_regex(text);
  if (!regex.problem.empty()) {
    call.warning(regex.problem);
    return nullptr;
  }
  Ref<Pattern> pattern =
      Managed::make<Pattern>(vm.heap, vm, state, text, regex.source, regex.options, regex.extra_options);
  if (const std::string problem = pattern->compile(Checks::Never); !problem.empty()) {
    if (!state.memory.report_refusal()) call.warning("Compilation failed: ", problem);
    return nullptr;
  }
  pattern->describe();
  state.cache_pattern(text, *pattern);
  return pattern;
}

}  // namespace minphp
