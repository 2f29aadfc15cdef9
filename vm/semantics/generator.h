// Generators
//
// A generator is one allocation: this state, the object's header, and its frame where properties would be. Calling a
// generator function builds an ordinary frame, and the MakeGenerator instruction moves it here. Resuming links that
// frame to the *consumer*, the frame that wants a value, and makes it the innermost. Yielding undoes that. No stack is
// switched, and a foreach in PHP code stays within its dispatch loop.
//
// `yield from` makes a chain of generators. The consumer resumes the outermost, the *driver*, but the one that runs is
// the innermost, the *leaf*. The driver remembers its leaf, so an item costs the same at any depth.
#pragma once

#include <cstdint>

#include "vm/engine/vm.h"
#include "vm/model/operands.h"
#include "vm/semantics/builtin_state.h"
#include "vm/semantics/references.h"

namespace minphp {

struct Generator final : BuiltinState {
  static constexpr std::string_view refuses_new =
      "The \"Generator\" class is reserved for internal use and cannot be manually instantiated";

  enum class Status : std::uint8_t { Unstarted, Suspended, Running, Finished };

  // Moves a call that is about to begin into a new generator, of which the caller gets the count.
  static Object* make(Vm& vm, Frame& call);
  ~Generator() override;
  static void destroy_instance(Counted* dead);

  static Generator& of(Frame& frame) { return (reinterpret_cast<Object*>(&frame) - 1)->state<Generator>(); }
  [[nodiscard]] Object& object() const { return Object::holding(*this); }
  // Meaningless once it has finished, but for `function`.
  [[nodiscard]] Frame& frame() const { return *reinterpret_cast<Frame*>(&object() + 1); }
  [[nodiscard]] bool is_finished() const { return status == Status::Finished; }

  // The methods of the same names. The caller holds the object.
  Value current(Vm& vm);
  Value key(Vm& vm);
  bool valid(Vm& vm);
  void next(Vm& vm);
  void rewind(Vm& vm);
  Value send(Vm& vm, Value sent);
  Value throw_into(Vm& vm, ObjectRef throwable);
  Value get_return(Vm& vm);
  // Starts it, or else acts as send(), without keeping the native stack: if its code gives way, this returns with
  // Coroutines::switch_target set and its frames still in place. The caller must be the built-in that is a coroutine's
  // body, and return at once. Coroutine::finished() then follows the next yield, with the built-in's frame yet to be
  // popped.
  void dispatch_from_here(Vm& vm, Value sent);
  // Runs the finally blocks that it is suspended in, and ends it.
  void finalize(Vm& vm, Object& self);

  // The generator at the end of the chain of `yield from`, which runs when this one is resumed.
  Generator& innermost() { return leaf != nullptr ? *leaf : claim_chain(); }

  void trace(Tracer& tracer) const override;
  [[nodiscard]] Saving saving() const override { return is_finished() ? Saving::Needless : Saving::Impossible; }
  Function** function_in_use() override { return &frame().function; }
  Ref<Iteration> iterate(Vm& vm, Object& self, bool by_reference) override;
  Array properties_for(Vm& vm, Object& self, PropertyPurpose purpose) override;

  // For the interpreter.
  Generator& claim_chain();
  void release_chain();
  // The generator that holds the value and key to show.
  Generator& source();
  bool ensure_started(Vm& vm);
  void resume(Vm& vm);
  // Ends it, and releases its frame but for the closure.
  void close();
  // The part of close() that releases nothing.
  [[gnu::always_inline]] void finish() {
    assert(!is_finished() && "a generator ends once");
    status = Status::Finished;
    object().flags |= Object::SkipsDestructor;
    if (claimant != nullptr && claimant->leaf == this && outer != nullptr) {
      std::exchange(claimant, nullptr)->leaf = std::exchange(outer, nullptr);
    } else if (claimant != nullptr && (claimant != this || leaf != this)) {
      claimant->release_chain();
    }
    delegate = nullptr;
  }
  // For the running leaf of a chain, which delegates to one that is in no other.
  void extend_chain(Generator& inner) {
    delegate = &inner;
    inner.leaf = nullptr;
    inner.claimant = driver;
    inner.outer = this;
    driver->leaf = &inner;
  }
  // The key of a yield that gives none. As in PHP, it wraps round.
  std::int64_t next_integer_key() {
    return last_integer_key = static_cast<std::int64_t>(static_cast<std::uint64_t>(last_integer_key) + 1);
  }
  void begin_walk(SlotTable<Object>& objects) {
    if (walk_id == 0) walk_id = objects.add(nullptr);
  }
  void end_walk(SlotTable<Object>& objects) {
    if (walk_id != 0) objects.remove(std::exchange(walk_id, 0));
  }

  Value value;  // a reference if it yields by reference
  Value current_key;
  Value result;
  std::int64_t last_integer_key = -1;
  // Several generators may delegate to one, so chains can share their ends. The driver that was resumed last has
  // claimed the links: its `leaf` is then set, and each link has it as `claimant` and knows its `outer`. All are
  // borrowed.
  Generator* leaf = nullptr;
  Generator* claimant = nullptr;
  Generator* outer = nullptr;
  Generator* delegate = nullptr;  // owned by a temporary of the frame
  Generator* driver = nullptr;    // while running: the one that was resumed
  // For the JIT, and null otherwise: where a suspended generator goes on, and what takes a running driver's next value.
  const void* resume_code = nullptr;
  const void* consumer_code = nullptr;
  Status status = Status::Unstarted;
  bool is_past_first_yield = false;
  bool is_being_destroyed = false;
  std::uint32_t walk_id = 0;  // as Iteration::take_object_id, for a foreach that drives it directly
};

// `running` is the end of the chain of `driver`. Its `pc` is still at the instruction where it stopped.
[[gnu::always_inline]] inline Frame& enter_generator(Vm& vm, Generator& running, Generator& driver, Frame* consumer) {
  assert(running.status <= Generator::Status::Suspended && "a generator that runs or has finished cannot be resumed");
  Frame& frame = running.frame();
  frame.caller = consumer;
  running.status = Generator::Status::Running;
  running.driver = &driver;
  running.resume_code = driver.consumer_code = nullptr;
  vm.frame = &frame;
  return frame;
}

// Gives the instruction where the frame stopped its result.
[[gnu::always_inline]] inline void receive(Vm& vm, Frame& frame, Value sent) {
  if (!frame.pc->has(Instruction::discards_result)) store(vm, slot_at(&frame, frame.pc->a), std::move(sent));
}

// False, with an Error, if it is running.
bool check_not_running(Vm& vm, const Generator& generator);

// An instruction of OpFamily::GeneratorMethod keeps a count of the generator that it runs, in no slot. This gives that
// generator if `running` was resumed so, and otherwise null.
Object* generator_held_by_call(Frame& running);

// For a trace, the arguments of the consumer's call, which is an instruction of OpFamily::GeneratorMethod.
Array generator_call_arguments(Vm& vm, const Frame& consumer);

}  // namespace minphp
