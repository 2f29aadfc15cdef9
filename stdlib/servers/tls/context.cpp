// From options to OpenSSL's contexts, within the host's grants.
#include <openssl/err.h>
#include <openssl/pem.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "stdlib/servers/tls/openssl.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/scheduling.h"

namespace minphp::tls {
namespace {

// Reading certificates takes longer than a handshake, and reading the system's authorities far longer.
struct Cache final : LastingState {
  static constexpr std::size_t capacity = 16;

  struct Entry {
    std::shared_ptr<Context> context;
    std::string file_stamps;
  };

  std::vector<Entry> entries;  // the newest last
  Handle<X509_STORE, X509_STORE_free> system_authorities;
};

// Makes the paths absolute, and notes the files' states so that a renewed certificate is read again.
class FileCheck {
 public:
  FileCheck(Vm& vm, std::string& problem) : vm_(vm), problem_(problem) {}

  bool resolve(std::string& path, mode_t type = S_IFREG) {
    if (path.empty()) return true;
    errno = ENOENT;
    const std::optional<std::string> real =
        path.find('\0') == std::string::npos ? vm_.system.resolve(path, FileAccess::Read) : std::nullopt;
    struct stat status{};
    const bool exists = real && stat(real->c_str(), &status) == 0;
    // OpenSSL would block on a pipe, and takes a colon in a folder's path for the start of another.
    if (!exists || (status.st_mode & S_IFMT) != type || (type == S_IFDIR && real->find(':') != std::string::npos)) {
      const char* reason = !exists ? std::strerror(errno) : type == S_IFDIR ? "Not a usable folder" : "Not a file";
      problem_ = concat("Unable to read `", path, "': ", reason);
      return false;
    }
    path = *real;
    stamps += concat(status.st_ino, " ", status.st_size, " ", status.st_ctim.tv_sec, ".", status.st_ctim.tv_nsec, ";");
    return true;
  }

  bool resolve(TlsOptions::Identity& identity) {
    return resolve(identity.certificate_file) && resolve(identity.key_file);
  }

  bool resolve(TlsOptions& options) {
    return resolve(options.identity) && resolve(options.dh_parameters_file) &&
           (!options.verifies_peer || (resolve(options.ca_file) && resolve(options.ca_folder, S_IFDIR))) &&
           std::ranges::all_of(options.alternatives, [this](auto& identity) { return resolve(identity); });
  }

  std::string stamps;

 private:
  Vm& vm_;
  std::string& problem_;
};

bool trusts_system(const TlsOptions& options) {
  return options.verifies_peer && options.ca_file.empty() && options.ca_folder.empty();
}

void load_system_authorities(Vm& vm, Cache& cache) {
  if (cache.system_authorities) return;
  const FirstUse first_use(vm, "the system's certificate authorities");
  if (cache.system_authorities || vm.failed()) return;
  Handle<X509_STORE, X509_STORE_free> store(X509_STORE_new());
  if (!store) return;
  run_blocking(vm, [&] {
    X509_STORE_set_default_paths(store.get());
    // The pool's threads outlast OpenSSL, which would then never free what it keeps for them.
    OPENSSL_thread_stop();
  });
  cache.system_authorities = std::move(store);
}

// Without this, OpenSSL would ask at the terminal.
int give_passphrase(char* space, int size, int /*is_writing*/, void* context) {
  const std::string& passphrase = static_cast<Context*>(context)->options.passphrase;
  return static_cast<int>(passphrase.copy(space, static_cast<std::size_t>(size)));
}

int choose_protocol(SSL* /*connection*/, const unsigned char** chosen, unsigned char* size,
                    const unsigned char* offered, unsigned offered_size, void* context) {
  const std::string& own = static_cast<Context*>(context)->alpn_list;
  const int outcome = SSL_select_next_proto(const_cast<unsigned char**>(chosen), size,
                                            reinterpret_cast<const unsigned char*>(own.data()),
                                            static_cast<unsigned>(own.size()), offered, offered_size);
  return outcome == OPENSSL_NPN_NEGOTIATED ? SSL_TLSEXT_ERR_OK : SSL_TLSEXT_ERR_NOACK;
}

int choose_identity(SSL* connection, int* /*alert*/, void* data) {
  const Context& context = *static_cast<Context*>(data);
  const char* given = SSL_get_servername(connection, TLSEXT_NAMETYPE_host_name);
  const std::string_view name = given != nullptr ? given : "";
  const std::string wildcard = concat("*", name.substr(std::min(name.find('.'), name.size())));
  for (const std::string_view wanted : {name, std::string_view(wildcard)}) {
    for (std::size_t index = 0; index < context.options.alternatives.size(); ++index) {
      if (!equals_ignoring_case(context.options.alternatives[index].server_name, wanted)) continue;
      SSL_set_SSL_CTX(connection, context.identities[index + 1].get());
      return SSL_TLSEXT_ERR_OK;
    }
  }
  return SSL_TLSEXT_ERR_NOACK;
}

// Each step gives the problem, or nothing.

std::string limit_versions(SSL_CTX* target, unsigned versions) {
  struct Version {
    unsigned bit;
    int number;
    std::uint64_t exclusion;
  };
  constexpr std::array known{Version{TlsOptions::V1_0, TLS1_VERSION, SSL_OP_NO_TLSv1},
                             Version{TlsOptions::V1_1, TLS1_1_VERSION, SSL_OP_NO_TLSv1_1},
                             Version{TlsOptions::V1_2, TLS1_2_VERSION, SSL_OP_NO_TLSv1_2},
                             Version{TlsOptions::V1_3, TLS1_3_VERSION, SSL_OP_NO_TLSv1_3}};
  int lowest = 0;
  for (const Version& version : known) {
    if ((versions & version.bit) == 0) {
      SSL_CTX_set_options(target, version.exclusion);
    } else if (lowest == 0) {
      lowest = version.number;
    }
  }
  if (lowest == 0) return "No version of TLS is allowed, and SSLv2 and SSLv3 are not supported";
  SSL_CTX_set_min_proto_version(target, lowest);
  return {};
}

std::string set_identity(SSL_CTX* target, const TlsOptions::Identity& identity) {
  const std::string& certificate = identity.certificate_file;
  if (certificate.empty()) return {};
  const std::string& key = identity.key_file.empty() ? certificate : identity.key_file;
  if (SSL_CTX_use_certificate_chain_file(target, certificate.c_str()) != 1) {
    return concat("Unable to set local cert chain file `", certificate, "'");
  }
  if (SSL_CTX_use_PrivateKey_file(target, key.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(target) != 1) {
    return concat("Unable to set private key file `", key, "'");
  }
  return {};
}

std::string set_trust(SSL_CTX* target, Context& context, const Cache& cache) {
  const TlsOptions& options = context.options;
  if (!options.verifies_peer && (options.is_server || !options.verifies_peer_name)) return {};
  SSL_CTX_set_verify(target, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
  SSL_CTX_set_cert_verify_callback(target, verify_peer, &context);
  // PHP counts the authority's own certificate, and OpenSSL does not.
  SSL_CTX_set_verify_depth(target, std::max(options.verify_depth - 1, 0));
  if (!options.verifies_peer) return {};
  if (trusts_system(options)) {
    if (!cache.system_authorities) return "Unable to load the system's certificate authorities";
    SSL_CTX_set1_cert_store(target, cache.system_authorities.get());
  }
  if (!options.ca_file.empty() && SSL_CTX_load_verify_file(target, options.ca_file.c_str()) != 1) {
    return concat("Unable to load certificate authorities from `", options.ca_file, "'");
  }
  if (!options.ca_folder.empty() && SSL_CTX_load_verify_dir(target, options.ca_folder.c_str()) != 1) {
    return concat("Unable to load certificate authorities from `", options.ca_folder, "'");
  }
  if (options.is_server && !options.ca_file.empty()) {
    SSL_CTX_set_client_CA_list(target, SSL_load_client_CA_file(options.ca_file.c_str()));
  }
  return {};
}

std::string set_key_exchange(SSL_CTX* target, const TlsOptions& options) {
  if (!options.curve.empty() && SSL_CTX_set1_groups_list(target, options.curve.c_str()) != 1) {
    return "Invalid ecdh_curve specified";
  }
  if (options.dh_parameters_file.empty()) return {};
  const Handle<BIO, BIO_free_all> file(BIO_new_file(options.dh_parameters_file.c_str(), "r"));
  EVP_PKEY* const parameters = file ? PEM_read_bio_Parameters(file.get(), nullptr) : nullptr;
  SSL_CTX_set_dh_auto(target, 0);
  if (parameters != nullptr && SSL_CTX_set0_tmp_dh_pkey(target, parameters) == 1) return {};
  EVP_PKEY_free(parameters);
  return "Failed reading DH params";
}

std::string encode_protocols(Context& context) {
  for (std::string_view rest = context.options.alpn_protocols; !rest.empty();) {
    const std::string_view name = rest.substr(0, rest.find(','));
    if (name.empty() || name.size() > UINT8_MAX) return "Failed parsing comma-separated TLS ALPN protocol list";
    context.alpn_list.append(1, static_cast<char>(name.size())).append(name);
    rest.remove_prefix(std::min(name.size() + 1, rest.size()));
  }
  return {};
}

void set_role(SSL_CTX* target, Context& context) {
  const TlsOptions& options = context.options;
  if (!options.is_server) {
    SSL_CTX_set_alpn_protos(target, reinterpret_cast<const unsigned char*>(context.alpn_list.data()),
                            static_cast<unsigned>(context.alpn_list.size()));
    return;
  }
  if (options.prefers_own_ciphers) SSL_CTX_set_options(target, SSL_OP_CIPHER_SERVER_PREFERENCE);
  SSL_CTX_set_dh_auto(target, 1);
  // Clients carry their own tickets, so the server's memory stays flat. OpenSSL resumes only within a named context.
  SSL_CTX_set_session_cache_mode(target, SSL_SESS_CACHE_OFF);
  constexpr std::array<unsigned char, 1> name{0};
  SSL_CTX_set_session_id_context(target, name.data(), name.size());
  SSL_CTX_set_num_tickets(target, options.issues_tickets ? 1 : 0);
  if (!context.alpn_list.empty()) SSL_CTX_set_alpn_select_cb(target, choose_protocol, &context);
  if (!options.alternatives.empty()) {
    SSL_CTX_set_tlsext_servername_callback(target, choose_identity);
    SSL_CTX_set_tlsext_servername_arg(target, &context);
  }
}

std::string add_identity(Context& context, const TlsOptions::Identity& identity, const Cache& cache) {
  const TlsOptions& options = context.options;
  SSL_CTX* target = context.identities.emplace_back(SSL_CTX_new(TLS_method())).get();
  if (target == nullptr) return "SSL context creation failure";
  // Without renegotiation, a read never has to write and a write never has to read.
  SSL_CTX_set_options(
      target, SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_COMPRESSION | (options.issues_tickets ? 0 : SSL_OP_NO_TICKET));
  SSL_CTX_set_mode(target,
                   SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER | SSL_MODE_RELEASE_BUFFERS);
  SSL_CTX_set_read_ahead(target, options.reads_ahead ? 1 : 0);
  SSL_CTX_set_default_passwd_cb(target, give_passphrase);
  SSL_CTX_set_default_passwd_cb_userdata(target, &context);
  if (options.security_level >= 0) SSL_CTX_set_security_level(target, options.security_level);
  if (!options.ciphers.empty() && SSL_CTX_set_cipher_list(target, options.ciphers.c_str()) != 1) {
    return concat("Unable to use the ciphers `", options.ciphers, "'");
  }
  set_role(target, context);
  std::string problem = limit_versions(target, options.versions);
  if (problem.empty()) problem = set_key_exchange(target, options);
  if (problem.empty()) problem = set_identity(target, identity);
  return problem.empty() ? set_trust(target, context, cache) : problem;
}

std::string build(Context& context, const Cache& cache) {
  const TlsOptions& options = context.options;
  if (options.is_server && options.identity.certificate_file.empty() && options.alternatives.empty()) {
    return "A TLS server needs a certificate";
  }
  context.transport.reset(make_socket_transport());
  std::string problem = context.transport ? encode_protocols(context) : "SSL context creation failure";
  if (problem.empty()) problem = add_identity(context, options.identity, cache);
  for (const TlsOptions::Identity& identity : options.alternatives) {
    if (problem.empty()) problem = add_identity(context, identity, cache);
  }
  return problem;
}

}  // namespace

std::string take_errors() {
  std::string text;
  std::array<char, 256> line;
  while (const unsigned long code = ERR_get_error()) {
    ERR_error_string_n(code, line.data(), line.size());
    text += concat(text.empty() ? "" : "\n", line.data());
  }
  return text;
}

std::shared_ptr<TlsContext> make_context(Vm& vm, const TlsOptions& given, std::string& problem) {
  auto& cache = vm.state<Cache>();
  TlsOptions options = given;
  // This comes first, so that no coroutine runs between the check of a path and its use.
  if (trusts_system(options)) load_system_authorities(vm, cache);
  FileCheck files(vm, problem);
  if (vm.failed() || !files.resolve(options)) return nullptr;
  for (const Cache::Entry& entry : cache.entries) {
    if (entry.context->options == options && entry.file_stamps == files.stamps) return entry.context;
  }

  auto context = std::make_shared<Context>(vm.heap, std::move(options));
  ERR_clear_error();
  problem = build(*context, cache);
  if (!problem.empty()) {
    if (const char* reason = ERR_reason_error_string(ERR_peek_error())) problem += concat(": ", reason);
    ERR_clear_error();
    return nullptr;
  }
  if (cache.entries.size() == Cache::capacity) cache.entries.erase(cache.entries.begin());
  cache.entries.push_back({context, std::move(files.stamps)});
  return context;
}

}  // namespace minphp::tls
