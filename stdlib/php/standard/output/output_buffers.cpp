#include "stdlib/php/standard/output/output_buffers.h"

#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

void deprecate_output_from(Vm& vm, const OutputBuffer& buffer) {
  const std::string message = concat("Producing output from user output handler ", buffer.name(), " is deprecated");
  if (vm.frame != nullptr && !vm.frame->has_instructions()) {
    Call(vm, *vm.frame).deprecated(message);
  } else {
    vm.deprecated(vm.frame == nullptr ? "PHP Request Shutdown: " : "main(): ", message);
  }
}

}  // namespace

OutputBuffer& OutputBuffers::open(Vm& vm) {
  if (!is_abandoned_ && vm.context().output != this) outer_ = std::exchange(vm.context().output, this);
  vm.heap.charge(sizeof(OutputBuffer));
  vm.housekeeping.has_leftovers = true;
  return *buffers_.emplace_back(std::make_unique<OutputBuffer>(vm.heap));
}

void OutputBuffers::flush(Vm& vm) { write_below(vm, depth() - 1, drain(vm, *top(), output_flag::flush)); }

void OutputBuffers::clean(Vm& vm) { drain(vm, *top(), output_flag::clean); }

void OutputBuffers::close(Vm& vm, bool discard) {
  const String rest = drain(vm, *top(), output_flag::final | (discard ? output_flag::clean : 0));
  // Releasing the handler can run a destructor, so that comes last.
  const std::unique_ptr<OutputBuffer> closed = take_top(vm);
  if (!discard) write(vm, rest);
}

std::unique_ptr<OutputBuffer> OutputBuffers::take_top(Vm& vm) {
  std::unique_ptr<OutputBuffer> taken = std::move(buffers_.back());
  buffers_.pop_back();
  vm.heap.refund(sizeof(OutputBuffer));
  if (buffers_.empty()) vm.context().output = outer_;
  return taken;
}

void OutputBuffers::entry_ended(Vm& vm, EntryEnd end) {
  if (is_in_handler()) return;
  while (end == EntryEnd::Exited && !buffers_.empty() && top()->is_new && !vm.failed()) close(vm, false);
  while (end != EntryEnd::Returned && !buffers_.empty() && (top()->is_new || is_abandoned_)) take_top(vm);
  if (buffers_.empty()) is_abandoned_ = false;
  for (const std::unique_ptr<OutputBuffer>& buffer : buffers_) buffer->is_new = false;
}

void OutputBuffers::abandon(Vm& vm) {
  is_abandoned_ = vm.housekeeping.has_leftovers = true;
  vm.context().output = nullptr;
}

void OutputBuffers::shut_down(Vm& vm, ShutdownPhase phase) {
  if (phase != ShutdownPhase::Output) return;
  // A handler that is still running was suspended, and will not return.
  while (!buffers_.empty() && !is_in_handler() && !is_abandoned_) close(vm, false);
}

void OutputBuffers::write_below(Vm& vm, std::size_t level, std::string_view bytes) {
  String passed_on;
  for (; level > 0 && !bytes.empty(); --level) {
    OutputBuffer& buffer = *buffers_[level - 1];
    if (buffer.has(output_flag::disabled)) continue;
    buffer.bytes << bytes;
    if (is_in_handler()) {
      running_->flags |= output_flag::produced_output;
      return;
    }
    if (buffer.chunk_size == 0 || buffer.bytes.size() < buffer.chunk_size) return;
    passed_on = drain(vm, buffer, output_flag::write);
    bytes = passed_on;
  }
  if (bytes.empty() || is_abandoned_) return;
  if (outer_ != nullptr) {
    outer_->write(vm, bytes);
  } else {
    vm.output.write_unfiltered(bytes);
  }
}

bool OutputBuffers::keep(std::string_view bytes) {
  OutputBuffer* const buffer = top();
  if (buffer == nullptr || buffer->has(output_flag::disabled) || buffer->chunk_size != 0 || is_in_handler() ||
      !buffer->bytes.has_room_for(bytes.size()))
    return false;
  buffer->bytes << bytes;
  return true;
}

// Empties the buffer, and gives what its handler makes of the contents.
String OutputBuffers::drain(Vm& vm, OutputBuffer& buffer, int operation) {
  if (buffer.has(output_flag::disabled)) return String::empty_string();
  if (!buffer.has(output_flag::started)) operation |= output_flag::start;
  if (!buffer.handler) {
    buffer.flags |= output_flag::started | output_flag::processed;
    return buffer.bytes.finish();
  }
  String output = call_handler(vm, buffer, String(vm.heap, buffer.bytes.view()), operation);
  buffer.flags |= output_flag::started | (output ? output_flag::processed : output_flag::disabled);
  if (!output) return buffer.bytes.finish();
  buffer.bytes.truncate(0);
  return output;
}

// Null if the handler fails or returns false.
String OutputBuffers::call_handler(Vm& vm, OutputBuffer& buffer, const String& input, int operation) {
  running_ = &buffer;
  // The message of a fatal error can fill a chunk, and the handler must see that too.
  PendingFailure earlier = vm.take_failure();
  String output;
  {
    const Value returned = buffer.handler.call(vm, {input, operation});
    const Value& result = returned.dereferenced();
    if (!vm.failed() && !result.is_false()) output = result.is_true() ? String::empty_string() : to_string(vm, result);
  }
  if (buffer.has(output_flag::produced_output) && !vm.failed()) {
    buffer.flags |= output_flag::disabled;  // so that the message passes this buffer
    deprecate_output_from(vm, buffer);
    buffer.flags &= ~output_flag::disabled;
  }
  buffer.flags &= ~output_flag::produced_output;
  vm.restore_failure(std::move(earlier));
  running_ = nullptr;
  return output;
}

}  // namespace minphp
