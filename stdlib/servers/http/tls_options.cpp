#include "stdlib/servers/http/tls_options.h"

#include "vm/sdk/builtin.h"

namespace minphp::http {

TlsOptions read_tls_options(Vm& vm, const Array& given, bool is_server) {
  TlsOptions options{.is_server = is_server};
  const auto read = [&]<typename T>(std::string_view name, T& out) {
    const Value* value = given->find_text(name);
    if (value == nullptr) return;
    if constexpr (std::is_same_v<T, bool>) {
      out = is_truthy(*value);
    } else {
      out = to_string(vm, *value).view();
    }
  };
  read("ssl_cert_file", options.identity.certificate_file);
  read("ssl_key_file", options.identity.key_file);
  read("ssl_passphrase", options.passphrase);
  read("ssl_verify_peer", options.verifies_peer);
  read("ssl_allow_self_signed", options.allows_self_signed);
  read("ssl_client_cert_file", options.ca_file);
  read("ssl_cafile", options.ca_file);
  read("ssl_capath", options.ca_folder);
  read("ssl_ciphers", options.ciphers);
  options.verifies_peer_name = options.verifies_peer;
  return options;
}

}  // namespace minphp::http
