#include "lang/values/truth.h"

#include "lang/values/array.h"

namespace minphp {

bool is_truthy(const Value& value) {
  switch (value.type()) {
    case Type::Undefined:
    case Type::Null:
    case Type::False:
      return false;
    case Type::Int:
      return value.as_int() != 0;
    case Type::Float:
      return value.as_float() != 0;
    case Type::String:
      return value.as_string().size() > 1 || (value.as_string().size() == 1 && value.as_string().c_str()[0] != '0');
    case Type::Array:
      return !value.as_array().empty();
    case Type::Object: {
      const auto is_true = static_cast<const ObjectHeader*>(value.counted())->class_header->is_true;
      return is_true == nullptr || is_true(*value.counted());
    }
    case Type::Reference:
      return is_truthy(value.dereferenced());
    default:
      return true;
  }
}

}  // namespace minphp
