// The class PDOStatement.
#include <algorithm>

#include "stdlib/databases/pdo/objects.h"
#include "stdlib/io/stream.h"
#include "stdlib/support/internal_iterator.h"

namespace minphp::pdo {
namespace {

constexpr std::string_view query_property = "queryString";

Value found_or_false(Value row) { return row.is_undefined() ? Value(false) : std::move(row); }

// Runs a step of the driver's in a turn, and reports its error.
template <typename Step>
bool drive(Call& call, Step step) {
  StatementObject* self = statement_of(call);
  if (self == nullptr) return false;
  Statement& statement = *self->statement;
  if (const Turn turn(statement); turn) {
    statement.error.clear();
    if (step(statement)) return true;
  }
  return statement.report(call);
}

// `place` is a name, or a position counted from 1.
std::optional<Binding> binding_for(Call& call, const Value& place, Value value, std::int64_t type) {
  Binding binding{.type = type, .value = std::move(value)};
  if (place.is_string() ? place.as_string().empty() : place.as_int() < 1) {
    call.value_error(1, place.is_string() ? "must not be empty" : "must be greater than or equal to 1");
    return std::nullopt;
  }
  if (place.is_string()) {
    binding.name = place.as_string();
  } else {
    binding.position = place.as_int() - 1;
  }
  return binding;
}

bool convert_for_binding(Vm& vm, Binding& binding, std::int64_t longest) {
  const Value& value = binding.current();
  const std::int64_t type = binding.plain_type();
  if (type == parameter_type::string && longest <= 0 && !value.is_null()) return bool(binding.convert_to_string(vm));
  if (type == parameter_type::integer && value.is_bool()) {
    binding.convert_to_int(vm);
  } else if (type == parameter_type::boolean && value.is_int()) {
    binding.replace(value.as_int() != 0);
  }
  return true;
}

bool add_parameter(Call& call, Statement& statement, Binding binding, std::int64_t longest = 0) {
  if (!convert_for_binding(call.vm(), binding, longest)) return false;
  if (binding.name && !binding.name.view().starts_with(':')) {
    String marked = String::of_byte(':');
    if (!marked.append(call.heap(), binding.name)) return false;
    binding.name = std::move(marked);
  }
  if (!statement.locate(call, binding)) return false;
  statement.parameters.put(std::move(binding));
  return true;
}

bool bind(Call& call, const Value& place, Value value, std::int64_t type, std::int64_t longest) {
  return drive(call, [&](Statement& statement) {
    std::optional<Binding> binding = binding_for(call, place, std::move(value), type);
    return binding && add_parameter(call, statement, std::move(*binding), longest);
  });
}

bool bind_value(Call& call, const Value& place, const Value& value, std::int64_t type) {
  return bind(call, place, value, type, 0);
}

bool bind_variable(Call& call, const Value& place, Reference& variable, std::int64_t type, std::int64_t longest,
                   const Value& /*options*/) {
  return bind(call, place, Ref<Reference>(&variable), type, longest);
}

bool bind_column(Call& call, const Value& place, Reference& variable, std::int64_t type, std::int64_t longest,
                 const Value& /*options*/) {
  StatementObject* self = statement_of(call);
  std::optional<Binding> binding =
      self != nullptr ? binding_for(call, place, Ref<Reference>(&variable), type) : std::nullopt;
  if (!binding || !convert_for_binding(call.vm(), *binding, longest)) return false;
  Statement& statement = *self->statement;
  const auto is_named = [&](const Column& column) { return column.name == binding->name; };
  if (binding->name && !statement.columns().empty() && std::ranges::none_of(statement.columns(), is_named)) {
    statement.raise(
        call, "HY000",
        concat("Did not find column name '", binding->name, "' in the defined columns; it will not be bound"));
  }
  self->bound_columns.put(std::move(*binding));
  return true;
}

bool run_in_turn(Call& call, Statement& statement) {
  statement.sent_sql = {};
  if (!statement.execute(call)) return false;
  statement.is_executed = true;
  return true;
}

bool execute(Call& call, const Array* values) {
  return drive(call, [&](Statement& statement) {
    if (values == nullptr) return run_in_turn(call, statement);
    statement.parameters.clear();
    for (const auto [key, value] : *values) {
      Binding binding{.value = value.dereferenced()};
      if (key.is_int()) {
        binding.position = key.as_int();
      } else {
        binding.name = String(key.as_string());
      }
      if (!add_parameter(call, statement, std::move(binding))) return false;
    }
    return !call.failed() && run_in_turn(call, statement);
  });
}

Value fetch_one(Call& call, std::int64_t mode, std::int64_t orientation, std::int64_t offset) {
  const StatementObject* self = statement_of(call);
  if (self == nullptr || !check_fetch_mode(call, mode, 1, false)) return {};
  const auto way = orientation >= 0 && orientation < static_cast<int>(Orientation::Unknown)
                       ? static_cast<Orientation>(orientation)
                       : Orientation::Unknown;
  if (mode == fetch::by_default) return found_or_false(fetch_row(call, call.self(), self->style, way, offset));
  FetchStyle style = self->style;
  style.mode = (mode & ~fetch::flags) == fetch::by_default ? mode | style.mode : mode;
  return found_or_false(fetch_row(call, call.self(), style, way, offset));
}

Value fetch_all(Call& call, std::int64_t mode, Variadic rest) {
  const StatementObject* self = statement_of(call);
  const std::optional<FetchStyle> style = self != nullptr ? style_for_all(call, *self, mode, rest) : std::nullopt;
  return style ? fetch_all_rows(call, call.self(), *style) : Value();
}

Value fetch_column(Call& call, std::int64_t column) {
  if (statement_of(call) == nullptr) return {};
  return found_or_false(fetch_row(call, call.self(), {.mode = fetch::column, .column = column}));
}

Result<Value> fetch_object(Call& call, std::optional<std::string_view> class_name, const Array& arguments) {
  Class* klass = call.vm().registry.find_class(class_name.value_or("stdClass"));
  if (call.failed()) return Failed{};
  if (klass == nullptr) return call.type_error(1, "must be a valid class name, ", class_name.value_or(""), " given");
  if (statement_of(call) == nullptr) return Failed{};
  if (!arguments.empty() && klass->magic.constructor == nullptr) {
    return call.value_error(2, "must be empty when class provided in argument #1 ($class) does not have a constructor");
  }
  const FetchStyle style{.mode = fetch::instance, .klass = class_value(*klass), .constructor_arguments = arguments};
  return found_or_false(fetch_row(call, call.self(), style));
}

bool set_fetch_mode(Call& call, std::int64_t mode, Variadic rest) {
  StatementObject* self = statement_of(call);
  return self != nullptr && set_fetch_style(call, *self, mode, 1, rest);
}

bool close_cursor(Call& call) {
  return drive(call, [&](Statement& statement) {
    if (!statement.close_cursor(call)) return false;
    statement.is_executed = false;
    return true;
  });
}

bool next_rowset(Call& call) {
  bool is_supported = true;
  const bool has_next = drive(call, [&](Statement& statement) {
    is_supported = statement.has_several_results();
    return is_supported && statement.next_result(call);
  });
  if (is_supported) return has_next;
  return call.state<StatementObject>().statement->raise(call, "IM001", "driver does not support multiple rowsets");
}

template <auto read>
Value from_statement(Call& call) {
  const StatementObject* self = statement_of(call);
  return self != nullptr ? read(call.heap(), *self->statement) : Value();
}
Value column_count(Heap& /*heap*/, const Statement& statement) { return statement.columns().size(); }
Value row_count(Heap& /*heap*/, const Statement& statement) { return statement.row_count; }
Value error_code(Heap& heap, const Statement& statement) { return statement.error.state(heap); }
Value error_info(Heap& heap, const Statement& statement) { return statement.error.info(heap); }

Result<Value> column_meta(Call& call, std::int64_t number) {
  if (number < 0) return call.value_error(1, "must be greater than or equal to 0");
  const auto index = static_cast<std::size_t>(number);
  Array facts(call.heap());
  const bool is_known = drive(call, [&](Statement& statement) {
    if (index >= statement.columns().size() || !statement.describe(call, index, *facts)) return false;
    const Column& column = statement.columns()[index];
    facts->set_text("name", column.name);
    facts->set_text("len", column.length);
    facts->set_text("precision", column.precision);
    return true;
  });
  return is_known ? Value(std::move(facts)) : Value(false);
}

Value get_attribute(Call& call, std::int64_t number) {
  Value value;
  drive(call, [&](Statement& statement) {
    value = statement.attribute(call, number);
    if (!value.is_undefined() || statement.error.is_set()) return !statement.error.is_set();
    if (number == attribute::emulate_prepares) {
      value = statement.is_emulated;
    } else {
      statement.raise(call, "IM001",
                      statement.has_attributes() ? "driver doesn't support getting that attribute"
                                                 : "This driver doesn't support getting attributes");
    }
    return true;
  });
  return found_or_false(std::move(value));
}

bool set_attribute(Call& call, std::int64_t number, const Value& value) {
  bool is_set = false;
  drive(call, [&](Statement& statement) {
    is_set = statement.set_attribute(call, number, value);
    return true;
  });
  return is_set;
}

Value dump_parameters(Call& call) {
  StatementObject* self = statement_of(call);
  if (self == nullptr) return {};
  Statement& statement = *self->statement;
  StringBuilder out(call.heap());
  out << "SQL: [" << length_of(statement.sql) << "] " << statement.sql << '\n';
  if (statement.sent_sql && statement.sent_sql.get() != statement.sql.get()) {
    out << "Sent SQL: [" << length_of(statement.sent_sql) << "] " << statement.sent_sql << '\n';
  }
  out << concat("Params:  ", statement.parameters.size(), "\n");
  for (const Binding& binding : statement.parameters) {
    const std::string_view name = binding.name ? binding.name.view() : "";
    out << (binding.name ? concat("Key: Name: [", name.size(), "] ", name)
                         : concat("Key: Position #", binding.position, ":"));
    out << concat("\nparamno=", binding.position, "\nname=[", name.size(), "] \"", name,
                  "\"\nis_param=1\nparam_type=", static_cast<std::int32_t>(binding.type), "\n");
  }
  if (!call.failed()) call.vm().output.write(out.view());
  return nullptr;
}

// It reads a row ahead, and cannot go back.
class RowIteration final : public Iteration {
 public:
  explicit RowIteration(Object& statement) : statement_(&statement) {}
  void trace(Tracer& tracer) const override {
    tracer(statement_);
    tracer(row_);
  }

  void rewind(Vm& vm) override {
    if (position_ > 0) vm.throw_error("Iterator does not support rewinding");
  }
  bool valid(Vm& /*vm*/) override { return !row_.is_undefined(); }
  Value current(Vm& /*vm*/) override { return row_.is_undefined() ? Value(nullptr) : row_; }
  Value key(Vm& /*vm*/) override { return row_.is_undefined() ? Value(nullptr) : Value(position_); }
  void next(Vm& vm) override {
    row_ = {};
    if (vm.failed()) return;
    Call call = running_call(vm);
    row_ = fetch_row(call, *statement_, statement_->state<StatementObject>().style);
    ++position_;
  }

 private:
  ObjectRef statement_;
  Value row_;
  std::int64_t position_ = -1;
};

Value get_iterator(Call& call) {
  if (statement_of(call) == nullptr) return {};
  Ref<Iteration> iteration = Managed::make<RowIteration>(call.heap(), call.self());
  iteration->next(call.vm());
  return call.failed() ? Value() : Value(make_internal_iterator(call.vm(), std::move(iteration)));
}

#define MINPHP_VARIABLE "mixed &$var, int $type = PDO::PARAM_STR, int $maxLength = 0, mixed $driverOptions = null"
constexpr auto members = builtin_table(
    member("public string $queryString"),
    builtin<bind_column>("bindColumn(string|int $column, " MINPHP_VARIABLE "): tentative bool"),
    builtin<bind_variable>("bindParam(string|int $param, " MINPHP_VARIABLE "): tentative bool"),
    builtin<bind_value>("bindValue(string|int $param, mixed $value, int $type = PDO::PARAM_STR): tentative bool"),
    builtin<close_cursor>("closeCursor(): tentative bool"),
    builtin<from_statement<column_count>>("columnCount(): tentative int"),
    builtin<dump_parameters>("debugDumpParams(): tentative ?bool"),
    builtin<from_statement<error_code>>("errorCode(): tentative ?string"),
    builtin<from_statement<error_info>>("errorInfo(): tentative array"),
    builtin<execute>("execute(?array $params = null): tentative bool"),
    builtin<fetch_one>("fetch(int $mode = PDO::FETCH_DEFAULT, int $cursorOrientation = PDO::FETCH_ORI_NEXT, "
                       "int $cursorOffset = 0): tentative mixed"),
    builtin<fetch_all>("fetchAll(int $mode = PDO::FETCH_DEFAULT, mixed ...$args): tentative array"),
    builtin<fetch_column>("fetchColumn(int $column = 0): tentative mixed"),
    builtin<fetch_object>(
        R"(fetchObject(?string $class = "stdClass", array $constructorArgs = []): tentative object|false)"),
    builtin<get_attribute>("getAttribute(int $name): tentative mixed"),
    builtin<column_meta>("getColumnMeta(int $column): tentative array|false"),
    builtin<next_rowset>("nextRowset(): tentative bool"),
    builtin<from_statement<row_count>>("rowCount(): tentative int"),
    builtin<set_attribute>("setAttribute(int $attribute, mixed $value): tentative bool"),
    builtin<set_fetch_mode>("setFetchMode(int $mode, mixed ...$args): tentative true"),
    builtin<get_iterator>("getIterator(): Iterator"));
#undef MINPHP_VARIABLE

constexpr auto classes = builtin_table(
    builtin_class<StatementObject>("class PDOStatement implements IteratorAggregate; unserializable", members));

}  // namespace

constexpr Builtins statement_builtins{.classes = classes};

StatementObject* statement_of(Call& call) {
  auto& self = call.state<StatementObject>();
  if (self.statement) return &self;
  call.vm().throw_error(call.self().klass().display_name(), " object is uninitialized");
  return nullptr;
}

bool run_statement(Call& call, Statement& statement) {
  const Turn turn(statement);
  statement.error.clear();
  return turn && run_in_turn(call, statement);
}

void StatementObject::trace(Tracer& tracer) const {
  tracer(owner);
  style.trace(tracer);
  bound_columns.trace(tracer);
  if (statement) statement->parameters.trace(tracer);
}

void StatementObject::finalize(Vm& vm, Object& /*self*/) const {
  if (!statement || !statement->is_unfinished() || statement->connection().is_in_use() || vm.failed()) return;
  if (const Turn turn(*statement); turn) statement->finish();
}

Ref<Iteration> StatementObject::iterate(Vm& vm, Object& self, bool by_reference) {
  if (!statement || !self.klass().magic.get_iterator->scope->is_builtin()) return nullptr;
  if (by_reference) {
    vm.throw_error("An iterator cannot be used with foreach by reference");
    return nullptr;
  }
  Ref<Iteration> iteration = Managed::make<RowIteration>(vm.heap, self);
  iteration->take_object_id(vm.objects);
  iteration->next(vm);
  return vm.failed() ? nullptr : iteration;
}

Array StatementObject::properties_for(Vm& vm, Object& self, PropertyPurpose purpose) {
  Array others = BuiltinState::properties_for(vm, self, purpose);
  if (!statement) return others;
  Array all(vm.heap);
  all->set_text(query_property, statement->sql);
  for (const auto [key, value] : others) all->set(key, value);
  return all;
}

bool StatementObject::intercepts_property(Object& /*self*/, const String& name) {
  return statement && name == query_property;
}

Value StatementObject::read_property(Vm& /*vm*/, Object& /*self*/, const String& /*name*/, Access /*access*/) {
  return statement->sql;
}

bool StatementObject::has_property(Vm& /*vm*/, Object& /*self*/, const String& /*name*/, Presence presence) {
  return presence != Presence::IsTruthy || is_truthy(statement->sql);
}

void StatementObject::write_property(Vm& vm, Object& self, const String& name, const Value& /*value*/) {
  unset_property(vm, self, name);
}

void StatementObject::unset_property(Vm& vm, Object& /*self*/, const String& /*name*/) {
  vm.throw_error("Property queryString is read only");
}

}  // namespace minphp::pdo
