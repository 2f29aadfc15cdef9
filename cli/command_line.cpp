#include "cli/command_line.h"

#include <strings.h>
#include <unistd.h>

#include <algorithm>

#include "cli/extensions.h"

namespace cli {
namespace {

using minphp::Result;

minphp::Error misuse(const std::string& message) { return {"", message + "\nTry 'minphp --help'."}; }

bool is_one_of(const std::string& word, std::initializer_list<const char*> choices) {
  return std::any_of(choices.begin(), choices.end(), [&](const char* it) { return strcasecmp(word.c_str(), it) == 0; });
}

// As php.ini reads it: in quotes, as a switch, or as error levels such as E_ALL & ~E_NOTICE.
std::string ini_value(const std::string& text) {
  if (text.size() >= 2 && (text[0] == '"' || text[0] == '\'') && text.back() == text[0]) {
    return text.substr(1, text.size() - 2);
  }
  if (is_one_of(text, {"on", "yes", "true"})) return "1";
  if (is_one_of(text, {"off", "no", "false", "none", "null"})) return "";
  if (text.find("E_") == std::string::npos ||
      text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789 &|^~()") != std::string::npos) {
    return text;
  }
  minphp::Engine calculator({.on_output = [](std::string_view /*bytes*/) {}});
  return calculator.eval<std::string>("return (string) (" + text + ");").value_or(text);
}

// PHP passes over a name or a value that it cannot use.
minphp::Setting parse_setting(const std::string& text) {
  const std::size_t equals = text.find('=');
  const std::string value = equals == std::string::npos ? "1" : ini_value(text.substr(equals + 1));
  return {text.substr(0, equals), value, true};
}

class Parser {
 public:
  explicit Parser(std::span<char* const> words) : words_(words) {}

  Result<Command> parse() {
    // The first word that is no option ends them, so that the script gets its own.
    while (!words_.empty() && words_[0][0] == '-' && words_[0][1] != '\0' && !is_at_separator()) {
      if (Result<void> read = read_option(take()); !read) return read.error();
    }
    if (is_at_separator()) {
      take();
    } else if (!command_.code && !command_.file && !words_.empty()) {
      command_.file = take();
    }
    if (command_.code && command_.file) return misuse("Give either -r CODE or a file, not both.");
    const bool has_script = command_.code || command_.file;
    if (!has_script && command_.action == Command::Action::Run && isatty(STDIN_FILENO) != 0) command_.code = shell_code;
    command_.arguments.assign(words_.begin(), words_.end());
    return command_;
  }

 private:
  [[nodiscard]] bool is_at_separator() const { return !words_.empty() && std::string_view(words_[0]) == "--"; }
  std::string take() {
    const char* word = words_[0];
    words_ = words_.subspan(1);
    return word;
  }

  Result<void> read_option(const std::string& word) {
    const bool is_long = word[1] == '-';
    const std::string name = word.substr(0, is_long ? word.find('=') : 2);
    const bool has_value = name.size() < word.size();
    for (const std::string_view valued : {"-r", "-f", "-d", "--rf", "--dump", "--jit", "--profile"}) {
      if (name != valued) continue;
      if (!has_value && words_.empty()) return misuse("The option " + name + " needs a value.");
      return read_valued(name, has_value ? word.substr(name.size() + (is_long ? 1 : 0)) : take());
    }
    if (word == "-l") {
      command_.action = Command::Action::Lint;
    } else if (word == "-a") {
      command_.code = shell_code;
    } else if (word == "-h" || word == "--help") {
      command_.action = Command::Action::Help;
    } else if (word == "-v" || word == "--version") {
      command_.action = Command::Action::Version;
    } else if (word == "--debug") {
      command_.action = Command::Action::Debug;
    } else if (word == "--detect-races") {
      command_.settings.push_back(parse_setting("minphp.detect_races=1"));
    } else if (word != "-n") {
      return misuse("Unknown option " + word + ".");
    }
    return {};
  }

  Result<void> read_valued(const std::string& name, const std::string& value) {
    if (name == "--dump") return read_stages(value);
    if (name == "-r") {
      command_.code = value;
    } else if (name == "-f") {
      command_.file = value;
    } else if (name == "-d") {
      const minphp::Setting setting = parse_setting(value);
      if (setting.name == "extension") return add_extension(setting.value, command_.modules);
      command_.settings.push_back(setting);
    } else if (name == "--profile") {
      command_.settings.push_back({"minphp.profile", value});
    } else if (name == "--rf") {
      command_.action = Command::Action::Describe;
      command_.function = value;
    } else if (value == "off" || value == "auto" || value == "always") {
      command_.jit = value == "off" ? minphp::Jit::Off : value == "auto" ? minphp::Jit::Auto : minphp::Jit::Always;
    } else {
      return misuse("--jit takes off, auto or always, not \"" + value + "\".");
    }
    return {};
  }

  Result<void> read_stages(const std::string& list) {
    using minphp::Stage;
    // Machine code exists only once the script runs.
    if (list == "ir" || list == "asm") {
      command_.settings.push_back(parse_setting(list == "ir" ? "minphp.jit_dump=ir" : "minphp.jit_dump=1"));
      return {};
    }
    command_.action = Command::Action::Dump;
    for (std::size_t start = 0; start <= list.size();) {
      const std::string stage = list.substr(start, list.find(',', start) - start);
      if (stage != "tokens" && stage != "ast" && stage != "bytecode") {
        return misuse("--dump takes tokens, ast or bytecode, or ir or asm alone, not \"" + stage + "\".");
      }
      command_.stages.push_back(stage == "tokens" ? Stage::Tokens : stage == "ast" ? Stage::Ast : Stage::Bytecode);
      start += stage.size() + 1;
    }
    return {};
  }

  std::span<char* const> words_;
  Command command_;
};

}  // namespace

Result<Command> parse_command_line(std::span<char* const> words) { return Parser(words).parse(); }

std::string_view usage() {
  return R"(Usage: minphp [OPTIONS] FILE [ARGS]
       minphp [OPTIONS] -r CODE [--] [ARGS]
       minphp [OPTIONS] [-- ARGS]       read the script from standard input or, on a terminal, open a shell

  -a              open the interactive shell
  -r CODE         run CODE, which starts without <?php
  -f FILE         run FILE
  -l              check each FILE for errors, without running it
  -d KEY[=VALUE]  change a setting, such as memory_limit=1G; extension=PATH loads a module
  -n              does nothing: minphp reads no php.ini
  --jit=MODE      off, auto (the default) or always
  --debug         let an editor debug the script, by the Debug Adapter Protocol on standard input and output
  --detect-races  report a coroutine that reads a global or a static which another has changed meanwhile
  --profile=FILE  write where the CPU time goes to FILE, as folded stacks for flame-graph viewers
  --dump=STAGES   print tokens, ast or bytecode, without running the script
  --dump=ir       run the script, and print the JIT's IR after each pass to standard error
  --dump=asm      run the script, and print the JIT's machine code to standard error
  --rf NAME       print the signature of a function or of a Class::method
  -h, --help      print this text
  -v, --version   print the version
)";
}

}  // namespace cli
