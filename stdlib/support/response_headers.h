// The status and the headers of a page
//
// A script may change them until its first byte leaves the output buffers. The host gets them before that byte. On
// the command line they follow the same rules, and go nowhere.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "vm/sdk/builtin.h"

namespace minphp {

inline bool headers_are_sent(const Vm& vm) { return vm.output.start.has_come; }
// As header(). False if the line is refused or comes too late, with a warning, which may run PHP code.
bool set_response_header(Vm& vm, std::string_view line, bool replaces = true, std::int64_t status = 0);
// As header_remove(), and so with the same warnings.
void remove_response_header(Vm& vm, std::string_view name);
// The value of the last header of that name, in any case. It lasts until the headers change.
std::optional<std::string_view> response_header(Vm& vm, std::string_view name);
// False, with PHP's warning, once the headers have been sent.
bool may_change_headers(Vm& vm);

// Reach it by vm.state<ResponseHeaders>().
struct ResponseHeaders final : ScratchState {
  void set_status(std::int64_t code);
  // Removes the lines that start with `prefix`, in any case.
  void remove_starting_with(Vm& vm, std::string_view prefix);
  // The last step before they are sent: adds the default Content-Type, and runs the callback.
  static void complete(Vm& vm);

  std::int64_t status = 0;    // 0 on the command line until the script sets one
  String status_line;         // as "HTTP/1.1 404 Not Found", if the script gave one
  std::vector<String> lines;  // as "Name: value"
  bool needs_content_type = true;
  Callable callback;  // from header_register_callback()
};

}  // namespace minphp
