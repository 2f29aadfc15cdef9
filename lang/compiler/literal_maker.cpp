#include "lang/compiler/literal_maker.h"

namespace minphp {

LiteralMaker::LiteralMaker(CompiledFile& file, Heap* engine_heap)
    : file_(file), heap_(engine_heap != nullptr ? *engine_heap : own_heap_.emplace()) {
  constexpr std::size_t of_a_few_lines = 8;
  if (are_counted()) file_.counted_literals.reserve(of_a_few_lines);
}

LiteralMaker::~LiteralMaker() { file_.literals.seal(); }

String LiteralMaker::intern_counted(std::string_view text) {
  if (text.size() <= 1) return text.empty() ? String::empty_string() : String::of_byte(text[0]);
  return String(counted_strings_.find_or_add(text, [&] {
    StringData* string = file_.counted_literals.emplace_back(String(heap_, text)).as_string().get();
    string->flags |= StringData::literal;
    static_cast<void>(string->hash());
    return string;
  }));
}

Value LiteralMaker::keep_counted(const Value& value) {
  if (!are_counted()) return file_.literals.freeze(value);
  if (value.is_array()) {
    value.as_array()->become_record(Founding::Always);
    return value.as_array().empty() ? Value(Array()) : file_.counted_literals.emplace_back(value);
  }
  return (value.as_string()->flags & StringData::literal) != 0 ? value : Value(intern(value.as_string()));
}

void LiteralMaker::forget_texts_if_many() {
  constexpr std::size_t most_remembered = 3000;
  const std::size_t count = file_.literals.size() + counted_strings_.size();
  if (count < count_when_forgotten_ + most_remembered) return;
  file_.literals.seal();
  counted_strings_ = {};
  count_when_forgotten_ = file_.literals.size();
}

}  // namespace minphp
