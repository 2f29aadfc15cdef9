#include "cli/debug.h"

#include <fcntl.h>
#include <minphp/debugger.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <filesystem>

#include "base/platform/descriptors.h"

namespace cli {
namespace {

using minphp::DebugAdapter;
using minphp::Result;
using minphp::Source;

int checked(int result) {
  if (result >= 0) return result;
  throw minphp::Exception({"", std::string("Cannot start the debugger: ") + std::strerror(errno)});
}

// A copy that child processes do not inherit.
int set_aside(int descriptor) { return checked(fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)); }

void replace(int standard, int descriptor) {
  checked(dup2(descriptor, standard));
  close(descriptor);
}

// Makes the descriptor lead into a pipe, and gives the other end.
int capture(int standard) {
  std::array<int, 2> ends{};
  checked(minphp::platform::open_pipe(ends) ? 0 : -1);
  replace(standard, ends[1]);
  return ends[0];
}

// The script to run. What the editor's launch leaves out comes from the command line.
struct Program {
  Result<void> take(const Command& command, const DebugAdapter::Launch& given) {
    std::error_code unreadable;
    if (!given.folder.empty() && !std::filesystem::is_directory(given.folder, unreadable))
      return minphp::Error("", "There is no folder " + given.folder);
    launch = given;
    if (launch.program.empty() && launch.arguments.empty()) launch.arguments = command.arguments;
    if (launch.program.empty() && command.code) {
      source = Source{*command.code, "Command line code", Source::Kind::Code};
      launch.program = "Standard input code";
      return {};
    }
    const std::string path = launch.program.empty() ? command.file.value_or("")
                                                    : (std::filesystem::path(launch.folder) / launch.program).string();
    if (path.empty() || path == "-") return minphp::Error("", R"(Name the script as "program", or after --debug)");
    if (launch.program.empty()) launch.program = path;
    Result<Source> read = Source::read(path);
    if (!read) return read.error();
    source = *std::move(read);
    return {};
  }

  int run(minphp::Engine& engine) {
    if (!launch.folder.empty()) *engine.call<void>("chdir", launch.folder);
    for (const auto& [name, value] : launch.environment) *engine.call<void>("putenv", name + "=" + value);
    launch.arguments.insert(launch.arguments.begin(), launch.program);
    return engine.run_program(*source, launch.arguments);
  }

  DebugAdapter::Launch launch;
  std::optional<Source> source;
};

}  // namespace

void debug(const Command& command, minphp::Options options) {
  minphp::Engine engine(std::move(options));
  Program program;
  // The protocol moves to other descriptors, so that neither the script nor its child processes can disturb it.
  const int errors = set_aside(STDERR_FILENO);
  const auto end_process = [errors](std::string_view problem) {
    if (!problem.empty()) dprintf(errors, "%s\n", std::string(problem).c_str());
    std::_Exit(problem.empty() ? 0 : 1);
  };
  const DebugAdapter::Options connection{
      .input = set_aside(STDIN_FILENO),
      .output = set_aside(STDOUT_FILENO),
      .on_launch = [&](const DebugAdapter::Launch& launch) { return program.take(command, launch); },
      .on_terminate = end_process,
      .program_output = capture(STDOUT_FILENO),
      .program_errors = capture(STDERR_FILENO)};
  replace(STDIN_FILENO, checked(open("/dev/null", O_RDONLY | O_CLOEXEC)));

  Result<DebugAdapter> adapter = DebugAdapter::serve(engine, connection);
  if (!adapter) end_process(adapter.error().message);
  if (!adapter->wait_until_ready()) std::_Exit(0);
  const pid_t process = getpid();
  int status = 1;
  try {
    if (!program.source) *program.take(command, {});  // The editor has attached.
    status = program.run(engine);
  } catch (const minphp::Exception& exception) {
    std::fprintf(stderr, "%s\n", exception.error().message.c_str());
  }
  adapter->finish(status);
  // A child of fork() has only its status to tell.
  std::_Exit(getpid() == process ? 0 : status);
}

}  // namespace cli
