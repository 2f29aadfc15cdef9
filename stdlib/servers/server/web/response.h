// The state of a Swoole\Http\Response. It alone decides how the answer is framed, whatever fields the script sets.
#pragma once

#include "stdlib/servers/server/web/site.h"
#include "stdlib/servers/server/web/websocket.h"

namespace minphp::server {

class Response final : public BuiltinState {
 public:
  explicit Response(Vm& vm) : heap_(vm.heap), fields_(vm.heap) {}
  // An answer that the script has dropped is ended for it.
  void finalize(Vm& vm, Object& self);

  void attach(Connection& to_connection, const Request& request);
  [[nodiscard]] bool has_begun() const { return stage_ != Stage::Unsent; }
  [[nodiscard]] bool has_ended() const { return stage_ == Stage::Ended; }
  [[nodiscard]] bool is_writable() const { return !has_ended() && connection->is_open(); }

  // These are for one that has not begun. The texts have been checked.
  void set_status(int status, String reason = {});
  void add_field(std::string_view name, std::string_view value);
  void remove_field(std::string_view name);
  [[nodiscard]] bool has_content_type() const { return (special_fields_ & ContentType) != 0; }

  // These are for one that is writable, and give false if the connection has gone. Only write() may wait.
  bool write(const String& part);
  bool end(const String& last_part = String::empty_string());
  bool end_with_file(OwnedDescriptor file, std::uint64_t offset, std::uint64_t size);
  // Answers the handshake, and gives the connection to `protocol`. If the request was no handshake, it is refused.
  bool upgrade(std::unique_ptr<Protocol> protocol);
  // The handler has failed.
  void fail();

  std::shared_ptr<Connection> connection;  // null if the script made the object
  std::shared_ptr<Inbox> inbox;            // after the script's upgrade()
  bool is_cut_off = false;                 // it ended at the first write(), since it may have no body

 private:
  enum class Stage : std::uint8_t { Unsent, Streaming, Ended };
  enum SpecialField : std::uint8_t { ContentType = 1, Date = 2, AsksToClose = 4, Length = 8, Coding = 16 };

  [[nodiscard]] HttpProtocol& protocol() const { return static_cast<HttpProtocol&>(connection->protocol()); }
  [[nodiscard]] bool status_allows_body() const { return status_ >= 200 && status_ != 204 && status_ != 304; }
  [[nodiscard]] bool sends_body() const { return status_allows_body() && !answers_head_; }
  static unsigned kind_of_field(std::string_view name);
  // No length starts a stream.
  void put_head(StringBuilder& out, std::optional<std::uint64_t> length);
  void put_part(StringBuilder& out, const String& part, bool is_chunk);
  bool conclude(StringBuilder& out, std::unique_ptr<Protocol> next = nullptr);

  Heap& heap_;
  StringBuilder fields_;
  String reason_;
  String accept_key_;                // null unless the request is a sound WebSocket handshake
  std::int64_t stated_length_ = -1;  // by the script; it counts only in an answer to HEAD
  std::uint16_t status_ = 0;         // until it is set
  std::uint8_t special_fields_ = 0;
  Stage stage_ = Stage::Ended;
  bool answers_head_ = false;
  bool is_version_1_1_ = true;
  bool keeps_alive_ = false;
  bool client_closes_ = false;
};

}  // namespace minphp::server
