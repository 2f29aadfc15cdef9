// Between libxml2's strings and pointers, and those of C++ and PHP.
#pragma once

#include <libxml/globals.h>

#include <memory>
#include <string_view>

#include "vm/sdk/builtin.h"

namespace minphp::libxml {

inline const xmlChar* chars(const char* text) { return reinterpret_cast<const xmlChar*>(text); }
inline const xmlChar* chars(const String& text) { return chars(text.c_str()); }
inline const xmlChar* chars(const std::string& text) { return chars(text.c_str()); }
inline const xmlChar* chars(const String* text) { return text != nullptr ? chars(*text) : nullptr; }
inline const xmlChar* chars_unless_empty(const xmlChar* text) {
  return text != nullptr && *text != '\0' ? text : nullptr;
}
inline const char* c_string(const xmlChar* text) { return reinterpret_cast<const char*>(text); }

// A null pointer counts as empty.
inline std::string_view view(const xmlChar* text) { return text != nullptr ? c_string(text) : ""; }
inline Value string_or_null(Heap& heap, const xmlChar* text) {
  return text != nullptr ? Value(String(heap, view(text))) : Value(nullptr);
}

// Owned<xmlSchema, xmlSchemaFree>. It must die inside a scope, or its memory is not refunded.
template <auto free_it>
struct Freeing {
  template <typename T>
  void operator()(T* owned) const {
    free_it(owned);
  }
};
template <typename T, auto free_it>
using Owned = std::unique_ptr<T, Freeing<free_it>>;

inline void free_block(void* block) { xmlFree(block); }
using OwnedText = Owned<xmlChar, free_block>;

}  // namespace minphp::libxml
