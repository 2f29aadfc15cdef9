// S/MIME messages in PKCS #7.
#include <openssl/pem.h>
#include <openssl/pkcs7.h>

#include "stdlib/php/openssl/messages.h"

namespace minphp::openssl {
namespace {

using Message = Handle<PKCS7, PKCS7_free>;

Value verify(Call& call, std::string_view path, std::int64_t given_flags, OptionalPath signers_path,
             const Array& places, OptionalPath chain_path, OptionalPath content_path, OptionalPath message_path) {
  const int flags = static_cast<int>(given_flags) & ~PKCS7_DETACHED;
  const Certificates chain = chain_path ? certificates_in_file(call, 5, *chain_path) : nullptr;
  if (chain_path && !chain) return -1;
  const InputFile input(call, 1, path);
  BIO* detached = nullptr;
  const Message message(input ? SMIME_read_PKCS7(input.get(), &detached) : nullptr);
  const Bio held(detached);
  const Store store = message ? trusted_store(call, 4, places) : nullptr;
  if (!store) return -1;
  const Bio content = new_writer();
  if (PKCS7_verify(message.get(), chain.get(), store.get(), detached, content.get(), flags) != 1) return false;
  const Bio text = new_writer();
  if (message_path) PEM_write_bio_PKCS7(text.get(), message.get());
  const bool is_saved = save_signers(call, signers_path, PKCS7_get0_signers(message.get(), chain.get(), flags)) &&
                        save_verified(call, 6, content_path, written_to(content)) &&
                        save_verified(call, 7, message_path, written_to(text));
  return is_saved ? Value(true) : Value(-1);
}

// A writer with the headers and the message. Null on failure.
Bio write_message(Call& call, const Message& message, const Array* headers, BIO* content, int flags) {
  Bio writer = writer_with_headers(call, headers);
  if (!writer || SMIME_write_PKCS7(writer.get(), message.get(), content, flags) == 1) return writer;
  refuse(call, "Failed to write PKCS7 to file");
  return nullptr;
}

bool encrypt(Call& call, std::string_view path, std::string_view output_path, const Value& given, const Array* headers,
             std::int64_t given_flags, std::int64_t algorithm) {
  const auto flags = static_cast<int>(given_flags);
  InputFile input(call, 1, path);
  const Certificates recipients = input ? certificates_from(call, 3, given) : nullptr;
  if (!recipients) return false;
  const Cipher cipher = chosen_cipher(call.vm(), algorithm);
  if (!cipher) return refuse(call, "Failed to get cipher");
  const Message message(PKCS7_encrypt(recipients.get(), input.get(), cipher.get(), flags));
  input.rewind();
  const Bio writer = message ? write_message(call, message, headers, input.get(), flags) : nullptr;
  return writer && write_file(call, 2, output_path, written_to(writer));
}

bool sign(Call& call, std::string_view path, std::string_view output_path, const Value& given_certificate,
          const Value& given_key, const Array* headers, std::int64_t given_flags, OptionalPath chain_path) {
  const auto flags = static_cast<int>(given_flags);
  const Signer signer(call, given_certificate, given_key, 7, chain_path);
  if (!signer.certificate) return false;
  InputFile input(call, 1, path);
  if (!input) return refuse(call, "Error opening input file ", path, "!");
  const Message message(PKCS7_sign(signer.certificate.get(), signer.key.get(), signer.chain.get(), input.get(), flags));
  if (!message) return refuse(call, "Error creating PKCS7 structure!");
  input.rewind();
  const Bio writer = write_message(call, message, headers, input.get(), flags);
  return writer && (write_file(call, 2, output_path, written_to(writer)) ||
                    refuse(call, "Error opening output file ", output_path, "!"));
}

bool decrypt(Call& call, std::string_view path, std::string_view output_path, const Value& given_certificate,
             const Value& given_key) {
  const Recipient recipient(call, given_certificate, given_key);
  if (!recipient.key) return false;
  const InputFile input(call, 1, path);
  const Message message(input ? SMIME_read_PKCS7(input.get(), nullptr) : nullptr);
  const Bio writer = new_writer();
  return message &&
         PKCS7_decrypt(message.get(), recipient.key.get(), recipient.certificate.get(), writer.get(), 0) == 1 &&
         write_file(call, 2, output_path, written_to(writer));
}

bool read_contents(Call& call, std::string_view text, Reference& output) {
  if (!assign(call.vm(), output, Array()) || !may_parse(call.vm(), text)) return false;
  const Message message(PEM_read_bio_PKCS7(reader_of(text).get(), nullptr, give_passphrase, nullptr));
  if (!message || message->d.ptr == nullptr) return message != nullptr;
  const auto give = [&](const auto* body) {
    return assign(call.vm(), output, list_contents(call, body->cert, body->crl));
  };
  if (PKCS7_type_is_signed(message)) return give(message->d.sign);
  return !PKCS7_type_is_signedAndEnveloped(message) || give(message->d.signed_and_enveloped);
}

constexpr auto functions = builtin_table(
    row<verify>("openssl_pkcs7_verify(string $input_filename, int $flags, "
                "?string $signers_certificates_filename = null, array $ca_info = [], "
                "?string $untrusted_certificates_filename = null, ?string $content = null, "
                "?string $output_filename = null): int|bool"),
    row<encrypt>("openssl_pkcs7_encrypt(string $input_filename, string $output_filename, $certificate, "
                 "?array $headers, int $flags = 0, int $cipher_algo = OPENSSL_CIPHER_AES_128_CBC): bool"),
    row<sign>("openssl_pkcs7_sign(string $input_filename, string $output_filename, "
              "OpenSSLCertificate|string $certificate, $private_key, ?array $headers, int $flags = PKCS7_DETACHED, "
              "?string $untrusted_certificates_filename = null): bool sensitive $private_key"),
    row<decrypt>("openssl_pkcs7_decrypt(string $input_filename, string $output_filename, $certificate, "
                 "$private_key = null): bool sensitive $certificate sensitive $private_key"),
    row<read_contents>("openssl_pkcs7_read(string $data, &$certificates): bool"));

#define MINPHP_FLAG(name) constant("PKCS7_" #name, PKCS7_##name)
constexpr auto constants = builtin_table(
    MINPHP_FLAG(DETACHED), MINPHP_FLAG(TEXT), MINPHP_FLAG(NOINTERN), MINPHP_FLAG(NOVERIFY), MINPHP_FLAG(NOCHAIN),
    MINPHP_FLAG(NOCERTS), MINPHP_FLAG(NOATTR), MINPHP_FLAG(BINARY), MINPHP_FLAG(NOSIGS), MINPHP_FLAG(NOOLDMIMETYPE),
    MINPHP_FLAG(NOSMIMECAP), MINPHP_FLAG(CRLFEOL), MINPHP_FLAG(NOCRL), MINPHP_FLAG(NO_DUAL_CONTENT));
#undef MINPHP_FLAG

}  // namespace

extern constexpr Builtins pkcs7_builtins{.functions = functions, .constants = constants};

}  // namespace minphp::openssl
