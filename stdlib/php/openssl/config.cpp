#include "stdlib/php/openssl/config.h"

#include <algorithm>
#include <map>

#include "stdlib/support/records.h"

namespace minphp::openssl {
namespace {

constexpr std::size_t npos = std::string_view::npos;

struct CustomIds final : PlainState<CustomIds> {
  static constexpr std::size_t capacity = 1024;
  static constexpr std::size_t longest = 256;

  std::map<std::string, std::string, std::less<>> numbers_by_name;
};

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

// Takes what comes before the first of the separators, and that one.
std::string_view take_until(std::string_view& rest, std::string_view separators) {
  const std::string_view piece = rest.substr(0, rest.find_first_of(separators));
  rest.remove_prefix(std::min(piece.size() + 1, rest.size()));
  return piece;
}

// Each custom name in a list, or alone, becomes its numbers.
std::string with_numbers(Vm& vm, std::string_view list) {
  const auto& known = vm.state<CustomIds>().numbers_by_name;
  std::string result;
  for (std::string_view rest = list; !rest.empty();) {
    const std::string_view item = take_until(rest, ",");
    const auto found = known.find(trimmed(item));
    result.append(found != known.end() ? found->second : item).append(rest.empty() ? "" : ",");
  }
  return result;
}

bool add_custom_id(Call& call, std::string_view name, std::string_view numbers) {
  auto& known = call.vm().state<CustomIds>().numbers_by_name;
  if (known.contains(name) || OBJ_sn2nid(std::string(name).c_str()) != NID_undef) return true;
  const bool fits = known.size() < CustomIds::capacity && name.size() + numbers.size() <= CustomIds::longest;
  const ObjectId id(fits ? OBJ_txt2obj(std::string(numbers).c_str(), 1) : nullptr);
  if (!id) return refuse(call, "Problem creating object ", name, "=", numbers);
  known.emplace(name, numbers_in(id.get()));
  return true;
}

// The words by which a file makes OpenSSL itself read another, or the process's environment. Empty if it has none that
// the grants forbid.
std::string_view forbidden_word(const System& system, std::string_view text) {
  std::string joined(text);
  std::erase_if(joined, [](char byte) { return byte == '\\' || byte == '\r' || byte == '\n'; });
  for (const std::string_view word : {".include", "proxyCertInfo"}) {
    if (system.confines_paths() && joined.find(word) != npos) return word;
  }
  return !system.grants().environment && joined.find("ENV") != npos ? "ENV" : "";
}

std::string configured_path(Vm& vm) {
  for (const std::string_view variable : {"OPENSSL_CONF", "SSLEAY_CONF"}) {
    for (const auto& [name, value] : vm.system.environment()) {
      if (name == variable) return value;
    }
  }
  return {};
}

}  // namespace

ObjectId object_id(Vm& vm, std::string_view name) {
  if (name.size() > CustomIds::longest) return nullptr;
  return ObjectId(OBJ_txt2obj(with_numbers(vm, name).c_str(), 0));
}

std::string numbers_in(const ASN1_OBJECT* id) {
  std::array<char, CustomIds::longest> text{};
  OBJ_obj2txt(text.data(), text.size(), id, 1);
  return text.data();
}

std::string_view custom_name(Vm& vm, const ASN1_OBJECT* id) {
  const std::string wanted = numbers_in(id);
  for (const auto& [name, numbers] : vm.state<CustomIds>().numbers_by_name) {
    if (numbers == wanted) return name;
  }
  return {};
}

std::optional<Config> Config::load(Call& call, std::size_t argument, const Array* given) {
  const Array options = given != nullptr ? *given : Array();
  Config config;
  if (!config.read(call, argument, options) || !config.add_object_ids(call, argument)) return std::nullopt;
  if (const Value name = saved_field(options, "config_section_name"); name.is_string()) {
    config.main_section_ = name.as_string().view();
  }
  config.certificate_extensions = config.text_option(options, "x509_extensions", "x509_extensions");
  config.request_extensions = config.text_option(options, "req_extensions", "req_extensions");
  ERR_set_mark();
  config.digest_ = digest_named(call.vm(), config.text_option(options, "digest_alg", "default_md"));
  ERR_pop_to_mark();
  if (!config.digest_) config.digest_ = digest_named(call.vm(), "sha256");
  const bool is_sound = config.check_extensions(call, "extensions_section", config.certificate_extensions) &&
                        config.choose_key(call, options) && config.choose_string_mask(call) &&
                        config.check_extensions(call, "request_extensions_section", config.request_extensions);
  return is_sound ? std::optional(std::move(config)) : std::nullopt;
}

bool Config::read(Call& call, std::size_t argument, const Array& options) {
  file_.reset(NCONF_new(nullptr));
  const Value named = saved_field(options, "config");
  path_ = named.is_string() ? std::string(named.as_string().view()) : configured_path(call.vm());
  if (path_.empty() && !named.is_string()) {
    path_ = concat(X509_get_default_cert_area(), "/openssl.cnf");
    // The defaults serve a system that has no such file.
    ERR_set_mark();
    const bool is_loaded =
        NCONF_load(file_.get(), path_.c_str(), nullptr) == 1 ||
        NCONF_load_bio(file_.get(), reader_of("[req]\ndistinguished_name=dn\n[dn]\n").get(), nullptr) == 1;
    ERR_pop_to_mark();
    return is_loaded;
  }
  const String text = read_file(call, argument, path_);
  if (!text) ERR_raise(ERR_LIB_CONF, CONF_R_NO_SUCH_FILE);
  if (!text || !may_parse(call.vm(), text)) return false;
  if (const std::string_view word = forbidden_word(call.vm().system, text); !word.empty()) {
    return refuse(call, "The use of \"", word, "\" in ", path_, " is not granted");
  }
  // Each use of a variable can make a value of 64 KB.
  const auto variables = static_cast<std::size_t>(std::ranges::count(text.view(), '$'));
  return call.heap().admit_scratch(variables << 16) && NCONF_load_bio(file_.get(), reader_of(text).get(), nullptr) == 1;
}

bool Config::add_object_ids(Call& call, std::size_t argument) {
  ERR_set_mark();
  const char* const path = NCONF_get_string(file_.get(), nullptr, "oid_file");
  const char* const name = NCONF_get_string(file_.get(), nullptr, "oid_section");
  ERR_pop_to_mark();
  if (const String lines = path != nullptr ? read_file(call, argument, path) : String()) {
    for (std::string_view rest = lines; !rest.empty();) {
      std::string_view line = trimmed(take_until(rest, "\n"));
      const std::string_view numbers = take_until(line, " \t");
      line = trimmed(line);
      if (line.empty() || !is_digit(numbers[0])) continue;
      if (!add_custom_id(call, take_until(line, " \t"), numbers)) return false;
    }
  }
  if (name == nullptr) return !call.failed();
  STACK_OF(CONF_VALUE)* const entries = section(name);
  if (entries == nullptr) return refuse(call, "Problem loading oid section ", name);
  for (int index = 0; index < sk_CONF_VALUE_num(entries); ++index) {
    const CONF_VALUE* const each = sk_CONF_VALUE_value(entries, index);
    if (!add_custom_id(call, each->name, each->value)) return false;
  }
  return !call.failed();
}

bool Config::choose_key(Call& call, const Array& options) {
  if (const Value bits = saved_field(options, "private_key_bits"); bits.is_int()) {
    key_bits = bits.as_int();
  } else if (const char* const text = entry("default_bits")) {
    key_bits = string_to_int(text);
  }
  if (const Value type = saved_field(options, "private_key_type"); type.is_int()) key_type = type.as_int();
  if (const Value encrypts = saved_field(options, "encrypt_key"); !encrypts.is_undefined()) {
    encrypts_key = encrypts.is_true();
  } else if (const char* const text = entry(entry("encrypt_rsa_key") != nullptr ? "encrypt_rsa_key" : "encrypt_key")) {
    encrypts_key = std::string_view(text) != "no";
  }
  if (const Value cipher = saved_field(options, "encrypt_key_cipher"); encrypts_key && cipher.is_int()) {
    key_cipher = chosen_cipher(call.vm(), cipher);
    if (!key_cipher) return refuse(call, "Unknown cipher algorithm for private key");
  }
  const Value name = saved_field(options, "curve_name");
  if (!name.is_string()) return true;
  curve = OBJ_sn2nid(name.as_string().c_str());
  return curve != NID_undef || refuse(call, "Unknown elliptic curve (short) name ", name.as_string());
}

bool Config::choose_string_mask(Call& call) {
  const char* const text = entry("string_mask");
  const std::string_view name = text != nullptr ? text : "utf8only";
  char* end = nullptr;
  if (name.starts_with("MASK:") && name.size() > 5) {
    string_mask_ = std::strtoul(name.data() + 5, &end, 0);
  } else if (name == "nombstr") {
    string_mask_ = ~static_cast<unsigned long>(B_ASN1_BMPSTRING | B_ASN1_UTF8STRING);
  } else if (name == "pkix") {
    string_mask_ = ~static_cast<unsigned long>(B_ASN1_T61STRING);
  } else if (name == "default") {
    string_mask_ = UINT32_MAX;
  }
  const bool is_known = end != nullptr ? *end == '\0' : name == "utf8only" || string_mask_ != B_ASN1_UTF8STRING;
  return is_known || refuse(call, "Invalid global string mask setting ", name);
}

bool Config::check_extensions(Call& call, std::string_view kind, const std::string& section_name) const {
  X509V3_CTX context{};
  X509V3_set_ctx_test(&context);
  return add_extensions(call.vm(), context, section_name, nullptr) ||
         refuse(call, "Error loading ", kind, " section ", section_name, " of ", path_);
}

bool Config::add_extensions(Vm& vm, X509V3_CTX& context, const std::string& section_name,
                            STACK_OF(X509_EXTENSION) * *list) const {
  if (section_name.empty()) return true;
  X509V3_set_nconf(&context, file_.get());
  STACK_OF(CONF_VALUE)* const entries = section(section_name.c_str());
  for (int index = 0; index < sk_CONF_VALUE_num(entries); ++index) {
    const CONF_VALUE* const each = sk_CONF_VALUE_value(entries, index);
    const Handle<X509_EXTENSION, X509_EXTENSION_free> extension(X509V3_EXT_nconf(
        file_.get(), &context, with_numbers(vm, each->name).c_str(), with_numbers(vm, each->value).c_str()));
    if (!extension || (list != nullptr && X509v3_add_ext(list, extension.get(), -1) == nullptr)) return false;
  }
  return entries != nullptr;
}

const char* Config::entry(const char* name) const {
  ERR_set_mark();
  const char* const text = NCONF_get_string(file_.get(), main_section_.c_str(), name);
  ERR_pop_to_mark();
  return text;
}

std::string Config::text_option(const Array& options, std::string_view name, const char* entry_name) const {
  if (const Value given = saved_field(options, name); given.is_string()) return std::string(given.as_string().view());
  const char* const text = entry(entry_name);
  return text != nullptr ? text : "";
}

Handle<ASN1_STRING, ASN1_STRING_free> Config::field_value(const ASN1_OBJECT* field, std::string_view text) const {
  const int number = OBJ_obj2nid(field);
  const ASN1_STRING_TABLE* const rule = number != NID_undef ? ASN1_STRING_TABLE_get(number) : nullptr;
  unsigned long mask = rule != nullptr ? rule->mask : DIRSTRING_TYPE;
  if (rule == nullptr || (rule->flags & STABLE_NO_MASK) == 0) mask &= string_mask_;
  ASN1_STRING* value = nullptr;
  ASN1_mbstring_ncopy(&value, bytes_of(text), size_of(text), MBSTRING_UTF8, mask, rule != nullptr ? rule->minsize : 0,
                      rule != nullptr ? rule->maxsize : 0);
  return Handle<ASN1_STRING, ASN1_STRING_free>(value);
}

const EVP_MD* Config::digest_for(EVP_PKEY* key) const {
  const bool takes_none = EVP_PKEY_is_a(key, "ed25519") == 1 || EVP_PKEY_is_a(key, "ed448") == 1;
  return takes_none ? nullptr : digest_.get();
}

}  // namespace minphp::openssl
