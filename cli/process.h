// What the minphp program does to its own process, and an embedded engine leaves to its host.
#pragma once

#include <minphp/minphp.h>

namespace cli {

// Gives each of the descriptors 0, 1 and 2 that is closed to a placeholder on which every use fails. Otherwise the
// next file or socket to be opened would get the number, and with it whatever is printed.
void reserve_standard_descriptors();

// While it lives, SIGTERM, SIGINT and SIGHUP first write out what the engine has buffered, and then end the process.
class OutputRescue {
 public:
  explicit OutputRescue(minphp::Engine& engine);
  OutputRescue(const OutputRescue&) = delete;
  OutputRescue& operator=(const OutputRescue&) = delete;
  ~OutputRescue();
};

}  // namespace cli
