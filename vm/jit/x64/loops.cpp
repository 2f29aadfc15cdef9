// Keeping a loop's variables in registers from block to block. Their slots stay up to date, as everywhere.
#include <algorithm>

#include "vm/jit/x64/block_compiler.h"

namespace minphp {
namespace {

// The other registers are left to the instructions.
constexpr std::size_t most_integers = 3;
constexpr std::size_t most_floats = 5;

// By the types that the variables have when the loop is first met.
void choose_homes(JitRecords::InnerLoop& loop, const Frame& frame) {
  loop.has_homes = true;
  std::size_t integers = 0;
  std::size_t floats = 0;
  for (const std::int32_t offset : loop.carried) {
    const Value& value = slot_at(&frame, offset);
    if (value.is_float() && floats < most_floats) {
      loop.floats[LocalFacts::register_count - ++floats] = offset;
    } else if (value.type() <= Type::Int && integers < most_integers) {
      loop.integers[LocalFacts::register_count - ++integers] = offset;
    }
  }
}

}  // namespace

LocalFacts BlockCompiler::homes_at(const Instruction* target) {
  const std::size_t number = records_.words[target - function_.words.get()].loop;
  if (number == 0) return {};
  JitRecords::InnerLoop& loop = records_.loops[number - 1];
  if (!loop.has_homes) choose_homes(loop, frame_);
  LocalFacts homes;
  for (std::size_t i = 0; i < LocalFacts::register_count; ++i) {
    if (loop.integers[i] != 0 && facts_.of(loop.integers[i]) == tag::integer) homes.integers[i] = loop.integers[i];
    if (loop.floats[i] != 0 && facts_.of(loop.floats[i]) == tag::real) homes.floats[i] = loop.floats[i];
  }
  return homes;
}

bool BlockCompiler::is_at_home(const LocalFacts& homes) const {
  const auto is_there = [](std::int32_t wanted, std::int32_t cached) { return wanted == 0 || wanted == cached; };
  return std::ranges::equal(homes.integers, local_.integers, is_there) &&
         std::ranges::equal(homes.floats, local_.floats, is_there);
}

void BlockCompiler::go_home(const LocalFacts& homes) {
  for (std::size_t i = 0; i < LocalFacts::register_count; ++i) {
    if (const std::int32_t offset = homes.integers[i]; offset != 0 && local_.integers[i] != offset) {
      load_payload(value_registers[i], {.at = slot_at(offset), .slot = offset});
      std::ranges::replace(local_.integers, offset, 0);
      local_.integers[i] = offset;
    }
    if (const std::int32_t offset = homes.floats[i]; offset != 0 && local_.floats[i] != offset) {
      const auto* cached = std::ranges::find(local_.floats, offset);
      cached != local_.floats.end() ? a_.movaps(float_register(i), float_register(cached - local_.floats.begin()))
                                    : a_.movsd(float_register(i), slot_at(offset));
      std::ranges::replace(local_.floats, offset, 0);
      local_.floats[i] = offset;
    }
  }
}

}  // namespace minphp
