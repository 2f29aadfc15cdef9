// The end of a stream that the script has not closed
//
// Most streams need only their C++ destructor. One with filters, or over code, must flush and may run PHP code, so it
// ends as an object with a destructor does: at once if PHP code may run, else at the next safe point, and at the latest
// when the script ends. As in PHP, it shows the collector nothing, so what it needs then is never taken for garbage.
#include <map>

#include "stdlib/io/filter.h"
#include "stdlib/io/stream.h"

namespace minphp {

class UnfinishedStreams final : public ModuleState {
 public:
  explicit UnfinishedStreams(Vm& vm) : vm_(vm) {}
  UnfinishedStreams(const UnfinishedStreams&) = delete;
  UnfinishedStreams& operator=(const UnfinishedStreams&) = delete;
  ~UnfinishedStreams() override {
    for (const auto& [number, stream] : streams_) {
      stream->flags &= ~Stream::awaits_finalizing;
      stream->unfinished_ = nullptr;
    }
  }

  void add(Stream& stream) {
    stream.unfinished_ = this;
    stream.unfinished_number_ = ++last_number_;
    streams_[last_number_] = &stream;
  }
  void remove(Stream& stream) {
    streams_.erase(stream.unfinished_number_);
    stream.unfinished_ = nullptr;
    stream.flags &= ~Stream::awaits_finalizing;
  }

  void finish_when_possible(Stream& stream) {
    constexpr std::size_t room_for_a_callback = std::size_t{24} << 10;
    if (vm_.destructors.are_enabled && !vm_.destructors.are_postponed && !vm_.collector.running &&
        !vm_.stack_guard.is_low(room_for_a_callback)) {
      finish(stream);
    } else if (vm_.destructors.are_enabled || vm_.entries.depth > 0) {  // or else the engine is being destroyed
      waiting_.emplace_back(&stream);
      vm_.housekeeping.ask();
    }
  }

  void keep_house(Vm& vm) override {
    if (!vm.destructors.are_enabled || vm.destructors.are_postponed || vm.collector.running) return;
    for (const Ref<Stream>& stream : std::exchange(waiting_, {})) finish(*stream);
  }

  // Newest first, so that a stream goes before the one that it writes to. Those that are opened meanwhile get a few
  // rounds, since each could open another.
  void shut_down(Vm& /*vm*/, ShutdownPhase phase) override {
    if (phase != ShutdownPhase::Resources) return;
    for (int round = 0; round < 4 && !streams_.empty(); ++round) {
      std::vector<Ref<Stream>> oldest_first;
      oldest_first.reserve(streams_.size());
      for (const auto& [number, stream] : streams_) oldest_first.emplace_back(stream);
      for (; !oldest_first.empty(); oldest_first.pop_back()) finish(*oldest_first.back());
    }
    waiting_.clear();
  }
  void end_call(Vm& vm, ShutdownPhase phase) override { shut_down(vm, phase); }
  [[nodiscard]] std::string_view obstacle() const override { return {}; }

 private:
  void finish(Stream& stream) {
    if (stream.unfinished_ == nullptr) return;
    remove(stream);
    vm_.settle();
    PendingFailure pending = vm_.take_failure();
    Heap::FreeNesting nesting = vm_.heap.exchange_nesting({});
    ++vm_.machine_code.pins;
    if (vm_.frame != nullptr && vm_.frame->function->row != nullptr) {
      stream.end_unclosed();
    } else {
      // A stream's code expects a built-in's frame.
      if (closer_ == nullptr) closer_ = vm_.registry.make_builtin("fclose($stream)", close_in_frame);
      Callable(*closer_).call(vm_, {Value(Ref<Stream>(&stream))});
    }
    --vm_.machine_code.pins;
    vm_.heap.exchange_nesting(std::move(nesting));
    vm_.restore_failure(std::move(pending));
  }

  static Value close_in_frame(Vm& /*vm*/, Frame& frame) {
    static_cast<Stream&>(frame.slots()[0].as_resource()).end_unclosed();
    return nullptr;
  }

  Vm& vm_;
  std::map<std::uint64_t, Stream*> streams_;  // by age
  std::vector<Ref<Stream>> waiting_;
  std::uint64_t last_number_ = 0;
  Function* closer_ = nullptr;
};

Stream::Stream(Vm& vm) : vm_(vm), buffer_(vm.heap) {}

Stream::~Stream() { forgo_finalizing(); }

void Stream::require_finalizing() {
  if (unfinished_ != nullptr) return;
  flags |= awaits_finalizing;
  vm_.state<UnfinishedStreams>().add(*this);
}

void Stream::forgo_finalizing() {
  if (unfinished_ != nullptr) unfinished_->remove(*this);
}

void Stream::finalize() { unfinished_->finish_when_possible(*this); }

// A descriptor is left to the destructor, which knows whether the stream owns it.
void Stream::end_unclosed() {
  if (closed_) return;
  if (descriptor_ < 0) {
    close();
  } else if (filters) {
    Call call = running_call(vm_);
    remove_all_filters(call);
  }
}

void Stream::trace(Tracer& tracer) const {
  if (unfinished_ != nullptr) return;
  tracer(context);
  tracer(wrapper_data);
}

}  // namespace minphp
