// The methods that put nodes into a tree, or take them out.
#pragma once

#include "stdlib/php/dom/nodes.h"

namespace minphp::dom {

// Detaches a node that the caller holds, and moves it to the document of `place`. False, with an Error, if it cannot.
bool take_into_document(xmlNode* node, const xmlNode* place);
// Puts it on the element, and gives the attribute of the same name that it replaces, if any.
NodeRef attach_attribute(xmlNode* element, xmlNode* attribute);

Value append_child(Call& call, xmlNode* parent, Object& given);
Value insert_before(Call& call, xmlNode* parent, Object& given, Object* following);
Value replace_child(Call& call, xmlNode* parent, Object& given, Object& replaced);
Value remove_child(Call& call, xmlNode* parent, Object& given);

void append(Call& call, xmlNode* parent, Variadic nodes);
void prepend(Call& call, xmlNode* parent, Variadic nodes);
void replace_children(Call& call, xmlNode* parent, Variadic nodes);
void put_before(Call& call, xmlNode* node, Variadic nodes);
void put_after(Call& call, xmlNode* node, Variadic nodes);
void replace_with(Call& call, xmlNode* node, Variadic nodes);
void remove_self(Call& call, xmlNode* node);
Value insert_adjacent_element(Call& call, xmlNode* element, std::string_view where, Object& given);
void insert_adjacent_text(Call& call, xmlNode* element, std::string_view where, std::string_view text);

inline constexpr Builtin append_row = method<append>("append(...$nodes): void");
inline constexpr Builtin prepend_row = method<prepend>("prepend(...$nodes): void");
inline constexpr Builtin replace_children_row = method<replace_children>("replaceChildren(...$nodes): void");
inline constexpr Builtin before_row = method<put_before>("before(...$nodes): void");
inline constexpr Builtin after_row = method<put_after>("after(...$nodes): void");
inline constexpr Builtin replace_with_row = method<replace_with>("replaceWith(...$nodes): void");
inline constexpr Builtin remove_row = method<remove_self>("remove(): void");

}  // namespace minphp::dom
