// The states of PDO and PDOStatement objects, and what the files of this topic give each other.
#pragma once

#include <memory>

#include "stdlib/databases/pdo/driver.h"
#include "vm/sdk/objects.h"

namespace minphp::pdo {

// What PDO::ATTR_STATEMENT_CLASS says.
struct StatementClass {
  // Nothing, with an exception, if it is malformed. `argument` is its number, or 0 for an element of an array.
  static std::optional<StatementClass> read(Call& call, const Value& given, std::size_t argument);

  String name;  // null for PDOStatement
  std::optional<Array> arguments;
};

struct ConnectionObject final : StateWithMethods {
  ~ConnectionObject() override { disconnect(); }
  void trace(Tracer& tracer) const override;
  std::optional<int> compare(Vm& /*vm*/, Object& /*self*/, Object& /*other*/) override { return 1; }
  Function* own_method(Vm& vm, std::string_view name) override;
  void disconnect();

  std::shared_ptr<Connection> connection;
  StatementClass statement_class;
};

// A fetch mode with its arguments.
struct FetchStyle {
  static constexpr std::int64_t after_key = INT64_MIN;  // the column that follows a group's key

  void trace(Tracer& tracer) const;
  [[nodiscard]] std::int64_t kind() const { return mode & ~fetch::flags; }
  [[nodiscard]] bool has(std::int64_t flags) const { return (mode & flags) != 0; }

  std::int64_t mode = fetch::both;
  std::int64_t column = 0;
  Value klass;
  Array constructor_arguments;
  ObjectRef target;
  Callable function;
};

// `queryString` is served from here, and its slot stays empty, so that a script cannot change it.
struct StatementObject final : BuiltinState {
  explicit StatementObject(Vm& vm) : bound_columns(vm.heap) {}
  void trace(Tracer& tracer) const override;
  std::optional<int> compare(Vm& /*vm*/, Object& /*self*/, Object& /*other*/) override { return 1; }
  void finalize(Vm& vm, Object& self) const;
  Array properties_for(Vm& vm, Object& self, PropertyPurpose purpose) override;
  Ref<Iteration> iterate(Vm& vm, Object& self, bool by_reference) override;
  bool intercepts_property(Object& self, const String& name) override;
  Value read_property(Vm& vm, Object& self, const String& name, Access access) override;
  void write_property(Vm& vm, Object& self, const String& name, const Value& value) override;
  bool has_property(Vm& vm, Object& self, const String& name, Presence presence) override;
  void unset_property(Vm& vm, Object& self, const String& name) override;

  ObjectRef owner;  // the PDO
  std::unique_ptr<Statement> statement;
  Bindings bound_columns;
  FetchStyle style;
  int fetches_in_progress = 0;
  std::shared_ptr<Object*> lazy_row;  // the PDORow, which clears this as it dies
};

// connecting.cpp
void construct_connection(Call& call, std::string_view dsn, std::optional<std::string_view> user,
                          std::optional<std::string_view> password, const Array* options);
Value connect(Call& call, std::string_view dsn, std::optional<std::string_view> user,
              std::optional<std::string_view> password, const Array* options);
Array available_drivers(Call& call);

// attributes.cpp
Value attribute_of(Call& call, std::int64_t number);
// `argument` is the number of the one that has the value.
bool apply_attribute(Call& call, ConnectionObject& self, std::int64_t number, const Value& value, std::size_t argument);

// statement_class.cpp
// The state of the object whose method is running. Null, with an Error, if it has no statement.
StatementObject* statement_of(Call& call);
bool run_statement(Call& call, Statement& statement);

// fetch_styles.cpp. `argument` is the number of the one that has the mode. Each fails with an exception.
bool check_fetch_mode(Call& call, std::int64_t mode, std::size_t argument, bool fetches_all);
bool set_fetch_style(Call& call, StatementObject& self, std::int64_t mode, std::size_t argument, Variadic rest);
std::optional<FetchStyle> style_for_all(Call& call, const StatementObject& self, std::int64_t mode, Variadic rest);

// fetching.cpp
// Of the current row, converted as the attributes say. Undefined on failure.
Value column_value(Vm& vm, Statement& statement, std::int64_t column, std::optional<std::int64_t> type = {});
// Undefined after the last, and on failure, which has then been reported.
Value fetch_row(Call& call, Object& self, const FetchStyle& style, Orientation orientation = Orientation::Next,
                std::int64_t offset = 0);
Array fetch_all_rows(Call& call, Object& self, const FetchStyle& style);

// row_class.cpp
ObjectRef lazy_row_of(Vm& vm, Object& statement);

extern const Builtins connection_builtins;
extern const Builtins statement_builtins;
extern const Builtins row_builtins;

}  // namespace minphp::pdo
