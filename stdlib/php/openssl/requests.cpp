// Signing requests, and the certificates that are made from them.
#include <openssl/pem.h>

#include "stdlib/php/openssl/certificates.h"
#include "stdlib/php/openssl/config.h"

namespace minphp::openssl {
namespace {

constexpr std::string_view mask_advice =
    " (failed; check error queue and value of string_mask OpenSSL option if illegal characters are reported)";

struct Extensions {
  Extensions() = default;
  Extensions(const Extensions&) = delete;
  Extensions& operator=(const Extensions&) = delete;
  ~Extensions() { sk_X509_EXTENSION_pop_free(list, X509_EXTENSION_free); }

  STACK_OF(X509_EXTENSION) * list = nullptr;
};

// Fills in a request's subject and attributes: first what the script gives, and then the file's defaults.
class RequestFields {
 public:
  RequestFields(Call& call, const Config& config, X509_REQ* request)
      : call_(call), config_(config), request_(request), subject_(X509_REQ_get_subject_name(request)) {}

  bool add_subject(const Array& fields) {
    const char* const section_name = config_.entry("distinguished_name");
    STACK_OF(CONF_VALUE)* const defaults = section_name != nullptr ? config_.section(section_name) : nullptr;
    if (defaults == nullptr || !add_given(fields, false)) return false;
    for (int index = 0; index < sk_CONF_VALUE_num(defaults); ++index) {
      const CONF_VALUE* const entry = sk_CONF_VALUE_value(defaults, index);
      const std::string_view name = defaulted_field(entry->name);
      if (name.empty()) continue;
      const ObjectId id = object_id(call_.vm(), name);
      if (id && X509_NAME_get_index_by_OBJ(subject_, id.get(), -1) >= 0) continue;
      if (!add(id, entry->value, false))
        return refuse(call_, "add_entry_by_txt ", name, " -> ", entry->value, " (failed)");
    }
    return true;
  }

  bool add_attributes(const Array& fields) {
    if (!add_given(fields, true)) return false;
    const char* const section_name = config_.entry("attributes");
    STACK_OF(CONF_VALUE)* const defaults = section_name != nullptr ? config_.section(section_name) : nullptr;
    for (int index = 0; index < sk_CONF_VALUE_num(defaults); ++index) {
      const CONF_VALUE* const entry = sk_CONF_VALUE_value(defaults, index);
      const ObjectId id = object_id(call_.vm(), entry->name);
      if ((id && X509_REQ_get_attr_by_OBJ(request_, id.get(), -1) >= 0) || add(id, entry->value, true)) continue;
      return refuse(call_, "add1_attr_by_txt ", entry->name, " -> ", entry->value, mask_advice);
    }
    return true;
  }

 private:
  // "0.organizationName_default" gives "organizationName". Empty for an entry that is no default.
  static std::string_view defaulted_field(std::string_view name) {
    constexpr std::string_view ending = "_default";
    if (!name.ends_with(ending)) return {};
    name.remove_suffix(ending.size());
    name.remove_prefix(name.find_first_of(":,.") + 1);
    return name.substr(name.starts_with('+') ? 1 : 0);
  }

  bool add(const ObjectId& id, std::string_view text, bool is_attribute) const {
    const auto value = id && may_parse(call_.vm(), text) ? config_.field_value(id.get(), text) : nullptr;
    if (!value) return false;
    const int type = ASN1_STRING_type(value.get());
    const std::string_view bytes = text_of(value.get());
    return (is_attribute
                ? X509_REQ_add1_attr_by_OBJ(request_, id.get(), type, bytes_of(bytes), size_of(bytes))
                : X509_NAME_add_entry_by_OBJ(subject_, id.get(), type, bytes_of(bytes), size_of(bytes), -1, 0)) == 1;
  }

  bool add_given(const Array& fields, bool are_attributes) {
    for (const auto [key, field] : fields) {
      if (!key.is_string()) continue;
      const std::string_view name = key.as_string()->view();
      const ObjectId id = object_id(call_.vm(), name);
      if (!id) {
        refuse(call_, are_attributes ? "attributes: attribute name " : "dn: ", name,
               are_attributes ? " is not recognized" : " is not a recognized name");
        continue;
      }
      const Value given = field.dereferenced();
      const Array values =
          given.is_array() && !are_attributes ? given.as_array() : Array::list(call_.heap(), {&given, 1});
      for (const auto [position, value] : values) {
        const String text = to_string(call_.vm(), value);
        if (!call_.failed() && (total_ += text.size() + 1) > most_bytes)
          return refuse(call_, "The fields are too long");
        if (!call_.failed() && add(id, until_nul(text), are_attributes)) continue;
        if (call_.failed()) return false;
        return refuse(call_, are_attributes ? "attributes: add_attr_by_NID " : "dn: add_entry_by_NID ",
                      OBJ_obj2nid(id.get()), " -> ", text, are_attributes ? " (failed)" : mask_advice);
      }
    }
    return !call_.failed();
  }

  // OpenSSL reads no longer name.
  static constexpr std::size_t most_bytes = 1 << 20;

  Call& call_;
  const Config& config_;
  X509_REQ* request_;
  X509_NAME* subject_;
  std::size_t total_ = 0;
};

Value new_request(Call& call, const Array& subject, Reference& given_key, const Array* options,
                  const Array* attributes) {
  const std::optional<Config> config = Config::load(call, 3, options);
  if (!config) return false;
  KeyHandle key = key_from(call, 2, given_key.value, KeySide::Private);
  const bool makes_key = !key;
  if (makes_key) key = generate_key(call, *config);
  if (!key) return refuse(call, "Unable to generate a private key");
  const Request request(X509_REQ_new(), X509_REQ_free);
  RequestFields fields(call, *config, request.get());
  if (!fields.add_subject(subject) || (attributes != nullptr && !fields.add_attributes(*attributes)) ||
      X509_REQ_set_pubkey(request.get(), key.get()) != 1) {
    return false;
  }
  X509V3_CTX context{};
  X509V3_set_ctx(&context, nullptr, nullptr, request.get(), nullptr, 0);
  Extensions extensions;
  if (!config->add_extensions(call.vm(), context, config->request_extensions, &extensions.list) ||
      (extensions.list != nullptr && X509_REQ_add_extensions(request.get(), extensions.list) != 1)) {
    return refuse(call, "Error loading extension section ", config->request_extensions);
  }
  if (X509_REQ_sign(request.get(), key.get(), config->digest_for(key.get())) <= 0) {
    return refuse(call, "Error signing request");
  }
  Value result = request_object(call.vm(), request);
  if (makes_key) assign(call.vm(), given_key, key_object(call.vm(), std::move(key), KeySide::Private));
  return result;
}

// A copy that has nothing of a private key, which a request that was just made still holds.
KeyHandle public_key_of(X509_REQ* request) {
  unsigned char* bytes = nullptr;
  const int size = i2d_X509_PUBKEY(X509_REQ_get_X509_PUBKEY(request), &bytes);
  const Block<unsigned char> held(bytes);
  const unsigned char* start = bytes;
  return KeyHandle(size > 0 ? d2i_PUBKEY(nullptr, &start, size) : nullptr);
}

bool set_serial(Call& call, X509* certificate, std::int64_t number, std::optional<std::string_view> digits) {
  constexpr std::size_t most_digits = 200;
  if (!digits) return ASN1_INTEGER_set_int64(X509_get_serialNumber(certificate), number) == 1;
  if (digits->size() > most_digits) return refuse(call, "Error parsing serial number because it is too long");
  BIGNUM* parsed = nullptr;
  const bool is_number = BN_hex2bn(&parsed, std::string(*digits).c_str()) == size_of(*digits) && parsed != nullptr &&
                         digits->size() % 2 == 0;
  const BigNumber held(parsed);
  return (is_number && BN_to_ASN1_INTEGER(parsed, X509_get_serialNumber(certificate)) != nullptr) ||
         refuse(call, "Error parsing serial number");
}

bool add_extensions(Call& call, const Config& config, X509* certificate, X509* issuer, EVP_PKEY* issuer_key) {
  X509V3_CTX context{};
  X509V3_set_ctx(&context, issuer, certificate, nullptr, nullptr, 0);
  if (issuer == certificate) X509V3_set_issuer_pkey(&context, issuer_key);
  Extensions extensions;
  if (!config.add_extensions(call.vm(), context, config.certificate_extensions, &extensions.list)) return false;
  for (int index = 0; index < sk_X509_EXTENSION_num(extensions.list); ++index) {
    if (X509_add_ext(certificate, sk_X509_EXTENSION_value(extensions.list, index), -1) != 1) return false;
  }
  return true;
}

Value sign_request(Call& call, const Value& given, const Value& given_issuer, const Value& given_key, std::int64_t days,
                   const Array* options, std::int64_t serial, std::optional<std::string_view> serial_digits) {
  constexpr std::int64_t day = 86400;
  const Request request = required_request(call, 1, given);
  const Certificate authority =
      request && given_issuer.is_set() ? required_certificate(call, 2, given_issuer) : nullptr;
  if (!request || (given_issuer.is_set() && !authority)) return false;
  const KeyHandle key = key_from(call, 3, given_key, KeySide::Private);
  if (!key) return refuse(call, "Cannot get private key from parameter 3");
  if (authority && X509_check_private_key(authority.get(), key.get()) != 1) {
    return refuse(call, "Private key does not correspond to signing cert");
  }
  if (days < 0 || days > INT64_MAX / day) return refuse(call, "Days must be between 0 and ", INT64_MAX / day);
  const std::optional<Config> config = Config::load(call, 5, options);
  if (!config) return false;
  const KeyHandle subject_key = public_key_of(request.get());
  if (!subject_key) return refuse(call, "Error unpacking public key");
  if (const int outcome = X509_REQ_verify(request.get(), subject_key.get()); outcome <= 0) {
    return refuse(call,
                  outcome < 0 ? "Signature verification problems" : "Signature did not match the certificate request");
  }
  Certificate made(X509_new());
  X509* const issuer = authority ? authority.get() : made.get();
  const auto span = static_cast<int>(std::min<std::int64_t>(days, INT_MAX / 2));
  const bool is_filled = X509_set_version(made.get(), X509_VERSION_3) == 1 &&
                         set_serial(call, made.get(), serial, serial_digits) &&
                         X509_set_subject_name(made.get(), X509_REQ_get_subject_name(request.get())) == 1 &&
                         X509_set_issuer_name(made.get(), X509_get_subject_name(issuer)) == 1 &&
                         X509_gmtime_adj(X509_getm_notBefore(made.get()), 0) != nullptr &&
                         X509_time_adj_ex(X509_getm_notAfter(made.get()), span, 0, nullptr) != nullptr &&
                         X509_set_pubkey(made.get(), subject_key.get()) == 1 &&
                         add_extensions(call, *config, made.get(), issuer, key.get());
  if (!is_filled) return false;
  if (X509_sign(made.get(), key.get(), config->digest_for(key.get())) <= 0) return refuse(call, "Failed to sign it");
  return certificate_object(call.vm(), std::move(made));
}

template <typename Target>
bool export_request(Call& call, const Value& given, Target target, bool has_no_text) {
  const Request request = required_request(call, 1, given);
  const Bio writer = new_writer();
  if (request && !has_no_text) X509_REQ_print(writer.get(), request.get());
  return request && PEM_write_bio_X509_REQ(writer.get(), request.get()) == 1 && deliver(call, writer, target);
}

Value request_subject(Call& call, const Value& given, bool has_short_names) {
  const Request request = request_from(call, 1, given);
  return request ? Value(describe_name(call, X509_REQ_get_subject_name(request.get()), has_short_names)) : false;
}

Value request_key(Call& call, const Value& given, bool /*has_short_names*/) {
  const Request request = request_from(call, 1, given);
  return request ? key_object(call.vm(), public_key_of(request.get()), KeySide::Public) : false;
}

#define MINPHP_REQUEST "(OpenSSLCertificateSigningRequest|string $csr, "
constexpr auto functions = builtin_table(
    row<new_request>("openssl_csr_new(array $distinguished_names, &$private_key, ?array $options = null, "
                     "?array $extra_attributes = null): OpenSSLCertificateSigningRequest|bool sensitive $private_key"),
    row<sign_request>(
        "openssl_csr_sign" MINPHP_REQUEST
        "OpenSSLCertificate|string|null $ca_certificate, $private_key, int $days, ?array $options = null, "
        "int $serial = 0, ?string $serial_hex = null): OpenSSLCertificate|false sensitive $private_key"),
    row<export_request<Reference&>>("openssl_csr_export" MINPHP_REQUEST "&$output, bool $no_text = true): bool"),
    row<export_request<std::string_view>>("openssl_csr_export_to_file" MINPHP_REQUEST
                                          "string $output_filename, bool $no_text = true): bool"),
    row<request_subject>("openssl_csr_get_subject" MINPHP_REQUEST "bool $short_names = true): array|false"),
    row<request_key>("openssl_csr_get_public_key" MINPHP_REQUEST
                     "bool $short_names = true): OpenSSLAsymmetricKey|false"));
#undef MINPHP_REQUEST

}  // namespace

extern constexpr Builtins request_builtins{.functions = functions};

}  // namespace minphp::openssl
