// What zlib adds to streams.
#pragma once

#include "stdlib/io/filter.h"
#include "stdlib/io/wrapper.h"

namespace minphp::zlib {

// compress.zlib://
class GzipWrapper final : public Wrapper {
 public:
  constexpr GzipWrapper() : Wrapper("ZLIB") {}
  Ref<Stream> open(Call& call, Opening& opening) const override;
};

// zlib.deflate and zlib.inflate
Ref<Filter> make_zlib_filter(Call& call, std::string_view name, const Value& parameters);

}  // namespace minphp::zlib
