// What lies behind a Debugger::Stop: the frames and containers that the host has been given numbers for.
//
// An array is a value, so a container holds a copy of it, and also knows where that came from. Setting an element
// follows the way back to a variable or a property, and writes there.
#pragma once

#include <deque>

#include "embed/debugger/session.h"

namespace minphp::api::detail {

// One short line, for which no PHP code runs.
std::string summary_of(const php::Value& value);

class Inspection {
 public:
  using Variable = Debugger::Variable;

  explicit Inspection(DebugSession& owner) : session(owner), vm(owner.vm) {}
  Inspection(const Inspection&) = delete;
  Inspection& operator=(const Inspection&) = delete;
  ~Inspection();

  Debugger::Frame innermost_frame();
  std::vector<Debugger::Frame> describe(std::span<Frame* const> frames, std::size_t start, std::size_t count);
  Result<std::vector<Variable>> scopes(int frame);
  Result<std::vector<Variable>> children(int id, std::size_t start, std::size_t count);
  Result<Variable> set(int id, std::string_view name, std::string_view expression);
  Result<Variable> evaluate(int frame, std::string_view code);

  DebugSession& session;
  Vm& vm;

 private:
  struct Container {
    enum class Kind : std::uint8_t { Locals, Statics, Globals, Value };

    Kind kind;
    int frame;           // in which expressions are evaluated; 0 for the global scope
    php::Value value{};  // an array or an object
    int parent = 0;      // of an array, unless it is a result
    php::Value key{};    // there
  };
  // A place that can be assigned to.
  struct Cell {
    php::Value* slot = nullptr;
    const Property* property = nullptr;
  };

  [[nodiscard]] const debugging::FrameHandle* handle_of(int frame) const;
  Result<Frame*> live_frame(int frame) const;
  int add(Container container);
  Variable describe(std::string name, const php::Value& given, Container origin);
  // These three fail by throwing in the engine.
  Array contents_of(const Container& container);
  Cell cell_in(const Container& container, const php::Value& key);
  Cell stored_cell(const Container& container, const String& name);
  [[nodiscard]] static std::string name_in(const Container& container, php::Key key);

  // For a built-in's frame, that of the script's code which has called it. A frame's id is its position plus 1.
  std::vector<std::optional<debugging::FrameHandle>> frames_;
  std::deque<Container> containers_;
};

}  // namespace minphp::api::detail
