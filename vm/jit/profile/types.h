// Sets of tags: those that an operand has been seen with, or that a value may have.
#pragma once

#include <bit>

#include "lang/bytecode/type_declaration.h"
#include "lang/values/value.h"

namespace minphp::jit {

// Two bits for each Type: one for its tag without the counted flag, and one with.
using Types = std::uint32_t;

namespace types {

constexpr Types of_tag(Tag tag) { return Types{1} << (((tag >> 2) * 2) + (tag & tag::counted)); }
constexpr Types of(Type type) { return Types{3} << (2 * static_cast<unsigned>(type)); }

inline constexpr Types undefined = of_tag(tag::undefined);
inline constexpr Types null = of_tag(tag::null);
inline constexpr Types false_ = of_tag(tag::false_);
inline constexpr Types true_ = of_tag(tag::true_);
inline constexpr Types boolean = false_ | true_;
inline constexpr Types integer = of_tag(tag::integer);
inline constexpr Types real = of_tag(tag::real);
inline constexpr Types number = integer | real;
inline constexpr Types string = of(Type::String);
inline constexpr Types array = of(Type::Array);
inline constexpr Types object = of_tag(tag::object);
inline constexpr Types resource = of_tag(tag::of(Type::Resource) | tag::counted);
inline constexpr Types reference = of_tag(tag::reference);
inline constexpr Types alias = of_tag(tag::alias);
inline constexpr Types place = of_tag(tag::place);
inline constexpr Types klass = of_tag(tag::of(Type::Class));
inline constexpr Types function = of_tag(tag::of(Type::Function));
inline constexpr Types managed = of_tag(tag::of(Type::Managed) | tag::counted);

inline constexpr Types plain = null | boolean | number | string | array | object | resource;
// The ways in which a slot can lead to a value elsewhere.
inline constexpr Types indirect = reference | alias | place;
inline constexpr Types any = undefined | plain | indirect | klass | function | managed;
inline constexpr Types counted = any & 0xaaaa'aaaa;
inline constexpr Types without_payload = undefined | null | boolean;
// What may be left in a slot that is not in use.
inline constexpr Types junk = any & ~(counted | alias);
// What a variable that is not in use may be left with. Unlike a temporary, it can be looked at.
inline constexpr Types leftover = junk & (undefined | plain);
// Through which a cycle may lead.
inline constexpr Types container = of_tag(tag::array) | object | resource | reference;

// No tag has this bit. In a profile, it says that the value has been in the slot itself.
inline constexpr Types direct = 2;

constexpr bool are_within(Types some, Types all) { return (some & ~all) == 0; }
constexpr bool is_one_tag(Types some) { return std::has_single_bit(some); }
// Of the lowest bit.
constexpr Tag first_tag(Types some) {
  const auto bit = static_cast<Tag>(std::countr_zero(some));
  return (Types{1} << bit) == alias ? tag::alias : ((bit / 2) << 2) | (bit % 2);
}
constexpr Tag last_tag(Types some) { return first_tag(std::bit_floor(some)); }

// For the bits of a TypeMask that stand for a Type.
constexpr Types of_mask(TypeMask mask) {
  Types some = 0;
  for (unsigned each = 0; each <= static_cast<unsigned>(Type::Resource); ++each)
    some |= ((mask >> each) & 1) != 0 ? of(static_cast<Type>(each)) : 0;
  return some & any;
}

// All that a value of the declared type may be.
inline Types of_declaration(const TypeDeclaration& type) {
  if (!type.is_declared()) return plain;
  return of_mask(type.mask) | (type.allows(type_mask::void_ | type_mask::never) ? null : 0) |
         (type.allows(type_mask::callable) ? string | array | object : 0) |
         (type.allows(type_mask::static_) || !type.classes.empty() ? object : 0);
}

}  // namespace types
}  // namespace minphp::jit
