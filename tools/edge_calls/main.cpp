// Calls every built-in with edge values. docs/testing.md says how to use it.
#include <getopt.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <fstream>

#include "tools/edge_calls/trials.h"
#include "vm/sdk/module.h"

namespace minphp {
#define MINPHP_MODULE(topic) extern const api::Module topic##_entry;
#include "stdlib/optional_modules.def"
#define MINPHP_MODULE(topic) extern const Module topic##_module;
#include "stdlib/standard_modules.def"
}  // namespace minphp

namespace edge_calls {
namespace {

namespace api = minphp::api;

enum Status : std::uint8_t { Passed = 0, Failed = 1, Misused = 2, Skipped = 77 };

constexpr const char* usage = R"(edge_calls [OPTIONS]
  --calls N     calls of each function and method (default 100); 0.1 calls every tenth
  --seed N      chooses the calls (default 1)
  --only REGEX  only these, such as '^array_|^SplHeap::'
  --pure        only calls that PHP can make too; prints each with its result, for compare.php
  --replay FILE runs each line of the file instead
)";

struct Plan {
  double calls = 100;
  std::int64_t seed = 1;
  std::string only;
  bool is_pure = false;
  std::string replayed;
};

std::optional<Plan> read_plan(int argc, char** argv) {
  constexpr std::array<option, 6> options{{{"calls", required_argument, nullptr, 'c'},
                                           {"seed", required_argument, nullptr, 's'},
                                           {"only", required_argument, nullptr, 'o'},
                                           {"pure", no_argument, nullptr, 'p'},
                                           {"replay", required_argument, nullptr, 'r'}}};
  Plan plan;
  for (int letter = 0; (letter = getopt_long(argc, argv, "", options.data(), nullptr)) != -1;) {
    if (letter == '?') return std::nullopt;
    if (letter == 'c') plan.calls = std::atof(optarg);
    if (letter == 's') plan.seed = std::atoll(optarg);
    if (letter == 'o') plan.only = optarg;
    if (letter == 'r') plan.replayed = optarg;
    plan.is_pure |= letter == 'p';
  }
  return optind == argc && plan.calls > 0 ? std::optional(plan) : std::nullopt;
}

// The functions and classes of the topics that only compute.
std::vector<std::string> pure_names() {
  using namespace minphp;
  std::vector<std::string> names;
  for (const Module* topic : {&arrays_module, &ctype_module, &date_module, &filter_module, &hash_module, &json_module,
                              &math_module, &mbstring_module, &pcre_module, &serialize_module, &spl_module,
                              &strings_module, &tokenizer_module, &variables_module}) {
    for (const Builtins* part : topic->parts) {
      for (const Builtin& function : part->functions) names.emplace_back(function.name());
      for (const BuiltinClass& declared : part->classes) names.emplace_back(declared.name);
    }
  }
  return names;
}

api::Options sandbox() {
  const auto ignore = [](const auto& /*event*/) {};
  return {.memory_limit = 16 << 20,
          .time_limit = api::Seconds(0.03),
          .on_output = ignore,
          .on_diagnostic = ignore,
          .on_log = ignore,
          .modules = {
#define MINPHP_MODULE(topic) &minphp::topic##_entry,
#include "stdlib/optional_modules.def"  // NOLINT(readability-duplicate-include)
          }};
}

Status run(const Plan& plan) {
  const std::string folder = MINPHP_EDGE_CALLS_FOLDER;
  Trials trials(sandbox(), *api::Script::compile(*api::Source::read(folder + "/stage.php")), plan.is_pure);
  if (!trials.can_watch()) {
    std::fputs("Skipped: this kernel cannot report system calls through seccomp\n", stderr);
    return Skipped;
  }

  api::Engine writer({.time_limit = api::no_time_limit, .grants = {.read = {folder}}, .modules = sandbox().modules});
  *writer.run_file<void>(folder + "/calls.php");
  const auto write_calls = [&] {
    return *writer.call<api::Generator<std::string>>("write_calls", plan.calls, plan.seed, plan.only,
                                                     plan.is_pure ? std::optional(pure_names()) : std::nullopt);
  };

  std::size_t count = 0;
  std::size_t faults = 0;
  std::vector<std::string> batch;
  const auto add = [&](const std::string& piece) {
    ++count;
    batch.push_back(piece);
    if (batch.size() == 1000) faults += trials.run(std::exchange(batch, {}));
  };
  if (!plan.replayed.empty()) {
    std::ifstream lines(plan.replayed);
    for (std::string line; std::getline(lines, line);) add(line);
  } else {
    for (const std::string& piece : write_calls()) add(piece);
  }
  faults += trials.run(batch);
  std::fprintf(stderr, "%zu calls, %zu faults\n", count, faults);
  return faults == 0 && count > 0 ? Passed : Failed;
}

}  // namespace
}  // namespace edge_calls

int main(int argc, char** argv) {
  using namespace edge_calls;
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  const std::optional<Plan> plan = read_plan(argc, argv);
  if (!plan) std::fputs(usage, stderr);
  try {
    _exit(plan ? run(*plan) : Misused);
  } catch (const api::Exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    _exit(Failed);
  }
}
