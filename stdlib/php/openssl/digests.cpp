// Digests, keys from passwords, and random bytes.
#include <algorithm>

#include "stdlib/php/openssl/work_limits.h"
#include "stdlib/support/arguments.h"
#include "stdlib/support/binary_text.h"
#include "stdlib/support/random.h"
#include "stdlib/support/string_building.h"

namespace minphp::openssl {
namespace {

Value digest(Call& call, std::string_view data, std::string_view algorithm, bool is_binary) {
  const Digest method = digest_named(call.vm(), algorithm);
  if (!method) return refuse(call, "Unknown digest algorithm");
  std::array<unsigned char, EVP_MAX_MD_SIZE> hash{};
  unsigned size = 0;
  if (!tick_bytes(call.vm(), data.size())) return {};
  if (EVP_Digest(data.data(), data.size(), hash.data(), &size, method.get(), nullptr) != 1) return false;
  const std::string_view bytes = text_of(hash.data(), size);
  return is_binary ? call.string(bytes) : encode_hex(call.heap(), bytes);
}

Result<Value> pbkdf2(Call& call, std::string_view password, std::string_view salt, std::int64_t length,
                     std::int64_t iterations, std::string_view algorithm) {
  if (length > INT_MAX || iterations > INT_MAX) {
    return call.vm().throw_new("ValueError", length > INT_MAX ? "key" : "iterations", " is too long");
  }
  if (length <= 0) return call.value_error(3, "must be greater than 0");
  const Digest method = digest_named(call.vm(), algorithm.empty() ? "sha1" : algorithm);
  if (!method) return refuse(call, "Unknown digest algorithm");
  const int size = EVP_MD_get_size(method.get());
  if (iterations <= 0 || size <= 0) return false;
  // OpenSSL's own is slower than that of the module "hash", and cannot be interrupted.
  constexpr std::array common{NID_md5, NID_sha1, NID_sha224, NID_sha256, NID_sha384, NID_sha512};
  if (const int type = EVP_MD_get_type(method.get()); std::ranges::find(common, type) != common.end()) {
    return call_function(call.vm(), "hash_pbkdf2",
                         {call.string(OBJ_nid2ln(type)), call.argument(1), call.argument(2), iterations, length, true});
  }
  const std::int64_t blocks = (length + size - 1) / size;
  const std::int64_t rounds = iterations + (length_of(salt) / size);
  if (!RoundBudget(call).take(static_cast<double>(blocks) * static_cast<double>(rounds))) return false;
  const String key = String::uninitialized(call.heap(), static_cast<std::size_t>(length));
  const bool is_made =
      key && PKCS5_PBKDF2_HMAC(password.data(), size_of(password), bytes_of(salt), size_of(salt),
                               static_cast<int>(iterations), method.get(), size_of(key), space_in(key)) == 1;
  return is_made ? Value(key) : false;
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
