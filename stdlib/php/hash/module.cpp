// The hash extension, and md5, sha1 and crc32.
#include <libdeflate.h>
#include <nettle/nettle-meta.h>

#include "stdlib/io/opening.h"
#include "stdlib/php/hash/digest.h"
#include "stdlib/support/binary_text.h"
#include "stdlib/support/records.h"
#include "stdlib/support/string_building.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

constexpr HashAlgorithm md5{"md5", &nettle_md5};
constexpr HashAlgorithm sha1{"sha1", &nettle_sha1};

constexpr std::int64_t hmac_flag = 1;

bool is_cryptographic(const HashAlgorithm& algorithm) { return algorithm.kind == HashAlgorithm::Kind::Cryptographic; }

// Null, with a ValueError about the first argument.
const HashAlgorithm* algorithm_argument(Call& call, std::string_view name, bool must_be_cryptographic) {
  const HashAlgorithm* const algorithm = find_hash_algorithm(name);
  if (algorithm != nullptr && (!must_be_cryptographic || is_cryptographic(*algorithm))) return algorithm;
  call.value_error(1, "must be a valid ", must_be_cryptographic ? "cryptographic " : "", "hashing algorithm");
  return nullptr;
}

String present(Call& call, std::string_view digest, bool as_binary) {
  return as_binary ? call.string(digest) : encode_hex(call.heap(), digest);
}

// Gives a digest its message, from a text or from a file. Each is false if it could not be read.
using Feeder = bool (*)(Call& call, std::size_t argument, std::string_view given, Digest& digest);

bool from_text(Call& call, std::size_t /*argument*/, std::string_view text, Digest& digest) {
  return digest.update(call.vm(), text);
}

constexpr std::size_t read_size = 1 << 16;

bool from_file(Call& call, std::size_t argument, std::string_view path, Digest& digest) {
  const Ref<Stream> file = path_argument(call, argument, path) ? open_stream(call, path, "rb") : nullptr;
  while (file) {
    const String bytes = file->read(call, read_size);
    if (!bytes || call.failed() || !digest.update(call.vm(), bytes)) break;
    if (bytes.empty()) return true;
  }
  return false;
}

template <const HashAlgorithm& algorithm, Feeder feed>
Value fixed_hash(Call& call, std::string_view message, bool as_binary) {
  Digest digest(algorithm);
  if (!feed(call, 1, message, digest)) return false;
  return present(call, digest.finish(), as_binary);
}

std::uint32_t crc32(Call& call, std::string_view text) {
  tick_bytes(call.vm(), text.size());
  return libdeflate_crc32(0, text.data(), text.size());
}

template <Feeder feed>
Value hash(Call& call, std::string_view name, std::string_view message, bool as_binary, const Array& options) {
  const HashAlgorithm* const algorithm = algorithm_argument(call, name, false);
  if (algorithm == nullptr) return {};
  Digest digest(*algorithm);
  if (!digest.configure(call, options) || !feed(call, 2, message, digest)) return false;
  return present(call, digest.finish(), as_binary);
}

template <Feeder feed>
Value hash_hmac(Call& call, std::string_view name, std::string_view message, std::string_view key, bool as_binary) {
  const HashAlgorithm* const algorithm = algorithm_argument(call, name, true);
  if (algorithm == nullptr) return {};
  Hmac hmac(*algorithm, key);
  if (!feed(call, 2, message, hmac.inner)) return false;
  return present(call, hmac.finish(), as_binary);
}

template <bool only_cryptographic>
Array algorithm_names(Call& call) {
  Array names(call.heap());
  for (const HashAlgorithm& algorithm : hash_algorithms()) {
    if (!only_cryptographic || is_cryptographic(algorithm)) names->append(call.string(algorithm.name));
  }
  return names;
}

// The sizes are equal, and the time depends on nothing else. Nettle's memeql_sec() takes a byte at a time.
bool same_in_constant_time(std::string_view left, std::string_view right) {
  std::uint64_t differences = 0;
  const auto add = [&differences](std::uint64_t difference) {
    differences |= difference;
    asm volatile("" : "+r"(differences));  // so that the compiler cannot stop at the first
  };
  std::size_t at = 0;
  for (; at + 8 <= left.size(); at += 8) add(word_at(left, at) ^ word_at(right, at));
  for (; at < left.size(); ++at) add(code_of(left[at]) ^ code_of(right[at]));
  return differences == 0;
}

Result<bool> hash_equals(Call& call, const Value& known, const Value& given) {
  if (!known.is_string()) return call.type_error(1, "must be of type string, ", value_name(known), " given");
  if (!given.is_string()) return call.type_error(2, "must be of type string, ", value_name(given), " given");
  return known.as_string().size() == given.as_string().size() &&
         same_in_constant_time(known.as_string(), given.as_string());
}

// Key derivation

DigestBytes authenticate(Hmac keyed, std::initializer_list<std::string_view> message) {
  for (const std::string_view part : message) keyed.inner.update(part);
  return keyed.finish();
}

// Joins `make_block(1)`, `make_block(2)` and so on. Null on failure.
template <typename MakeBlock>
String derive_key(Call& call, std::size_t size, MakeBlock make_block) {
  String key = String::uninitialized(call.heap(), size);
  for (std::size_t filled = 0, number = 1; key && filled < size; ++number) {
    const DigestBytes block = make_block(static_cast<std::uint32_t>(number));
    if (call.failed() || !call.vm().tick(16)) return {};
    filled += std::string_view(block).copy(key->data() + filled, size - filled);
  }
  return key;
}

Result<String> hash_pbkdf2(Call& call, std::string_view name, std::string_view password, std::string_view salt,
                           std::int64_t iterations, std::int64_t length, bool as_binary, const Array& /*options*/) {
  const HashAlgorithm* const algorithm = algorithm_argument(call, name, true);
  if (algorithm == nullptr) return Failed{};
  if (iterations <= 0) return call.value_error(4, "must be greater than 0");
  if (length < 0) return call.value_error(5, "must be greater than or equal to 0");
  const std::size_t size = length == 0 ? algorithm->digest_size() : (as_binary ? length : length - (length / 2));
  const Hmac keyed(*algorithm, password);
  Hmac salted = keyed;
  salted.inner.update(salt);
  const String key = derive_key(call, size, [&](std::uint32_t number) {
    const std::array<char, 4> counter{static_cast<char>(number >> 24), static_cast<char>(number >> 16),
                                      static_cast<char>(number >> 8), static_cast<char>(number)};
    DigestBytes round = authenticate(salted, {{counter.data(), counter.size()}});
    DigestBytes block = round;
    for (std::int64_t done = 1; done < iterations && call.vm().tick(16); ++done) {
      round = authenticate(keyed, {round});
      for (std::size_t at = 0; at < block.size; ++at)
        block.bytes[at] = static_cast<char>(block.bytes[at] ^ round.bytes[at]);
    }
    return block;
  });
  if (!key || as_binary) return key;
  String digits = encode_hex(call.heap(), key);
  if (digits && length > 0) digits->set_size(length);
  return digits;
}

Result<String> hash_hkdf(Call& call, std::string_view name, std::string_view key, std::int64_t length,
                         std::string_view info, std::string_view salt) {
  const HashAlgorithm* const algorithm = algorithm_argument(call, name, true);
  if (algorithm == nullptr) return Failed{};
  const auto longest = static_cast<std::int64_t>(255 * algorithm->digest_size());
  if (key.empty()) return call.value_error(2, "must not be empty");
  if (length < 0) return call.value_error(3, "must be greater than or equal to 0");
  if (length > longest) return call.value_error(3, "must be less than or equal to ", longest);
  const Hmac keyed(*algorithm, authenticate(Hmac(*algorithm, salt), {key}));
  DigestBytes block{};
  return derive_key(call, length == 0 ? algorithm->digest_size() : length, [&](std::uint32_t number) {
    const auto counter = static_cast<char>(number);
    return block = authenticate(keyed, {block, info, {&counter, 1}});
  });
}

// HashContext

struct HashContext final : BuiltinState {
  // For an HMAC, `digest` is its inner half.
  std::optional<Digest> digest;
  std::optional<Digest> outer;
  bool is_finalized = false;

  [[nodiscard]] bool is_usable() const { return digest && !is_finalized; }

  [[nodiscard]] Saving saving() const override { return is_usable() ? Saving::ByCopy : Saving::Impossible; }
  void copy_from(Vm& vm, Object& original) {
    const auto& other = original.state<HashContext>();
    if (!other.is_usable()) {
      vm.throw_new("ValueError", "Cannot clone a finalized HashContext");
      return;
    }
    digest.emplace(*other.digest);
    if (other.outer) outer.emplace(*other.outer);
  }
};

// Null, with a TypeError about the first argument.
HashContext* context_argument(Call& call, Object& object) {
  auto& context = object.state<HashContext>();
  if (context.is_usable()) return &context;
  call.type_error(1, "must be a valid, non-finalized HashContext");
  return nullptr;
}

Result<ObjectRef> hash_init(Call& call, std::string_view name, std::int64_t flags, std::string_view key,
                            const Array& options) {
  const HashAlgorithm* const algorithm = algorithm_argument(call, name, false);
  if (algorithm == nullptr) return Failed{};
  const bool is_hmac = (flags & hmac_flag) != 0;
  if (is_hmac && !is_cryptographic(*algorithm)) {
    return call.value_error(1, "must be a cryptographic hashing algorithm if HMAC is requested");
  }
  if (is_hmac && key.empty()) return call.value_error(3, "must not be empty when HMAC is requested");
  ObjectRef object = instantiate(call.vm(), "HashContext");
  if (!object) return Failed{};
  auto& context = object->state<HashContext>();
  if (is_hmac) {
    const Hmac hmac(*algorithm, key);
    context.digest.emplace(hmac.inner);
    context.outer.emplace(hmac.outer);
  } else {
    context.digest.emplace(*algorithm).configure(call, options);
  }
  return object;
}

bool hash_update(Call& call, Object& object, std::string_view text) {
  HashContext* const context = context_argument(call, object);
  return context != nullptr && context->digest->update(call.vm(), text);
}

bool hash_update_file(Call& call, Object& object, std::string_view path, Resource* /*stream_context*/) {
  HashContext* const context = context_argument(call, object);
  return context != nullptr && from_file(call, 2, path, *context->digest);
}

std::size_t hash_update_stream(Call& call, Object& object, Resource& resource, std::int64_t length) {
  HashContext* const context = context_argument(call, object);
  Stream* const stream = context != nullptr ? stream_argument(call, 2, resource) : nullptr;
  const std::size_t wanted = length < 0 ? SIZE_MAX : length;
  std::size_t taken = 0;
  while (stream != nullptr && taken < wanted && !stream->is_closed()) {
    const String bytes = stream->read(call, std::min(wanted - taken, read_size));
    if (!bytes || bytes.empty() || call.failed() || !context->digest->update(call.vm(), bytes)) break;
    taken += bytes.size();
  }
  return taken;
}

String hash_final(Call& call, Object& object, bool as_binary) {
  HashContext* const context = context_argument(call, object);
  if (context == nullptr) return {};
  context->is_finalized = true;
  if (context->outer) context->outer->update(context->digest->finish());
  return present(call, (context->outer ? context->outer : context->digest)->finish(), as_binary);
}

ObjectRef hash_copy(Call& call, Object& object) {
  return context_argument(call, object) != nullptr ? clone_object(call.vm(), object, nullptr) : nullptr;
}

Result<void> refuse_construction(Call& call) {
  return call.vm().throw_new("Exception", "Illegal call to private/final constructor");
}

constexpr std::string_view unserializable_hmac = "HashContext with HASH_HMAC option cannot be serialized";

Result<Array> save_context(Call& call) {
  Vm& vm = call.vm();
  const auto& context = call.state<HashContext>();
  if (context.outer) return vm.throw_new("Exception", unserializable_hmac);
  const std::string_view name = context.digest ? context.digest->algorithm().name : "";
  if (!context.is_usable() || context.digest->algorithm().layout == nullptr)
    return vm.throw_new("Exception", "HashContext for algorithm \"", name, "\" cannot be serialized");
  StateList state(vm.heap);
  Digest(*context.digest).pass_through(state);
  return Array::list(vm.heap,
                     Arguments{call.string(name), 0, state.list(), state.version, saved_properties(vm, call.self())});
}

Result<void> restore_context(Call& call, const Array& data) {
  Vm& vm = call.vm();
  auto& context = call.state<HashContext>();
  if (context.digest) return vm.throw_new("Exception", "HashContext::__unserialize called on initialized object");
  const Value name = saved_field(data, 0);
  const Value flags = saved_field(data, 1);
  const Value fields = saved_field(data, 2);
  const Value version = saved_field(data, 3);
  const Value properties = saved_field(data, 4);
  constexpr std::string_view ill_formed = "Incomplete or ill-formed serialization data";
  if (!name.is_string() || !flags.is_int() || fields.is_undefined() || !version.is_int() || !properties.is_array())
    return vm.throw_new("Exception", ill_formed);
  if ((flags.as_int() & hmac_flag) != 0) return vm.throw_new("Exception", unserializable_hmac);
  const HashAlgorithm* const algorithm = find_hash_algorithm(name.as_string());
  if (algorithm == nullptr) return vm.throw_new("Exception", "Unknown hash algorithm");
  Digest digest(*algorithm);
  StateList state(fields.is_array() ? fields.as_array() : Array());
  if (algorithm->layout != nullptr) digest.pass_through(state);
  const bool is_known = algorithm->layout != nullptr && fields.is_array() && version.as_int() == state.version;
  if (!is_known || state.fault() != 0)
    return vm.throw_new("Exception", ill_formed, " (\"", algorithm->name, "\" code ", is_known ? state.fault() : -1,
                        ")");
  context.digest.emplace(digest);
  restore_properties(vm, call.self(), properties.as_array());
  return {};
}

Array debug_info(Call& call) {
  Array info = Array::hash(call.heap());
  if (const auto& digest = call.state<HashContext>().digest)
    info->set_text("algo", call.string(digest->algorithm().name));
  return info;
}

constexpr auto standard_functions = builtin_table(
    builtin<crc32>("crc32(string $string): int"),
    builtin<fixed_hash<md5, from_text>>("md5(string $string, bool $binary = false): string"),
    builtin<fixed_hash<md5, from_file>>("md5_file(string $filename, bool $binary = false): string|false"),
    builtin<fixed_hash<sha1, from_text>>("sha1(string $string, bool $binary = false): string"),
    builtin<fixed_hash<sha1, from_file>>("sha1_file(string $filename, bool $binary = false): string|false"));

constexpr auto functions = builtin_table(
    builtin<hash<from_text>>("hash(string $algo, string $data, bool $binary = false, array $options = []): string"),
    builtin<hash<from_file>>(
        "hash_file(string $algo, string $filename, bool $binary = false, array $options = []): string|false"),
    builtin<hash_hmac<from_text>>(
        "hash_hmac(string $algo, string $data, string $key, bool $binary = false): string sensitive $key"),
    builtin<hash_hmac<from_file>>("hash_hmac_file(string $algo, string $filename, string $key, bool $binary = false): "
                                  "string|false sensitive $key"),
    builtin<hash_init>(
        R"(hash_init(string $algo, int $flags = 0, string $key = "", array $options = []): HashContext sensitive $key)"),
    builtin<hash_update>("hash_update(HashContext $context, string $data): true"),
    builtin<hash_update_stream>("hash_update_stream(HashContext $context, resource $stream, int $length = -1): int"),
    builtin<hash_update_file>(
        "hash_update_file(HashContext $context, string $filename, ?resource $stream_context = null): bool"),
    builtin<hash_final>("hash_final(HashContext $context, bool $binary = false): string"),
    builtin<hash_copy>("hash_copy(HashContext $context): HashContext"),
    builtin<algorithm_names<false>>("hash_algos(): array"), builtin<algorithm_names<true>>("hash_hmac_algos(): array"),
    builtin<hash_pbkdf2>("hash_pbkdf2(string $algo, string $password, string $salt, int $iterations, int $length = 0, "
                         "bool $binary = false, array $options = []): string sensitive $password"),
    builtin<hash_equals>(
        "hash_equals($known_string, $user_string): bool sensitive $known_string sensitive $user_string"),
    builtin<hash_hkdf>(
        R"(hash_hkdf(string $algo, string $key, int $length = 0, string $info = "", string $salt = ""): string sensitive $key)"));

constexpr auto context_methods = builtin_table(
    builtin<refuse_construction>("private __construct()"), builtin<save_context>("__serialize(): array"),
    builtin<restore_context>("__unserialize(array $data): void"), builtin<debug_info>("__debugInfo(): array"));
constexpr auto classes = builtin_table(builtin_class<HashContext>("final class HashContext", context_methods));
constexpr auto constants = builtin_table(constant("HASH_HMAC", hmac_flag));

constexpr Builtins standard_hash_builtins{.functions = standard_functions};
constexpr Builtins hash_builtins{.functions = functions, .classes = classes, .constants = constants};
constexpr std::array parts{&standard_hash_builtins, &hash_builtins};

}  // namespace

extern constexpr Module hash_module{"hash", parts};

}  // namespace minphp
