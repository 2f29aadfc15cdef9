#include "cli/errands.h"

#include <array>
#include <utility>

#include "base/text.h"

namespace cli {
namespace {

// It serves --rf, --rc and --re, which it finds in $argv[2].
constexpr std::string_view reflect = R"php(
  try {
    echo match (true) {
      $argv[2] === '--rc' => new ReflectionClass($argv[1]),
      $argv[2] === '--re' => new ReflectionExtension($argv[1]),
      str_contains($argv[1], '::') => ReflectionMethod::createFromMethodName($argv[1]),
      default => new ReflectionFunction($argv[1]),
    }, "\n";
  } catch (ReflectionException $problem) {
    echo 'Exception: ', $problem->getMessage(), "\n";
    exit(1);
  })php";

// It serves -s and -w in the same way.
constexpr std::string_view show_source = R"php(
  $file = $argv[1] === '' ? 'php://stdin' : $argv[1];
  if ($argv[1] !== '' && !is_readable($file)) {
    fwrite(STDERR, "Could not open input file: $file\n");
    exit(1);
  }
  echo $argv[2] === '-s' ? highlight_file($file, true) : php_strip_whitespace($file);)php";

constexpr std::array<std::pair<std::string_view, std::string_view>, 10> errands{{
    {"-i", "phpinfo();"},
    {"-m", R"php(
      $names = get_loaded_extensions();
      usort($names, 'strcasecmp');
      echo "[PHP Modules]\n", implode("\n", $names), "\n\n[Zend Modules]\n\n";)php"},
    {"-s", show_source},
    {"-w", show_source},
    {"--ini", R"php(
      echo 'Configuration File (php.ini) Path: "', PHP_CONFIG_FILE_PATH, "\"\n";
      $quoted = fn(string|false $path): string => $path === false ? '(none)' : "\"$path\"";
      echo 'Loaded Configuration File:         ', $quoted(php_ini_loaded_file()), "\n";
      echo 'Scan for additional .ini files in: ', $quoted(get_cfg_var('minphp.scanned_ini_folders')), "\n";
      echo 'Additional .ini files parsed:      ', php_ini_scanned_files() ?: '(none)', "\n";)php"},
    {"--ini=diff", R"php(
      echo "Non-default INI settings:\n";
      $defaults = json_decode(shell_exec(escapeshellarg(PHP_BINARY) . " -n -r 'echo json_encode(ini_get_all(null, false));'"), true);
      $quoted = fn(?string $value): string => $value === null ? '(none)' : "\"$value\"";
      foreach (ini_get_all(null, false) as $name => $value) {
        $default = $defaults[$name] ?? null;
        if ($value !== $default) echo "$name: ", $quoted($default), ' -> ', $quoted($value), "\n";
      })php"},
    {"--rf", reflect},
    {"--rc", reflect},
    {"--re", reflect},
    {"--ri", R"php(
      ob_start();
      phpinfo(INFO_MODULES);
      $name = preg_quote($argv[1], '/');
      if (!preg_match("/\n$name\n\n$name support => enabled\n(\nDirective .*\n(.+\n)*+)?/i", ob_get_clean(), $found)) {
        echo "Extension '$argv[1]' not present.\n";
        exit(1);
      }
      echo $found[0];)php"},
}};

std::string as_literal(std::string_view text) {
  std::string literal = "'";
  for (const char byte : text) {
    if (byte == '\'' || byte == '\\') literal += '\\';
    literal += byte;
  }
  return literal + "'";
}

std::string evaluation(const std::optional<std::string>& code) {
  return code ? minphp::concat("eval(", as_literal(*code), ");") : "";
}

}  // namespace

std::optional<std::string_view> code_of_errand(std::string_view option) {
  for (const auto& [name, code] : errands) {
    if (name == option) return code;
  }
  return std::nullopt;
}

std::string LineFilter::as_code() const {
  constexpr std::string_view each_line =
      R"php(foreach ((static function (): Generator {)php"
      R"php( for ($number = 1; ($line = fgets(STDIN)) !== false; ++$number) yield $number => rtrim($line, "\r\n");)php"
      R"php( })() as $argi => $argn))php";
  const std::string body = file ? minphp::concat("require ", as_literal(*file), ";") : evaluation(code);
  return minphp::concat(evaluation(begin), each_line, "{", body, "}", evaluation(end));
}

}  // namespace cli
