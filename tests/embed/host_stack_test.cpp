// A host that calls in from a fiber of its own.
#include <sys/mman.h>
#include <ucontext.h>

#include <functional>

#include "tests/support/engine_fixture.h"

namespace embed_test {
// A host must tell AddressSanitizer of its own switches. These are null without it.
extern "C" [[gnu::weak]] void __sanitizer_start_switch_fiber(void** frames, const void* stack, std::size_t bytes);
extern "C" [[gnu::weak]] void __sanitizer_finish_switch_fiber(void* frames, const void** stack, std::size_t* bytes);

namespace {

bool has_sanitizer() { return __sanitizer_start_switch_fiber != nullptr; }

// Its stack has a page beneath it on which any access faults.
class Fiber {
 public:
  explicit Fiber(std::size_t size)
      : bytes(size),
        mapping_(static_cast<char*>(mmap(nullptr, size + guard, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))) {
    mprotect(lowest(), size, PROT_READ | PROT_WRITE);
  }
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber() { munmap(mapping_, bytes + guard); }

  [[nodiscard]] char* lowest() const { return mapping_ + guard; }

  void run(const std::function<void()>& body) const {
    static const std::function<void()>* starting = nullptr;
    starting = &body;
    ucontext_t caller;
    ucontext_t own;
    getcontext(&own);
    own.uc_stack = {.ss_sp = lowest(), .ss_flags = 0, .ss_size = bytes};
    own.uc_link = &caller;
    const auto start = [] {
      const void* callers_stack = nullptr;
      std::size_t callers_bytes = 0;
      if (has_sanitizer()) __sanitizer_finish_switch_fiber(nullptr, &callers_stack, &callers_bytes);
      (*starting)();
      if (has_sanitizer()) __sanitizer_start_switch_fiber(nullptr, callers_stack, callers_bytes);
    };
    makecontext(&own, start, 0);
    void* callers_frames = nullptr;
    if (has_sanitizer()) __sanitizer_start_switch_fiber(&callers_frames, lowest(), bytes);
    swapcontext(&caller, &own);
    if (has_sanitizer()) __sanitizer_finish_switch_fiber(callers_frames, nullptr, nullptr);
  }

  const std::size_t bytes;

 private:
  static constexpr std::size_t guard = 64 << 10;
  char* mapping_;
};

class HostStack : public EngineTest {
 protected:
  HostStack() {
    run(R"php(
      function dive() { $GLOBALS['depth']++; $a = [1, 2]; usort($a, 'dive'); }
      function deepest() { $GLOBALS['depth'] = 0; try { dive(); } catch (Error) { return $GLOBALS['depth']; } })php");
  }

  int depth_on(const Fiber& fiber) {
    int depth = 0;
    engine.set_stack(fiber.lowest(), fiber.bytes);
    fiber.run([&] { depth = *engine.call<int>("deepest"); });
    engine.set_stack();
    return depth;
  }
};

TEST_F(HostStack, RecursionGoesAsDeepAsTheStackAllowsAndThenIsAnError) {
  const int shallow = depth_on(Fiber(256 << 10));
  const int deep = depth_on(Fiber(2 << 20));
  EXPECT_GT(shallow, 5);
  EXPECT_GT(deep, 4 * shallow) << "compiled code may have come in between, whose native frames are larger";
  EXPECT_GT(*engine.call<int>("deepest"), shallow);
}

TEST_F(HostStack, AStatedStackDoesNotBindCallsFromElsewhere) {
  const int usual = *engine.call<int>("deepest");
  const Fiber fiber(256 << 10);
  engine.set_stack(fiber.lowest(), fiber.bytes);
  EXPECT_GT(*engine.call<int>("deepest"), usual / 2);
}

TEST_F(HostStack, AHostFunctionMayMoveToAFiberAndCallBack) {
  *engine.define("on_fiber", [this] { return depth_on(Fiber(1 << 20)); });
  run("function both() { return [on_fiber(), deepest()]; }");
  const auto job = engine.start<std::vector<int>>("both");
  *engine.run();
  for (const std::vector<int>& depths : {*engine.call<std::vector<int>>("both"), *job.result()}) {
    EXPECT_GT(depths[0], 50);
    EXPECT_GT(depths[1], depths[0]);
  }
}

TEST_F(HostStack, JobsArePolledFromAFiber) {
  const auto job = engine.start<int>("deepest");
  const Fiber fiber(256 << 10);
  engine.set_stack(fiber.lowest(), fiber.bytes);
  fiber.run([&] {
    while (engine.has_work()) *engine.poll(1ms);
    EXPECT_EQ(run("eval('return ' . str_repeat('[', 15000) . str_repeat(']', 15000) . ';');"),
              ": Maximum call stack size reached during compilation. Try splitting expression");
  });
  EXPECT_GT(*job.result(), 500);
}

}  // namespace
}  // namespace embed_test
