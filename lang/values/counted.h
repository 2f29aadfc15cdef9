// The header of everything that is reference counted, and the handle that counts it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace minphp {

struct Counted {
  enum class Kind : std::uint8_t { String, Array, Object, Reference, Managed };

  // Immortal data belongs to a compiled file or to the process. Threads share it, so nothing may write to it, and its
  // count stays above 1 so that it never looks unique.
  static constexpr std::uint8_t immortal = 1;

  std::uint32_t count = 1;
  Kind kind;
  std::uint8_t flags = 0;   // `immortal`, then bits that each kind defines
  std::uint8_t colour = 0;  // the cycle collector's
  std::uint8_t visits = 0;  // see RecursionGuard

  explicit constexpr Counted(Kind of_kind) : kind(of_kind) {}

  [[nodiscard]] bool is_immortal() const { return (flags & immortal) != 0; }
  [[nodiscard]] bool is_unique() const { return count == 1; }
  void make_immortal() {
    flags |= immortal;
    count = 2;
  }
};

// Frees what has no owner left. This can run destructors, and so any PHP code.
void destroy(Counted* dead);

[[gnu::always_inline]] inline void release(Counted* counted) {
  if (--counted->count == 0) destroy(counted);
}

// Owns one count of a T, or nothing.
template <typename T>
class Ref {
 public:
  Ref() = default;
  Ref(std::nullptr_t) {}
  explicit Ref(T* shared) : pointer_(shared) {
    if (counts()) ++pointer_->count;
  }
  Ref(const Ref& other) : Ref(other.pointer_) {}
  Ref(Ref&& other) noexcept : pointer_(other.leak()) {}
  template <typename Derived>
    requires std::is_convertible_v<Derived*, T*>
  Ref(Ref<Derived> other) : pointer_(other.leak()) {}
  Ref& operator=(Ref other) noexcept {
    std::swap(pointer_, other.pointer_);
    return *this;
  }
  ~Ref() {
    if (counts()) release(pointer_);
  }

  // Takes over a count that the caller owns.
  static Ref adopt(T* owned) {
    Ref ref;
    ref.pointer_ = owned;
    return ref;
  }
  [[nodiscard]] T* leak() { return std::exchange(pointer_, nullptr); }

  [[nodiscard]] T* get() const { return pointer_; }
  T* operator->() const { return pointer_; }
  T& operator*() const { return *pointer_; }
  explicit operator bool() const { return pointer_ != nullptr; }

 private:
  [[nodiscard]] bool counts() const { return pointer_ != nullptr && !pointer_->is_immortal(); }

  T* pointer_ = nullptr;
};

// Finds cycles in a recursive walk. Walks that may nest inside one another use different bits.
class RecursionGuard {
 public:
  enum Walk : std::uint8_t { General = 1, Compare = 2, Dump = 4, Export = 8, Json = 16 };

  explicit RecursionGuard(Counted& visited, Walk walk = General) : walk_(walk) {
    if (visited.is_immortal()) return;  // A literal cannot hold itself.
    recursive_ = (visited.visits & walk) != 0;
    if (recursive_) return;
    visited.visits |= walk;
    held_ = Ref<Counted>(&visited);
  }
  RecursionGuard(const RecursionGuard&) = delete;
  RecursionGuard& operator=(const RecursionGuard&) = delete;
  ~RecursionGuard() {
    if (held_) held_->visits &= static_cast<std::uint8_t>(~walk_);
  }

  [[nodiscard]] bool is_recursive() const { return recursive_; }

 private:
  Ref<Counted> held_;
  Walk walk_;
  bool recursive_ = false;
};

}  // namespace minphp
