// A certificate as the array that openssl_x509_parse() gives.
#include <cstdio>

#include "stdlib/php/openssl/certificates.h"
#include "stdlib/php/openssl/config.h"
#include "stdlib/support/records.h"

namespace minphp::openssl {
namespace {

Value text_or_empty(Call& call, char* owned) {
  const Block<char> text(owned);
  return call.string(text ? text.get() : "");
}

std::int64_t timestamp_of(Call& call, const ASN1_TIME* time) {
  constexpr std::int64_t day = 86400;
  const Handle<ASN1_TIME, ASN1_TIME_free> epoch(ASN1_TIME_set(nullptr, 0));
  int days = 0;
  int seconds = 0;
  if (ASN1_TIME_diff(&days, &seconds, epoch.get(), time) == 1) return (days * day) + seconds;
  const bool has_nul = text_of(time).find('\0') != std::string_view::npos;
  refuse(call,
         has_nul ? "Illegal length in timestamp" : concat("Unable to parse time string ", text_of(time), " correctly"));
  return -1;
}

// OpenSSL's own printing would stop at a NUL byte, and so show a name that the certificate is not for.
bool print_alternative_names(BIO* writer, X509_EXTENSION* extension) {
  const Handle<GENERAL_NAMES, GENERAL_NAMES_free> names(static_cast<GENERAL_NAMES*>(X509V3_EXT_d2i(extension)));
  for (int index = 0; index < sk_GENERAL_NAME_num(names.get()); ++index) {
    GENERAL_NAME* const name = sk_GENERAL_NAME_value(names.get(), index);
    if (index > 0) BIO_puts(writer, ", ");
    if (name->type == GEN_EMAIL || name->type == GEN_DNS || name->type == GEN_URI) {
      BIO_puts(writer, name->type == GEN_EMAIL ? "email:" : name->type == GEN_DNS ? "DNS:" : "URI:");
      BIO_write(writer, ASN1_STRING_get0_data(name->d.ia5), ASN1_STRING_length(name->d.ia5));
    } else {
      GENERAL_NAME_print(writer, name);
    }
  }
  return names != nullptr;
}

Array describe_extensions(Call& call, X509* certificate) {
  Array all = Array::hash(call.heap());
  for (int index = 0; index < X509_get_ext_count(certificate); ++index) {
    X509_EXTENSION* const extension = X509_get_ext(certificate, index);
    const ASN1_OBJECT* const id = X509_EXTENSION_get_object(extension);
    const int number = OBJ_obj2nid(id);
    std::string name(number != NID_undef ? OBJ_nid2sn(number) : custom_name(call.vm(), id));
    if (name.empty()) name = numbers_in(id);
    const Bio writer = new_writer();
    const bool is_printed = number == NID_subject_alt_name ? print_alternative_names(writer.get(), extension)
                                                           : X509V3_EXT_print(writer.get(), extension, 0, 0) == 1;
    all->set_text(name, call.string(is_printed ? written_to(writer) : text_of(X509_EXTENSION_get_data(extension))));
  }
  return all;
}

Array describe_purposes(Call& call, X509* certificate, bool has_short_names) {
  Array all = Array::hash(call.heap());
  for (int index = 0; index < X509_PURPOSE_get_count(); ++index) {
    const X509_PURPOSE* const purpose = X509_PURPOSE_get0(index);
    const int id = X509_PURPOSE_get_id(purpose);
    const std::array<Value, 3> entry{
        X509_check_purpose(certificate, id, 0) > 0, X509_check_purpose(certificate, id, 1) > 0,
        call.string(has_short_names ? X509_PURPOSE_get0_sname(purpose) : X509_PURPOSE_get0_name(purpose))};
    all->set(id, Array::list(call.heap(), entry));
  }
  return all;
}

}  // namespace

Array describe_name(Call& call, const X509_NAME* name, bool has_short_names) {
  Array fields = Array::hash(call.heap());
  for (int index = 0; index < X509_NAME_entry_count(name); ++index) {
    const X509_NAME_ENTRY* const entry = X509_NAME_get_entry(name, index);
    const ASN1_OBJECT* const id = X509_NAME_ENTRY_get_object(entry);
    const int number = OBJ_obj2nid(id);
    std::string_view key = number == NID_undef ? custom_name(call.vm(), id) : "";
    if (key.empty()) key = has_short_names ? OBJ_nid2sn(number) : OBJ_nid2ln(number);
    unsigned char* bytes = nullptr;
    const int size = ASN1_STRING_to_UTF8(&bytes, X509_NAME_ENTRY_get_data(entry));
    const Block<unsigned char> held(bytes);
    if (size < 0) continue;
    String text = call.string(text_of(bytes, static_cast<std::size_t>(size)));
    Value& field = fields->find_or_add(call.string(key));
    if (field.is_string()) field = Array::list(call.heap(), {&field, 1});
    if (field.is_array()) {
      field.edit_array(call.heap()).append(std::move(text));
    } else {
      field = std::move(text);
    }
  }
  return fields;
}

Array describe_certificate(Call& call, X509* certificate, bool has_short_names) {
  const X509_NAME* const subject = X509_get_subject_name(certificate);
  std::array<char, 32> hash{};
  std::snprintf(hash.data(), hash.size(), "%08lx", X509_subject_name_hash(certificate));
  const ASN1_INTEGER* const serial = X509_get0_serialNumber(certificate);
  const BigNumber serial_number(ASN1_INTEGER_to_BN(serial, nullptr));
  const ASN1_TIME* const from = X509_get0_notBefore(certificate);
  const ASN1_TIME* const to = X509_get0_notAfter(certificate);
  const int signature = X509_get_signature_nid(certificate);
  return make_record(
      call.heap(), {{"name", text_or_empty(call, X509_NAME_oneline(subject, nullptr, 0))},
                    {"subject", describe_name(call, subject, has_short_names)},
                    {"hash", call.string(hash.data())},
                    {"issuer", describe_name(call, X509_get_issuer_name(certificate), has_short_names)},
                    {"version", X509_get_version(certificate)},
                    {"serialNumber", text_or_empty(call, i2s_ASN1_INTEGER(nullptr, serial))},
                    {"serialNumberHex", text_or_empty(call, serial_number ? BN_bn2hex(serial_number.get()) : nullptr)},
                    {"validFrom", call.string(text_of(from))},
                    {"validTo", call.string(text_of(to))},
                    {"validFrom_time_t", timestamp_of(call, from)},
                    {"validTo_time_t", timestamp_of(call, to)},
                    {"signatureTypeSN", call.string(OBJ_nid2sn(signature))},
                    {"signatureTypeLN", call.string(OBJ_nid2ln(signature))},
                    {"signatureTypeNID", signature},
                    {"purposes", describe_purposes(call, certificate, has_short_names)},
                    {"extensions", describe_extensions(call, certificate)}});
}

}  // namespace minphp::openssl
