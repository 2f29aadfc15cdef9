// CachingIterator and RecursiveCachingIterator, which stay one element behind their inner iterator.
#include "stdlib/php/spl/subclassing.h"
#include "stdlib/php/spl_iterators/outer_iterator.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

using namespace spl;

enum Flag : std::int64_t {
  CallToString = 1,
  UseKey = 2,
  UseCurrent = 4,
  UseInner = 8,
  StringSources = 15,
  CatchGetChild = 16,
  FullCache = 256,
  PublicFlags = 0xffff
};

struct Caching final : OuterIterator {
  void trace(Tracer& tracer) const override {
    OuterIterator::trace(tracer);
    tracer(cache);
    tracer(children);
  }
  void forget() override {
    OuterIterator::forget();
    text = String::empty_string();
    children = nullptr;
  }
  [[nodiscard]] bool has(std::int64_t flag) const { return (flags & flag) != 0; }

  std::int64_t flags = 0;
  bool is_recursive = false;
  String text = String::empty_string();
  Array cache;
  ObjectRef children;
};

bool check_flags(Call& call, std::size_t number) {
  if (std::popcount(static_cast<std::uint64_t>(call.argument(number).as_int() & StringSources)) <= 1) return true;
  call.value_error(number,
                   "must contain only one of CachingIterator::CALL_TOSTRING, CachingIterator::TOSTRING_USE_KEY, "
                   "CachingIterator::TOSTRING_USE_CURRENT, or CachingIterator::TOSTRING_USE_INNER");
  return false;
}

template <bool recursive>
void construct_caching(Call& call, Object& iterator, std::int64_t flags) {
  auto& caching = outer_state<Caching>(call);
  if (!check_flags(call, 2) || !caching.construct(call, iterator)) return;
  caching.flags = flags & PublicFlags;
  caching.is_recursive = recursive;
}

void fetch_children(Vm& vm, Caching& caching) {
  if (is_truthy(call_method(vm, *caching.inner, "hasChildren"))) {
    const Value children = call_method(vm, *caching.inner, "getChildren");
    if (!vm.failed()) {
      caching.children = construct(vm, vm.registry.builtin_class("RecursiveCachingIterator"),
                                   Array::list(vm.heap, Arguments{children, caching.flags}));
    }
  }
  if (caching.has(CatchGetChild) && vm.failures.kind == Failure::Exception) vm.take_failure();
}

void next(Call& call, Caching& caching) {
  Vm& vm = call.vm();
  if (!caching.fetch(vm)) return;
  if (caching.has(FullCache)) {
    const Value key = to_key_value(vm, Value(caching.key));
    if (vm.failed()) return;
    caching.cache.edit(vm.heap).set(as_key(key), or_null(caching.current));
  }
  if (caching.is_recursive) fetch_children(vm, caching);
  if (vm.failed()) return;
  if (caching.has(UseInner | CallToString))
    caching.text = to_string(vm, caching.has(UseInner) ? caching.inner : or_null(caching.current));
  caching.step_inner(vm);
}

void rewind(Call& call, Caching& caching) {
  caching.rewind(call.vm());
  caching.cache = {};
  next(call, caching);
}

bool has_next(Call& call, Caching& caching) { return caching.inner_is_valid(call.vm()); }

Value as_text(Call& call, Caching& caching) {
  if (!caching.has(StringSources)) {
    call.vm().throw_new("BadMethodCallException", call.self().klass().display_name(),
                        " does not fetch string value (see CachingIterator::__construct)");
  }
  if (!caching.has(UseKey | UseCurrent)) return caching.text;
  return to_string(call.vm(), or_null(caching.has(UseKey) ? caching.key : caching.current));
}

std::int64_t get_flags(Call& /*call*/, Caching& caching) { return caching.flags; }

void set_flags(Call& call, Caching& caching, std::int64_t flags) {
  if (!check_flags(call, 1)) return;
  if (const std::int64_t lost = caching.flags & ~flags; (lost & (CallToString | UseInner)) != 0) {
    call.vm().throw_new("InvalidArgumentException", "Unsetting flag ",
                        (lost & CallToString) != 0 ? "CALL_TO_STRING" : "TOSTRING_USE_INNER", " is not possible");
    return;
  }
  const bool starts_cache = (flags & ~caching.flags & FullCache) != 0;
  caching.flags = flags & PublicFlags;
  if (starts_cache) caching.cache = {};
}

bool has_cache(Call& call, Caching& caching) {
  if (caching.has(FullCache)) return true;
  call.vm().throw_new("BadMethodCallException", call.self().klass().display_name(),
                      " does not use a full cache (see CachingIterator::__construct)");
  return false;
}

bool may_index(Call& call, Caching& caching) { return coerce_argument(call, 1, "string") && has_cache(call, caching); }

Value offset_get(Call& call, Caching& caching, const Value& key) {
  if (!may_index(call, caching)) return {};
  if (const Value* found = caching.cache->find(key.as_string())) return *found;
  call.vm().warning("Undefined array key \"", key.as_string(), "\"");
  return nullptr;
}

void offset_set(Call& call, Caching& caching, const Value& key, const Value& value) {
  if (may_index(call, caching)) caching.cache.edit(call.heap()).set(key.as_string(), value);
}

void offset_unset(Call& call, Caching& caching, const Value& key) {
  if (may_index(call, caching)) caching.cache.edit(call.heap()).remove(key.as_string());
}

bool offset_exists(Call& call, Caching& caching, const Value& key) {
  const Value* found = may_index(call, caching) ? caching.cache->find(key.as_string()) : nullptr;
  return found != nullptr && found->is_set();
}

Array get_cache(Call& call, Caching& caching) { return has_cache(call, caching) ? caching.cache : Array(); }
std::int64_t count(Call& call, Caching& caching) { return get_cache(call, caching).size(); }
bool has_children(Call& /*call*/, Caching& caching) { return static_cast<bool>(caching.children); }
Value get_children(Call& /*call*/, Caching& caching) { return caching.children; }

constexpr auto members = builtin_table(
    member("const int CALL_TOSTRING = 1"), member("const int CATCH_GET_CHILD = 16"),
    member("const int TOSTRING_USE_KEY = 2"), member("const int TOSTRING_USE_CURRENT = 4"),
    member("const int TOSTRING_USE_INNER = 8"), member("const int FULL_CACHE = 256"),
    builtin<construct_caching<false>>("__construct(Iterator $iterator, int $flags = CachingIterator::CALL_TOSTRING)"),
    builtin<constructed<rewind>>("rewind(): tentative void"),
    builtin<constructed<has_current>>("valid(): tentative bool"), builtin<constructed<next>>("next(): tentative void"),
    builtin<constructed<has_next>>("hasNext(): tentative bool"), builtin<constructed<as_text>>("__toString(): string"),
    builtin<constructed<get_flags>>("getFlags(): tentative int"),
    builtin<constructed<set_flags>>("setFlags(int $flags): tentative void"),
    builtin<constructed<get_cache>>("getCache(): tentative array"),
    builtin<constructed<offset_get>>("offsetGet($key): tentative mixed"),
    builtin<constructed<offset_set>>("offsetSet($key, mixed $value): tentative void"),
    builtin<constructed<offset_unset>>("offsetUnset($key): tentative void"),
    builtin<constructed<offset_exists>>("offsetExists($key): tentative bool"),
    builtin<constructed<count>>("count(): tentative int"));

constexpr auto recursive_members =
    builtin_table(builtin<construct_caching<true>>(
                      "__construct(RecursiveIterator $iterator, int $flags = RecursiveCachingIterator::CALL_TOSTRING)"),
                  builtin<constructed<has_children>>("hasChildren(): tentative bool"),
                  builtin<constructed<get_children>>("getChildren(): tentative ?RecursiveCachingIterator"));

constexpr auto classes = builtin_table(
    builtin_class<Caching>(
        "class CachingIterator extends IteratorIterator implements ArrayAccess, Countable, Stringable", members),
    builtin_class("class RecursiveCachingIterator extends CachingIterator implements RecursiveIterator",
                  recursive_members));

}  // namespace

extern constexpr Builtins spl_caching_iterator_builtins{.classes = classes};

}  // namespace minphp
