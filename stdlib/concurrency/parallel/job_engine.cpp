#include "stdlib/concurrency/parallel/job_engine.h"

#include <netinet/in.h>
#include <sys/un.h>

#include <cstring>

#include "vm/sdk/builtin.h"
#include "vm/sdk/scheduling.h"
#include "vm/sdk/scripts.h"
#include "vm/sdk/system.h"

namespace minphp::parallel {
namespace {

// The caller stands in for the host, so its output buffers and its error handler see what the job says.
class CallerAsHost final : public Host, public AddressFilter {
 public:
  explicit CallerAsHost(Job& job) : job_(job) {}

  bool write_output(std::string_view bytes) override {
    job_.tell([text = std::string(bytes)](Vm& caller) { caller.output.write(text); }, bytes.size());
    return true;
  }

  void write_log(std::string_view bytes) override {
    job_.tell([text = std::string(bytes)](Vm& caller) { caller.host.write_log(text); }, bytes.size());
  }

  // A fatal error becomes the outcome.
  bool take_diagnostic(const Diagnostic& diagnostic) override {
    if ((diagnostic.level & level::fatal) != 0) return true;
    engine->output.flush();
    job_.tell(
        [diagnostic](Vm& caller) {
          caller.raise_at(diagnostic.level, diagnostic.message, {diagnostic.file, diagnostic.line, diagnostic.column});
        },
        diagnostic.message.size());
    return true;
  }

  std::optional<std::string> find_source(std::string_view path) override {
    return job_.ask<std::optional<std::string>>(
        [wanted = std::string(path)](Vm& caller) { return caller.host.find_source(wanted); });
  }

  [[nodiscard]] std::span<const OptionalModule* const> optional_modules() const override {
    return job_.surroundings.optional_modules;
  }

  [[nodiscard]] bool allows(const sockaddr& address) const override {
    sockaddr_storage copy{};
    const int family = address.sa_family;
    std::memcpy(&copy, &address,
                family == AF_UNIX    ? sizeof(sockaddr_un)
                : family == AF_INET6 ? sizeof(sockaddr_in6)
                                     : sizeof(sockaddr));
    return job_.ask<bool>([copy](Vm& caller) { return caller.system.allows(reinterpret_cast<const sockaddr&>(copy)); });
  }

  Vm* engine = nullptr;

 private:
  Job& job_;
};

struct RunningJob final : LastingState {
  Job* job = nullptr;
  Program* program = nullptr;
  Program::Progress progress;
};

// The job's first autoloader.
void load_class(Call& call, std::string_view name) {
  auto& running = call.vm().state<RunningJob>();
  Program& program = *running.program;
  if (program.declare_class(call.vm(), name) || !running.job->surroundings.has_autoloaders) return;
  call.vm().output.flush();
  const bool is_loaded = running.job->ask<bool>([&program, wanted = std::string(name)](Vm& caller) {
    const Class* klass = caller.registry.find_class(wanted);
    program.record(caller);
    if (klass != nullptr) program.record_class(wanted, *klass);
    return klass != nullptr;
  });
  if (!call.vm().limits.check()) return;
  program.catch_up(call.vm(), running.progress);
  if (is_loaded && !call.failed() && call.vm().registry.classes().find(name) == nullptr) {
    program.declare_class(call.vm(), name);
  }
}

Parcel call_closure(Vm& vm, Job& job) {
  const Value call = unpack(vm, std::exchange(job.call, {}));
  if (vm.failed()) return {};
  const std::span<Value> parts = call.as_array()->list_values();
  const Value result = resolve_callable(vm, parts[0]).apply(vm, parts[1].as_array());
  return vm.failed() ? Parcel() : pack(vm, result.dereferenced());
}

// One that cannot be copied gives way to an Error that says so, and says what it was.
Parcel pack_exception(Vm& vm) {
  const ObjectRef thrown = vm.take_failure().exception;
  Parcel parcel = pack(vm, thrown);
  if (vm.failures.kind != Failure::Exception) return parcel;
  const auto message_of = [](Object& throwable) {
    const Value& message = slot_of(throwable, ThrowableSlot::Message);
    return message.is_string() ? message.as_string().view() : "";
  };
  const ObjectRef refusal = vm.take_failure().exception;
  const ObjectRef error = make_throwable(vm, vm.registry.builtin_class("Error"),
                                         concat(message_of(*refusal), ", after the job threw ",
                                                thrown->klass().display_name(), ": ", message_of(*thrown)));
  for (const ThrowableSlot slot : {ThrowableSlot::File, ThrowableSlot::Line})
    slot_of(*error, slot) = slot_of(*thrown, slot);
  return pack(vm, error);
}

Outcome run_to_outcome(Vm& vm, Job& job) {
  Outcome outcome;
  if (vm.limits.check()) outcome.value = call_closure(vm, job);
  if (vm.failures.kind == Failure::Exception) {
    outcome = {Failure::Exception, pack_exception(vm)};
    if (Loop* loop = Loop::existing(vm)) loop->note_abrupt_end();
  }
  if (vm.failures.kind == Failure::Exit) outcome = {.failure = Failure::Exit, .exit_status = vm.failures.exit_status};
  if (!vm.limits.interrupted) shut_down(vm);
  if (vm.diagnostics.fatal_error) outcome = {.failure = Failure::Fatal, .fatal_error = *vm.diagnostics.fatal_error};
  return outcome;
}

}  // namespace

void run_job(Job& job, Program& program) {
  CallerAsHost host(job);
  VmInstance vm(host, *job.surroundings.catalog);
  host.engine = &vm;
  const HostEntry entry(vm);
  auto& running = vm.state<RunningJob>();
  running.job = &job;
  running.program = &program;
  job.attach(&vm);
  // An interruption is used up by the code that it ends, and a shutdown function may come after that.
  vm.state<FatalErrorWatch>().happened = [](Vm& failed) { failed.state<RunningJob>().job->attach(&failed); };
  job.surroundings.apply(vm, {std::shared_ptr<void>(), &host});
  vm.registry.autoloaders.emplace_back(
      *vm.registry.make_builtin("load_class(string $class): void", body_of<load_class>));
  program.catch_up(vm, running.progress);
  Outcome outcome = run_to_outcome(vm, job);
  vm.state<FatalErrorWatch>().happened = [](Vm& /*failed*/) {};
  job.attach(nullptr);
  job.finish(std::move(outcome));
}

}  // namespace minphp::parallel
