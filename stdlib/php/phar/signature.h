// The signatures of archives: a digest, or one that is signed with a key through the openssl functions.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "stdlib/php/phar/archive.h"

struct nettle_hash;

namespace minphp::phar {

struct SignatureKind {
  std::uint32_t number;  // the constant of the class Phar
  std::string_view name;
  const nettle_hash* digest;  // null if it uses a key
  std::string_view key_digest;
};

inline constexpr std::uint32_t usual_signature = 3;

std::span<const SignatureKind> signature_kinds();
// Null if there is none of that number.
const SignatureKind* signature_kind(std::int64_t number);
std::size_t digest_size(const SignatureKind& kind);

class Signer {
 public:
  Signer(Vm& vm, const SignatureKind& kind);

  bool add(std::string_view bytes);
  // Empty on failure.
  std::string sign(const String& private_key);
  // With a key, the public one lies beside the archive, in a file that ends in ".pubkey".
  bool verify(Call& call, std::string_view signature, std::string_view archive_path);

 private:
  Vm& vm_;
  const SignatureKind& kind_;
  std::vector<std::uint64_t> context_;
  StringBuilder signed_bytes_;
};

// Checks the signature over the parts, and notes it in the archive. False, with the reason in `problem`, if it fails.
bool check_signature(Call& call, Archive& archive, std::uint32_t kind, std::string_view signature,
                     std::initializer_list<Slice> parts, std::string& problem);

}  // namespace minphp::phar
