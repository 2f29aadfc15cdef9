// The targets that run PHP code.
#include <minphp/minphp.h>

#include <array>
#include <memory>

#include "fuzz/targets.h"

namespace minphp::fuzz {
namespace {

// However a script has ended, its host may go on to use what it left.
constexpr std::string_view aftermath_source = R"(<?php
  foreach (array_keys($GLOBALS) as $name) {
    try {
      $left = $GLOBALS[$name] ?? null;
      unset($GLOBALS[$name]);
      if ($left instanceof Generator) $left->send(1);
      if ($left instanceof Fiber) $left->resume();
      if ($left instanceof Scheduler) $left->run();
      var_dump($left);
    } catch (Throwable) {
    }
  }
  gc_collect_cycles();)";

// No grants, no output and small limits.
Options confined(Jit jit) {
  const auto ignore = [](std::string_view /*bytes*/) {};
  return {.memory_limit = 8 << 20, .time_limit = Seconds(0.1), .on_output = ignore, .on_log = ignore, .jit = jit};
}

// Linking built-ins takes longer than most inputs do, so an engine serves until one of them meets a limit.
class Driver {
 public:
  explicit Driver(Script script) : script_(std::move(script)) {}

  void run(std::string_view input) {
    if (!function_) start_engine();
    const Result<Value> result = function_ ? (*function_)(input) : function_.error();
    if (result) return;
    // A driver catches what its input may rightly cause, so this is a mistake in the driver or in the engine.
    check(result.error().kind != Error::Kind::Exception, "the driver expects " + result.error().to_string());
    function_ = result.error();
  }

 private:
  void start_engine() {
    engine_ = Engine(confined(Jit::Off));
    *engine_.define("check(bool $holds, string $claim): void", check);
    function_ = engine_.run<Function>(script_);
  }

  Script script_;
  Engine engine_;
  Result<Function> function_ = Error();
};

}  // namespace

void run_source(std::string_view input) {
  if (input.empty()) return;
  const auto mode = static_cast<unsigned char>(input.back());
  const Source source{std::string(input.substr(0, input.size() - 1))};
  const unsigned way = (mode >> 1) & 7;
  const unsigned seed = mode >> 4;

  Options options = confined((mode & 1) != 0 ? Jit::Always : Jit::Off);
  constexpr std::array stresses{"collect,", "refuse,", "end,"};
  if (way < stresses.size()) options.settings.push_back({"minphp.stress", stresses[way] + std::to_string(seed)});
  Engine engine(std::move(options));
  if (way > stresses.size() + 1) {
    engine.run_program(source, {source.name});
    return;
  }
  const Result<Script> script = Script::compile(source);
  if (!script) return;
  if (way == stresses.size()) {
    // As a host with a loop of its own, which drops the engine before the work is done.
    const Job<Value> job = engine.start(*script);
    for (unsigned turn = 0; turn <= seed && engine.poll(); ++turn) {
    }
  } else {
    static const Script aftermath = *Script::compile({std::string(aftermath_source)});
    static_cast<void>(engine.run(*script));
    static_cast<void>(engine.run(aftermath));
  }
}

Target load_driver(const std::string& name) {
  const Result<Source> source = Source::read("fuzz/drivers/" + name + ".php");
  if (!source) return {};
  return [driver = std::make_shared<Driver>(*Script::compile(*source))](std::string_view input) { driver->run(input); };
}

}  // namespace minphp::fuzz
