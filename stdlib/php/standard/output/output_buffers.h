// The stack of output buffers that ob_start() opens
//
// What a script echoes goes to the top buffer. When that is flushed or closed, or reaches its chunk size, its bytes
// pass through its handler and go to the buffer below, and from the lowest to the host. Each scheduled coroutine has a
// stack of its own, so that one request's page cannot end up in another's.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "vm/sdk/builtin.h"

namespace minphp {

// PHP's PHP_OUTPUT_HANDLER_ constants.
namespace output_flag {
inline constexpr int write = 0;
inline constexpr int start = 1;
inline constexpr int clean = 2;
inline constexpr int flush = 4;
inline constexpr int final = 8;
inline constexpr int cleanable = 0x10;
inline constexpr int flushable = 0x20;
inline constexpr int removable = 0x40;
inline constexpr int standard = cleanable | flushable | removable;
inline constexpr int started = 0x1000;
inline constexpr int disabled = 0x2000;  // its handler failed, so output passes through it
inline constexpr int processed = 0x4000;
inline constexpr int produced_output = 0x8000;
}  // namespace output_flag

struct OutputBuffer {
  explicit OutputBuffer(Heap& heap) : bytes(heap) {}

  [[nodiscard]] bool has(int flag) const { return (flags & flag) != 0; }
  [[nodiscard]] std::string_view name() const { return handler ? handler_name.view() : "default output handler"; }

  StringBuilder bytes;
  Callable handler;  // may be empty
  String handler_name;
  std::size_t chunk_size = 0;
  int flags = output_flag::standard;
  bool is_new = true;  // opened during the host's present call
};

// Reach it by vm.local_state<OutputBuffers>().
class OutputBuffers final : public ScratchState, public OutputFilter {
 public:
  [[nodiscard]] std::size_t depth() const { return buffers_.size(); }
  [[nodiscard]] OutputBuffer& operator[](std::size_t level) const { return *buffers_[level]; }
  // Null if there is none.
  [[nodiscard]] OutputBuffer* top() const { return buffers_.empty() ? nullptr : buffers_.back().get(); }

  // While a handler runs, the stack must not change: none of the four below may be called.
  [[nodiscard]] bool is_in_handler() const { return running_ != nullptr; }
  OutputBuffer& open(Vm& vm);
  // These act on the top buffer, which must exist.
  void flush(Vm& vm);
  void clean(Vm& vm);
  void close(Vm& vm, bool discard);

  // Drops all that is buffered and lets later output pass, so that a fatal error in a handler can be seen.
  void abandon(Vm& vm);

  void write(Vm& vm, std::string_view bytes) override { write_below(vm, buffers_.size(), bytes); }
  bool keep(std::string_view bytes) override;
  void shut_down(Vm& vm, ShutdownPhase phase) override;
  // The buffers that a call opened are flushed if it exits, and dropped with their text if it is stopped.
  void entry_ended(Vm& vm, EntryEnd end) override;

 private:
  std::unique_ptr<OutputBuffer> take_top(Vm& vm);
  void write_below(Vm& vm, std::size_t level, std::string_view bytes);
  String drain(Vm& vm, OutputBuffer& buffer, int operation);
  String call_handler(Vm& vm, OutputBuffer& buffer, const String& input, int operation);

  std::vector<std::unique_ptr<OutputBuffer>> buffers_;
  OutputBuffer* running_ = nullptr;
  OutputFilter* outer_ = nullptr;  // a task's buffers lead into those around Scheduler::run()
  bool is_abandoned_ = false;
};

}  // namespace minphp
