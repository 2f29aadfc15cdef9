// The internal pointer: current, key, next, prev, reset and end.
#include "stdlib/php/standard/arrays/object_positions.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/objects.h"

namespace minphp {
namespace {

enum class Move : std::uint8_t { First, Last, Next, Previous };

// A pointer that has left either end stays at end_position().
template <typename Elements>
[[gnu::always_inline]] inline std::uint32_t moved_pointer(const Elements& elements, Move move) {
  const std::uint32_t end = elements.end_position();
  if (move == Move::First) return elements.skip_holes(0);
  if (move == Move::Last) return std::min(elements.previous_position(end), end);
  const std::uint32_t position = elements.pointer();
  if (position >= end) return end;
  return move == Move::Next ? elements.skip_holes(position + 1) : std::min(elements.previous_position(position), end);
}

template <bool gives_key, typename Elements>
[[gnu::always_inline]] inline Value read_at(const Elements& elements, std::uint32_t position) {
  if (position >= elements.end_position()) return gives_key ? Value(nullptr) : Value(false);
  return gives_key ? elements.key_at(position).to_value() : elements.value_at(position).dereferenced();
}

void deprecate_object(Call& call) {
  call.deprecated("Calling ", call.frame().function->name, "() on an object is deprecated");
}

template <bool gives_key>
[[gnu::noinline]] Value read_in_object(Call& call, const Value& subject) {
  deprecate_object(call);
  Object* const real = realize(call.vm(), subject.as_object());
  if (real == nullptr) return {};
  ObjectPositions properties(*real);
  const std::uint32_t position = properties.pointer();
  // Once past a property that had no value, the pointer stays past it.
  if (position > 0) properties.set_pointer(position, call.heap());
  return read_at<gives_key>(properties, position);
}

template <bool gives_key>
Value read_pointer(Call& call, const Value& subject) {
  if (!subject.is_array()) return read_in_object<gives_key>(call, subject);
  return read_at<gives_key>(*subject.as_array(), subject.as_array()->pointer());
}

[[gnu::noinline]] Value move_in_object(Call& call, Reference& variable, Move move) {
  const ObjectRef object(&variable.value.as_object());
  deprecate_object(call);
  Object* const real = realize(call.vm(), *object);
  if (real == nullptr) return {};
  ObjectPositions properties(*real);
  const std::uint32_t position = moved_pointer(properties, move);
  if (position != properties.pointer()) properties.set_pointer(position, call.heap());
  return read_at<false>(properties, position);
}

template <Move move>
Value move_pointer(Call& call, Reference& variable) {
  if (!variable.value.is_array()) return move_in_object(call, variable, move);
  const ArrayData& array = *variable.value.as_array();
  const std::uint32_t position = moved_pointer(array, move);
  // A shared array is copied only if the pointer really moves.
  if (position != array.pointer()) variable.value.edit_array(call.heap()).set_pointer(position);
  return read_at<false>(*variable.value.as_array(), position);
}

constexpr auto functions = builtin_table(builtin<read_pointer<false>>("current(object|array $array): mixed"),
                                         builtin<read_pointer<false>>("pos(object|array $array): mixed"),
                                         builtin<read_pointer<true>>("key(object|array $array): string|int|null"),
                                         builtin<move_pointer<Move::First>>("reset(object|array &$array): mixed"),
                                         builtin<move_pointer<Move::Last>>("end(object|array &$array): mixed"),
                                         builtin<move_pointer<Move::Next>>("next(object|array &$array): mixed"),
                                         builtin<move_pointer<Move::Previous>>("prev(object|array &$array): mixed"));

}  // namespace

extern constexpr Builtins array_pointer_builtins{.functions = functions};

}  // namespace minphp
