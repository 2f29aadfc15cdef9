// What the compiler and Reflection both check of an attribute.
#pragma once

#include <cstdint>
#include <string>

namespace minphp {

// What an attribute stands on. The values are those of Attribute::TARGET_CLASS and its like.
enum class AttributeTarget : std::uint8_t {
  Class = 1,
  Function = 2,
  Method = 4,
  Property = 8,
  ClassConstant = 16,
  Parameter = 32,
  Constant = 64,
};

// "class, function" for a mask of targets.
std::string attribute_target_names(std::int64_t targets);

}  // namespace minphp
