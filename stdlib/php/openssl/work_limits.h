// Limits on work that OpenSSL cannot be asked to give up
//
// An encrypted key says itself how many rounds turn the password into its cipher's key, and a key's numbers decide how
// long a signature takes. Neither can be interrupted, so what is far beyond real use is refused before it starts.
#pragma once

#include <openssl/x509.h>

#include <cstdint>
#include <string_view>

#include "stdlib/php/openssl/library.h"

namespace minphp::openssl {

inline constexpr int most_key_bits = 16384;
// Of all the numbers of a private key of that size, with room to spare.
inline constexpr long most_key_bytes = 12 << 10;

// The rounds that one call may spend on passwords. Each method is false, with a warning, once they are used up.
class RoundBudget {
 public:
  explicit RoundBudget(Call& call) : call_(call) {}

  bool take(double rounds);
  bool spend(const ASN1_INTEGER* rounds);
  bool spend(const X509_ALGOR* encryption);
  bool spend(const X509_SIG* encrypted_key);

 private:
  static constexpr double most_rounds = 10'000'000;

  Call& call_;
  double left_ = most_rounds;
};

// False, with a warning, if a key in the PEM text is too large, or too slow to decrypt.
bool has_usable_keys(Call& call, std::string_view text);
bool has_usable_size(Call& call, long key_bytes);

}  // namespace minphp::openssl
