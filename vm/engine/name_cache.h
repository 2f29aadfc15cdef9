// Remembering the answer for a name
//
// Libraries ask class_exists(), defined() or ini_get() about the same few literals again and again, and each look-up
// hashes the name and compares its bytes. A NameCache goes by the address of the String instead. It holds the String,
// so that the address cannot come to mean another name, and a collision only replaces the entry.
//
// Its owner is a module's state, which stores only answers that cannot change, or else clears it when they may have.
#pragma once

#include <array>
#include <cstdint>

#include "lang/values/value.h"
#include "vm/engine/module_state.h"

namespace minphp {

template <typename Answer>
class NameCache {
 public:
  // Null if there is none.
  [[nodiscard]] const Answer* find(const String& name) const {
    const Entry& entry = entries_[index_of(name)];
    return entry.name.get() == name.get() ? &entry.answer : nullptr;
  }
  // A name that only the call holds will not come again.
  void remember(const String& name, Answer answer) {
    if (!name->is_unique() && name.size() <= longest_name) entries_[index_of(name)] = {name, std::move(answer)};
  }
  void clear() { entries_.fill({}); }

 private:
  static constexpr std::size_t longest_name = 200;
  static constexpr int index_bits = 7;

  struct Entry {
    String name;
    Answer answer{};
  };

  static std::size_t index_of(const String& name) {
    return (reinterpret_cast<std::uintptr_t>(name.get()) * 0x9e37'79b9'7f4a'7c15U) >> (64 - index_bits);
  }

  std::array<Entry, std::size_t{1} << index_bits> entries_;
};

// The answer for a table of names that only grows: what is in it stays, and what is not stays out until it has grown.
struct Existence {
  [[nodiscard]] bool holds(std::size_t present_size) const { return exists || table_size == present_size; }

  bool exists = false;
  std::size_t table_size = 0;
};

// What ini_get() has given. Settings clears it at each change.
struct SettingAnswers final : LastingState {
  NameCache<Value> by_name;
};

}  // namespace minphp
