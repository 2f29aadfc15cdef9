#include "stdlib/support/query_string.h"

#include "stdlib/support/url.h"

namespace minphp {
namespace {

constexpr std::size_t npos = std::string_view::npos;

// Spaces, dots and brackets become underscores, as if these were still the names of variables.
String variable_name(Heap& heap, std::string_view name) {
  const auto is_replaced = [](char byte) { return byte == ' ' || byte == '.' || byte == '['; };
  String replaced = String::uninitialized(heap, name.size());
  if (replaced) std::replace_copy_if(name.begin(), name.end(), replaced->data(), is_replaced, '_');
  return replaced;
}

// Stores `value` under a name such as "a[b][]". False if that is too deep.
bool add_variable(Heap& heap, ArrayData& variables, std::string_view name, Value value, std::int64_t deepest) {
  name = until_nul(name);
  name.remove_prefix(std::min(name.find_first_not_of(' '), name.size()));
  if (name.empty() || name[0] == '[') return true;
  std::size_t open = name.find('[');
  if (open != npos && name.find(']', open) == npos) open = npos;
  const String outermost = variable_name(heap, name.substr(0, open));
  if (!outermost) return true;

  Value* slot = &variables.find_or_add(outermost);
  std::string_view indices = open == npos ? "" : name.substr(open);
  for (std::int64_t depth = 1; indices.starts_with('['); ++depth) {
    if (depth > deepest) {
      variables.remove(outermost);
      return false;
    }
    const std::size_t close = indices.find(']');
    if (close == npos) break;
    const std::string_view index = indices.substr(1, close - 1);
    indices.remove_prefix(close + 1);
    if (!slot->is_array()) *slot = Array(heap);
    ArrayData& inner = slot->edit_array(heap);
    const bool appends = index.empty() || (index.size() == 1 && is_space(index[0]));
    slot = appends ? inner.append(nullptr) : &inner.find_or_add(String(heap, index));
    if (slot == nullptr) return true;
  }
  *slot = std::move(value);
  return true;
}

}  // namespace

std::optional<QueryPair> take_query_pair(Heap& heap, std::string_view& query, const ByteSet& separators) {
  query.remove_prefix(separators.span(query, true));
  if (query.empty()) return std::nullopt;
  const std::string_view pair = query.substr(0, separators.span(query, false));
  query.remove_prefix(pair.size());
  const std::string_view name = pair.substr(0, pair.find('='));
  const auto decoded = [&heap](std::string_view text) {
    return decode_url(heap, String(heap, text), UrlEncoding::Form);
  };
  return QueryPair{decoded(name), decoded(pair.substr(std::min(name.size() + 1, pair.size())))};
}

Array parse_query(Call& call, std::string_view query) {
  const auto& limits = call.vm().state<QuerySettings>();
  const ByteSet& separators = limits.input_separators;
  const std::int64_t most = limits.most_variables;
  const std::int64_t deepest = limits.deepest;
  Array variables = Array::hash(call.heap());
  query = until_nul(query);
  for (std::int64_t count = 1; call.vm().tick() && !call.failed(); ++count) {
    std::optional<QueryPair> pair = take_query_pair(call.heap(), query, separators);
    if (!pair) break;
    if (count > most) {
      call.warning("Input variables exceeded ", most, ". To increase the limit change max_input_vars in php.ini.");
      break;
    }
    const bool fits = add_variable(call.heap(), *variables, pair->name, std::move(pair->value), deepest);
    // PHP does not show this limit to a visitor.
    if (fits || call.vm().settings.display_errors) continue;
    call.warning("Input variable nesting level exceeded ", deepest,
                 ". To increase the limit change max_input_nesting_level in php.ini.");
  }
  return variables;
}

bool add_query_variable(Vm& vm, ArrayData& variables, std::int64_t count, std::string_view name, Value value) {
  const auto& limits = vm.state<QuerySettings>();
  return count <= limits.most_variables && add_variable(vm.heap, variables, name, std::move(value), limits.deepest);
}

}  // namespace minphp
