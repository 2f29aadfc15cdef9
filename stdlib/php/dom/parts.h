// What each file of the module contributes.
#pragma once

#include "vm/sdk/builtin.h"

namespace minphp::dom {

extern const Builtins node_builtins;
extern const Builtins namespace_node_builtins;
extern const Builtins document_builtins;
extern const Builtins list_builtins;
extern const Builtins character_data_builtins;
extern const Builtins element_builtins;
extern const Builtins small_node_builtins;
extern const Builtins doctype_builtins;
extern const Builtins xpath_builtins;

bool has_feature(Call& call, std::string_view feature, std::string_view version);

}  // namespace minphp::dom
