// The state of a digest, as PHP serialises it
//
// PHP saves the fields of its own C structures in a list: a string for each array of bytes, and a signed 32-bit number
// for each word, or two for a wide one. A Layout converts between that list and a state of ours. It is written once for
// both ways: it works out PHP's fields, passes each through the StateList, and sets the state from them.
#pragma once

#include <cstdint>
#include <span>

#include "vm/sdk/builtin.h"

namespace minphp {

class StateList {
 public:
  // To save.
  explicit StateList(Heap& heap) : heap_(&heap), list_(heap) {}
  // To restore.
  explicit StateList(Array saved) : list_(std::move(saved)) {}

  void pass(std::uint8_t& number) { pass_number(number); }
  void pass(std::uint32_t& number) { pass_number(number); }
  void pass(std::uint64_t& number);
  void pass_bytes(std::span<std::uint8_t> bytes);
  template <typename Words>
  void pass_each(Words& words) {
    for (auto& word : words) pass(word);
  }
  // For what a state must satisfy once its fields have been read.
  bool require(bool holds);

  [[nodiscard]] const Array& list() const { return list_; }
  // PHP's code for the first fault in a saved list, or 0. The state must then be dropped.
  [[nodiscard]] int fault() const { return fault_; }

  std::int64_t version = 2;  // of the layout

 private:
  template <typename Word>
  void pass_number(Word& number);
  Value take(Type type, std::size_t size);

  Heap* heap_ = nullptr;
  Array list_;
  std::int64_t index_ = 0;
  std::size_t offset_ = 0;  // in PHP's structure
  int fault_ = 0;
};

using Layout = void (*)(StateList& list, void* state);

namespace layouts {

void md2(StateList& list, void* state);
void md5(StateList& list, void* state);
void gost(StateList& list, void* state);
void whirlpool(StateList& list, void* state);
void tiger(StateList& list, void* state);
void snefru(StateList& list, void* state);
void xxh32(StateList& list, void* state);
void xxh64(StateList& list, void* state);
// A CRC's register is the inverse of its sum.
void crc32(StateList& list, void* state);
void swapped_crc32(StateList& list, void* state);

template <typename Word>
void one_word(StateList& list, void* state) {
  list.pass(*static_cast<Word*>(state));
}

// Each of these exists for the states of the algorithms that need it.
// Words, the length in bits, and the block.
template <typename State>
void usual(StateList& list, void* state);
template <typename State>
void sha3(StateList& list, void* state);
template <typename State>
void murmur(StateList& list, void* state);

}  // namespace layouts
}  // namespace minphp
