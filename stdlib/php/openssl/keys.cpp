// Reading, writing and describing keys, and the secrets that two of them share.
#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/pem.h>

#include <vector>

#include "stdlib/php/openssl/config.h"
#include "stdlib/support/arguments.h"

namespace minphp::openssl {
namespace {

Value public_key(Call& call, const Value& given) {
  return key_object(call.vm(), key_from(call, 1, given, KeySide::Public), KeySide::Public);
}

Value private_key(Call& call, const Value& given, std::optional<std::string_view> passphrase) {
  return key_object(call.vm(), key_from(call, 1, given, KeySide::Private, passphrase), KeySide::Private);
}

void free_key(Call& /*call*/, Object& /*key*/) {}

template <typename Target>
bool export_key(Call& call, const Value& given, Target target, std::optional<std::string_view> passphrase,
                const Array* options) {
  const KeyHandle key = key_from(call, 1, given, KeySide::Private, passphrase);
  if (!key) return refuse(call, "Cannot get key from parameter 1");
  std::optional<Config> config = Config::load(call, 4, options);
  if (!config) return false;
  Cipher cipher;
  if (passphrase && config->encrypts_key) {
    cipher = config->key_cipher ? std::move(config->key_cipher) : cipher_named(call.vm(), "des-ede3-cbc");
    if (!cipher) return false;
  }
  const Bio writer = new_writer();
  const std::string_view phrase = passphrase.value_or("");
  return PEM_write_bio_PrivateKey(writer.get(), key.get(), cipher.get(), bytes_of(phrase), size_of(phrase), nullptr,
                                  nullptr) == 1 &&
         deliver(call, writer, target);
}

void add_number(const Array& parts, EVP_PKEY* key, const KeyNumber& wanted) {
  BIGNUM* found = nullptr;
  if (EVP_PKEY_get_bn_param(key, wanted.parameter, &found) != 1) return;
  const BigNumber number(found);
  std::vector<unsigned char> bytes(static_cast<std::size_t>(BN_num_bytes(found)));
  BN_bn2bin(found, bytes.data());
  parts->set_text(wanted.name, String(parts->heap(), text_of(bytes.data(), bytes.size())));
}

Array parts_of(Call& call, EVP_PKEY* key, KeyType type) {
  Array parts = Array::hash(call.heap());
  std::array<unsigned char, 128> bytes{};
  std::size_t size = 0;
  if (type < KeyType::Ec) {
    for (const KeyNumber& number : numbers_of(type)) {
      if (type != KeyType::Dh || number.name != "q") add_number(parts, key, number);
    }
  } else if (type == KeyType::Ec) {
    std::array<char, 64> name{};
    if (EVP_PKEY_get_group_name(key, name.data(), name.size(), &size) == 1) {
      parts->set_text("curve_name", call.string(name.data()));
      if (const ObjectId id{OBJ_txt2obj(name.data(), 0)})
        parts->set_text("curve_oid", call.string(numbers_in(id.get())));
    }
    add_number(parts, key, {"x", OSSL_PKEY_PARAM_EC_PUB_X});
    add_number(parts, key, {"y", OSSL_PKEY_PARAM_EC_PUB_Y});
    add_number(parts, key, {"d", OSSL_PKEY_PARAM_PRIV_KEY});
  } else {
    for (const KeyNumber& part : numbers_of(KeyType::Dh).last(2)) {
      if (EVP_PKEY_get_octet_string_param(key, part.parameter, bytes.data(), bytes.size(), &size) != 1) continue;
      parts->set_text(part.name, call.string(text_of(bytes.data(), size)));
    }
  }
  return parts;
}

Value key_details(Call& call, Object& object) {
  EVP_PKEY* const key = key_in(object);
  const Bio writer = new_writer();
  if (PEM_write_bio_PUBKEY(writer.get(), key) != 1) return false;
  const Array details = Array::hash(call.heap());
  details->set_text("bits", EVP_PKEY_get_bits(key));
  details->set_text("key", call.string(written_to(writer)));
  int type = static_cast<int>(key_type_names.size()) - 1;
  while (type >= 0 && EVP_PKEY_is_a(key, key_type_names[static_cast<std::size_t>(type)]) != 1) --type;
  if (EVP_PKEY_is_a(key, "SM2") == 1) type = static_cast<int>(KeyType::Ec);
  if (type >= 0) {
    ERR_set_mark();
    details->set_text(key_type_names[static_cast<std::size_t>(type)], parts_of(call, key, static_cast<KeyType>(type)));
    ERR_pop_to_mark();
  }
  details->set_text("type", type);
  return details;
}

// All of it, if `size` is 0.
Value shared_secret(Call& call, EVP_PKEY* own, EVP_PKEY* peer, std::size_t size) {
  const KeyContext context(EVP_PKEY_CTX_new_from_pkey(nullptr, own, nullptr));
  std::size_t whole = 0;
  if (!context || EVP_PKEY_derive_init(context.get()) != 1 || EVP_PKEY_derive_set_peer(context.get(), peer) != 1 ||
      EVP_PKEY_derive(context.get(), nullptr, &whole) != 1) {
    return false;
  }
  size = size == 0 ? whole : std::min(size, whole);
  const String secret = String::uninitialized(call.heap(), size);
  return secret && EVP_PKEY_derive(context.get(), space_in(secret), &size) == 1 ? Value(cut_to(secret, size)) : false;
}

Result<Value> derive(Call& call, const Value& given_peer, const Value& given_own, std::int64_t length) {
  if (call.argument_count() > 2) {
    call.deprecated("the $key_length parameter is deprecated as it is either ignored or truncates the key");
  }
  if (length < 0) return call.value_error(3, "must be greater than or equal to 0");
  const KeyHandle own = key_from(call, 2, given_own, KeySide::Private);
  const KeyHandle peer = own ? key_from(call, 1, given_peer, KeySide::Public) : nullptr;
  return peer ? shared_secret(call, own.get(), peer.get(), static_cast<std::size_t>(length)) : false;
}

Value compute_dh_key(Call& call, std::string_view peer_number, Object& object) {
  EVP_PKEY* const own = key_in(object);
  const int size = EVP_PKEY_get_size(own);
  if (EVP_PKEY_is_a(own, "dh") != 1 || !call.vm().tick(Limits::budget_period)) return false;
  // OpenSSL takes the number only at the size of the prime.
  const BigNumber number(BN_bin2bn(bytes_of(peer_number), size_of(peer_number), nullptr));
  std::vector<unsigned char> padded(static_cast<std::size_t>(std::max(size, 0)));
  const KeyHandle peer(EVP_PKEY_new());
  const bool is_key = BN_bn2binpad(number.get(), padded.data(), size) > 0 &&
                      EVP_PKEY_copy_parameters(peer.get(), own) == 1 &&
                      EVP_PKEY_set1_encoded_public_key(peer.get(), padded.data(), padded.size()) == 1;
  return is_key ? shared_secret(call, own, peer.get(), 0) : false;
}

Value curve_names(Call& call) {
  std::vector<EC_builtin_curve> curves(EC_get_builtin_curves(nullptr, 0));
  EC_get_builtin_curves(curves.data(), curves.size());
  Array names(call.heap());
  for (const EC_builtin_curve& curve : curves) names->append(call.string(OBJ_nid2sn(curve.nid)));
  return names;
}

#define MINPHP_GET_PRIVATE                                                                         \
  "($private_key, ?string $passphrase = null): OpenSSLAsymmetricKey|false sensitive $private_key " \
  "sensitive $passphrase"
#define MINPHP_FREE \
  "(OpenSSLAsymmetricKey $key): void deprecated since 8.0, as OpenSSLAsymmetricKey objects are freed automatically"
constexpr auto functions = builtin_table(
    row<public_key>("openssl_pkey_get_public($public_key): OpenSSLAsymmetricKey|false"),
    row<public_key>("openssl_get_publickey($public_key): OpenSSLAsymmetricKey|false"),
    row<private_key>("openssl_pkey_get_private" MINPHP_GET_PRIVATE),
    row<private_key>("openssl_get_privatekey" MINPHP_GET_PRIVATE), builtin<free_key>("openssl_pkey_free" MINPHP_FREE),
    builtin<free_key>("openssl_free_key" MINPHP_FREE),
    row<export_key<Reference&>>("openssl_pkey_export($key, &$output, ?string $passphrase = null, "
                                "?array $options = null): bool sensitive $key sensitive $passphrase"),
    row<export_key<std::string_view>>(
        "openssl_pkey_export_to_file($key, string $output_filename, ?string $passphrase = null, "
        "?array $options = null): bool sensitive $key sensitive $passphrase"),
    row<key_details>("openssl_pkey_get_details(OpenSSLAsymmetricKey $key): array|false"),
    row<derive>("openssl_pkey_derive($public_key, $private_key, int $key_length = 0): string|false "
                "sensitive $private_key"),
    row<compute_dh_key>("openssl_dh_compute_key(string $public_key, OpenSSLAsymmetricKey $private_key): string|false "
                        "sensitive $private_key"),
    builtin<curve_names>("openssl_get_curve_names(): array|false"));
#undef MINPHP_GET_PRIVATE
#undef MINPHP_FREE

}  // namespace

extern constexpr Builtins key_builtins{.functions = functions};

}  // namespace minphp::openssl
