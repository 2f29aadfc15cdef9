// Making a row into what the fetch mode asks for.
//
// A constructor, a setter or a callback may do anything to the statement, even run it again with other columns. So the
// columns are counted anew at each step, and no turn is held while they run.
#include "stdlib/databases/pdo/objects.h"
#include "stdlib/io/stream.h"

namespace minphp::pdo {
namespace {

Value converted(Vm& vm, Value value, std::int64_t type) {
  switch (type) {
    case parameter_type::integer:
      return to_int(vm, value);
    case parameter_type::boolean:
      return is_truthy(value);
    case parameter_type::string:
      return value.is_false() ? String::of_byte('0') : to_string(vm, value);
    case parameter_type::null:
      return nullptr;
    case parameter_type::large_object:
      return value.is_string() ? stream_of_bytes(vm, value.as_string()) : value;
    default:
      return value;
  }
}

class Fetcher {
 public:
  Fetcher(Call& call, Object& self, const FetchStyle& style)
      : call_(call),
        vm_(call.vm()),
        self_(self),
        state_(self.state<StatementObject>()),
        statement_(*state_.statement),
        style_(style) {
    ++state_.fetches_in_progress;
  }
  Fetcher(const Fetcher&) = delete;
  Fetcher& operator=(const Fetcher&) = delete;
  ~Fetcher() { --state_.fetches_in_progress; }

  bool advance(Orientation orientation = Orientation::Next, std::int64_t offset = 0) {
    if (!statement_.is_executed) return false;
    if (const Turn turn(statement_); !turn || !statement_.next_row(call_, orientation, offset)) return false;
    next_ = 0;
    if (!state_.bound_columns.empty()) assign_bound_columns();
    return !vm_.failed();
  }

  // Takes the first column, or for a mode that gives one other column alone, that one.
  Value group_key() {
    if (style_.kind() != fetch::column) return take_key();
    return key_from(column_value(vm_, statement_, swaps_columns() ? style_.column : 0));
  }

  bool add_pair(ArrayData& pairs) {
    if (statement_.columns().size() != 2) {
      return statement_.raise(call_, "HY000",
                              "PDO::FETCH_KEY_PAIR fetch mode requires the result set to contain exactly 2 columns.");
    }
    const Value key = take_key();
    pairs.set(as_key(key), take());
    return !vm_.failed();
  }

  // Undefined on failure.
  Value row(bool is_grouped = false) {
    switch (style_.kind()) {
      case fetch::associative:
        return record();
      case fetch::numbered:
        return list();
      case fetch::named:
        return named();
      case fetch::bound:
        return true;
      case fetch::lazy:
        return lazy_row_of(vm_, self_);
      case fetch::object:
        return plain_object();
      case fetch::column:
        if (style_.column == FetchStyle::after_key) return column_value(vm_, statement_, 1);
        return column_value(vm_, statement_, is_grouped && swaps_columns() ? 0 : style_.column);
      case fetch::key_pair: {
        Array pair(vm_.heap);
        return add_pair(*pair) ? Value(std::move(pair)) : Value();
      }
      case fetch::instance:
        return instance();
      case fetch::into:
        if (!style_.target) return refuse("No fetch-into object specified.");
        return fill(*style_.target, nullptr) ? Value(style_.target) : Value();
      case fetch::function:
        return style_.function ? style_.function.apply(vm_, list()) : refuse("No fetch function specified");
      case fetch::both:
        return both();
      default:
        call_.value_error(1, "must be a bitmask of PDO::FETCH_* constants");
        return {};
    }
  }

 private:
  [[nodiscard]] bool has_more() const { return next_ < statement_.columns().size() && !vm_.failed(); }
  [[nodiscard]] std::size_t remaining() const { return has_more() ? statement_.columns().size() - next_ : 0; }
  [[nodiscard]] const String& name() const { return statement_.columns()[next_].name; }
  // With PDO::FETCH_GROUP alone, a column that the script names is the key.
  [[nodiscard]] bool swaps_columns() const { return (style_.mode & fetch::flags) == fetch::group && style_.column > 0; }

  Value take() {
    Value value = column_value(vm_, statement_, static_cast<std::int64_t>(next_++));
    return value.is_undefined() ? Value(nullptr) : std::move(value);
  }
  Value key_from(const Value& value) { return value.is_int() ? value : Value(to_string(vm_, value)); }
  Value take_key() { return key_from(take()); }

  Value refuse(std::string_view reason) {
    statement_.raise(call_, "HY000", reason);
    return {};
  }

  void assign_bound_columns() {
    for (std::size_t index = 0; index < state_.bound_columns.size() && !vm_.failed(); ++index) {
      const Binding binding = state_.bound_columns[index];
      const std::int64_t column = binding.name ? position_of(binding.name) : binding.position;
      if (column < 0) continue;
      Value value = column_value(vm_, statement_, column, binding.type);
      if (!vm_.failed()) assign(vm_, binding.value.as_reference(), std::move(value));
    }
  }

  [[nodiscard]] std::int64_t position_of(const String& wanted) const {
    for (std::size_t index = 0; index < statement_.columns().size(); ++index) {
      if (statement_.columns()[index].name == wanted) return static_cast<std::int64_t>(index);
    }
    return Binding::no_position;
  }

  Array list() {
    Array values(vm_.heap, remaining());
    while (has_more()) values->append(take());
    return values;
  }

  Array record() {
    Array fields = Array::for_fields(vm_.heap, remaining());
    while (has_more()) {
      const Key key = name();
      fields->set_field(key, take());
    }
    return fields;
  }

  Array both() {
    Array fields = Array::hash(vm_.heap, 2 * remaining());
    while (has_more()) {
      const Key key = name();
      const Key position = next_;
      Value value = take();
      fields->set(key, value);
      if (fields->find(position) == nullptr) fields->add(position, std::move(value));
    }
    return fields;
  }

  // The values of columns that share a name are gathered in a list.
  Array named() {
    Array fields(vm_.heap);
    while (has_more()) {
      const Key key = name();
      Value* earlier = fields->find(key);
      if (earlier == nullptr) {
        fields->set(key, take());
        continue;
      }
      if (!earlier->is_array()) *earlier = Array::list(vm_.heap, {earlier, 1});
      earlier->edit_array(vm_.heap).append(take());
    }
    return fields;
  }

  Value plain_object() {
    ObjectRef object = instantiate(vm_, "stdClass");
    if (!object) return {};
    Array fields = Array::for_fields(vm_.heap, remaining());
    while (has_more()) {
      const Key key = Key::verbatim(name().get());
      fields->set_field(key, take());
    }
    if (!fields.empty()) object->dynamic_properties = std::move(fields);
    return object;
  }

  bool fill(Object& object, Class* scope) {
    while (has_more()) {
      const String property = name();
      Value value = take();
      if (!vm_.failed()) write_property(vm_, object, property, std::move(value), scope);
    }
    return !vm_.failed();
  }

  bool run_constructor(Object& object) {
    Function* constructor = object.klass().magic.constructor;
    if (constructor != nullptr) Callable(*constructor, object).apply(vm_, style_.constructor_arguments);
    if (vm_.failed()) object.flags |= Object::SkipsDestructor;
    return !vm_.failed();
  }

  Class* class_of_row() {
    if (!style_.has(fetch::class_from_column))
      return style_.klass.is_undefined() ? nullptr : style_.klass.pointer<Class>();
    const Value given = take();
    Class* klass = given.is_null() ? nullptr : vm_.registry.find_class(to_string(vm_, given));
    return klass != nullptr ? klass : &vm_.registry.builtin_class("stdClass");
  }

  Value instance() {
    Class* klass = class_of_row();
    if (vm_.failed()) return {};
    if (klass == nullptr) return refuse("No fetch class specified");
    if (style_.has(fetch::serialize) && !klass->is_subtype_of("Serializable"))
      return refuse("cannot unserialize class");
    // Such a class, as Closure is, has no sound default instance.
    if (klass->state_type != nullptr && !klass->state_type->refuses_new.empty()) find_constructor(vm_, *klass, nullptr);
    ObjectRef object = vm_.failed() ? nullptr : instantiate(vm_, *klass);
    if (!object) return {};
    bool is_made = false;
    if (style_.has(fetch::serialize)) {
      call_method(vm_, *object, "unserialize", {to_string(vm_, take())});
      is_made = fill(*object, klass);
    } else if (style_.has(fetch::properties_late)) {
      is_made = run_constructor(*object) && fill(*object, klass);
    } else {
      is_made = fill(*object, klass) && run_constructor(*object);
    }
    return is_made ? Value(std::move(object)) : Value();
  }

  Call& call_;
  Vm& vm_;
  Object& self_;
  StatementObject& state_;
  Statement& statement_;
  const FetchStyle& style_;
  std::size_t next_ = 0;  // the first column that has not been taken
};

bool add_row(Heap& heap, Fetcher& fetcher, const FetchStyle& style, ArrayData& rows) {
  if (style.kind() == fetch::key_pair) return fetcher.add_pair(rows);
  const bool is_grouped = style.has(fetch::group | fetch::unique);
  const Value key = is_grouped ? fetcher.group_key() : Value();
  Value row = fetcher.row(is_grouped);
  if (row.is_undefined()) return false;
  if (!is_grouped) {
    rows.append(std::move(row));
  } else if (style.has(fetch::unique)) {
    rows.set(as_key(key), std::move(row));
  } else {
    Value& group = rows.find_or_add(as_key(key));
    if (group.is_null()) group = Array(heap);
    group.edit_array(heap).append(std::move(row));
  }
  return true;
}

}  // namespace

Value column_value(Vm& vm, Statement& statement, std::int64_t column, std::optional<std::int64_t> type) {
  if (static_cast<std::size_t>(column) >= statement.columns().size()) [[unlikely]] {
    vm.throw_new("ValueError", column < 0 ? "Column index must be greater than or equal to 0" : "Invalid column index");
    return {};
  }
  const Connection& connection = statement.connection();
  if (connection.stringifies) type = parameter_type::string;
  Value value = statement.value(column, type);
  if (!type && connection.nulls == 0) return value;
  if (connection.nulls == empty_string_is_null && value.is_string() && value.as_string().empty()) return nullptr;
  if (type && !value.is_null()) value = converted(vm, std::move(value), *type);
  return connection.nulls == null_is_empty_string && value.is_null() ? Value(String::empty_string()) : value;
}

Value fetch_row(Call& call, Object& self, const FetchStyle& style, Orientation orientation, std::int64_t offset) {
  Statement& statement = *self.state<StatementObject>().statement;
  statement.error.clear();
  Value row;
  if (Fetcher fetcher(call, self, style); fetcher.advance(orientation, offset)) row = fetcher.row();
  if (row.is_undefined()) statement.report(call);
  return row;
}

Array fetch_all_rows(Call& call, Object& self, const FetchStyle& style) {
  Statement& statement = *self.state<StatementObject>().statement;
  statement.error.clear();
  Array rows(call.heap());
  for (Fetcher fetcher(call, self, style); fetcher.advance();) {
    if (!add_row(call.heap(), fetcher, style, *rows) || call.failed() || !call.vm().tick()) break;
  }
  statement.report(call);
  return rows;
}

}  // namespace minphp::pdo
