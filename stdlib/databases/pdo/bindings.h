// The values and variables that a script has tied to a statement's parameters or columns.
#pragma once

#include "stdlib/databases/pdo/constants.h"
#include "vm/sdk/builtin.h"

namespace minphp::pdo {

struct Binding {
  static constexpr std::int64_t no_position = -1;

  [[nodiscard]] std::int64_t plain_type() const { return parameter_type::without_flags(type); }
  [[nodiscard]] const Value& current() const { return value.dereferenced(); }

  // As in PHP, a bound variable is left with the converted value. The string is null on failure.
  String convert_to_string(Vm& vm);
  std::int64_t convert_to_int(Vm& vm);
  void replace(Value converted);
  // A stream is read to its end. Null on failure, and for a resource that is no stream.
  String large_object(Call& call);

  String name;  // may be null; a parameter's starts with a colon
  std::int64_t position = no_position;
  std::int64_t type = parameter_type::string;
  Value value;  // a reference, for a variable
};

// In the order of binding, by name or else by position.
class Bindings {
 public:
  explicit Bindings(Heap& heap) : heap_(heap), list_(heap) {}

  [[nodiscard]] std::size_t size() const { return list_.size(); }
  [[nodiscard]] bool empty() const { return list_.empty(); }
  Binding& operator[](std::size_t index) { return list_[index]; }
  auto begin() { return list_.begin(); }
  auto end() { return list_.end(); }

  Binding* find(Key key);
  void put(Binding binding);
  void clear();
  void trace(Tracer& tracer) const;

 private:
  static Key key_of(const Binding& binding);

  Heap& heap_;
  HeapVector<Binding> list_;
  Array indices_;  // by key; empty for as long as each binding's key is its index
};

}  // namespace minphp::pdo
