// The arguments of a call from C++.
#pragma once

#include <initializer_list>
#include <span>
#include <vector>

#include "lang/values/value.h"

namespace minphp {

// An argument that is a reference is shared with a by-reference parameter.
class Arguments : public std::span<const Value> {
 public:
  Arguments() = default;
  Arguments(std::span<const Value> values) : span(values) {}
  Arguments(std::span<Value> values) : span(values) {}
  Arguments(const std::vector<Value>& values) : span(values) {}
  Arguments(std::initializer_list<Value> values) : span(values.begin(), values.size()) {}
};

}  // namespace minphp
