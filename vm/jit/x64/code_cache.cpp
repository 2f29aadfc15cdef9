#include "vm/jit/x64/code_cache.h"

#include <algorithm>

#include "vm/jit/x64/layout.h"

namespace minphp {
namespace {

// Roughly what the standard containers, with malloc, add to each of their items.
constexpr std::size_t bytes_of_node = 48;

}  // namespace

CodeCache::CodeCache(Vm& vm) : vm_(vm) {
  if (memory.is_usable()) trampolines = write_trampolines(*this);
}

CodeCache::~CodeCache() {
  for (CodeUnit* unit : units_) {
    --unit->machine_code_holders;
    CodeUnit::release(unit);
  }
  vm_.heap.refund(charged_);
}

void CodeCache::give_records(Function& function) {
  if (function.jit_records != nullptr) return;
  hold(function.unit);
  function.jit_records = &compiled_.emplace_back(vm_, function).records;
  record_bytes_ += sizeof(Compiled) + (function.jit_records->words.size() * sizeof(JitRecords::Word)) +
                   (function.jit_records->loops.size() * sizeof(JitRecords::InnerLoop));
  settle_charge();
}

void CodeCache::add_version(const Stub& stub, const void* code) {
  stub.function->jit_records->versions[stub.pc].push_back({stub.facts, code});
  record_bytes_ += sizeof(JitRecords::Version) + bytes_of_node;
}

std::uint32_t CodeCache::add_stub(const Stub& stub) {
  stubs.push_back(stub);
  return static_cast<std::uint32_t>(stubs.size() - 1);
}

void CodeCache::hold(CodeUnit* unit) {
  if (unit == nullptr || !units_.insert(unit).second) return;
  CodeUnit::hold(unit);
  ++unit->machine_code_holders;
}

void CodeCache::hold(const StringData& name) {
  if (!name.is_immortal()) names_.try_emplace(&name, &name);
}

void CodeCache::settle_charge() {
  const std::size_t now = memory.used() + record_bytes_ + (stubs.size() * (sizeof(Stub) + bytes_of_node)) +
                          (retired_stubs_.size() * sizeof(void*)) + (class_tests.size() * sizeof(ClassTest)) +
                          ((class_tests.size() + units_.size() + names_.size()) * bytes_of_node);
  vm_.heap.refund(std::exchange(charged_, now));
  vm_.heap.charge(now);
}

// A script's own values come first, so machine code takes a quarter of the limit at most, and none of the last of it.
bool CodeCache::has_room() const {
  const Heap& heap = vm_.heap;
  return memory.has_room() && charged_ < heap.limit() / 4 && heap.room() > heap.limit() / 16;
}

void CodeCache::retire() {
  is_retired_ = true;
  for (const Compiled& each : compiled_) {
    each.function->jit_records = nullptr;
    each.function->compiled_entry = nullptr;
    each.function->heat = 0;
  }
  retired_stubs_.reserve(stubs.size());
  for (const Stub& stub : stubs) retired_stubs_.push_back(stub.pc);
  stubs = {};
  compiled_ = {};
  record_bytes_ = 0;
  settle_charge();
}

// Each is in a call, whose return address lies just below its frame.
bool CodeCache::is_returned_into(const char* activation) const {
  const auto pointer_at = [](const char* address) { return *reinterpret_cast<const char* const*>(address); };
  for (; activation != nullptr; activation = pointer_at(activation + layout::outer_activation)) {
    if (memory.contains(pointer_at(activation - sizeof(void*)))) return true;
  }
  return false;
}

bool CodeCache::cut_last_ways_in() {
  if (vm_.machine_code.pins > 0 || is_returned_into(vm_.machine_code.activations.innermost)) return false;
  for (const Activations::Parked* stack = vm_.machine_code.activations.parked; stack != nullptr;
       stack = stack->next()) {
    if (is_returned_into(stack->innermost())) return false;
  }
  vm_.coroutines.for_each_frame([this](Frame& frame) {
    if (frame.has(Frame::HasCompiledCaller) && (frame.has(Frame::HasExtras) || memory.contains(frame.compiled_return)))
      frame.flags &= ~Frame::HasCompiledCaller;
  });
  for (std::uint32_t id = 1; vm_.registry.generator_class != nullptr && id <= vm_.objects.last(); ++id) {
    Object* object = vm_.objects.at(id);
    if (object == nullptr || &object->klass() != vm_.registry.generator_class) continue;
    Generator& generator = object->state<Generator>();
    if (memory.contains(generator.resume_code)) generator.resume_code = nullptr;
    if (memory.contains(generator.consumer_code)) generator.consumer_code = nullptr;
  }
  return true;
}

}  // namespace minphp
