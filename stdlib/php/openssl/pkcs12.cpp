// PKCS #12: a certificate with its key and its chain, under one password.
#include <openssl/pem.h>
#include <openssl/pkcs12.h>

#include "stdlib/php/openssl/objects.h"
#include "stdlib/php/openssl/work_limits.h"
#include "stdlib/support/records.h"

namespace minphp::openssl {
namespace {

using Bundle = Handle<PKCS12, PKCS12_free>;

void free_safes(STACK_OF(PKCS7) * safes) { sk_PKCS7_pop_free(safes, PKCS7_free); }
void free_bags(STACK_OF(PKCS12_SAFEBAG) * bags) { sk_PKCS12_SAFEBAG_pop_free(bags, PKCS12_SAFEBAG_free); }

// OpenSSL has limited the depth while reading them.
bool can_open_bags(RoundBudget& budget, const STACK_OF(PKCS12_SAFEBAG) * bags) {
  for (int index = 0; index < sk_PKCS12_SAFEBAG_num(bags); ++index) {
    const PKCS12_SAFEBAG* const bag = sk_PKCS12_SAFEBAG_value(bags, index);
    const X509_SIG* const key = PKCS12_SAFEBAG_get0_pkcs8(bag);
    if ((key != nullptr && !budget.spend(key)) || !can_open_bags(budget, PKCS12_SAFEBAG_get0_safes(bag))) return false;
  }
  return true;
}

// A bundle has safes, which have bags, and each may be encrypted in a way of its own.
bool can_open(Call& call, PKCS12* bundle, const char* passphrase) {
  RoundBudget budget(call);
  const ASN1_INTEGER* rounds = nullptr;
  PKCS12_get0_mac(nullptr, nullptr, nullptr, &rounds, bundle);
  if (!budget.spend(rounds)) return false;
  const Handle<STACK_OF(PKCS7), free_safes> safes(PKCS12_unpack_authsafes(bundle));
  for (int index = 0; index < sk_PKCS7_num(safes.get()); ++index) {
    PKCS7* const safe = sk_PKCS7_value(safes.get(), index);
    const bool is_encrypted = PKCS7_type_is_encrypted(safe) && safe->d.encrypted != nullptr;
    if (is_encrypted && !budget.spend(safe->d.encrypted->enc_data->algorithm)) return false;
    ERR_set_mark();
    Handle<STACK_OF(PKCS12_SAFEBAG), free_bags> bags(is_encrypted ? PKCS12_unpack_p7encdata(safe, passphrase, -1)
                                                                  : PKCS12_unpack_p7data(safe));
    // The format has two ways to write the empty password.
    if (!bags && is_encrypted && *passphrase == '\0') bags.reset(PKCS12_unpack_p7encdata(safe, nullptr, 0));
    ERR_pop_to_mark();
    if (!can_open_bags(budget, bags.get())) return false;
  }
  return true;
}

bool read_bundle(Call& call, std::string_view bytes, Reference& output, const String& passphrase) {
  const Bundle bundle(may_parse(call.vm(), bytes) ? d2i_PKCS12_bio(reader_of(bytes).get(), nullptr) : nullptr);
  if (!bundle || !can_open(call, bundle.get(), passphrase.c_str())) return false;
  EVP_PKEY* key = nullptr;
  X509* certificate = nullptr;
  STACK_OF(X509)* others = nullptr;
  const bool is_parsed = PKCS12_parse(bundle.get(), passphrase.c_str(), &key, &certificate, &others) == 1;
  const std::tuple<KeyHandle, Certificate, Certificates> held(key, certificate, others);
  if (!is_parsed) return false;
  const Array parts = Array::hash(call.heap());
  if (certificate != nullptr) parts->set_text("cert", pem_of(call.heap(), certificate));
  const Bio writer = new_writer();
  if (key != nullptr && PEM_write_bio_PrivateKey(writer.get(), key, nullptr, nullptr, 0, nullptr, nullptr) == 1) {
    parts->set_text("pkey", call.string(written_to(writer)));
  }
  const Array chain(call.heap());
  for (int index = 0; index < sk_X509_num(others); ++index)
    chain->append(pem_of(call.heap(), sk_X509_value(others, index)));
  if (!chain.empty()) parts->set_text("extracerts", chain);
  return assign(call.vm(), output, parts);
}

template <typename Target>
bool export_bundle(Call& call, const Value& given, Target target, const Value& given_key, const String& passphrase,
                   const Array& options) {
  const Certificate certificate = required_certificate(call, 1, given);
  if (!certificate) return false;
  const KeyHandle key = key_from(call, 3, given_key, KeySide::Private);
  if (!key) return refuse(call, "Cannot get private key from parameter 3");
  if (X509_check_private_key(certificate.get(), key.get()) != 1) {
    return refuse(call, "Private key does not correspond to cert");
  }
  const Value name = saved_field(options, "friendly_name");
  const Value given_others = saved_field(options, "extracerts");
  const Certificates others = given_others.is_undefined() ? nullptr : certificates_from(call, 5, given_others);
  if (!others && !given_others.is_undefined()) return refuse(call, "Cannot get certificate for extracerts item");
  const Bundle bundle(PKCS12_create(passphrase.c_str(), name.is_string() ? name.as_string().c_str() : nullptr,
                                    key.get(), certificate.get(), others.get(), 0, 0, 0, 0, 0));
  const Bio writer = new_writer();
  return bundle && i2d_PKCS12_bio(writer.get(), bundle.get()) == 1 && deliver(call, writer, target);
}

constexpr auto functions = builtin_table(
    row<read_bundle>("openssl_pkcs12_read(string $pkcs12, &$certificates, string $passphrase): bool "
                     "sensitive $passphrase"),
    row<export_bundle<Reference&>>(
        "openssl_pkcs12_export(OpenSSLCertificate|string $certificate, &$output, $private_key, string $passphrase, "
        "array $options = []): bool sensitive $private_key sensitive $passphrase"),
    row<export_bundle<std::string_view>>(
        "openssl_pkcs12_export_to_file(OpenSSLCertificate|string $certificate, string $output_filename, $private_key, "
        "string $passphrase, array $options = []): bool sensitive $private_key sensitive $passphrase"));

}  // namespace

extern constexpr Builtins pkcs12_builtins{.functions = functions};

}  // namespace minphp::openssl
