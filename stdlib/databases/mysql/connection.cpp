#include "stdlib/databases/mysql/connection.h"

#include <fcntl.h>
#include <mariadb/mysqld_error.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "base/platform/descriptors.h"
#include "base/platform/sockets.h"
#include "stdlib/io/socket.h"
#include "vm/sdk/system.h"

namespace minphp::mysql {
namespace {

// What the library allocates besides its packet buffer, roughly.
constexpr std::size_t connection_bytes = 48 << 10;
constexpr std::size_t statement_bytes = 8 << 10;
// A longer row arrives in pieces of this size.
constexpr std::size_t longest_packet = 16 << 20;
constexpr std::size_t longest_row = 1 << 30;

// The others would send the password in the clear, or ask for it on the terminal.
constexpr const char* authentications = "mysql_native_password,caching_sha2_password,sha256_password,client_ed25519";

// The library starts by ignoring SIGPIPE in the whole process. That is for the host to decide, and it needs no such
// thing without TLS.
void start_library() {
  [[maybe_unused]] static const int once = [] {
    struct sigaction before{};
    sigaction(SIGPIPE, nullptr, &before);
    mysql_library_init(0, nullptr, nullptr);
    return sigaction(SIGPIPE, &before, nullptr);
  }();
}

void configure(MYSQL* handle, const Login& login, bool is_local) {
  const unsigned off = 0;
  const unsigned protocol = is_local ? MYSQL_PROTOCOL_SOCKET : MYSQL_PROTOCOL_TCP;
  mysql_options(handle, MYSQL_OPT_NONBLOCK, nullptr);
  mysql_options(handle, MYSQL_OPT_PROTOCOL, &protocol);
  // With it, a server can ask for any file of the client's.
  mysql_options(handle, MYSQL_OPT_LOCAL_INFILE, &off);
  mysql_options(handle, MARIADB_OPT_RESTRICTED_AUTH, authentications);
  mysql_options(handle, MYSQL_SET_CHARSET_NAME, login.charset.c_str());
}

// An errno, or 0. Where the library cannot reach a Unix socket, it loses the reason and closes its descriptor twice,
// which could close another thread's. A socket of the wrong type finds out without troubling the server.
int local_obstacle(const SocketAddress& address) {
  if (address.storage.ss_family != AF_UNIX) return 0;
  const Socket probe = Socket::open(AF_UNIX, SOCK_DGRAM);
  const int error = probe ? probe.start_connecting(address) : errno;
  if (error == 0) return EPROTOTYPE;
  return error == EPROTOTYPE ? 0 : error;
}

bool ends_connection(unsigned code, std::string_view sql_state) {
  return IS_MYSQL_ERROR(code) || IS_MARIADB_ERROR(code) || code == ER_CONNECTION_KILLED || sql_state.starts_with("08");
}

MYSQL_BIND binding_of(const Value& parameter, std::int64_t& number) {
  MYSQL_BIND binding{};
  if (parameter.is_string()) {
    binding.buffer_type = MYSQL_TYPE_STRING;
    binding.buffer = const_cast<char*>(parameter.as_string().c_str());
    binding.buffer_length = parameter.as_string().size();
  } else if (parameter.is_null()) {
    binding.buffer_type = MYSQL_TYPE_NULL;
  } else {
    binding.buffer_type = parameter.is_float() ? MYSQL_TYPE_DOUBLE : MYSQL_TYPE_LONGLONG;
    number = parameter.is_bool() ? std::int64_t{parameter.is_true()} : parameter.as_int();  // or a float's bits
    binding.buffer = &number;
  }
  return binding;
}

}  // namespace

bool Connection::open(std::span<const SocketAddress> addresses, std::uint16_t port, const Login& login) {
  // The library opens the socket itself, so this makes sure that a descriptor is free for it.
  if (!Socket::open(vm_, AF_UNIX, SOCK_DGRAM)) return give_up(errno);
  if (is_interrupted_) return give_up(ECANCELED);
  start_library();
  for (const SocketAddress& address : addresses) {
    if (const int obstacle = local_obstacle(address)) return give_up(obstacle);
    if (!log_in(address, port, login)) return false;
    if (connected_ != nullptr) {
      phase_ = Phase::Idle;
      error = {};
      return true;
    }
    if (mysql_errno(handle_) != CR_CONNECTION_ERROR) {
      fail_as_library_says();
      close();
      return false;
    }
    give_up(errno);
  }
  return false;
}

// False if it was cut short. Otherwise `connected_` says how it went.
bool Connection::log_in(const SocketAddress& address, std::uint16_t port, const Login& login) {
  handle_ = mysql_init(nullptr);
  if (handle_ == nullptr || !settle_memory()) return give_up(ENOMEM);
  const bool is_local = address.storage.ss_family == AF_UNIX;
  configure(handle_, login, is_local);
  // A number, so that the library looks up no name: that would block, and could give an address that is not granted.
  const std::string place = text_without_port(address);
  begin_call(mysql_real_connect_start(&connected_, handle_, is_local ? nullptr : place.c_str(), login.user.c_str(),
                                      login.password.c_str(), login.database.c_str(), port,
                                      is_local ? place.c_str() : nullptr, CLIENT_MULTI_RESULTS),
             [this](int events) { return mysql_real_connect_cont(&connected_, handle_, events); });
  if (descriptor() >= 0) fcntl(descriptor(), F_SETFD, FD_CLOEXEC);
  return finish_call();
}

void Connection::interrupt() {
  is_interrupted_ = true;
  if (handle_ != nullptr && descriptor() >= 0) forget_descriptor(vm_, descriptor());
}

void Connection::close() {
  if (handle_ == nullptr) return;
  if (const int socket = descriptor(); socket >= 0) {
    forget_descriptor(vm_, socket);
    if (process_ != getpid()) {
      // The parent's connection must see neither a goodbye nor a shutdown.
      const OwnedDescriptor unconnected(platform::open_socket(AF_UNIX, SOCK_STREAM));
      platform::replace_descriptor(socket, unconnected.get());
    } else if (phase_ != Phase::Idle || awaited_ != 0) {
      // Whatever the library still reads or writes now fails at once.
      shutdown(socket, SHUT_RDWR);
    }
  }
  while (awaited_ != 0) awaited_ = resume_(MYSQL_WAIT_TIMEOUT);
  if (result_ != nullptr) result_->handle = nullptr;  // so that freeing it reads no rows
  mysql_free_result(std::exchange(result_, nullptr));
  mysql_close(std::exchange(handle_, nullptr));
  for (MYSQL_STMT* statement : std::exchange(statements_, {})) mysql_stmt_close(statement);
  discarded_.clear();
  statement_ = nullptr;
  phase_ = Phase::Closed;
  vm_.heap.refund(std::exchange(charged_, 0));
}

bool Connection::fail(Error reason) {
  error = std::move(reason);
  return false;
}

bool Connection::give_up(int reason) {
  const bool was_open = phase_ != Phase::Closed;
  close();
  if (!was_open) return fail({CR_CONNECTION_ERROR, std::strerror(reason)});
  return fail({CR_SERVER_GONE_ERROR, concat("MySQL server has gone away due to ", std::strerror(reason))});
}

bool Connection::fail_as_library_says() {
  const bool is_statements = mysql_errno(handle_) == 0 && statement_ != nullptr;
  const unsigned code = is_statements ? mysql_stmt_errno(statement_) : mysql_errno(handle_);
  if (code == 0) return give_up(EPROTO);
  const std::string_view state = is_statements ? mysql_stmt_sqlstate(statement_) : mysql_sqlstate(handle_);
  fail({code, is_statements ? mysql_stmt_error(statement_) : mysql_error(handle_), state});
  if (ends_connection(code, state) || descriptor() < 0) {
    close();
  } else {
    end_result();
  }
  return false;
}

// The packet buffer grows to the longest row so far. The library refuses a row that could never fit.
bool Connection::settle_memory() {
  Heap& heap = vm_.heap;
  const std::size_t held = connection_bytes + (statements_.size() * statement_bytes) + handle_->net.max_packet;
  if (held == charged_) return true;
  heap.refund(std::exchange(charged_, 0));
  if (!heap.admit(held)) return false;
  heap.charge(charged_ = held);
  handle_->net.max_packet_size = std::min(heap.limit() + (2 * longest_packet), longest_row);
  return true;
}

void Connection::begin_call(int awaited, std::function<int(int events)> resume) {
  awaited_ = awaited;
  resume_ = std::move(resume);
}

bool Connection::drive_call(int while_awaiting) {
  while ((awaited_ & while_awaiting) != 0) {
    if (!settle_memory()) return give_up(ENOMEM);
    // A server that keeps sending would never let the timer win.
    if (monotonic_nanoseconds() >= deadline) return give_up(ETIMEDOUT);
    const bool writes = (awaited_ & MYSQL_WAIT_WRITE) != 0;
    const Wake wake = wait_for(vm_, descriptor(), writes ? Readiness::Writable : Readiness::Readable, deadline);
    if (wake != Wake::Ready || is_interrupted_) return give_up(wake == Wake::TimedOut ? ETIMEDOUT : ECANCELED);
    // The library closes the socket without notice when it fails.
    forget_descriptor(vm_, descriptor());
    awaited_ = resume_(writes ? MYSQL_WAIT_WRITE : MYSQL_WAIT_READ);
  }
  return settle_memory() || give_up(ENOMEM);
}

bool Connection::begin_command() {
  if (phase_ != Phase::Idle) {
    return fail({EINPROGRESS, "MySQL client is busy: use recv(), fetchAll() or nextResult() to get all unread data"});
  }
  statement_ = nullptr;
  is_preparing_ = false;
  while (!discarded_.empty()) {
    MYSQL_STMT* statement = discarded_.back();
    discarded_.pop_back();
    statements_.erase(statement);
    begin_call(mysql_stmt_close_start(&close_status_, statement),
               [this, statement](int events) { return mysql_stmt_close_cont(&close_status_, statement, events); });
    if (!finish_call()) return false;
    if (descriptor() < 0) return fail_as_library_says();
  }
  return true;
}

// Once the call waits to read, it needs its arguments no more.
bool Connection::finish_sending() {
  phase_ = Phase::Sent;
  return drive_call(MYSQL_WAIT_WRITE);
}

bool Connection::send_query(const String& sql) {
  if (!begin_command()) return false;
  begin_call(mysql_real_query_start(&status_, handle_, sql.c_str(), sql.size()),
             [this](int events) { return mysql_real_query_cont(&status_, handle_, events); });
  return finish_sending();
}

bool Connection::send_prepare(const String& sql) {
  if (!begin_command()) return false;
  statement_ = mysql_stmt_init(handle_);
  if (statement_ == nullptr) return give_up(ENOMEM);
  statements_.insert(statement_);
  is_preparing_ = true;
  begin_call(mysql_stmt_prepare_start(&status_, statement_, sql.c_str(), sql.size()),
             [this](int events) { return mysql_stmt_prepare_cont(&status_, statement_, events); });
  return finish_sending();
}

bool Connection::send_execute(MYSQL_STMT& statement, const Array& parameters) {
  if (const std::size_t wanted = mysql_stmt_param_count(&statement); wanted != parameters.size()) {
    return fail({CR_INVALID_PARAMETER_NO, concat("Statement#", statement.stmt_id, " expects ", wanted, " parameter, ",
                                                 parameters.size(), " given.")});
  }
  std::vector<std::int64_t> numbers(parameters.size());
  std::vector<MYSQL_BIND> bindings;
  std::size_t request_bytes = 0;
  for (const auto [key, parameter] : parameters) {
    bindings.push_back(binding_of(parameter, numbers[bindings.size()]));
    request_bytes += bindings.back().buffer_length;
  }
  // The library copies them all into one request.
  if (!vm_.heap.admit(request_bytes) || !begin_command()) return false;
  statement_ = &statement;
  if (!bindings.empty() && mysql_stmt_bind_param(statement_, bindings.data()) != 0) return give_up(EINVAL);
  begin_call(mysql_stmt_execute_start(&status_, statement_),
             [this](int events) { return mysql_stmt_execute_cont(&status_, statement_, events); });
  return finish_sending();
}

bool Connection::receive() {
  if (!finish_call()) return false;
  if (status_ != 0) {
    if (is_preparing_) discard(*statement_);
    return fail_as_library_says();
  }
  if (!is_preparing_) return begin_result();
  phase_ = Phase::Idle;
  return true;
}

bool Connection::next_result() {
  if (statement_ != nullptr) {
    begin_call(mysql_stmt_next_result_start(&status_, statement_),
               [this](int events) { return mysql_stmt_next_result_cont(&status_, statement_, events); });
  } else {
    begin_call(mysql_next_result_start(&status_, handle_),
               [this](int events) { return mysql_next_result_cont(&status_, handle_, events); });
  }
  return receive();
}

bool Connection::begin_result() {
  if (mysql_field_count(handle_) == 0) {
    end_result();
    return true;
  }
  phase_ = Phase::Rows;
  if (statement_ != nullptr) {
    columns_ = Columns(vm_.heap, {mariadb_stmt_fetch_fields(statement_), mysql_stmt_field_count(statement_)}, true);
    return true;
  }
  result_ = mysql_use_result(handle_);
  if (result_ == nullptr) return give_up(ENOMEM);
  columns_ = Columns(vm_.heap, {mysql_fetch_fields(result_), mysql_num_fields(result_)}, types_text_rows);
  return true;
}

void Connection::end_result() {
  mysql_free_result(std::exchange(result_, nullptr));
  phase_ = mysql_more_results(handle_) != 0 ? Phase::MoreResults : Phase::Idle;
}

Value Connection::fetch_row() {
  if (!vm_.tick()) return give_up(ECANCELED);
  if (statement_ != nullptr) {
    begin_call(mysql_stmt_fetch_start(&status_, statement_),
               [this](int events) { return mysql_stmt_fetch_cont(&status_, statement_, events); });
  } else {
    begin_call(mysql_fetch_row_start(&row_, result_),
               [this](int events) { return mysql_fetch_row_cont(&row_, result_, events); });
  }
  if (!finish_call()) return false;
  if (statement_ != nullptr ? status_ == 0 : row_ != nullptr) {
    Array row = statement_ != nullptr ? columns_.read(vm_.heap, *statement_)
                                      : columns_.read(vm_.heap, row_, mysql_fetch_lengths(result_));
    return vm_.failed() ? Value(give_up(ENOMEM)) : Value(std::move(row));
  }
  if (statement_ != nullptr ? status_ != MYSQL_NO_DATA : mysql_errno(handle_) != 0) return fail_as_library_says();
  end_result();
  return nullptr;
}

// The library follows the connection's character set and NO_BACKSLASH_ESCAPES.
Value Connection::escape(std::string_view text) {
  StringBuilder escaped(vm_.heap);
  char* room = escaped.reserve((2 * text.size()) + 1);
  if (room == nullptr) return false;
  escaped.advance(mysql_real_escape_string(handle_, room, text.data(), text.size()));
  return escaped.finish();
}

}  // namespace minphp::mysql
