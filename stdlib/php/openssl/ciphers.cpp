// Symmetric ciphers, with a key that the script gives or one that is sealed for public keys.
#include <set>
#include <vector>

#include "stdlib/php/openssl/objects.h"
#include "stdlib/support/arguments.h"
#include "stdlib/support/binary_text.h"
#include "stdlib/support/string_building.h"

namespace minphp::openssl {
namespace {

enum Option : std::uint8_t { RawData = 1, ZeroPadding = 2, DontZeroPadKey = 4 };

constexpr int longest_tag = 16;

using CipherContext = Handle<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free>;

// Passes the data through a context that is ready. Null on failure.
String run_cipher(Call& call, EVP_CIPHER_CTX* context, std::string_view data, bool needs_end = true) {
  const String result = String::uninitialized(call.heap(), data.size() + EVP_MAX_BLOCK_LENGTH);
  int size = 0;
  int last_size = 0;
  if (!result || !tick_bytes(call.vm(), data.size()) ||
      EVP_CipherUpdate(context, space_in(result), &size, bytes_of(data), size_of(data)) != 1 ||
      (needs_end && EVP_CipherFinal_ex(context, space_in(result) + size, &last_size) != 1)) {
    return {};
  }
  return cut_to(result, static_cast<std::size_t>(size) + static_cast<std::size_t>(last_size));
}

// One encryption or decryption. The steps come in the order of their declarations, and each is false if it fails.
class Crypting {
 public:
  Crypting(Call& call, bool encrypts) : call_(call), encrypts_(encrypts) {}

  bool choose_cipher(std::string_view name, bool has_iv) {
    cipher_ = cipher_named(call_.vm(), name);
    if (!cipher_) return refuse(call_, "Unknown cipher algorithm");
    mode_ = EVP_CIPHER_get_mode(cipher_.get());
    // The flag alone would also take in the ciphers that are joined with an HMAC for TLS.
    is_aead = (EVP_CIPHER_get_flags(cipher_.get()) & EVP_CIPH_FLAG_AEAD_CIPHER) != 0 && mode_ != EVP_CIPH_CBC_MODE;
    if (encrypts_ && !has_iv && !is_aead && EVP_CIPHER_get_iv_length(cipher_.get()) > 0) {
      refuse(call_, "Using an empty Initialization Vector (iv) is potentially insecure and not recommended");
    }
    return EVP_CipherInit_ex(context_.get(), cipher_.get(), nullptr, nullptr, nullptr, encrypts_ ? 1 : 0) == 1;
  }

  bool set_iv(std::string_view given) {
    const auto size = static_cast<std::size_t>(EVP_CIPHER_get_iv_length(cipher_.get()));
    iv_ = given;
    // OpenSSL says that CCM takes 12 bytes, but uses only 7 of them unless it is told the size.
    if (given.size() == size && mode_ != EVP_CIPH_CCM_MODE) return true;
    if (is_aead) {
      return control(EVP_CTRL_AEAD_SET_IVLEN, size_of(given)) ||
             refuse(call_, "Setting of IV length for AEAD mode failed");
    }
    if (given.size() > size) {
      refuse(call_, "IV passed is ", given.size(), " bytes long which is longer than the ", size,
             " expected by selected cipher, truncating");
    } else if (!given.empty()) {
      refuse(call_, "IV passed is only ", given.size(), " bytes long, cipher expects an IV of precisely ", size,
             " bytes, padding with \\0");
    }
    padded_iv_ = given.substr(0, size);
    iv_ = padded_iv_.append(size - padded_iv_.size(), '\0');
    return true;
  }

  // An encryption has the size alone.
  bool set_tag(int size, std::string_view tag = {}) {
    const bool needs_size = mode_ == EVP_CIPH_OCB_MODE || (encrypts_ && mode_ == EVP_CIPH_CCM_MODE);
    if (needs_size && !control(EVP_CTRL_AEAD_SET_TAG, size)) {
      return refuse(call_, "Setting tag length for AEAD cipher failed");
    }
    if (tag.empty()) return true;
    if (!is_aead) refuse(call_, "The tag is being ignored because the cipher method does not support AEAD");
    return !is_aead || control(EVP_CTRL_AEAD_SET_TAG, size, const_cast<char*>(tag.data())) ||
           refuse(call_, "Setting tag for AEAD cipher decryption failed");
  }

  bool set_key(std::string_view key, std::int64_t options) {
    const int size = EVP_CIPHER_get_key_length(cipher_.get());
    const bool is_short = size_of(key) < size;
    if (is_short ? (options & DontZeroPadKey) != 0 : size_of(key) > size) {
      const bool is_resized = EVP_CIPHER_CTX_set_key_length(context_.get(), size_of(key)) == 1;
      if (!is_resized && is_short) return refuse(call_, "Key length cannot be set for the cipher algorithm");
    }
    std::array<unsigned char, EVP_MAX_KEY_LENGTH> padded{};
    if (is_short) std::ranges::copy(key, padded.begin());
    const unsigned char* const bytes = is_short ? padded.data() : bytes_of(key);
    if (EVP_CipherInit_ex(context_.get(), nullptr, nullptr, bytes, bytes_of(iv_), -1) != 1) return false;
    if ((options & ZeroPadding) != 0) EVP_CIPHER_CTX_set_padding(context_.get(), 0);
    return true;
  }

  // Null on failure.
  String run(std::string_view data, std::string_view associated) {
    const bool is_single_run = mode_ == EVP_CIPH_CCM_MODE;
    int size = 0;
    if (is_single_run && EVP_CipherUpdate(context_.get(), nullptr, &size, nullptr, size_of(data)) != 1) {
      refuse(call_, "Setting of data length failed");
      return {};
    }
    if (is_aead && EVP_CipherUpdate(context_.get(), nullptr, &size, bytes_of(associated), size_of(associated)) != 1) {
      refuse(call_, "Setting of additional application data failed");
      return {};
    }
    return call_.failed() ? String() : run_cipher(call_, context_.get(), data, encrypts_ || !is_single_run);
  }

  bool give_tag(int size, Reference* tag) {
    if (tag == nullptr) return !is_aead || refuse(call_, "A tag should be provided when using AEAD mode");
    if (!is_aead) return assign(call_.vm(), *tag, nullptr);
    std::array<char, longest_tag> bytes{};
    if (size <= 0 || size > longest_tag || !control(EVP_CTRL_AEAD_GET_TAG, size, bytes.data())) {
      return refuse(call_, "Retrieving verification tag failed");
    }
    return assign(call_.vm(), *tag, call_.string({bytes.data(), static_cast<std::size_t>(size)}));
  }

  bool is_aead = false;

 private:
  bool control(int command, int size, void* data = nullptr) const {
    return size >= 0 && EVP_CIPHER_CTX_ctrl(context_.get(), command, size, data) > 0;
  }

  Call& call_;
  bool encrypts_;
  int mode_ = 0;
  Cipher cipher_;
  CipherContext context_{EVP_CIPHER_CTX_new()};
  std::string_view iv_;
  std::string padded_iv_;
};

Result<Value> encrypt(Call& call, std::string_view data, std::string_view algorithm, std::string_view key,
                      std::int64_t options, std::string_view iv, Reference* tag, std::string_view associated,
                      std::int64_t tag_length) {
  if (tag_length > INT_MAX) return call.vm().throw_new("ValueError", "tag_len is too long");
  const auto tag_size = static_cast<int>(std::max<std::int64_t>(tag_length, -1));
  Crypting crypting(call, true);
  const bool is_ready = crypting.choose_cipher(algorithm, !iv.empty()) && crypting.set_iv(iv) &&
                        crypting.set_tag(tag_size) && crypting.set_key(key, options);
  const String result = is_ready ? crypting.run(data, associated) : String();
  if (!result || !crypting.give_tag(tag_size, tag)) return false;
  return or_false((options & RawData) != 0 ? result : encode_base64(call.heap(), result));
}

Result<Value> decrypt(Call& call, const String& given, std::string_view algorithm, std::string_view key,
                      std::int64_t options, std::string_view iv, std::optional<std::string_view> given_tag,
                      std::string_view associated) {
  if (algorithm.empty()) return call.value_error(2, "must not be empty");
  const String data = (options & RawData) != 0 ? given : decode_base64(call.heap(), given, false);
  if (!data) return refuse(call, "Failed to base64 decode the input");
  const std::string_view tag = given_tag.value_or("");
  Crypting crypting(call, false);
  const bool is_ready = crypting.choose_cipher(algorithm, true) && crypting.set_iv(iv) &&
                        crypting.set_tag(size_of(tag), tag) && crypting.set_key(key, options);
  return or_false(is_ready ? crypting.run(data, associated) : String());
}

template <auto measure>
Result<Value> cipher_size(Call& call, std::string_view algorithm) {
  if (algorithm.empty()) return call.value_error(1, "must not be empty");
  const Cipher cipher = cipher_named(call.vm(), algorithm);
  return cipher ? Value(measure(cipher.get())) : Value(refuse(call, "Unknown cipher algorithm"));
}

Array cipher_methods(Call& call, bool has_aliases) {
  struct Listing {
    std::set<std::string> names;
    bool has_aliases;
  } listing{{}, has_aliases};
  const auto add_cipher = [](EVP_CIPHER* cipher, void* data) {
    const auto add = [](const char* name, void* own) { static_cast<Listing*>(own)->names.insert(lowercase(name)); };
    add(EVP_CIPHER_get0_name(cipher), data);
    if (static_cast<Listing*>(data)->has_aliases) EVP_CIPHER_names_do_all(cipher, add, data);
  };
  EVP_CIPHER_do_all_provided(nullptr, add_cipher, &listing);
  Array names(call.heap());
  for (const std::string& name : listing.names) names->append(call.string(name));
  return names;
}

Result<Value> seal(Call& call, std::string_view data, Reference& sealed, Reference& sealed_keys, const Array& given,
                   std::string_view algorithm, Reference* iv) {
  Vm& vm = call.vm();
  if (given.empty()) return call.value_error(4, "must not be empty");
  const Cipher cipher = cipher_named(vm, algorithm);
  if (!cipher) return refuse(call, "Unknown cipher algorithm");
  const auto iv_size = static_cast<std::size_t>(EVP_CIPHER_get_iv_length(cipher.get()));
  if (iv == nullptr && iv_size > 0) return call.value_error(6, "cannot be null for the chosen cipher algorithm");
  std::vector<KeyHandle> held;
  std::vector<EVP_PKEY*> recipients;
  std::vector<String> envelopes;
  std::vector<unsigned char*> spaces;
  for (const auto [name, each] : given) {
    EVP_PKEY* const key = held.emplace_back(key_from(call, 4, each, KeySide::Public)).get();
    if (key == nullptr) return refuse(call, "Not a public key (", held.size(), "th member of pubkeys)");
    recipients.push_back(key);
    envelopes.push_back(String::uninitialized(vm.heap, static_cast<std::size_t>(EVP_PKEY_get_size(key)) + 1));
    if (!envelopes.back()) return Failed{};
    spaces.push_back(space_in(envelopes.back()));
  }
  std::vector<int> sizes(held.size());
  std::array<unsigned char, EVP_MAX_IV_LENGTH> iv_bytes{};
  const CipherContext context(EVP_CIPHER_CTX_new());
  const bool is_ready = EVP_SealInit(context.get(), cipher.get(), spaces.data(), sizes.data(), iv_bytes.data(),
                                     recipients.data(), static_cast<int>(recipients.size())) > 0;
  const String result = is_ready ? run_cipher(call, context.get(), data) : String();
  if (!result) return false;
  if (result.empty()) return 0;
  Array keys(vm.heap);
  for (std::size_t index = 0; index < envelopes.size(); ++index) {
    keys->append(cut_to(envelopes[index], static_cast<std::size_t>(sizes[index])));
  }
  if (assign(vm, sealed, result) && assign(vm, sealed_keys, keys) && iv != nullptr) {
    assign(vm, *iv, call.string(text_of(iv_bytes.data(), iv_size)));
  }
  return result.size();
}

Value open_sealed(Call& call, std::string_view data, Reference& output, std::string_view sealed_key, const Value& given,
                  std::string_view algorithm, std::optional<std::string_view> iv) {
  const KeyHandle key = key_from(call, 4, given, KeySide::Private);
  if (!key) return refuse(call, "Unable to coerce parameter 4 into a private key");
  const Cipher cipher = cipher_named(call.vm(), algorithm);
  if (!cipher) return refuse(call, "Unknown cipher algorithm");
  const int iv_size = EVP_CIPHER_get_iv_length(cipher.get());
  if (iv_size > 0 && !iv) {
    call.value_error(6, "cannot be null for the chosen cipher algorithm");
    return {};
  }
  if (iv_size > 0 && size_of(iv.value_or("")) != iv_size) return refuse(call, "IV length is invalid");
  const CipherContext context(EVP_CIPHER_CTX_new());
  const bool is_ready = EVP_OpenInit(context.get(), cipher.get(), bytes_of(sealed_key), size_of(sealed_key),
                                     bytes_of(iv.value_or("")), key.get()) > 0;
  const String result = is_ready ? run_cipher(call, context.get(), data) : String();
  return result && !result.empty() && assign(call.vm(), output, result);
}

constexpr auto functions = builtin_table(
    row<encrypt>("openssl_encrypt(string $data, string $cipher_algo, string $passphrase, int $options = 0, "
                 "string $iv = '', &$tag = null, string $aad = '', int $tag_length = 16): string|false "
                 "sensitive $data sensitive $passphrase"),
    row<decrypt>("openssl_decrypt(string $data, string $cipher_algo, string $passphrase, int $options = 0, "
                 "string $iv = '', ?string $tag = null, string $aad = ''): string|false sensitive $passphrase"),
    row<cipher_size<EVP_CIPHER_get_iv_length>>("openssl_cipher_iv_length(string $cipher_algo): int|false"),
    row<cipher_size<EVP_CIPHER_get_key_length>>("openssl_cipher_key_length(string $cipher_algo): int|false"),
    row<cipher_methods>("openssl_get_cipher_methods(bool $aliases = false): array"),
    row<seal>("openssl_seal(string $data, &$sealed_data, &$encrypted_keys, array $public_key, string $cipher_algo, "
              "&$iv = null): int|false sensitive $data"),
    row<open_sealed>("openssl_open(string $data, &$output, string $encrypted_key, $private_key, string $cipher_algo, "
                     "?string $iv = null): bool sensitive $output sensitive $private_key"));

constexpr auto constants =
    builtin_table(constant("OPENSSL_RAW_DATA", RawData), constant("OPENSSL_ZERO_PADDING", ZeroPadding),
                  constant("OPENSSL_DONT_ZERO_PAD_KEY", DontZeroPadKey));

}  // namespace

extern constexpr Builtins cipher_builtins{.functions = functions, .constants = constants};

}  // namespace minphp::openssl
