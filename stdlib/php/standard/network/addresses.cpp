// Host names, and IP addresses as text, bytes and numbers.
#include <arpa/inet.h>
#include <unistd.h>

#include <algorithm>
#include <climits>

#include "stdlib/io/endpoint.h"
#include "stdlib/support/arguments.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

Result<Value> ip2long(Call& call, const String& text) {
  if (!path_argument(call, 1, text)) return Failed{};
  in_addr address{};
  return inet_pton(AF_INET, text.c_str(), &address) == 1 ? Value(ntohl(address.s_addr)) : Value(false);
}

String long2ip(Call& call, std::int64_t number) {
  StringBuilder out(call.heap(), INET_ADDRSTRLEN);
  out << ((number >> 24) & 255) << '.' << ((number >> 16) & 255) << '.' << ((number >> 8) & 255) << '.'
      << (number & 255);
  return out.finish();
}

Value php_inet_ntop(Call& call, std::string_view bytes) {
  if (bytes.size() != sizeof(in_addr) && bytes.size() != sizeof(in6_addr)) return false;
  std::array<char, INET6_ADDRSTRLEN> text{};
  inet_ntop(bytes.size() == sizeof(in_addr) ? AF_INET : AF_INET6, bytes.data(), text.data(), text.size());
  return call.string(text.data());
}

Result<Value> php_inet_pton(Call& call, const String& text) {
  if (!path_argument(call, 1, text)) return Failed{};
  const bool is_version_6 = text.view().find(':') != std::string_view::npos;
  std::array<char, sizeof(in6_addr)> bytes{};
  if (inet_pton(is_version_6 ? AF_INET6 : AF_INET, text.c_str(), bytes.data()) != 1) return false;
  return call.string({bytes.data(), is_version_6 ? sizeof(in6_addr) : sizeof(in_addr)});
}

Value php_gethostname(Call& call) {
  const SystemGrants& grants = call.vm().system.grants();
  std::array<char, HOST_NAME_MAX + 1> name{};
  if ((!grants.network && !grants.environment) || gethostname(name.data(), name.size()) != 0) return false;
  return call.string(name.data());
}

// The IPv4 addresses that the script may know of.
std::vector<std::string> look_up(Call& call, std::string_view host) {
  constexpr std::size_t longest_name = 255;
  if (!path_argument(call, 1, host)) return {};
  if (host.size() > longest_name) {
    call.warning("Host name cannot be longer than ", longest_name, " characters");
    return {};
  }
  Vm& vm = call.vm();
  if (!vm.system.grants().network || host.empty()) return {};
  std::vector<std::string> found;
  const HookedWait hooked(vm, hook::blocking_function);
  const Resolution resolution = resolve_host(vm, host, 0, AF_INET);
  for (const SocketAddress& address : resolution.addresses) {
    std::string text = host_text(address);
    const bool is_new = std::find(found.begin(), found.end(), text) == found.end();
    if (is_new && vm.system.allows(*address.get())) found.push_back(std::move(text));
  }
  return found;
}

String php_gethostbyname(Call& call, const String& host) {
  const std::vector<std::string> found = look_up(call, host);
  return found.empty() ? host : call.string(found[0]);
}

Value gethostbynamel(Call& call, std::string_view host) {
  Array list(call.heap());
  for (const std::string& text : look_up(call, host)) list->append(call.string(text));
  return list.empty() ? Value(false) : Value(std::move(list));
}

constexpr auto functions =
    builtin_table(builtin<ip2long>("ip2long(string $ip): int|false"), builtin<long2ip>("long2ip(int $ip): string"),
                  builtin<php_inet_ntop>("inet_ntop(string $ip): string|false"),
                  builtin<php_inet_pton>("inet_pton(string $ip): string|false"),
                  builtin<php_gethostname>("gethostname(): string|false"),
                  builtin<php_gethostbyname>("gethostbyname(string $hostname): string"),
                  builtin<gethostbynamel>("gethostbynamel(string $hostname): array|false"));

}  // namespace

extern constexpr Builtins address_builtins{.functions = functions};

}  // namespace minphp
