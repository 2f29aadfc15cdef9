#include "stdlib/php/phar/signature.h"

#include <nettle/nettle-meta.h>

#include <algorithm>

#include "stdlib/io/opening.h"
#include "vm/sdk/scripts.h"

namespace minphp::phar {
namespace {

constexpr auto kinds = std::to_array<SignatureKind>({
    {1, "MD5", &nettle_md5, ""},
    {2, "SHA-1", &nettle_sha1, ""},
    {3, "SHA-256", &nettle_sha256, ""},
    {4, "SHA-512", &nettle_sha512, ""},
    {16, "OpenSSL", nullptr, "sha1"},
    {17, "OpenSSL_SHA256", nullptr, "sha256"},
    {18, "OpenSSL_SHA512", nullptr, "sha512"},
});

bool has_openssl(Vm& vm) { return find_builtin(vm, &Builtins::functions, "openssl_sign") != nullptr; }

}  // namespace

std::span<const SignatureKind> signature_kinds() { return kinds; }

const SignatureKind* signature_kind(std::int64_t number) {
  const auto* const found = std::ranges::find(kinds, number, &SignatureKind::number);
  return found != kinds.end() ? found : nullptr;
}

std::size_t digest_size(const SignatureKind& kind) { return kind.digest->digest_size; }

Signer::Signer(Vm& vm, const SignatureKind& kind) : vm_(vm), kind_(kind), signed_bytes_(vm.heap) {
  if (kind.digest == nullptr) return;
  context_.resize((kind.digest->context_size / sizeof(std::uint64_t)) + 1);
  kind.digest->init(context_.data());
}

bool Signer::add(std::string_view bytes) {
  if (kind_.digest == nullptr) return !(signed_bytes_ << bytes).failed();
  if (!bytes.empty())
    kind_.digest->update(context_.data(), bytes.size(), reinterpret_cast<const std::uint8_t*>(bytes.data()));
  return true;
}

std::string Signer::sign(const String& private_key) {
  if (kind_.digest != nullptr) {
    std::string digest(digest_size(kind_), '\0');
    kind_.digest->digest(context_.data(), digest.size(), reinterpret_cast<std::uint8_t*>(digest.data()));
    return digest;
  }
  if (!private_key || !has_openssl(vm_)) return {};
  const Ref<Reference> signature = Reference::make(vm_.heap, nullptr);
  call_function(vm_, "openssl_sign",
                {signed_bytes_.finish(), signature, private_key, String(vm_.heap, kind_.key_digest)});
  return signature->value.is_string() ? std::string(signature->value.as_string().view()) : "";
}

bool Signer::verify(Call& call, std::string_view signature, std::string_view archive_path) {
  if (kind_.digest != nullptr) return sign({}) == signature;
  const Ref<Stream> key = open_stream(call, concat(archive_path, ".pubkey"), "rb", {.is_quiet = true});
  if (!key || !has_openssl(vm_)) return false;
  const Value verdict = call_function(
      vm_, "openssl_verify",
      {signed_bytes_.finish(), call.string(signature), key->read_all(call), call.string(kind_.key_digest)});
  return verdict.is_int() && verdict.as_int() == 1;
}

bool check_signature(Call& call, Archive& archive, std::uint32_t kind, std::string_view signature,
                     std::initializer_list<Slice> parts, std::string& problem) {
  const SignatureKind* known = signature_kind(kind);
  if (known == nullptr) {
    problem = concat("phar \"", archive.path, "\" has a broken or unsupported signature");
    return false;
  }
  Signer signer(call.vm(), *known);
  const auto is_added = [&](const Slice& part) {
    return part.for_each_piece(call.vm(), [&](std::string_view piece) { return signer.add(piece); });
  };
  if (!std::ranges::all_of(parts, is_added) || !signer.verify(call, signature, archive.path)) {
    std::string name(known->digest != nullptr ? known->name : "openssl");
    std::erase(name, '-');
    problem = concat("phar \"", archive.path, "\" ", name, " signature could not be verified: broken signature");
    return false;
  }
  archive.signature_kind = kind;
  archive.signature = signature;
  return true;
}

}  // namespace minphp::phar
