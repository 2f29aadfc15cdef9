// DOMNode's methods that compare two nodes.
#pragma once

#include "stdlib/php/dom/nodes.h"

namespace minphp::dom {

Value is_same_node(Call& call, xmlNode* node, Object& given);
Value is_equal_node(Call& call, xmlNode* node, Object* given);
bool contains_node(Call& call, xmlNode* node, Object* given);
Value compare_position(Call& call, xmlNode* node, Object& given);

}  // namespace minphp::dom
