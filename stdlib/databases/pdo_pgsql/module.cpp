// The driver, and the class Pdo\Pgsql.
#include "stdlib/databases/pdo_pgsql/session.h"
#include "stdlib/io/opening.h"

namespace minphp {
namespace pdo_pgsql {
namespace {

using Text = std::string_view;
using Fields = std::optional<std::string_view>;

// Runs `work` on the object's session, in a turn, and reports its error.
template <typename Work>
Value with_session(Call& call, Work work) {
  const auto session = std::static_pointer_cast<Session>(pdo::connection_of(call, "pgsql"));
  if (!session) return {};
  Value result;
  if (const pdo::Turn turn(*session); turn) result = work(*session);
  session->report(call);
  return result;
}

Value escape_identifier(Call& call, Text name) {
  return with_session(call, [&](Session& session) -> Value {
    char* quoted = call.heap().admit(2, name.size())
                       ? PQescapeIdentifier(session.link.handle(), name.data(), name.size())
                       : nullptr;
    if (quoted == nullptr && !call.failed()) call.vm().throw_new("PDOException", PQerrorMessage(session.link.handle()));
    String text = call.string(quoted != nullptr ? quoted : "");
    PQfreemem(quoted);
    return text;
  });
}

// `rows` is an array or a Traversable.
Value copy_from_rows(Call& call, Text table, const Value& rows, Text separator, Text null_text, Fields fields) {
  Vm& vm = call.vm();
  if (rows.is_array() && rows.as_array().empty()) {
    call.value_error(2, "must not be empty");
    return {};
  }
  const Ref<Iteration> iteration = rows.is_object() ? iterate(vm, rows.as_object()) : nullptr;
  if (iteration) iteration->rewind(vm);
  if (call.failed()) return {};
  std::uint32_t position = 0;
  const auto next_row = [&]() -> Value {
    if (iteration) return iteration->turn(vm, position++ > 0);
    position = rows.as_array()->skip_holes(position);
    return position < rows.as_array()->end_position() ? rows.as_array()->value_at(position++) : Value();
  };
  return with_session(call, [&](Session& session) {
    return copy_in(session, {table, separator, null_text, fields}, [&] {
      const Value row = vm.tick_round() ? next_row() : Value();
      const String line = row.is_undefined() ? String() : to_string(vm, row);
      return call.failed() ? String() : line;
    });
  });
}

// Runs `work` on the file, or else sets the error.
template <typename Work>
Value with_file(Call& call, Text path, Text mode, Work work) {
  if (!path_argument(call, 2, path)) return {};
  return with_session(call, [&](Session& session) {
    const Ref<Stream> file = open_stream(call, path, mode);
    if (file) return work(session, *file);
    return session.error.set("HY000", PGRES_FATAL_ERROR,
                             mode == "rb" ? "Unable to open the file" : "Unable to open the file for writing");
  });
}

Value copy_from_file(Call& call, Text table, Text path, Text separator, Text null_text, Fields fields) {
  return with_file(call, path, "rb", [&](Session& session, Stream& file) {
    return copy_in(session, {table, separator, null_text, fields}, [&] { return file.read_line(call); });
  });
}

Value copy_to_file(Call& call, Text table, Text path, Text separator, Text null_text, Fields fields) {
  return with_file(call, path, "wb", [&](Session& session, Stream& file) {
    return copy_out(session, {table, separator, null_text, fields}, [&](Text line) {
      return file.write(call, line) == line.size() ||
             session.error.set("HY000", PGRES_FATAL_ERROR, "Unable to write to file");
    });
  });
}

Value copy_to_array(Call& call, Text table, Text separator, Text null_text, Fields fields) {
  return with_session(call, [&](Session& session) {
    Array lines(call.heap());
    const bool is_whole = copy_out(session, {table, separator, null_text, fields}, [&](Text line) {
      lines->append(pdo::admitted_string(call.heap(), line));
      return !call.failed();
    });
    return is_whole ? Value(std::move(lines)) : Value(false);
  });
}

bool is_oid(Text text) { return !text.empty() && text.find_first_not_of("0123456789") == Text::npos; }

Value create_large_object(Call& call) {
  return with_session(call, [&](Session& session) {
    const Reply reply = session.call_server("SELECT lo_creat(-1)", {});
    return reply ? Value(call.string(reply.text())) : Value(false);
  });
}

Value open_large_object(Call& call, Text oid, Text mode) {
  return with_session(call, [&](Session& session) {
    return is_oid(oid) ? large_object_stream(session, oid, mode.find_first_of("w+") != Text::npos, true) : Value(false);
  });
}

Value unlink_large_object(Call& call, Text oid) {
  return with_session(
      call, [&](Session& session) { return is_oid(oid) && session.call_server("SELECT lo_unlink($1)", {oid}); });
}

Array describe_notification(Call& call, const PGnotify& notification, std::int64_t mode) {
  const std::array<std::pair<Text, Value>, 3> parts{{{"message", call.string(notification.relname)},
                                                     {"pid", notification.be_pid},
                                                     {"payload", call.string(notification.extra)}}};
  const std::size_t count = notification.extra[0] != '\0' ? 3 : 2;
  Array fields(call.heap());
  for (std::size_t index = 0; index < count && mode != pdo::fetch::associative; ++index)
    fields->append(parts[index].second);
  for (std::size_t index = 0; index < count && mode != pdo::fetch::numbered; ++index) {
    fields->set_text(parts[index].first, parts[index].second);
  }
  return fields;
}

Value next_notification(Call& call, std::int64_t mode, std::int64_t milliseconds) {
  return with_session(call, [&](Session& session) -> Value {
    if (mode == pdo::fetch::by_default) mode = session.fetch_mode;
    if (mode != pdo::fetch::both && mode != pdo::fetch::associative && mode != pdo::fetch::numbered) {
      call.value_error(1, "must be one of PDO::FETCH_BOTH, PDO::FETCH_ASSOC, or PDO::FETCH_NUM");
    } else if (milliseconds < 0) {
      call.value_error(2, "must be greater than or equal to 0");
    }
    const Deadline deadline = deadline_after(static_cast<double>(milliseconds) / 1e3);
    while (!call.failed()) {
      if (!session.link.consume()) return session.link.note_error(session.error);
      if (PGnotify* notification = PQnotifies(session.link.handle())) {
        Array fields = describe_notification(call, *notification, mode);
        PQfreemem(notification);
        return fields;
      }
      if (milliseconds == 0 || !session.link.receive(deadline, true)) break;
    }
    return false;
  });
}

Value backend_process(Call& call) {
  return with_session(call, [](Session& session) { return PQbackendPID(session.link.handle()); });
}

void set_notice_callback(Call& call, const std::optional<Callable>& callback) {
  with_session(call, [&](Session& session) {
    session.set_notice_callback(callback.value_or(Callable()));
    return nullptr;
  });
}

// Each row is a method of the class, and under an older name also one of any PDO that is connected to PostgreSQL.
#define MINPHP_FORMAT R"(string $separator = "\t", string $nullAs = "\\\\N", ?string $fields = null))"
#define MINPHP_METHODS(ROW)                                                                                           \
  ROW(copy_from_file, "copyFromFile", "CopyFromFile",                                                                 \
      "(string $tableName, string $filename, " MINPHP_FORMAT ": bool"),                                               \
      ROW(copy_to_array, "copyToArray", "CopyToArray", "(string $tableName, " MINPHP_FORMAT ": array|false"),         \
      ROW(copy_to_file, "copyToFile", "CopyToFile", "(string $tableName, string $filename, " MINPHP_FORMAT ": bool"), \
      ROW(create_large_object, "lobCreate", "LOBCreate", "(): string|false"),                                         \
      ROW(open_large_object, "lobOpen", "LOBOpen", R"((string $oid, string $mode = "rb"))"),                          \
      ROW(unlink_large_object, "lobUnlink", "LOBUnlink", "(string $oid): bool"),                                      \
      ROW(next_notification, "getNotify", "GetNotify",                                                                \
          "(int $fetchMode = PDO::FETCH_DEFAULT, int $timeoutMilliseconds = 0): array|false"),                        \
      ROW(backend_process, "getPid", "GetPid", "(): int")
#define MINPHP_NEWER(body, name, older, rest) builtin<body>(name rest)
#define MINPHP_OLDER(body, name, older, rest) \
  builtin<body>("pgsql" older rest " deprecated since 8.5, use Pdo\\Pgsql::" name "() instead")
#define MINPHP_STATUS(name, number) \
  member("const int TRANSACTION_" #name " = " #number ", deprecated('as it has no effect', '8.5')")

constexpr auto members = builtin_table(
    member("const int ATTR_DISABLE_PREPARES = 1000"), member("const int ATTR_RESULT_MEMORY_SIZE = 1001"),
    MINPHP_STATUS(IDLE, 0), MINPHP_STATUS(ACTIVE, 1), MINPHP_STATUS(INTRANS, 2), MINPHP_STATUS(INERROR, 3),
    MINPHP_STATUS(UNKNOWN, 4), builtin<escape_identifier>("escapeIdentifier(string $input): string"),
    builtin<copy_from_rows>("copyFromArray(string $tableName, array $rows, " MINPHP_FORMAT ": bool"),
    MINPHP_METHODS(MINPHP_NEWER), builtin<set_notice_callback>("setNoticeCallback(?callable $callback): void"));
constexpr auto older_methods =
    builtin_table(MINPHP_OLDER(copy_from_rows, "copyFromArray", "CopyFromArray",
                               "(string $tableName, array|Traversable $rows, " MINPHP_FORMAT ": bool"),
                  MINPHP_METHODS(MINPHP_OLDER));
#undef MINPHP_STATUS
#undef MINPHP_OLDER
#undef MINPHP_NEWER
#undef MINPHP_METHODS
#undef MINPHP_FORMAT

constexpr auto classes = builtin_table(builtin_class(R"(class Pdo\Pgsql extends PDO; unserializable sealed)", members));
constexpr pdo::Driver driver{{.classes = classes}, "pgsql", R"(Pdo\Pgsql)", Session::open, older_methods};
constexpr std::array<const Builtins*, 1> parts{&driver};

}  // namespace
}  // namespace pdo_pgsql

extern constexpr Module pdo_pgsql_module{"pdo_pgsql", pdo_pgsql::parts};

}  // namespace minphp
