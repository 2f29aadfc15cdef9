// The options for making keys, requests and certificates
//
// They come from a function's `$options`, and else from an OpenSSL configuration file: the one that the option "config"
// or the variable OPENSSL_CONF names, which needs its grant, or else the system's.
//
// Such a file can name new object identifiers, and choose the types of strings. OpenSSL keeps both for the whole
// process, where one engine would change them for the others. So it is told of neither, and they are applied here.
#pragma once

#include <openssl/conf.h>
#include <openssl/x509v3.h>

#include <optional>
#include <string>

#include "stdlib/php/openssl/objects.h"

namespace minphp::openssl {

using ObjectId = Handle<ASN1_OBJECT, ASN1_OBJECT_free>;

// By a name or by its numbers. Null if it is neither.
ObjectId object_id(Vm& vm, std::string_view name);
// What one of the engine's configuration files has called it. Empty if none has.
std::string_view custom_name(Vm& vm, const ASN1_OBJECT* id);
// "1.2.840.113549"
std::string numbers_in(const ASN1_OBJECT* id);

class Config {
 public:
  // Nothing if the file or an option is bad. `argument` is the number of `$options`, which may be null.
  static std::optional<Config> load(Call& call, std::size_t argument, const Array* options);

  // An entry of the main section, or null.
  [[nodiscard]] const char* entry(const char* name) const;
  // Null if there is none.
  [[nodiscard]] STACK_OF(CONF_VALUE) * section(const char* name) const { return NCONF_get_section(file_.get(), name); }
  // Adds a section's extensions to the list, which it makes if need be.
  bool add_extensions(Vm& vm, X509V3_CTX& context, const std::string& section_name,
                      STACK_OF(X509_EXTENSION) * *list) const;
  // UTF-8 as the type of string that the field and the file's "string_mask" allow. Null if there is none.
  [[nodiscard]] Handle<ASN1_STRING, ASN1_STRING_free> field_value(const ASN1_OBJECT* field,
                                                                  std::string_view text) const;
  // Null for a key that takes no digest.
  [[nodiscard]] const EVP_MD* digest_for(EVP_PKEY* key) const;

  std::string certificate_extensions;  // the names of two sections
  std::string request_extensions;
  std::int64_t key_bits = 2048;
  std::int64_t key_type = 0;
  int curve = NID_undef;
  bool encrypts_key = true;
  Cipher key_cipher;

 private:
  Config() = default;

  bool read(Call& call, std::size_t argument, const Array& options);
  bool add_object_ids(Call& call, std::size_t argument);
  bool choose_key(Call& call, const Array& options);
  bool choose_string_mask(Call& call);
  bool check_extensions(Call& call, std::string_view kind, const std::string& section_name) const;
  [[nodiscard]] std::string text_option(const Array& options, std::string_view name, const char* entry_name) const;

  Handle<CONF, NCONF_free> file_;
  std::string path_;
  std::string main_section_ = "req";
  Digest digest_;
  unsigned long string_mask_ = B_ASN1_UTF8STRING;
};

// A new private key as the options describe it. Null on failure.
KeyHandle generate_key(Call& call, const Config& config);

}  // namespace minphp::openssl
