// The plain Swoole\Server: a Receive event for each packet or, without framing, for whatever has come.
#include "stdlib/servers/server/foundation/server.h"

namespace minphp::server {
namespace {

class Packets final : public Protocol {
 public:
  explicit Packets(Server& server) : server_(server) {}

  Step receive(Connection& connection, std::string_view bytes) override {
    const std::size_t size = measure(bytes);
    if (size > server_.settings.framing.longest) {
      connection.service().log(LogLevel::Warning,
                               concat("Closed connection #", connection.id(), ": a packet exceeds package_max_length"));
      connection.close();
      return {};
    }
    if (size == 0 || size > bytes.size()) return {};
    if (!connection.service().has_room_for(size)) {
      connection.close_for(Farewell::Overloaded);
      return {};
    }
    searched_ = 0;
    connection.service().count_request();
    const String packet(server_.vm.heap, bytes.substr(0, size));
    return {size,
            make_handler(server_.vm, server_.handler(Event::Receive), {server_.object(), connection.id(), 0, packet},
                         std::make_unique<MessageCall>(connection, "Receive", size))};
  }

 private:
  // Of the first packet; 0 if that is not known yet.
  std::size_t measure(std::string_view bytes) {
    const swoole::Framing& framing = server_.settings.framing;
    if (framing.ending) {
      const std::size_t found = bytes.find(framing.ending, searched_ - std::min(searched_, framing.ending.size()));
      searched_ = bytes.size();
      if (found != std::string_view::npos) return found + framing.ending.size();
      return bytes.size() >= framing.longest ? SIZE_MAX : 0;
    }
    if (framing.length_bytes == 0) return std::min(bytes.size(), framing.longest);
    if (framing.header_size() > framing.longest) return SIZE_MAX;
    return bytes.size() >= framing.header_size() ? framing.stated_size(bytes) : 0;
  }

  Server& server_;
  std::size_t searched_ = 0;
};

class TcpApplication final : public Application {
 public:
  explicit TcpApplication(Server& server) : server_(server) {}

  void greet(Connection& connection, bool /*is_inherited*/) override {
    connection.speak(std::make_unique<Packets>(server_), Connection::Phase::Lasting);
  }

 private:
  Server& server_;
};

std::unique_ptr<Application> make_application(Server& server) { return std::make_unique<TcpApplication>(server); }

}  // namespace

extern constexpr ServerKind tcp_kind{Event::Receive, make_application};

}  // namespace minphp::server
