#include "stdlib/concurrency/parallel/program.h"

#include "vm/sdk/scripts.h"

namespace minphp::parallel {
namespace {

// A name that cannot cross, such as a constant that holds a file, is no concern of a job that does not use it.
void forgive_refusal(Vm& vm) {
  if (vm.failures.kind == Failure::Exception && vm.failures.exception.get()->is_instance_of("Error")) vm.take_failure();
}

}  // namespace

template <typename Item>
const Item* Program::next(const std::deque<Item>& list, std::size_t& position) {
  const std::scoped_lock lock(mutex_);
  return position < list.size() ? &list[position++] : nullptr;
}

template <typename Item>
void Program::add(std::deque<Item>& list, Item item) {
  const std::scoped_lock lock(mutex_);
  list.push_back(std::move(item));
}

void Program::record(Vm& caller) {
  const Registry& registry = caller.registry;
  while (recorded_.constants < registry.constants().size() && !caller.failed()) {
    const Constant& constant = *registry.constants()[recorded_.constants++].value;
    if (constant.builtin != nullptr) continue;
    Parcel value = pack(caller, constant.value);
    if (!caller.failed()) add(constants_, {std::string(constant.name.view()), std::move(value)});
    forgive_refusal(caller);
  }
  while (recorded_.functions < registry.functions().size()) {
    const Function& function = *registry.functions()[recorded_.functions++].value;
    if (function.is_builtin()) continue;
    share_with_threads(*function.code->file);
    add(functions_, function.code);
  }
  while (recorded_.classes < registry.classes().size()) {
    const auto& [name, klass] = registry.classes()[recorded_.classes++];
    if (klass != nullptr) record_class(name, *klass);
  }
  while (recorded_.files < registry.included_files.size()) {
    add(files_, std::string(registry.included_files[recorded_.files++].name));
  }
}

void Program::record_class(std::string_view name, const Class& klass) {
  const bool is_alias = !equals_ignoring_case(name, klass.name);
  if (klass.is(modifier::is_anonymous) || (klass.is_builtin() && !is_alias)) return;
  if (!klass.is_builtin()) share_with_threads(*klass.code->file);
  const std::scoped_lock lock(mutex_);
  NamedClass named{is_alias ? nullptr : klass.code, std::string(klass.name.view())};
  if (classes_.insert_or_assign(lowercase(name), std::move(named)).second && is_alias) aliases_.emplace_back(name);
}

void Program::catch_up(Vm& job, Progress& progress) {
  Registry& registry = job.registry;
  auto& borrowed = job.state<BorrowedCode>();
  while (const std::string* path = next(files_, progress.files)) {
    registry.note_included(*path);
  }
  while (const FunctionCode* const* code = next(functions_, progress.functions)) {
    borrowed.files.insert((*code)->file);
    if (registry.functions().find((*code)->name) != nullptr) continue;
    registry.add_function(registry.make_function(**code, nullptr));
  }
  // A type check asks no autoloader, and so would miss an alias of the class that it is given.
  while (const std::string* alias = job.failed() ? nullptr : next(aliases_, progress.aliases)) {
    if (registry.classes().find(*alias) == nullptr) declare_class(job, *alias);
    forgive_refusal(job);
  }
  while (const NamedValue* constant = job.failed() ? nullptr : next(constants_, progress.constants)) {
    Value value = unpack(job, constant->value);
    if (!job.failed()) registry.add_constant(constant->name, std::move(value));
    forgive_refusal(job);
  }
}

bool Program::declare_class(Vm& job, std::string_view name) {
  NamedClass known;
  {
    const std::scoped_lock lock(mutex_);
    const auto found = classes_.find(lowercase(name));
    if (found == classes_.end()) return false;
    known = found->second;
  }
  if (known.code == nullptr) {
    if (Class* real = job.registry.find_class(known.real_name)) job.registry.add_class(String(job.heap, name), *real);
    return true;
  }
  job.state<BorrowedCode>().files.insert(known.code->file);
  // The caller has heard the declaration's warnings already.
  const int levels = std::exchange(job.diagnostics.error_reporting, job.diagnostics.error_reporting & level::fatal);
  minphp::declare_class(job, *known.code);
  job.diagnostics.error_reporting = levels;
  return true;
}

}  // namespace minphp::parallel
