#include "stdlib/io/opening.h"

#include <fcntl.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "base/platform/descriptors.h"
#include "stdlib/io/filter.h"
#include "stdlib/io/local_files.h"
#include "stdlib/io/memory_stream.h"
#include "stdlib/io/socket_stream.h"
#include "stdlib/support/request.h"
#include "stdlib/support/url.h"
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

bool is_listening(int descriptor) {
  int listens = 0;
  socklen_t size = sizeof listens;
  return getsockopt(descriptor, SOL_SOCKET, SO_ACCEPTCONN, &listens, &size) == 0 && listens != 0;
}

// As a service manager passes one on. Like every socket of the library, it must not block.
Ref<Stream> inherited_listener(Vm& vm, OwnedDescriptor descriptor) {
  fcntl(descriptor.get(), F_SETFL, fcntl(descriptor.get(), F_GETFL) | O_NONBLOCK);
  auto stream =
      make_resource<SocketStream>(vm, Socket(std::move(descriptor)), "tcp_socket", default_socket_timeout(vm));
  stream->is_listener = true;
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
  if (OwnedDescriptor copy = duplicate(vm, number)) {
    if (number >= 3 && is_listening(copy.get())) return inherited_listener(vm, std::move(copy));
    return make_resource<InheritedStream>(vm, std::move(copy), mode);
  }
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

// `names` are separated by "|".
void add_filters(Call& call, Stream& stream, std::string_view names, bool for_reading, bool for_writing) {
  while (!names.empty() && !call.failed() && call.vm().tick()) {
    const std::string_view encoded = names.substr(0, names.find('|'));
    names.remove_prefix(std::min(encoded.size() + 1, names.size()));
    const String name = decode_url(call.heap(), call.string(encoded), UrlEncoding::Form);
    for (const Direction direction : {Direction::Reading, Direction::Writing}) {
      if (call.failed() || name.empty() || !(direction == Direction::Reading ? for_reading : for_writing)) continue;
      if (const Ref<Filter> filter = make_filter(call, name, {})) {
        stream.add_filter(call, filter, direction);
      } else {
        warn_even_after_exception(call, concat("Unable to create filter (", name, ")"));
      }
    }
  }
}

// `path` is "/read=a|b/write=c/d/resource=URL".
Ref<Stream> open_filtered(Call& call, std::string_view path, Opening& opening) {
  constexpr std::string_view marker = "/resource=";
  const std::size_t end = path.find(marker);
  if (end == std::string_view::npos) {
    call.vm().throw_error("No URL resource specified");
    return nullptr;
  }
  if (call.vm().stack_guard.overflows()) return nullptr;
  OpenOptions options = opening.options;
  options.is_quiet = true;
  Ref<Stream> stream = open_stream(call, path.substr(end + marker.size()), opening.mode, options, &opening.opened_path);
  for (path = path.substr(0, end); stream && !path.empty();) {
    const std::string_view part = path.substr(0, path.find('/'));
    path.remove_prefix(std::min(part.size() + 1, path.size()));
    if (equals_ignoring_case(part.substr(0, 5), "read=")) {
      add_filters(call, *stream, part.substr(5), true, false);
    } else if (equals_ignoring_case(part.substr(0, 6), "write=")) {
      add_filters(call, *stream, part.substr(6), false, true);
    } else {
      add_filters(call, *stream, part, opening.mode.find_first_of("r+") != std::string_view::npos,
                  opening.mode.find_first_of("waxc+") != std::string_view::npos);
    }
  }
  return stream;
}

Ref<Stream> open_php(Call& call, Opening& opening) {
  Vm& vm = call.vm();
  const std::string_view path = opening.url.substr(6);
  const std::string_view mode = opening.mode;
  std::string& problem = opening.problem;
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
  if (name.starts_with("filter/")) return open_filtered(call, path.substr(6), opening);
  // What comes from outside is as little to be run as a remote file.
  const bool is_input = name == "input" || name == "stdin" || name.starts_with("fd/");
  if (is_input && opening.options.is_for_include && !setting_is_on(vm.settings.get("allow_url_include").value_or(""))) {
    return nullptr;
  }
  if (name == "input") {
    const PageRequest* request = page_request(vm);
    const String bytes(vm.heap, request != nullptr ? request->body : "");
    Ref<Stream> body = make_resource<MemoryStream>(vm, "r", MemoryStream::unlimited, bytes);
    body->transport_name = "Input";
    return body;
  }
  for (int number = 0; number < 3; ++number) {
    if (name == standard_names[number]) return open_inherited(vm, number, mode, problem);
  }
  if (name.starts_with("fd/")) return open_numbered(vm, name.substr(3), mode, problem);
  call.warning("Invalid php:// URL specified");
  return nullptr;
}

class PhpWrapper final : public Wrapper {
 public:
  constexpr PhpWrapper() : Wrapper("PHP") {}
  Ref<Stream> open(Call& call, Opening& opening) const override { return open_php(call, opening); }
};

class DataWrapper final : public Wrapper {
 public:
  constexpr DataWrapper() : Wrapper("RFC2397", true) {}
  Ref<Stream> open(Call& call, Opening& opening) const override {
    return open_data_url(call.vm(), opening.url.substr(opening.url.find(':') + 1), opening.mode, opening.problem);
  }
};

std::string_view reason_for_failure(const Location& location, const Opening& opening) {
  if (location.wrapper == nullptr) return "no suitable wrapper could be found";
  return opening.problem.empty() ? "operation failed" : std::string_view(opening.problem);
}

void report_failure(Call& call, std::string_view url, std::string_view kind, const Location& location,
                    const Opening& opening) {
  // A password in a URL stays out of the log.
  std::string shown(url);
  if (const std::size_t start = scheme_of(url).size() + 3; start > 3 && !url.starts_with("data:")) {
    const std::size_t end = url.find_first_of("@/", start);
    if (end != std::string_view::npos && url[end] == '@') shown.replace(start, end - start, "...");
  }
  warn_about(call, shown, {"Failed to open ", kind, ": ", reason_for_failure(location, opening)});
}

constexpr PhpWrapper php_urls;
constexpr DataWrapper data_urls;

}  // namespace

const Wrapper& php_wrapper() { return php_urls; }
const Wrapper& data_wrapper() { return data_urls; }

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

Ref<Stream> open_stream(Call& call, std::string_view url, std::string_view mode, const OpenOptions& options,
                        std::string* opened_path) {
  Vm& vm = call.vm();
  if (url.empty()) {
    vm.throw_new("ValueError", "Path must not be empty");
    return nullptr;
  }
  const std::optional<std::string> found = options.uses_include_path ? resolve_include_path(vm, url) : std::nullopt;
  if (found) url = *found;
  const Location location = locate(call, url, options.is_quiet, options.is_for_include);
  if (call.failed()) return nullptr;

  Opening opening{location.path, mode, options};
  Ref<Stream> stream = location.wrapper != nullptr ? location.wrapper->open(call, opening) : nullptr;
  if (!stream || call.failed()) {
    if (!options.is_quiet) report_failure(call, url, "stream", location, opening);
    return nullptr;
  }
  stream->wrapper_name = location.wrapper->label;
  stream->is_remote = stream->is_remote || location.wrapper->is_remote;
  stream->uri = call.string(url);
  stream->detects_line_ending = vm.states.find<LineEndingSetting>() != nullptr &&
                                setting_is_on(vm.settings.get("auto_detect_line_endings").value_or(""));
  if (opened_path != nullptr) *opened_path = opening.opened_path.empty() ? found.value_or("") : opening.opened_path;
  return stream;
}

Ref<Stream> open_stream(Call& call, std::string_view url, std::string_view mode, bool use_include_path) {
  return open_stream(call, url, mode, {.uses_include_path = use_include_path});
}

Ref<FolderStream> open_folder(Call& call, std::string_view url, const OpenOptions& options, std::string* problem) {
  const Location location = locate(call, url, options.is_quiet);
  if (call.failed() || url.empty()) return nullptr;
  Opening opening{location.path, "r", options};
  Ref<FolderStream> folder = location.wrapper != nullptr ? location.wrapper->open_folder(call, opening) : nullptr;
  if (folder && !call.failed()) {
    folder->wrapper_name = location.wrapper->label;
    return folder;
  }
  const int error = errno;
  if (problem != nullptr) *problem = reason_for_failure(location, opening);
  if (!options.is_quiet) report_failure(call, url, "directory", location, opening);
  errno = error;
  return nullptr;
}

}  // namespace minphp
