// The hashing algorithms, and a digest in progress
//
// Nettle describes a hash by a table of three functions: start, update and finish. The checksums and xxHash are given
// the same form, so a Digest and an Hmac work with any algorithm. A Digest holds its state within itself, so making or
// copying one allocates nothing.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "stdlib/php/hash/saved_state.h"
#include "vm/sdk/builtin.h"

struct nettle_hash;

namespace minphp {

struct HashAlgorithm {
  enum class Kind : std::uint8_t { Cryptographic, Checksum, Murmur, WideMurmur, Xxh32, Xxh64, Xxh3 };

  std::string_view name;
  const nettle_hash* operations;  // the checksums too are given in Nettle's form
  Layout layout = nullptr;        // null if a digest in progress cannot be serialised
  Kind kind = Kind::Cryptographic;

  [[nodiscard]] std::size_t digest_size() const;
};

std::span<const HashAlgorithm> hash_algorithms();
// Null for an unknown name.
const HashAlgorithm* find_hash_algorithm(std::string_view name);

struct DigestBytes {
  std::array<char, 64> bytes;
  std::size_t size;

  operator std::string_view() const { return {bytes.data(), size}; }
};

class Digest {
 public:
  explicit Digest(const HashAlgorithm& algorithm);
  Digest(const Digest& other);
  Digest& operator=(const Digest&) = delete;

  [[nodiscard]] const HashAlgorithm& algorithm() const { return algorithm_; }

  // Applies the seed or secret of MurmurHash and xxHash, before any update. False on failure.
  bool configure(Call& call, const Array& options);
  void update(std::string_view bytes);
  // For input that may be long. False when one of the engine's limits has ended the script.
  bool update(Vm& vm, std::string_view bytes);
  // Saves or restores it. The algorithm must have a layout.
  void pass_through(StateList& list) { algorithm_.layout(list, state()); }
  // Ends the digest.
  DigestBytes finish();

  static constexpr std::size_t largest_state = 576;
  static constexpr std::size_t state_alignment = 64;

 private:
  // XXH3 wants more alignment than an engine's heap gives, so the state lies somewhere within the storage.
  [[nodiscard]] void* state() const;
  bool configure_secret(Call& call, const Value& secret);

  const HashAlgorithm& algorithm_;
  String secret_;  // XXH3's state points into it
  std::array<char, largest_state + state_alignment> storage_;
};

// The two halves of an HMAC, each of which has taken in the key. A copy serves another message.
struct Hmac {
  Hmac(const HashAlgorithm& algorithm, std::string_view key);

  // Ends the message, which has gone to `inner`.
  DigestBytes finish();

  Digest inner;
  Digest outer;
};

}  // namespace minphp
