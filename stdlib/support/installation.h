// Where the minphp program looks for its configuration.
#pragma once

#include <string_view>

namespace minphp {

inline constexpr std::string_view ini_folder = "/etc/minphp";
inline constexpr std::string_view scanned_ini_folder = "/etc/minphp/conf.d";

// The entries by which a host tells which files it has read.
inline constexpr std::string_view loaded_ini_entry = "cfg_file_path";
inline constexpr std::string_view scanned_ini_entry = "minphp.scanned_ini_files";
inline constexpr std::string_view scanned_folder_entry = "minphp.scanned_ini_folders";

// A build is the same whenever it is made, so this is the date of the PHP release that minphp follows.
inline constexpr std::string_view php_build_date = "Jul 30 2026 00:00:00";

}  // namespace minphp
