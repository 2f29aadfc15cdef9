#include "stdlib/databases/mysql/connection.h"

#include <mariadb/mysqld_error.h>

#include <algorithm>
#include <cstring>

#include "base/platform/descriptors.h"
#include "base/platform/sockets.h"
#include "stdlib/io/owned_descriptor.h"
#include "vm/sdk/system.h"

namespace minphp::mysql {
namespace {

// What the library allocates besides its packet buffer, roughly.
constexpr std::size_t connection_bytes = 48 << 10;
constexpr std::size_t statement_bytes = 8 << 10;
// A longer row arrives in pieces of this size.
constexpr std::size_t longest_packet = 16 << 20;
constexpr std::size_t longest_row = 1 << 30;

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

void Connection::interrupt() {
  is_interrupted_ = true;
  if (handle_ != nullptr && descriptor() >= 0) forget_descriptor(vm_, descriptor());
}

void Connection::close() {
  if (handle_ == nullptr) return;
  notice_closing();
  watched_ = -1;
  if (const int socket = descriptor(); socket >= 0) {
    forget_descriptor(vm_, socket);
    if (forks_ != fork_count()) {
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
  shielded([this] {
    mysql_close(std::exchange(handle_, nullptr));
    return 0;
  });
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

// The library closes the socket without notice when it fails.
void Connection::notice_closing() {
  if (watched_ >= 0 && descriptor() != watched_) forget_descriptor(vm_, std::exchange(watched_, -1));
}

bool Connection::drive_call(int while_awaiting) {
  notice_closing();
  while ((awaited_ & while_awaiting) != 0) {
    if (!settle_memory()) return give_up(ENOMEM);
    // A server that keeps sending would never let the timer win.
    if (monotonic_nanoseconds() >= deadline) return give_up(ETIMEDOUT);
    const bool writes = (awaited_ & MYSQL_WAIT_WRITE) != 0;
    watched_ = descriptor();
    const Wake wake = wait_for(vm_, watched_, writes ? Readiness::Writable : Readiness::Readable, deadline);
    if (wake != Wake::Ready || is_interrupted_) return give_up(wake == Wake::TimedOut ? ETIMEDOUT : ECANCELED);
    awaited_ = resume_(writes ? MYSQL_WAIT_WRITE : MYSQL_WAIT_READ);
    notice_closing();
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
    begin_call(mysql_stmt_close_start, mysql_stmt_close_cont, &close_status_, statement);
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
  begin_call(mysql_real_query_start, mysql_real_query_cont, &status_, handle_, sql.c_str(), sql.size());
  return finish_sending();
}

bool Connection::send_prepare(const String& sql) {
  if (!begin_command()) return false;
  statement_ = mysql_stmt_init(handle_);
  if (statement_ == nullptr) return give_up(ENOMEM);
  statements_.insert(statement_);
  is_preparing_ = true;
  begin_call(mysql_stmt_prepare_start, mysql_stmt_prepare_cont, &status_, statement_, sql.c_str(), sql.size());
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
  begin_call(mysql_stmt_execute_start, mysql_stmt_execute_cont, &status_, statement_);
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
    begin_call(mysql_stmt_next_result_start, mysql_stmt_next_result_cont, &status_, statement_);
  } else {
    begin_call(mysql_next_result_start, mysql_next_result_cont, &status_, handle_);
  }
  return receive();
}

bool Connection::begin_result() {
  if (mysql_field_count(handle_) == 0) {
    end_result();
    return true;
  }
  phase_ = Phase::Rows;
  if (statement_ != nullptr) return true;
  result_ = mysql_use_result(handle_);
  return result_ != nullptr || give_up(ENOMEM);
}

std::span<const MYSQL_FIELD> Connection::fields() const {
  if (statement_ != nullptr) return {mariadb_stmt_fetch_fields(statement_), mysql_stmt_field_count(statement_)};
  return {mysql_fetch_fields(result_), mysql_num_fields(result_)};
}

void Connection::end_result() {
  columns_ = {};
  mysql_free_result(std::exchange(result_, nullptr));
  phase_ = mysql_more_results(handle_) != 0 ? Phase::MoreResults : Phase::Idle;
}

Value Connection::fetch_row() {
  if (columns_.empty()) columns_ = columns_of(vm_.heap, fields(), statement_ != nullptr || types_text_rows);
  if (!next_row()) return error.code != 0 ? Value(false) : Value(nullptr);
  Array row = Array::for_fields(vm_.heap, columns_.size());
  for (unsigned index = 0; index < columns_.size(); ++index)
    row->set_field(columns_[index].name, value(index, columns_[index].form));
  return vm_.failed() ? Value(give_up(ENOMEM)) : Value(std::move(row));
}

Value Connection::value(unsigned column, Form form) const {
  if (statement_ != nullptr) return value_in_statement(vm_.heap, form, *statement_, column);
  return row_[column] != nullptr ? value_of_text(vm_.heap, form, {row_[column], lengths_[column]}) : nullptr;
}

bool Connection::skip_results() {
  while (phase_ == Phase::Rows || phase_ == Phase::MoreResults) {
    if (phase_ == Phase::Rows ? !next_row() && error.code != 0 : !next_result()) return false;
  }
  return true;
}

bool Connection::ask_statistics(std::string& text) {
  if (!begin_command()) return false;
  begin_call(mysql_stat_start, mysql_stat_cont, &statistics_, handle_);
  if (!finish_sending() || !finish_call()) return false;
  if (statistics_ == nullptr || mysql_errno(handle_) != 0) return fail_as_library_says();
  phase_ = Phase::Idle;
  text = statistics_;
  return true;
}

bool Connection::next_row() {
  error.code = 0;
  if (!vm_.tick()) return give_up(ECANCELED);
  if (statement_ != nullptr) {
    begin_call(mysql_stmt_fetch_start, mysql_stmt_fetch_cont, &status_, statement_);
  } else {
    begin_call(mysql_fetch_row_start, mysql_fetch_row_cont, &row_, result_);
  }
  if (!finish_call()) return false;
  if (statement_ != nullptr ? status_ == 0 : row_ != nullptr) {
    lengths_ = statement_ != nullptr ? nullptr : mysql_fetch_lengths(result_);
    return true;
  }
  if (statement_ != nullptr ? status_ != MYSQL_NO_DATA : mysql_errno(handle_) != 0) return fail_as_library_says();
  end_result();
  return false;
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
