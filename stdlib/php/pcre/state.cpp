#include "stdlib/php/pcre/state.h"

#include <algorithm>
#include <cstdlib>

#include "stdlib/php/pcre/pattern.h"

namespace minphp {
namespace {

constexpr std::size_t most_cached_patterns = 4096;
constexpr std::size_t jit_stack_bytes = 1024 * 1024;

struct alignas(std::max_align_t) BlockPrefix {
  std::size_t bytes;
};

// Blocks up to this size come from the heap, which never fails. The match data for 65,535 groups is the largest that
// must not.
constexpr std::size_t largest_sure_block = (std::size_t{1} << 20) + 1024;

}  // namespace

PcreMemory::PcreMemory(Heap& heap) : heap_(heap), context_(pcre2_general_context_create(allocate, free, this)) {}

bool PcreMemory::has_room_for(std::size_t bytes) const {
  const std::size_t most = heap_.limit() + (heap_.limit() / 2);
  return bytes <= most - std::min(most, heap_.used());
}

bool PcreMemory::report_refusal() { return refused_ != 0 && !heap_.refuse(std::exchange(refused_, 0)); }

void* PcreMemory::allocate(std::size_t bytes, void* self) {
  auto& memory = *static_cast<PcreMemory*>(self);
  bytes += sizeof(BlockPrefix);
  const bool is_sure = bytes <= largest_sure_block;
  void* const block = is_sure                      ? memory.heap_.allocate(bytes)
                      : memory.has_room_for(bytes) ? std::malloc(bytes)
                                                   : nullptr;
  memory.refused_ = block == nullptr ? bytes : 0;
  if (block == nullptr) return nullptr;
  if (!is_sure) memory.heap_.charge(bytes);
  memory.held_ += bytes;
  return new (block) BlockPrefix{bytes} + 1;
}

void PcreMemory::free(void* block, void* self) {
  if (block == nullptr) return;
  auto& memory = *static_cast<PcreMemory*>(self);
  BlockPrefix* const prefix = static_cast<BlockPrefix*>(block) - 1;
  const std::size_t bytes = prefix->bytes;
  memory.held_ -= bytes;
  if (bytes <= largest_sure_block) return memory.heap_.free(prefix, bytes);
  memory.heap_.refund(bytes);
  std::free(prefix);
}

PcreState::PcreState(Vm& vm) : memory(vm.heap), context(pcre2_match_context_create(memory.context())), heap_(vm.heap) {
  pcre2_set_match_limit(context.get(), step_limit);
}

PcreState::~PcreState() { drop_jit_stack(); }

Pattern* PcreState::find_pattern(const String& text) {
  const Value* const found = patterns_->find_verbatim(text.get());
  if (found == nullptr) return nullptr;
  return recent_[text->hash() % recent_.size()] = static_cast<Pattern*>(found->counted());
}

// The victim is drawn at random. A hit then writes nothing, and patterns that are tried in turn mostly stay even when
// there are too many, where dropping the oldest would miss every time.
void PcreState::cache_pattern(const String& text, Pattern& pattern) {
  while (!patterns_.empty() &&
         (patterns_.size() >= most_cached_patterns || cached_bytes + pattern.bytes_held() > heap_.limit() / 2)) {
    const std::uint32_t position = patterns_->skip_holes(victims_() % patterns_->end_position());
    evict_at(position < patterns_->end_position() ? position : patterns_->skip_holes(0));
  }
  pattern.is_cached = true;
  cached_bytes += pattern.bytes_held();
  patterns_.edit(heap_).add(Key::verbatim(text.get()), Ref<Pattern>(&pattern));
}

void PcreState::evict_at(std::uint32_t position) {
  const Value evicted = patterns_->remove_at(position);
  auto& pattern = static_cast<Pattern&>(*evicted.counted());
  recent_[pattern.text()->hash() % recent_.size()] = nullptr;
  pattern.is_cached = false;
  cached_bytes -= pattern.bytes_held();
}

void PcreState::drop_caches(Vm& /*vm*/) {
  while (!patterns_.empty()) evict_at(patterns_->end_position() - 1);
  patterns_ = Array();
  drop_jit_stack();
}

void PcreState::renew_match_data() {
  match_data.reset(pcre2_match_data_create(match_data_groups_, memory.context()));
  offsets = pcre2_get_ovector_pointer(match_data.get());
}

void PcreState::make_room_for(std::uint32_t groups) {
  if (groups <= match_data_groups_) return;
  match_data_groups_ = std::max(groups, 32U);
  renew_match_data();
}

void PcreState::drop_frames() {
  const auto old = std::move(match_data);
  renew_match_data();
  std::copy_n(pcre2_get_ovector_pointer(old.get()), 2 * pcre2_get_ovector_count(old.get()), offsets);
}

bool PcreState::enlarge_jit_stack() {
  if (jit_stack_ != nullptr || !memory.has_room_for(jit_stack_bytes)) return false;
  jit_stack_.reset(pcre2_jit_stack_create(jit_stack_bytes, jit_stack_bytes, memory.context()));
  if (jit_stack_ == nullptr) return false;
  heap_.charge(jit_stack_bytes);
  pcre2_jit_stack_assign(context.get(), nullptr, jit_stack_.get());
  return true;
}

void PcreState::drop_jit_stack() {
  if (jit_stack_ == nullptr) return;
  pcre2_jit_stack_assign(context.get(), nullptr, nullptr);
  jit_stack_.reset();
  heap_.refund(jit_stack_bytes);
}

}  // namespace minphp
