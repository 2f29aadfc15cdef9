// Which slots of a function's frame may yet be read, and which its loops use.
//
// A slot that is dead and has no count need not be kept anywhere. Parameters always live, since a trace shows them.
#pragma once

#include "vm/jit/profile/profile.h"

namespace minphp::jit {

class Liveness {
 public:
  struct Loop {
    const Instruction* last = nullptr;  // the last jump back to the header
    std::vector<bool> reads;            // by slot
    std::vector<bool> writes;
  };

  explicit Liveness(const Profile& profile);

  // Just before the instruction.
  [[nodiscard]] bool is_live(const Instruction* pc, std::uint32_t slot) const {
    return ((sets_[((pc - function_.words.get()) * width_) + (slot / 64)] >> (slot % 64)) & 1) != 0;
  }
  const Loop& loop_at(Instruction* header);

 private:
  bool update(Instruction& pc, std::span<Instruction* const> after_finally, std::span<std::uint64_t> live);

  const Function& function_;
  std::size_t width_;  // of a set, in words
  std::vector<std::uint64_t> sets_;
  std::vector<std::uint64_t> always_;
  std::vector<Instruction*> instructions_;
  std::map<const Instruction*, Loop> loops_;
};

}  // namespace minphp::jit
