// Keys, certificates and signing requests
//
// Wherever a function takes one of these, a script may give the object, its PEM text, or "file://" and a path. The
// functions here turn any of those into a handle that has a count of its own, so it lasts whatever PHP code runs next.
// None of the three is changed once it has been made, which lets objects and the engine's cache share them.
#pragma once

#include <openssl/x509.h>

#include <memory>

#include "stdlib/php/openssl/library.h"

namespace minphp::openssl {

using Certificate = Handle<X509, X509_free>;
using Request = std::shared_ptr<X509_REQ>;

inline void free_certificates(STACK_OF(X509) * list) { sk_X509_pop_free(list, X509_free); }
using Certificates = Handle<STACK_OF(X509), free_certificates>;

enum class KeySide : std::uint8_t { Public, Private };

// The values of the OPENSSL_KEYTYPE_ constants.
enum class KeyType : std::uint8_t { Rsa, Dsa, Dh, Ec, X25519, Ed25519, X448, Ed448 };
// For each, its entry in the arrays of openssl_pkey_new() and openssl_pkey_get_details(). OpenSSL knows these names
// too.
inline constexpr std::array<const char*, 8> key_type_names{"rsa",    "dsa",     "dh",   "ec",
                                                           "x25519", "ed25519", "x448", "ed448"};

// One of a key's numbers: its name in those arrays, and OpenSSL's.
struct KeyNumber {
  std::string_view name;
  const char* parameter;
};
// For RSA, DSA and DH.
std::span<const KeyNumber> numbers_of(KeyType type);

// These three give false for null.
Value key_object(Vm& vm, KeyHandle key, KeySide side);
Value certificate_object(Vm& vm, Certificate certificate);
Value request_object(Vm& vm, Request request);

// Of an OpenSSLAsymmetricKey.
EVP_PKEY* key_in(Object& object);

// These give null if the value is no such thing. `argument` is its number, for an error about a path.
// A key may also be given as [$key, $passphrase], and a public one as a certificate.
KeyHandle key_from(Call& call, std::size_t argument, const Value& given, KeySide side,
                   std::optional<std::string_view> passphrase = std::nullopt);
Certificate certificate_from(Call& call, std::size_t argument, const Value& given);
Request request_from(Call& call, std::size_t argument, const Value& given);
// The same, with PHP's warning.
Certificate required_certificate(Call& call, std::size_t argument, const Value& given);
Request required_request(Call& call, std::size_t argument, const Value& given);
// One certificate, or an array of them.
Certificates certificates_from(Call& call, std::size_t argument, const Value& given);

String pem_of(Heap& heap, X509* certificate);

extern const Builtins object_builtins;

}  // namespace minphp::openssl
