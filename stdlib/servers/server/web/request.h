// Swoole\Http\Request: a request's head and body as a script's arrays. Nothing here runs PHP code.
#pragma once

#include "stdlib/servers/http/message_parser.h"
#include "stdlib/servers/server/foundation/service.h"
#include "stdlib/servers/server/web/uploads.h"
#include "vm/sdk/builtin.h"

namespace minphp::server {

struct Request final : BuiltinState {
  enum Slot : std::uint8_t { FdSlot, HeaderSlot, ServerSlot, CookieSlot, GetSlot, FilesSlot, PostSlot };

  // Before the script has the object. Empty if there is no such field.
  [[nodiscard]] std::string_view field(std::string_view lowercase_name) const;
  // Gives the status to refuse it with, or 0.
  int take_body(const Service& service, String whole);

  String method = String::empty_string();
  String path = String::empty_string();
  String body = String::empty_string();
  std::unique_ptr<Uploads> uploads;
  bool is_version_1_1 = true;
  bool keeps_alive = false;
  bool asks_for_upgrade = false;
};

class RequestMaker {
 public:
  explicit RequestMaker(Vm& vm);

  // Gives the status to refuse the request with, or 0.
  int make(ObjectRef& made, const http::Head& head, const Connection& connection, const String& remote_address);

 private:
  Array describe(const Request& request, const Connection& connection, const String& remote_address,
                 std::string_view query);

  Vm& vm_;
  Class& class_;
  // The latest $request->server without a query, and with one. Once the script has let go, it is filled in again.
  std::array<Array, 2> descriptions_;
  std::array<String, 2> versions_;
  String method_ = String::empty_string();  // the latest
};

}  // namespace minphp::server
