// Converting the input of a page to the internal encoding.
#include "stdlib/php/mbstring/encoding.h"
#include "stdlib/support/request.h"

namespace minphp::mbstring {
namespace {

// The recursion of these two is bounded by max_input_nesting_level, unless the host has lifted that.
void gather_texts(Vm& vm, const Value& value, HeapVector<String>& texts) {
  if (value.is_string()) texts.push_back(value.as_string());
  if (!value.is_array() || vm.stack_guard.is_low()) return;
  for (const auto [key, element] : value.as_array()) {
    gather_texts(vm, key.to_value(), texts);
    gather_texts(vm, element, texts);
  }
}

Value translated(Vm& vm, const Value& value, Encoding from) {
  if (value.is_string()) return convert_and_count(vm, value.as_string(), from, internal_encoding(vm));
  if (!value.is_array() || vm.stack_guard.is_low()) return value;
  Array converted(vm.heap);
  for (const auto [key, element] : value.as_array()) {
    const Value name = translated(vm, key.to_value(), from);
    converted->set(as_key(name), translated(vm, element, from));
  }
  return converted;
}

}  // namespace

Encodings input_encodings(Vm& vm) {
  const std::string_view chosen = *vm.settings.get("mbstring.http_input");
  Encodings encodings;
  if (read_encoding_list(vm, chosen.empty() ? input_charset(vm) : chosen, encodings)) encodings.clear();
  return encodings;
}

std::optional<Encoding> guess_input(Vm& vm, std::span<const String> texts) {
  const Encodings candidates = input_encodings(vm);
  if (candidates.size() == 1) return candidates[0];
  return guess(vm, texts, candidates, vm.state<Preferences>().detects_strictly);
}

void translate_page_input(Vm& vm, RequestVariables& input) {
  const std::array sources{&input.get, &input.post, &input.cookies};
  for (std::size_t index = 0; index < sources.size(); ++index) {
    HeapVector<String> texts(vm.heap);
    gather_texts(vm, *sources[index], texts);
    const auto from = texts.empty() ? std::nullopt : guess_input(vm, texts);
    if (!from) continue;
    *sources[index] = translated(vm, *sources[index], *from);
    auto& preferences = vm.state<Preferences>();
    preferences.last_input = preferences.page_inputs[index] = from;
  }
}

}  // namespace minphp::mbstring
