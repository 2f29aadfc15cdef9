// One connection to PostgreSQL, on libpq's non-blocking calls
//
// A command is sent, and its results are then read; either step may park the coroutine. If a wait is cut short, the
// server's place in the protocol is unknown, so the socket is shut and every later command fails.
//
// libpq takes no allocator. So a result is charged while it arrives by the bytes that come in, and once it is whole by
// its true size.
#pragma once

#include <libpq-fe.h>

#include <functional>
#include <string>
#include <vector>

#include "stdlib/databases/pdo/errors.h"
#include "vm/sdk/scheduling.h"

namespace minphp::pdo_pgsql {

// It may be empty, after a failure or the last result.
class Reply {
 public:
  Reply() = default;
  Reply(Heap& heap, PGresult* result)
      : result_(result), charge_(heap, result != nullptr ? PQresultMemorySize(result) : 0) {}

  explicit operator bool() const { return static_cast<bool>(result_); }
  [[nodiscard]] PGresult* get() const { return result_.get(); }
  [[nodiscard]] ExecStatusType status() const { return PQresultStatus(get()); }
  [[nodiscard]] bool is_good() const {
    return status() == PGRES_COMMAND_OK || status() == PGRES_TUPLES_OK || status() == PGRES_SINGLE_TUPLE;
  }
  [[nodiscard]] std::string_view text(int row = 0, int column = 0) const {
    const char* start = PQgetvalue(get(), row, column);
    return start != nullptr ? std::string_view(start, PQgetlength(get(), row, column)) : "";
  }

 private:
  struct Clearing {
    void operator()(PGresult* result) const { PQclear(result); }
  };

  std::unique_ptr<PGresult, Clearing> result_;
  TextCharge charge_;
};

// The values for $1, $2 and so on.
struct Parameters {
  explicit Parameters(std::size_t count = 0) : held(count), values(count), lengths(count), formats(count) {}
  void set(std::size_t index, String value, bool is_binary = false);
  [[nodiscard]] int count() const { return static_cast<int>(values.size()); }

  std::vector<String> held;
  std::vector<const char*> values;
  std::vector<int> lengths;
  std::vector<int> formats;
  std::size_t bytes = 0;
};

class Link {
 public:
  explicit Link(Vm& vm) : vm_(vm) {}
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link();

  bool open(const std::string& settings, Deadline deadline);
  [[nodiscard]] PGconn* handle() const { return handle_; }
  [[nodiscard]] bool is_sound() const { return is_own() && !is_broken_ && PQstatus(handle_) == CONNECTION_OK; }

  // `send` calls one of libpq's PQsend functions. What is left of an earlier command is skipped first.
  bool begin(const std::function<int(PGconn*)>& send, std::size_t bytes = 0);
  bool begin(const char* sql);
  bool begin(const char* sql, const Parameters& parameters, bool gives_binary = false);
  Reply next_reply();
  // The last result of the command, or the one that starts a COPY.
  Reply last_reply();
  template <typename... Arguments>
  Reply run(const Arguments&... arguments) {
    return begin(arguments...) ? last_reply() : Reply();
  }
  // It grows with each command.
  [[nodiscard]] std::uint64_t command_number() const { return commands_; }

  bool flush();
  // Waits until there is more to consume(). False if nothing more can come, or the deadline has passed.
  // If it `is_idle`, no answer is due, so a wait that is cut short does no harm.
  bool receive(Deadline deadline = never, bool is_idle = false);
  // Reads only what has come already.
  bool consume();

  // Gives false, for the caller to return.
  bool note_error(pdo::LastError& error, const Reply& reply = {}) const;
  [[nodiscard]] std::string message() const;

  // Called between reads, never inside libpq. Unless it is set, notices are dropped.
  std::function<void(std::string_view)> on_notice;

 private:
  [[nodiscard]] bool is_own() const { return forks_ == fork_count(); }
  bool give_up(std::string_view reason);
  void notice_closing();
  void pass_on_notices();
  bool skip_leftovers();

  Vm& vm_;
  PGconn* handle_ = nullptr;
  int socket_ = -1;
  std::uint32_t forks_ = fork_count();
  std::uint64_t commands_ = 0;
  bool is_broken_ = false;
  bool has_leftovers_ = false;
  std::string breakage_;
  std::vector<std::string> notices_;
  TextCharge own_charge_;
};

}  // namespace minphp::pdo_pgsql
