// What compiled code knows of a frame at some instruction. A block is compiled once for each set of facts that reaches
// it.
#pragma once

#include <array>
#include <cstdint>

#include "lang/bytecode/opcode.h"
#include "vm/model/class.h"

namespace minphp {

// A slot's exact tag, or one of those below.
using Fact = std::uint8_t;
namespace fact {
// Either a literal or a counted one: most code meets both, and telling them apart would double its versions.
inline constexpr Fact string = tag::of(Type::String) | tag::aliased;
inline constexpr Fact array = tag::of(Type::Array) | tag::aliased;
inline constexpr Fact uncounted = 0xfd;  // it can simply be overwritten
inline constexpr Fact direct = 0xfe;     // neither a reference nor an alias
inline constexpr Fact unknown = 0xff;

constexpr bool has_type(Fact known) { return known < uncounted; }
constexpr bool is_exact(Fact known) { return has_type(known) && known != string && known != array; }
constexpr Type type_of(Fact typed) { return static_cast<Type>(typed >> 2); }
constexpr bool is(Fact known, Type type) { return has_type(known) && type_of(known) == type; }
constexpr bool is_counted(Fact known) { return is_exact(known) && (known & tag::counted) != 0; }
constexpr bool may_be_counted(Fact known) { return is_exact(known) ? is_counted(known) : known != uncounted; }

// What is worth knowing of it in another block.
constexpr Fact loosened(Fact known) {
  return is(known, Type::String) ? string : is(known, Type::Array) ? array : known;
}

// The most that is known of it, but for its type.
constexpr Fact widened(Fact known) {
  if (!has_type(known)) return known;
  if (known == tag::reference || known == tag::alias) return unknown;
  return may_be_counted(known) ? direct : uncounted;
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
    return shared;
  }
  bool operator==(const Facts&) const = default;

  std::array<Fact, tracked> tags;
};

// What is known within a stretch of code that has one way in. Every value is in its slot too, so this can be dropped.
struct LocalFacts {
  static constexpr std::size_t register_count = 8;

  // The offset of the slot whose payload each register holds, or 0.
  using Registers = std::array<std::int32_t, register_count>;
  Registers integers{};
  Registers floats{};
  struct Instance {
    std::int32_t offset;
    const Class* klass;
  };
  std::array<Instance, 2> instances{};
  bool this_lacks_hooks = false;
  std::uint64_t dead = 0;  // a bit for each tracked temporary that has been consumed
};

}  // namespace minphp
