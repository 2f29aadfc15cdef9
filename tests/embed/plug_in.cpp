// A plug-in with an engine in it, for plug_in_test.cpp. It is built on each of the libraries.
#include <minphp/minphp.h>

#include <string>

// What the script returns, a line break, and what the engine logs, which ends with the JIT's counters.
extern "C" void run_in_plug_in(const char* code, std::string& report) {
  minphp::Options options;
  options.time_limit = minphp::no_time_limit;
  options.settings.push_back({"minphp.jit_counters", "1"});
  options.on_log = [&](std::string_view bytes) { report += bytes; };
  minphp::Engine engine(options);
  report += *engine.eval<std::string>(code) + "\n";
}
