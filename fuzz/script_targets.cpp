// The targets that run PHP code, each input in an engine of its own.
#include "fuzz/targets.h"

namespace minphp::fuzz {

Options confined() {
  const auto ignore = [](std::string_view /*bytes*/) {};
  return {.memory_limit = 8 << 20, .time_limit = Seconds(0.1), .on_output = ignore, .on_log = ignore};
}

void run_source(std::string_view input) {
  if (input.empty()) return;
  const auto mode = static_cast<unsigned char>(input.back());
  const Source source{std::string(input.substr(0, input.size() - 1))};
  const unsigned way = (mode >> 1) & 7;
  const unsigned seed = mode >> 4;

  Options options = confined();
  options.jit = (mode & 1) != 0 ? Jit::Always : Jit::Off;
  constexpr std::array stresses{"collect,", "refuse,", "end,"};
  if (way < stresses.size()) options.settings.push_back({"minphp.stress", stresses[way] + std::to_string(seed)});
  Engine engine(std::move(options));
  if (way != stresses.size()) {
    engine.run_program(source, {source.name});
  } else if (const Result<Script> script = Script::compile(source)) {
    // As a host with a loop of its own, which drops the engine before the work is done.
    const Job<Value> job = engine.start(*script);
    for (unsigned turn = 0; turn <= seed && engine.poll(); ++turn) {
    }
  }
}

Target load_driver(const std::string& name) {
  const Result<Source> source = Source::read("fuzz/drivers/" + name + ".php");
  if (!source) return {};
  return [script = *Script::compile(*source)](std::string_view input) {
    Options options = confined();
    options.jit = Jit::Off;
    Engine engine(std::move(options));
    *engine.define("check(bool $holds, string $claim): void", [](bool holds, std::string_view claim) {
      if (!holds) report_fault(claim);
    });
    const Result<Function> driver = engine.run<Function>(script);
    const Result<Value> result = driver ? (*driver)(input) : driver.error();
    // A driver catches what its input may rightly cause, so this is a mistake in the driver or in the engine.
    if (!result && result.error().kind == Error::Kind::Exception) report_fault(result.error().to_string());
  };
}

}  // namespace minphp::fuzz
