// DOMDocument's methods that load, save and validate.
#pragma once

#include "stdlib/php/dom/nodes.h"

namespace minphp::dom {

// False, with PHP's ValueError, if the first argument is empty, or is a file's name with a NUL byte.
bool check_source(Call& call, std::string_view source, bool is_uri);
// The count of bytes, or false. Null text is a failure that has been reported.
Value write_file(Call& call, const String& uri, const String& text);

bool load_file(Call& call, const String& uri, std::int64_t options);
bool load_xml(Call& call, const String& source, std::int64_t options);
bool load_html(Call& call, const String& source, std::int64_t options);
bool load_html_file(Call& call, const String& uri, std::int64_t options);
Value save_file(Call& call, xmlNode* document, const String& uri, std::int64_t options);
Value save_xml(Call& call, xmlNode* document, Object* part, std::int64_t options);
Value save_html(Call& call, xmlNode* document, Object* part);
Value save_html_file(Call& call, xmlNode* document, const String& uri);

bool validate_by_dtd(Call& call, xmlNode* document);
bool validate_by_schema_file(Call& call, xmlNode* document, const String& uri, std::int64_t flags);
bool validate_by_schema(Call& call, xmlNode* document, const String& source, std::int64_t flags);
bool validate_by_relaxng_file(Call& call, xmlNode* document, const String& uri);
bool validate_by_relaxng(Call& call, xmlNode* document, const String& source);
Value include_documents(Call& call, xmlNode* document, std::int64_t options);

}  // namespace minphp::dom
