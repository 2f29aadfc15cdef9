#include "stdlib/io/opening.h"

#include <fcntl.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "base/platform/descriptors.h"
#include "stdlib/io/local_files.h"
#include "stdlib/io/memory_stream.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/scheduling.h"
#include "vm/sdk/scripts.h"
#include "vm/sdk/system.h"

namespace minphp {
namespace {

constexpr std::array<std::string_view, 3> standard_names{"stdin", "stdout", "stderr"};

// php://output, and the standard streams of an engine that has not been granted the process's.
class HostStream final : public Stream {
 public:
  enum class Target : std::uint8_t { Nothing, UnfilteredOutput, Log, Output };

  HostStream(Vm& vm, Target target) : Stream(vm), target_(target) {
    transport_name = target == Target::Output ? "Output" : "STDIO";
    is_read_only = target == Target::Nothing;
    mode = String(vm.heap, is_read_only ? "rb" : "wb");
  }
  using Resource::set_id;

 private:
  ssize_t receive(std::span<char> /*space*/) override { return 0; }
  ssize_t transmit(std::string_view bytes) override {
    if (target_ == Target::Output) {
      vm_.output.write(bytes);
    } else if (target_ == Target::UnfilteredOutput) {
      vm_.output.write_unfiltered(bytes);
    } else {
      vm_.output.flush();
      vm_.host.write_log(bytes);
    }
    return static_cast<ssize_t>(bytes.size());
  }

  Target target_;
};

struct StandardStreams final : LastingState {
  std::array<Ref<Stream>, 3> streams;
  std::array<bool, 3> is_vacant{};  // the script has closed it, and no file has taken its place
};

// A descriptor that the process was started with, or a copy of one.
class InheritedStream : public DescriptorStream {
 public:
  InheritedStream(Vm& vm, OwnedDescriptor descriptor, std::string_view open_mode)
      : DescriptorStream(vm, std::move(descriptor), open_mode) {
    follows_output = true;
    if (is_seekable) position_ = lseek(descriptor_, 0, SEEK_CUR);
  }
};

// Closes a standard descriptor. The number stays taken, by a descriptor on which every use fails. Otherwise a socket or
// the event loop could get it, and with it whatever the script echoes.
void vacate(Vm& vm, int number) {
  vm.output.flush();
  forget_descriptor(vm, number);
  const OwnedDescriptor placeholder(above_standard(platform::open_placeholder()));
  if (!placeholder || dup2(placeholder.get(), number) < 0) close(number);
  vm.state<StandardStreams>().is_vacant[number] = true;
  // An echo must fail at once, as in PHP, and not wait in the buffer for the next file that takes the place.
  if (number == STDOUT_FILENO) vm.output.pending.capacity = 0;
}

// STDIN, STDOUT or STDERR, whose descriptor outlives the engine.
class StandardStream : public InheritedStream {
 public:
  StandardStream(Vm& vm, int number) : InheritedStream(vm, OwnedDescriptor(number), number == 0 ? "rb" : "wb") {}
  ~StandardStream() override { descriptor_ = -1; }
  // It is the process's, as the files are.
  [[nodiscard]] bool can_be_saved() const override { return true; }
  using Resource::set_id;

 protected:
  int closed() final {
    vacate(vm_, std::exchange(descriptor_, -1));
    return 0;
  }
};

// Daemons redirect their output by closing STDOUT and opening a file, which PHP then gives the same number. The file
// holds the place until it is closed or dropped.
class Redirection final : public StandardStream {
 public:
  using StandardStream::StandardStream;
  ~Redirection() override {
    if (!is_closed()) closed();
  }
};

template <typename T, typename Argument>
Ref<Stream> make_numbered(Vm& vm, int id, Argument argument) {
  const std::int64_t last_id = vm.heap.last_resource_id;
  Ref<T> stream = make_resource<T>(vm, argument);
  stream->set_id(id);
  vm.heap.last_resource_id = last_id;
  return stream;
}

Ref<Stream> open_inherited(Vm& vm, int number, std::string_view mode, std::string& problem) {
  const SystemGrants& grants = vm.system.grants();
  if (number < 3 && !grants.standard_streams) {
    return make_resource<HostStream>(vm, static_cast<HostStream::Target>(number));
  }
  // Any other descriptor may be one of the host's files or connections.
  if (number >= 3 && !(grants.standard_streams && grants.all_files && grants.processes)) {
    problem = std::strerror(EACCES);
    return nullptr;
  }
  if (OwnedDescriptor copy = duplicate(vm, number)) return make_resource<InheritedStream>(vm, std::move(copy), mode);
  const int error = errno;
  problem = concat("Error duping file descriptor ", number, "; possibly it doesn't exist: [", error,
                   "]: ", std::strerror(error));
  return nullptr;
}

Ref<Stream> open_numbered(Vm& vm, std::string_view digits, std::string_view mode, std::string& problem) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  if (error == std::errc::invalid_argument || end != digits.end()) {
    problem = "php://fd/ stream must be specified in the form php://fd/<orig fd>";
  } else if (error != std::errc() || number < 0 || number >= getdtablesize()) {
    problem = concat("The file descriptors must be non-negative numbers smaller than ", getdtablesize());
  } else {
    return open_inherited(vm, static_cast<int>(number), mode, problem);
  }
  return nullptr;
}

Ref<Stream> open_php(Call& call, std::string_view path, std::string_view mode, std::string& problem) {
  Vm& vm = call.vm();
  const std::string lowered = lowercase(path);
  const std::string_view name = lowered;
  if (name == "memory") return make_resource<MemoryStream>(vm, mode, MemoryStream::unlimited);
  if (name.starts_with("temp")) {
    constexpr std::string_view option = "temp/maxmemory:";
    const std::int64_t capacity = name.starts_with(option) ? string_to_int(name.substr(option.size())) : 2 << 20;
    if (capacity >= 0) return make_resource<MemoryStream>(vm, mode, static_cast<std::size_t>(capacity));
    call.value_error(2, "must be greater than or equal to 0");
    return nullptr;
  }
  if (name == "output") return make_resource<HostStream>(vm, HostStream::Target::Output);
  if (name == "input") {
    Ref<Stream> body = make_resource<MemoryStream>(vm, "r", MemoryStream::unlimited);
    body->transport_name = "Input";
    return body;
  }
  for (int number = 0; number < 3; ++number) {
    if (name == standard_names[number]) return open_inherited(vm, number, mode, problem);
  }
  if (name.starts_with("fd/")) return open_numbered(vm, name.substr(3), mode, problem);
  if (name.starts_with("filter/")) {
    problem = "stream filters are not supported";
    return nullptr;
  }
  call.warning("Invalid php:// URL specified");
  problem = "operation failed";
  return nullptr;
}

std::optional<int> open_flags(std::string_view mode) {
  static constexpr std::array creations{0, O_CREAT | O_TRUNC, O_CREAT | O_APPEND, O_CREAT | O_EXCL, O_CREAT};
  const std::size_t kind = mode.empty() ? std::string_view::npos : std::string_view("rwaxc").find(mode[0]);
  if (kind == std::string_view::npos) return std::nullopt;
  if (mode.find('+') != std::string_view::npos) return creations[kind] | O_RDWR;
  return creations[kind] | (kind == 0 ? O_RDONLY : O_WRONLY);
}

Ref<Stream> open_plain(Vm& vm, std::string_view path, std::string_view mode, std::string& problem) {
  const std::optional<int> flags = open_flags(mode);
  if (!flags) {
    problem = concat("`", mode, "' is not a valid mode for fopen");
    return nullptr;
  }
  const auto granted = granted_path(vm, path, *flags == O_RDONLY ? FileAccess::Read : FileAccess::Write);
  OwnedDescriptor file = granted ? open_file(vm, *granted, *flags) : OwnedDescriptor();
  if (!file) {
    problem = std::strerror(errno);
    return nullptr;
  }
  auto stream = make_resource<DescriptorStream>(vm, std::move(file), mode);
  stream->fills_reads = true;
  stream->is_blocking = mode.find('n') == std::string_view::npos;
  return stream;
}

}  // namespace

Ref<Stream> in_vacant_place(Vm& vm, Ref<Stream> file) {
  auto* standard = vm.states.find<StandardStreams>();
  if (standard == nullptr || !file || file->wrapper_name != "plainfile") return file;
  const auto number = static_cast<int>(std::ranges::find(standard->is_vacant, true) - standard->is_vacant.begin());
  if (number == std::ssize(standard->is_vacant) || dup2(file->descriptor(), number) < 0) return file;
  standard->is_vacant[number] = false;
  if (number == STDOUT_FILENO) vm.output.pending.capacity = PendingOutput::usual_capacity;
  Ref<Stream> placed = make_resource<Redirection>(vm, number);
  placed->wrapper_name = file->wrapper_name;
  placed->uri = file->uri;
  placed->mode = file->mode;
  placed->fills_reads = file->fills_reads;
  placed->is_blocking = file->is_blocking;
  return placed;
}

Value standard_stream(Vm& vm, int number) {
  Ref<Stream>& stream = vm.state<StandardStreams>().streams[number];
  if (!stream) {
    stream = vm.system.grants().standard_streams
                 ? make_numbered<StandardStream>(vm, number + 1, number)
                 : make_numbered<HostStream>(vm, number + 1, static_cast<HostStream::Target>(number));
    stream->wrapper_name = "PHP";
    stream->uri = String(vm.heap, concat("php://", standard_names[number]));
  }
  return stream;
}

Ref<Stream> open_stream(Call& call, std::string_view path, std::string_view mode, bool use_include_path) {
  Vm& vm = call.vm();
  if (path.empty()) {
    vm.throw_new("ValueError", "Path must not be empty");
    return nullptr;
  }
  const std::optional<std::string> found = use_include_path ? resolve_include_path(vm, path) : std::nullopt;
  if (found) path = *found;
  const Location location = locate(call, path);
  if (call.failed()) return nullptr;

  std::string problem;
  Ref<Stream> stream;
  switch (location.wrapper) {
    case Location::Wrapper::File:
      stream = open_plain(vm, location.path, mode, problem);
      break;
    case Location::Wrapper::Php:
      stream = open_php(call, location.path, mode, problem);
      break;
    case Location::Wrapper::Data:
      stream = open_data_url(vm, location.path, mode, problem);
      break;
    case Location::Wrapper::Refused:
      problem = "no suitable wrapper could be found";
      break;
  }
  if (!stream || call.failed()) {
    warn_about(call, path, {"Failed to open stream: ", problem});
    return nullptr;
  }
  stream->wrapper_name = location.wrapper_name();
  stream->uri = call.string(path);
  return stream;
}

}  // namespace minphp
