#include "vm/tools/debugger/stacks.h"

#include <algorithm>
#include <set>

#include "vm/scheduling/fiber.h"
#include "vm/scheduling/stack_reports.h"

namespace minphp::debugging {
namespace {

// Strands have the even ids, and objects the odd ones.
StackId id_of(const Strand& strand) { return strand.is_main() ? main_stack : 2 * strand.id; }
StackId id_of(const Object& object) { return (StackId{2} * object.id) + 1; }

const Coroutine* suspended_fiber(Object& object) {
  const Fiber* const fiber = state_if<Fiber>(object);
  return fiber != nullptr && fiber->coroutine.status == FiberCoroutine::Status::Suspended ? &fiber->coroutine : nullptr;
}

// Adds the generators of a chain of `yield from`, from its end back to `outermost`.
void add_chain(std::vector<Frame*>& frames, const Generator& outermost) {
  const auto before = static_cast<std::ptrdiff_t>(frames.size());
  for (const Generator* link = &outermost; link != nullptr && !link->is_finished(); link = link->delegate) {
    frames.push_back(&link->frame());
    if (link->status == Generator::Status::Running) break;
  }
  std::reverse(frames.begin() + before, frames.end());
}

std::vector<Frame*> frames_from(const Frame* innermost) {
  std::vector<Frame*> frames;
  for (auto* frame = const_cast<Frame*>(innermost); frame != nullptr; frame = frame->caller) {
    if (!frame->has(Frame::IsGenerator)) {
      frames.push_back(frame);
      continue;
    }
    const Generator& generator = Generator::of(*frame);
    if (generator.status != Generator::Status::Running) {
      // It is a task's, and its caller is out of date.
      add_chain(frames, generator.claimant != nullptr ? *generator.claimant : generator);
      break;
    }
    add_chain(frames, *generator.driver);
  }
  return frames;
}

std::vector<Frame*> all_frames_of(Vm& vm, StackId id) {
  if (id == running_stack(vm)) return frames_from(vm.frame);
  if (id == main_stack || id % 2 == 0) {
    Loop* const loop = Loop::existing(vm);
    if (loop == nullptr) return {};
    const Strand* const strand = id == main_stack ? &loop->main_strand() : loop->strands.find(id / 2);
    return frames_from(strand != nullptr ? strand->top_frame() : nullptr);
  }
  Object* const object = id > 0 && id / 2 <= vm.objects.last() ? vm.objects.at(id / 2) : nullptr;
  std::vector<Frame*> frames;
  if (object == nullptr) return frames;
  if (const Coroutine* fiber = suspended_fiber(*object)) return frames_from(fiber->top_frame());
  if (&object->klass() == vm.registry.generator_class) add_chain(frames, object->state<Generator>());
  return frames;
}

std::vector<Generator*> unfinished_generators(Vm& vm) {
  std::vector<Generator*> generators;
  for (std::uint32_t id = 1; vm.registry.generator_class != nullptr && id <= vm.objects.last(); ++id) {
    Object* const object = vm.objects.at(id);
    if (object == nullptr || &object->klass() != vm.registry.generator_class) continue;
    if (!object->state<Generator>().is_finished()) generators.push_back(&object->state<Generator>());
  }
  return generators;
}

// A Catch region leads to tests such as `JumpIfInstance A; JumpIfInstance B; Jump next`, for one clause after another,
// and at last to a Throw. This gives the first test that the exception passes, or else that Throw.
const Instruction* try_clauses(const Function& function, const Region& region, const Object* exception) {
  Instruction* pc = function.words.get() + region.handler;
  while (pc->op == Op::JumpIfInstance || pc->op == Op::Jump) {
    if (pc->op == Op::Jump) {
      pc = jump_from(pc, pc->a);
      continue;
    }
    if (exception != nullptr) {
      Registry& registry = exception->klass().vm->registry;
      const String& name = constant_of(*pc, pc->c).as_string();
      const Class* wanted = registry.find_class(name, ClassLookup::Loaded);
      if (wanted == nullptr) wanted = registry.class_behind_short_name(name);
      if (wanted != nullptr && exception->is_instance_of(*wanted)) break;
    }
    pc += length_of(*pc);
  }
  return pc;
}

bool catches(const Frame& frame, const Object& exception) {
  if (!frame.has_instructions()) return false;
  const auto at = static_cast<std::uint32_t>(frame.pc - frame.function->words.get());
  return std::ranges::any_of(frame.function->code->regions, [&](const Region& region) {
    return region.kind == Region::Kind::Catch && at >= region.start && at < region.end &&
           try_clauses(*frame.function, region, &exception)->op == Op::JumpIfInstance;
  });
}

}  // namespace

std::vector<StackName> all_stacks(Vm& vm) {
  using Kind = StackName::Kind;
  std::vector<StackName> stacks{{main_stack, Kind::Main, "main script"}};
  if (const Loop* loop = Loop::existing(vm)) {
    std::vector<std::int64_t> ids = loop->strands.ids();
    std::ranges::sort(ids);
    for (const std::int64_t id : ids) {
      const Strand& strand = *loop->strands.find(id);
      stacks.push_back({id_of(strand), Kind::Strand, minphp::name_of(strand)});
    }
  }
  for (std::uint32_t id = 1; id <= vm.objects.last(); ++id) {
    Object* const object = vm.objects.at(id);
    if (object != nullptr && suspended_fiber(*object) != nullptr)
      stacks.push_back({id_of(*object), Kind::Fiber, concat("fiber #", id)});
  }
  const std::vector<Generator*> generators = unfinished_generators(vm);
  if (generators.empty()) return stacks;
  std::set<const Frame*> shown;
  for (const StackName& stack : stacks) {
    for (const Frame* frame : all_frames_of(vm, stack.id)) shown.insert(frame);
  }
  for (const Generator* generator : generators) {
    if (generator->delegate != nullptr) shown.insert(&generator->delegate->frame());
  }
  for (const Generator* generator : generators) {
    const Frame& frame = generator->frame();
    if (shown.contains(&frame) || frame.function->is_hidden) continue;
    const Object& object = generator->object();
    stacks.push_back({id_of(object), Kind::Generator, concat("generator #", object.id, " ", name_of(*frame.function))});
  }
  return stacks;
}

StackId running_stack(const Vm& vm) {
  const Loop* const loop = Loop::existing(vm);
  return loop != nullptr ? id_of(loop->current()) : main_stack;
}

bool has_stack(Vm& vm, StackId id) {
  const Loop* const loop = Loop::existing(vm);
  if (id % 2 == 0) return loop != nullptr && loop->strands.find(id / 2) != nullptr;
  return id == main_stack || !all_frames_of(vm, id).empty();
}

std::vector<Frame*> frames_of(Vm& vm, StackId id) {
  std::vector<Frame*> frames = all_frames_of(vm, id);
  std::erase_if(frames, [](const Frame* frame) { return frame->function->is_hidden; });
  return frames;
}

std::string name_of(const Function& function) {
  if (function.code->kind == FunctionCode::Kind::Script) return "{main}";
  if (function.code->kind == FunctionCode::Kind::Initializer) return "{constant expression}";
  return function.is_closure() ? std::string(function.name.view()) : function.qualified_name();
}

bool will_be_caught(Vm& vm, const Object& exception) {
  return std::ranges::any_of(frames_from(vm.frame), [&](const Frame* frame) { return catches(*frame, exception); });
}

bool is_passing_on(const Frame& frame) {
  if (!frame.has_instructions() || frame.pc < frame.function->entry) return false;
  if (frame.pc->op != Op::Throw) return frame.pc->op == Op::EndFinally;
  return std::ranges::any_of(frame.function->code->regions, [&](const Region& region) {
    return region.kind == Region::Kind::Catch && try_clauses(*frame.function, region, nullptr) == frame.pc;
  });
}

FrameHandle::FrameHandle(Vm& vm, Frame& frame)
    : vm_(&vm),
      frame_(&frame),
      code_(frame.function->code),
      generator_(frame.has(Frame::IsGenerator) ? &Generator::of(frame).object() : nullptr) {}

Frame* FrameHandle::get() const {
  if (generator_) return generator_->state<Generator>().is_finished() ? nullptr : frame_;
  bool is_live = frame_ == vm_->frame;
  if (!is_live) vm_->coroutines.for_each_frame([&](const Frame& frame) { is_live = is_live || &frame == frame_; });
  return is_live && frame_->function->code == code_ ? frame_ : nullptr;
}

}  // namespace minphp::debugging
