#include "stdlib/databases/pdo/objects.h"

namespace minphp {
namespace {

constexpr std::array parts{&pdo::connection_builtins, &pdo::statement_builtins, &pdo::row_builtins};

}  // namespace

extern constexpr Module pdo_module{"PDO", parts};

}  // namespace minphp
