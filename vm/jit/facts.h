// What compiled code knows of a frame at some instruction. A block is compiled once for each set of facts that reaches
// it.
#pragma once

#include <array>
#include <cstdint>

#include "lang/bytecode/opcode.h"
#include "vm/objects/class.h"

namespace minphp {

// A slot's exact tag, or one of the three below.
using Fact = std::uint8_t;
namespace fact {
inline constexpr Fact uncounted = 0xfd;  // it can simply be overwritten
inline constexpr Fact direct = 0xfe;     // neither a reference nor an alias
inline constexpr Fact unknown = 0xff;

constexpr bool is_exact(Fact known) { return known < uncounted; }
constexpr Type type_of(Fact exact) { return static_cast<Type>(exact >> 2); }
constexpr bool is_counted(Fact known) { return is_exact(known) && (known & tag::counted) != 0; }

// The most that is known of it, but for its exact tag.
constexpr Fact widened(Fact known) {
  if (!is_exact(known)) return known;
  if (known == tag::reference || known == tag::alias) return unknown;
  return is_counted(known) ? direct : uncounted;
}

constexpr Fact common(Fact first, Fact second) {
  return first == second ? first : widened(first) > widened(second) ? widened(first) : widened(second);
}
}  // namespace fact

struct Facts {
  // Nothing is known of later slots.
  static constexpr std::size_t tracked = 56;

  Facts() { tags.fill(fact::unknown); }

  // $this comes first, then a gap, then the slots.
  static std::size_t index_of(std::int32_t offset) {
    return static_cast<std::size_t>(offset - this_offset) / sizeof(Value);
  }
  [[nodiscard]] Fact of(std::int32_t offset) const {
    return index_of(offset) < tracked ? tags[index_of(offset)] : fact::unknown;
  }
  void set(std::int32_t offset, Fact known) {
    if (index_of(offset) < tracked) tags[index_of(offset)] = known;
  }

  // What holds in both cases.
  [[nodiscard]] Facts shared_with(const Facts& other) const {
    Facts shared;
    for (std::size_t i = 0; i < tracked; ++i) shared.tags[i] = fact::common(tags[i], other.tags[i]);
    shared.this_class = this_class == other.this_class ? this_class : nullptr;
    return shared;
  }
  bool operator==(const Facts&) const = default;

  std::array<Fact, tracked> tags;
  const Class* this_class = nullptr;
};

// What is known within a stretch of code that has one way in. Every value is in its slot too, so this can be dropped.
struct LocalFacts {
  static constexpr std::size_t register_count = 8;

  // The offset of the slot whose payload each register holds, or 0.
  std::array<std::int32_t, register_count> integers{};
  std::array<std::int32_t, register_count> floats{};
  struct Instance {
    std::int32_t offset;
    const Class* klass;
  };
  std::array<Instance, 2> instances{};
  std::uint64_t dead = 0;  // a bit for each tracked temporary that has been consumed
};

}  // namespace minphp
