// The driver's connection.
#pragma once

#include "stdlib/databases/pdo/driver.h"
#include "stdlib/databases/pdo/placeholders.h"
#include "stdlib/databases/pdo_pgsql/link.h"

namespace minphp::pdo_pgsql {

namespace attribute {
inline constexpr std::int64_t disable_prepares = 1000;
inline constexpr std::int64_t result_memory_size = 1001;
}  // namespace attribute

class Session final : public pdo::Connection {
 public:
  explicit Session(Vm& owner) : Connection(owner), link(owner) {}

  static std::shared_ptr<pdo::Connection> open(Call& call, const pdo::Login& login);

  std::unique_ptr<pdo::Statement> prepare(Call& call, const String& sql, const Array& options) override;
  std::optional<std::int64_t> execute(Call& call, const String& sql) override;
  String quote(Call& call, std::string_view text, std::int64_t type, pdo::LastError& problem) override;
  String last_insert_id(Call& call, std::optional<std::string_view> sequence) override;
  [[nodiscard]] std::string_view boolean_literal(bool truth) const override { return truth ? "'t'" : "'f'"; }
  bool begin(Call& call) override { return execute(call, call.string("BEGIN")).has_value(); }
  bool is_in_transaction() override;
  Value attribute(Call& call, std::int64_t number) override;
  bool set_attribute(Call& call, std::int64_t number, const Value& value) override;
  bool is_alive(Call& call) override;
  bool release() override;
  void trace(Tracer& tracer) const override { notice_callback_.trace(tracer); }

  [[nodiscard]] pdo::Dialect dialect() const;
  // "pdo_stmt_00000001" and the like.
  std::string new_name(std::string_view kind);
  // SQL that frees something on the server. tidy() runs it, before a later command.
  void run_later(std::string sql) { chores_.push_back(std::move(sql)); }
  void tidy();
  // Empty, with `error` set, if it fails.
  Reply call_server(const char* sql, std::initializer_list<std::string_view> arguments);
  void set_notice_callback(Callable callback);

  Link link;
  bool emulates_prepares = false;
  bool disables_prepares = false;
  bool prefetches = true;
  // It grows whenever the connection is seen outside a transaction.
  std::uint64_t transaction_number = 0;

 private:
  Callable notice_callback_;
  std::vector<std::string> chores_;
  std::uint32_t names_ = 0;
  bool was_in_transaction_ = false;  // before the command whose rows are still coming
};

// statement.cpp
std::unique_ptr<pdo::Statement> prepare_statement(Call& call, Session& session, const String& sql,
                                                  const Array& options);

// large_objects.cpp. Unless it `opens_now`, the object is opened when the stream is first used.
Value large_object_stream(Session& session, std::string_view oid, bool is_writable, bool opens_now);
// The object's number, or nothing if the value is no such stream.
std::optional<std::string> large_object_in(const Value& value);

// copying.cpp
struct CopyRequest {
  std::string_view table;
  std::string_view separator;
  std::string_view null_text;
  std::optional<std::string_view> fields;
};
// `next` gives the lines, and then a null String. `take` is false to give up.
bool copy_in(Session& session, const CopyRequest& request, const std::function<String()>& next);
bool copy_out(Session& session, const CopyRequest& request, const std::function<bool(std::string_view)>& take);

}  // namespace minphp::pdo_pgsql
