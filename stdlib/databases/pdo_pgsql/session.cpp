#include "stdlib/databases/pdo_pgsql/session.h"

#include <array>
#include <cstdio>

#include "stdlib/databases/pdo_pgsql/settings.h"

namespace minphp::pdo_pgsql {
namespace {

std::string_view status_of(const Link& link, const char* name) {
  const char* value = PQparameterStatus(link.handle(), name);
  return value != nullptr ? value : "";
}

}  // namespace

std::shared_ptr<pdo::Connection> Session::open(Call& call, const pdo::Login& login) {
  auto session = std::make_shared<Session>(call.vm());
  Settings settings(call);
  const bool is_settled = settings.read(login);
  if (is_settled && session->link.open(settings.text(), settings.deadline)) return session;
  session->error.set("08006", PGRES_FATAL_ERROR, is_settled ? session->link.message() : settings.problem);
  session->error.throw_for_connecting(call.vm());
  return nullptr;
}

pdo::Dialect Session::dialect() const {
  return {.backslash_escapes = status_of(link, "standard_conforming_strings") == "off", .is_postgresql = true};
}

std::string Session::new_name(std::string_view kind) {
  std::array<char, 16> digits{};
  std::snprintf(digits.data(), digits.size(), "%08x", ++names_);
  return concat("pdo_", kind, "_", digits.data());
}

// A chore may fail, as after DISCARD ALL, which must not spoil a transaction. In a long one they still must not pile
// up.
void Session::tidy() {
  constexpr std::size_t most_postponed = 256;
  const PGTransactionStatusType status = PQtransactionStatus(link.handle());
  if (status == PQTRANS_IDLE) ++transaction_number;
  if (status != PQTRANS_ACTIVE) was_in_transaction_ = status != PQTRANS_IDLE;
  if (chores_.empty() || (status != PQTRANS_IDLE && (status != PQTRANS_INTRANS || chores_.size() < most_postponed)))
    return;
  for (const std::string& chore : std::exchange(chores_, {})) {
    if (status == PQTRANS_IDLE) {
      link.run(chore.c_str());
    } else if (!link.run(concat("SAVEPOINT pdo_chore; ", chore, "; RELEASE pdo_chore").c_str()).is_good()) {
      link.run("ROLLBACK TO pdo_chore; RELEASE pdo_chore");
    }
  }
}

Reply Session::call_server(const char* sql, std::initializer_list<std::string_view> arguments) {
  Parameters parameters(arguments.size());
  std::size_t index = 0;
  for (const std::string_view argument : arguments) parameters.set(index++, String(vm.heap, argument));
  Reply reply = link.run(sql, parameters);
  if (reply.is_good()) return reply;
  link.note_error(error, reply);
  return {};
}

std::unique_ptr<pdo::Statement> Session::prepare(Call& call, const String& sql, const Array& options) {
  return prepare_statement(call, *this, sql, options);
}

std::optional<std::int64_t> Session::execute(Call& /*call*/, const String& sql) {
  tidy();
  const Reply reply = link.run(sql.c_str());
  if (reply.is_good())
    return reply.status() == PGRES_COMMAND_OK ? parse_integer_key(PQcmdTuples(reply.get())).value_or(0) : 0;
  link.note_error(error, reply);
  return std::nullopt;
}

String Session::quote(Call& /*call*/, std::string_view text, std::int64_t type, pdo::LastError& problem) {
  StringBuilder quoted(vm.heap);
  quoted << '\'';
  if (type == pdo::parameter_type::large_object) {
    quoted << (dialect().backslash_escapes ? "\\\\x" : "\\x");
    for (const unsigned char byte : text) quoted << "0123456789abcdef"[byte >> 4] << "0123456789abcdef"[byte & 15];
  } else if (char* room = quoted.reserve((2 * text.size()) + 1)) {
    int has_failed = 0;
    quoted.advance(PQescapeStringConn(link.handle(), room, text.data(), text.size(), &has_failed));
    if (has_failed != 0) {
      // As in PHP, PDO::quote() then only gives false.
      if (&problem != &error) link.note_error(problem);
      return {};
    }
  }
  quoted << '\'';
  return quoted.finish();
}

String Session::last_insert_id(Call& call, std::optional<std::string_view> sequence) {
  const Reply reply = sequence ? call_server("SELECT CURRVAL($1)", {*sequence}) : call_server("SELECT LASTVAL()", {});
  return reply ? call.string(reply.text()) : String();
}

bool Session::is_in_transaction() {
  const PGTransactionStatusType status = PQtransactionStatus(link.handle());
  if (status != PQTRANS_ACTIVE) return status != PQTRANS_IDLE;
  return was_in_transaction_;
}

Value Session::attribute(Call& call, std::int64_t number) {
  switch (number) {
    case pdo::attribute::client_version:
      return call.string(concat(PQlibVersion() / 10000, ".", PQlibVersion() % 10000));
    case pdo::attribute::server_version:
      return call.string(status_of(link, "server_version"));
    case pdo::attribute::connection_status:
      return call.string(link.is_sound() ? "Connection OK; waiting to send." : "Bad connection.");
    case pdo::attribute::server_info:
      return call.string(concat("PID: ", PQbackendPID(link.handle()), "; Client Encoding: ",
                                status_of(link, "client_encoding"), "; Is Superuser: ", status_of(link, "is_superuser"),
                                "; Session Authorization: ", status_of(link, "session_authorization"),
                                "; Date Style: ", status_of(link, "DateStyle")));
    case pdo::attribute::emulate_prepares:
      return emulates_prepares;
    case attribute::disable_prepares:
      return disables_prepares;
    default:
      return {};
  }
}

bool Session::set_attribute(Call& /*call*/, std::int64_t number, const Value& value) {
  bool* const flag = number == pdo::attribute::emulate_prepares ? &emulates_prepares
                     : number == attribute::disable_prepares    ? &disables_prepares
                     : number == pdo::attribute::prefetch       ? &prefetches
                                                                : nullptr;
  if (flag != nullptr) *flag = pdo::bool_attribute(vm, value).value_or(*flag);
  return flag != nullptr && !vm.failed();
}

// A server that has ended the session sends its reason, and then hangs up.
bool Session::is_alive(Call& /*call*/) { return link.consume() && link.consume() && link.is_sound(); }

bool Session::release() {
  set_notice_callback({});
  return link.is_sound() && PQtransactionStatus(link.handle()) == PQTRANS_IDLE;
}

void Session::set_notice_callback(Callable callback) {
  std::swap(notice_callback_, callback);
  if (link.on_notice || !notice_callback_) return;
  link.on_notice = [this](std::string_view notice) {
    if (const Callable called = notice_callback_) {
      is_sealed = true;
      called.call(vm, {String(vm.heap, notice)});
      is_sealed = false;
    }
  };
}

}  // namespace minphp::pdo_pgsql
