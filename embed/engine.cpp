// Running code, calling functions, and globals.
#include "embed/core.h"
#include "embed/script.h"
#include "vm/engine/code_store.h"
#include "vm/loading/scripts.h"
#include "vm/semantics/instances.h"
#include "vm/semantics/references.h"

namespace minphp::api {

using detail::Core;

namespace {

php::Value run_loaded_file(Vm& vm, const LoadedFile& file) {
  constexpr std::size_t large_heap = std::size_t{4} << 20;
  if (vm.heap.used() > large_heap) vm.limits.expect_slow_steps();
  return run_file(vm, file);
}

php::Value run_source(Vm& vm, std::string_view source, const CompileOptions& options) {
  return run_loaded_file(vm, compile_once(vm, source, options, Declarations::Kept));
}

void limit_steps(Vm& vm, std::uint64_t steps) {
  const bool is_limited = steps != no_step_limit && steps < StepLimit::unlimited;
  StepLimit& limit = vm.limits.steps;
  const std::int64_t used = limit.for_each_entry - limit.left;
  limit.is_counted = true;
  limit.for_each_entry = is_limited ? static_cast<std::int64_t>(steps) : StepLimit::unlimited;
  limit.left = limit.for_each_entry - used;
}

}  // namespace

Engine::Engine(Options&& options, Result<void>& configured) : link_(new detail::Link{.engine = this}) {
  new Core(*link_, std::move(options));
  Result<Value> entered = detail::enter(link_, [&configured](Core& core) {
    if (core.options.step_limit) limit_steps(core.vm, *core.options.step_limit);
    configured = configure(core);
    core.note_time_limits();
    core.note_memory_limit();
    core.vm.take_failure();
    return php::Value();
  });
  if (!entered) configured = std::move(entered).failure();
}

Result<Engine> Engine::make(Options options) {
  Result<void> configured;
  Engine engine(std::move(options), configured);
  if (!configured) return std::move(configured).failure();
  return engine;
}

Engine::Engine(Engine&& other) noexcept : link_(std::exchange(other.link_, nullptr)) {
  if (link_ != nullptr) link_->engine = this;
}

Engine& Engine::operator=(Engine&& other) noexcept {
  Engine old(std::move(other));
  std::swap(link_, old.link_);
  if (link_ != nullptr) link_->engine = this;
  if (old.link_ != nullptr) old.link_->engine = &old;
  return *this;
}

Engine::~Engine() {
  if (link_ == nullptr) return;
  Core::retire(*link_);
  release(*link_);
}

Result<void> Engine::set_step_limit(std::uint64_t steps) {
  if (!is_alive(link_)) return detail::engine_is_gone();
  Vm& vm = link_->core->vm;
  if (!vm.limits.steps.is_counted) return detail::usage_error("The engine was made without Options::step_limit");
  limit_steps(vm, steps);
  return {};
}

std::uint64_t Engine::steps_used() const {
  const StepLimit* steps = is_alive(link_) ? &link_->core->vm.limits.steps : nullptr;
  return steps != nullptr && steps->is_counted ? steps->for_each_entry - steps->left : 0;
}

Result<Value> Engine::run_code(std::string_view code) {
  return detail::enter(
      link_, [code](Core& core) { return run_source(core.vm, code, {.path = "eval", .kind = SourceKind::Code}); });
}

Result<Value> Engine::run_script(const Script& script) {
  if (Core::file_of(script) == nullptr) return detail::usage_error("The script has been moved from");
  return detail::enter(link_, [&script](Core& core) { return run_loaded_file(core.vm, file_to_run(core.vm, script)); });
}

Result<Value> Engine::run_path(const std::string& path) {
  Result<Source> source = Source::read(path);
  if (!source) return std::move(source).failure();
  return detail::enter(link_, [&source](Core& core) {
    core.vm.registry.note_included(source->name);
    return run_source(core.vm, source->text, {.path = source->name});
  });
}

Result<Value> Engine::invoke(std::string_view name, detail::Values values) {
  return detail::enter_with(link_, values, [name](Core& core, Arguments arguments) {
    Vm& vm = core.vm;
    if (php::Function* function = vm.registry.find_function(name)) return Callable(*function).call(vm, arguments);
    const Callable callable = detail::require_callable(vm, String(vm.heap, name));
    return callable ? callable.call(vm, arguments) : php::Value();
  });
}

Result<Value> Engine::instantiate(std::string_view class_name, detail::Values values) {
  return detail::enter_with(link_, values, [class_name](Core& core, Arguments arguments) -> php::Value {
    Vm& vm = core.vm;
    php::Class* klass = vm.registry.require_class(class_name);
    if (klass == nullptr) return {};
    if (const php::Function* made_by = klass->magic.constructor; made_by && !is_accessible(*made_by, nullptr)) {
      vm.throw_error("Call to ", visibility_name(made_by->modifiers), " ", made_by->qualified_name(),
                     "() from global scope");
      return {};
    }
    return construct(vm, *klass, Array::list(vm.heap, arguments));
  });
}

Result<Value> Engine::read_global(std::string_view name) {
  return detail::enter(link_, [name](Core& core) {
    const php::Value* cell = core.vm.globals.find(String(core.vm.heap, name));
    return cell != nullptr ? cell->dereferenced() : php::Value();
  });
}

Result<void> Engine::write_global(std::string_view name, const Value& value) {
  const auto write = [name](Core& core, Arguments given) {
    assign(core.vm, core.vm.globals.find_or_add(String(core.vm.heap, name)), given[0]);
    return php::Value();
  };
  return detail::enter_with(link_, {&value, 1}, write).failure();
}

Result<void> Engine::add_constant(std::string_view name, const Value& value) {
  const auto add = [name](Core& core, Arguments given) {
    if (!core.vm.registry.add_constant(name, given[0])) core.vm.throw_error("Constant ", name, " already defined");
    return php::Value();
  };
  return detail::enter_with(link_, {&value, 1}, add).failure();
}

}  // namespace minphp::api
