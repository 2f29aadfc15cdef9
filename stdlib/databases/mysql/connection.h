// One connection to a MySQL or MariaDB server, on Connector/C's non-blocking calls.
//
// A command is sent and then received. That gives its first result, whose rows are fetched from the socket one by one,
// so the library never holds a whole result outside the memory limit. A step that fails sets `error`. If the server's
// place in the protocol is then unknown, as after a time-out, the connection is closed.
#pragma once

#include <mariadb/errmsg.h>
#include <mariadb/mysql.h>

#include <functional>
#include <string>
#include <unordered_set>
#include <vector>

#include "base/platform/signals.h"
#include "stdlib/databases/mysql/login.h"
#include "stdlib/databases/mysql/rows.h"
#include "vm/sdk/scheduling.h"

namespace minphp::mysql {

struct Error {
  Error() = default;
  Error(unsigned number, std::string_view reason, std::string_view sql_state = "HY000")
      : code(number), state(sql_state), text(reason) {}
  [[nodiscard]] std::string message() const {
    return code != 0 ? concat("SQLSTATE[", state, "] [", code, "] ", text) : "";
  }

  unsigned code = 0;
  std::string state;
  std::string text;
};

class Connection {
 public:
  enum class Phase : std::uint8_t { Closed, Idle, Sent, Rows, MoreResults };

  explicit Connection(Vm& vm) : vm_(vm) {}
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { close(); }

  // To the first granted address that can be reached.
  bool open(Call& call, Login login);
  // Neither waits. Only interrupt() is for a connection that is in use: its user then fails, and closes it.
  void close();
  void interrupt();

  // One that was inherited through fork() counts as closed, since its answers could reach either process.
  [[nodiscard]] bool is_open() const { return phase_ != Phase::Closed && forks_ == fork_count(); }
  [[nodiscard]] Phase phase() const { return phase_; }
  [[nodiscard]] int descriptor() const { return static_cast<int>(mysql_get_socket(handle_)); }

  bool send_query(const String& sql);
  bool send_prepare(const String& sql);
  // The parameters are null, scalars or strings.
  bool send_execute(MYSQL_STMT& statement, const Array& parameters);
  bool receive();
  // Null after the last, and false on failure.
  Value fetch_row();
  bool next_result();
  // Reads and drops all that is left of the command's results.
  bool skip_results();
  bool ask_statistics(std::string& text);

  // In the phase Rows, for a caller that makes no arrays. The first is false after the last row too, but `error` then
  // has no code.
  bool next_row();
  [[nodiscard]] std::span<const MYSQL_FIELD> fields() const;
  [[nodiscard]] Value value(unsigned column, Form form) const;
  // Null unless it is open.
  [[nodiscard]] MYSQL* handle() const { return handle_; }

  // The statement that the latest command prepared or executed, or null. It is valid while the connection is open.
  [[nodiscard]] MYSQL_STMT* statement() const { return statement_; }
  [[nodiscard]] bool is_preparing() const { return is_preparing_; }
  // It is closed on the server before the next command.
  void discard(MYSQL_STMT& statement) { discarded_.push_back(&statement); }
  [[nodiscard]] std::uint64_t affected_rows() const { return mysql_affected_rows(handle_); }
  [[nodiscard]] std::uint64_t insert_id() const { return mysql_insert_id(handle_); }
  Value escape(std::string_view text);

  // Sets `error`, and gives false for the caller to return.
  bool fail(Error reason);

  Error error;
  Deadline deadline = never;
  bool is_in_use = false;
  bool types_text_rows = false;

 private:
  bool log_in(const SocketAddress& address, const Login& login);
  bool log_in_securely(const std::string& place, bool is_local, const Login& login);

  // With TLS, the library's writes can raise SIGPIPE.
  template <typename Work>
  int shielded(Work work) const {
    return is_encrypted_ ? static_cast<int>(platform::with_sigpipe_blocked(work)) : work();
  }
  // Takes a `_start` function with its arguments, and the `_cont` one that goes with it.
  template <typename Start, typename Resume, typename Outcome, typename Subject, typename... Arguments>
  void begin_call(Start start, Resume resume, Outcome* outcome, Subject* subject, Arguments... arguments) {
    awaited_ = shielded([&] { return start(outcome, subject, arguments...); });
    if (awaited_ != 0)
      resume_ = [=, this](int events) { return shielded([&] { return resume(outcome, subject, events); }); };
  }
  void notice_closing();
  bool drive_call(int while_awaiting);
  bool finish_call() { return drive_call(~0); }
  bool give_up(int reason);
  bool fail_as_library_says();
  bool settle_memory();

  bool begin_command();
  bool finish_sending();
  bool begin_result();
  void end_result();

  Vm& vm_;
  MYSQL* handle_ = nullptr;
  std::uint32_t forks_ = fork_count();
  int watched_ = -1;  // the socket, once the loop knows it
  Phase phase_ = Phase::Closed;
  bool is_interrupted_ = false;
  bool is_encrypted_ = false;
  std::size_t charged_ = 0;

  // The library call in progress, which can outlast a built-in in deferred mode.
  int awaited_ = 0;
  std::function<int(int)> resume_;
  int status_ = 0;
  my_bool close_status_ = 0;
  MYSQL* connected_ = nullptr;
  MYSQL_ROW row_ = nullptr;
  const unsigned long* lengths_ = nullptr;
  const char* statistics_ = nullptr;

  MYSQL_STMT* statement_ = nullptr;
  bool is_preparing_ = false;
  MYSQL_RES* result_ = nullptr;
  std::vector<Column> columns_;  // for fetch_row()
  std::unordered_set<MYSQL_STMT*> statements_;
  std::vector<MYSQL_STMT*> discarded_;
};

}  // namespace minphp::mysql
