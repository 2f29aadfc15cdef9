// Signed and encrypted messages
//
// PKCS #7 and its successor CMS have a family of functions each, which take the same steps: read a file, find the keys
// and certificates, and write a file, perhaps with mail headers at its start. Those steps are here.
#pragma once

#include <openssl/x509.h>

#include "stdlib/php/openssl/certificates.h"

namespace minphp::openssl {

using OptionalPath = std::optional<std::string_view>;

struct InputFile {
  InputFile(Call& call, std::size_t argument, std::string_view path);

  explicit operator bool() const { return reader != nullptr; }
  [[nodiscard]] BIO* get() const { return reader.get(); }
  void rewind() { reader = reader_of(contents); }

  String contents;
  Bio reader;  // null if the file cannot be read
};

// Each part is null if it, or one before it, is bad. The arguments are where both families have them.
struct Signer {
  Signer(Call& call, const Value& given_certificate, const Value& given_key, std::size_t chain_argument,
         OptionalPath chain_path);

  Certificates chain;  // also null if none is given
  KeyHandle key;
  Certificate certificate;
};

struct Recipient {
  // Without a key, the certificate's text must have it too.
  Recipient(Call& call, const Value& given_certificate, const Value& given_key);

  Certificate certificate;
  KeyHandle key;
};

// A writer that starts with these lines. Null on failure.
Bio writer_with_headers(Call& call, const Array* headers);
// Does nothing if there is no path. False, with a warning, if the file cannot be written.
bool save_verified(Call& call, std::size_t argument, OptionalPath path, std::string_view bytes);
// It frees the list, but not the certificates, which the message owns.
bool save_signers(Call& call, OptionalPath path, STACK_OF(X509) * signers);
// As PEM texts. A list of revocations takes the place of the certificate with its number, as in PHP.
Array list_contents(Call& call, const STACK_OF(X509) * certificates, const STACK_OF(X509_CRL) * revocations);

}  // namespace minphp::openssl
