// One client's socket, which carries one request and its response. Every call blocks its thread.
#pragma once

#include <minphp/minphp.h>
#include <minphp/web.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace cli::web_server {

class Connection {
 public:
  // It takes over the descriptor.
  explicit Connection(int descriptor) : descriptor_(descriptor) {}
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  // Nothing if the client has gone, or if the request is bad, for which `refusal` is then the status.
  std::optional<minphp::web::Request> read_request(std::uint64_t largest_body, int& refusal);
  // It adds the fields that each response has, and goes out with the next send().
  void begin_response(const minphp::web::Request& request, const minphp::web::Response& head);
  // False if the client has gone, or has taken nothing for a minute.
  bool send(std::string_view bytes);
  // To close with bytes unread would reset the connection, and the client could lose the response.
  void discard_input();

 private:
  int descriptor_;
  std::string unsent_head_;
};

// For the listening socket, from which each connection inherits them.
void set_connection_options(int listener);

}  // namespace cli::web_server
