// An object's properties by position, for the array functions that also take an object: first its slots, then the
// positions of its dynamic properties.
#pragma once

#include <cstdint>

#include "vm/sdk/builtin.h"

namespace minphp {

class ObjectPositions {
 public:
  explicit ObjectPositions(Object& object) : object_(object) {}

  [[nodiscard]] std::uint32_t end_position() const {
    return declared() + (object_.dynamic_properties ? object_.dynamic_properties->end_position() : 0);
  }
  // Null for a dynamic property.
  [[nodiscard]] const Property* property_at(std::uint32_t position) const {
    return position < declared() ? object_.klass().slots[position] : nullptr;
  }
  [[nodiscard]] Value& value_at(std::uint32_t position) const {
    return position < declared() ? object_.slot(position) : object_.dynamic_properties->value_at(position - declared());
  }
  [[nodiscard]] Key key_at(std::uint32_t position) const {
    return position < declared() ? Key::verbatim(property_at(position)->mangled_name.get())
                                 : object_.dynamic_properties->key_at(position - declared());
  }

  [[nodiscard]] std::uint32_t skip_holes(std::uint32_t position) const {
    while (position < end_position() && is_hole(position)) ++position;
    return position;
  }
  [[nodiscard]] std::uint32_t previous_position(std::uint32_t position) const {
    while (position-- > 0 && is_hole(position)) {
    }
    return position;
  }

  // The table of dynamic properties keeps the internal pointer, beyond any position of its own.
  [[nodiscard]] std::uint32_t pointer() const {
    const std::uint32_t kept = object_.dynamic_properties ? object_.dynamic_properties->pointer() : 0;
    return skip_holes(kept < pointer_offset ? 0 : kept - pointer_offset);
  }
  void set_pointer(std::uint32_t position, Heap& heap) {
    object_.edit_dynamic_properties(heap).set_pointer(position + pointer_offset);
  }

 private:
  static constexpr std::uint32_t pointer_offset = 2 * ArrayData::max_size;

  [[nodiscard]] std::uint32_t declared() const { return static_cast<std::uint32_t>(object_.klass().slots.size()); }
  [[nodiscard]] bool is_hole(std::uint32_t position) const {
    return value_at(position).is_undefined() || (position < declared() && property_at(position) == nullptr);
  }

  Object& object_;
};

}  // namespace minphp
