#include "vm/model/code_unit.h"

#include "vm/model/class.h"

namespace minphp {

CodeUnit::CodeUnit(CodeAccount& account) : account_(account) {}

CodeUnit::~CodeUnit() = default;

void CodeUnit::charge(std::size_t bytes) {
  charged_ += bytes;
  weight_ += bytes;
  account_.unit_grew(bytes);
}

void CodeUnit::fall_idle() {
  if (!is_kept_ && !std::exchange(awaits_sweep_, true)) account_.unit_fell_idle(weight_);
}

}  // namespace minphp
