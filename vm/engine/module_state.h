// Module state
//
// A part of the library keeps what it must remember, such as its compiled patterns, in a class of its own that derives
// from ModuleState. vm.state<T>() gives the engine's T, and vm.local_state<T>() the running coroutine's. Each is made
// on first use, so a module costs an engine nothing until then.
//
// Each kind of state has a slot, which is the same in every engine of the process: to find a state is to read that
// number and index a table. No list of the kinds exists, since a module may be built apart and loaded late. Instead a
// kind takes the next free number when any engine first makes one. Coroutines are many and use few kinds, so theirs are
// numbered apart, which keeps their tables short.
#pragma once

#include <atomic>
#include <cassert>
#include <cstdint>
#include <memory>
#include <string_view>
#include <type_traits>
#include <utility>

namespace minphp {

class FreedCode;
class Vm;

// The steps that end a script, in order. Destructors run between Functions and Output.
enum class ShutdownPhase : std::uint8_t { Coroutines, Functions, Output, Resources };

// How a call from the host has ended. After the last two, the script's finally blocks have not run.
enum class EntryEnd : std::uint8_t {
  Returned,  // or thrown
  Exited,
  Stopped,  // by a limit or another fatal error
};

// What going back to a checkpoint does with a state.
enum class Rewinding : std::uint8_t {
  Saved,    // one that was there at the checkpoint gets go_back(), and a newer one is destroyed
  Scratch,  // it is destroyed, and so it is by taking a checkpoint
  Lasting,  // it stays, and gets go_back() whether or not it was there
};

// Constructed from a Vm& or from nothing. Its destructor runs when the engine is destroyed or goes back to a
// checkpoint, and must run no PHP code. Most states derive from one of the three classes that follow this one.
class ModuleState {
 public:
  ModuleState() = default;
  virtual ~ModuleState() = default;

  // May run PHP code. A failure that it leaves pending is reported, and the phase goes on with the next state.
  virtual void shut_down(Vm& /*vm*/, ShutdownPhase /*phase*/) {}
  // At a safe point or the end of a host's call, after Housekeeping::ask().
  virtual void keep_house(Vm& /*vm*/) {}
  // Memory is about to be refused. This may happen in the middle of any built-in, and must run no PHP code.
  virtual void drop_caches(Vm& /*vm*/) {}
  // The host's outermost call is over, and something has set Housekeeping::has_leftovers. Give back what an idle engine
  // should not hold, and undo what a call that was cut short has left open. It may run PHP code only after an exit.
  virtual void entry_ended(Vm& /*vm*/, EntryEnd /*end*/) {}
  // The engine finds itself in a child of fork(). No PHP code may run here.
  virtual void forked() {}
  // These classes and functions are about to be freed. Only those that a script has declared after a checkpoint, and
  // anonymous classes, ever are.
  virtual void forget(const FreedCode& /*freed*/) {}
  // Functions and constants are about to change, or to go. It gives a reason why they must not, or nothing.
  virtual std::string_view prepare_for_reload() { return {}; }

  [[nodiscard]] virtual Rewinding rewinding() const { return Rewinding::Saved; }
  // Why no checkpoint can be taken now, or nothing.
  [[nodiscard]] virtual std::string_view obstacle() const { return "a module has state that it cannot save"; }
  // At a checkpoint, and in going back to it. No PHP code may run in these two.
  virtual void save(Vm& /*vm*/) {}
  virtual void go_back(Vm& /*vm*/) {}
  // As shut_down(), but only for what has been done since the checkpoint. A state that is to be destroyed gets that.
  virtual void end_call(Vm& /*vm*/, ShutdownPhase /*phase*/) {}

 protected:
  ModuleState(const ModuleState&) = default;
  ModuleState& operator=(const ModuleState&) = default;
};

// For a cache that no script can tell from an empty one, and for what the host has set up.
class LastingState : public ModuleState {
 public:
  [[nodiscard]] Rewinding rewinding() const override { return Rewinding::Lasting; }
  [[nodiscard]] std::string_view obstacle() const override { return {}; }
};

// For what is of no use between the host's calls, and for a cache of names or of a script's values.
class ScratchState : public ModuleState {
 public:
  [[nodiscard]] Rewinding rewinding() const override { return Rewinding::Scratch; }
  [[nodiscard]] std::string_view obstacle() const override { return {}; }
};

// For data that a script changes, and that assignment copies.
template <typename Self>
class PlainState : public ModuleState {
 public:
  [[nodiscard]] std::string_view obstacle() const override { return {}; }
  void save(Vm& /*vm*/) override {
    saved_ = nullptr;
    saved_ = std::make_shared<const Self>(static_cast<const Self&>(*this));
  }
  void go_back(Vm& /*vm*/) override {
    const std::shared_ptr<const Self> saved = saved_;
    static_cast<Self&>(*this) = *saved;
    saved_ = saved;
  }

 private:
  friend Self;
  PlainState() = default;

  std::shared_ptr<const Self> saved_;
};

enum class StateOwner : std::uint8_t { Engine, Coroutine };

// A kind's slot. It is written once, and until then is 0, a slot that is always empty. The dynamic linker makes one
// variable of the copies in different shared objects; cmake/list_exports sees to that.
template <StateOwner owner, typename State>
inline constinit std::atomic<std::uint32_t> state_slot{0};

// The states of one engine or one coroutine.
class ModuleStates {
 public:
  ModuleStates() = default;
  ModuleStates(ModuleStates&& other) noexcept { swap(other); }
  ModuleStates& operator=(ModuleStates&& other) noexcept {
    ModuleStates(std::move(other)).swap(*this);
    return *this;
  }
  ~ModuleStates() {
    if (table_ != nullptr) clear();
  }

  // In order of first use.
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] ModuleState& operator[](std::size_t index) const {
    assert(index < size_);
    return *table_[slot_count_ + index];
  }
  // Newest first.
  void clear();
  // Destroys one, and moves up those after it.
  void remove(std::size_t index);

 protected:
  [[nodiscard]] ModuleState* in_slot(std::uint32_t slot) const { return slot < slot_count_ ? table_[slot] : nullptr; }
  // Takes over the state, and gives its kind a slot if it has none.
  void add(StateOwner owner, std::atomic<std::uint32_t>& slot_of_kind, ModuleState* state);

 private:
  void swap(ModuleStates& other) {
    std::swap(table_, other.table_);
    std::swap(slot_count_, other.slot_count_);
    std::swap(size_, other.size_);
  }
  void grow_for(std::uint32_t slot);

  // Two halves of slot_count_ each: the states by slot, and then the same states in order of first use.
  ModuleState** table_ = nullptr;
  std::uint32_t slot_count_ = 0;
  std::uint32_t size_ = 0;
};

template <StateOwner owner>
class StatesOf : public ModuleStates {
 public:
  template <typename State>
  [[nodiscard]] State* find() const {
    return static_cast<State*>(in_slot(state_slot<owner, State>.load(std::memory_order_relaxed)));
  }

  template <typename State>
  State& get(Vm& vm) {
    State* state = find<State>();
    return state != nullptr ? *state : make<State>(vm);
  }

 private:
  template <typename State>
  [[gnu::noinline]] State& make(Vm& vm) {
    State* made = nullptr;
    if constexpr (std::is_constructible_v<State, Vm&>) {
      made = new State(vm);
    } else {
      made = new State();
    }
    add(owner, state_slot<owner, State>, made);
    return *made;
  }
};

using EngineStates = StatesOf<StateOwner::Engine>;
using CoroutineStates = StatesOf<StateOwner::Coroutine>;

}  // namespace minphp
