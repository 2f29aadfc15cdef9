// A resource that may have work left when its last owner goes, such as a stream that must flush its filters.
#pragma once

#include <cstdint>

#include "lang/values/managed.h"

namespace minphp {

class FinalizedResource : public Resource {
 public:
  // A flag. While it is set, losing the last owner clears it and calls finalize(), with the resource still whole.
  static constexpr std::uint8_t awaits_finalizing = 2;

  // It may give the resource a new owner.
  virtual void finalize() = 0;
};

}  // namespace minphp
