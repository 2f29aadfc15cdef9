// proc_open, and the built-ins that take its resource.
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <climits>
#include <csignal>
#include <cstring>

#include "stdlib/io/local_files.h"
#include "stdlib/io/opening.h"
#include "stdlib/io/socket_stream.h"
#include "stdlib/php/standard/process/child.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/system.h"

namespace minphp {
namespace {

constexpr std::string_view process_type = "process";

class Process final : public Resource {
 public:
  Process(Vm& /*vm*/, ChildProcess started, String name, Array ends)
      : child(std::move(started)), command(std::move(name)), pipes_(std::move(ends)) {}

  [[nodiscard]] bool is_closed() const override { return is_closed_; }
  void trace(Tracer& tracer) const override { tracer(pipes_); }

  // The pipes go first, or a child that reads its input to the end would never finish.
  int close(Vm& vm) {
    is_closed_ = true;
    for (const auto [number, pipe] : pipes_) static_cast<Stream&>(pipe.as_resource()).close();
    return child.wait(vm);
  }

  ChildProcess child;
  String command;

 private:
  [[nodiscard]] std::string_view open_type_name() const override { return process_type; }

  Array pipes_;
  bool is_closed_ = false;
};

// Turns `$descriptor_spec` into the child's redirections and the script's pipes.
class Plumbing {
 public:
  Plumbing(Call& call, Command& command) : call_(call), vm_(call.vm()), command_(command) {}

  // False after a warning or a failure.
  bool connect(const Array& specification) {
    for (const auto [key, element] : specification) {
      const Value entry = element.dereferenced();
      if (!key.is_int()) {
        call_.value_error(2, "must be an integer indexed array");
      } else if (!entry.is_resource() && !entry.is_array()) {
        call_.value_error(2, "must only contain arrays and streams");
      } else if (key.as_int() < 0 || key.as_int() >= INT_MAX) {
        call_.value_error(2, "must only have descriptor numbers as keys");
      }
      if (call_.failed()) return false;
      number_ = static_cast<int>(key.as_int());
      if (!(entry.is_array() ? connect_described(entry.as_array()) : connect_stream(as_stream(entry)))) return false;
    }
    return true;
  }

  Array pipes;

 private:
  // Null on failure.
  String word(const Array& description, std::int64_t position, std::string_view name) {
    const Value* given = description->find(position);
    if (given == nullptr) vm_.throw_new("ValueError", "Missing ", name);
    String text = given != nullptr ? to_string(vm_, *given) : String();
    return vm_.failed() ? String() : text;
  }

  OwnedDescriptor open_device(const char* path) {
    return OwnedDescriptor(open_descriptor(vm_, [&] { return open(path, O_RDWR | O_NOCTTY | O_CLOEXEC); }));
  }

  bool connect_described(const Array& description) {
    const String kind = word(description, 0, "handle qualifier");
    if (!kind) return false;
    if (kind == "pipe") {
      const String mode = word(description, 1, "mode parameter for 'pipe'");
      return mode && connect_pipe(mode.view().starts_with('w'));
    }
    if (kind == "file") {
      const String path = word(description, 1, "file name parameter for 'file'");
      const String mode = path ? word(description, 2, "mode parameter for 'file'") : String();
      const Ref<Stream> file = mode && path_argument(call_, 2, path) ? open_stream(call_, path, mode) : nullptr;
      return file && connect_stream(file.get());
    }
    if (kind == "socket") return connect_socket();
    if (kind == "null") return give(open_device("/dev/null"));
    if (kind == "redirect") return connect_alias(description->find(1));
    if (kind == "pty") return connect_terminal();
    call_.warning(kind, " is not a valid descriptor spec/mode");
    return false;
  }

  bool connect_stream(Stream* stream) {
    if (stream == nullptr) {
      invalid_resource(call_, "stream");
      return false;
    }
    const Ref<Stream> inner = stream->underlying(call_, false);
    if (call_.failed()) return false;
    const int descriptor = inner ? inner->share_descriptor() : -1;
    if (descriptor < 0) {
      call_.warning("Cannot represent a stream of type ", stream->transport_name, " as a File Descriptor");
      return false;
    }
    // Programs expect to block. A listener stays as it is, since the script may still accept from it.
    const bool is_listener =
        stream->transport == Stream::Transport::Socket && static_cast<SocketStream*>(stream)->is_listener;
    if (stream->is_blocking && !is_listener && descriptor > STDERR_FILENO) {
      fcntl(descriptor, F_SETFL, fcntl(descriptor, F_GETFL) & ~O_NONBLOCK);
    }
    // A destructor may close the stream between two tries.
    const Ref<Stream> held(stream);
    return give(OwnedDescriptor(open_descriptor(vm_, [&] { return duplicate(held->descriptor()).release(); })));
  }

  bool connect_pipe(bool child_writes) {
    std::array<OwnedDescriptor, 2> ends = make_pipe(vm_);
    if (!give(std::move(ends[child_writes ? 1 : 0]))) return false;
    keep(make_resource<DescriptorStream>(vm_, std::move(ends[child_writes ? 0 : 1]), child_writes ? "r" : "w"));
    return true;
  }

  bool connect_socket() {
    const std::array<int, 2> ends = open_socket_pair(vm_, AF_UNIX, SOCK_STREAM, 0, platform::Blocking::Yes);
    if (!give(OwnedDescriptor(ends[1]))) return false;
    keep(make_resource<SocketStream>(vm_, Socket(OwnedDescriptor(ends[0])), "generic_socket",
                                     default_socket_timeout(vm_)));
    return true;
  }

  // All of a child's "pty" descriptors share one terminal.
  bool connect_terminal() {
    if (!terminal_) terminal_ = open_device("/dev/ptmx");
    std::array<char, 64> name{};
    const bool is_ready =
        terminal_ && unlockpt(terminal_.get()) == 0 && ptsname_r(terminal_.get(), name.data(), name.size()) == 0;
    OwnedDescriptor ours = is_ready ? duplicate(vm_, terminal_.get()) : OwnedDescriptor();
    if (!give(ours ? open_device(name.data()) : OwnedDescriptor())) return false;
    keep(make_resource<DescriptorStream>(vm_, std::move(ours), "r+"));
    return true;
  }

  bool connect_alias(const Value* given) {
    if (given == nullptr || !given->dereferenced().is_int()) {
      vm_.throw_new("ValueError", given == nullptr ? "Missing redirection target"
                                                   : concat("Redirection target must be of type int, ",
                                                            type_name(given->dereferenced()), " given"));
      return false;
    }
    const std::int64_t target = given->dereferenced().as_int();
    for (const Command::Redirection& earlier : command_.redirections) {
      if (earlier.number == target) return give(duplicate(vm_, earlier.descriptor.get()));
    }
    if ((target == STDOUT_FILENO || target == STDERR_FILENO) && vm_.system.grants().standard_streams) {
      return give(duplicate(vm_, static_cast<int>(target)));
    }
    call_.warning("Redirection target ", target, " not found");
    return false;
  }

  bool give(OwnedDescriptor descriptor) {
    if (!descriptor) {
      call_.warning("Failed to set up descriptor ", number_, ": ", std::strerror(errno));
      return false;
    }
    command_.redirections.push_back({number_, std::move(descriptor)});
    return true;
  }

  void keep(Ref<Stream> end) { pipes.edit(vm_.heap).set(number_, std::move(end)); }

  Call& call_;
  Vm& vm_;
  Command& command_;
  OwnedDescriptor terminal_;
  int number_ = 0;
};

// The copies lie outside the heap, and the same long string can come many times.
bool read_arguments(Call& call, const Array& words, Command& command) {
  Vm& vm = call.vm();
  if (words.empty()) call.value_error(1, "must not be empty");
  std::size_t bytes = 0;
  for (const auto [key, word] : words) {
    const String text = to_string(vm, word);
    if (vm.failed() || !vm.heap.admit(bytes += text.size())) break;
    if (command.arguments.empty() && text.empty()) {
      vm.throw_new("ValueError", "First element must contain a non-empty program name");
    } else if (text.view().find('\0') != std::string_view::npos) {
      vm.throw_new("ValueError", "Command array element ", command.arguments.size() + 1, " contains a null byte");
    }
    command.arguments.emplace_back(text.view());
  }
  return !vm.failed();
}

std::vector<std::string> read_environment(Vm& vm, const Array& given) {
  std::vector<std::string> variables;
  std::size_t bytes = 0;
  for (const auto [name, element] : given) {
    const String value = to_string(vm, element);
    if (vm.failed() || !vm.heap.admit(bytes += value.size())) break;
    if (value.empty()) continue;
    const bool has_name = name.is_string() && name.as_string()->size() > 0;
    variables.push_back(has_name ? concat(name.as_string()->view(), "=", value) : std::string(value.view()));
  }
  return variables;
}

Result<Value> proc_open(Call& call, const Value& given_command, const Array& specification, Reference& pipes,
                        std::optional<std::string_view> folder, const Array* environment,
                        const Array* /*options, which are all for Windows*/) {
  Vm& vm = call.vm();
  Command command;
  if (given_command.is_string()) {
    if (!path_argument(call, 1, given_command.as_string())) return Failed{};
    command = Command::for_shell(given_command.as_string());
  } else if (!read_arguments(call, given_command.as_array(), command)) {
    return Failed{};
  }
  const String name = given_command.is_string() ? given_command.as_string() : call.string(command.arguments[0]);
  if (folder && !path_argument(call, 4, *folder)) return Failed{};
  if (folder && !folder->empty()) {
    command.folder = path_from(vm.system.working_folder(), *folder);
  }
  if (environment != nullptr) command.environment = read_environment(vm, *environment);

  Plumbing plumbing(call, command);
  if (vm.failed() || !may_start_processes(call) || !plumbing.connect(specification)) return false;
  std::optional<ChildProcess> child = ChildProcess::start(vm, std::move(command));
  if (!child) {
    call.warning("posix_spawn() failed: ", std::strerror(errno));
    return false;
  }
  auto process = make_resource<Process>(vm, std::move(*child), name, plumbing.pipes);
  assign(vm, pipes, std::move(plumbing.pipes));
  return process;
}

Process* process_argument(Call& call, Resource& resource) {
  if (resource.type_name() == process_type) return static_cast<Process*>(&resource);
  invalid_resource(call, process_type);
  return nullptr;
}

Result<int> proc_close(Call& call, Resource& resource) {
  Process* process = process_argument(call, resource);
  if (process == nullptr) return Failed{};
  return process->close(call.vm());
}

Result<bool> proc_terminate(Call& call, Resource& resource, std::int64_t signal) {
  const Process* process = process_argument(call, resource);
  if (process == nullptr) return Failed{};
  return !process->child.has_ended() && kill(process->child.id(), static_cast<int>(signal)) == 0;
}

Result<Array> proc_get_status(Call& call, Resource& resource) {
  Process* process = process_argument(call, resource);
  if (process == nullptr) return Failed{};
  const std::optional<int> status = process->child.poll(WUNTRACED);
  const bool exited = status && WIFEXITED(*status);
  const bool signaled = status && WIFSIGNALED(*status);
  const bool stopped = status && WIFSTOPPED(*status);
  Array report = Array::hash(call.heap(), 9);
  report->set_text("command", process->command);
  report->set_text("pid", process->child.id());
  report->set_text("cached", exited);
  report->set_text("running", !process->child.has_ended());
  report->set_text("signaled", signaled);
  report->set_text("stopped", stopped);
  report->set_text("exitcode", exited ? WEXITSTATUS(*status) : -1);
  report->set_text("termsig", signaled ? WTERMSIG(*status) : 0);
  report->set_text("stopsig", stopped ? WSTOPSIG(*status) : 0);
  return report;
}

constexpr auto functions =
    builtin_table(builtin<proc_open>("proc_open(array|string $command, array $descriptor_spec, &$pipes, "
                                     "?string $cwd = null, ?array $env_vars = null, ?array $options = null)"),
                  builtin<proc_close>("proc_close(resource $process): int"),
                  builtin<proc_terminate>("proc_terminate(resource $process, int $signal = 15): bool"),
                  builtin<proc_get_status>("proc_get_status(resource $process): array"));

}  // namespace

extern constexpr Builtins proc_open_builtins{.functions = functions};

}  // namespace minphp
