#include "stdlib/php/standard/password/crypt.h"

#include <crypt.h>
#include <nettle/nettle-meta.h>
#include <nettle/sha2.h>

#include <charconv>
#include <cmath>
#include <memory>

namespace minphp {
namespace {

constexpr std::size_t longest_setting = 123;

class Hasher {
 public:
  Hasher(Vm& vm, const nettle_hash& hash) : vm_(vm), hash_(hash) { hash.init(&context_); }

  // It does nothing after a failure.
  Hasher& operator<<(std::string_view bytes) {
    if (!vm_.failed() && vm_.tick(1 + (bytes.size() / 64)))
      hash_.update(&context_, bytes.size(), reinterpret_cast<const std::uint8_t*>(bytes.data()));
    return *this;
  }
  // Adds the text again and again, up to `size` bytes.
  Hasher& repeat(std::string_view text, std::size_t size) {
    for (; size > text.size(); size -= text.size()) *this << text;
    return *this << text.substr(0, size);
  }
  // Nettle then starts anew.
  void finish(std::string& digest) {
    digest.resize(hash_.digest_size);
    hash_.digest(&context_, digest.size(), reinterpret_cast<std::uint8_t*>(digest.data()));
  }

  // The rounds that all three methods have.
  void stretch(std::string& digest, std::string_view password, std::string_view salt, std::int64_t rounds) {
    for (std::int64_t round = 0; round < rounds && !vm_.failed(); ++round) {
      const bool is_odd = round % 2 != 0;
      *this << (is_odd ? password : digest);
      if (round % 3 != 0) *this << salt;
      if (round % 7 != 0) *this << password;
      *this << (is_odd ? digest : password);
      finish(digest);
    }
  }

 private:
  Vm& vm_;
  const nettle_hash& hash_;
  sha512_ctx context_{};  // the largest
};

// Writes the bytes at these positions as one number, the first highest, in digits of six bits, the lowest first.
void put_group(std::string& out, std::string_view digest, std::initializer_list<std::size_t> positions) {
  constexpr std::string_view digits = "./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  std::uint32_t number = 0;
  for (const std::size_t position : positions) number = (number << 8) | code_of(digest[position]);
  for (std::size_t count = 0; count <= positions.size(); ++count, number >>= 6) out += digits[number % 64];
}

std::string_view salt_in(std::string_view rest, std::size_t longest) {
  return rest.substr(0, std::min(rest.find('$'), longest));
}

std::string md5_crypt(Vm& vm, std::string_view password, std::string_view setting) {
  const std::string_view salt = salt_in(setting.substr(3), 8);
  Hasher hasher(vm, nettle_md5);
  std::string digest;
  (hasher << password << salt << password).finish(digest);
  (hasher << password << "$1$" << salt).repeat(digest, password.size());
  for (std::size_t bits = password.size(); bits != 0; bits /= 2)
    hasher << (bits % 2 != 0 ? std::string_view("\0", 1) : password.substr(0, 1));
  hasher.finish(digest);
  hasher.stretch(digest, password, salt, 1000);
  std::string hash = concat("$1$", salt, "$");
  for (std::size_t at = 0; at < 5; ++at) put_group(hash, digest, {at, at + 6, at == 4 ? 5 : at + 12});
  put_group(hash, digest, {11});
  return hash;
}

void put_sha_digest(std::string& hash, std::string_view digest) {
  const bool is_short = digest.size() == SHA256_DIGEST_SIZE;
  const std::size_t third = digest.size() / 3;
  for (std::size_t at = 0; at < third; ++at) {
    const std::size_t turn = is_short ? 2 * at : at;
    const auto position = [&](std::size_t place) { return at + (third * ((turn + place) % 3)); };
    put_group(hash, digest, {position(0), position(1), position(2)});
  }
  if (is_short) {
    put_group(hash, digest, {31, 30});
  } else {
    put_group(hash, digest, {63});
  }
}

// Drepper's method.
std::string sha_crypt(Vm& vm, std::string_view password, std::string_view setting) {
  std::string hash(setting.substr(0, 3));
  std::string_view rest = setting.substr(3);
  std::int64_t rounds = 5000;
  constexpr std::string_view label = "rounds=";
  if (const std::size_t end =
          rest.starts_with(label) ? rest.find_first_not_of("0123456789", label.size()) : rest.size();
      end < rest.size() && rest[end] == '$') {
    rounds = string_to_int(rest.substr(label.size(), end - label.size()));
    if (rounds < 1000 || rounds > 999'999'999) return {};
    hash += concat(label, rounds, "$");
    rest.remove_prefix(end + 1);
  }
  const std::string_view salt = salt_in(rest, 16);
  const double nanoseconds = static_cast<double>(rounds) * static_cast<double>(100 + password.size());
  if (!fits_time_limit(vm, nanoseconds) || !vm.heap.admit(password.size(), 2)) return {};

  Hasher hasher(vm, setting[1] == '5' ? nettle_sha256 : nettle_sha512);
  std::string digest;
  (hasher << password << salt << password).finish(digest);
  (hasher << password << salt).repeat(digest, password.size());
  for (std::size_t bits = password.size(); bits != 0; bits /= 2) hasher << (bits % 2 != 0 ? digest : password);
  hasher.finish(digest);
  // What stands for the text in the rounds: as many bytes, from a digest of its repetitions.
  const auto stand_in = [&](std::string_view text, std::size_t repetitions) {
    std::string once;
    for (std::size_t done = 0; done < repetitions && !vm.failed(); ++done) hasher << text;
    hasher.finish(once);
    std::string repeated;
    while (repeated.size() < text.size()) repeated += once.substr(0, text.size() - repeated.size());
    return repeated;
  };
  const std::string long_password = stand_in(password, password.size());
  const std::string long_salt = stand_in(salt, 16 + code_of(digest[0]));
  hasher.stretch(digest, long_password, long_salt, rounds);
  hash += concat(salt, "$");
  put_sha_digest(hash, digest);
  return hash;
}

// The library gets no more of either text than the method reads, since it would refuse what PHP ignores.
std::string library_crypt(Vm& vm, std::string_view password, std::string_view setting) {
  if (setting.starts_with("$2")) {
    const std::int64_t cost = setting.size() > 6 ? string_to_int(setting.substr(4, 2)) : 0;
    if (cost <= 31 && !fits_time_limit(vm, 25'000 * std::exp2(static_cast<double>(cost)))) return {};
    password = password.substr(0, 72);
    setting = setting.substr(0, 29);
  } else if (setting.starts_with('_')) {
    setting = setting.substr(0, 9);
  } else {
    if (setting.starts_with('$')) return {};
    password = password.substr(0, 8);
    setting = setting.substr(0, 2);
  }
  const auto scratch = std::make_unique<crypt_data>();
  const char* const hash =
      crypt_rn(std::string(password).c_str(), std::string(setting).c_str(), scratch.get(), sizeof(crypt_data));
  return vm.limits.check() && hash != nullptr ? hash : "";
}

String php_crypt(Call& call, std::string_view password, std::string_view setting) {
  const std::string hash = run_crypt(call.vm(), password, setting);
  // The sign of a failure must differ from the setting, or any password would match it.
  return call.string(!hash.empty() ? hash : setting.starts_with("*0") ? "*1" : "*0");
}

constexpr auto functions =
    builtin_table(builtin<php_crypt>("crypt(string $string, string $salt): string sensitive $string"));
constexpr auto constants = builtin_table(
    constant("CRYPT_SALT_LENGTH", longest_setting), constant("CRYPT_STD_DES", 1), constant("CRYPT_EXT_DES", 1),
    constant("CRYPT_MD5", 1), constant("CRYPT_BLOWFISH", 1), constant("CRYPT_SHA256", 1), constant("CRYPT_SHA512", 1));

}  // namespace

std::string run_crypt(Vm& vm, std::string_view password, std::string_view setting) {
  password = password.substr(0, password.find('\0'));
  setting = setting.substr(0, std::min(setting.find('\0'), longest_setting));
  const auto method = setting.starts_with("$1$")                                 ? md5_crypt
                      : setting.starts_with("$5$") || setting.starts_with("$6$") ? sha_crypt
                                                                                 : library_crypt;
  const std::string hash = method(vm, password, setting);
  return vm.failed() ? "" : hash;
}

bool fits_time_limit(Vm& vm, double nanoseconds) {
  const std::int64_t deadline = vm.limits.time.deadline();
  if (deadline == INT64_MAX || nanoseconds < static_cast<double>(deadline - monotonic_nanoseconds())) return true;
  if (vm.limits.check()) vm.throw_error("The cost of the password hash is too high for the time limit");
  return false;
}

extern constexpr Builtins crypt_builtins{.functions = functions, .constants = constants};

}  // namespace minphp
