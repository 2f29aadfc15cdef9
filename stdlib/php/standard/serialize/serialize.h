// PHP's serialization format, for serialize() and unserialize() and for the classes that nest values in their own text.
// A Serializer or Unserializer made inside Serializable::serialize() or unserialize() numbers its values on from the
// one that made the call, so that back-references cross between them.
#pragma once

#include <cstddef>
#include <string_view>

#include "vm/sdk/builtin.h"

namespace minphp {

class WrittenValues;
class ReadValues;

class Serializer {
 public:
  explicit Serializer(Vm& vm);
  Serializer(const Serializer&) = delete;
  Serializer& operator=(const Serializer&) = delete;
  ~Serializer();

  // Can run PHP code and fail.
  void write(StringBuilder& out, const Value& value);

 private:
  Vm& vm_;
  Ref<WrittenValues> written_;
  bool is_outermost_ = false;
};

class Unserializer {
 public:
  // `text` must outlive it.
  Unserializer(Vm& vm, std::string_view text);
  Unserializer(const Unserializer&) = delete;
  Unserializer& operator=(const Unserializer&) = delete;
  // Calls finish().
  ~Unserializer();

  // The next value, never a reference. Undefined if the text is malformed, with no warning, or on failure.
  Value read() { return read_shared().dereferenced(); }
  // The same, but a reference if another value of the text may be bound to it.
  Value read_shared();
  // Passes over `literal` if the text goes on with it.
  bool accept(std::string_view literal);
  [[nodiscard]] std::string_view rest() const { return text_.substr(offset_); }
  // For "Error at offset N of M bytes".
  [[nodiscard]] std::size_t offset() const { return offset_; }
  // The outermost one now makes the calls to __wakeup() and __unserialize(). Nothing may be read afterwards.
  void finish();

  [[nodiscard]] ReadValues& values() const { return *values_; }

 private:
  Vm& vm_;
  std::string_view text_;
  std::size_t offset_ = 0;
  Ref<ReadValues> values_;
  bool is_outermost_ = false;
};

}  // namespace minphp
