// Digests, keys from passwords, and random bytes.
#include <algorithm>

#include "stdlib/php/openssl/library.h"
#include "stdlib/support/arguments.h"
#include "stdlib/support/binary_text.h"
#include "stdlib/support/random.h"
#include "stdlib/support/string_building.h"

namespace minphp::openssl {
namespace {

using Hash = std::array<unsigned char, EVP_MAX_MD_SIZE>;

Value digest(Call& call, std::string_view data, std::string_view algorithm, bool is_binary) {
  const Digest method = digest_named(call.vm(), algorithm);
  if (!method) return refuse(call, "Unknown digest algorithm");
  Hash hash;
  unsigned size = 0;
  if (!tick_bytes(call.vm(), data.size())) return {};
  if (EVP_Digest(data.data(), data.size(), hash.data(), &size, method.get(), nullptr) != 1) return false;
  const std::string_view bytes = text_of(hash.data(), size);
  return is_binary ? call.string(bytes) : encode_hex(call.heap(), bytes);
}

// OpenSSL's own PBKDF2 cannot be interrupted. This is its HMAC, with both of the key's pads hashed once.
class KeyedDigest {
 public:
  bool start(const EVP_MD* method, std::string_view password) {
    std::array<unsigned char, 256> key{};
    const auto block = static_cast<std::size_t>(EVP_MD_get_block_size(method));
    if (block > key.size() || EVP_MD_get_size(method) <= 0) return false;
    if (password.size() <= block) {
      std::ranges::copy(password, key.begin());
    } else if (EVP_Digest(password.data(), password.size(), key.data(), nullptr, method, nullptr) != 1) {
      return false;
    }
    const auto absorb = [&](const DigestContext& context, unsigned char change) {
      for (unsigned char& byte : key) byte ^= change;
      return EVP_DigestInit_ex(context.get(), method, nullptr) == 1 &&
             EVP_DigestUpdate(context.get(), key.data(), block) == 1;
    };
    size = static_cast<std::size_t>(EVP_MD_get_size(method));
    return absorb(inner_, 0x36) && absorb(outer_, 0x36 ^ 0x5c);
  }

  bool compute(std::string_view message, Hash& result) const {
    return go_on(inner_, message, result) && go_on(outer_, text_of(result.data(), size), result);
  }

  std::size_t size = 0;

 private:
  bool go_on(const DigestContext& from, std::string_view bytes, Hash& result) const {
    return EVP_MD_CTX_copy_ex(work_.get(), from.get()) == 1 &&
           EVP_DigestUpdate(work_.get(), bytes.data(), bytes.size()) == 1 &&
           EVP_DigestFinal_ex(work_.get(), result.data(), nullptr) == 1;
  }

  DigestContext inner_{EVP_MD_CTX_new()};
  DigestContext outer_{EVP_MD_CTX_new()};
  DigestContext work_{EVP_MD_CTX_new()};
};

Result<Value> pbkdf2(Call& call, std::string_view password, std::string_view salt, std::int64_t length,
                     std::int64_t iterations, std::string_view algorithm) {
  if (length > INT_MAX || iterations > INT_MAX) {
    return call.vm().throw_new("ValueError", length > INT_MAX ? "key" : "iterations", " is too long");
  }
  if (length <= 0) return call.value_error(3, "must be greater than 0");
  const Digest method = digest_named(call.vm(), algorithm.empty() ? "sha1" : algorithm);
  if (!method) return refuse(call, "Unknown digest algorithm");
  KeyedDigest hmac;
  if (iterations <= 0 || !hmac.start(method.get(), password)) return false;
  const String key = String::uninitialized(call.heap(), static_cast<std::size_t>(length));
  if (!key) return Failed{};
  std::string first = concat(salt, "0000");
  for (std::size_t done = 0, number = 1; done < key.size(); done += hmac.size, ++number) {
    for (std::size_t index = 0; index < 4; ++index)
      first[salt.size() + index] = static_cast<char>(number >> (24 - (8 * index)));
    Hash last{};
    if (!tick_bytes(call.vm(), first.size()) || !hmac.compute(first, last)) return false;
    Hash sum = last;
    for (std::int64_t round = 1; round < iterations; ++round) {
      if (!call.vm().tick(8) || !hmac.compute(text_of(last.data(), hmac.size), last)) return false;
      for (std::size_t index = 0; index < sum.size(); ++index) sum[index] ^= last[index];
    }
    std::copy_n(sum.begin(), std::min(hmac.size, key.size() - done), space_in(key) + done);
  }
  return key;
}

Result<String> pseudo_bytes(Call& call, std::int64_t length, Reference* is_strong) {
  if (length <= 0) return call.value_error(1, "must be greater than 0");
  if (length > INT_MAX) return call.value_error(1, "must be less than or equal to ", INT_MAX);
  const String bytes = String::uninitialized(call.heap(), static_cast<std::size_t>(length));
  if (!bytes || !fill_securely(call.vm(), {bytes->data(), bytes.size()})) return Failed{};
  if (is_strong != nullptr) assign(call.vm(), *is_strong, true);
  return bytes;
}

Array digest_methods(Call& call, bool has_aliases) {
  struct Listing {
    Array names;
    bool has_aliases;
  } listing{Array(call.heap()), has_aliases};
  OPENSSL_init_crypto(OPENSSL_INIT_ADD_ALL_DIGESTS, nullptr);
  const auto add = [](const OBJ_NAME* name, void* data) {
    const Listing& own = *static_cast<Listing*>(data);
    if (own.has_aliases || name->alias == 0) own.names->append(String(own.names->heap(), lowercase(name->name)));
  };
  OBJ_NAME_do_all_sorted(OBJ_NAME_TYPE_MD_METH, add, &listing);
  return listing.names;
}

constexpr auto functions =
    builtin_table(row<digest>("openssl_digest(string $data, string $digest_algo, bool $binary = false): string|false"),
                  row<digest_methods>("openssl_get_md_methods(bool $aliases = false): array"),
                  row<pbkdf2>("openssl_pbkdf2(string $password, string $salt, int $key_length, int $iterations, "
                              "string $digest_algo = 'sha1'): string|false sensitive $password"),
                  builtin<pseudo_bytes>("openssl_random_pseudo_bytes(int $length, &$strong_result = null): string"));

}  // namespace

extern constexpr Builtins digest_builtins{.functions = functions};

}  // namespace minphp::openssl
