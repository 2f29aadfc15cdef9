// Reading, writing and checking certificates.
#include "stdlib/php/openssl/certificates.h"

#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include "stdlib/io/local_files.h"
#include "stdlib/support/arguments.h"
#include "stdlib/support/binary_text.h"
#include "stdlib/support/records.h"

namespace minphp::openssl {
namespace {

void free_entries(STACK_OF(X509_INFO) * entries) { sk_X509_INFO_pop_free(entries, X509_INFO_free); }

// Calls `visit` for each certificate or list of revocations. False if the text is malformed.
template <typename Visit>
bool for_each_entry(Call& call, std::string_view text, Visit visit) {
  if (!may_parse(call.vm(), text)) return false;
  const Handle<STACK_OF(X509_INFO), free_entries> entries(
      PEM_X509_INFO_read_bio(reader_of(text).get(), nullptr, give_passphrase, nullptr));
  for (int index = 0; index < sk_X509_INFO_num(entries.get()); ++index)
    visit(*sk_X509_INFO_value(entries.get(), index));
  return entries != nullptr;
}

bool trust_file(Call& call, X509_STORE* store, std::size_t argument, std::string_view path) {
  const String text = read_file(call, argument, path);
  int count = 0;
  const auto add = [&](const X509_INFO& entry) {
    if (entry.x509 != nullptr) count += X509_STORE_add_cert(store, entry.x509);
    if (entry.crl != nullptr) count += X509_STORE_add_crl(store, entry.crl);
  };
  return (text && for_each_entry(call, text, add) && count > 0) || refuse(call, "Error loading file ", path);
}

Value read_certificate(Call& call, const Value& given) {
  return certificate_object(call.vm(), required_certificate(call, 1, given));
}

void free_certificate(Call& /*call*/, Object& /*certificate*/) {}

template <typename Target>
bool export_certificate(Call& call, const Value& given, Target target, bool has_no_text) {
  const Certificate certificate = required_certificate(call, 1, given);
  const Bio writer = new_writer();
  if (certificate && !has_no_text) X509_print(writer.get(), certificate.get());
  return certificate && PEM_write_bio_X509(writer.get(), certificate.get()) == 1 && deliver(call, writer, target);
}

Value parse(Call& call, const Value& given, bool has_short_names) {
  const Certificate certificate = certificate_from(call, 1, given);
  return certificate ? Value(describe_certificate(call, certificate.get(), has_short_names)) : false;
}

Value fingerprint(Call& call, const Value& given, std::string_view algorithm, bool is_binary) {
  const Certificate certificate = required_certificate(call, 1, given);
  if (!certificate) return false;
  const Digest digest = digest_named(call.vm(), algorithm);
  if (!digest) return refuse(call, "Unknown digest algorithm");
  std::array<unsigned char, EVP_MAX_MD_SIZE> bytes{};
  unsigned size = 0;
  if (X509_digest(certificate.get(), digest.get(), bytes.data(), &size) != 1) {
    return refuse(call, "Could not generate signature");
  }
  return is_binary ? call.string(text_of(bytes.data(), size)) : encode_hex(call.heap(), text_of(bytes.data(), size));
}

bool check_private_key(Call& call, const Value& given, const Value& given_key) {
  const Certificate certificate = certificate_from(call, 1, given);
  const KeyHandle key = certificate ? key_from(call, 2, given_key, KeySide::Private) : nullptr;
  return key && X509_check_private_key(certificate.get(), key.get()) == 1;
}

std::int64_t verify(Call& call, const Value& given, const Value& given_key) {
  const Certificate certificate = certificate_from(call, 1, given);
  const KeyHandle key = certificate ? key_from(call, 2, given_key, KeySide::Public) : nullptr;
  return key ? X509_verify(certificate.get(), key.get()) : -1;
}

Value check_purpose(Call& call, const Value& given, std::int64_t purpose, const Array& places,
                    std::optional<std::string_view> untrusted_path) {
  const Certificates untrusted = untrusted_path ? certificates_in_file(call, 4, *untrusted_path) : nullptr;
  const Certificate certificate = untrusted || !untrusted_path ? certificate_from(call, 1, given) : nullptr;
  const Store store = certificate ? trusted_store(call, 3, places) : nullptr;
  const Handle<X509_STORE_CTX, X509_STORE_CTX_free> check(X509_STORE_CTX_new());
  if (!store || X509_STORE_CTX_init(check.get(), store.get(), certificate.get(), untrusted.get()) != 1) return -1;
  if (purpose >= 0) X509_STORE_CTX_set_purpose(check.get(), static_cast<int>(purpose));
  const int outcome = X509_verify_cert(check.get());
  return outcome < 0 ? Value(outcome) : Value(outcome == 1);
}

Array locations(Call& call) {
  const auto setting = [&](std::string_view name) { return call.string(call.vm().settings.get(name).value_or("")); };
  return make_record(call.heap(), {{"default_cert_file", call.string(X509_get_default_cert_file())},
                                   {"default_cert_file_env", call.string(X509_get_default_cert_file_env())},
                                   {"default_cert_dir", call.string(X509_get_default_cert_dir())},
                                   {"default_cert_dir_env", call.string(X509_get_default_cert_dir_env())},
                                   {"default_private_dir", call.string(X509_get_default_private_dir())},
                                   {"default_default_cert_area", call.string(X509_get_default_cert_area())},
                                   {"ini_cafile", setting("openssl.cafile")},
                                   {"ini_capath", setting("openssl.capath")}});
}

#define MINPHP_CERTIFICATE "(OpenSSLCertificate|string $certificate"
constexpr auto functions = builtin_table(
    row<read_certificate>("openssl_x509_read" MINPHP_CERTIFICATE "): OpenSSLCertificate|false"),
    builtin<free_certificate>("openssl_x509_free(OpenSSLCertificate $certificate): void deprecated since 8.0, as "
                              "OpenSSLCertificate objects are freed automatically"),
    row<export_certificate<Reference&>>("openssl_x509_export" MINPHP_CERTIFICATE
                                        ", &$output, bool $no_text = true): bool"),
    row<export_certificate<std::string_view>>("openssl_x509_export_to_file" MINPHP_CERTIFICATE
                                              ", string $output_filename, bool $no_text = true): bool"),
    row<parse>("openssl_x509_parse" MINPHP_CERTIFICATE ", bool $short_names = true): array|false"),
    row<fingerprint>("openssl_x509_fingerprint" MINPHP_CERTIFICATE
                     ", string $digest_algo = 'sha1', bool $binary = false): string|false"),
    row<check_private_key>("openssl_x509_check_private_key" MINPHP_CERTIFICATE
                           ", $private_key): bool sensitive $private_key"),
    row<verify>("openssl_x509_verify" MINPHP_CERTIFICATE ", $public_key): int"),
    row<check_purpose>("openssl_x509_checkpurpose" MINPHP_CERTIFICATE
                       ", int $purpose, array $ca_info = [], ?string $untrusted_certificates_file = null): int|bool"),
    builtin<locations>("openssl_get_cert_locations(): array"));
#undef MINPHP_CERTIFICATE

#define MINPHP_PURPOSE(name) constant("X509_PURPOSE_" #name, X509_PURPOSE_##name)
constexpr auto constants =
    builtin_table(MINPHP_PURPOSE(SSL_CLIENT), MINPHP_PURPOSE(SSL_SERVER), MINPHP_PURPOSE(NS_SSL_SERVER),
                  MINPHP_PURPOSE(SMIME_SIGN), MINPHP_PURPOSE(SMIME_ENCRYPT), MINPHP_PURPOSE(CRL_SIGN),
                  MINPHP_PURPOSE(ANY), MINPHP_PURPOSE(OCSP_HELPER), MINPHP_PURPOSE(TIMESTAMP_SIGN));
#undef MINPHP_PURPOSE

}  // namespace

Store trusted_store(Call& call, std::size_t argument, const Array& places) {
  Store store(X509_STORE_new());
  bool has_file = false;
  bool has_folder = false;
  for (const auto [key, place] : places) {
    const String path = to_string(call.vm(), place);
    if (call.failed() || !path_argument(call, argument, path)) return nullptr;
    const std::optional<std::string> real = granted_path(call.vm(), path, FileAccess::Read);
    struct stat status{};
    if (!real || stat(real->c_str(), &status) != 0) {
      refuse(call, "Unable to stat ", path);
    } else if (!S_ISDIR(status.st_mode)) {
      has_file = trust_file(call, store.get(), argument, path) || has_file;
    } else if (real->find(':') == std::string::npos && X509_STORE_load_path(store.get(), real->c_str()) == 1) {
      // To OpenSSL, a colon would start another folder.
      has_folder = true;
    } else {
      refuse(call, "Error loading directory ", path);
    }
  }
  if (!has_file) {
    X509_LOOKUP_load_file(X509_STORE_add_lookup(store.get(), X509_LOOKUP_file()), nullptr, X509_FILETYPE_DEFAULT);
  }
  if (!has_folder) {
    X509_LOOKUP_add_dir(X509_STORE_add_lookup(store.get(), X509_LOOKUP_hash_dir()), nullptr, X509_FILETYPE_DEFAULT);
  }
  return call.vm().tick(Limits::budget_period) && !call.failed() ? std::move(store) : nullptr;
}

Certificates certificates_in_file(Call& call, std::size_t argument, std::string_view path) {
  const String text = read_file(call, argument, path);
  Certificates list(sk_X509_new_null());
  const auto add = [&](X509_INFO& entry) {
    if (entry.x509 != nullptr) sk_X509_push(list.get(), std::exchange(entry.x509, nullptr));
  };
  const bool is_read = text && for_each_entry(call, text, add);
  if (sk_X509_num(list.get()) > 0) return list;
  refuse(call,
         !text      ? "Error opening the file, "
         : !is_read ? "Error reading the file, "
                    : "No certificates in file, ",
         path);
  return nullptr;
}

extern constexpr Builtins certificate_builtins{.functions = functions, .constants = constants};

}  // namespace minphp::openssl
