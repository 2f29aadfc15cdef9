#include "cli/web_server/server.h"

#include <fcntl.h>
#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <thread>

#include "base/platform/sockets.h"
#include "base/text.h"
#include "cli/web_server/connection.h"
#include "cli/web_server/log.h"
#include "cli/web_server/site.h"

namespace cli::web_server {
namespace {

using minphp::concat;

std::optional<Endpoint> parse_address(std::string_view address) {
  const std::size_t colon = address.rfind(':');
  if (colon == std::string_view::npos || colon + 1 == address.size()) return std::nullopt;
  std::string_view host = address.substr(0, colon);
  const std::string_view port = address.substr(colon + 1);
  std::uint16_t number = 0;
  const auto [end, error] = std::from_chars(port.begin(), port.end(), number);
  if (host.empty() || error != std::errc() || end != port.end()) return std::nullopt;
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  return Endpoint{std::string(host), std::string(port)};
}

Endpoint endpoint_of(const sockaddr_storage& address, socklen_t size) {
  constexpr std::size_t longest_host = 128;  // in numbers, with its interface
  std::array<char, longest_host> host{};
  std::array<char, sizeof "65535"> port{};
  getnameinfo(reinterpret_cast<const sockaddr*>(&address), size, host.data(), host.size(), port.data(), port.size(),
              NI_NUMERICHOST | NI_NUMERICSERV);
  return {host.data(), port.data()};
}

// It passes -1 on.
int blocking(int descriptor) {
  if (descriptor >= 0) fcntl(descriptor, F_SETFL, 0);
  return descriptor;
}

// -1, with the reason in `problem`, on failure. For the port 0 it fills in the one that the system has chosen.
int listen_at(Endpoint& endpoint, std::string& problem) {
  addrinfo wanted{};
  wanted.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(endpoint.host.c_str(), endpoint.port.c_str(), &wanted, &found); error != 0) {
    problem = gai_strerror(error);
    return -1;
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found, freeaddrinfo);
  for (; found != nullptr; found = found->ai_next) {
    const int listener = blocking(minphp::platform::open_socket(found->ai_family, SOCK_STREAM));
    const int yes = 1;
    sockaddr_storage bound{};
    socklen_t size = sizeof bound;
    if (listener >= 0 && setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) == 0 &&
        bind(listener, found->ai_addr, found->ai_addrlen) == 0 && listen(listener, SOMAXCONN) == 0 &&
        getsockname(listener, reinterpret_cast<sockaddr*>(&bound), &size) == 0) {
      endpoint.port = endpoint_of(bound, size).port;
      set_connection_options(listener);
      return listener;
    }
    problem = std::strerror(errno);
    if (listener >= 0) close(listener);
  }
  return -1;
}

// The threads that take connections. One always waits for the next, unless there are too many.
class Crew {
 public:
  Crew(Site& site, int listener) : site_(site), listener_(listener) {}

  // Only a thread that is not `lasting` returns, once enough others are waiting.
  void work(bool is_lasting) {
    constexpr int most_waiting = 8;
    for (; is_lasting || waiting_ <= most_waiting; ++waiting_) {
      sockaddr_storage client{};
      socklen_t size = sizeof client;
      const int descriptor =
          blocking(minphp::platform::accept_connection(listener_, reinterpret_cast<sockaddr*>(&client), &size));
      const bool is_last = --waiting_ == 0;
      if (descriptor < 0) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));  // The process may be out of descriptors.
        continue;
      }
      if (is_last) add_thread();
      try {
        site_.answer(descriptor, endpoint_of(client, size));
      } catch (const std::exception& exception) {
        log(concat("A request has failed: ", exception.what()));
      }
    }
    --waiting_;
    --size_;
  }

 private:
  void add_thread() {
    constexpr int most_threads = 2000;
    if (size_ >= most_threads) return;
    ++size_;
    ++waiting_;
    try {
      std::thread([this] { work(false); }).detach();
    } catch (const std::system_error& error) {
      --size_;
      --waiting_;
      log(concat("Cannot start a thread: ", error.what()));
    }
  }

  Site& site_;
  int listener_;
  std::atomic<int> size_ = 1;
  std::atomic<int> waiting_ = 1;
};

// What PHP's server has in place of its command line's. The user's own settings follow, and so win.
minphp::Options with_server_defaults(minphp::Options options) {
  options.settings.insert(options.settings.begin(),
                          {{"html_errors", "1"}, {"max_execution_time", "30"}, {"implicit_flush", "0"}});
  options.on_log = [](std::string_view text) { log(text.substr(0, text.size() - (text.ends_with('\n') ? 1 : 0))); };
  return options;
}

}  // namespace

std::string serve(Setup setup) {
  namespace files = std::filesystem;
  std::optional<Endpoint> endpoint = parse_address(setup.address);
  if (!endpoint) return concat("Invalid address: ", setup.address);
  std::error_code error;
  const files::path root = files::canonical(setup.root.empty() ? "." : setup.root, error);
  if (error) return concat("Directory ", setup.root, " does not exist.");
  if (!files::is_directory(root, error)) return concat(setup.root, " is not a directory.");
  const files::path router = setup.router.empty() ? files::path() : files::canonical(setup.router, error);
  if (error) return concat("Could not open input file: ", setup.router);

  Site site{*endpoint, root, router, EnginePool(with_server_defaults(std::move(setup.options)))};
  std::string problem;
  const int listener = listen_at(site.endpoint, problem);
  if (listener < 0) return concat("Failed to listen on ", setup.address, " (reason: ", problem, ")");
  std::signal(SIGINT, [](int /*signal*/) { _exit(0); });
  log(concat("PHP ", site.engines.php_version(), " Development Server (http://", site.endpoint.text(), ") started"));
  Crew(site, listener).work(true);
  return {};
}

}  // namespace cli::web_server
