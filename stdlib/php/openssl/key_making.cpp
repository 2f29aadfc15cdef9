// New keys: at random, or from their numbers.
#include <openssl/core_names.h>
#include <openssl/dh.h>
#include <openssl/dsa.h>
#include <openssl/ec.h>
#include <openssl/param_build.h>
#include <openssl/rsa.h>

#include <algorithm>
#include <vector>

#include "stdlib/php/openssl/config.h"
#include "stdlib/php/openssl/work_limits.h"
#include "stdlib/support/records.h"

namespace minphp::openssl {
namespace {

using Group = Handle<EC_GROUP, EC_GROUP_free>;
using Point = Handle<EC_POINT, EC_POINT_free>;
using Scratch = Handle<BN_CTX, BN_CTX_free>;

KeyContext context_for(const char* type) { return KeyContext(EVP_PKEY_CTX_new_from_name(nullptr, type, nullptr)); }

KeyHandle finish_generating(EVP_PKEY_CTX* context) {
  EVP_PKEY* key = nullptr;
  EVP_PKEY_generate(context, &key);
  return KeyHandle(key);
}

KeyHandle generate_from(const KeyHandle& parameters) {
  const KeyContext context(parameters ? EVP_PKEY_CTX_new_from_pkey(nullptr, parameters.get(), nullptr) : nullptr);
  return context && EVP_PKEY_keygen_init(context.get()) == 1 ? finish_generating(context.get()) : nullptr;
}

int set_size(EVP_PKEY_CTX* context, KeyType type, int bits, int curve) {
  if (type == KeyType::Rsa) return EVP_PKEY_CTX_set_rsa_keygen_bits(context, bits);
  if (type == KeyType::Dsa) return EVP_PKEY_CTX_set_dsa_paramgen_bits(context, bits);
  if (type == KeyType::Dh) return EVP_PKEY_CTX_set_dh_paramgen_prime_len(context, bits);
  return type == KeyType::Ec ? EVP_PKEY_CTX_set_group_name(context, OBJ_nid2sn(curve)) : 1;
}

KeyHandle generate(Vm& vm, KeyType type, int bits = 0, int curve = NID_undef) {
  const bool is_sm2 = type == KeyType::Ec && curve == NID_sm2;
  const KeyContext held = context_for(is_sm2 ? "SM2" : key_type_names[static_cast<std::size_t>(type)]);
  EVP_PKEY_CTX* const context = held.get();
  const bool has_parameters = type == KeyType::Dsa || type == KeyType::Dh;
  const auto start = has_parameters ? EVP_PKEY_paramgen_init : EVP_PKEY_keygen_init;
  if (context == nullptr || start(context) != 1 || set_size(context, type, bits, curve) <= 0) return nullptr;
  // A search for large primes can take minutes. OpenSSL asks about each candidate whether to go on.
  EVP_PKEY_CTX_set_app_data(context, &vm);
  EVP_PKEY_CTX_set_cb(context, [](EVP_PKEY_CTX* own) {
    return static_cast<Vm*>(EVP_PKEY_CTX_get_app_data(own))->limits.must_stop() ? 0 : 1;
  });
  KeyHandle found = finish_generating(context);
  if (!vm.limits.check()) return nullptr;
  return has_parameters ? generate_from(found) : std::move(found);
}

// A key from an array of its parts. Where the array has only parameters, a key is generated for them.
class Assembly {
 public:
  Assembly(Call& call, KeyType type, Array parts)
      : call_(call), type_(type), parts_(std::move(parts)), name_(key_type_names[static_cast<std::size_t>(type)]) {}

  Value make() {
    for (const auto [name, part] : parts_) {
      const Value& text = part.dereferenced();
      if (text.is_string() && text.as_string().size() > (most_key_bits / 8) + 1) {
        return refuse(call_, "The key is longer than ", most_key_bits, " bits");
      }
    }
    KeyHandle key = type_ == KeyType::Ec ? on_curve() : type_ < KeyType::Ec ? from_numbers() : from_bytes();
    return key_object(call_.vm(), std::move(key), side_);
  }

 private:
  // Empty if it is not given.
  [[nodiscard]] std::string_view text(std::string_view name) const {
    const Value* part = parts_->find_text(name);
    return part != nullptr && part->dereferenced().is_string() ? part->dereferenced().as_string().view() : "";
  }
  // Null if it is not given.
  BIGNUM* number(std::string_view name) {
    const std::string_view bytes = text(name);
    return bytes.empty() ? nullptr : numbers_.emplace_back(BN_bin2bn(bytes_of(bytes), size_of(bytes), nullptr)).get();
  }

  void add(const char* parameter, const BIGNUM* value) const {
    if (value != nullptr) OSSL_PARAM_BLD_push_BN(builder_.get(), parameter, value);
  }
  void add(const char* parameter, std::string_view bytes) const {
    if (!bytes.empty()) OSSL_PARAM_BLD_push_octet_string(builder_.get(), parameter, bytes.data(), bytes.size());
  }
  void add(const char* parameter, const EC_GROUP* group, const EC_POINT* point) {
    unsigned char* bytes = nullptr;
    const std::size_t size = EC_POINT_point2buf(group, point, POINT_CONVERSION_UNCOMPRESSED, &bytes, scratch_.get());
    add(parameter, text_of(blocks_.emplace_back(bytes).get(), size));
  }

  KeyHandle build(bool has_private, bool has_public) {
    const Handle<OSSL_PARAM, OSSL_PARAM_free> parameters(OSSL_PARAM_BLD_to_param(builder_.get()));
    const KeyContext context = context_for(name_);
    EVP_PKEY* key = nullptr;
    if (parameters && context && EVP_PKEY_fromdata_init(context.get()) == 1) {
      EVP_PKEY_fromdata(context.get(), &key, EVP_PKEY_KEYPAIR, parameters.get());
    }
    side_ = has_public && !has_private ? KeySide::Public : KeySide::Private;
    return has_private || has_public ? KeyHandle(key) : generate_from(KeyHandle(key));
  }

  KeyHandle from_numbers() {
    for (const KeyNumber& each : numbers_of(type_)) add(each.parameter, number(each.name));
    if (type_ == KeyType::Rsa) return text("n").empty() || text("d").empty() ? nullptr : build(true, true);
    if (text("p").empty() || text("g").empty() || (type_ == KeyType::Dsa && text("q").empty())) return nullptr;
    BIGNUM* const secret = number("priv_key");
    if (secret != nullptr && text("pub_key").empty()) {
      BIGNUM* const shown = numbers_.emplace_back(BN_new()).get();
      BN_set_flags(secret, BN_FLG_CONSTTIME);
      if (BN_mod_exp_mont(shown, number("g"), secret, number("p"), scratch_.get(), nullptr) != 1) return nullptr;
      add(OSSL_PKEY_PARAM_PUB_KEY, shown);
    }
    return build(secret != nullptr, !text("pub_key").empty());
  }

  KeyHandle from_bytes() {
    if (text("priv_key").empty() && text("pub_key").empty()) return generate(call_.vm(), type_);
    add(OSSL_PKEY_PARAM_PRIV_KEY, text("priv_key"));
    add(OSSL_PKEY_PARAM_PUB_KEY, text("pub_key"));
    return build(!text("priv_key").empty(), true);
  }

  Group named_curve() {
    const int curve = OBJ_sn2nid(std::string(text("curve_name")).c_str());
    Group group(curve != NID_undef ? EC_GROUP_new_by_curve_name(curve) : nullptr);
    if (!group) refuse(call_, "Unknown elliptic curve (short) name ", text("curve_name"));
    if (group) OSSL_PARAM_BLD_push_utf8_string(builder_.get(), OSSL_PKEY_PARAM_GROUP_NAME, OBJ_nid2sn(curve), 0);
    if (curve == NID_sm2) name_ = "SM2";
    return group;
  }

  Group explicit_curve() {
    const std::array<BIGNUM*, 4> given{number("p"), number("a"), number("b"), number("order")};
    const auto [p, a, b, order] = given;
    if (const auto missing = std::ranges::count(given, nullptr); missing > 0) {
      refuse(call_, "Missing params: curve_name", missing == std::ssize(given) ? "" : " or p, a, b, order");
      return nullptr;
    }
    const std::string_view encoded = text("generator");
    if (encoded.empty() && (text("g_x").empty() || text("g_y").empty())) {
      refuse(call_, "Missing params: generator or g_x and g_y");
      return nullptr;
    }
    Group group(BN_num_bits(p) <= OPENSSL_ECC_MAX_FIELD_BITS ? EC_GROUP_new_curve_GFp(p, a, b, scratch_.get())
                                                             : nullptr);
    if (!group) return nullptr;
    const Point base(EC_POINT_new(group.get()));
    const int is_point =
        encoded.empty()
            ? EC_POINT_set_affine_coordinates(group.get(), base.get(), number("g_x"), number("g_y"), nullptr)
            : EC_POINT_oct2point(group.get(), base.get(), bytes_of(encoded), encoded.size(), nullptr);
    if (is_point != 1 || EC_GROUP_set_generator(group.get(), base.get(), order, number("cofactor")) != 1)
      return nullptr;
    OSSL_PARAM_BLD_push_utf8_string(builder_.get(), OSSL_PKEY_PARAM_EC_FIELD_TYPE, SN_X9_62_prime_field, 0);
    add(OSSL_PKEY_PARAM_EC_P, p);
    add(OSSL_PKEY_PARAM_EC_A, a);
    add(OSSL_PKEY_PARAM_EC_B, b);
    add(OSSL_PKEY_PARAM_EC_ORDER, order);
    add(OSSL_PKEY_PARAM_EC_COFACTOR, number("cofactor"));
    add(OSSL_PKEY_PARAM_EC_SEED, text("seed"));
    add(OSSL_PKEY_PARAM_EC_GENERATOR, group.get(), base.get());
    return group;
  }

  KeyHandle on_curve() {
    const Group group = text("curve_name").empty() ? explicit_curve() : named_curve();
    if (!group) return nullptr;
    const BIGNUM* const secret = number("d");
    const bool has_point = !text("x").empty() && !text("y").empty();
    if (secret == nullptr && !has_point) return build(false, false);
    const Point point(EC_POINT_new(group.get()));
    const int is_point =
        secret != nullptr
            ? EC_POINT_mul(group.get(), point.get(), secret, nullptr, nullptr, scratch_.get())
            : EC_POINT_set_affine_coordinates(group.get(), point.get(), number("x"), number("y"), nullptr);
    if (is_point != 1) return nullptr;
    add(OSSL_PKEY_PARAM_PRIV_KEY, secret);
    add(OSSL_PKEY_PARAM_PUB_KEY, group.get(), point.get());
    return build(secret != nullptr, true);
  }

  Call& call_;
  KeyType type_;
  Array parts_;
  const char* name_;
  KeySide side_ = KeySide::Private;
  Scratch scratch_{BN_CTX_new()};
  Handle<OSSL_PARAM_BLD, OSSL_PARAM_BLD_free> builder_{OSSL_PARAM_BLD_new()};
  // The builder only points to these.
  std::vector<BigNumber> numbers_;
  std::vector<Block<unsigned char>> blocks_;
};

Value new_key(Call& call, const Array* options) {
  if (!call.vm().tick(Limits::budget_period)) return {};
  for (std::size_t type = 0; options != nullptr && type < key_type_names.size(); ++type) {
    const Value parts = saved_field(*options, key_type_names[type]);
    if (parts.is_array()) return Assembly(call, static_cast<KeyType>(type), parts.as_array()).make();
  }
  const std::optional<Config> config = Config::load(call, 1, options);
  return config ? key_object(call.vm(), generate_key(call, *config), KeySide::Private) : false;
}

bool can_generate(Call& call, const Config& config) {
  constexpr int fewest_bits = 384;
  if (config.key_type < 0 || config.key_type >= std::ssize(key_type_names)) {
    return refuse(call, "Unsupported private key type");
  }
  const auto type = static_cast<KeyType>(config.key_type);
  if (type == KeyType::Ec && config.curve == NID_undef) {
    return refuse(call, "Missing configuration value: \"curve_name\" not set");
  }
  if (type >= KeyType::Ec || (config.key_bits >= fewest_bits && config.key_bits <= most_key_bits)) return true;
  const bool is_short = config.key_bits < fewest_bits;
  return refuse(call, "Private key length must be at ", is_short ? "least " : "most ",
                is_short ? fewest_bits : most_key_bits, " bits, configured to ", config.key_bits);
}

constexpr auto functions =
    builtin_table(row<new_key>("openssl_pkey_new(?array $options = null): OpenSSLAsymmetricKey|false"));

}  // namespace

KeyHandle generate_key(Call& call, const Config& config) {
  if (call.failed() || !can_generate(call, config)) return nullptr;
  return generate(call.vm(), static_cast<KeyType>(config.key_type), static_cast<int>(config.key_bits), config.curve);
}

extern constexpr Builtins key_making_builtins{.functions = functions};

}  // namespace minphp::openssl
