// Stopping a script, and looking into it. Include minphp/debugger.h.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "minphp/engine.h"

namespace minphp::api {

namespace detail {
class DebugSession;
class Inspection;
}  // namespace detail

// While one is attached, its engine interprets all code, an instruction at a time. It detaches when it is destroyed.
// Either may outlive the other.
//
// Attach and destroy it on the thread that is using the engine, which also runs the handlers. Any thread may call its
// other methods. In a child of fork() it never stops the script.
class Debugger {
 public:
  struct Breakpoint {
    // Counted from 1, and only when the condition holds.
    struct Hits {
      std::uint64_t first = 1;
      std::uint64_t last = UINT64_MAX;
      std::uint64_t every = 1;  // only multiples of this

      auto operator<=>(const Hits&) const = default;
    };

    // Either a line of a file, which need not be loaded yet,
    std::string file{};  // a path, or the name of a Source
    int line = 0;
    // or the start of a function: "name", "Space\name" or "Class::method", with the class that declares it.
    std::string function{};

    std::string condition{};  // a PHP expression
    Hits hits{};
    // With this it does not stop, but gives on_log the message. Each {expression} in it is replaced by its value.
    std::string log{};

    auto operator<=>(const Breakpoint&) const = default;
  };

  struct BreakpointStatus {
    enum class State : std::uint8_t {
      Set,
      Pending,  // its file has not run yet
      NoCode,   // on its line or any later one
    };

    int id = 0;
    State state = State::Set;
    int line = 0;  // the first that has code, from the one that was asked for
    std::uint64_t hits = 0;
  };

  // "Uncaught" means that no catch block on the stack is for its class. Either kind stops where it is thrown.
  enum class Exceptions : std::uint8_t { None, Uncaught, All };

  enum class Step : std::uint8_t {
    In,    // to the next line that runs in this coroutine, or in one that it starts
    Over,  // to the next line of this frame, whatever runs meanwhile; or to its caller if it ends
    Out,   // to the caller, once this frame returns, throws or yields
  };

  // What has a stack. A fiber or a generator has its own only while it is suspended.
  struct Thread {
    enum class Kind : std::uint8_t { Main, Coroutine, Fiber, Generator };

    std::int64_t id = 0;  // the same for as long as it lives
    Kind kind = Kind::Main;
    std::string name{};
  };

  struct Frame {
    int id = 0;
    std::string function{};
    std::string file{};  // empty for a built-in or a host function
    int line = 0;
  };

  // A variable, a property, an element, a result or a whole scope.
  struct Variable {
    std::string name{};
    std::string type{};    // "int", "array" or a class; empty for a scope
    std::string text{};    // one line for people, with a long string cut short
    int id = 0;            // for children() and set(); 0 if it can have none
    std::size_t size = 0;  // of an array
  };

  // A script that has stopped. It goes on when on_stop returns, and the ids of frames and variables end then.
  class Stop {
   public:
    enum class Reason : std::uint8_t { Breakpoint, Step, Pause, Exception };

    Stop(const Stop&) = delete;
    Stop& operator=(const Stop&) = delete;

    [[nodiscard]] std::vector<Thread> threads();
    // A page of a thread's stack, with the innermost frame first.
    Result<std::vector<Frame>> stack(std::int64_t of_thread, std::size_t start = 0, std::size_t count = SIZE_MAX);
    // "Locals" with $this, unless it is global code; "Statics", if its function or class has any; and "Globals".
    Result<std::vector<Variable>> scopes(int of_frame);
    // A page of what is stored in it. No method or hook of the script's runs.
    Result<std::vector<Variable>> children(int variable, std::size_t start = 0, std::size_t count = SIZE_MAX);
    // Assigns the value of a PHP expression to the child of that name. Types and readonly hold; visibility does not.
    Result<Variable> set(int variable, std::string_view name, std::string_view expression);
    // Runs an expression or statements in a frame, or with 0 in the global scope. They get five seconds and cannot
    // wait. Their errors, even fatal ones, do not reach the script.
    Result<Variable> evaluate(int in_frame, std::string_view code);
    // Has the script stop again after a step of the stopped thread, or of another.
    void step(Step step) { static_cast<void>(this->step(step, thread)); }
    Result<void> step(Step step, std::int64_t of_thread);

    Reason reason = Reason::Pause;
    std::int64_t thread = 0;
    Frame frame{};                   // the innermost that has a file
    std::vector<int> breakpoints{};  // those that were hit
    // The exception, or what a breakpoint's condition has failed with. Such a breakpoint stops.
    std::optional<Error> error{};

   private:
    friend class detail::DebugSession;
    explicit Stop(detail::Inspection& inspection) : inspection_(inspection) {}

    detail::Inspection& inspection_;
  };

  // What they throw becomes a PHP exception. Nothing stops in the code that they run.
  struct Handlers {
    // The time that it takes does not count against the script's limits.
    std::function<void(Stop&)> on_stop{};
    std::function<void(std::string_view message)> on_log{};
    // A file has been loaded, and has changed a breakpoint's state or line.
    std::function<void(const BreakpointStatus&)> on_breakpoint{};
  };

  // An error if the engine has a debugger already.
  static Result<Debugger> attach(Engine& engine, Handlers handlers);
  Debugger(Debugger&& other) noexcept = default;
  Debugger& operator=(Debugger&& other) noexcept;
  ~Debugger();

  Result<BreakpointStatus> add(const Breakpoint& breakpoint);
  // These two give an error for an unknown id.
  Result<void> remove(int id);
  Result<BreakpointStatus> status(int id) const;
  // At first, None.
  void stop_on(Exceptions exceptions);
  // Stops at the next instruction of a script, whenever that runs.
  void pause();

 private:
  explicit Debugger(std::shared_ptr<detail::DebugSession> session) : session_(std::move(session)) {}

  std::shared_ptr<detail::DebugSession> session_;  // null after a move
};

}  // namespace minphp::api
