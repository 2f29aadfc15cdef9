// What each request of the Debug Adapter Protocol does, and how the Debugger's data looks in it.
#include <charconv>
#include <climits>

#include "base/text.h"
#include "embed/debugger/server.h"

namespace minphp::api::detail {
namespace {

using Breakpoint = Debugger::Breakpoint;
using Reason = Debugger::Stop::Reason;

// For a client that does not ask in pages.
constexpr std::size_t most_variables = 10'000;

[[noreturn]] void fail(std::string reason) { throw Exception(Error("", std::move(reason))); }

// Null if it is missing. Nothing here copies a client's JSON, which could be nested too deeply for that.
const Json& field(const Json& object, const char* name, bool (Json::*has_type)() const, const char* type) {
  static const Json missing;
  if (!object.is_object() && !object.is_null()) fail(concat("\"", name, "\" must be in an object"));
  const auto found = object.find(name);
  if (found == object.end() || found->is_null()) return missing;
  if (!((*found).*has_type)()) fail(concat("\"", name, "\" must be ", type));
  return *found;
}

const Json& list(const Json& object, const char* name) { return field(object, name, &Json::is_array, "an array"); }
const Json& record(const Json& object, const char* name) { return field(object, name, &Json::is_object, "an object"); }

bool flag(const Json& object, const char* name, bool otherwise = false) {
  const Json& value = field(object, name, &Json::is_boolean, "true or false");
  return value.is_null() ? otherwise : value.get<bool>();
}

std::string text(const Json& object, const char* name, std::optional<std::string> otherwise = std::nullopt) {
  const Json& value = field(object, name, &Json::is_string, "a string");
  if (value.is_null() && !otherwise) fail(concat("\"", name, "\" is missing"));
  return value.is_null() ? *otherwise : value.get<std::string>();
}

int number(const Json& object, const char* name, std::optional<int> otherwise = std::nullopt) {
  const Json& value = field(object, name, &Json::is_number_unsigned, "an integer from 0 up");
  if (value.is_null() && !otherwise) fail(concat("\"", name, "\" is missing"));
  if (!value.is_null() && value.get<std::uint64_t>() >= INT_MAX) fail(concat("\"", name, "\" is too large"));
  return value.is_null() ? *otherwise : value.get<int>();
}

std::string item_of(const Json& item, const char* name) {
  if (!item.is_string()) fail(concat("\"", name, "\" must have only strings"));
  return item.get<std::string>();
}

// A count of 0 means all.
std::size_t count(const Json& object, const char* name) {
  const int given = number(object, name, 0);
  return given > 0 ? static_cast<std::size_t>(given) : SIZE_MAX;
}

// "5", "== 5", ">= 5", "< 5", "% 5" and so on.
std::optional<Breakpoint::Hits> hits_from(std::string condition) {
  std::erase(condition, ' ');
  if (condition.empty()) return Breakpoint::Hits();
  const std::string_view sign = std::string_view(condition).substr(0, condition.find_first_of("0123456789"));
  std::uint32_t given = 0;
  const char* const last = condition.data() + condition.size();
  const auto [end, problem] = std::from_chars(condition.data() + sign.size(), last, given);
  const std::uint64_t n = given;
  if (problem != std::errc() || end != last) return std::nullopt;
  if (sign == ">" || sign == ">=") return Breakpoint::Hits{.first = sign == ">" ? n + 1 : n};
  if (n == 0) return std::nullopt;
  if (sign == "<" || sign == "<=") return Breakpoint::Hits{.last = sign == "<" ? n - 1 : n};
  if (sign == "%") return Breakpoint::Hits{.every = n};
  if (sign.empty() || sign == "=" || sign == "==") return Breakpoint::Hits{.first = n, .last = n};
  return std::nullopt;
}

Json unverified(std::string_view reason) { return {{"verified", false}, {"reason", "failed"}, {"message", reason}}; }

Json source_of(const std::string& file) {
  if (!file.starts_with('/') || file.ends_with("eval()'d code"))
    return {{"name", file}, {"presentationHint", "deemphasize"}};
  return {{"name", file.substr(file.rfind('/') + 1)}, {"path", file}};
}

}  // namespace

Json DebugServer::initialize(const Json& arguments) {
  if (text(arguments, "pathFormat", "path") != "path") fail(R"(Only the "pathFormat" "path" is supported)");
  line_shift_ = flag(arguments, "linesStartAt1", true) ? 0 : 1;
  first_column_ = flag(arguments, "columnsStartAt1", true) ? 1 : 0;
  Json capabilities{{"exceptionBreakpointFilters",
                     {{{"filter", "all"}, {"label", "All exceptions"}},
                      {{"filter", "uncaught"}, {"label", "Uncaught exceptions"}, {"default", true}}}},
                    {"supportTerminateDebuggee", static_cast<bool>(options_.on_terminate)}};
  for (const char* feature :
       {"ConfigurationDoneRequest", "FunctionBreakpoints", "ConditionalBreakpoints", "HitConditionalBreakpoints",
        "LogPoints", "EvaluateForHovers", "SetVariable", "ExceptionInfoRequest"})
    capabilities[concat("supports", feature)] = true;
  return capabilities;
}

void DebugServer::begin(const Json& arguments) {
  awaits_entry_ = flag(arguments, "stopOnEntry");
  is_debugging_ = !flag(arguments, "noDebug");
  if (awaits_entry_) debugger_->pause();
  has_begun_ = true;
}

Json DebugServer::launch(const Json& arguments) {
  if (has_begun_) fail("The session has begun already");
  if (!options_.on_launch) fail(R"(This program cannot launch a script: use the request "attach")");
  DebugAdapter::Launch given{.program = text(arguments, "program", ""), .folder = text(arguments, "cwd", "")};
  for (const Json& argument : list(arguments, "args")) given.arguments.push_back(item_of(argument, "args"));
  for (const auto& entry : record(arguments, "env").items())
    given.environment[entry.key()] = item_of(entry.value(), "env");
  *options_.on_launch(given);
  begin(arguments);
  return {};
}

Json DebugServer::attach(const Json& arguments) {
  if (has_begun_) fail("The session has begun already");
  begin(arguments);
  terminates_ = false;
  return {};
}

Json DebugServer::end_configuration(const Json& /*arguments*/) {
  is_configured_ = true;
  return {};
}

Json DebugServer::disconnect(const Json& arguments) {
  terminates_ = flag(arguments, "terminateDebuggee", terminates_);
  is_leaving_ = true;
  return {};
}

Json DebugServer::describe(const Debugger::BreakpointStatus& status) const {
  using State = Debugger::BreakpointStatus::State;
  Json described{{"verified", true}};
  if (status.state == State::NoCode) described = unverified("There is no code on this line or after it");
  if (status.state == State::Pending)
    described = {{"verified", false}, {"reason", "pending"}, {"message", "The file has not been loaded yet"}};
  described["id"] = status.id;
  if (status.line > 0) described["line"] = status.line - line_shift_;
  return described;
}

// A breakpoint that is given again keeps its id and its count of hits.
Json DebugServer::replace_breakpoints(const std::string& file, const Json& arguments) {
  std::vector<std::optional<Breakpoint>> wanted;
  for (const Json& given : list(arguments, "breakpoints")) {
    const std::optional<Breakpoint::Hits> hits = hits_from(text(given, "hitCondition", ""));
    wanted.emplace_back(Breakpoint{.file = file,
                                   .line = file.empty() ? 0 : number(given, "line") + line_shift_,
                                   .function = file.empty() ? text(given, "name") : "",
                                   .condition = text(given, "condition", ""),
                                   .hits = hits.value_or(Breakpoint::Hits()),
                                   .log = text(given, "logMessage", "")});
    if (!hits) wanted.back().reset();
  }
  Placed& placed = placed_[file];
  Placed old = std::exchange(placed, {});
  Json answers = Json::array();
  for (const std::optional<Breakpoint>& breakpoint : wanted) {
    if (!breakpoint) {
      answers.push_back(unverified("A hit count is a number, which may follow one of ==, >, >=, <, <= and %"));
      continue;
    }
    auto kept = old.extract(*breakpoint);
    const Result<Debugger::BreakpointStatus> status =
        kept ? debugger_->status(kept.mapped()) : debugger_->add(*breakpoint);
    if (status) placed.emplace(*breakpoint, status->id);
    answers.push_back(status ? describe(*status) : unverified(status.error().message));
  }
  for (const auto& [breakpoint, id] : old) *debugger_->remove(id);
  return {{"breakpoints", std::move(answers)}};
}

Json DebugServer::set_line_breakpoints(const Json& arguments) {
  const Json& source = record(arguments, "source");
  const std::string file = text(source, "path", text(source, "name", ""));
  if (file.empty()) fail(R"("source" needs a "path" or a "name")");
  return replace_breakpoints(file, arguments);
}

Json DebugServer::set_function_breakpoints(const Json& arguments) { return replace_breakpoints("", arguments); }

Json DebugServer::set_exception_breakpoints(const Json& arguments) {
  using Exceptions = Debugger::Exceptions;
  Exceptions wanted = Exceptions::None;
  for (const Json& filter : list(arguments, "filters")) {
    const std::string name = item_of(filter, "filters");
    if (name != "all" && name != "uncaught") fail(concat("There is no filter \"", name, "\""));
    wanted = std::max(wanted, name == "all" ? Exceptions::All : Exceptions::Uncaught);
  }
  debugger_->stop_on(wanted);
  return {};
}

Json DebugServer::describe(const Debugger::Stop& stop) {
  const bool is_entry = std::exchange(awaits_entry_, false);
  const char* const reason = stop.reason == Reason::Breakpoint  ? "breakpoint"
                             : stop.reason == Reason::Step      ? "step"
                             : stop.reason == Reason::Exception ? "exception"
                             : is_entry                         ? "entry"
                                                                : "pause";
  Json described{{"reason", reason}, {"threadId", stop.thread}, {"allThreadsStopped", true}};
  if (!stop.breakpoints.empty()) described["hitBreakpointIds"] = stop.breakpoints;
  if (stop.reason == Reason::Exception) described["text"] = concat(stop.error->class_name, ": ", stop.error->message);
  return described;
}

Json DebugServer::pause(const Json& /*arguments*/) {
  if (stop_ == nullptr) debugger_->pause();
  return {};
}

Json DebugServer::resume(const Json& /*arguments*/) {
  stop_ = nullptr;
  return {{"allThreadsContinued", true}};
}

template <Debugger::Step kind>
Json DebugServer::step(const Json& arguments) {
  *stop_->step(kind, number(arguments, "threadId"));
  stop_ = nullptr;
  return {};
}

Json DebugServer::threads(const Json& /*arguments*/) {
  Json all = Json::array();
  for (const Debugger::Thread& thread :
       stop_ != nullptr ? stop_->threads() : std::vector{Debugger::Thread{.id = 1, .name = "main script"}})
    all.push_back({{"id", thread.id}, {"name", thread.name}});
  return {{"threads", std::move(all)}};
}

Json DebugServer::stack_trace(const Json& arguments) {
  Json frames = Json::array();
  for (const Debugger::Frame& frame :
       *stop_->stack(number(arguments, "threadId"), number(arguments, "startFrame", 0), count(arguments, "levels"))) {
    Json described{{"id", frame.id}, {"name", frame.function}, {"line", 0}, {"column", 0}};
    if (frame.file.empty()) {
      described["presentationHint"] = "subtle";
    } else {
      described.update(
          {{"source", source_of(frame.file)}, {"line", frame.line - line_shift_}, {"column", first_column_}});
    }
    frames.push_back(std::move(described));
  }
  return {{"stackFrames", std::move(frames)}};
}

Json DebugServer::scopes(const Json& arguments) {
  Json all = Json::array();
  for (const Debugger::Variable& scope : *stop_->scopes(number(arguments, "frameId")))
    all.push_back({{"name", scope.name}, {"variablesReference", scope.id}, {"expensive", false}});
  return {{"scopes", std::move(all)}};
}

Json DebugServer::describe(const Debugger::Variable& variable, const char* text_field) {
  Json described{{text_field, variable.text}, {"type", variable.type}, {"variablesReference", variable.id}};
  if (variable.size > 0) {
    described["indexedVariables"] = variable.size;
    arrays_.insert(variable.id);
  }
  return described;
}

Json DebugServer::variables(const Json& arguments) {
  const int id = number(arguments, "variablesReference");
  Json all = Json::array();
  // An array's elements all count as indexed, whatever their keys, so that a client asks for them in pages.
  if (text(arguments, "filter", "") == (arrays_.contains(id) ? "named" : "indexed")) return {{"variables", all}};
  const std::size_t most = std::min(count(arguments, "count"), most_variables + 1);
  for (const Debugger::Variable& variable : *stop_->children(id, number(arguments, "start", 0), most)) {
    all.push_back(describe(variable, "value"));
    all.back()["name"] = variable.name;
  }
  if (all.size() > most_variables)
    all.back() = {{"name", "..."}, {"value", concat("only ", most_variables, " are shown")}, {"variablesReference", 0}};
  return {{"variables", std::move(all)}};
}

Json DebugServer::set_variable(const Json& arguments) {
  const int id = number(arguments, "variablesReference");
  return describe(*stop_->set(id, text(arguments, "name"), text(arguments, "value")), "value");
}

Json DebugServer::evaluate(const Json& arguments) {
  return describe(*stop_->evaluate(number(arguments, "frameId", 0), text(arguments, "expression")), "result");
}

Json DebugServer::exception_info(const Json& /*arguments*/) {
  if (stop_->reason != Reason::Exception) fail("The script has not stopped for an exception");
  const Error& error = *stop_->error;
  return {{"exceptionId", error.class_name},
          {"description", error.message},
          {"breakMode", "always"},
          {"details", {{"typeName", error.class_name}, {"message", error.message}, {"stackTrace", error.trace}}}};
}

const DebugServer::Command* DebugServer::find_command(std::string_view name) {
  using Step = Debugger::Step;
  static constexpr Command commands[] = {
      {"initialize", Needs::Nothing, &DebugServer::initialize},
      {"launch", Needs::Nothing, &DebugServer::launch},
      {"attach", Needs::Nothing, &DebugServer::attach},
      {"configurationDone", Needs::Nothing, &DebugServer::end_configuration},
      {"disconnect", Needs::Nothing, &DebugServer::disconnect},
      {"setBreakpoints", Needs::Nothing, &DebugServer::set_line_breakpoints},
      {"setFunctionBreakpoints", Needs::Nothing, &DebugServer::set_function_breakpoints},
      {"setExceptionBreakpoints", Needs::Nothing, &DebugServer::set_exception_breakpoints},
      {"pause", Needs::Nothing, &DebugServer::pause},
      {"threads", Needs::StopIfAny, &DebugServer::threads},
      {"continue", Needs::Stop, &DebugServer::resume},
      {"next", Needs::Stop, &DebugServer::step<Step::Over>},
      {"stepIn", Needs::Stop, &DebugServer::step<Step::In>},
      {"stepOut", Needs::Stop, &DebugServer::step<Step::Out>},
      {"stackTrace", Needs::Stop, &DebugServer::stack_trace},
      {"scopes", Needs::Stop, &DebugServer::scopes},
      {"variables", Needs::Stop, &DebugServer::variables},
      {"setVariable", Needs::Stop, &DebugServer::set_variable},
      {"evaluate", Needs::Stop, &DebugServer::evaluate},
      {"exceptionInfo", Needs::Stop, &DebugServer::exception_info},
  };
  const Command* const found = std::ranges::find(commands, name, &Command::name);
  return found != std::end(commands) ? found : nullptr;
}

}  // namespace minphp::api::detail
