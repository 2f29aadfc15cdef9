// Reading a fetch mode and the arguments that go with it.
#include "stdlib/databases/pdo/objects.h"

namespace minphp::pdo {
namespace {

// Reads the arguments that follow a mode into a style. Each step is false, with an exception, for a wrong one.
class StyleReader {
 public:
  StyleReader(Call& call, std::size_t mode_argument, Variadic rest)
      : call_(call), first_(mode_argument + 1), rest_(rest) {}

  bool miscounted(std::string_view bound, std::size_t wanted, std::string_view what) {
    call_.vm().throw_new("ArgumentCountError", call_.frame().function->qualified_name(), "() expects ", bound, " ",
                         first_ - 1 + wanted, " ", what, ", ", first_ - 1 + rest_.size(), " given");
    return false;
  }
  bool has_exactly(std::size_t wanted) { return rest_.size() == wanted || miscounted("exactly", wanted, for_mode); }

  bool read_column(FetchStyle& style) {
    if (!rest_[0].is_int()) return mistyped(0, "int");
    style.column = rest_[0].as_int();
    if (style.column < 0) call_.value_error(first_, "must be greater than or equal to 0");
    return style.column >= 0;
  }

  bool read_target(FetchStyle& style) {
    if (!rest_[0].is_object()) return mistyped(0, "object");
    style.target = ObjectRef(&rest_[0].as_object());
    return true;
  }

  bool check_constructor_arguments() {
    return rest_.size() < 2 || rest_[1].is_null() || rest_[1].is_array() || mistyped(1, "?array");
  }

  bool read_class(FetchStyle& style, bool is_optional) {
    Class* klass = &call_.vm().registry.builtin_class("stdClass");
    if (!is_optional || (!rest_.empty() && !rest_[0].is_null())) {
      if (!rest_[0].is_string()) return mistyped(0, "string");
      klass = call_.vm().registry.find_class(rest_[0].as_string());
      if (klass == nullptr) {
        call_.type_error(first_, "must be a valid class");
        return false;
      }
    }
    if (!check_constructor_arguments()) return false;
    style.klass = class_value(*klass);
    style.constructor_arguments = rest_.size() > 1 && rest_[1].is_array() ? rest_[1].as_array() : Array();
    if (style.constructor_arguments.empty() || klass->magic.constructor != nullptr) return true;
    call_.value_error(3, "must be empty when class provided in argument #2 ($class) does not have a constructor");
    return false;
  }

  bool read_function(FetchStyle& style) {
    if (rest_.size() != 1) return miscounted("exactly", 1, "argument for PDO::FETCH_FUNC");
    if (rest_[0].is_null()) {
      call_.type_error(first_, "must be a callable, null given");
      return false;
    }
    std::string problem;
    style.function = resolve_callable(call_.vm(), rest_[0], &problem);
    if (!style.function && !call_.failed()) call_.vm().type_error(problem);
    return !call_.failed();
  }

  static constexpr std::string_view for_mode = "arguments for the fetch mode provided";

 private:
  bool mistyped(std::size_t index, std::string_view type) {
    call_.type_error(first_ + index, "must be of type ", type, ", ", value_name(rest_[index]), " given");
    return false;
  }

  Call& call_;
  std::size_t first_;  // the number of the first argument after the mode
  Variadic rest_;
};

bool read_default_style(StyleReader& reader, FetchStyle& style, std::size_t count) {
  switch (style.kind()) {
    case fetch::column:
      return reader.has_exactly(1) && reader.read_column(style);
    case fetch::into:
      return reader.has_exactly(1) && reader.read_target(style);
    case fetch::instance:
      if (style.has(fetch::class_from_column)) return reader.has_exactly(0);
      if (count == 0) return reader.miscounted("at least", 1, StyleReader::for_mode);
      if (count > 2) return reader.miscounted("at most", 2, StyleReader::for_mode);
      return reader.read_class(style, false);
    default:
      return reader.has_exactly(0);
  }
}

bool read_style_for_all(StyleReader& reader, FetchStyle& style, Variadic rest) {
  constexpr std::string_view for_mode = "argument for the fetch mode provided";
  switch (style.kind()) {
    case fetch::instance:
      return reader.read_class(style, true);
    case fetch::function:
      return reader.read_function(style);
    case fetch::column:
      if (rest.size() > 1) return reader.miscounted("at most", 1, for_mode);
      if (!rest.empty() && !rest[0].is_null()) return reader.read_column(style);
      style.column = style.has(fetch::group | fetch::unique) ? FetchStyle::after_key : 0;
      return true;
    default:
      return rest.empty() || reader.miscounted("exactly", 0, for_mode);
  }
}

}  // namespace

void FetchStyle::trace(Tracer& tracer) const {
  tracer(constructor_arguments);
  tracer(target);
  function.trace(tracer);
}

bool check_fetch_mode(Call& call, std::int64_t mode, std::size_t argument, bool fetches_all) {
  const std::int64_t kind = mode & ~fetch::flags;
  std::string_view complaint;
  if (kind < 0 || kind > fetch::key_pair) {
    complaint = "must be a bitmask of PDO::FETCH_* constants";
  } else if ((mode & fetch::class_flags) != 0 && kind != fetch::instance && kind != fetch::by_default) {
    complaint =
        "cannot use PDO::FETCH_CLASSTYPE, PDO::FETCH_PROPS_LATE, or PDO::FETCH_SERIALIZE fetch flags with a fetch mode "
        "other than PDO::FETCH_CLASS";
  } else if (kind == fetch::function && !fetches_all) {
    complaint = "PDO::FETCH_FUNC can only be used with PDOStatement::fetchAll()";
  } else if (kind == fetch::lazy && fetches_all) {
    complaint = "PDO::FETCH_LAZY cannot be used with PDOStatement::fetchAll()";
  } else if (kind == fetch::into && fetches_all) {
    complaint = "PDO::FETCH_INTO cannot be used with PDOStatement::fetchAll()";
  } else if (kind == fetch::instance && (mode & fetch::serialize) != 0) {
    call.deprecated("The PDO::FETCH_SERIALIZE mode is deprecated");
  }
  if (!complaint.empty()) call.value_error(argument, complaint);
  return !call.failed();
}

bool set_fetch_style(Call& call, StatementObject& self, std::int64_t mode, std::size_t argument, Variadic rest) {
  if (self.fetches_in_progress > 0) {
    call.vm().throw_error("Cannot change default fetch mode while fetching");
    return false;
  }
  // As in PHP, a mode that is refused leaves PDO::FETCH_BOTH.
  const FetchStyle earlier = std::exchange(self.style, {});
  FetchStyle style{.mode = mode};
  StyleReader reader(call, argument, rest);
  if (!check_fetch_mode(call, mode, argument, false) || !read_default_style(reader, style, rest.size())) return false;
  if (style.kind() == fetch::by_default) style.mode |= self.statement->connection().fetch_mode;
  std::swap(self.style, style);
  return true;
}

std::optional<FetchStyle> style_for_all(Call& call, const StatementObject& self, std::int64_t mode, Variadic rest) {
  if (rest.size() > 2) {
    call.vm().throw_new("ArgumentCountError", "PDOStatement::fetchAll() expects at most 3 arguments, ", rest.size() + 1,
                        " given");
    return std::nullopt;
  }
  StyleReader reader(call, 1, rest);
  FetchStyle style = self.style;
  style.mode = mode;
  if (!reader.check_constructor_arguments() || !check_fetch_mode(call, mode, 1, true)) return std::nullopt;
  if (!read_style_for_all(reader, style, rest)) return std::nullopt;
  if (style.kind() != fetch::by_default) return style;
  style.mode |= self.style.mode;
  return check_fetch_mode(call, style.kind(), 1, true) ? std::optional(std::move(style)) : std::nullopt;
}

}  // namespace minphp::pdo
