// Reference counting
//
// Everything that a value can point to starts with a Counted header, and is freed when its count reaches 0. Ref is the
// handle that keeps a count in C++. A release can run a destructor, and so any PHP code. Cycles are left to vm/gc, for
// which release() notes the survivors that have lost an owner.
#pragma once

#include <cassert>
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

  // What the cycle collector knows of it; vm/gc/collector.h explains these.
  enum Standing : std::uint8_t {
    Young = 0,    // no collection has seen it
    Watched = 1,  // it was alive then, and becomes a suspect when it next loses an owner
    Leaf = 2,     // an array that held only scalars and strings then
    Suspect = 4,  // the next full collection starts from it
    Husk = 6,     // a suspect array that has been freed, but for the header that the list of suspects points at
  };

  std::uint32_t count = 1;
  Kind kind;
  std::uint8_t flags = 0;  // `immortal`, then bits that each kind defines
  std::uint8_t standing = Young;
  std::uint8_t visits = 0;  // see RecursionGuard

  explicit constexpr Counted(Kind of_kind) : kind(of_kind) {}

  [[nodiscard]] bool is_immortal() const { return (flags & immortal) != 0; }
  [[nodiscard]] bool is_unique() const { return count == 1; }
  [[nodiscard]] bool may_become_suspect() const { return (standing & Watched) != 0; }
  void make_immortal() {
    flags |= immortal;
    count = 2;
  }
};

// Frees what has no owner left, which can run destructors and so any PHP code. What has one becomes a suspect.
void destroy_or_suspect(Counted* released);
// Lists it for the next full collection.
void suspect(Counted& counted);

[[gnu::always_inline]] inline void release(Counted* counted) {
  if (--counted->count == 0 || counted->may_become_suspect()) destroy_or_suspect(counted);
}

[[gnu::always_inline]] inline void suspect_if_watched(Counted& counted) {
  if (counted.may_become_suspect()) [[unlikely]] {
    suspect(counted);
  }
}

// release() for a count that is not the last.
[[gnu::always_inline]] inline void release_shared(Counted& counted) {
  assert(counted.count > 1 && "the last count must be given up by release()");
  --counted.count;
  suspect_if_watched(counted);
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

}  // namespace minphp
