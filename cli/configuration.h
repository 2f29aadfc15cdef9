// The settings from php.ini, from the scanned folders and from -d, in that order.
#pragma once

#include <minphp/minphp.h>

#include <optional>
#include <string>
#include <vector>

namespace cli {

struct IniSources {
  std::optional<std::string> place;      // from -c: a file or a folder
  bool reads_default_files = true;       // false for -n
  std::vector<std::string> definitions;  // from -d
  bool is_for_web = false;
};

struct Configuration {
  std::vector<minphp::Setting> settings;
  std::vector<const minphp::api::Module*> modules;  // from extension=PATH
};

// As in PHP, a syntax error is reported on standard error, and costs the rest of its file.
minphp::Result<Configuration> read_configuration(const IniSources& sources);

}  // namespace cli
