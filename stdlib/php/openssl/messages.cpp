#include "stdlib/php/openssl/messages.h"

#include <openssl/pem.h>

namespace minphp::openssl {
namespace {

// A line break may only fold the header: any other would start a header of its own, or the body.
bool is_one_header(std::string_view line) {
  for (std::size_t at = line.find_first_of("\r\n"); at != std::string_view::npos; at = line.find_first_of("\r\n", at)) {
    at += line.substr(at).starts_with("\r\n") ? 2 : 1;
    if (at == line.size() || (line[at] != ' ' && line[at] != '\t')) return false;
  }
  return true;
}

}  // namespace

InputFile::InputFile(Call& call, std::size_t argument, std::string_view path)
    : contents(read_file(call, argument, path)) {
  if (contents && may_parse(call.vm(), contents)) rewind();
}

Signer::Signer(Call& call, const Value& given_certificate, const Value& given_key, std::size_t chain_argument,
               OptionalPath chain_path) {
  if (chain_path) chain = certificates_in_file(call, chain_argument, *chain_path);
  if (chain_path && !chain) return;
  key = key_from(call, 4, given_key, KeySide::Private);
  if (key) {
    certificate = required_certificate(call, 3, given_certificate);
  } else {
    refuse(call, "Error getting private key");
  }
}

Recipient::Recipient(Call& call, const Value& given_certificate, const Value& given_key)
    : certificate(required_certificate(call, 3, given_certificate)) {
  if (!certificate) return;
  key = key_from(call, 4, given_key.is_set() ? given_key : given_certificate, KeySide::Private);
  if (!key) refuse(call, "Unable to get private key");
}

Bio writer_with_headers(Call& call, const Array* headers) {
  StringBuilder lines(call.heap());
  for (const auto [name, value] : headers != nullptr ? *headers : Array()) {
    const String text = to_string(call.vm(), value);
    if (call.failed()) return nullptr;
    const std::size_t start = lines.size();
    if (name.is_string()) lines << name.as_string()->view() << ": ";
    lines << until_nul(text);
    if (!is_one_header(lines.view().substr(start))) {
      refuse(call, "A header may not contain more than a single header, new line detected");
      return nullptr;
    }
    lines << '\n';
  }
  Bio writer = new_writer();
  BIO_write(writer.get(), lines.view().data(), size_of(lines.view()));
  return call.failed() ? nullptr : std::move(writer);
}

bool save_verified(Call& call, std::size_t argument, OptionalPath path, std::string_view bytes) {
  return !path || write_file(call, argument, *path, bytes) ||
         refuse(call, "Signature OK, but cannot open ", *path, " for writing");
}

bool save_signers(Call& call, OptionalPath path, STACK_OF(X509) * signers) {
  const Bio writer = new_writer();
  for (int index = 0; index < sk_X509_num(signers); ++index)
    PEM_write_bio_X509(writer.get(), sk_X509_value(signers, index));
  sk_X509_free(signers);
  return save_verified(call, 3, path, written_to(writer));
}

Array list_contents(Call& call, const STACK_OF(X509) * certificates, const STACK_OF(X509_CRL) * revocations) {
  Array texts(call.heap());
  for (int index = 0; index < sk_X509_num(certificates); ++index) {
    texts->append(pem_of(call.heap(), sk_X509_value(certificates, index)));
  }
  for (int index = 0; index < sk_X509_CRL_num(revocations); ++index) {
    const Bio writer = new_writer();
    PEM_write_bio_X509_CRL(writer.get(), sk_X509_CRL_value(revocations, index));
    texts->set(index, call.string(written_to(writer)));
  }
  return texts;
}

}  // namespace minphp::openssl
