// The built-in classes that the engine treats in a way of their own. A class's row says which one it is, and a subclass
// does not inherit that.
#pragma once

#include <cstdint>

namespace minphp {

enum class ClassRole : std::uint8_t {
  None,
  Closure,
  Generator,
  Expired,
  StdClass,
  DateTime,  // whose methods, unlike those of DateTimeImmutable, change the object
  CompileError,
  ParseError,
  ArgumentError,  // TypeError and ArgumentCountError

  // Interfaces with rules for the classes that implement them; see vm/loading/class_checks.cpp.
  Stringable,
  Traversable,
  Iterating,  // Iterator and IteratorAggregate
  Throwable,
  UnitEnum,
  BackedEnum,
  Serializable,
  ClosedInterface,  // only built-in classes may implement it
};

}  // namespace minphp
