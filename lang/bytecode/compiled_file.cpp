#include "lang/bytecode/compiled_file.h"

namespace minphp {

const AttributeCode* Declaration::find_attribute(std::string_view class_name) const {
  for (const AttributeCode& attribute : attributes) {
    if (equals_ignoring_case(attribute.name, class_name)) return &attribute;
  }
  return nullptr;
}

}  // namespace minphp
