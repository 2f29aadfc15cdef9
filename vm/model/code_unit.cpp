#include "vm/model/code_unit.h"

#include <algorithm>

#include "vm/model/class.h"

namespace minphp {

CodeUnit::CodeUnit(CodeAccount& account) : account_(account) {}

CodeUnit::~CodeUnit() {
  functions.clear();
  classes.clear();
  for (CodeUnit* other : needed_) release(other);
}

void CodeUnit::need(CodeUnit* other) {
  if (needs(other)) return;
  hold(other);
  needed_.push_back(other);
}

bool CodeUnit::needs(const CodeUnit* other) const {
  return other == nullptr || other == this || std::ranges::find(needed_, other) != needed_.end();
}

void CodeUnit::charge(std::size_t bytes) {
  charged_ += bytes;
  weight_ += bytes;
  account_.unit_grew(bytes);
}

void CodeUnit::fall_idle() {
  if (!is_kept_ && !std::exchange(awaits_sweep_, true)) account_.unit_fell_idle(weight_);
}

}  // namespace minphp
