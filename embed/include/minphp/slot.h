// What the headers know of an engine's insides, so that numbers and strings cross without a call into the library.
// Nothing here is for hosts.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace minphp::api {

class Engine;

namespace detail {

class Core;

// What an engine and its handles share. It lasts as long as any of them.
struct Link {
  Engine* engine = nullptr;  // null once that is destroyed
  Core* core = nullptr;
  std::size_t count = 1;
  // Of the conversion from PHP that is in progress; see Conversion in value.h.
  std::size_t conversion_depth = 0;
  std::size_t converted_bytes = 0;
};

inline bool is_alive(const Link* link) { return link != nullptr && link->engine != nullptr; }

// A value as the engine lays it out.
struct Slot {
  static constexpr std::uint32_t nothing = 0;
  static constexpr std::uint32_t null = 4;
  static constexpr std::uint32_t false_ = 8;
  static constexpr std::uint32_t true_ = 12;
  static constexpr std::uint32_t integer = 16;
  static constexpr std::uint32_t real = 20;  // the tags above this one point into an engine
  static constexpr std::uint32_t uncounted_string = 24;
  static constexpr std::uint32_t reference = 41;

  std::int64_t payload = 0;
  std::uint32_t tag = null;
};

// The bytes of the string in a slot of a live engine.
inline std::string_view text_in(const Slot& slot) {
  constexpr std::size_t size_offset = 12;
  constexpr std::size_t bytes_offset = 20;
  const char* const header = reinterpret_cast<const char*>(slot.payload);
  std::uint32_t size = 0;
  __builtin_memcpy(&size, header + size_offset, sizeof size);
  return {header + bytes_offset, size};
}

// Where the elements of an array lie. Each takes `stride` slots, and starts with its value, or with `nothing` if it has
// been removed.
struct Elements {
  // A string, which is not to be kept, or an int.
  [[nodiscard]] Slot key_at(std::size_t position) const {
    auto integer = static_cast<std::int64_t>(position);
    std::int64_t string = 0;
    if (stride > 1) {
      const char* const after_value = reinterpret_cast<const char*>(values + (position * stride) + 1);
      __builtin_memcpy(&integer, after_value, sizeof integer);
      __builtin_memcpy(&string, after_value + sizeof integer, sizeof string);
    } else if (names != nullptr) {
      string = reinterpret_cast<std::int64_t>(names[position]);
    }
    return string != 0 ? Slot{string, Slot::uncounted_string} : Slot{integer, Slot::integer};
  }

  const Slot* values = nullptr;
  const void* const* names = nullptr;  // a record's keys
  std::size_t end = 0;
  std::size_t stride = 1;
};

// The types that are read from a slot as it is, without Convert.
template <typename T>
concept Arithmetic = std::is_arithmetic_v<T> && sizeof(T) <= sizeof(std::int64_t);

template <typename T>
concept ExceedsInt = std::unsigned_integral<T> && sizeof(T) == sizeof(std::int64_t);

// Those of them that always fit into a slot. Calls that pass only these make no handles.
template <typename T>
concept Number = Arithmetic<T> && !ExceedsInt<T>;

template <Arithmetic T>
bool fits_slot([[maybe_unused]] T number) {
  if constexpr (ExceedsInt<T>) return static_cast<std::int64_t>(number) >= 0;
  return true;
}

template <Arithmetic T>
Slot slot_of(T number) {
  if constexpr (std::same_as<T, bool>) return {0, number ? Slot::true_ : Slot::false_};
  if constexpr (std::floating_point<T>) return {__builtin_bit_cast(std::int64_t, double(number)), Slot::real};
  return {static_cast<std::int64_t>(number), Slot::integer};
}

template <Arithmetic T>
T number_in(const Slot& slot) {
  if constexpr (std::same_as<T, bool>) return slot.tag == Slot::true_;
  if constexpr (std::floating_point<T>) return static_cast<T>(__builtin_bit_cast(double, slot.payload));
  return static_cast<T>(slot.payload);
}

template <std::floating_point Narrow, std::floating_point Wide>
bool overflows([[maybe_unused]] Wide number) {
  if constexpr (sizeof(Narrow) >= sizeof(Wide)) return false;
  return __builtin_isinf(static_cast<Narrow>(number)) && !__builtin_isinf(number);
}

template <std::floating_point T>
bool holds_exactly(std::int64_t integer) {
  const auto real = static_cast<T>(integer);
  return real < T(0x1p63) && static_cast<std::int64_t>(real) == integer;
}

// Whether number_in() gives the value.
template <Arithmetic T>
bool holds(const Slot& slot) {
  if constexpr (std::same_as<T, bool>) {
    return slot.tag == Slot::true_ || slot.tag == Slot::false_;
  } else if constexpr (std::floating_point<T>) {
    return slot.tag == Slot::real && !overflows<T>(number_in<double>(slot));
  } else {
    const T number = number_in<T>(slot);
    return slot.tag == Slot::integer && fits_slot(number) && static_cast<std::int64_t>(number) == slot.payload;
  }
}

}  // namespace detail
}  // namespace minphp::api
