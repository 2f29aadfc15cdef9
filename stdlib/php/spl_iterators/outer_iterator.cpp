// IteratorIterator, the descendants that only choose where to go next, and EmptyIterator.
#include "stdlib/php/spl_iterators/outer_iterator.h"

#include "stdlib/php/spl/array_storage.h"
#include "stdlib/php/spl/subclassing.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace spl {

Failed parent_not_constructed(Vm& vm) {
  return vm.throw_error("The object is in an invalid state as the parent constructor was not called");
}

Failed OuterIterator::refuse_use(Call& call) { return parent_not_constructed(call.vm()); }

void OuterIterator::trace(Tracer& tracer) const {
  tracer(iteration);
  tracer(inner);
  tracer(key);
  tracer(current);
}

bool OuterIterator::begin_construction(Call& call) {
  if (!std::exchange(is_constructed_, true)) return true;
  call.vm().throw_new("BadMethodCallException", call.frame().scope()->name,
                      "::getIterator() must be called exactly once per instance");
  return false;
}

bool OuterIterator::wrap(Vm& vm, Object& traversable) {
  inner = ObjectRef(&traversable);
  iteration = minphp::iterate(vm, traversable);
  return !vm.failed();
}

void OuterIterator::forget() {
  current = {};
  key = {};
}

void OuterIterator::rewind(Vm& vm) {
  forget();
  position = 0;
  if (iteration && !vm.failed()) held()->rewind(vm);
}

void OuterIterator::copy_element(Vm& vm) {
  const Ref<Iteration> source = iteration;
  if (!source || vm.failed()) return;
  current = source->current(vm);
  if (!vm.failed()) key = source->key(vm);
}

bool OuterIterator::fetch(Vm& vm) {
  forget();
  const Ref<Iteration> source = iteration;
  if (!source || vm.failed()) return false;
  current = source->turn(vm, false);
  if (current.is_undefined() || vm.failed()) return false;
  key = source->key(vm);
  return !vm.failed();
}

void OuterIterator::advance(Vm& vm) {
  forget();
  step_inner(vm);
  ++position;
}

void construct_outer(Call& call, Object& iterator) { outer_state(call).construct(call, iterator); }

}  // namespace spl

namespace {

using namespace spl;

Result<void> construct_wrapper(Call& call, Object& traversable, const String* class_name) {
  Vm& vm = call.vm();
  const bool is_aggregate = !traversable.is_instance_of("Iterator");
  Class* klass = is_aggregate && class_name != nullptr ? vm.registry.find_class(*class_name) : &traversable.klass();
  if (klass == nullptr || !traversable.is_instance_of(*klass) || !klass->has(Class::IsTraversable)) {
    return vm.throw_new("LogicException",
                        "Class to downcast to not found or not base class of or does not implement Traversable");
  }
  Function* get_iterator = klass->methods.find("getIterator");
  const bool is_callable = is_aggregate && get_iterator != nullptr && !get_iterator->is(modifier::is_abstract);
  const Value inner = is_callable ? call_method(vm, traversable, *get_iterator) : ObjectRef(&traversable);
  if (vm.failed()) return Failed{};
  if (!inner.is_object() || !inner.as_object().klass().has(Class::IsTraversable)) {
    return vm.throw_new("LogicException", klass->display_name(),
                        "::getIterator() must return an object that implements Traversable");
  }
  construct_outer(call, inner.as_object());
  return {};
}

Value get_inner(Call& /*call*/, OuterIterator& outer) { return outer.inner; }
Value key(Call& /*call*/, OuterIterator& outer) { return or_null(outer.key); }
Value current(Call& /*call*/, OuterIterator& outer) { return or_null(outer.current); }

void rewind(Call& call, OuterIterator& outer) {
  outer.rewind(call.vm());
  outer.fetch(call.vm());
}

void next(Call& call, OuterIterator& outer) {
  outer.advance(call.vm());
  outer.fetch(call.vm());
}

// rewind() and next() run the inner iterator, and so are called as methods, which its traces show. The others mostly
// give what those have left in the state, and then need no call.
class OuterIteration final : public ShortStepIteration<OuterIteration> {
 public:
  OuterIteration(Object& iterator, OuterIterator& state)
      : object_(&iterator),
        state_(state),
        methods_(iterator.klass().magic),
        reads_valid_(runs<spl::has_current>(*methods_.valid)),
        reads_current_(runs<minphp::current>(*methods_.current)),
        reads_key_(runs<minphp::key>(*methods_.key)) {}

  void rewind(Vm& vm) override { call_method(vm, *object_, *methods_.rewind); }
  bool valid(Vm& vm) override {
    return reads_valid_ ? !vm.failed() && state_.has_current() : is_truthy(call_method(vm, *object_, *methods_.valid));
  }
  Value current(Vm& vm) override {
    return reads_current_ ? or_null(state_.current) : call_method(vm, *object_, *methods_.current);
  }
  Value key(Vm& vm) override { return reads_key_ ? or_null(state_.key) : call_method(vm, *object_, *methods_.key); }
  void next(Vm& vm) override { call_method(vm, *object_, *methods_.next); }
  void trace(Tracer& tracer) const override { tracer(object_); }

 private:
  template <auto function>
  static bool runs(const Function& method) {
    return method.row != nullptr && method.row->function == body_of<constructed<function>>;
  }

  ObjectRef object_;
  OuterIterator& state_;
  const Class::MagicMethods& methods_;
  bool reads_valid_;
  bool reads_current_;
  bool reads_key_;
};

// LimitIterator

struct Limit final : OuterIterator {
  [[nodiscard]] bool is_within(std::int64_t at) const { return count == -1 || at - offset < count; }
  [[nodiscard]] bool has_current() const override { return is_within(position) && OuterIterator::has_current(); }

  std::int64_t offset = 0;
  std::int64_t count = -1;
};

Result<void> construct_limit(Call& call, Object& iterator, std::int64_t offset, std::int64_t count) {
  if (offset < 0) return call.value_error(2, "must be greater than or equal to 0");
  if (count < -1) return call.value_error(3, "must be greater than or equal to -1");
  auto& limit = outer_state<Limit>(call);
  if (!limit.construct(call, iterator)) return Failed{};
  limit.offset = offset;
  limit.count = count;
  return {};
}

std::int64_t seek_limit(Call& call, Limit& limit, std::int64_t target) {
  Vm& vm = call.vm();
  limit.forget();
  if (target < limit.offset) {
    vm.throw_new("OutOfBoundsException", "Cannot seek to ", target, " which is below the offset ", limit.offset);
  } else if (!limit.is_within(target)) {
    vm.throw_new("OutOfBoundsException", "Cannot seek to ", target, " which is behind offset ", limit.offset,
                 " plus count ", limit.count);
  } else if (target != limit.position && limit.inner->is_instance_of("SeekableIterator")) {
    call_method(vm, *limit.inner, "seek", {target});
    if (!vm.failed()) limit.position = target;
    limit.fetch(vm);
  } else {
    if (target < limit.position) limit.rewind(vm);
    while (limit.position < target && limit.inner_is_valid(vm) && vm.tick_round()) limit.advance(vm);
    if (limit.inner_is_valid(vm)) limit.fetch(vm);
  }
  return limit.position;
}

void rewind_limit(Call& call, Limit& limit) {
  limit.rewind(call.vm());
  if (!call.failed()) seek_limit(call, limit, limit.offset);
}

std::int64_t get_position(Call& /*call*/, Limit& limit) { return limit.position; }

void next_limit(Call& call, Limit& limit) {
  limit.advance(call.vm());
  if (limit.is_within(limit.position)) limit.fetch(call.vm());
}

// NoRewindIterator and InfiniteIterator

void do_nothing(Call& /*call*/) {}
bool inner_valid(Call& call, OuterIterator& outer) { return outer.inner_is_valid(call.vm()); }
Value inner_key(Call& call, OuterIterator& outer) { return outer.held()->key(call.vm()); }
Value inner_current(Call& call, OuterIterator& outer) { return outer.held()->current(call.vm()); }
void inner_next(Call& call, OuterIterator& outer) { outer.step_inner(call.vm()); }

void next_or_again(Call& call, OuterIterator& outer) {
  outer.advance(call.vm());
  if (!outer.fetch(call.vm()) && !call.failed()) rewind(call, outer);
}

// AppendIterator

struct Append final : OuterIterator {
  [[nodiscard]] bool is_ready() const override { return static_cast<bool>(list); }

  void trace(Tracer& tracer) const override {
    OuterIterator::trace(tracer);
    tracer(list);
  }
  [[nodiscard]] ArrayStorage& iterators() const { return list->state<ArrayStorage>(); }

  // Starts on the list's current iterator, if it has one.
  bool enter(Vm& vm) {
    forget();
    inner = nullptr;
    iteration = nullptr;
    const Value* element = iterators().current();
    if (element == nullptr || vm.failed()) return false;
    const Value next = element->dereferenced();
    if (!next.is_object() || !next.as_object().is_instance_of("Iterator")) {
      vm.type_error("AppendIterator can only iterate over Iterator objects, ", value_name(next), " given");
      return false;
    }
    wrap(vm, next.as_object());
    rewind(vm);
    return !vm.failed();
  }

  void settle(Vm& vm) {
    while (!inner_is_valid(vm)) {
      if (vm.failed()) return;
      iterators().advance();
      if (!enter(vm)) return;
    }
    forget();
    copy_element(vm);
  }

  ObjectRef list;  // an ArrayIterator, which scripts can get
};

void construct_append(Call& call) {
  auto& append = outer_state<Append>(call);
  if (append.begin_construction(call)) append.list = instantiate(call.vm(), "ArrayIterator");
}

void append_iterator(Call& call, Append& append, Object& iterator) {
  Vm& vm = call.vm();
  ArrayStorage& iterators = append.iterators();
  const bool was_spent = iterators.current() != nullptr && !append.inner_is_valid(vm);
  iterators.set(vm, nullptr, ObjectRef(&iterator));
  if (was_spent) iterators.advance();
  if (append.inner_is_valid(vm)) return;
  if (iterators.current() == nullptr) iterators.cursor.position = 0;
  if (append.enter(vm)) append.settle(vm);
}

void rewind_append(Call& call, Append& append) {
  append.iterators().cursor.position = 0;
  if (append.enter(call.vm())) append.settle(call.vm());
}

Value current_append(Call& call, Append& append) {
  append.fetch(call.vm());
  return or_null(append.current);
}

void next_append(Call& call, Append& append) {
  if (append.inner_is_valid(call.vm())) append.advance(call.vm());
  append.settle(call.vm());
}

Value get_index(Call& /*call*/, Append& append) { return append.iterators().current_key(); }
Value get_list(Call& /*call*/, Append& append) { return append.list; }

// EmptyIterator

Failed no_value(Call& call) {
  return call.vm().throw_new("BadMethodCallException", "Accessing the value of an EmptyIterator");
}
Failed no_key(Call& call) {
  return call.vm().throw_new("BadMethodCallException", "Accessing the key of an EmptyIterator");
}
bool never_valid(Call& /*call*/) { return false; }

constexpr auto wrapper_members = builtin_table(
    builtin<construct_wrapper>("__construct(Traversable $iterator, ?string $class = null)"),
    builtin<constructed<get_inner>>("getInnerIterator(): tentative ?Iterator"),
    builtin<constructed<rewind>>("rewind(): tentative void"),
    builtin<constructed<has_current>>("valid(): tentative bool"), builtin<constructed<key>>("key(): tentative mixed"),
    builtin<constructed<current>>("current(): tentative mixed"), builtin<constructed<next>>("next(): tentative void"));

constexpr auto limit_members =
    builtin_table(builtin<construct_limit>("__construct(Iterator $iterator, int $offset = 0, int $limit = -1)"),
                  builtin<constructed<rewind_limit>>("rewind(): tentative void"),
                  builtin<constructed<has_current>>("valid(): tentative bool"),
                  builtin<constructed<next_limit>>("next(): tentative void"),
                  builtin<constructed<seek_limit>>("seek(int $offset): tentative int"),
                  builtin<constructed<get_position>>("getPosition(): tentative int"));

constexpr auto no_rewind_members = builtin_table(builtin<construct_outer>("__construct(Iterator $iterator)"),
                                                 builtin<do_nothing>("rewind(): tentative void"),
                                                 builtin<constructed<inner_valid>>("valid(): tentative bool"),
                                                 builtin<constructed<inner_key>>("key(): tentative mixed"),
                                                 builtin<constructed<inner_current>>("current(): tentative mixed"),
                                                 builtin<constructed<inner_next>>("next(): tentative void"));

constexpr auto infinite_members = builtin_table(builtin<construct_outer>("__construct(Iterator $iterator)"),
                                                builtin<constructed<next_or_again>>("next(): tentative void"));

constexpr auto append_members =
    builtin_table(builtin<construct_append>("__construct()"),
                  builtin<constructed<append_iterator>>("append(Iterator $iterator): tentative void"),
                  builtin<constructed<rewind_append>>("rewind(): tentative void"),
                  builtin<constructed<has_current>>("valid(): tentative bool"),
                  builtin<constructed<current_append>>("current(): tentative mixed"),
                  builtin<constructed<next_append>>("next(): tentative void"),
                  builtin<constructed<get_index>>("getIteratorIndex(): tentative ?int"),
                  builtin<constructed<get_list>>("getArrayIterator(): tentative ArrayIterator"));

constexpr auto empty_members =
    builtin_table(builtin<no_value>("current(): tentative never"), builtin<do_nothing>("next(): tentative void"),
                  builtin<no_key>("key(): tentative never"), builtin<never_valid>("valid(): tentative false"),
                  builtin<do_nothing>("rewind(): tentative void"));

constexpr auto classes =
    builtin_table(builtin_class<OuterIterator>("class IteratorIterator implements OuterIterator", wrapper_members),
                  builtin_class<Limit>("class LimitIterator extends IteratorIterator", limit_members),
                  builtin_class("class NoRewindIterator extends IteratorIterator", no_rewind_members),
                  builtin_class("class InfiniteIterator extends IteratorIterator", infinite_members),
                  builtin_class<Append>("class AppendIterator extends IteratorIterator", append_members),
                  builtin_class("class EmptyIterator implements Iterator", empty_members));

}  // namespace

Ref<Iteration> spl::OuterIterator::iterate(Vm& vm, Object& self, bool by_reference) {
  if (by_reference || !is_ready()) return nullptr;
  return Managed::make<OuterIteration>(vm.heap, self, *this);
}

extern constexpr Builtins spl_outer_iterator_builtins{.classes = classes};

}  // namespace minphp
