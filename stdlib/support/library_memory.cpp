#include "stdlib/support/library_memory.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "base/platform/memory.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

thread_local LibraryScope* innermost = nullptr;

}  // namespace

// A library may free in one engine's scope what it took in another's, or in none. So no more is refunded than is owed.
struct LibraryAccount final : LastingState {
  explicit LibraryAccount(Vm& vm) : heap(vm.heap) {}
  ~LibraryAccount() override { heap.refund(charged); }

  static bool admits(std::size_t bytes) {
    LibraryScope* const scope = innermost;
    if (scope == nullptr || bytes <= scope->account_.charged - scope->account_.owed) return true;
    if (scope->excess_ == LibraryScope::Excess::Granted) return true;
    Heap& heap = scope->account_.heap;
    // Once the script has failed, the library needs a little to report that and to unwind.
    constexpr std::size_t for_unwinding = std::size_t{1} << 20;
    if (heap.has_plenty_for(bytes)) return true;
    if (scope->vm_.failed()) return bytes <= for_unwinding && heap.used() <= heap.limit() + for_unwinding;
    return heap.admit(bytes);
  }

  static void* noted(void* block) {
    if (innermost == nullptr || block == nullptr) return block;
    LibraryAccount& account = innermost->account_;
    account.owed += library_block_size(block);
    if (account.owed > account.charged) [[unlikely]] {
      account.heap.charge(account.owed + step - account.charged);
      account.charged = account.owed + step;
    }
    return block;
  }

  static void refund(std::size_t bytes) {
    if (innermost == nullptr) return;
    LibraryAccount& account = innermost->account_;
    account.owed -= std::min(bytes, account.owed);
    if (account.charged - account.owed > 2 * step) [[unlikely]] {
      account.heap.refund(account.charged - account.owed - step);
      account.charged = account.owed + step;
    }
  }

  // The heap is charged in advance, so that most blocks need not trouble it.
  static constexpr std::size_t step = 8192;

  Heap& heap;
  std::size_t owed = 0;
  std::size_t charged = 0;  // at least `owed`
};

LibraryScope::LibraryScope(Vm& vm, Excess excess)
    : vm_(vm), account_(vm.state<LibraryAccount>()), excess_(excess), outer_(std::exchange(innermost, this)) {}

LibraryScope::~LibraryScope() { innermost = outer_; }

Vm* LibraryScope::engine() { return innermost != nullptr ? &innermost->vm_ : nullptr; }

LibraryScope::Pause::Pause() : paused_(std::exchange(innermost, nullptr)) {}

LibraryScope::Pause::~Pause() { innermost = paused_; }

void* library_malloc(std::size_t bytes) {
  return LibraryAccount::admits(bytes) ? LibraryAccount::noted(std::malloc(bytes)) : nullptr;
}

void* library_calloc(std::size_t count, std::size_t each) {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, each, &bytes) || !LibraryAccount::admits(bytes)) return nullptr;
  return LibraryAccount::noted(std::calloc(count, each));
}

void* library_realloc(void* block, std::size_t bytes) {
  const std::size_t old_bytes = library_block_size(block);
  if (bytes > old_bytes && !LibraryAccount::admits(bytes - old_bytes)) return nullptr;
  void* const moved = std::realloc(block, std::max<std::size_t>(bytes, 1));
  if (moved != nullptr) LibraryAccount::refund(old_bytes);
  return LibraryAccount::noted(moved);
}

char* library_strdup(const char* text) {
  const std::size_t bytes = std::strlen(text) + 1;
  void* const copy = library_malloc(bytes);
  return copy != nullptr ? static_cast<char*>(std::memcpy(copy, text, bytes)) : nullptr;
}

void library_free(void* block) {
  LibraryAccount::refund(library_block_size(block));
  std::free(block);
}

std::size_t library_block_size(void* block) { return block != nullptr ? platform::size_of_block(block) : 0; }

}  // namespace minphp
