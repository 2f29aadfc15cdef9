// Walking any Traversable to its end, and InternalIterator.
#include "stdlib/support/array_building.h"
#include "stdlib/support/internal_iterator.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

// `visit` gives false to stop. The count includes the element that stopped it.
template <typename Visit>
std::int64_t walk(Vm& vm, Object& traversable, Visit visit) {
  const Ref<Iteration> iteration = iterate(vm, traversable);
  if (!iteration) return 0;
  const ShownToCollector shown(vm.coroutine(), iteration);
  std::int64_t count = 0;
  for (iteration->rewind(vm); !vm.failed() && iteration->valid(vm); iteration->next(vm)) {
    ++count;
    if (!visit() || vm.failed() || !vm.tick_round()) break;
  }
  return count;
}

Array iterator_to_array(Call& call, const Value& iterable, bool preserve_keys) {
  Vm& vm = call.vm();
  if (iterable.is_array() && (preserve_keys || iterable.as_array()->is_dense())) return iterable.as_array();
  Array result(call.heap());
  if (iterable.is_array()) {
    for (const auto [key, value] : iterable.as_array()) result->append(value.copy_for_container());
    return result;
  }
  const Ref<Iteration> iteration = iterate(vm, iterable.as_object());
  if (!iteration) return result;
  Value value;
  const ShownToCollector shown(vm.coroutine(), iteration, result, value);
  iteration->rewind(vm);
  for (bool moves_on = false; vm.tick_round(); moves_on = true) {
    value = iteration->turn(vm, moves_on);
    if (value.is_undefined() || vm.failed()) break;
    if (value.is_reference()) value = Value(value.dereferenced());
    if (!preserve_keys) {
      result->append(std::move(value));
      continue;
    }
    Value key = iteration->key(vm);
    if (!key.is_int() && !key.is_string() && !vm.failed()) key = to_key_value(vm, key, Access::Write);
    if (vm.failed()) break;
    set_in_order(*result, as_key(key), std::move(value));
  }
  return result;
}

std::int64_t iterator_count(Call& call, const Value& iterable) {
  if (iterable.is_array()) return iterable.as_array().size();
  return walk(call.vm(), iterable.as_object(), [] { return true; });
}

std::int64_t iterator_apply(Call& call, Object& traversable, const Callable& callback, const Array* given) {
  std::vector<Value> arguments;
  for (const auto [key, value] : given != nullptr ? *given : Array()) arguments.push_back(value);
  const ShownToCollector shown(call.vm().coroutine(), arguments);
  return walk(call.vm(), traversable, [&] { return is_truthy(callback.call(call.vm(), arguments)); });
}

// Null on failure.
Ref<Iteration> started(Call& call) {
  auto& state = call.state<InternalIterator>();
  if (!state.iteration) {
    call.vm().throw_error("The InternalIterator object has not been properly initialized");
  } else if (!std::exchange(state.is_rewound, true)) {
    state.iteration->rewind(call.vm());
  }
  return call.failed() ? nullptr : state.iteration;
}

Failed refuse_construction(Call& call) { return call.vm().throw_error("Cannot manually construct InternalIterator"); }

Value current(Call& call) {
  const Ref<Iteration> iteration = started(call);
  const Value value = iteration && iteration->valid(call.vm()) ? iteration->current(call.vm()) : Value(nullptr);
  return value.dereferenced();
}

Value key(Call& call) {
  const Ref<Iteration> iteration = started(call);
  return iteration ? iteration->key(call.vm()) : Value();
}

void next(Call& call) {
  if (const Ref<Iteration> iteration = started(call)) iteration->next(call.vm());
}

bool valid(Call& call) {
  const Ref<Iteration> iteration = started(call);
  return iteration && iteration->valid(call.vm());
}

void rewind(Call& call) {
  call.state<InternalIterator>().is_rewound = false;
  started(call);
}

constexpr auto functions = builtin_table(
    builtin<iterator_apply>("iterator_apply(Traversable $iterator, callable $callback, ?array $args = null): int"),
    builtin<iterator_count>("iterator_count(Traversable|array $iterator): int"),
    builtin<iterator_to_array>("iterator_to_array(Traversable|array $iterator, bool $preserve_keys = true): array"));

constexpr auto internal_iterator_members =
    builtin_table(builtin<refuse_construction>("private __construct()"), builtin<current>("current(): mixed"),
                  builtin<key>("key(): mixed"), builtin<next>("next(): void"), builtin<valid>("valid(): bool"),
                  builtin<rewind>("rewind(): void"));

constexpr auto classes = builtin_table(builtin_class<InternalIterator>(
    "final class InternalIterator implements Iterator; unserializable sealed", internal_iterator_members));

}  // namespace

extern constexpr Builtins traversal_builtins{.functions = functions, .classes = classes};

}  // namespace minphp
