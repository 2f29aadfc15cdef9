#include "stdlib/servers/tls/stream_options.h"

#include <algorithm>

#include "stdlib/io/context.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/scripts.h"

namespace minphp::tls {
namespace {

class OptionReader {
 public:
  OptionReader(Call& call, Ref<Resource> context) : call_(call), context_(std::move(context)) {}

  [[nodiscard]] Value find(std::string_view name) const { return context_option(context_, "ssl", name); }

  // As in PHP, null turns a switch off.
  void read(std::string_view name, bool& target) const {
    if (const Value given = find(name); !given.is_undefined()) target = is_truthy(given);
  }
  void read(std::string_view name, int& target) const {
    const Value given = find(name);
    if (!given.is_set() || call_.failed()) return;
    target = static_cast<int>(std::clamp<std::int64_t>(to_int(call_.vm(), given), -1, INT32_MAX));
  }
  void read(std::string_view name, std::string& target) const { convert(find(name), target); }

  void convert(const Value& given, std::string& target) const {
    if (!given.is_set() || call_.failed()) return;
    const String text = to_string(call_.vm(), given);
    if (!call_.failed()) target = text.view();
  }

  void refuse(std::string_view name, std::string_view reason) const {
    if (call_.failed()) return;
    call_.vm().throw_new("ValueError", call_.frame().function->name, "(): The ssl option \"", name, "\" ", reason);
  }

 private:
  Call& call_;
  Ref<Resource> context_;
};

// "tls://example.org:443" or "[::1]:443", without the scheme, the brackets and the port.
std::string_view host_in(std::string_view url) {
  if (url.starts_with("unix://")) return {};
  if (const std::size_t separator = url.find("://"); separator != std::string_view::npos)
    url.remove_prefix(separator + 3);
  return url.starts_with('[') ? url.substr(1, url.find(']') - 1) : url.substr(0, url.find(':'));
}

void read_versions(const OptionReader& reader, TlsOptions& options) {
  int lowest = 0;
  int highest = 0;
  reader.read("min_proto_version", lowest);
  reader.read("max_proto_version", highest);
  for (const unsigned version : {TlsOptions::V1_0, TlsOptions::V1_1, TlsOptions::V1_2, TlsOptions::V1_3}) {
    const auto bit = static_cast<int>(version);
    if (bit < lowest || (highest > 0 && bit > highest)) options.versions &= ~version;
  }
}

void read_alternatives(const OptionReader& reader, TlsOptions& options) {
  const Value given = reader.find("SNI_server_certs");
  if (!given.is_set() || !options.is_server || !options.sends_server_name) return;
  constexpr std::string_view shape = "must map host names to paths, or to arrays with local_cert and local_pk";
  if (!given.is_array()) return reader.refuse("SNI_server_certs", shape);
  for (const auto [name, entry] : given.as_array()) {
    TlsOptions::Identity& identity = options.alternatives.emplace_back();
    const Value files = entry.dereferenced();
    const auto convert = [&](std::string_view key, std::string& target) {
      if (const Value* path = files.as_array()->find_text(key)) reader.convert(Value(path->dereferenced()), target);
    };
    if (files.is_array()) {
      convert("local_cert", identity.certificate_file);
      convert("local_pk", identity.key_file);
    } else {
      reader.convert(files, identity.certificate_file);
    }
    if (!name.is_string() || identity.certificate_file.empty()) return reader.refuse("SNI_server_certs", shape);
    identity.server_name = name.as_string()->view();
  }
}

void read_fingerprints(const OptionReader& reader, StreamOptions& options) {
  const Value given = reader.find("peer_fingerprint");
  if (given.is_undefined()) return;
  if (given.is_string()) {
    const std::string_view text = given.as_string().view();
    if (text.size() == 32 || text.size() == 40)
      options.fingerprints.emplace_back(text.size() == 32 ? "md5" : "sha1", text);
  } else if (given.is_array()) {
    for (const auto [digest, text] : given.as_array()) {
      if (!digest.is_string() || !text.dereferenced().is_string()) {
        options.fingerprints.clear();
        break;
      }
      options.fingerprints.emplace_back(digest.as_string()->view(), text.dereferenced().as_string().view());
    }
  }
  if (options.fingerprints.empty()) {
    reader.refuse("peer_fingerprint", "must be an MD5 or SHA-1 digest, or an array such as [\"sha256\" => $digest]");
  }
}

}  // namespace

std::optional<StreamOptions> read_options(Call& call, const SocketStream& socket, std::int64_t method) {
  const OptionReader reader(call, socket.context);
  StreamOptions options{
      .tls = {.is_server = (method & tls_client_bit) == 0, .versions = static_cast<unsigned>(method)}};
  TlsOptions& tls = options.tls;
  if (!tls.is_server && socket.uri) options.peer_name = host_in(socket.uri);
  tls.verifies_peer_name = !tls.is_server;

  reader.read("peer_name", options.peer_name);
  reader.read("verify_peer", tls.verifies_peer);
  reader.read("verify_peer_name", tls.verifies_peer_name);
  reader.read("allow_self_signed", tls.allows_self_signed);
  reader.read("verify_depth", tls.verify_depth);
  tls.ca_file = call.vm().settings.get("openssl.cafile").value_or("");
  tls.ca_folder = call.vm().settings.get("openssl.capath").value_or("");
  reader.read("cafile", tls.ca_file);
  reader.read("capath", tls.ca_folder);
  reader.read("local_cert", tls.identity.certificate_file);
  reader.read("local_pk", tls.identity.key_file);
  reader.read("passphrase", tls.passphrase);
  reader.read("ciphers", tls.ciphers);
  if (tls.is_server) {
    reader.read("dh_param", tls.dh_parameters_file);
    reader.read("ecdh_curve", tls.curve);
  }
  reader.read("security_level", tls.security_level);
  reader.read("alpn_protocols", tls.alpn_protocols);
  reader.read("SNI_enabled", tls.sends_server_name);
  reader.read("honor_cipher_order", tls.prefers_own_ciphers);
  tls.issues_tickets = !is_truthy(reader.find("no_ticket"));
  read_versions(reader, tls);
  read_alternatives(reader, tls);
  read_fingerprints(reader, options);
  for (const std::string_view name : {"capture_peer_cert", "capture_peer_cert_chain"}) {
    if (is_truthy(reader.find(name)) && find_module(call.vm(), "openssl") == nullptr) {
      reader.refuse(name, "needs the module \"openssl\", which this engine does not have");
    }
  }
  if (call.failed()) return std::nullopt;
  return options;
}

}  // namespace minphp::tls
