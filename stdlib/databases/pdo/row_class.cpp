// The class PDORow, whose properties and elements are the columns of its statement's current row.
#include "stdlib/databases/pdo/objects.h"

namespace minphp::pdo {
namespace {

constexpr std::string_view query_property = "queryString";

struct RowMaking final : ScratchState {
  bool is_by_statement = false;
};

struct Row final : BuiltinState {
  explicit Row(Vm& vm) {
    if (!std::exchange(vm.state<RowMaking>().is_by_statement, false)) {
      vm.throw_new("PDOException", "You may not create a PDORow manually");
    }
  }
  ~Row() override {
    if (link) *link = nullptr;
  }
  void trace(Tracer& tracer) const override { tracer(owner); }
  std::optional<int> compare(Vm& /*vm*/, Object& /*self*/, Object& /*other*/) override { return 1; }

  Array properties_for(Vm& vm, Object& /*self*/, PropertyPurpose purpose) override {
    Array shown(vm.heap);
    if (purpose != PropertyPurpose::Debug || !owner) return shown;
    shown->set_text(query_property, statement().sql);
    for (std::size_t index = 0; index < statement().columns().size() && !vm.failed(); ++index) {
      const String name = statement().columns()[index].name;
      if (name != query_property) shown->set(Key::verbatim(name.get()), value_at(vm, static_cast<std::int64_t>(index)));
    }
    return shown;
  }

  bool intercepts_property(Object& /*self*/, const String& /*name*/) override { return static_cast<bool>(owner); }
  Value read_property(Vm& vm, Object& /*self*/, const String& name, Access /*access*/) override {
    return read(vm, name);
  }
  bool has_property(Vm& vm, Object& /*self*/, const String& name, Presence presence) override {
    return has(vm, name, presence);
  }
  void write_property(Vm& vm, Object& /*self*/, const String& /*name*/, const Value& /*value*/) override {
    vm.throw_error("Cannot write to PDORow property");
  }
  void unset_property(Vm& vm, Object& /*self*/, const String& /*name*/) override {
    vm.throw_error("Cannot unset PDORow property");
  }

  Value read_element(Vm& vm, Object& /*self*/, const Value& key, Access /*access*/) override {
    if (!key.is_undefined()) return read(vm, to_string(vm, key));
    vm.throw_error("Cannot append to PDORow offset");
    return nullptr;
  }
  bool has_element(Vm& vm, Object& /*self*/, const Value& key, Presence presence) override {
    return has(vm, to_string(vm, key), presence);
  }
  void write_element(Vm& vm, Object& /*self*/, const Value& key, const Value& /*value*/) override {
    vm.throw_error("Cannot ", key.is_undefined() ? "append" : "write", " to PDORow offset");
  }
  void unset_element(Vm& vm, Object& /*self*/, const Value& /*key*/) override {
    vm.throw_error("Cannot unset PDORow offset");
  }

  [[nodiscard]] Statement& statement() const { return *owner->state<StatementObject>().statement; }

  Value value_at(Vm& vm, std::int64_t column) const {
    if (static_cast<std::size_t>(column) >= statement().columns().size()) return nullptr;
    const Turn turn(statement());
    return turn ? column_value(vm, statement(), column) : Value(nullptr);
  }

  // Undefined if no column has that name or number.
  Value find(Vm& vm, const String& name) const {
    if (!owner || vm.failed()) return {};
    if (const std::optional<std::int64_t> number = parse_integer_key(name)) return value_at(vm, *number);
    for (std::size_t index = 0; index < statement().columns().size(); ++index) {
      if (statement().columns()[index].name == name) return value_at(vm, static_cast<std::int64_t>(index));
    }
    return {};
  }

  Value read(Vm& vm, const String& name) const {
    if (Value value = find(vm, name); !value.is_undefined()) return value;
    return owner && name == query_property ? Value(statement().sql) : Value(nullptr);
  }

  bool has(Vm& vm, const String& name, Presence presence) const {
    const Value value = find(vm, name);
    return presence == Presence::IsTruthy ? is_truthy(value) : value.is_set();
  }

  ObjectRef owner;
  std::shared_ptr<Object*> link;
};

constexpr auto members = builtin_table(member("public string $queryString"));
constexpr auto classes = builtin_table(builtin_class<Row>("final class PDORow; unserializable", members));

}  // namespace

constexpr Builtins row_builtins{.classes = classes};

ObjectRef lazy_row_of(Vm& vm, Object& statement) {
  std::shared_ptr<Object*>& link = statement.state<StatementObject>().lazy_row;
  if (link && *link != nullptr) return ObjectRef(*link);
  vm.state<RowMaking>().is_by_statement = true;
  ObjectRef row = instantiate(vm, "PDORow");
  if (!row) return nullptr;
  link = std::make_shared<Object*>(row.get());
  row->state<Row>().owner = ObjectRef(&statement);
  row->state<Row>().link = link;
  return row;
}

}  // namespace minphp::pdo
