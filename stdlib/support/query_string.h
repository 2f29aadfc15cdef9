// Query strings as nested arrays
//
// parse_str() and the HTTP server both turn "a[x][]=1" into ['a' => ['x' => [1]]]. The text comes from strangers, so
// two settings bound the work: max_input_vars the number of values, and max_input_nesting_level their depth.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/byte_set.h"
#include "vm/sdk/builtin.h"

namespace minphp {

// Copies of the settings, which would be slow to look up on each call.
struct QuerySettings final : LastingState {
  ByteSet input_separators{"&"};
  std::string output_separator = "&";
  std::int64_t most_variables = 1000;
  std::int64_t deepest = 64;
};

struct QueryPair {
  String name;
  String value;
};

// Takes the next pair off the query, and decodes it. Nothing at the end.
std::optional<QueryPair> take_query_pair(Heap& heap, std::string_view& query, const ByteSet& separators);
// As parse_str: "a[]=1&b=2" gives nested arrays. It warns in the built-in's name.
Array parse_query(Call& call, std::string_view query);
// One of its steps, which runs no PHP code: stores the `count`th value under a decoded name such as "a[b][]". False
// past max_input_vars or max_input_nesting_level.
bool add_query_variable(Vm& vm, ArrayData& variables, std::int64_t count, std::string_view name, Value value);

}  // namespace minphp
