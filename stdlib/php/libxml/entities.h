// Entities that refer to themselves, or multiply
//
// A reference that stays in a tree is expanded each time that XPath asks for a text, in a recursion that nothing can
// stop. The parser refuses loops and bombs, but only in the entities that a document uses, and not with
// LIBXML_PARSEHUGE. These cover the rest. Each is called inside a scope, and reports what it refuses.
#pragma once

#include <libxml/tree.h>

#include <string_view>

namespace minphp::libxml {

inline constexpr int deepest_entity = 40;

// For a text whose references are about to be read.
bool expands_safely(xmlDoc* document, std::string_view text);
// For the entities that a parse has used.
bool used_entities_expand_safely(xmlDoc* document);

}  // namespace minphp::libxml
