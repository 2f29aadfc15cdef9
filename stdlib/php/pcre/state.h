// What an engine keeps between calls of the preg_ functions: its cache of patterns, and PCRE2's working memory.
#pragma once

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>
#include <cstdint>
#include <memory>
#include <random>

#include "vm/sdk/builtin.h"

namespace minphp {

template <auto free>
struct FreeWith {
  void operator()(auto* owned) const { free(owned); }
};
template <typename T, auto free>
using PcreHandle = std::unique_ptr<T, FreeWith<free>>;

// PCRE2's allocator, which counts against the memory limit. It runs inside PCRE2, so it raises nothing: it notes what
// it has refused. Working memory is soon given back, and may pass the limit by a half.
class PcreMemory {
 public:
  explicit PcreMemory(Heap& heap);
  PcreMemory(const PcreMemory&) = delete;
  PcreMemory& operator=(const PcreMemory&) = delete;

  [[nodiscard]] pcre2_general_context* context() const { return context_.get(); }
  [[nodiscard]] std::size_t held() const { return held_; }
  [[nodiscard]] bool has_room_for(std::size_t bytes) const;
  // After PCRE2 has failed: true, with the fatal error pending, if that was for want of memory.
  bool report_refusal();

 private:
  static void* allocate(std::size_t bytes, void* self);
  static void free(void* block, void* self);

  Heap& heap_;
  std::size_t held_ = 0;
  std::size_t refused_ = 0;
  PcreHandle<pcre2_general_context, pcre2_general_context_free> context_;
};

class Pattern;

// No PHP code runs while a match uses it.
class PcreState final : public LastingState {
 public:
  explicit PcreState(Vm& vm);
  ~PcreState() override;

  // The cached pattern that was last found with such a hash, or null. It may be another text's.
  [[nodiscard]] Pattern* recent_pattern(const String& text) const { return recent_[text->hash() % recent_.size()]; }
  Pattern* find_pattern(const String& text);
  // It makes room by dropping others.
  void cache_pattern(const String& text, Pattern& pattern);
  // Frees all that can be made again. Patterns that are in use stay until they no longer are.
  void drop_caches(Vm& vm) override;

  void make_room_for(std::uint32_t groups);
  // The match data keeps the interpreter's frames. This swaps it for one that has only the same offsets.
  void drop_frames();
  // Machine code starts on 32 KB of the native stack. False if it has the large stack already, or cannot have it.
  bool enlarge_jit_stack();

  PcreMemory memory;
  std::size_t cached_bytes = 0;
  PcreHandle<pcre2_match_context, pcre2_match_context_free> context;
  PcreHandle<pcre2_match_data, pcre2_match_data_free> match_data;
  PCRE2_SIZE* offsets = nullptr;  // in the match data
  std::uint32_t step_limit = 0;   // as the context has it

  bool has_had_error = false;  // until then, no coroutine has a last error to clear
  bool host_allows_jit = true;
  bool uses_jit = true;
  std::uint32_t backtrack_limit = 1'000'000;
  std::uint32_t recursion_limit = 100'000;

 private:
  void evict_at(std::uint32_t position);
  void drop_jit_stack();
  void renew_match_data();

  Heap& heap_;
  Array patterns_;  // by their text
  std::array<Pattern*, 256> recent_{};
  std::minstd_rand victims_;
  std::uint32_t match_data_groups_ = 0;
  PcreHandle<pcre2_jit_stack, pcre2_jit_stack_free> jit_stack_;
};

}  // namespace minphp
