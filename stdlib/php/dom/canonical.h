// Canonical XML: DOMNode::C14N() and C14NFile().
#pragma once

#include "stdlib/php/dom/nodes.h"

namespace minphp::dom {

Value canonical_text(Call& call, xmlNode* node, bool is_exclusive, bool has_comments, const Array* xpath,
                     const Array* prefixes);
Value save_canonical_text(Call& call, xmlNode* node, const String& uri, bool is_exclusive, bool has_comments,
                          const Array* xpath, const Array* prefixes);

}  // namespace minphp::dom
