// The minphp program: a host that grants everything and sets no time limit, as php does.
#include <minphp/minphp.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "base/platform/own_process.h"
#include "cli/command_line.h"
#include "cli/debug.h"
#include "cli/hints.h"
#include "cli/leak_watch.h"
#include "cli/process.h"
#include "cli/web_server/server.h"

namespace cli {
namespace {

using minphp::Result;
using minphp::Source;

// PHP's exit statuses.
constexpr int cannot_start = 1;
constexpr int script_failed = 255;

void print(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }

int complain(const std::string& message, int status) {
  std::fflush(stdout);
  std::fprintf(stderr, "%s\n", message.c_str());
  return status;
}

Result<Source> source_of(const Command& command) {
  if (command.code) return Source{*command.code, "Command line code", Source::Kind::Code};
  return Source::read(command.file.value_or("-"));
}

minphp::Options options_for(const Command& command) {
  return {.time_limit = minphp::no_time_limit,
          .grants = minphp::Grants::everything(),
          .jit = command.jit,
          .settings = command.settings,
          .modules = command.modules};
}

// With hints for a terminal. `source` must outlive the engine.
minphp::Options options_for(const Command& command, const Source& source) {
  minphp::Options options = options_for(command);
  if (isatty(STDERR_FILENO) != 0) {
    options.after_diagnostic = [&source](const minphp::Diagnostic& diagnostic) {
      const std::string hint = hint_for(diagnostic, source);
      std::fwrite(hint.data(), 1, hint.size(), stderr);
    };
  }
  return options;
}

int run(const Command& command) {
  const Source source = *source_of(command);
  std::vector<std::string> arguments{command.file.value_or("Standard input code")};
  arguments.insert(arguments.end(), command.arguments.begin(), command.arguments.end());
  const LeakWatch leak_watch(command.settings);
  minphp::Engine engine(options_for(command, source));
  const OutputRescue rescue(engine);
  const int status = engine.run_program(source, arguments);
  if (leak_watch.is_on()) return status;
  // The script has ended and its streams are closed. The system frees the memory sooner than the engine would.
  std::exit(status);
}

int lint_one(const Command& command) {
  Result<Source> source = source_of(command);
  if (!source) return complain(source.error().message, cannot_start);
  if (command.file) source->name = *command.file;
  const bool is_sound = minphp::Engine(options_for(command, *source)).check(*source);
  print((is_sound ? "No syntax errors detected in " : "Errors parsing ") + source->name + "\n");
  return is_sound ? 0 : script_failed;
}

int lint(Command command) {
  int status = lint_one(command);
  command.code.reset();
  for (const std::string& file : command.arguments) {
    command.file = file;
    status = std::max(status, lint_one(command));
  }
  return status;
}

int dump(const Command& command) {
  const Source source = *source_of(command);
  for (const minphp::Stage stage : command.stages) {
    const Result<std::string> text = minphp::dump(source, stage);
    if (!text) return complain(text.error().to_string(), script_failed);
    print(*text);
  }
  return 0;
}

int serve([[maybe_unused]] const Command& command) {
#ifdef MINPHP_HAS_WEB_SERVER
  return complain(web_server::serve({command.server_address.value_or(""), command.document_root.value_or(""),
                                     command.file.value_or(""), options_for(command)}),
                  cannot_start);
#else
  return complain("-S needs the module http, which this build lacks.", cannot_start);
#endif
}

int perform(const Command& command) {
  if (command.hides_arguments) minphp::platform::set_process_title("minphp");
  switch (command.action) {
    case Command::Action::Run:
      return run(command);
    case Command::Action::Serve:
      return serve(command);
    case Command::Action::Debug:
      debug(command, options_for(command));
    case Command::Action::Lint:
      return lint(command);
    case Command::Action::Dump:
      return dump(command);
    case Command::Action::Help:
      print(usage());
      break;
    case Command::Action::Version:
      print("minphp " + std::string(minphp::version()) + " (PHP 8.5)\n");
  }
  return 0;
}

}  // namespace
}  // namespace cli

int main(int argc, char** argv) {
  cli::reserve_standard_descriptors();
  // A reader that has gone ends the script in order, with its shutdown functions.
  std::signal(SIGPIPE, SIG_IGN);
  try {
    return cli::perform(*cli::parse_command_line({argv + 1, argv + argc}));
  } catch (const minphp::Exception& exception) {
    return cli::complain(exception.error().message, cli::cannot_start);
  }
}
