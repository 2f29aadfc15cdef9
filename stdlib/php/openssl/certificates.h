// What other files need of certificates: their fields as arrays, and the authorities to check them against.
#pragma once

#include "stdlib/php/openssl/objects.h"

namespace minphp::openssl {

using Store = Handle<X509_STORE, X509_STORE_free>;

// As openssl_x509_parse().
Array describe_certificate(Call& call, X509* certificate, bool has_short_names);
// A field that comes more than once has a list.
Array describe_name(Call& call, const X509_NAME* name, bool has_short_names);

// A `$ca_info` argument lists files and folders. The system's stand in for a kind that it lacks. Null on failure.
Store trusted_store(Call& call, std::size_t argument, const Array& places);
// Null, with a warning, if the file has none.
Certificates certificates_in_file(Call& call, std::size_t argument, std::string_view path);

}  // namespace minphp::openssl
