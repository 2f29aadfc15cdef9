#include "cli/command_line.h"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "cli/configuration.h"
#include "cli/errands.h"

namespace cli {
namespace {

using minphp::Result;

minphp::Error misuse(const std::string& message) { return {"", message + "\nTry 'minphp --help'."}; }

struct Option {
  std::string_view name;
  std::string_view long_name;
  bool has_value = false;
};

constexpr std::array<Option, 35> options{{{"-a", "--interactive"},
                                          {"-B", "--process-begin", true},
                                          {"-C", "--no-chdir"},
                                          {"-c", "--php-ini", true},
                                          {"-d", "--define", true},
                                          {"-E", "--process-end", true},
                                          {"-F", "--process-file", true},
                                          {"-f", "--file", true},
                                          {"-h", "--help"},
                                          {"-h", "--usage"},
                                          {"-H", "--hide-args"},
                                          {"-i", "--info"},
                                          {"-l", "--syntax-check"},
                                          {"-m", "--modules"},
                                          {"-n", "--no-php-ini"},
                                          {"-q", "--no-header"},
                                          {"-R", "--process-code", true},
                                          {"-r", "--run", true},
                                          {"-S", "--server", true},
                                          {"-s", "--syntax-highlight"},
                                          {"-s", "--syntax-highlighting"},
                                          {"-t", "--docroot", true},
                                          {"-v", "--version"},
                                          {"-w", "--strip"},
                                          {"--rf", "--rfunction", true},
                                          {"--rc", "--rclass", true},
                                          {"--re", "--rextension", true},
                                          {"--ri", "--rextinfo", true},
                                          {"--ini"},
                                          {"--ini=diff"},
                                          {"--debug"},
                                          {"--detect-races"},
                                          {"--dump", "", true},
                                          {"--jit", "", true},
                                          {"--profile", "", true}}};

const Option* find_option(std::string_view name) {
  const auto found =
      std::ranges::find_if(options, [name](const Option& each) { return each.name == name || each.long_name == name; });
  return found != options.end() ? &*found : nullptr;
}

class Parser {
 public:
  explicit Parser(std::span<char* const> words) : words_(words) {}

  Result<Command> parse() {
    // The first word that is no option ends them, so that the script gets its own.
    while (!words_.empty() && words_[0][0] == '-' && words_[0][1] != '\0' && !is_at_separator()) {
      const std::string word = take();
      if (Result<void> read = word[1] == '-' ? read_long_option(word) : read_letters(word); !read) return read.error();
    }
    ini_.is_for_web = command_.server_address && command_.action == Command::Action::Run;
    if (ini_.is_for_web) command_.action = Command::Action::Serve;
    if (Result<void> chosen = choose_script(); !chosen) return chosen.error();
    Result<Configuration> configuration = read_configuration(ini_);
    if (!configuration) return configuration.error();
    command_.settings.insert(command_.settings.begin(), configuration->settings.begin(), configuration->settings.end());
    command_.modules = configuration->modules;
    return command_;
  }

 private:
  [[nodiscard]] bool is_at_separator() const { return !words_.empty() && std::string_view(words_[0]) == "--"; }
  std::string take() {
    const char* word = words_[0];
    words_ = words_.subspan(1);
    return word;
  }

  Result<void> choose_script() {
    if (filter_.code && filter_.file) return misuse("Give either -R CODE or -F FILE, not both.");
    if (filter_.is_given() && command_.code) return misuse("Give either -r CODE or -B, -R, -F and -E, not both.");
    if (filter_.is_given()) command_.code = filter_.as_code();
    const bool is_named = command_.code || command_.file;
    if (is_at_separator()) {
      take();
    } else if (!is_named && !words_.empty()) {
      command_.file = take();
    }
    if (command_.code && command_.file) return misuse("Give either -r CODE or a file, not both.");
    command_.arguments.assign(words_.begin(), words_.end());
    if (!errand_.empty()) {
      command_.code = code_of_errand(errand_);
      command_.arguments = {subject_.value_or(command_.file.value_or("")), errand_};
      command_.file.reset();
    }
    const bool has_script = command_.code || command_.file;
    if (!has_script && command_.action == Command::Action::Run && isatty(STDIN_FILENO) != 0) command_.code = shell_code;
    return {};
  }

  Result<void> read_long_option(const std::string& word) {
    if (const Option* option = find_option(word)) return read_option(*option, std::nullopt);
    const std::size_t equals = word.find('=');
    const Option* option = find_option(word.substr(0, equals));
    if (option == nullptr || !option->has_value) return misuse("Unknown option " + word + ".");
    return read_option(*option, word.substr(equals + 1));
  }

  // Several may share a dash, and the last may have its value attached.
  Result<void> read_letters(const std::string& word) {
    for (std::size_t at = 1; at < word.size(); ++at) {
      const Option* option = find_option(std::string{'-', word[at]});
      if (option == nullptr) return misuse("Unknown option " + word + ".");
      if (option->has_value && at + 1 < word.size())
        return read_option(*option, word.substr(at + (word[at + 1] == '=' ? 2 : 1)));
      if (Result<void> read = read_option(*option, std::nullopt); !read) return read;
    }
    return {};
  }

  Result<void> read_option(const Option& option, std::optional<std::string> value) {
    const std::string name(option.name);
    if (option.has_value && !value) {
      if (words_.empty()) return misuse("The option " + name + " needs a value.");
      value = take();
    }
    if (code_of_errand(name)) {
      errand_ = name;
      subject_ = value;
    } else if (value) {
      return read_valued(name, *value);
    } else {
      read_switch(name);
    }
    return {};
  }

  // -C and -q ask for what is so anyway.
  void read_switch(const std::string& name) {
    if (name == "-l") {
      command_.action = Command::Action::Lint;
    } else if (name == "-a") {
      command_.code = shell_code;
    } else if (name == "-h") {
      command_.action = Command::Action::Help;
    } else if (name == "-v") {
      command_.action = Command::Action::Version;
    } else if (name == "-n") {
      ini_.reads_default_files = false;
    } else if (name == "-H") {
      command_.hides_arguments = true;
    } else if (name == "--debug") {
      command_.action = Command::Action::Debug;
    } else if (name == "--detect-races") {
      ini_.definitions.emplace_back("minphp.detect_races=1");
    }
  }

  // Where the option's value goes, if it is only to be kept.
  std::optional<std::string>* place_for(std::string_view name) {
    const std::array<std::pair<std::string_view, std::optional<std::string>*>, 9> places{
        {{"-r", &command_.code},
         {"-f", &command_.file},
         {"-c", &ini_.place},
         {"-S", &command_.server_address},
         {"-t", &command_.document_root},
         {"-B", &filter_.begin},
         {"-R", &filter_.code},
         {"-F", &filter_.file},
         {"-E", &filter_.end}}};
    for (const auto& [option, place] : places) {
      if (option == name) return place;
    }
    return nullptr;
  }

  Result<void> read_valued(const std::string& name, const std::string& value) {
    if (name == "--dump") return read_stages(value);
    if (std::optional<std::string>* place = place_for(name)) {
      *place = value;
    } else if (name == "-d") {
      ini_.definitions.push_back(value);
    } else if (name == "--profile") {
      command_.settings.push_back({"minphp.profile", value});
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
      ini_.definitions.emplace_back(list == "ir" ? "minphp.jit_dump=ir" : "minphp.jit_dump=1");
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
  IniSources ini_;
  LineFilter filter_;
  std::string errand_;                  // the option
  std::optional<std::string> subject_;  // its value
};

}  // namespace

Result<Command> parse_command_line(std::span<char* const> words) { return Parser(words).parse(); }

std::string_view usage() {
  return R"(Usage: minphp [OPTIONS] FILE [ARGS]
       minphp [OPTIONS] -r CODE [--] [ARGS]
       minphp [OPTIONS] [-B CODE] [-R CODE | -F FILE] [-E CODE] [--] [ARGS]
       minphp [OPTIONS] -S HOST:PORT [-t ROOT] [ROUTER]
       minphp [OPTIONS] [-- ARGS]       read the script from standard input or, on a terminal, open a shell

  -a              open the interactive shell
  -r CODE         run CODE, which starts without <?php
  -f FILE         run FILE
  -R CODE         run CODE for each line of standard input, which is in $argn, with its number in $argi
  -F FILE         the same with a file
  -B, -E CODE     run CODE before the first line, or after the last
  -S HOST:PORT    serve web pages from the working folder, or from the ROOT that -t names
  -l              check each FILE for errors, without running it
  -d KEY[=VALUE]  change a setting, such as memory_limit=1G; extension=PATH loads a module
  -c PATH         read this php.ini, or the one in this folder
  -n              read no other php.ini, and scan no folder
  --ini           print which files are read; --ini=diff prints the settings that differ from the defaults
  -m              print the extensions
  -i              print phpinfo()
  -s, -w          print FILE as coloured HTML, or without comments and white space
  -H              hide the arguments from ps
  --jit=MODE      off, auto (the default) or always
  --debug         let an editor debug the script, by the Debug Adapter Protocol on standard input and output
  --detect-races  report a coroutine that reads a global or a static which another has changed meanwhile
  --profile=FILE  write where the CPU time goes to FILE, as folded stacks for flame-graph viewers
  --dump=STAGES   print tokens, ast or bytecode, without running the script
  --dump=ir       run the script, and print the JIT's IR after each pass to standard error
  --dump=asm      run the script, and print the JIT's machine code to standard error
  --rf NAME       describe a function or a Class::method; --rc a class, --re an extension, --ri its settings
  -h, --help      print this text
  -v, --version   print the version
)";
}

}  // namespace cli
