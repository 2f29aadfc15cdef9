// The attributes of a connection that are the same for every driver.
#include "stdlib/databases/pdo/objects.h"

namespace minphp::pdo {
namespace {

template <typename... Pieces>
std::nullopt_t refuse(Call& call, std::string_view error_class, std::size_t argument, const Pieces&... message) {
  if (argument == 0) {
    call.vm().throw_new(error_class, message...);
  } else {
    call.argument_error(error_class, argument, {message...});
  }
  return std::nullopt;
}

// For one of the three values of an enumeration.
template <typename Choice>
bool choose(Call& call, Choice& choice, const Value& value, std::size_t argument, std::string_view complaint) {
  const std::optional<std::int64_t> number = int_attribute(call.vm(), value);
  if (!number) return false;
  if (*number < 0 || *number > 2) {
    refuse(call, "ValueError", argument, complaint);
    return false;
  }
  choice = static_cast<Choice>(*number);
  return true;
}

std::optional<std::int64_t> default_fetch_mode(Call& call, const Value& value, std::size_t argument) {
  std::optional<std::int64_t> mode;
  if (value.is_array()) {
    const Value* first = value.as_array()->find(0);
    if (first != nullptr && first->is_int() && (first->as_int() == fetch::into || first->as_int() == fetch::instance)) {
      return refuse(call, "ValueError", argument,
                    "PDO::FETCH_INTO and PDO::FETCH_CLASS cannot be set as the default fetch mode");
    }
    mode = to_int(call.vm(), value);
  } else {
    mode = int_attribute(call.vm(), value);
  }
  if (mode != fetch::by_default) return mode;
  return refuse(call, "ValueError", argument, "Fetch mode must be a bitmask of PDO::FETCH_* constants");
}

bool set_statement_class(Call& call, ConnectionObject& self, const Value& value, std::size_t argument) {
  if (const std::shared_ptr<Connection> connection = self.connection; connection->is_persistent) {
    connection->raise(call, "HY000", "PDO::ATTR_STATEMENT_CLASS cannot be used with persistent PDO instances");
    return connection->report(call);
  }
  std::optional<StatementClass> chosen = StatementClass::read(call, value, argument);
  if (chosen) std::swap(self.statement_class, *chosen);
  return chosen.has_value();
}

}  // namespace

std::optional<StatementClass> StatementClass::read(Call& call, const Value& given, std::size_t argument) {
  constexpr std::string_view subject = "PDO::ATTR_STATEMENT_CLASS ";
  if (!given.is_array()) {
    return refuse(call, "TypeError", argument, subject, "value must be of type array, ", value_name(given), " given");
  }
  const Array parts = given.as_array();
  if (parts->find(0) == nullptr) {
    return refuse(call, "ValueError", argument, subject,
                  "value must be an array with the format array(classname, constructor_args)");
  }
  const Value name = parts->find(0)->dereferenced();
  const Class* klass = name.is_string() ? call.vm().registry.find_class(name.as_string()) : nullptr;
  if (call.failed()) return std::nullopt;
  if (klass == nullptr) return refuse(call, "TypeError", argument, subject, "class must be a valid class");
  if (!klass->is_subtype_of("PDOStatement")) {
    return refuse(call, "TypeError", argument, subject, "class must be derived from PDOStatement");
  }
  const Function* constructor = klass->magic.constructor;
  if (constructor != nullptr && !constructor->is(modifier::is_private | modifier::is_protected)) {
    return refuse(call, "TypeError", argument, "User-supplied statement class cannot have a public constructor");
  }
  if (parts->find(1) == nullptr) return StatementClass{klass->name, std::nullopt};
  const Value arguments = parts->find(1)->dereferenced();
  if (arguments.is_array()) return StatementClass{klass->name, arguments.as_array()};
  return refuse(call, "TypeError", argument, subject, "constructor_args must be of type ?array, ",
                value_name(argument == 0 ? arguments : given), " given");
}

bool apply_attribute(Call& call, ConnectionObject& self, std::int64_t number, const Value& value,
                     std::size_t argument) {
  const std::shared_ptr<Connection> connection = self.connection;
  switch (number) {
    case attribute::error_mode:
      return choose(call, connection->error_mode, value, argument,
                    "Error mode must be one of the PDO::ERRMODE_* constants");
    case attribute::letter_case:
      return choose(call, connection->letter_case, value, argument,
                    "Case folding mode must be one of the PDO::CASE_* constants");
    case attribute::nulls:
      connection->nulls = int_attribute(call.vm(), value).value_or(connection->nulls);
      return !call.failed();
    case attribute::fetch_mode:
      connection->fetch_mode = default_fetch_mode(call, value, argument).value_or(connection->fetch_mode);
      return !call.failed();
    case attribute::stringify:
      connection->stringifies = bool_attribute(call.vm(), value).value_or(connection->stringifies);
      return !call.failed();
    case attribute::statement_class:
      return set_statement_class(call, self, value, argument);
    default:
      const Turn turn(*connection);
      connection->error.clear();
      return turn && (connection->set_attribute(call, number, value) || connection->report(call));
  }
}

Value attribute_of(Call& call, std::int64_t number) {
  const std::shared_ptr<Connection> connection = connection_of(call);
  if (!connection) return {};
  switch (number) {
    case attribute::persistent:
      return connection->is_persistent;
    case attribute::letter_case:
      return static_cast<int>(connection->letter_case);
    case attribute::error_mode:
      return static_cast<int>(connection->error_mode);
    case attribute::nulls:
      return connection->nulls;
    case attribute::driver_name:
      return call.string(connection->driver->name);
    case attribute::fetch_mode:
      return connection->fetch_mode;
    case attribute::stringify:
      return connection->stringifies;
    case attribute::statement_class: {
      const StatementClass& chosen = call.state<ConnectionObject>().statement_class;
      Array parts(call.heap());
      parts->append(chosen.name ? chosen.name : call.string("PDOStatement"));
      if (chosen.arguments) parts->append(*chosen.arguments);
      return parts;
    }
    default:
      const Turn turn(*connection);
      if (Value value = turn ? connection->attribute(call, number) : Value(false); !value.is_undefined()) return value;
      if (connection->error.is_set()) return connection->report(call);
      return connection->raise(call, "IM001", "driver does not support that attribute");
  }
}

}  // namespace minphp::pdo
