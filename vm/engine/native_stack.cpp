#include "vm/engine/native_stack.h"

#include <cxxabi.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <boost/context/detail/fcontext.hpp>
#include <cstdint>
#include <utility>

#include "base/platform/memory.h"
#include "base/platform/threads.h"

// A sanitizer must be told of each change of stack, also when only the host was built with it. These are null in a
// process that has none.
extern "C" {
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* start, std::size_t bytes);
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** fake_stack, const void* bottom, std::size_t bytes);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* fake_stack, const void** old_bottom, std::size_t* old_bytes);
[[gnu::weak]] void* __tsan_get_current_fiber();
[[gnu::weak]] void* __tsan_create_fiber(unsigned flags);
[[gnu::weak]] void __tsan_destroy_fiber(void* fiber);
[[gnu::weak]] void __tsan_switch_to_fiber(void* fiber, unsigned flags);
}

namespace minphp {
namespace {

namespace context = boost::context::detail;

constexpr std::size_t limit_step = std::size_t{32} << 10;
// What library code typically touches below the engine's last check.
constexpr std::size_t unchecked_bytes = std::size_t{32} << 10;
// The frames of the jump itself, and of the call that drops pages.
constexpr std::size_t jump_bytes = std::size_t{1} << 10;
constexpr std::size_t most_stale_bytes_when_shared = std::size_t{128} << 10;

// Idle stacks, for any engine. Slots need no lock, which a fork() could leave held.
constinit std::array<std::atomic<NativeStack*>, 16> shared_stacks{};
constinit std::atomic<std::size_t> stacks_in_process{0};

const char* first_page_in_use(const char* here) {
  here -= jump_bytes;
  return here - (reinterpret_cast<std::uintptr_t>(here) & (platform::page_bytes() - 1));
}

// The C++ runtime keeps this for each thread, as the Itanium ABI lays it out, but it belongs to a stack.
struct ExceptionState {
  void* caught = nullptr;
  unsigned uncaught = 0;
};

// Not inlined, since the thread may be another one after a jump.
[[gnu::noinline]] ExceptionState exchange_exception_state(ExceptionState next) {
  asm volatile("");
  return std::exchange(*reinterpret_cast<ExceptionState*>(abi::__cxa_get_globals()), next);
}

}  // namespace

NativeStack* NativeStack::take(void (*body)(NativeStack&)) {
  for (std::atomic<NativeStack*>& slot : shared_stacks) {
    if (slot.load(std::memory_order_relaxed) == nullptr) continue;
    if (NativeStack* shared = slot.exchange(nullptr)) return shared;
  }
  void* memory = platform::map_stack(bytes);
  return memory != nullptr ? new NativeStack(static_cast<char*>(memory), body) : nullptr;
}

void NativeStack::give_back(NativeStack& idle) {
  const auto* here = static_cast<const char*>(idle.context_);
  if (idle.stale_bytes(here) > most_stale_bytes_when_shared) idle.drop_stale_pages(here);
  for (std::atomic<NativeStack*>& slot : shared_stacks) {
    NativeStack* none = nullptr;
    if (slot.load(std::memory_order_relaxed) == nullptr && slot.compare_exchange_strong(none, &idle)) return;
  }
  delete &idle;
}

std::size_t NativeStack::count() { return stacks_in_process.load(std::memory_order_relaxed); }

std::size_t NativeStack::count_in_use() {
  return count() - std::ranges::count_if(shared_stacks, [](const auto& slot) { return slot != nullptr; });
}

NativeStack::NativeStack(char* memory, void (*body)(NativeStack&))
    : memory_(memory), body_(body), sanitizer_bottom_(memory), sanitizer_bytes_(bytes) {
  ++stacks_in_process;
  limit = limit_below(memory + bytes);
  context_ = context::make_fcontext(memory + bytes, bytes, [](context::transfer_t transfer) {
    const Jump jump = *static_cast<Jump*>(transfer.data);
    arrive(transfer.fctx, jump, nullptr);
    jump.to->body_(*jump.to);
  });
  if (__tsan_create_fiber != nullptr) sanitizer_fiber_ = __tsan_create_fiber(0);
}

NativeStack::~NativeStack() {
  if (memory_ == nullptr) return;
  if (__asan_unpoison_memory_region != nullptr) __asan_unpoison_memory_region(memory_, bytes);
  if (sanitizer_fiber_ != nullptr) __tsan_destroy_fiber(sanitizer_fiber_);
  platform::unmap(memory_, bytes);
  --stacks_in_process;
}

char* NativeStack::limit_below(const char* here) const {
  // StackGuard::is_low() may ask for more than the whole stack.
  const auto room = static_cast<std::size_t>(std::max<std::ptrdiff_t>(here - memory_, 0));
  // The reserve lies above the guard page, which may be most of its size.
  return memory_ + std::max(room, platform::page_bytes() + reserve_bytes + limit_step) - limit_step;
}

std::size_t NativeStack::bytes_in_use(const char* here) const {
  return static_cast<std::size_t>(memory_ + bytes - first_page_in_use(here));
}

std::size_t NativeStack::stale_bytes(const char* here) const {
  return (here > limit ? static_cast<std::size_t>(here - limit) : 0) + unchecked_bytes;
}

void NativeStack::drop_stale_pages(const char* here) {
  platform::drop_pages(memory_, bytes - bytes_in_use(here));
  limit = limit_below(here);
}

void NativeStack::arrive(void* left_context, const Jump& jump, void* fake_stack) {
  jump.from->context_ = left_context;
  if (__sanitizer_finish_switch_fiber != nullptr) [[unlikely]] {
    __sanitizer_finish_switch_fiber(fake_stack, &jump.from->sanitizer_bottom_, &jump.from->sanitizer_bytes_);
  }
}

void NativeStack::jump_to(NativeStack& target) {
  const ExceptionState exceptions = exchange_exception_state({});
  Jump jump{this, &target};
  void* fake_stack = nullptr;
  if (__sanitizer_start_switch_fiber != nullptr) [[unlikely]] {
    __sanitizer_start_switch_fiber(&fake_stack, target.sanitizer_bottom_, target.sanitizer_bytes_);
  }
  if (__tsan_switch_to_fiber != nullptr) [[unlikely]] {
    if (memory_ == nullptr) sanitizer_fiber_ = __tsan_get_current_fiber();
    __tsan_switch_to_fiber(target.sanitizer_fiber_, 0);
  }
  const context::transfer_t transfer = context::jump_fcontext(target.context_, &jump);
  arrive(transfer.fctx, *static_cast<Jump*>(transfer.data), fake_stack);
  exchange_exception_state(exceptions);
}

char* bottom_of_thread_stack(char* here) {
  constexpr std::size_t most_used = std::size_t{64} << 20;
  return platform::bottom_of_stack(here, most_used);
}

}  // namespace minphp
