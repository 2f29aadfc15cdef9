#include "cli/web_server/log.h"

#include <unistd.h>

#include <array>
#include <ctime>
#include <string>
#include <tuple>

#include "base/text.h"

namespace cli::web_server {

void log(std::string_view line) {
  constexpr std::size_t size_of_time = 24;
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 64> time{};
  asctime_r(localtime_r(&now, &parts), time.data());
  const std::string text = minphp::concat("[", std::string_view(time.data(), size_of_time), "] ", line, "\n");
  std::ignore = write(STDERR_FILENO, text.data(), text.size());
}

}  // namespace cli::web_server
