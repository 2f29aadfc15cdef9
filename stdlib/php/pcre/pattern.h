// Compiled regular expressions
//
// A Pattern is made from a text such as "/ab+/i", and is then found in the engine's cache by that text. PCRE2 does the
// matching. A running match must let the engine look at its limits, which slows it, so a Pattern has a program for each
// frequency of those checks (see step_cost.h), compiled when it is first needed. The simplest patterns are answered
// from a class of bytes, without PCRE2, and most others start PCRE2 only at a byte with which a match can begin.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "stdlib/php/pcre/state.h"
#include "stdlib/php/pcre/step_cost.h"
#include "stdlib/support/byte_class.h"
#include "vm/sdk/builtin.h"

namespace minphp {

// How often a match stops to let the engine look at its limits. Each adds to the one before, and is slower.
enum class Checks : std::uint8_t { Never, AtEachStart, AtCostlyItems, AtEachItem };

// What is known of a pattern's matches without running it.
enum class Shortcut : std::uint8_t {
  None,
  FirstByte,          // a match starts with one of Pattern::bytes
  AnchoredFirstByte,  // and it is anchored
  OneByte,            // it is a class such as [-: ], perhaps as a group, and those bytes are its members
  ByteRun,            // it is such a class, followed by +
};

class Pattern final : public Managed {
 public:
  struct Program {
    PcreHandle<pcre2_code, pcre2_code_free> code;  // null if it does not compile
    bool is_machine_code = false;
    bool is_tried = false;
  };

  // Compiles text such as "/ab+/i". Null, after a warning, if it is malformed.
  static Ref<Pattern> add_to_cache(const Call& call, const String& regex);

  Pattern(Vm& vm, PcreState& shared, String text, std::string_view source, std::uint32_t options,
          std::uint32_t extra_options)
      : state(shared),
        names(vm.heap),
        vm_(vm),
        capture_keys_(vm.heap),
        wide_members_(vm.heap),
        text_(std::move(text)),
        source_(source),
        options_(options),
        extra_options_(extra_options) {}
  ~Pattern() override { vm_.heap.refund(machine_code_bytes_); }

  // Compiled on first use.
  const Program& program(Checks checks) {
    Program& program = programs_[static_cast<std::size_t>(checks)];
    if (!program.is_tried) compile(checks);
    return program;
  }
  const StepCost& cost() {
    if (!cost_) cost_ = step_cost(source_, has(PCRE2_EXTENDED), has(PCRE2_UNGREEDY));
    return *cost_;
  }
  [[nodiscard]] const String& text() const { return text_; }
  // For a class in UTF-8, and a character that is not ASCII.
  bool has_member(char32_t character) {
    const std::size_t page = character / page_size;
    const Membership known = page < wide_members_.size() && !wide_members_[page].empty()
                                 ? wide_members_[page][character % page_size]
                                 : Membership::Unknown;
    return known == Membership::Unknown ? learn_membership(character) : known == Membership::Member;
  }
  // For a pattern with names: the keys that the captures of so many groups have. Copying is quicker than adding them.
  const Array& capture_keys(std::uint32_t count);
  [[nodiscard]] std::size_t bytes_held() const { return bytes_held_; }

  PcreState& state;
  std::uint32_t group_count = 0;  // the whole match is group 0
  HeapVector<String> names;       // one for each group, null where it has none; empty if no group has one
  bool is_cached = false;
  bool is_utf8 = false;
  bool is_anchored = false;
  bool sees_start_offset = false;  // so that a match at one offset differs from a search from an earlier one
  bool has_crlf_newline = false;
  bool may_have_marks = false;
  bool has_one_first_byte = false;  // for which PCRE2 has a quick search of its own
  Shortcut shortcut = Shortcut::None;
  ByteClass bytes;  // of a class in UTF-8, only the members that are ASCII

 private:
  enum class Membership : std::uint8_t { Unknown, Member, Other };
  static constexpr std::size_t page_size = 256;

  // Gives PCRE2's complaint, if any.
  std::string compile(Checks checks);
  [[nodiscard]] bool has(std::uint32_t option) const { return (options_ & option) != 0; }
  void count_held(std::size_t added);
  void describe();
  bool find_class_members();
  bool matches_character(std::string_view character);
  bool learn_membership(char32_t character);
  void find_first_bytes();

  Vm& vm_;
  struct CaptureKeys {
    std::uint32_t count = 0;
    Array keys;
  };
  HeapVector<CaptureKeys> capture_keys_;             // for the last few counts
  HeapVector<HeapVector<Membership>> wide_members_;  // what PCRE2 has said so far, in pages by code point
  String text_;
  std::string_view source_;  // the part of it between the delimiters
  std::uint32_t options_;
  std::uint32_t extra_options_;
  std::array<Program, 4> programs_;
  std::optional<StepCost> cost_;
  std::size_t machine_code_bytes_ = 0;  // PCRE2 maps that itself, so it is charged here
  std::size_t bytes_held_ = sizeof(Pattern) + text_->allocated_bytes();
};

}  // namespace minphp
