#include "vm/coroutines/native_stack.h"

#include <cxxabi.h>
#include <sys/mman.h>

#include <boost/context/detail/fcontext.hpp>
#include <utility>

#include "lang/values/heap.h"

#ifdef MINPHP_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#endif
#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#endif

namespace minphp {
namespace {

namespace context = boost::context::detail;

constexpr std::size_t guard_bytes = 4096;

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

NativeStack::NativeStack(void (*body)(void*), void* argument) : body_(body), argument_(argument) {
  void* memory =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (memory == MAP_FAILED) return;
  sanitizer_bottom_ = memory_ = memory;
  sanitizer_bytes_ = bytes;
  madvise(memory, bytes, MADV_NOHUGEPAGE);
  if (mprotect(memory, guard_bytes, PROT_NONE) != 0) return;
  limit = static_cast<char*>(memory) + reserve_bytes;
  context_ = context::make_fcontext(static_cast<char*>(memory) + bytes, bytes, [](context::transfer_t transfer) {
    const Jump jump = *static_cast<Jump*>(transfer.data);
    arrive(transfer.fctx, jump, nullptr);
    jump.to->body_(jump.to->argument_);
  });
#ifdef __SANITIZE_THREAD__
  sanitizer_fiber_ = __tsan_create_fiber(0);
#endif
}

NativeStack::~NativeStack() {
  if (memory_ == nullptr) return;
#ifdef MINPHP_ADDRESS_SANITIZER
  __asan_unpoison_memory_region(memory_, bytes);
#endif
#ifdef __SANITIZE_THREAD__
  if (sanitizer_fiber_ != nullptr) __tsan_destroy_fiber(sanitizer_fiber_);
#endif
  munmap(memory_, bytes);
}

void NativeStack::arrive(void* left_context, const Jump& jump, [[maybe_unused]] void* fake_stack) {
  jump.from->context_ = left_context;
#ifdef MINPHP_ADDRESS_SANITIZER
  __sanitizer_finish_switch_fiber(fake_stack, &jump.from->sanitizer_bottom_, &jump.from->sanitizer_bytes_);
#endif
}

void NativeStack::jump_to(NativeStack& target) {
  const ExceptionState exceptions = exchange_exception_state({});
  Jump jump{this, &target};
  void* fake_stack = nullptr;
#ifdef MINPHP_ADDRESS_SANITIZER
  __sanitizer_start_switch_fiber(&fake_stack, target.sanitizer_bottom_, target.sanitizer_bytes_);
#endif
#ifdef __SANITIZE_THREAD__
  if (memory_ == nullptr) sanitizer_fiber_ = __tsan_get_current_fiber();
  __tsan_switch_to_fiber(target.sanitizer_fiber_, 0);
#endif
  const context::transfer_t transfer = context::jump_fcontext(target.context_, &jump);
  arrive(transfer.fctx, *static_cast<Jump*>(transfer.data), fake_stack);
  exchange_exception_state(exceptions);
}

}  // namespace minphp
