#include "stdlib/databases/mongodb/uri.h"

#include <algorithm>

#include "stdlib/databases/mongodb/types.h"
#include "stdlib/support/url.h"
#include "vm/sdk/builtin.h"

namespace minphp::mongodb {
namespace {

constexpr std::string_view scheme = "mongodb://";
constexpr std::size_t longest_uri = 8192;

// Others would make the library sleep, read files or open sockets of its own; and it ignores those that it does not
// know.
constexpr std::array<std::string_view, 17> known_options{"appName",
                                                         "authMechanism",
                                                         "authSource",
                                                         "connectTimeoutMS",
                                                         "directConnection",
                                                         "journal",
                                                         "replicaSet",
                                                         "socketTimeoutMS",
                                                         "ssl",
                                                         "tls",
                                                         "tlsAllowInvalidCertificates",
                                                         "tlsAllowInvalidHostnames",
                                                         "tlsCAFile",
                                                         "tlsCertificateKeyFile",
                                                         "tlsCertificateKeyFilePassword",
                                                         "w",
                                                         "wTimeoutMS"};

template <typename... Pieces>
Uri refuse_uri(Vm& vm, const Pieces&... message) {
  throw_mongo(vm, "MongoConnectionException", concat(message...), BadOption);
  return nullptr;
}

bool check_option(Vm& vm, std::string_view name) {
  const auto is_it = [&](std::string_view known) { return equals_ignoring_case(known, name); };
  if (std::ranges::any_of(known_options, is_it)) return true;
  refuse_uri(vm, "The connection option '", name, "' is not supported");
  return false;
}

bool check_query(Vm& vm, std::string_view uri) {
  for (std::size_t mark = uri.find('?'); mark < uri.size() - 1; mark = uri.find('&', mark + 1)) {
    if (!check_option(vm, uri.substr(mark + 1, uri.find_first_of("=&", mark + 1) - mark - 1))) return false;
  }
  return true;
}

}  // namespace

Uri parse_uri(Vm& vm, std::string_view text, const Array& options) {
  if (text.find("://") != std::string_view::npos && !text.starts_with(scheme)) {
    return refuse_uri(vm, "Only ", scheme, " addresses are supported");
  }
  if (text.size() > longest_uri) return refuse_uri(vm, "The address is too long");
  std::string whole = text.starts_with(scheme) ? std::string(text) : concat(scheme, text);
  if (!check_query(vm, whole)) return nullptr;

  String user;
  String password;
  String database;
  for (const auto [key, given] : options) {
    const String name = key.to_string(vm.heap);
    const Value value = given.dereferenced();
    if (name == "connect" || value.is_null()) continue;
    const String setting = value.is_bool() ? String(vm.heap, value.is_true() ? "true" : "false") : to_string(vm, value);
    if (vm.failed()) return nullptr;
    if (setting.size() > longest_uri || setting.view().find('\0') != std::string_view::npos) {
      return refuse_uri(vm, "The connection option '", name, "' is too long or has a null byte");
    }
    if (name == "username" || name == "password" || name == "db") {
      (name == "username" ? user : name == "password" ? password : database) = setting;
    } else if (check_option(vm, name)) {
      if (whole.find('/', scheme.size()) == std::string::npos) whole += '/';
      if (!whole.ends_with('?')) whole += whole.find('?') == std::string::npos ? '?' : '&';
      StringBuilder encoded(vm.heap);
      encode_url(encoded, setting, UrlEncoding::Raw);
      whole += concat(name, "=", encoded.finish());
    } else {
      return nullptr;
    }
  }
  if (whole.find('\0') != std::string::npos) return refuse_uri(vm, "The address has a null byte");

  bson_error_t error{};
  Uri uri(mongoc_uri_new_with_error(whole.c_str(), &error));
  if (!uri) return refuse_uri(vm, error.message);
  if ((user && !mongoc_uri_set_username(uri.get(), user.c_str())) ||
      (password && !mongoc_uri_set_password(uri.get(), password.c_str())) ||
      (database && !mongoc_uri_set_database(uri.get(), database.c_str()))) {
    return refuse_uri(vm, "The user, password and database must be UTF-8");
  }
  const char* mechanism = mongoc_uri_get_auth_mechanism(uri.get());
  if (mechanism != nullptr && !std::string_view(mechanism).starts_with("SCRAM-SHA-")) {
    return refuse_uri(vm, "The authentication mechanism '", mechanism, "' is not supported");
  }
  return uri;
}

std::string identity_of(const mongoc_uri_t& uri) {
  std::string identity;
  for (const auto part :
       {mongoc_uri_get_string, mongoc_uri_get_username, mongoc_uri_get_password, mongoc_uri_get_database}) {
    if (const char* text = part(&uri)) identity += text;
    identity += '\0';
  }
  return identity;
}

}  // namespace minphp::mongodb
