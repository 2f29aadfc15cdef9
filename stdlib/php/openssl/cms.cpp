// Messages in CMS, as S/MIME, PEM or DER.
#include <openssl/pem.h>
// It declares its PEM functions only after that header.
#include <openssl/cms.h>

#include "stdlib/php/openssl/messages.h"

namespace minphp::openssl {
namespace {

enum Encoding : std::uint8_t { Der, Smime, Pem };

using Message = Handle<CMS_ContentInfo, CMS_ContentInfo_free>;

void free_revocations(STACK_OF(X509_CRL) * list) { sk_X509_CRL_pop_free(list, X509_CRL_free); }

bool is_encoding(std::int64_t number) { return number >= Der && number <= Pem; }

Message read_message(const InputFile& input, std::int64_t encoding, BIO** detached = nullptr) {
  if (!input) return nullptr;
  if (encoding == Smime) return Message(SMIME_read_CMS(input.get(), detached));
  return Message(encoding == Der ? d2i_CMS_bio(input.get(), nullptr)
                                 : PEM_read_bio_CMS(input.get(), nullptr, give_passphrase, nullptr));
}

// Null on failure. Only S/MIME has headers.
Bio write_message(Call& call, const Message& message, std::int64_t encoding, const Array* headers, InputFile& content,
                  int flags) {
  Bio writer = writer_with_headers(call, encoding == Smime ? headers : nullptr);
  if (!writer) return nullptr;
  content.rewind();
  const auto write = encoding == Smime ? SMIME_write_CMS
                     : encoding == Der ? i2d_CMS_bio_stream
                                       : PEM_write_bio_CMS_stream;
  if (is_encoding(encoding) && write(writer.get(), message.get(), content.get(), flags) == 1) return writer;
  refuse(call, is_encoding(encoding) ? "Failed to write CMS to file" : "Unknown OPENSSL encoding");
  return nullptr;
}

bool verify(Call& call, std::string_view path, std::int64_t flags, OptionalPath signers_path, const Array& places,
            OptionalPath chain_path, OptionalPath content_path, OptionalPath message_path, OptionalPath signature_path,
            std::int64_t encoding) {
  const InputFile input(call, 1, path);
  if (!input) return false;
  const bool is_detached = signature_path && (flags & CMS_DETACHED) != 0;
  if (is_detached && encoding == Smime) return refuse(call, "Detached signatures not possible with S/MIME encoding");
  const Certificates chain = chain_path ? certificates_in_file(call, 5, *chain_path) : nullptr;
  if (chain_path && !chain) return false;
  if (!is_encoding(encoding)) return refuse(call, "Unknown encoding");
  BIO* enclosed = nullptr;
  const Message message = is_detached ? read_message(InputFile(call, 8, signature_path.value_or("")), encoding)
                                      : read_message(input, encoding, &enclosed);
  const Bio held(enclosed);
  const Store store = message ? trusted_store(call, 4, places) : nullptr;
  const Bio content = new_writer();
  if (!store || CMS_verify(message.get(), chain.get(), store.get(), is_detached ? input.get() : enclosed, content.get(),
                           static_cast<unsigned>(flags)) != 1) {
    return false;
  }
  const Bio text = new_writer();
  if (message_path) PEM_write_bio_CMS(text.get(), message.get());
  return save_signers(call, signers_path, CMS_get0_signers(message.get())) &&
         save_verified(call, 6, content_path, written_to(content)) &&
         save_verified(call, 7, message_path, written_to(text));
}

bool encrypt(Call& call, std::string_view path, std::string_view output_path, const Value& given, const Array* headers,
             std::int64_t flags, std::int64_t encoding, const Value& algorithm) {
  InputFile input(call, 1, path);
  const Certificates recipients = input ? certificates_from(call, 3, given) : nullptr;
  if (!recipients) return false;
  const Cipher cipher = chosen_cipher(call.vm(), algorithm);
  if (!cipher) return refuse(call, "Failed to get cipher");
  const Message message(CMS_encrypt(recipients.get(), input.get(), cipher.get(), static_cast<unsigned>(flags)));
  const Bio writer =
      message ? write_message(call, message, encoding, headers, input, static_cast<int>(flags)) : nullptr;
  return writer && write_file(call, 2, output_path, written_to(writer));
}

bool sign(Call& call, std::string_view path, std::string_view output_path, const Value& given_certificate,
          const Value& given_key, const Array* headers, std::int64_t flags, std::int64_t encoding,
          OptionalPath chain_path) {
  const Signer signer(call, given_certificate, given_key, 8, chain_path);
  if (!signer.certificate) return false;
  if (encoding == Smime && (flags & CMS_DETACHED) != 0) {
    return refuse(call, "Detached signatures not possible with S/MIME encoding");
  }
  InputFile input(call, 1, path);
  if (!input) return refuse(call, "Error opening input file ", path, "!");
  const Message message(CMS_sign(signer.certificate.get(), signer.key.get(), signer.chain.get(), input.get(),
                                 static_cast<unsigned>(flags)));
  if (!message) return refuse(call, "Error creating CMS structure!");
  const Bio writer = write_message(call, message, encoding, headers, input, static_cast<int>(flags));
  return writer && (write_file(call, 2, output_path, written_to(writer)) ||
                    refuse(call, "Error opening output file ", output_path, "!"));
}

Result<bool> decrypt(Call& call, std::string_view path, std::string_view output_path, const Value& given_certificate,
                     const Value& given_key, std::int64_t encoding) {
  const Recipient recipient(call, given_certificate, given_key);
  if (!recipient.key) return false;
  if (!is_encoding(encoding)) return call.value_error(5, "must be an OPENSSL_ENCODING_* constant");
  const Message message = read_message(InputFile(call, 1, path), encoding);
  const Bio writer = new_writer();
  return message &&
         CMS_decrypt(message.get(), recipient.key.get(), recipient.certificate.get(), nullptr, writer.get(), 0) == 1 &&
         write_file(call, 2, output_path, written_to(writer));
}

bool read_contents(Call& call, std::string_view text, Reference& output) {
  if (!assign(call.vm(), output, Array()) || !may_parse(call.vm(), text)) return false;
  const Message message(PEM_read_bio_CMS(reader_of(text).get(), nullptr, give_passphrase, nullptr));
  if (!message) return false;
  const Certificates certificates(CMS_get1_certs(message.get()));
  const Handle<STACK_OF(X509_CRL), free_revocations> revocations(CMS_get1_crls(message.get()));
  return assign(call.vm(), output, list_contents(call, certificates.get(), revocations.get()));
}

constexpr auto functions = builtin_table(
    row<verify>("openssl_cms_verify(string $input_filename, int $flags = 0, ?string $certificates = null, "
                "array $ca_info = [], ?string $untrusted_certificates_filename = null, ?string $content = null, "
                "?string $pk7 = null, ?string $sigfile = null, int $encoding = OPENSSL_ENCODING_SMIME): bool"),
    row<encrypt>("openssl_cms_encrypt(string $input_filename, string $output_filename, $certificate, ?array $headers, "
                 "int $flags = 0, int $encoding = OPENSSL_ENCODING_SMIME, "
                 "string|int $cipher_algo = OPENSSL_CIPHER_AES_128_CBC): bool"),
    row<sign>("openssl_cms_sign(string $input_filename, string $output_filename, "
              "OpenSSLCertificate|string $certificate, $private_key, ?array $headers, int $flags = 0, "
              "int $encoding = OPENSSL_ENCODING_SMIME, ?string $untrusted_certificates_filename = null): bool "
              "sensitive $private_key"),
    row<decrypt>("openssl_cms_decrypt(string $input_filename, string $output_filename, $certificate, "
                 "$private_key = null, int $encoding = OPENSSL_ENCODING_SMIME): bool sensitive $certificate "
                 "sensitive $private_key"),
    row<read_contents>("openssl_cms_read(string $input_filename, &$certificates): bool"));

#define MINPHP_FLAG(name) constant("OPENSSL_CMS_" #name, CMS_##name)
constexpr auto constants =
    builtin_table(MINPHP_FLAG(DETACHED), MINPHP_FLAG(TEXT), MINPHP_FLAG(NOINTERN), MINPHP_FLAG(NOVERIFY),
                  MINPHP_FLAG(NOCERTS), MINPHP_FLAG(NOATTR), MINPHP_FLAG(BINARY), MINPHP_FLAG(NOSIGS),
                  constant("OPENSSL_CMS_OLDMIMETYPE", CMS_NOOLDMIMETYPE), constant("OPENSSL_ENCODING_DER", Der),
                  constant("OPENSSL_ENCODING_SMIME", Smime), constant("OPENSSL_ENCODING_PEM", Pem));
#undef MINPHP_FLAG

}  // namespace

extern constexpr Builtins cms_builtins{.functions = functions, .constants = constants};

}  // namespace minphp::openssl
