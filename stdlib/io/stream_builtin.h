// Lets a built-in take a `resource` parameter as a Stream&, which is then known to be open.
#pragma once

#include "stdlib/io/stream.h"
#include "vm/sdk/builtin.h"

namespace minphp::binding {

template <>
struct Parameter<Stream> {
  struct Checked {
    operator Stream&() const { return *stream; }
    Stream* stream;
  };

  static constexpr Takes takes{.types = type_mask::resource};
  static Checked read(const Call& call, std::size_t number, const Value& value) {
    return {stream_argument(call, number, value.as_resource())};
  }
};

template <>
inline constexpr bool is_fallible<Stream> = true;

}  // namespace minphp::binding
