#include "cli/configuration.h"

#include <dirent.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

#include "base/text.h"
#include "cli/extensions.h"
#include "stdlib/support/ini_parser.h"
#include "stdlib/support/installation.h"

namespace cli {
namespace {

using minphp::concat;
using minphp::Result;
using minphp::Setting;

// A php.ini gives these for web pages. On the command line only -d does.
constexpr std::array<std::string_view, 5> web_settings{"html_errors", "implicit_flush", "output_buffering",
                                                       "max_execution_time", "max_input_time"};
// These say what becomes of a complaint about another setting, or bound another, so they are applied first.
constexpr std::array<std::string_view, 7> first_settings{"error_reporting", "display_errors", "display_startup_errors",
                                                         "html_errors",     "log_errors",     "error_log",
                                                         "max_memory_limit"};

bool is_among(std::string_view name, const auto& names) { return std::ranges::find(names, name) != names.end(); }

bool is_file(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && !S_ISDIR(status.st_mode);
}

std::vector<std::string> folders_in(std::string_view list, std::string_view for_empty) {
  std::vector<std::string> folders;
  for (std::size_t start = 0; start <= list.size() && !list.empty();) {
    const std::string_view folder = list.substr(start, list.find(':', start) - start);
    folders.emplace_back(folder.empty() ? for_empty : folder);
    start += folder.size() + 1;
  }
  return folders;
}

std::optional<std::string> find_main_file(const IniSources& sources) {
  const char* const from_environment = std::getenv("PHPRC");
  if (!sources.place && !sources.reads_default_files) return std::nullopt;
  const std::string place = sources.place.value_or(from_environment != nullptr ? from_environment : "");
  if (!place.empty() && is_file(place)) return place;
  std::vector<std::string> folders = folders_in(place, ".");
  if (!sources.place) folders.emplace_back(minphp::ini_folder);
  for (const char* name : {sources.is_for_web ? "/php-cli-server.ini" : "/php-cli.ini", "/php.ini"}) {
    for (const std::string& folder : folders) {
      if (is_file(folder + name)) return folder + name;
    }
  }
  return std::nullopt;
}

std::vector<std::string> ini_files_in(const std::string& folder) {
  std::vector<std::string> paths;
  DIR* const listing = opendir(folder.c_str());
  if (listing == nullptr) return paths;
  while (const dirent* entry = readdir(listing)) {
    const std::string path = concat(folder, folder.ends_with('/') ? "" : "/", &entry->d_name[0]);
    if (path.ends_with(".ini") && is_file(path)) paths.push_back(path);
  }
  closedir(listing);
  std::ranges::sort(paths);
  return paths;
}

// A value that starts with a sign is taken as if it stood in quotes.
std::string as_ini_line(const std::string& definition) {
  const std::size_t equals = definition.find('=');
  if (equals == std::string::npos) return definition + "=1\n";
  const char first = definition[equals + 1];
  if (minphp::is_alnum(first) || first == '"' || first == '\'' || first == '\0') return definition + "\n";
  return concat(definition.substr(0, equals + 1), "\"", definition.substr(equals + 1), "\"\n");
}

class Collector final : public minphp::IniReader {
 public:
  Result<Configuration> collect(const IniSources& sources) {
    if (const std::optional<std::string> path = find_main_file(sources))
      set(minphp::loaded_ini_entry, read_file(*path));
    if (sources.reads_default_files) scan_folders();
    if (!sources.is_for_web)
      std::erase_if(settings_, [](const Setting& each) { return is_among(each.name, web_settings); });
    const std::size_t extensions_from_files = extensions_.size();
    for (const std::string& definition : sources.definitions) read(as_ini_line(definition), "Unknown");

    Configuration configuration;
    for (std::size_t index = 0; index < extensions_.size(); ++index) {
      // A php.ini may have been written for PHP, whose extensions minphp either has or cannot load.
      if (index < extensions_from_files) {
        try_extension(extensions_[index], configuration.modules);
      } else if (Result<void> added = add_extension(extensions_[index], configuration.modules); !added) {
        return added.error();
      }
    }
    std::ranges::stable_partition(settings_, [](const Setting& each) { return is_among(each.name, first_settings); });
    configuration.settings = std::move(settings_);
    return configuration;
  }

  // Such a section is for PHP's CGI programs, and lasts until the end of its file.
  void section(std::string_view name) override {
    is_skipping_ =
        is_skipping_ || minphp::lowercase(name).starts_with("path=") || minphp::lowercase(name).starts_with("host=");
  }

  void entry(std::string_view key, std::optional<std::string_view> offset, const minphp::IniValue& value) override {
    if (is_skipping_ || minphp::equals_ignoring_case(key, "zend_extension")) return;
    if (offset) {
      settings_.push_back({concat(key, "[", *offset, "]"), value.text, true});
    } else if (minphp::equals_ignoring_case(key, "extension")) {
      extensions_.push_back(value.text);
    } else {
      set(key, value.text);
    }
  }

  std::optional<std::string> constant(std::string_view name) override {
    // Those of PHP's core are all in capitals and have an underscore.
    if (name.find('_') == std::string_view::npos || !minphp::is_upper(name[0])) return std::nullopt;
    if (!engine_) engine_.emplace(minphp::Options{.on_output = [](std::string_view /*bytes*/) {}});
    if (!engine_->call<bool>("defined", name).value_or(false)) return std::nullopt;
    return engine_->eval<std::string>(concat("return (string) ", name, ";")).value_or("");
  }

  std::optional<std::string> variable(std::string_view name) override {
    if (const auto found = std::ranges::find(settings_, name, &Setting::name); found != settings_.end())
      return found->value;
    const char* const value = std::getenv(std::string(name).c_str());
    return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
  }

 private:
  void set(std::string_view name, const std::string& value) {
    std::erase_if(settings_, [name](const Setting& each) { return each.name == name; });
    settings_.push_back({std::string(name), value, true});
  }

  void read(std::string_view text, std::string_view file) {
    is_skipping_ = false;
    if (const auto error = minphp::parse_ini(text, file, false, *this))
      std::fprintf(stderr, "PHP:  %s", error->c_str());
  }

  // Gives its real path.
  std::string read_file(const std::string& path) {
    const Result<minphp::Source> source = minphp::Source::read(path);
    if (!source) {
      std::fprintf(stderr, "%s\n", source.error().message.c_str());
      return path;
    }
    read(source->text, source->name);
    return source->name;
  }

  void scan_folders() {
    const char* const from_environment = std::getenv("PHP_INI_SCAN_DIR");
    const std::string list(from_environment != nullptr ? from_environment : minphp::scanned_ini_folder);
    std::string scanned;
    for (const std::string& folder : folders_in(list, minphp::scanned_ini_folder)) {
      for (const std::string& path : ini_files_in(folder)) {
        read_file(path);
        scanned += concat(scanned.empty() ? "" : ",\n", path);
      }
    }
    if (!scanned.empty()) set(minphp::scanned_ini_entry, scanned + "\n");
    if (!list.empty() && (from_environment != nullptr || !scanned.empty())) set(minphp::scanned_folder_entry, list);
  }

  std::vector<Setting> settings_;
  std::vector<std::string> extensions_;
  bool is_skipping_ = false;
  std::optional<minphp::Engine> engine_;  // for the constants
};

}  // namespace

Result<Configuration> read_configuration(const IniSources& sources) { return Collector().collect(sources); }

}  // namespace cli
