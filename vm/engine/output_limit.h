// The cap on what one entry from the host may print and log
//
// Bytes are counted as they go to the host. So that the script ends at the very `echo` that passes the cap, the output
// that waits for the host (pending_output.h) is given no more room than the cap has left.
#pragma once

#include <cstddef>
#include <string_view>

namespace minphp {

class Vm;

void limit_output(Vm& vm, std::size_t bytes_for_each_entry);

// Counts bytes that are about to go out, and gives those that are under the cap. If they are not all, the caller sends
// them and then calls refuse_output().
std::string_view count_output(Vm& vm, std::string_view bytes);
// Raises the fatal error.
void refuse_output(Vm& vm);

// Sends what is under the cap, and refuses the rest.
template <typename Send>
void send_within_limit(Vm& vm, std::string_view bytes, Send send) {
  const std::string_view allowed = count_output(vm, bytes);
  if (!allowed.empty() || bytes.empty()) send(allowed);
  if (allowed.size() < bytes.size()) refuse_output(vm);
}

// For the end of an entry.
void renew_output_limit(Vm& vm);

}  // namespace minphp
