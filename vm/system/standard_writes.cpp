#include "vm/system/standard_writes.h"

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <vector>

#include "vm/engine/vm.h"

namespace minphp {
namespace {

struct PartialWrites final : LastingState {
  std::vector<const PartialWrite*> all;
};

bool have_same_target(int one, int other) {
  struct stat first{};
  struct stat second{};
  return fstat(one, &first) == 0 && fstat(other, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

// Gives how many bytes went out.
std::size_t write_all(int descriptor, std::string_view bytes) {
  pollfd target{.fd = descriptor, .events = POLLOUT};
  std::size_t written = 0;
  while (written < bytes.size()) {
    const ssize_t count = write(descriptor, bytes.data() + written, bytes.size() - written);
    if (count >= 0) {
      written += static_cast<std::size_t>(count);
    } else if (errno == EAGAIN) {
      poll(&target, 1, -1);
    } else if (errno != EINTR) {
      break;
    }
  }
  return written;
}

}  // namespace

bool write_standard(Vm& vm, int descriptor, std::string_view bytes) {
  finish_partial_writes(vm, descriptor);
  return write_all(descriptor, bytes) == bytes.size();
}

bool is_standard_target(int descriptor) {
  return have_same_target(descriptor, STDOUT_FILENO) || have_same_target(descriptor, STDERR_FILENO);
}

void finish_partial_writes(Vm& vm, int descriptor) {
  if (const auto* writes = vm.states.find<PartialWrites>()) {
    for (const PartialWrite* each : writes->all) each->finish_if_bound_for(descriptor);
  }
}

PartialWrite::PartialWrite(Vm& vm, const int& descriptor, std::string_view bytes, std::size_t& written)
    : vm_(vm), descriptor_(descriptor), bytes_(bytes), written_(written), process_(getpid()) {
  vm.state<PartialWrites>().all.push_back(this);
}

PartialWrite::~PartialWrite() { std::erase(vm_.state<PartialWrites>().all, this); }

void PartialWrite::finish_if_bound_for(int descriptor) const {
  if (written_ == bytes_.size() || process_ != getpid() || !have_same_target(descriptor_, descriptor)) return;
  written_ += write_all(descriptor_, bytes_.substr(written_));
}

}  // namespace minphp
