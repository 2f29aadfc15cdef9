#include "stdlib/databases/pdo/driver.h"

#include "stdlib/io/memory_stream.h"

namespace minphp::pdo {

Statement::Statement(Connection& connection, String text)
    : sql(std::move(text)), parameters(connection.vm.heap), connection_(connection.shared_from_this()) {}

void Statement::add_column(std::string_view name, std::int64_t length, std::int64_t precision) {
  std::string recased;
  if (connection_->letter_case != LetterCase::Natural) {
    for (const char byte : name)
      recased += connection_->letter_case == LetterCase::Lower ? to_lower(byte) : to_upper(byte);
    name = recased;
  }
  columns_.push_back({String(connection_->vm.heap, name), length, precision});
}

std::optional<std::string> Login::field(std::string_view name) const {
  std::optional<std::string> found;
  std::string_view rest = source;
  for (std::size_t equals = 0; (equals = rest.find('=')) != std::string_view::npos;) {
    const bool is_wanted = rest.substr(0, equals) == name;
    std::string value;
    for (rest.remove_prefix(equals + 1); !rest.empty(); rest.remove_prefix(1)) {
      if (rest.front() == ';') {
        rest.remove_prefix(1);
        if (!rest.starts_with(';')) break;
      }
      value += rest.front();
    }
    if (is_wanted) found = std::move(value);
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n\v\f"), rest.size()));
  }
  return found;
}

Value Login::option(std::int64_t number) const {
  const Value* given = options->find(number);
  return given != nullptr ? given->dereferenced() : Value();
}

std::optional<std::int64_t> int_attribute(Vm& vm, const Value& value) {
  if (value.is_int() || value.is_bool()) return to_int(vm, value);
  if (value.is_string()) {
    const ParsedNumber parsed = parse_number(value.as_string());
    if (parsed.is_numeric() && parsed.number.is_int()) return parsed.number.as_int();
  }
  vm.type_error("Attribute value must be of type int for selected attribute, ", value_name(value), " given");
  return std::nullopt;
}

std::optional<bool> bool_attribute(Vm& vm, const Value& value) {
  if (value.is_int() || value.is_bool()) return is_truthy(value);
  vm.type_error("Attribute value must be of type bool for selected attribute, ", value_name(value), " given");
  return std::nullopt;
}

Value stream_of_bytes(Vm& vm, String bytes) {
  return Ref<Stream>(make_resource<MemoryStream>(vm, "rb", MemoryStream::unlimited, std::move(bytes)));
}

}  // namespace minphp::pdo
