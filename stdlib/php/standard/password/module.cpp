// Password hashing, with bcrypt from libxcrypt and Argon2 from its reference library.
#include <argon2.h>
#include <crypt.h>
#include <nettle/memops.h>

#include <charconv>

#include "stdlib/php/standard/password/crypt.h"
#include "stdlib/support/binary_text.h"
#include "stdlib/support/random.h"
#include "vm/sdk/builtin.h"

namespace minphp {

extern const Builtins crypt_builtins;

namespace {

// A script may also give these numbers.
enum Algorithm : std::uint8_t { Unknown, Bcrypt, Argon2i, Argon2id };
constexpr std::array<std::string_view, 4> identifiers{"", "2y", "argon2i", "argon2id"};

constexpr std::size_t salt_size = 16;

// How a hash is made.
struct Recipe {
  Algorithm algorithm = Unknown;
  std::int64_t cost = 12;
  std::int64_t memory_cost = 65'536;  // in KiB
  std::int64_t time_cost = 4;
  std::int64_t threads = 1;
  std::int64_t version = ARGON2_VERSION_13;

  bool operator==(const Recipe&) const = default;
};

Algorithm algorithm_named(std::string_view identifier) {
  const auto* const found = std::find(identifiers.begin(), identifiers.end(), identifier);
  return found == identifiers.end() ? Unknown : static_cast<Algorithm>(found - identifiers.begin());
}

Algorithm algorithm_of(const Value& given) {
  if (given.is_string()) return algorithm_named(given.as_string());
  if (given.is_null() || given.as_int() == 0) return Bcrypt;
  return given.as_int() >= Bcrypt && given.as_int() <= Argon2id ? static_cast<Algorithm>(given.as_int()) : Unknown;
}

Recipe recipe_from_options(Vm& vm, Algorithm algorithm, const Array& options) {
  Recipe recipe{algorithm};
  const auto read = [&](std::string_view name, std::int64_t& amount) {
    if (const Value* const given = options->find_text(name)) amount = to_int(vm, *given);
  };
  if (algorithm == Bcrypt) {
    read("cost", recipe.cost);
  } else {
    read("memory_cost", recipe.memory_cost);
    read("time_cost", recipe.time_cost);
    read("threads", recipe.threads);
  }
  return recipe;
}

bool read_field(std::string_view& text, std::string_view label, std::int64_t& amount) {
  if (!text.starts_with(label)) return false;
  text.remove_prefix(std::from_chars(text.begin() + label.size(), text.end(), amount).ptr - text.begin());
  return true;
}

// Leaves "$salt$digest" of an Argon2 hash in `hash`.
Recipe read_recipe(std::string_view& hash) {
  constexpr std::size_t bcrypt_size = 60;
  const std::size_t end = hash.starts_with('$') ? hash.find('$', 1) : std::string_view::npos;
  if (end == std::string_view::npos) return {};
  Recipe recipe{algorithm_named(hash.substr(1, end - 1))};
  if (recipe.algorithm == Unknown || (recipe.algorithm == Bcrypt && hash.size() != bcrypt_size)) return {};
  hash.remove_prefix(end);
  if (recipe.algorithm == Bcrypt) {
    read_field(hash, "$", recipe.cost);
    return recipe;
  }
  if (!read_field(hash, "$v=", recipe.version)) recipe.version = ARGON2_VERSION_10;
  read_field(hash, "$m=", recipe.memory_cost);
  read_field(hash, ",t=", recipe.time_cost);
  read_field(hash, ",p=", recipe.threads);
  return recipe;
}

// As in PHP, Argon2's memory is not the script's: it is gone when the call returns. But a script that may not raise its
// limits must not take the engine past twice the limit with it.
bool admit_working_memory(Vm& vm, std::size_t bytes) {
  Heap& heap = vm.heap;
  if (vm.settings.script_may_raise_limits || bytes + heap.reserved() <= 2 * heap.limit()) return true;
  return heap.refuse(bytes);
}

// Gives one of the library's error codes. The lanes run one after another, because an engine starts no threads.
int run_argon2(Vm& vm, const Recipe& recipe, std::string_view password, std::string_view salt, std::string& digest) {
  for (const std::int64_t amount : {recipe.memory_cost, recipe.time_cost, recipe.threads, recipe.version}) {
    if (amount < 0 || amount > UINT32_MAX) return ARGON2_INCORRECT_PARAMETER;
  }
  const double nanoseconds = 200.0 * static_cast<double>(recipe.memory_cost) * static_cast<double>(recipe.time_cost);
  if (!admit_working_memory(vm, recipe.memory_cost * 1024) || !fits_time_limit(vm, nanoseconds))
    return ARGON2_MEMORY_TOO_MUCH;
  const auto bytes_of = [](std::string_view text) {
    return reinterpret_cast<std::uint8_t*>(const_cast<char*>(text.data()));
  };
  argon2_context context{.out = bytes_of(digest),
                         .outlen = static_cast<std::uint32_t>(digest.size()),
                         .pwd = bytes_of(password),
                         .pwdlen = static_cast<std::uint32_t>(password.size()),
                         .salt = bytes_of(salt),
                         .saltlen = static_cast<std::uint32_t>(salt.size()),
                         .t_cost = static_cast<std::uint32_t>(recipe.time_cost),
                         .m_cost = static_cast<std::uint32_t>(recipe.memory_cost),
                         .lanes = static_cast<std::uint32_t>(recipe.threads),
                         .threads = 1,
                         .version = static_cast<std::uint32_t>(recipe.version)};
  const int status = argon2_ctx(&context, recipe.algorithm == Argon2i ? Argon2_i : Argon2_id);
  vm.limits.check();
  return status;
}

Result<String> hash_with_bcrypt(Vm& vm, const Recipe& recipe, std::string_view password, std::string_view salt) {
  if (password.find('\0') != std::string_view::npos) {
    return vm.throw_new("ValueError", "Bcrypt password must not contain null character");
  }
  if (recipe.cost < 4 || recipe.cost > 31) {
    return vm.throw_new("ValueError", "Invalid bcrypt cost parameter specified: ", recipe.cost);
  }
  std::array<char, CRYPT_GENSALT_OUTPUT_SIZE> setting{};
  crypt_gensalt_rn("$2y$", recipe.cost, salt.data(), salt_size, setting.data(), setting.size());
  const std::string hash = run_crypt(vm, password, setting.data());
  if (hash.empty()) return vm.failed() ? Failed{} : vm.throw_error("Password hashing failed for unknown reason");
  return String(vm.heap, hash);
}

Result<String> hash_with_argon2(Vm& vm, const Recipe& recipe, std::string_view password, std::string_view salt) {
  if (recipe.memory_cost < ARGON2_MIN_MEMORY || recipe.memory_cost > UINT32_MAX) {
    return vm.throw_new("ValueError", "Memory cost is outside of allowed memory range");
  }
  if (recipe.time_cost < ARGON2_MIN_TIME || recipe.time_cost > ARGON2_MAX_TIME) {
    return vm.throw_new("ValueError", "Time cost is outside of allowed time range");
  }
  if (recipe.threads < ARGON2_MIN_LANES || recipe.threads > ARGON2_MAX_LANES) {
    return vm.throw_new("ValueError", "Invalid number of threads");
  }
  std::string digest(32, '\0');
  const int status = run_argon2(vm, recipe, password, salt, digest);
  if (vm.failed()) return Failed{};
  if (status != ARGON2_OK) return vm.throw_new("ValueError", argon2_error_message(status));
  std::string hash = concat("$", identifiers[recipe.algorithm], "$v=", recipe.version, "$m=", recipe.memory_cost,
                            ",t=", recipe.time_cost, ",p=", recipe.threads);
  for (const std::string_view bytes : {salt, std::string_view(digest)}) {
    hash += concat("$", encode_base64(vm.heap, bytes));
    hash.erase(hash.find_last_not_of('=') + 1);
  }
  return String(vm.heap, hash);
}

Result<String> password_hash(Call& call, std::string_view password, const Value& given, const Array& options) {
  const Algorithm algorithm = algorithm_of(given);
  if (algorithm == Unknown) return call.value_error(2, "must be a valid password hashing algorithm");
  const Recipe recipe = recipe_from_options(call.vm(), algorithm, options);
  if (options->find_text("salt") != nullptr) {
    call.warning("The \"salt\" option has been ignored, since providing a custom salt is no longer supported");
  }
  std::array<char, salt_size> salt;
  if (call.failed() || !fill_securely(call.vm(), salt)) return Failed{};
  return (algorithm == Bcrypt ? hash_with_bcrypt : hash_with_argon2)(call.vm(), recipe, password,
                                                                     {salt.data(), salt_size});
}

bool equal_in_constant_time(std::string_view left, std::string_view right) {
  return left.size() == right.size() && memeql_sec(left.data(), right.data(), left.size()) != 0;
}

bool password_verify(Call& call, std::string_view password, const String& hash) {
  std::string_view rest = hash;
  const Recipe recipe = read_recipe(rest);
  if (recipe.algorithm != Argon2i && recipe.algorithm != Argon2id) {
    const std::string computed = run_crypt(call.vm(), password, hash.c_str());
    return !computed.empty() && equal_in_constant_time(computed, hash);
  }
  const std::size_t cut = rest.starts_with('$') ? rest.find('$', 1) : std::string_view::npos;
  if (cut == std::string_view::npos) return false;
  const String salt = decode_base64(call.heap(), rest.substr(1, cut - 1), true);
  const String expected = decode_base64(call.heap(), rest.substr(cut + 1), true);
  if (!salt || !expected) return false;
  std::string digest(expected.size(), '\0');
  return run_argon2(call.vm(), recipe, password, salt, digest) == ARGON2_OK && equal_in_constant_time(digest, expected);
}

bool password_needs_rehash(Call& call, std::string_view hash, const Value& given, const Array& options) {
  const Algorithm algorithm = algorithm_of(given);
  return algorithm != Unknown && read_recipe(hash) != recipe_from_options(call.vm(), algorithm, options);
}

Array password_get_info(Call& call, std::string_view hash) {
  const Recipe recipe = read_recipe(hash);
  Array options = Array::hash(call.heap());
  std::string_view name = identifiers[recipe.algorithm];
  if (recipe.algorithm == Unknown) {
    name = "unknown";
  } else if (recipe.algorithm == Bcrypt) {
    name = "bcrypt";
    options->set_text("cost", recipe.cost);
  } else {
    options->set_text("memory_cost", recipe.memory_cost);
    options->set_text("time_cost", recipe.time_cost);
    options->set_text("threads", recipe.threads);
  }
  Array info = Array::hash(call.heap());
  info->set_text("algo", recipe.algorithm == Unknown ? Value(nullptr) : call.string(identifiers[recipe.algorithm]));
  info->set_text("algoName", call.string(name));
  info->set_text("options", std::move(options));
  return info;
}

Array password_algos(Call& call) {
  Array names(call.heap());
  for (const Algorithm algorithm : {Bcrypt, Argon2i, Argon2id}) names->append(call.string(identifiers[algorithm]));
  return names;
}

constexpr auto functions = builtin_table(
    builtin<password_get_info>("password_get_info(string $hash): array"),
    builtin<password_hash>(
        "password_hash(string $password, string|int|null $algo, array $options = []): string sensitive $password"),
    builtin<password_needs_rehash>(
        "password_needs_rehash(string $hash, string|int|null $algo, array $options = []): bool"),
    builtin<password_verify>("password_verify(string $password, string $hash): bool sensitive $password"),
    builtin<password_algos>("password_algos(): array"));

constexpr auto constants = builtin_table(
    constant("PASSWORD_DEFAULT", identifiers[Bcrypt]), constant("PASSWORD_BCRYPT", identifiers[Bcrypt]),
    constant("PASSWORD_BCRYPT_DEFAULT_COST", Recipe{}.cost), constant("PASSWORD_ARGON2I", identifiers[Argon2i]),
    constant("PASSWORD_ARGON2ID", identifiers[Argon2id]),
    constant("PASSWORD_ARGON2_DEFAULT_MEMORY_COST", Recipe{}.memory_cost),
    constant("PASSWORD_ARGON2_DEFAULT_TIME_COST", Recipe{}.time_cost),
    constant("PASSWORD_ARGON2_DEFAULT_THREADS", Recipe{}.threads), constant("PASSWORD_ARGON2_PROVIDER", "standard"));

constexpr Builtins password_builtins{.functions = functions, .constants = constants};
constexpr std::array parts{&password_builtins, &crypt_builtins};

}  // namespace

extern constexpr Module password_module{"standard", parts};

}  // namespace minphp
