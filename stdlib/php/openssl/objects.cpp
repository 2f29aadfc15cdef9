#include "stdlib/php/openssl/objects.h"

#include <openssl/core_names.h>
#include <openssl/pem.h>

#include <vector>

#include "stdlib/php/openssl/work_limits.h"
#include "stdlib/support/string_building.h"

namespace minphp::openssl {
namespace {

// OpenSSL takes an allocator only before its first use in the process, which may have been the host's. So each object
// is charged an estimate instead, from the size of its encoding.
TextCharge estimate(Heap& heap, int encoded_size) {
  constexpr std::size_t overhead = 1024;
  constexpr std::size_t growth = 4;
  return {heap, overhead + (growth * static_cast<std::size_t>(std::max(encoded_size, 0)))};
}

KeyHandle held(EVP_PKEY* key) { return KeyHandle(key != nullptr && EVP_PKEY_up_ref(key) == 1 ? key : nullptr); }
Certificate held(X509* certificate) {
  return Certificate(certificate != nullptr && X509_up_ref(certificate) == 1 ? certificate : nullptr);
}

struct Opaque : BuiltinState {
  std::optional<int> compare(Vm& /*vm*/, Object& /*self*/, Object& /*other*/) override { return 1; }

  TextCharge charge;
};

struct KeyState final : Opaque {
  static constexpr std::string_view refuses_new =
      "Cannot directly construct OpenSSLAsymmetricKey, use openssl_pkey_new() instead";
  void save_from(Vm& /*vm*/, Object& original) {
    key = held(original.state<KeyState>().key.get());
    side = original.state<KeyState>().side;
  }

  KeyHandle key;
  KeySide side = KeySide::Public;
};

struct CertificateState final : Opaque {
  static constexpr std::string_view refuses_new =
      "Cannot directly construct OpenSSLCertificate, use openssl_x509_read() instead";
  void save_from(Vm& /*vm*/, Object& original) {
    certificate = held(original.state<CertificateState>().certificate.get());
  }

  Certificate certificate;
};

struct RequestState final : Opaque {
  static constexpr std::string_view refuses_new =
      "Cannot directly construct OpenSSLCertificateSigningRequest, use openssl_csr_new() instead";
  void save_from(Vm& /*vm*/, Object& original) { request = original.state<RequestState>().request; }

  Request request;
};

// Libraries pass the same PEM text for each signature, and decoding it takes OpenSSL longer than signing does.
template <typename Held>
struct Decoded final : ScratchState {
  static constexpr std::size_t capacity = 8;
  static constexpr std::size_t longest_text = 16 << 10;

  // `label` has all else that the outcome depends on.
  template <typename Decode>
  Held find(std::string_view text, std::string label, Decode decode) {
    for (const Entry& entry : entries) {
      if (entry.text == text && entry.label == label) return held(entry.decoded.get());
    }
    Held decoded(decode());
    if (!decoded || text.size() + label.size() > longest_text) return decoded;
    if (entries.size() == capacity) entries.erase(entries.begin());
    entries.push_back({std::string(text), std::move(label), held(decoded.get())});
    return decoded;
  }

  struct Entry {
    std::string text;
    std::string label;
    Held decoded;
  };
  std::vector<Entry> entries;
};

template <typename State>
State* state_of(const Value& value) {
  return value.is_object() ? state_if<State>(value.as_object()) : nullptr;
}

// Null for a value that is neither text nor an object, and if it cannot be read.
String source_of(Call& call, std::size_t argument, const Value& given) {
  if (!given.is_string() && !given.is_object()) return {};
  const String text = to_string(call.vm(), given);
  String source = call.failed() ? String() : text_or_file(call, argument, text);
  return source && may_parse(call.vm(), source) ? source : String();
}

Certificate decode_certificate(Vm& vm, std::string_view text) {
  return vm.state<Decoded<Certificate>>().find(
      text, {}, [&] { return PEM_read_bio_X509(reader_of(text).get(), nullptr, give_passphrase, nullptr); });
}

KeyHandle decode_key(Call& call, std::string_view text, KeySide side, std::optional<std::string_view> passphrase) {
  if (side == KeySide::Public && text.find("CERTIFICATE-----") != std::string_view::npos) {
    if (const Certificate certificate = decode_certificate(call.vm(), text)) {
      return KeyHandle(X509_get_pubkey(certificate.get()));
    }
  }
  std::string label = side == KeySide::Public ? "public" : concat("private ", passphrase.value_or(""));
  return call.vm().state<Decoded<KeyHandle>>().find(text, std::move(label), [&]() -> EVP_PKEY* {
    if (!has_usable_keys(call, text)) return nullptr;
    const Bio reader = reader_of(text);
    if (side == KeySide::Public) return PEM_read_bio_PUBKEY(reader.get(), nullptr, give_passphrase, nullptr);
    std::string_view given = passphrase.value_or("");
    return PEM_read_bio_PrivateKey(reader.get(), nullptr, give_passphrase, &given);
  });
}

KeyHandle single_key_from(Call& call, std::size_t argument, const Value& given, KeySide side,
                          std::optional<std::string_view> passphrase) {
  if (const auto* state = state_of<KeyState>(given)) {
    if (state->side == side) return held(state->key.get());
    refuse(call, side == KeySide::Private ? "Supplied key param is a public key"
                                          : "Don't know how to get public key from this private key");
    return nullptr;
  }
  if (const auto* state = state_of<CertificateState>(given)) {
    return KeyHandle(side == KeySide::Public ? X509_get_pubkey(state->certificate.get()) : nullptr);
  }
  const String text = source_of(call, argument, given);
  return text ? decode_key(call, text, side, passphrase) : nullptr;
}

constexpr auto classes =
    builtin_table(builtin_class<CertificateState>("final class OpenSSLCertificate; unserializable sealed"),
                  builtin_class<RequestState>("final class OpenSSLCertificateSigningRequest; unserializable sealed"),
                  builtin_class<KeyState>("final class OpenSSLAsymmetricKey; unserializable sealed"));

}  // namespace

std::span<const KeyNumber> numbers_of(KeyType type) {
  static constexpr std::array rsa{KeyNumber{"n", OSSL_PKEY_PARAM_RSA_N},
                                  KeyNumber{"e", OSSL_PKEY_PARAM_RSA_E},
                                  KeyNumber{"d", OSSL_PKEY_PARAM_RSA_D},
                                  KeyNumber{"p", OSSL_PKEY_PARAM_RSA_FACTOR1},
                                  KeyNumber{"q", OSSL_PKEY_PARAM_RSA_FACTOR2},
                                  KeyNumber{"dmp1", OSSL_PKEY_PARAM_RSA_EXPONENT1},
                                  KeyNumber{"dmq1", OSSL_PKEY_PARAM_RSA_EXPONENT2},
                                  KeyNumber{"iqmp", OSSL_PKEY_PARAM_RSA_COEFFICIENT1}};
  static constexpr std::array field{KeyNumber{"p", OSSL_PKEY_PARAM_FFC_P}, KeyNumber{"q", OSSL_PKEY_PARAM_FFC_Q},
                                    KeyNumber{"g", OSSL_PKEY_PARAM_FFC_G},
                                    KeyNumber{"priv_key", OSSL_PKEY_PARAM_PRIV_KEY},
                                    KeyNumber{"pub_key", OSSL_PKEY_PARAM_PUB_KEY}};
  if (type == KeyType::Rsa) return rsa;
  return field;
}

Value key_object(Vm& vm, KeyHandle key, KeySide side) {
  const ObjectRef object = key ? instantiate(vm, "OpenSSLAsymmetricKey") : nullptr;
  if (!object) return false;
  auto& state = object->state<KeyState>();
  state.charge = estimate(vm.heap, 3 * EVP_PKEY_get_size(key.get()));
  state.key = std::move(key);
  state.side = side;
  return object;
}

Value certificate_object(Vm& vm, Certificate certificate) {
  const ObjectRef object = certificate ? instantiate(vm, "OpenSSLCertificate") : nullptr;
  if (!object) return false;
  auto& state = object->state<CertificateState>();
  state.charge = estimate(vm.heap, i2d_X509(certificate.get(), nullptr));
  state.certificate = std::move(certificate);
  return object;
}

Value request_object(Vm& vm, Request request) {
  const ObjectRef object = request ? instantiate(vm, "OpenSSLCertificateSigningRequest") : nullptr;
  if (!object) return false;
  auto& state = object->state<RequestState>();
  state.charge = estimate(vm.heap, i2d_X509_REQ(request.get(), nullptr));
  state.request = std::move(request);
  return object;
}

EVP_PKEY* key_in(Object& object) { return object.state<KeyState>().key.get(); }

KeyHandle key_from(Call& call, std::size_t argument, const Value& given, KeySide side,
                   std::optional<std::string_view> passphrase) {
  // Whatever a key is wanted for takes far longer than a step.
  if (!call.vm().tick(Limits::budget_period)) return nullptr;
  const Value value = given.dereferenced();
  if (!value.is_array()) return single_key_from(call, argument, value, side, passphrase);
  const Value* key = value.as_array()->find(0);
  const Value* phrase = value.as_array()->find(1);
  if (key == nullptr || phrase == nullptr) {
    call.vm().throw_new("ValueError", "Key array must be of the form array(0 => key, 1 => phrase)");
    return nullptr;
  }
  const String text = to_string(call.vm(), Value(phrase->dereferenced()));
  return call.failed() ? nullptr : single_key_from(call, argument, Value(key->dereferenced()), side, text.view());
}

Certificate certificate_from(Call& call, std::size_t argument, const Value& given) {
  const Value value = given.dereferenced();
  if (const auto* state = state_of<CertificateState>(value)) return held(state->certificate.get());
  const String text = source_of(call, argument, value);
  return text ? decode_certificate(call.vm(), text) : nullptr;
}

Request request_from(Call& call, std::size_t argument, const Value& given) {
  if (const auto* state = state_of<RequestState>(given)) return state->request;
  const String text = source_of(call, argument, given);
  X509_REQ* request = text ? PEM_read_bio_X509_REQ(reader_of(text).get(), nullptr, give_passphrase, nullptr) : nullptr;
  return request != nullptr ? Request(request, X509_REQ_free) : nullptr;
}

Certificate required_certificate(Call& call, std::size_t argument, const Value& given) {
  Certificate certificate = certificate_from(call, argument, given);
  if (!certificate) refuse(call, "X.509 Certificate cannot be retrieved");
  return certificate;
}

Request required_request(Call& call, std::size_t argument, const Value& given) {
  Request request = request_from(call, argument, given);
  if (!request) refuse(call, "X.509 Certificate Signing Request cannot be retrieved");
  return request;
}

Certificates certificates_from(Call& call, std::size_t argument, const Value& given) {
  const Value value = given.dereferenced();
  const Array all = value.is_array() ? value.as_array() : Array::list(call.heap(), {&value, 1});
  Certificates list(sk_X509_new_null());
  for (const auto [key, each] : all) {
    Certificate certificate = certificate_from(call, argument, each);
    if (!certificate || !call.vm().tick()) return nullptr;
    sk_X509_push(list.get(), certificate.release());
  }
  return list;
}

String pem_of(Heap& heap, X509* certificate) {
  const Bio writer = new_writer();
  PEM_write_bio_X509(writer.get(), certificate);
  return {heap, written_to(writer)};
}

extern constexpr Builtins object_builtins{.classes = classes};

}  // namespace minphp::openssl
