// What one key does to a message: signatures, RSA's own encryption, and signed public keys with a challenge (SPKAC).
#include <openssl/pem.h>
#include <openssl/rsa.h>

#include "stdlib/php/openssl/objects.h"
#include "stdlib/support/string_building.h"

namespace minphp::openssl {
namespace {

// The digest stays null for the algorithm 0, which leaves the choice to the key.
bool choose_digest(Call& call, const Value& algorithm, Digest& digest) {
  digest = chosen_digest(call.vm(), algorithm);
  return digest || (algorithm.is_int() && algorithm.as_int() == 0) || refuse(call, "Unknown digest algorithm");
}

// Null on failure.
DigestContext start_signing(Call& call, decltype(&EVP_DigestSignInit) start, EVP_PKEY* key, const EVP_MD* digest,
                            std::int64_t padding) {
  DigestContext context(EVP_MD_CTX_new());
  EVP_PKEY_CTX* settings = nullptr;
  if (start(context.get(), &settings, digest, nullptr, key) != 1) return nullptr;
  if (padding == 0) return context;
  const bool is_rsa = EVP_PKEY_is_a(key, "rsa") == 1;
  if (!is_rsa || (padding != RSA_PKCS1_PADDING && padding != RSA_PKCS1_PSS_PADDING)) {
    refuse(call, is_rsa ? "Unknown padding type" : "Padding parameter is only supported for RSA keys");
    return nullptr;
  }
  const bool is_set =
      EVP_PKEY_CTX_set_rsa_padding(settings, static_cast<int>(padding)) > 0 &&
      (padding == RSA_PKCS1_PADDING || EVP_PKEY_CTX_set_rsa_pss_saltlen(settings, RSA_PSS_SALTLEN_DIGEST) > 0);
  return is_set ? std::move(context) : nullptr;
}

bool sign(Call& call, std::string_view data, Reference& output, const Value& given, const Value& algorithm,
          std::int64_t padding) {
  const KeyHandle key = key_from(call, 3, given, KeySide::Private);
  if (!key) return refuse(call, "Supplied key param cannot be coerced into a private key");
  Digest digest;
  if (!choose_digest(call, algorithm, digest)) return false;
  const DigestContext context = start_signing(call, EVP_DigestSignInit, key.get(), digest.get(), padding);
  auto size = static_cast<std::size_t>(EVP_PKEY_get_size(key.get()));
  const String signature = context ? String::uninitialized(call.heap(), size) : String();
  return signature && EVP_DigestSign(context.get(), space_in(signature), &size, bytes_of(data), data.size()) == 1 &&
         assign(call.vm(), output, cut_to(signature, size));
}

Value verify(Call& call, std::string_view data, std::string_view signature, const Value& given, const Value& algorithm,
             std::int64_t padding) {
  Digest digest;
  if (!choose_digest(call, algorithm, digest)) return false;
  const KeyHandle key = key_from(call, 3, given, KeySide::Public);
  if (!key) return refuse(call, "Supplied key param cannot be coerced into a public key");
  const DigestContext context = start_signing(call, EVP_DigestVerifyInit, key.get(), digest.get(), padding);
  if (!context) return -1;
  return std::max(EVP_DigestVerify(context.get(), bytes_of(signature), signature.size(), bytes_of(data), data.size()),
                  -1);
}

// One of the four ways to use RSA on a single block.
struct BlockOperation {
  KeySide side;
  decltype(&EVP_PKEY_encrypt_init) start;
  decltype(&EVP_PKEY_encrypt) run;
  std::string_view complaint;
};
constexpr BlockOperation private_encryption{KeySide::Private, EVP_PKEY_sign_init, EVP_PKEY_sign,
                                            "key param is not a valid private key"};
constexpr BlockOperation private_decryption{KeySide::Private, EVP_PKEY_decrypt_init, EVP_PKEY_decrypt,
                                            "key parameter is not a valid private key"};
constexpr BlockOperation public_encryption{KeySide::Public, EVP_PKEY_encrypt_init, EVP_PKEY_encrypt,
                                           "key parameter is not a valid public key"};
constexpr BlockOperation public_decryption{KeySide::Public, EVP_PKEY_verify_recover_init, EVP_PKEY_verify_recover,
                                           "key parameter is not a valid public key"};

template <const BlockOperation& operation>
bool transform_block(Call& call, std::string_view data, Reference& output, const Value& given, std::int64_t padding,
                     std::optional<std::string_view> digest_name) {
  const KeyHandle key = key_from(call, 3, given, operation.side);
  if (!key) return refuse(call, operation.complaint);
  const KeyContext context(EVP_PKEY_CTX_new_from_pkey(nullptr, key.get(), nullptr));
  if (!context || operation.start(context.get()) != 1 ||
      EVP_PKEY_CTX_set_rsa_padding(context.get(), static_cast<int>(padding)) <= 0) {
    return false;
  }
  if (digest_name && padding == RSA_PKCS1_OAEP_PADDING) {
    const Digest digest = digest_named(call.vm(), *digest_name);
    if (!digest) return refuse(call, "Unknown digest algorithm: ", *digest_name);
    if (EVP_PKEY_CTX_set_rsa_oaep_md(context.get(), digest.get()) <= 0) return false;
  }
  std::size_t size = 0;
  if (operation.run(context.get(), nullptr, &size, bytes_of(data), data.size()) != 1) return false;
  const String result = String::uninitialized(call.heap(), size);
  return result && operation.run(context.get(), space_in(result), &size, bytes_of(data), data.size()) == 1 &&
         assign(call.vm(), output, cut_to(result, size));
}

template <const BlockOperation& operation>
bool transform_plain_block(Call& call, std::string_view data, Reference& output, const Value& given,
                           std::int64_t padding) {
  return transform_block<operation>(call, data, output, given, padding, std::nullopt);
}

using Spki = Handle<NETSCAPE_SPKI, NETSCAPE_SPKI_free>;

Value new_spki(Call& call, Object& object, std::string_view challenge, std::int64_t algorithm) {
  const Digest digest = chosen_digest(call.vm(), algorithm);
  if (!digest) return refuse(call, "Unknown digest algorithm");
  if (!may_parse(call.vm(), challenge) || !call.vm().tick(Limits::budget_period)) return {};
  const Spki spki(NETSCAPE_SPKI_new());
  if (!spki || ASN1_STRING_set(spki->spkac->challenge, challenge.data(), size_of(challenge)) != 1) {
    return refuse(call, "Unable to set challenge data");
  }
  if (NETSCAPE_SPKI_set_pubkey(spki.get(), key_in(object)) != 1) return refuse(call, "Unable to embed public key");
  if (NETSCAPE_SPKI_sign(spki.get(), key_in(object), digest.get()) <= 0) {
    return refuse(call, "Unable to sign with specified digest algorithm");
  }
  const Block<char> text(NETSCAPE_SPKI_b64_encode(spki.get()));
  return text ? Value(call.string(concat("SPKAC=", text.get()))) : refuse(call, "Unable to encode SPKAC");
}

Spki decode_spki(Call& call, std::string_view given, std::string_view complaint) {
  if (!may_parse(call.vm(), given)) return nullptr;
  std::string text(until_nul(given));
  std::erase_if(text, [](char byte) { return byte == '\r' || byte == '\n'; });
  Spki spki(text.empty() ? nullptr : NETSCAPE_SPKI_b64_decode(text.c_str(), size_of(text)));
  if (!spki) refuse(call, text.empty() ? "Invalid SPKAC" : complaint);
  return spki;
}

template <bool verifies>
Value use_spki_key(Call& call, std::string_view text) {
  const Spki spki = decode_spki(call, text, "Unable to decode supplied SPKAC");
  if (!spki) return false;
  const KeyHandle key(NETSCAPE_SPKI_get_pubkey(spki.get()));
  if (!key) return refuse(call, "Unable to acquire signed public key");
  if (verifies) return NETSCAPE_SPKI_verify(spki.get(), key.get()) > 0;
  const Bio writer = new_writer();
  return PEM_write_bio_PUBKEY(writer.get(), key.get()) == 1 ? Value(call.string(written_to(writer))) : false;
}

Value spki_challenge(Call& call, std::string_view text) {
  const Spki spki = decode_spki(call, text, "Unable to decode SPKAC");
  return spki ? Value(call.string(until_nul(text_of(spki->spkac->challenge)))) : false;
}

constexpr auto functions = builtin_table(
    row<sign>("openssl_sign(string $data, &$signature, $private_key, string|int $algorithm = OPENSSL_ALGO_SHA1, "
              "int $padding = 0): bool sensitive $private_key"),
    row<verify>("openssl_verify(string $data, string $signature, $public_key, "
                "string|int $algorithm = OPENSSL_ALGO_SHA1, int $padding = 0): int|false"),
    row<transform_plain_block<private_encryption>>(
        "openssl_private_encrypt(string $data, &$encrypted_data, $private_key, int $padding = OPENSSL_PKCS1_PADDING): "
        "bool sensitive $data sensitive $private_key"),
    row<transform_block<private_decryption>>(
        "openssl_private_decrypt(string $data, &$decrypted_data, $private_key, int $padding = OPENSSL_PKCS1_PADDING, "
        "?string $digest_algo = null): bool sensitive $decrypted_data sensitive $private_key"),
    row<transform_block<public_encryption>>(
        "openssl_public_encrypt(string $data, &$encrypted_data, $public_key, int $padding = OPENSSL_PKCS1_PADDING, "
        "?string $digest_algo = null): bool sensitive $data"),
    row<transform_plain_block<public_decryption>>(
        "openssl_public_decrypt(string $data, &$decrypted_data, $public_key, int $padding = OPENSSL_PKCS1_PADDING): "
        "bool sensitive $decrypted_data"),
    row<new_spki>("openssl_spki_new(OpenSSLAsymmetricKey $private_key, string $challenge, "
                  "int $digest_algo = OPENSSL_ALGO_MD5): string|false sensitive $private_key"),
    row<use_spki_key<true>>("openssl_spki_verify(string $spki): bool"),
    row<use_spki_key<false>>("openssl_spki_export(string $spki): string|false"),
    row<spki_challenge>("openssl_spki_export_challenge(string $spki): string|false"));

constexpr auto constants =
    builtin_table(constant("OPENSSL_PKCS1_PADDING", RSA_PKCS1_PADDING), constant("OPENSSL_NO_PADDING", RSA_NO_PADDING),
                  constant("OPENSSL_PKCS1_OAEP_PADDING", RSA_PKCS1_OAEP_PADDING),
                  constant("OPENSSL_PKCS1_PSS_PADDING", RSA_PKCS1_PSS_PADDING));

}  // namespace

extern constexpr Builtins signature_builtins{.functions = functions, .constants = constants};

}  // namespace minphp::openssl
