#include "vm/jit/runtime/settling.h"

#include <cstring>

#include "vm/interpreter/generator_calls.h"
#include "vm/jit/cache/layout.h"
#include "vm/model/operands.h"
#include "vm/semantics/frames.h"

namespace minphp::jit {
namespace {

// Its slots are undefined.
char* make_block(Vm& vm, const Blueprint& blueprint, std::uint32_t id, std::uint32_t count) {
  char* const header =
      static_cast<char*>(std::memset(vm.heap.allocate(blueprint.bytes), 0, blueprint.bytes)) + blueprint.state_bytes;
  for (const auto& [offset, bits, is_own_address] : blueprint.words) {
    const std::uint64_t word = bits + (is_own_address ? reinterpret_cast<std::uintptr_t>(header) : 0);
    std::memcpy(header + offset, &word, sizeof word);
  }
  reinterpret_cast<Counted*>(header)->count = count;
  if (blueprint.holders != nullptr) ++*blueprint.holders;
  if (!blueprint.has_id) return header;
  reinterpret_cast<Object*>(header)->id = id;
  MemoryLayout::give_id_to(vm.objects, id, header);
  return header;
}

}  // namespace

void Settlement::settle() {
  vm_.machine_code.unsettled = nullptr;
  rest_ = std::make_unique<Rest>();
  const Region& region = *exit_.region;
  std::array<char*, Step::most_things + 1> things;
  things[0] = nullptr;
  const auto read = [&](Step::Operand operand) -> std::uint64_t {
    if (operand >= Step::first_constant) return region.constants[operand - Step::first_constant];
    if (operand >= Step::first_thing) return reinterpret_cast<std::uintptr_t>(things[operand - Step::first_thing]);
    if (operand >= Step::first_spill) return native_.spills[operand - Step::first_spill];
    return operand >= Step::first_float ? native_.floats[operand - Step::first_float] : native_.registers[operand];
  };
  for (const Step& step : std::span(region.steps).subspan(exit_.first_step, exit_.step_count)) {
    const std::uint64_t x = read(step.x);
    const RawValue value{static_cast<Tag>(read(step.y)), static_cast<std::int64_t>(x)};
    char*& thing = things[step.thing];
    switch (step.kind) {
      case Step::Kind::PushFrame:
        if (!vm_.stack.has_room(step.offset)) vm_.stack.make_room(vm_.heap, step.offset);
        thing = std::exchange(vm_.stack.top, vm_.stack.top + step.offset);
        break;
      case Step::Kind::MakeBlock:
        thing = make_block(vm_, *reinterpret_cast<const Blueprint*>(x), value.tag, step.offset);
        break;
      case Step::Kind::Locate:
        thing = reinterpret_cast<char*>(x + step.offset);
        break;
      case Step::Kind::Store:
        std::memcpy(thing + step.offset, &x, step.width);
        break;
      case Step::Kind::StoreValue:
        reinterpret_cast<Value*>(thing + step.offset)->set_raw(value.tag, value.payload);
        break;
      case Step::Kind::Retain:
        if ((value.tag & tag::counted) != 0) ++reinterpret_cast<Counted*>(x)->count;
        break;
      case Step::Kind::Drop:
        if ((value.tag & tag::counted) != 0) rest_->dropped.push_back(value);
        break;
      case Step::Kind::DropId:
        rest_->dropped.push_back(value);
        break;
      case Step::Kind::GiveBackId:
        vm_.objects.remove(static_cast<std::uint32_t>(x));
        break;
      case Step::Kind::Result:
        rest_->result = value;
        break;
    }
  }
  rest_->frame = reinterpret_cast<Frame*>(things[exit_.frame]);
  // A frame that is ending is on no stack while its variables are released.
  vm_.frame = exit_.sequel >= Exit::Sequel::Return ? rest_->frame->caller : rest_->frame;
  if (exit_.sequel == Exit::Sequel::EndGenerator) ++Generator::of(*rest_->frame).object().count;
}

Onward Settlement::finish() {
  if (!rest_) settle();
  Jit& jit = *vm_.machine_code.jit;
  Frame& frame = *rest_->frame;
  const Exit::Sequel sequel = exit_.sequel;
  Instruction* const next = exit_.next;
  if (sequel == Exit::Sequel::Give) note_result(*exit_.profile, frame, *frame.pc);
  for (const RawValue& each : rest_->dropped) {
    each.tag == tag::integer ? vm_.objects.remove(static_cast<std::uint32_t>(each.payload))
                             : release(reinterpret_cast<Counted*>(each.payload));
  }
  switch (sequel) {
    case Exit::Sequel::Give:
      if (Value result = Value::adopt(rest_->result); !vm_.failed())
        store(vm_, slot_at(&frame, frame.pc->a), std::move(result));
      break;
    case Exit::Sequel::Return:
    case Exit::Sequel::ReturnEmptied: {
      const std::uint32_t flags = frame.flags;
      vm_.frame = &frame;
      pop_call(vm_, frame, frame.slots() + frame.slot_count(),
               sequel == Exit::Sequel::Return ? flags : flags & ~Frame::HasClosure);
      return jit.deliver(flags, rest_->result);
    }
    case Exit::Sequel::EndGenerator: {
      Generator& generator = Generator::of(frame);
      Generator& driver = *generator.driver;
      const ObjectRef held = ObjectRef::adopt(&generator.object());
      release_frame(frame, frame.slots() + frame.slot_count(), frame.flags & ~Frame::HasClosure);
      return {.pc = go_on_after_generator(vm_, frame, driver)};
    }
    default:
      break;
  }
  return {.pc = next};
}

}  // namespace minphp::jit
