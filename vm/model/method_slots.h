// Method slots
//
// A call that has met several classes finds its method in the slots of the object's class, by a *selector*. That costs
// the same for 2 classes as for 200, and the classes need have no ancestor in common.
//
// A selector stands for a method's name together with who may call it, so that what one call has found holds for any
// other with the same selector. For a public method it is the interned name in lower case; for a protected one, the
// topmost method that it overrides; and for a private one, the method itself. A slot is filled when a call first needs
// it.
#pragma once

#include <cstdint>
#include <memory>

namespace minphp {

struct Function;

struct Selector {
  explicit Selector(const void* what = nullptr)
      : identity(what),
        hash(static_cast<std::uint32_t>((reinterpret_cast<std::uintptr_t>(what) * 0x9e37'79b9'7f4a'7c15U) >> 32)) {}

  const void* identity;
  std::uint32_t hash;
};

class MethodSlots {
 public:
  struct Slot {
    const void* selector;
    Function* method;
  };

  // Null if there is none, as for a selector that is still null.
  [[nodiscard, gnu::always_inline]] Function* find(Selector selector) const {
    for (std::uint32_t probe = selector.hash;; ++probe) {
      const Slot& slot = slots_[probe & mask_];
      if (slot.selector == selector.identity || slot.selector == nullptr) return slot.method;
    }
  }
  // The selector must be missing. It gives the bytes by which the slots have grown.
  std::size_t add(Selector selector, Function& method);
  [[nodiscard]] std::size_t bytes() const { return storage_ ? (std::size_t{mask_} + 1) * sizeof(Slot) : 0; }

 private:
  friend struct MemoryLayout;

  static constexpr Slot no_slot{};

  void put(Slot slot);

  const Slot* slots_ = &no_slot;  // open addressing
  std::uint32_t mask_ = 0;
  std::uint32_t size_ = 0;
  std::unique_ptr<Slot[]> storage_;
};

}  // namespace minphp
