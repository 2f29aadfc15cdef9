// COPY, in both directions. The script's side may run PHP code, which must not use the connection meanwhile.
#include "stdlib/databases/pdo_pgsql/session.h"

namespace minphp::pdo_pgsql {
namespace {

// The table and the fields are SQL. The other two are the insides of E'' strings, as in PHP, but cannot end those.
std::string escape_string(std::string_view inside) {
  std::string literal = "E'";
  bool is_escaped = false;
  for (const char byte : until_nul(inside)) {
    if (byte == '\'' && !is_escaped) literal += '\'';
    is_escaped = byte == '\\' && !is_escaped;
    literal += byte;
  }
  return literal + (is_escaped ? "\\'" : "'");
}

bool begin_copy(Session& session, const CopyRequest& request, ExecStatusType expected) {
  session.tidy();
  const std::string sql = concat("COPY ", request.table, request.fields ? concat(" (", *request.fields, ")") : "",
                                 expected == PGRES_COPY_IN ? " FROM STDIN" : " TO STDOUT", " WITH DELIMITER ",
                                 escape_string(request.separator.empty() ? "\t" : request.separator.substr(0, 1)),
                                 " NULL AS ", escape_string(request.null_text));
  const Reply reply = session.link.run(sql.c_str());
  return reply.status() == expected || session.link.note_error(session.error, reply);
}

bool end_copy(Session& session) {
  const Reply reply = session.link.last_reply();
  return reply.is_good() || session.link.note_error(session.error, reply);
}

}  // namespace

bool copy_in(Session& session, const CopyRequest& request, const std::function<String()>& next) {
  constexpr std::size_t bytes_between_flushes = 64 << 10;
  if (!begin_copy(session, request, PGRES_COPY_IN)) return false;
  Link& link = session.link;
  const auto put = [&](std::string_view bytes) {
    return PQputCopyData(link.handle(), bytes.data(), static_cast<int>(bytes.size())) == 1;
  };
  bool is_sent = true;
  std::size_t unflushed = 0;
  session.is_sealed = true;
  for (String line; is_sent && (line = next());) {
    is_sent = put(line) && (line.view().ends_with('\n') || put("\n"));
    unflushed += line.size() + 1;
    if (unflushed >= bytes_between_flushes) is_sent = is_sent && link.flush();
    if (unflushed >= bytes_between_flushes) unflushed = 0;
  }
  session.is_sealed = false;
  // After a failure of the script's, the connection's next command makes the server drop the rows.
  if (session.vm.failed()) return false;
  if (PQputCopyEnd(link.handle(), is_sent ? nullptr : "the data could not be sent") != 1)
    return link.note_error(session.error);
  link.flush();
  return end_copy(session);
}

bool copy_out(Session& session, const CopyRequest& request, const std::function<bool(std::string_view)>& take) {
  if (!begin_copy(session, request, PGRES_COPY_OUT)) return false;
  Link& link = session.link;
  while (true) {
    char* row = nullptr;
    const int size = PQgetCopyData(link.handle(), &row, 1);
    if (size == -1) return end_copy(session);
    if (size < 0 || (size == 0 && !(link.receive() && link.consume()))) return link.note_error(session.error);
    session.is_sealed = true;
    const bool is_taken = size == 0 || take({row, static_cast<std::size_t>(size)});
    session.is_sealed = false;
    PQfreemem(row);
    if (!is_taken || !session.vm.tick()) return false;
  }
}

}  // namespace minphp::pdo_pgsql
