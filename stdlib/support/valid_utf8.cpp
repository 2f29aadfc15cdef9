#include "stdlib/support/valid_utf8.h"

#include "stdlib/support/utf8_blocks.h"

namespace minphp {
namespace {

// Reading a shorter string again is no slower than remembering that it is valid.
constexpr std::size_t shortest_remembered = 256;

// Threads share immortal strings, so their marks are kept here. They last as long as the engine anyway.
struct ValidLiterals final : LastingState {
  Array texts;  // as keys
};

}  // namespace

bool is_known_utf8(Vm& vm, const String& text) {
  if (text.size() < shortest_remembered) return false;
  if (!text->is_immortal()) return text->is_marked_utf8();
  return vm.state<ValidLiterals>().texts->find_verbatim(text.get()) != nullptr;
}

bool is_utf8(Vm& vm, const String& text) {
  if (text.size() < shortest_remembered) return is_ascii(text) || walk_string(text).is_sound;
  if (is_known_utf8(vm, text)) return true;
  if (!walk_string(text).is_sound) return false;
  if (text->is_immortal()) {
    vm.state<ValidLiterals>().texts.edit(vm.heap).add(Key::verbatim(text.get()), nullptr);
  } else if (!text->is_unique()) {  // One that only the call holds will not come again.
    text->mark_utf8();
  }
  return true;
}

}  // namespace minphp
