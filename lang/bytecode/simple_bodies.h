// Methods that do so little that a caller can do it for them, without a frame.
#pragma once

#include <cstdint>

namespace minphp {

struct FunctionCode;

enum class SimpleBody : std::uint8_t {
  None,
  ReturnsProperty,   // no parameters, and `return $this->name;`
  StoresParameters,  // `$this->name = $parameter;` for each parameter in turn, each with a name of its own
};

SimpleBody simple_body_of(const FunctionCode& code);

}  // namespace minphp
