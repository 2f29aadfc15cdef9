// Spans, and buffers that a host lends to a script without a copy.
//
// A span that is passed as a value is copied. One that is given to Engine::lend() becomes a Minphp\Buffer, through
// which the script reads and writes the host's own memory. PHP's strings and arrays cannot stand for that memory, since
// a script could keep them past the end of the loan.
#pragma once

#include <cstddef>
#include <span>

#include "minphp/containers.h"

namespace minphp::api {
namespace detail {

enum class ElementType : std::uint8_t { Char, UInt8, Int8, UInt16, Int16, UInt32, Int32, UInt64, Int64, Float, Double };

template <typename T>
concept BufferElement = std::same_as<T, std::byte> || (Arithmetic<T> && !std::same_as<T, bool>);

template <BufferElement T>
constexpr ElementType element_type_of() {
  if (std::same_as<T, char>) return ElementType::Char;
  if (std::floating_point<T>) return sizeof(T) == sizeof(float) ? ElementType::Float : ElementType::Double;
  const int unsigned_type = static_cast<int>(ElementType::UInt8) + (2 * __builtin_ctz(sizeof(T)));
  return static_cast<ElementType>(unsigned_type + (std::is_signed_v<T> ? 1 : 0));
}

struct Buffer {
  void* data = nullptr;
  std::size_t size = 0;  // in elements
  ElementType type = ElementType::Char;
  bool is_writable = false;
};

Result<Value> make_buffer(Engine& engine, const Buffer& buffer);
// The memory of a Minphp\Buffer with such elements or, for bytes that are only read, of a string.
Result<Buffer> buffer_in(const Value& value, ElementType type, bool must_be_writable);
[[gnu::cold]] Failure loan_has_ended();
// Does nothing for a value that is no buffer.
void take_back_buffer(const Value& value) noexcept;

template <typename T>
Result<Value> lend_buffer(Engine& engine, T* data, std::size_t size) {
  using Element = std::remove_const_t<T>;
  if constexpr (BufferElement<Element>) {
    return make_buffer(engine, {const_cast<Element*>(data), size, element_type_of<Element>(), !std::is_const_v<T>});
  } else {
    static_assert(BufferElement<Element>,
                  "minphp: only a span of bytes or numbers can be lent. Others are passed as copies");
    return Value();
  }
}

template <typename T>
inline constexpr bool is_span = false;
template <typename T, std::size_t extent>
inline constexpr bool is_span<std::span<T, extent>> = true;
template <typename T>
concept Span = is_span<T> && !is_bound<T>;

}  // namespace detail

// To PHP it is copied: into a string if its elements are char or std::byte, and otherwise into a list. From PHP it
// borrows the memory of a lent buffer, or the bytes of a string.
template <detail::Span T>
struct Convert<T> {
  using Element = typename T::value_type;
  static constexpr bool borrows = true;

  static Result<Value> to_php(Engine& engine, T span) {
    if constexpr (std::same_as<Element, char> || std::same_as<Element, std::byte>) {
      return detail::make_string(engine, {reinterpret_cast<const char*>(span.data()), span.size()});
    } else {
      return detail::list_to_php(engine, span);
    }
  }
  static Result<T> from_php(const Value& value)
    requires detail::BufferElement<Element>
  {
    constexpr bool is_writable = !std::is_const_v<typename T::element_type>;
    Result<detail::Buffer> buffer = detail::buffer_in(value, detail::element_type_of<Element>(), is_writable);
    if (!buffer) return std::move(buffer).failure();
    if (T::extent != std::dynamic_extent && buffer->size != T::extent) {
      return detail::wrong_size(T::extent, buffer->size);
    }
    return T(static_cast<Element*>(buffer->data), buffer->size);
  }
};

namespace detail {

template <typename P, typename T>
struct Argument;

// A host function that only reads a span also takes an array, of which it gets a copy while the call lasts.
template <typename P, typename Element, std::size_t extent>
  requires(!std::same_as<Element, bool>)
struct Argument<P, std::span<const Element, extent>> {
  using View = std::span<const Element, extent>;

  Argument(const Slot& slot, Link* link) : held(view_of(Borrowed(slot, link).get())) {}
  [[nodiscard]] bool is_ready() const { return held.has_value(); }
  [[nodiscard]] const Error& error() const { return held.error(); }
  View&& get() { return std::move(*held); }

  Result<View> view_of(const Value& value) {
    if constexpr (BufferElement<Element>) {
      if (value.type() != Value::Type::Array) return value.as<View>();
    }
    Result<std::vector<Element>> elements = value.as<std::vector<Element>>();
    if (!elements) return std::move(elements).failure();
    copy = std::move(*elements);
    if (extent != std::dynamic_extent && copy.size() != extent) return wrong_size(extent, copy.size());
    return View(copy.data(), copy.size());
  }

  std::vector<Element> copy;
  Result<View> held;
};

}  // namespace detail
}  // namespace minphp::api
