// The declarations of namespaces, as nodes move. See tree.h for what must stay true of them.
#pragma once

#include "stdlib/php/libxml/tree.h"

namespace minphp::libxml {

// False only if nothing in it can point to a declaration of an ancestor's.
bool may_use_outer_declaration(const xmlNode* node);
// Gives what does so one of the document's loose namespaces instead.
void loosen_outer_namespaces(xmlNode* root, Document& document);

// Takes a declaration off its element. What used it keeps its namespace.
void remove_declaration(xmlNode* element, xmlNs* declaration);
// Declares on an element each namespace that it or anything inside it uses, unless that is in scope there.
void declare_namespaces(xmlNode* root);
// Inside a scope. The prefix is `stem`, with a number if that is in use.
xmlNs* declare_under_free_prefix(xmlNode* element, const xmlChar* uri, std::string_view stem);
// For a node that has been inserted: drops the declarations that its new ancestors have, and adds those it lacks.
void reconcile_namespaces(xmlNode* node);

}  // namespace minphp::libxml
