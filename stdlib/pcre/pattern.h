// Compiled regular expressions, and the engine's cache of them.
#pragma once

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "stdlib/strings/bytes.h"
#include "vm/builtins/call.h"

namespace minphp {

template <auto free>
struct FreeWith {
  void operator()(auto* owned) const { free(owned); }
};
template <typename T, auto free>
using PcreHandle = std::unique_ptr<T, FreeWith<free>>;

// How often a match stops to let the engine look at its limits. Each is slower than the one before.
enum class Checks : std::uint8_t { Never, AtEachStart, AtEachItem };

// What is known of a pattern's matches without running it.
enum class Shortcut : std::uint8_t {
  None,
  FirstByte,  // it is anchored, and a match starts with one of Pattern::bytes
  OneByte,    // it is a class such as [-: ], and those bytes are its members
  ByteRun,    // the same, followed by +
};

struct PcreState;

class Pattern final : public Managed {
 public:
  struct Program {
    PcreHandle<pcre2_code, pcre2_code_free> code;  // null if it does not compile
    bool is_machine_code = false;
  };

  // Compiles text such as "/ab+/i". Null, after a warning, if it is malformed.
  static Ref<Pattern> add_to_cache(const Call& call, const String& regex);

  Pattern(Vm& vm, PcreState& shared, std::string_view source, std::uint32_t options, std::uint32_t extra_options)
      : state(shared), vm_(vm), source_(source), options_(options), extra_options_(extra_options) {}
  ~Pattern() override { vm_.heap.refund(charged_); }

  // Compiled on first use.
  const Program& program(Checks checks) {
    Program& program = programs_[static_cast<std::size_t>(checks)];
    if (program.code == nullptr) compile(checks);
    return program;
  }

  PcreState& state;
  std::uint32_t group_count = 0;  // the whole match is group 0
  std::vector<String> names;      // one for each group, null where it has none; empty if no group has one
  bool is_utf8 = false;
  bool is_anchored = false;
  bool sees_start_offset = false;  // so that a match at one offset differs from a search from an earlier one
  bool has_crlf_newline = false;
  bool may_have_marks = false;
  Shortcut shortcut = Shortcut::None;
  ByteSet bytes;
  // The keys that the captures of `keyed_groups` groups had last time. Copying them is quicker than adding them.
  Array capture_keys;
  std::uint32_t keyed_groups = 0;

 private:
  // Gives PCRE2's complaint, if any.
  std::string compile(Checks checks);
  void describe();
  void find_class_members();
  void find_first_bytes();

  Vm& vm_;
  std::string source_;
  std::uint32_t options_;
  std::uint32_t extra_options_;
  std::array<Program, 3> programs_;
  std::size_t charged_ = 0;
};

// What an engine keeps between calls. No PHP code runs while a match uses it.
struct PcreState final : ModuleState {
  PcreState() { pcre2_set_match_limit(context.get(), step_limit); }

  void forget_patterns() {
    patterns = Array();
    pattern_bytes = 0;
  }
  void make_room_for(std::uint32_t groups);

  Array patterns;  // by their text
  std::size_t pattern_bytes = 0;
  PcreHandle<pcre2_match_context, pcre2_match_context_free> context{pcre2_match_context_create(nullptr)};
  PcreHandle<pcre2_match_data, pcre2_match_data_free> match_data;
  PCRE2_SIZE* offsets = nullptr;  // in the match data
  std::uint32_t match_data_groups = 0;
  std::uint32_t step_limit = 0;  // as the context has it
  PcreHandle<pcre2_jit_stack, pcre2_jit_stack_free> jit_stack;
  // A tokenizer matches one long subject again and again, which must not be validated each time.
  String valid_utf8;

  bool has_had_error = false;  // until then, no coroutine has a last error to clear
  bool host_allows_jit = true;
  bool uses_jit = true;
  std::uint32_t backtrack_limit = 1'000'000;
  std::uint32_t recursion_limit = 100'000;
};

}  // namespace minphp
