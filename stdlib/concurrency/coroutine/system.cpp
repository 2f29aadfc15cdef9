// Swoole\Coroutine\System. Most of it calls PHP's own functions, with every hook on.
#include <sys/file.h>

#include <algorithm>
#include <cerrno>
#include <csignal>

#include "stdlib/concurrency/coroutine/swoole.h"
#include "stdlib/io/opening.h"
#include "stdlib/io/socket_address.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/scheduling.h"
#include "vm/sdk/scripts.h"

namespace minphp::swoole {
namespace {

// Whoever disables proc_open() means Co\System::exec() too.
Value call_hooked(Call& call, std::string_view name, Arguments arguments) {
  Vm& vm = call.vm();
  const AllHooks hooks(vm);
  if (!is_disabled(vm, name)) return call_function(vm, name, arguments);
  vm.throw_error("Call to undefined function ", name, "()");
  return {};
}

bool slept(Call& call) {
  const Wake wake = Loop::of(call.vm()).wake_reason();
  return wake == Wake::TimedOut || succeeded(call.vm(), wake);
}

Value resolve_all(Call& call, std::string_view host, std::int64_t family, std::int64_t /*type*/,
                  std::int64_t /*protocol*/, std::optional<std::string_view> /*service*/, double timeout) {
  Vm& vm = call.vm();
  if (family != AF_INET && family != AF_INET6) {
    call.warning("unknown protocol family, must be AF_INET or AF_INET6");
    return false;
  }
  if (!vm.system.grants().network) return fail_with(vm, EACCES);
  const Resolution found = resolve_host(vm, host, 0, static_cast<int>(family), timeout_deadline(timeout));
  if (found.wake == Wake::TimedOut) return fail_with(vm, ResolveTimedOut);
  if (!succeeded(vm, found.wake)) return false;
  if (found.addresses.empty()) return fail_with(vm, ResolveFailed);
  Array texts(call.heap());
  for (const SocketAddress& address : found.addresses) texts->append(call.string(text_without_port(address)));
  return texts;
}

Value look_up(Call& call, std::string_view host, double timeout, std::int64_t family) {
  return resolve_first(call, host, family, timeout);
}

Value wait_for_signal(Call& call, const Value& given, double timeout) {
  Vm& vm = call.vm();
  if (!vm.system.grants().signals) return fail_with(vm, EACCES);
  std::vector<int> numbers;
  for (const auto [key, number] : to_array(vm, given)) {
    numbers.push_back(static_cast<int>(std::clamp<std::int64_t>(to_int(vm, number), 0, NSIG)));
  }
  if (vm.failed() || numbers.empty()) return fail_with(vm, EINVAL);
  Loop& loop = Loop::of(vm);
  Signals& signals = loop.reactor().signals;
  std::size_t caught = 0;
  for (; caught < numbers.size(); ++caught) {
    WaitList* waiters = signals.catch_signal(numbers[caught]);
    if (waiters == nullptr) break;
    loop.enlist(*waiters);
  }
  loop.expect_outside();
  const bool arrived =
      caught == numbers.size() ? succeeded(vm, loop.wait(timeout_deadline(timeout))) : fail_with(vm, EINVAL);
  loop.withdraw();
  const int latest = signals.latest_among(numbers);
  while (caught > 0) signals.release(numbers[--caught]);
  return arrived ? Value(latest) : Value(false);
}

constexpr auto methods = builtin_table(
    builtin<sleep>("static sleep(float $seconds): bool"),
    builtin<resolve_first>(
        "static gethostbyname(string $domain_name, int $type = AF_INET, float $timeout = -1.0): string|false"),
    builtin<look_up>("static dnsLookup(string $domain_name, float $timeout = 60.0, int $type = AF_INET): string|false"),
    builtin<resolve_all>("static getaddrinfo(string $domain, int $family = AF_INET, int $socktype = SOCK_STREAM, "
                         "int $protocol = IPPROTO_TCP, ?string $service = null, float $timeout = -1.0): array|false"),
    builtin<read_file>("static readFile(string $filename, int $flag = 0): string|false"),
    builtin<write_file>("static writeFile(string $filename, string $fileContent, int $flags = 0): int|false"),
    builtin<exec>("static exec(string $command, bool $get_error_stream = false): array|false"),
    builtin<wait_for_signal>("static waitSignal(array|int $signals, float $timeout = -1.0): int|false"));

constexpr auto classes = builtin_table(builtin_class(R"(class Swoole\Coroutine\System; unserializable)", methods));
constexpr auto class_aliases = builtin_table(alias(R"(Co\System)", R"(Swoole\Coroutine\System)"));
constexpr auto constants = builtin_table(
    constant("SIGHUP", SIGHUP), constant("SIGINT", SIGINT), constant("SIGQUIT", SIGQUIT), constant("SIGKILL", SIGKILL),
    constant("SIGUSR1", SIGUSR1), constant("SIGUSR2", SIGUSR2), constant("SIGPIPE", SIGPIPE),
    constant("SIGALRM", SIGALRM), constant("SIGTERM", SIGTERM), constant("SIGCHLD", SIGCHLD),
    constant("SIGCONT", SIGCONT), constant("SIGSTOP", SIGSTOP), constant("SIGWINCH", SIGWINCH));

}  // namespace

Result<bool> sleep(Call& call, double seconds) {
  if (!(seconds >= 0)) {
    call.warning("Timer must be greater than or equal to 0");
    return false;
  }
  return Loop::of(call.vm()).suspend(call, body_of<slept>, deadline_after(seconds));
}

Value resolve_first(Call& call, std::string_view host, std::int64_t family, double timeout) {
  const Value all = resolve_all(call, host, family, 0, 0, std::nullopt, timeout);
  return all.is_array() ? all.as_array()->value_at(0) : all;
}

// As in Swoole, LOCK_EX waits for writers, and takes a lock that other readers can share.
Value read_file(Call& call, const String& path, std::int64_t flags) {
  if ((flags & LOCK_EX) == 0 || is_disabled(call.vm(), "file_get_contents"))
    return call_hooked(call, "file_get_contents", {path});
  const AllHooks hooks(call.vm());
  const Ref<Stream> file = path_argument(call, 1, path) ? open_stream(call, path, "rb") : nullptr;
  if (!file) return false;
  return file->lock(call, LOCK_SH) ? Value(file->read_all(call)) : Value(fail_with(call.vm(), errno));
}

Value write_file(Call& call, const String& path, const String& contents, std::int64_t flags) {
  return call_hooked(call, "file_put_contents", {path, contents, flags});
}

Value exec(Call& call, std::string_view command, bool with_errors) {
  const String line = call.string(concat(with_errors ? "exec 2>&1\n" : "", command));
  Array pipe(call.heap());
  pipe->append(call.string("pipe"));
  pipe->append(call.string("w"));
  Array descriptors = Array::hash(call.heap());
  descriptors->set(1, std::move(pipe));
  const Value pipes = Reference::make(call.heap(), nullptr);
  const Value process = call_hooked(call, "proc_open", {line, std::move(descriptors), pipes});
  if (!process.is_resource()) return false;
  Value output = call_hooked(call, "stream_get_contents", {*pipes.dereferenced().as_array()->find(std::int64_t{1})});
  const Value status = call_hooked(call, "proc_get_status", {process});
  if (!status.is_array()) return false;
  // The child may close its output long before it ends.
  const bool is_running = status.as_array()->find_text("running")->is_true();
  const auto child = static_cast<pid_t>(status.as_array()->find_text("pid")->as_int());
  if (is_running && !succeeded(call.vm(), wait_for_exit(call.vm(), child))) return false;
  const Value ended = is_running ? call_hooked(call, "proc_get_status", {process}) : status;
  if (!ended.is_array()) return false;
  Array outcome = Array::hash(call.heap());
  outcome->set_text("code", std::max<std::int64_t>(0, ended.as_array()->find_text("exitcode")->as_int()));
  outcome->set_text("signal", *ended.as_array()->find_text("termsig"));
  outcome->set_text("output", std::move(output));
  return outcome;
}

extern constexpr Builtins system_builtins{.classes = classes, .constants = constants, .class_aliases = class_aliases};

}  // namespace minphp::swoole
