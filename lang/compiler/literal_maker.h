// Makes the strings and arrays of the file that is being compiled, in either of their forms (lang/bytecode/literals.h).
//
// Immortal ones are folded on a heap of the compiler's own, and what is kept is then frozen into the file's pool.
// Counted ones are made on the engine's heap and stay there, so a file of data is built only once.
#pragma once

#include <optional>
#include <string_view>

#include "lang/bytecode/compiled_file.h"
#include "lang/values/string_index.h"

namespace minphp {

class LiteralMaker {
 public:
  // They are counted if there is an `engine_heap`.
  LiteralMaker(CompiledFile& file, Heap* engine_heap);
  LiteralMaker(const LiteralMaker&) = delete;
  LiteralMaker& operator=(const LiteralMaker&) = delete;
  ~LiteralMaker();

  // What these two give lives as long as the file. Equal texts mostly give the same string.
  String intern(std::string_view text) { return are_counted() ? intern_counted(text) : file_.literals.intern(text); }
  // For a scalar, or an array of such values that is on heap() and will not be written again.
  Value keep(const Value& value) { return value.is_counted() ? keep_counted(value) : value; }

  [[nodiscard]] bool are_counted() const { return !own_heap_; }
  [[nodiscard]] Heap& heap() const { return heap_; }
  // Grows as they take memory.
  [[nodiscard]] std::size_t bytes() const { return file_.literals.bytes() + heap_.used(); }
  // Sharing equal strings only saves memory, which is not worth a miss of the processor's cache for each new one.
  void forget_texts_if_many();

 private:
  String intern_counted(std::string_view text);
  Value keep_counted(const Value& value);

  CompiledFile& file_;
  std::optional<Heap> own_heap_;
  Heap& heap_;
  StringIndex counted_strings_;
  std::size_t count_when_forgotten_ = 0;
};

}  // namespace minphp
