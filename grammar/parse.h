// Source text to a syntax tree.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "grammar/ast.h"
#include "grammar/source_message.h"
#include "grammar/tree_memory.h"

namespace minphp {

enum class SourceKind : std::uint8_t {
  File,  // starts as inline HTML; a leading UTF-8 BOM and a shebang line are skipped
  Code,  // starts as PHP, as for eval
};

// Nodes live in `memory` and may point into the source, which must outlive the tree.
struct SyntaxTree {
  TreeMemory memory;
  const Node* root = nullptr;           // a List; null after an error, which is then the last message
  std::vector<SourceMessage> messages;  // in the order that PHP reports them
  std::uint32_t last_line = 1;
};

inline constexpr std::string_view stopped_message = "Compilation was stopped";

// `must_stop` is asked now and then, with the bytes that the tree has so far. If it says yes, the error is
// stopped_message.
SyntaxTree parse(std::string_view source, SourceKind kind, const std::function<bool(std::size_t)>& must_stop = {},
                 bool has_short_tags = true);

}  // namespace minphp
