// The extension "openssl". TLS for streams is the module "tls", which this one brings along.
#include "stdlib/php/openssl/objects.h"

namespace minphp {
namespace openssl {

extern const Builtins certificate_builtins;
extern const Builtins cipher_builtins;
extern const Builtins cms_builtins;
extern const Builtins digest_builtins;
extern const Builtins key_builtins;
extern const Builtins key_making_builtins;
extern const Builtins pkcs12_builtins;
extern const Builtins pkcs7_builtins;
extern const Builtins request_builtins;
extern const Builtins signature_builtins;

namespace {

Value error_string(Call& call) {
  const unsigned long code = take_error(call.vm());
  if (code == 0) return false;
  std::array<char, 256> text{};
  ERR_error_string_n(code, text.data(), text.size());
  return call.string(text.data());
}

constexpr auto functions = builtin_table(builtin<error_string>("openssl_error_string(): string|false"));

// The numbers of the digests and the ciphers are their places in the tables of chosen_digest() and chosen_cipher().
constexpr auto constants = builtin_table(
    constant("OPENSSL_VERSION_TEXT", OPENSSL_VERSION_TEXT), constant("OPENSSL_VERSION_NUMBER", OPENSSL_VERSION_NUMBER),
    constant("OPENSSL_TLSEXT_SERVER_NAME", 1), constant("OPENSSL_ALGO_SHA1", 1), constant("OPENSSL_ALGO_MD5", 2),
    constant("OPENSSL_ALGO_MD4", 3), constant("OPENSSL_ALGO_SHA224", 6), constant("OPENSSL_ALGO_SHA256", 7),
    constant("OPENSSL_ALGO_SHA384", 8), constant("OPENSSL_ALGO_SHA512", 9), constant("OPENSSL_ALGO_RMD160", 10),
    constant("OPENSSL_CIPHER_RC2_40", 0), constant("OPENSSL_CIPHER_RC2_128", 1), constant("OPENSSL_CIPHER_RC2_64", 2),
    constant("OPENSSL_CIPHER_DES", 3), constant("OPENSSL_CIPHER_3DES", 4), constant("OPENSSL_CIPHER_AES_128_CBC", 5),
    constant("OPENSSL_CIPHER_AES_192_CBC", 6), constant("OPENSSL_CIPHER_AES_256_CBC", 7),
    constant("OPENSSL_KEYTYPE_RSA", KeyType::Rsa), constant("OPENSSL_KEYTYPE_DSA", KeyType::Dsa),
    constant("OPENSSL_KEYTYPE_DH", KeyType::Dh), constant("OPENSSL_KEYTYPE_EC", KeyType::Ec),
    constant("OPENSSL_KEYTYPE_X25519", KeyType::X25519), constant("OPENSSL_KEYTYPE_ED25519", KeyType::Ed25519),
    constant("OPENSSL_KEYTYPE_X448", KeyType::X448), constant("OPENSSL_KEYTYPE_ED448", KeyType::Ed448),
    constant("OPENSSL_DEFAULT_STREAM_CIPHERS",
             "ECDHE-RSA-AES128-GCM-SHA256:ECDHE-ECDSA-AES128-GCM-SHA256:ECDHE-RSA-AES256-GCM-SHA384:ECDHE-ECDSA-AE"
             "S256-GCM-SHA384:DHE-RSA-AES128-GCM-SHA256:DHE-DSS-AES128-GCM-SHA256:kEDH+AESGCM:ECDHE-RSA-AES128-SHA"
             "256:ECDHE-ECDSA-AES128-SHA256:ECDHE-RSA-AES128-SHA:ECDHE-ECDSA-AES128-SHA:ECDHE-RSA-AES256-SHA384:EC"
             "DHE-ECDSA-AES256-SHA384:ECDHE-RSA-AES256-SHA:ECDHE-ECDSA-AES256-SHA:DHE-RSA-AES128-SHA256:DHE-RSA-AE"
             "S128-SHA:DHE-DSS-AES128-SHA256:DHE-RSA-AES256-SHA256:DHE-DSS-AES256-SHA:DHE-RSA-AES256-SHA:AES128-GC"
             "M-SHA256:AES256-GCM-SHA384:AES128:AES256:HIGH:!SSLv2:!aNULL:!eNULL:!EXPORT:!DES:!MD5:!RC4:!ADH"));

constexpr Builtins builtins{.functions = functions, .constants = constants};
constexpr std::array parts{&builtins,         &object_builtins,     &cipher_builtins,    &digest_builtins,
                           &key_builtins,     &key_making_builtins, &signature_builtins, &certificate_builtins,
                           &request_builtins, &pkcs12_builtins,     &pkcs7_builtins,     &cms_builtins};

}  // namespace
}  // namespace openssl

extern constexpr Module openssl_module{"openssl", openssl::parts};

}  // namespace minphp
