#include "vm/model/frame.h"

#include <algorithm>

#include "vm/model/object.h"
#include "vm/model/symbol_table.h"

namespace minphp {

FrameExtras::FrameExtras() = default;
FrameExtras::~FrameExtras() = default;

std::uint32_t Frame::slot_count() const {
  if (function->is_builtin()) return std::max(argument_count, function->fixed_count);
  return ((function->frame_bytes - sizeof(Frame)) / sizeof(Value)) + surplus().size();
}

Value& Frame::static_variable(std::size_t number) const {
  return function->is_closure() ? closure->slot(function->capture_count + number) : function->statics[number];
}

std::uint32_t Frame::line() const {
  const std::vector<std::uint32_t>& lines = function->code->lines;
  const auto word = static_cast<std::size_t>(pc - function->words.get());
  if (const std::uint32_t operand = flags >> operand_shift; operand != 0) {
    const std::vector<FunctionCode::OperandLine>& own = function->code->operand_lines;
    const std::pair<std::size_t, std::uint32_t> wanted(word, operand - 1);
    const auto key = [](const FunctionCode::OperandLine& each) { return decltype(wanted)(each.word, each.position); };
    const auto found = std::ranges::lower_bound(own, wanted, {}, key);
    if (found != own.end() && key(*found) == wanted) return found->line;
  }
  return word < lines.size() ? lines[word] : function->code->line;
}

Value Frame::argument(std::uint32_t position) const {
  const std::uint32_t past_fixed = position - function->fixed_count;
  const Value* value = function->is_builtin() || position < function->fixed_count ? &slots()[position]
                       : function->stacks_surplus                                 ? &surplus()[past_fixed]
                                                                                  : extra_arguments().find(past_fixed);
  return value == nullptr || value->is_undefined() ? Value(nullptr) : value->dereferenced();
}

Array Frame::arguments(Heap& heap) const {
  if (argument_count == 0 || has(IsScript)) return {};
  Array list(heap, argument_count);
  for (std::uint32_t i = 0; i < argument_count; ++i) list->push_slot().initialize(argument(i));
  return list;
}

Array Frame::variadic_arguments(Heap& heap, std::size_t first) const {
  Array gathered = Array::list(heap, {slots() + first, argument_count > first ? argument_count - first : 0});
  if (has(HasExtras)) {
    for (const auto [name, value] : extras->extra_arguments) gathered.edit(heap).set(name, value);
  }
  return gathered;
}

const ArrayData& Frame::extra_arguments() const {
  if (const auto rest = function->code->rest_slot())
    return slots()[*rest].is_array() ? *slots()[*rest].as_array() : ArrayData::empty_array;
  return has(HasExtras) ? *extras->extra_arguments : ArrayData::empty_array;
}

ArrayData& Frame::edit_extra_arguments(Heap& heap) {
  const auto rest = function->code->rest_slot();
  if (!rest) return ensure_extras().extra_arguments.edit(heap);
  Value& kept = slots()[*rest];
  if (!kept.is_array()) kept = Array(heap, argument_count - std::min(argument_count, function->fixed_count));
  return kept.edit_array(heap);
}

FrameExtras& Frame::ensure_extras() {
  if (!has(HasExtras)) {
    extras = new FrameExtras();
    flags |= HasExtras;
  }
  return *extras;
}

void release_script(Heap& heap, Frame& frame) {
  release_slots(frame.slots() + frame.function->local_count, frame.slots() + frame.slot_count());
  const std::unique_ptr<FrameExtras> extras(frame.extras);  // It holds the code.
  Function& function = *frame.function;
  frame.self = {};
  const bool holds_globals = frame.argument_count != 0;
  if (!holds_globals) heap.free(&frame, function.frame_bytes);
  for (Value& variable : function.statics) variable = {};
}

void trace_frame(const Frame& frame, Tracer& tracer) {
  // A script's variables belong to the scope that it runs in.
  const std::uint32_t first = frame.has(Frame::IsScript) ? frame.function->local_count : 0;
  for (const Value& slot : std::span(frame.slots(), frame.slot_count()).subspan(first)) tracer(slot);
  tracer(frame.self);
  trace_frame_header(frame, tracer);
}

void trace_frame_header(const Frame& frame, Tracer& tracer) {
  if (frame.has(Frame::HasClosure)) tracer.visit(*frame.closure);
  if (!frame.has(Frame::HasExtras)) return;
  tracer(frame.extras->extra_arguments);
  if (frame.extras->own_symbols) frame.extras->own_symbols->trace(tracer);
}

}  // namespace minphp
