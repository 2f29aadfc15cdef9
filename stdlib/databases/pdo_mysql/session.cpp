#include "stdlib/databases/pdo_mysql/session.h"

namespace minphp::pdo_mysql {
namespace {

using Phase = mysql::Connection::Phase;

// Programs look for these words, to know that they must connect again.
bool note_loss(pdo::LastError& problem) {
  return problem.set("HY000", CR_SERVER_GONE_ERROR, "MySQL server has gone away");
}

}  // namespace

bool Session::note_error(pdo::LastError& problem) const {
  const mysql::Error& last = link.error;
  if (last.code == 0) return false;
  const bool is_lost = !link.is_open() && (last.code == CR_SERVER_GONE_ERROR || last.code == CR_SERVER_LOST ||
                                           last.code == CR_SSL_CONNECTION_ERROR || last.code == CR_ERR_NET_WRITE);
  return is_lost ? note_loss(problem) : problem.set(last.state, last.code, last.text);
}

bool Session::make_ready(pdo::LastError& problem) {
  if (link.is_open() && link.phase() != Phase::Idle) {
    if (reader != nullptr) {
      return problem.set(
          "HY000", CR_COMMANDS_OUT_OF_SYNC,
          link.phase() == Phase::Rows
              ? "Cannot execute queries while other unbuffered queries are active.  Consider using "
                "PDOStatement::fetchAll().  Alternatively, if your code is only ever going to run against "
                "mysql, you may enable query buffering by setting the PDO::MYSQL_ATTR_USE_BUFFERED_QUERY attribute."
              : "Cannot execute queries while there are pending result sets. Consider unsetting the "
                "previous PDOStatement or calling PDOStatement::closeCursor() to release the pending result set(s)");
    }
    link.skip_results();
  }
  reader = nullptr;
  link.error.code = 0;
  return !vm.failed() && (link.is_open() || note_loss(problem));
}

std::unique_ptr<pdo::Statement> Session::prepare(Call& call, const String& sql, const Array& /*options*/) {
  return prepare_statement(call, *this, sql);
}

std::optional<std::int64_t> Session::execute(Call& /*call*/, const String& sql) {
  if (!make_ready(error)) return std::nullopt;
  if (link.send_query(sql) && link.receive()) {
    const std::int64_t changed = link.phase() == Phase::Rows ? 0 : static_cast<std::int64_t>(link.affected_rows());
    if (link.skip_results()) return changed;
  }
  note_error(error);
  return std::nullopt;
}

String Session::quote(Call& /*call*/, std::string_view text, std::int64_t type, pdo::LastError& problem) {
  namespace kind = pdo::parameter_type;
  if (!link.is_open()) {
    note_loss(problem);
    return {};
  }
  const bool is_national =
      (assumes_national_ || (type & kind::national_characters) != 0) && (type & kind::plain_characters) == 0;
  const Value escaped = link.escape(text);
  if (!escaped.is_string()) return {};
  StringBuilder quoted(vm.heap);
  quoted << (type == kind::large_object ? "_binary'" : is_national ? "N'" : "'") << escaped.as_string() << '\'';
  return quoted.finish();
}

String Session::last_insert_id(Call& call, std::optional<std::string_view> /*sequence*/) {
  return call.string(std::to_string(link.is_open() ? link.insert_id() : 0));
}

Value Session::attribute(Call& call, std::int64_t number) {
  switch (number) {
    case pdo::attribute::client_version:
      return call.string(mysql_get_client_info());
    case pdo::attribute::server_version:
    case pdo::attribute::connection_status:
      if (!link.is_open()) break;
      return call.string(number == pdo::attribute::server_version ? mysql_get_server_info(link.handle())
                                                                  : mysql_get_host_info(link.handle()));
    case pdo::attribute::server_info:
      if (!make_ready(error)) return {};
      if (std::string text; link.ask_statistics(text)) return call.string(text);
      note_error(error);
      return {};
    case pdo::attribute::autocommit:
      return commits_by_itself_;
    case pdo::attribute::default_string_type:
      return assumes_national_ ? pdo::parameter_type::national_characters : pdo::parameter_type::plain_characters;
    case pdo::attribute::emulate_prepares:
    case attribute::DirectQuery:
      return emulates_prepares;
    case pdo::attribute::table_names:
      return shows_tables;
    case attribute::Buffered:
      return buffers;
    case attribute::LocalInfile:
      return sends_any_file_;
    case attribute::LocalInfileFolder:
      return sent_folder_.empty() ? Value(nullptr) : Value(call.string(sent_folder_));
    default:
      return {};
  }
  note_loss(error);
  return {};
}

bool Session::set_attribute(Call& call, std::int64_t number, const Value& value) {
  const auto set_flag = [&](bool& flag) {
    flag = pdo::bool_attribute(vm, value).value_or(flag);
    return !vm.failed();
  };
  switch (number) {
    case pdo::attribute::autocommit: {
      bool is_on = commits_by_itself_;
      if (!set_flag(is_on)) return false;
      if (is_on != commits_by_itself_ && !execute(call, call.string(is_on ? "SET autocommit=1" : "SET autocommit=0")))
        return false;
      commits_by_itself_ = is_on;
      return true;
    }
    case pdo::attribute::default_string_type:
      assumes_national_ = pdo::int_attribute(vm, value) == pdo::parameter_type::national_characters;
      return !vm.failed();
    case pdo::attribute::emulate_prepares:
    case attribute::DirectQuery:
      return set_flag(emulates_prepares);
    case pdo::attribute::table_names:
      return set_flag(shows_tables);
    case attribute::Buffered:
      return set_flag(buffers);
    default:
      return false;
  }
}

bool Session::is_alive(Call& call) {
  return link.is_open() && (link.phase() != Phase::Idle || execute(call, call.string("DO 0")).has_value());
}

bool Session::release() { return link.is_open() && !is_in_transaction(); }

}  // namespace minphp::pdo_mysql
