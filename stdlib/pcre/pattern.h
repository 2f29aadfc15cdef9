// Compiled regular expressions, and the engine's cache of them.
#pragma once

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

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

class Pattern final : public Managed {
 public:
  struct Program {
    PcreHandle<pcre2_code, pcre2_code_free> code;  // null if it does not compile
    bool is_machine_code = false;
  };

  // The pattern for text such as "/ab+/i". Null, after a warning, if it is malformed.
  static Ref<Pattern> find(const Call& call, const String& regex);

  Pattern(Vm& vm, std::string_view source, std::uint32_t options, std::uint32_t extra_options)
      : vm_(vm), source_(source), options_(options), extra_options_(extra_options) {}
  ~Pattern() override { vm_.heap.refund(bytes_); }

  // Compiled on first use.
  const Program& program(Checks checks) {
    Program& program = programs_[static_cast<std::size_t>(checks)];
    if (program.code == nullptr) compile(checks);
    return program;
  }

  std::uint32_t group_count = 0;  // the whole match is group 0
  std::vector<String> names;      // one for each group, null where it has none; empty if no group has one
  bool is_utf8 = false;
  bool is_anchored = false;
  bool sees_start_offset = false;  // so that a match at one offset differs from a search from an earlier one
  bool has_crlf_newline = false;

 private:
  // Gives PCRE2's complaint, if any.
  std::string compile(Checks checks);
  void describe();

  Vm& vm_;
  std::string source_;
  std::uint32_t options_;
  std::uint32_t extra_options_;
  std::array<Program, 3> programs_;
  std::size_t bytes_ = 0;
};

// What an engine keeps between calls. No PHP code runs while a match uses it.
struct PcreState final : ModuleState {
  void forget_patterns() {
    patterns = Array();
    pattern_bytes = 0;
  }

  Array patterns;  // by their text
  std::size_t pattern_bytes = 0;
  PcreHandle<pcre2_match_context, pcre2_match_context_free> context{pcre2_match_context_create(nullptr)};
  PcreHandle<pcre2_match_data, pcre2_match_data_free> match_data;
  std::uint32_t match_data_groups = 0;
  PcreHandle<pcre2_jit_stack, pcre2_jit_stack_free> jit_stack;
  // A tokenizer matches one long subject again and again, which must not be validated each time.
  String valid_utf8;

  bool host_allows_jit = true;
  bool uses_jit = true;
  std::uint32_t backtrack_limit = 1'000'000;
  std::uint32_t recursion_limit = 100'000;
};

}  // namespace minphp
