// The driver's connection, on the one that Swoole's client uses too.
#pragma once

#include "stdlib/databases/mysql/connection.h"
#include "stdlib/databases/pdo/driver.h"
#include "stdlib/databases/pdo/placeholders.h"

namespace minphp::pdo_mysql {

namespace attribute {
enum Number : std::uint16_t {
  Buffered = 1000,
  LocalInfile,
  InitCommand,
  Compress,
  DirectQuery,
  FoundRows,
  IgnoreSpace,
  SslKey,
  SslCertificate,
  SslAuthority,
  SslAuthorityFolder,
  SslCipher,
  ServerPublicKey,
  MultiStatements,
  SslVerifies,
  LocalInfileFolder,
};
}  // namespace attribute

class Session final : public pdo::Connection {
 public:
  explicit Session(Vm& owner) : Connection(owner), link(owner) {}

  // opening.cpp
  static std::shared_ptr<pdo::Connection> open(Call& call, const pdo::Login& login);

  std::unique_ptr<pdo::Statement> prepare(Call& call, const String& sql, const Array& options) override;
  std::optional<std::int64_t> execute(Call& call, const String& sql) override;
  String quote(Call& call, std::string_view text, std::int64_t type, pdo::LastError& problem) override;
  String last_insert_id(Call& call, std::optional<std::string_view> sequence) override;
  bool begin(Call& call) override { return execute(call, call.string("START TRANSACTION")).has_value(); }
  bool is_in_transaction() override { return has_status(SERVER_STATUS_IN_TRANS); }
  Value attribute(Call& call, std::int64_t number) override;
  bool set_attribute(Call& call, std::int64_t number, const Value& value) override;
  bool is_alive(Call& call) override;
  bool release() override;

  [[nodiscard]] pdo::Dialect dialect() const {
    return {.backslash_escapes = !has_status(SERVER_STATUS_NO_BACKSLASH_ESCAPES), .is_mysql = true};
  }
  // Before a command. False if the connection is lost, or a statement has yet to read its results.
  bool make_ready(pdo::LastError& problem);
  // Gives false, for the caller to return.
  bool note_error(pdo::LastError& problem) const;

  mysql::Connection link;
  // The statement whose results are still coming. Without one, those are skipped.
  const pdo::Statement* reader = nullptr;
  bool emulates_prepares = true;
  bool buffers = true;
  bool shows_tables = false;

 private:
  [[nodiscard]] bool has_status(unsigned flag) const {
    return link.is_open() && (link.handle()->server_status & flag) != 0;
  }
  bool read_options(const pdo::Login& given, mysql::Login& login);
  void serve_local_files();

  bool sends_any_file_ = false;
  std::string sent_folder_;  // whose files may be sent
  bool commits_by_itself_ = true;
  bool assumes_national_ = false;
};

// statement.cpp
std::unique_ptr<pdo::Statement> prepare_statement(Call& call, Session& session, const String& sql);

}  // namespace minphp::pdo_mysql
