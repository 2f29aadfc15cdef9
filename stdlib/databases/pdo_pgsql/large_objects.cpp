// A large object as a stream. libpq's own functions for these block, so it calls the server's through SQL.
#include <algorithm>

#include "stdlib/databases/pdo_pgsql/session.h"
#include "stdlib/io/layered_stream.h"

namespace minphp::pdo_pgsql {
namespace {

class LargeObject final : public LayeredStream {
 public:
  LargeObject(Vm& vm, Session& session, std::string_view number, bool is_writable)
      : LayeredStream(vm, "pdo_pgsql lob stream", is_writable ? "wb+" : "rb"),
        oid(number),
        session_(std::static_pointer_cast<Session>(session.shared_from_this())),
        transaction_(session.transaction_number),
        is_writable_(is_writable) {
    is_seekable = true;
  }

  // Within a turn. The server's descriptor ends with the transaction, and another may then have its number.
  bool open() {
    constexpr int for_reading = 0x40000;
    constexpr int for_writing = 0x20000;
    if (transaction_ != session_->transaction_number) return false;
    if (!handle_.empty()) return session_->is_in_transaction();
    const Reply reply =
        session_->call_server("SELECT lo_open($1, $2)", {oid, concat(for_reading | (is_writable_ ? for_writing : 0))});
    if (reply) handle_ = reply.text();
    return static_cast<bool>(reply);
  }

  const std::string oid;

 private:
  // The descriptor is $1, and `argument`, unless it is null, is $2.
  Reply ask(const char* sql, String argument, bool is_binary_argument, bool gives_binary) {
    const pdo::Turn turn(*session_);
    if (!turn || !open()) return {};
    Parameters parameters(argument ? 2 : 1);
    parameters.set(0, String(vm_.heap, handle_));
    if (argument) parameters.set(1, std::move(argument), is_binary_argument);
    Reply reply = session_->link.run(sql, parameters, gives_binary);
    return reply.is_good() ? std::move(reply) : Reply();
  }

  String pull(Call& call, std::size_t wanted) override {
    const auto size = static_cast<std::int64_t>(std::clamp<std::size_t>(wanted, default_chunk_size, 1 << 20));
    const Reply reply = ask("SELECT loread($1, $2)", String::of_int(vm_.heap, size), false, true);
    at_end_ = reply.text().empty();
    return reply ? call.string(reply.text()) : String();
  }

  std::optional<std::size_t> push(Call& call, std::string_view bytes) override {
    return ask("SELECT lowrite($1, $2)", call.string(bytes), true, false) ? bytes.size() : 0;
  }

  bool move_to(Call& /*call*/, std::int64_t offset, int whence) override {
    const Reply reply = ask(whence == SEEK_END ? "SELECT lo_lseek64($1, $2, 2)" : "SELECT lo_lseek64($1, $2, 0)",
                            String::of_int(vm_.heap, offset), false, false);
    if (reply) position_ = parse_integer_key(reply.text()).value_or(0);
    return static_cast<bool>(reply);
  }

  void finish(Call& /*call*/) override {
    if (!handle_.empty() && !session_->is_in_use() && !vm_.failed()) ask("SELECT lo_close($1)", {}, false, false);
  }

  std::shared_ptr<Session> session_;
  std::string handle_;
  std::uint64_t transaction_;
  bool is_writable_;
};

}  // namespace

Value large_object_stream(Session& session, std::string_view oid, bool is_writable, bool opens_now) {
  Ref<LargeObject> stream = make_resource<LargeObject>(session.vm, session, oid, is_writable);
  return !opens_now || stream->open() ? Value(Ref<Stream>(std::move(stream))) : Value(false);
}

std::optional<std::string> large_object_in(const Value& value) {
  const auto* object = dynamic_cast<const LargeObject*>(as_stream(value));
  return object != nullptr ? std::optional(object->oid) : std::nullopt;
}

}  // namespace minphp::pdo_pgsql
