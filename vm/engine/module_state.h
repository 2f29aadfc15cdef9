// State that a part of the library keeps in an engine or in a coroutine, made on first use.
#pragma once

#include <cstdint>
#include <memory>
#include <type_traits>
#include <vector>

namespace minphp {

class Vm;

// The steps that end a script, in order. Destructors run between Functions and Output.
enum class ShutdownPhase : std::uint8_t { Coroutines, Functions, Output, Resources };

// How a call from the host has ended. After the last two, the script's finally blocks have not run.
enum class EntryEnd : std::uint8_t {
  Returned,  // or thrown
  Exited,
  Stopped,  // by a limit or another fatal error
};

// Constructed from a Vm& or from nothing. Its destructor runs when the engine is destroyed, and must run no PHP code.
class ModuleState {
 public:
  ModuleState() = default;
  ModuleState(const ModuleState&) = delete;
  ModuleState& operator=(const ModuleState&) = delete;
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
};

class ModuleStates {
 public:
  template <typename State>
  [[nodiscard]] State* find() const {
    for (const Entry& entry : entries_) {
      if (entry.type == &type_marker<State>) return static_cast<State*>(entry.state.get());
    }
    return nullptr;
  }

  template <typename State>
  State& get(Vm& vm) {
    if (State* state = find<State>()) return *state;
    State* made = nullptr;
    if constexpr (std::is_constructible_v<State, Vm&>) {
      made = new State(vm);
    } else {
      made = new State();
    }
    add(&type_marker<State>, made);
    return *made;
  }

  // In order of first use.
  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] ModuleState& operator[](std::size_t index) const { return *entries_[index].state; }
  // Newest first.
  void clear();

 private:
  struct Entry {
    const void* type;
    std::unique_ptr<ModuleState> state;
  };
  template <typename State>
  static constexpr char type_marker = 0;

  void add(const void* type, ModuleState* owned);

  std::vector<Entry> entries_;
};

}  // namespace minphp
