#include "stdlib/servers/http_client/settings.h"

#include "stdlib/servers/http/tls_options.h"
#include "stdlib/support/http_fields.h"
#include "vm/sdk/builtin.h"

namespace minphp::http_client {
namespace {

// Frames are always masked and nothing is compressed, which any peer accepts.
constexpr std::string_view known_options =
    "timeout,connect_timeout,read_timeout,write_timeout,max_response_size,keep_alive,defer,open_websocket_ping_frame,"
    "open_websocket_pong_frame,ssl_host_name,ssl_verify_peer,ssl_allow_self_signed,ssl_cafile,ssl_capath,ssl_cert_file,"
    "ssl_key_file,ssl_passphrase,ssl_ciphers,websocket_mask,websocket_compression,http_compression,open_tcp_nodelay";

}  // namespace

Settings Settings::read(Call& call, const Array& given) {
  Vm& vm = call.vm();
  const auto& defaults = vm.state<swoole::Options>();
  const auto seconds = [&](std::string_view name, double otherwise) {
    const Value* value = given->find_text(name);
    return value != nullptr ? to_float(vm, *value) : otherwise;
  };
  const auto is_on = [&](std::string_view name, bool otherwise) {
    const Value* value = given->find_text(name);
    return value != nullptr ? to_bool(vm, *value) : otherwise;
  };
  const bool has_timeout = given->find_text("timeout") != nullptr;
  Settings settings{.timeout = seconds("timeout", -1),
                    .connect_timeout = seconds("connect_timeout", defaults.socket_connect_timeout),
                    .read_timeout = seconds("read_timeout", has_timeout ? -1 : defaults.socket_read_timeout),
                    .write_timeout = seconds("write_timeout", has_timeout ? -1 : defaults.socket_write_timeout),
                    .keeps_alive = is_on("keep_alive", true),
                    .defers = is_on("defer", false),
                    .shows_pings = is_on("open_websocket_ping_frame", false),
                    .shows_pongs = is_on("open_websocket_pong_frame", false),
                    .tls = http::read_tls_options(vm, given, false)};
  if (const Value* name = given->find_text("ssl_host_name")) settings.peer_name = to_string(vm, *name).view();
  if (const Value* size = given->find_text("max_response_size")) {
    const std::int64_t bytes = to_int(vm, *size);
    if (bytes <= 0 && !call.failed()) call.value_error(1, "must have a max_response_size above 0");
    settings.max_response_size = bytes;
  }
  return settings;
}

void check_option_names(Call& call, const Array& given) {
  for (const auto [key, value] : given) {
    const String name = key.to_string(call.heap());
    if (call.failed() || http::lists(known_options, name)) continue;
    const std::string_view text = name;
    if (text.starts_with("http_proxy_") || text.starts_with("socks5_") || text.starts_with("bind_")) {
      call.value_error(1, "has the option \"", name, "\", which is not supported");
    } else {
      call.warning("The option \"", name, "\" is not supported");
    }
  }
}

}  // namespace minphp::http_client
