// The driver, and the class Pdo\Mysql.
#include "stdlib/databases/pdo_mysql/session.h"

namespace minphp {
namespace pdo_mysql {
namespace {

std::int64_t warning_count(Call& call) {
  const auto session = std::static_pointer_cast<Session>(pdo::connection_of(call, "mysql"));
  return session && session->link.is_open() ? mysql_warning_count(session->link.handle()) : 0;
}

constexpr auto members = builtin_table(
    member("const int ATTR_USE_BUFFERED_QUERY = 1000"), member("const int ATTR_LOCAL_INFILE = 1001"),
    member("const int ATTR_INIT_COMMAND = 1002"), member("const int ATTR_COMPRESS = 1003"),
    member("const int ATTR_DIRECT_QUERY = 1004"), member("const int ATTR_FOUND_ROWS = 1005"),
    member("const int ATTR_IGNORE_SPACE = 1006"), member("const int ATTR_SSL_KEY = 1007"),
    member("const int ATTR_SSL_CERT = 1008"), member("const int ATTR_SSL_CA = 1009"),
    member("const int ATTR_SSL_CAPATH = 1010"), member("const int ATTR_SSL_CIPHER = 1011"),
    member("const int ATTR_SERVER_PUBLIC_KEY = 1012"), member("const int ATTR_MULTI_STATEMENTS = 1013"),
    member("const int ATTR_SSL_VERIFY_SERVER_CERT = 1014"), member("const int ATTR_LOCAL_INFILE_DIRECTORY = 1015"),
    builtin<warning_count>("getWarningCount(): int"));

constexpr auto classes = builtin_table(builtin_class(R"(class Pdo\Mysql extends PDO; unserializable sealed)", members));
constexpr auto settings = builtin_table(setting("pdo_mysql.default_socket", ""));
constexpr pdo::Driver driver{{.classes = classes, .settings = settings}, "mysql", R"(Pdo\Mysql)", Session::open};
constexpr std::array<const Builtins*, 1> parts{&driver};

}  // namespace
}  // namespace pdo_mysql

extern constexpr Module pdo_mysql_module{"pdo_mysql", pdo_mysql::parts};

}  // namespace minphp
