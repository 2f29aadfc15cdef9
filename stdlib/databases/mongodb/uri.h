// The arguments of MongoClient's constructor.
#pragma once

#include <mongoc/mongoc.h>

#include <memory>
#include <string>

#include "vm/sdk/builtin.h"

namespace minphp::mongodb {

struct FreeUri {
  void operator()(mongoc_uri_t* uri) const { mongoc_uri_destroy(uri); }
};
using Uri = std::unique_ptr<mongoc_uri_t, FreeUri>;

// Null, with an exception, if it is malformed or asks for what is not supported. The option `connect` is left out.
Uri parse_uri(Vm& vm, std::string_view text, const Array& options);
// Equal for two that may share their connections.
std::string identity_of(const mongoc_uri_t& uri);

}  // namespace minphp::mongodb
