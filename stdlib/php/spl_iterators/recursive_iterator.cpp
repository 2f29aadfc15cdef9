// RecursiveIteratorIterator: a walk over a tree of iterators, with a stack of its own. RecursiveTreeIterator draws one.
#include "stdlib/php/spl/subclassing.h"
#include "stdlib/php/spl_iterators/outer_iterator.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

using namespace spl;

enum Mode : std::int64_t { LeavesOnly, SelfFirst, ChildFirst };
constexpr std::int64_t catch_get_child = 16;

// What to do next at one level.
enum class Step : std::uint8_t { Advance, Start, Test, YieldSelf, Descend };

struct Level {
  Ref<Iteration> iteration;
  ObjectRef iterator;
  Step step = Step::Start;
  Function* has_children = nullptr;  // the iterator's, once it has been needed
};

// Any call may rewind the walk, so none is made through a pointer into `levels`.
struct TreeWalk : ForwardingState {
  explicit TreeWalk(Vm& vm) : levels(vm.heap) {}

  void trace(Tracer& tracer) const override {
    for (const Level& level : levels) {
      tracer(level.iteration);
      tracer(level.iterator);
    }
  }
  [[nodiscard]] Object* forwarding_target() const override {
    return is_ready() ? levels.back().iterator.get() : nullptr;
  }
  Ref<Iteration> iterate(Vm& vm, Object& self, bool by_reference) override;
  [[nodiscard]] bool is_ready() const { return !levels.empty(); }
  static Failed refuse_use(Call& call) {
    return call.vm().throw_error("The ", call.self().klass().display_name(), " instance wasn't initialized properly");
  }
  [[nodiscard]] std::int64_t depth() const { return static_cast<std::int64_t>(levels.size()) - 1; }
  [[nodiscard]] Ref<Iteration> innermost() const { return levels.back().iteration; }

  Value ask_inner(Vm& vm, std::string_view method) const {
    return call_method(vm, *ObjectRef(levels.back().iterator), method);
  }
  Value inner_has_children(Vm& vm) {
    Level& level = levels.back();
    if (level.has_children == nullptr) level.has_children = level.iterator->klass().methods.find("hasChildren");
    return call_method(vm, *ObjectRef(level.iterator), *level.has_children);
  }
  Value run(Vm& vm, Function* hook) {
    return hook != nullptr ? call_method(vm, Object::holding(*this), *hook) : Value();
  }

  // Whether the walk may go on, perhaps by dropping an exception.
  bool survives(Vm& vm) const {
    if ((flags & catch_get_child) != 0 && vm.failures.kind == Failure::Exception) vm.take_failure();
    return !vm.failed();
  }

  void leave_level() {
    if (depth() == 0) return;
    const Level left = std::move(levels.back());
    levels.pop_back();
  }

  // Each is true if the walk stops at the current element.
  bool test(Vm& vm) {
    const bool is_parent = is_truthy(has_children != nullptr ? run(vm, has_children) : inner_has_children(vm));
    levels.back().step = Step::Advance;
    if (!survives(vm)) return true;
    if (is_parent && (max_depth == -1 || depth() < max_depth) && mode >= LeavesOnly && mode <= ChildFirst) {
      levels.back().step = mode == SelfFirst ? Step::YieldSelf : Step::Descend;
      return false;
    }
    if (is_parent && mode == LeavesOnly) return false;
    run(vm, next_element);
    survives(vm);
    return true;
  }
  bool descend(Vm& vm) {
    const Value child = get_children != nullptr ? run(vm, get_children) : ask_inner(vm, "getChildren");
    if (vm.failed()) {
      if (survives(vm)) levels.back().step = Step::Advance;
      return vm.failed();
    }
    if (!child.is_object() || !child.as_object().is_instance_of("RecursiveIterator")) {
      vm.throw_new("UnexpectedValueException",
                   "Objects returned by RecursiveIterator::getChildren() must implement RecursiveIterator");
      return true;
    }
    levels.back().step = mode == ChildFirst ? Step::YieldSelf : Step::Advance;
    const Ref<Iteration> iteration = minphp::iterate(vm, child.as_object());
    if (!iteration) return true;
    levels.push_back({iteration, ObjectRef(&child.as_object())});
    iteration->rewind(vm);
    run(vm, begin_children);
    return begin_children != nullptr && !survives(vm);
  }

  void advance(Vm& vm) {
    while (!vm.failed() && vm.tick_round()) {
      switch (levels.back().step) {
        case Step::Advance:
          innermost()->next(vm);
          if (!survives(vm)) return;
          [[fallthrough]];
        case Step::Start:
          if (innermost()->valid(vm)) {
            levels.back().step = Step::Test;
          } else if (depth() == 0 || vm.failed()) {
            return;
          } else {
            run(vm, end_children);
            if (survives(vm)) leave_level();
          }
          break;
        case Step::Test:
          if (test(vm)) return;
          break;
        case Step::YieldSelf:
          run(vm, next_element);
          levels.back().step = mode == SelfFirst ? Step::Descend : Step::Advance;
          return;
        case Step::Descend:
          if (descend(vm)) return;
      }
    }
  }

  HeapVector<Level> levels;
  std::int64_t mode = LeavesOnly;
  std::int64_t flags = 0;
  std::int64_t max_depth = -1;
  bool is_under_way = false;
  // A subclass's hooks, or null.
  Function* begin_iteration = nullptr;
  Function* end_iteration = nullptr;
  Function* has_children = nullptr;
  Function* get_children = nullptr;
  Function* begin_children = nullptr;
  Function* end_children = nullptr;
  Function* next_element = nullptr;
};

// With `caching_flags`, the tree is walked through a RecursiveCachingIterator.
Result<void> begin_walk(Call& call, Object& traversable, std::int64_t mode, std::int64_t flags,
                        std::optional<std::int64_t> caching_flags = {}) {
  Vm& vm = call.vm();
  Value root = traversable.is_instance_of("IteratorAggregate") ? call_method(vm, traversable, "getIterator")
                                                               : ObjectRef(&traversable);
  if (vm.failed()) return Failed{};
  if (!root.is_object() || !root.as_object().klass().has(Class::IsTraversable)) {
    return vm.throw_new("LogicException", traversable.klass().display_name(),
                        "::getIterator() must return an object that implements Traversable");
  }
  if (caching_flags) {
    root = construct(vm, vm.registry.builtin_class("RecursiveCachingIterator"),
                     Array::list(vm.heap, Arguments{root, *caching_flags}));
    if (vm.failed()) return Failed{};
  }
  if (!root.as_object().is_instance_of("RecursiveIterator")) {
    return vm.throw_new("InvalidArgumentException",
                        "An instance of RecursiveIterator or IteratorAggregate creating it is required");
  }
  HeapVector<Level> levels({{iterate(vm, root.as_object()), ObjectRef(&root.as_object())}}, vm.heap);
  if (vm.failed()) return Failed{};
  auto& walk = outer_state<TreeWalk>(call);
  walk.levels.swap(levels);
  walk.mode = mode;
  walk.flags = flags;
  walk.max_depth = -1;
  walk.is_under_way = false;
  walk.begin_iteration = find_override(call.self(), "beginIteration");
  walk.end_iteration = find_override(call.self(), "endIteration");
  walk.has_children = find_override(call.self(), "callHasChildren");
  walk.get_children = find_override(call.self(), "callGetChildren");
  walk.begin_children = find_override(call.self(), "beginChildren");
  walk.end_children = find_override(call.self(), "endChildren");
  walk.next_element = find_override(call.self(), "nextElement");
  return {};
}

Result<void> construct_walk(Call& call, Object& traversable, std::int64_t mode, std::int64_t flags) {
  return begin_walk(call, traversable, mode, flags);
}

void restart(Vm& vm, TreeWalk& walk) {
  while (walk.depth() > 0) {
    walk.leave_level();
    walk.run(vm, walk.end_children);
  }
  walk.levels.back().step = Step::Start;
  if (!vm.failed()) walk.innermost()->rewind(vm);
  if (!walk.is_under_way) walk.run(vm, walk.begin_iteration);
  walk.is_under_way = true;
  walk.advance(vm);
}

bool has_element(Vm& vm, TreeWalk& walk) {
  for (std::int64_t level = walk.depth(); level >= 0 && !vm.failed(); level = std::min(level - 1, walk.depth())) {
    if (Ref<Iteration>(walk.levels[level].iteration)->valid(vm)) return true;
  }
  if (walk.is_under_way) walk.run(vm, walk.end_iteration);
  walk.is_under_way = false;
  return false;
}

class TreeIteration final : public ShortStepIteration<TreeIteration> {
 public:
  explicit TreeIteration(Object& object) : object_(&object), walk_(*static_cast<TreeWalk*>(object.builtin_state())) {}

  void rewind(Vm& vm) override { restart(vm, walk_); }
  bool valid(Vm& vm) override { return has_element(vm, walk_); }
  Value current(Vm& vm) override { return walk_.innermost()->current(vm); }
  Value key(Vm& vm) override { return walk_.innermost()->key(vm); }
  void next(Vm& vm) override { walk_.advance(vm); }
  void trace(Tracer& tracer) const override { tracer(object_); }

 private:
  ObjectRef object_;
  TreeWalk& walk_;
};

Ref<Iteration> TreeWalk::iterate(Vm& vm, Object& self, bool by_reference) {
  if (by_reference || overrides_iteration(self)) return nullptr;
  if (!is_ready()) {
    vm.throw_error("Object is not initialized");
    return nullptr;
  }
  return Managed::make<TreeIteration>(vm.heap, self);
}

void rewind(Call& call, TreeWalk& walk) { restart(call.vm(), walk); }
bool valid(Call& call) { return has_element(call.vm(), outer_state<TreeWalk>(call)); }
Value key(Call& call, TreeWalk& walk) { return walk.innermost()->key(call.vm()); }
Value current(Call& call, TreeWalk& walk) { return walk.innermost()->current(call.vm()); }
void next(Call& call, TreeWalk& walk) { walk.advance(call.vm()); }
std::int64_t get_depth(Call& call) { return std::max<std::int64_t>(0, outer_state<TreeWalk>(call).depth()); }
Value get_inner(Call& /*call*/, TreeWalk& walk) { return walk.levels.back().iterator; }
Value call_get_children(Call& call, TreeWalk& walk) { return walk.ask_inner(call.vm(), "getChildren"); }
void hook(Call& /*call*/) {}

Value call_has_children(Call& call) {
  auto& walk = outer_state<TreeWalk>(call);
  return walk.is_ready() ? walk.inner_has_children(call.vm()) : false;
}

Value get_sub_iterator(Call& /*call*/, TreeWalk& walk, std::optional<std::int64_t> wanted) {
  const std::int64_t level = wanted.value_or(walk.depth());
  return level >= 0 && level <= walk.depth() ? walk.levels[level].iterator : nullptr;
}

Result<void> set_max_depth(Call& call, std::int64_t depth) {
  if (depth < -1) return call.value_error(1, "must be greater than or equal to -1");
  outer_state<TreeWalk>(call).max_depth = std::min<std::int64_t>(depth, INT32_MAX);
  return {};
}

Value get_max_depth(Call& call) {
  const std::int64_t depth = outer_state<TreeWalk>(call).max_depth;
  return depth == -1 ? Value(false) : depth;
}

constexpr auto members = builtin_table(
    member("const int LEAVES_ONLY = 0"), member("const int SELF_FIRST = 1"), member("const int CHILD_FIRST = 2"),
    member("const int CATCH_GET_CHILD = 16"),
    builtin<construct_walk>(
        "__construct(Traversable $iterator, int $mode = RecursiveIteratorIterator::LEAVES_ONLY, int $flags = 0)"),
    builtin<constructed<rewind>>("rewind(): tentative void"), builtin<valid>("valid(): tentative bool"),
    builtin<constructed<key>>("key(): tentative mixed"), builtin<constructed<current>>("current(): tentative mixed"),
    builtin<constructed<next>>("next(): tentative void"),
    builtin<get_depth>("getDepth(): tentative int").only(on_state),
    builtin<constructed<get_sub_iterator>>("getSubIterator(?int $level = null): tentative ?RecursiveIterator"),
    builtin<constructed<get_inner>>("getInnerIterator(): tentative RecursiveIterator"),
    builtin<hook>("beginIteration(): tentative void"), builtin<hook>("endIteration(): tentative void"),
    builtin<call_has_children>("callHasChildren(): tentative bool"),
    builtin<constructed<call_get_children>>("callGetChildren(): tentative ?RecursiveIterator"),
    builtin<hook>("beginChildren(): tentative void"), builtin<hook>("endChildren(): tentative void"),
    builtin<hook>("nextElement(): tentative void"),
    builtin<set_max_depth>("setMaxDepth(int $maxDepth = -1): tentative void"),
    builtin<get_max_depth>("getMaxDepth(): tentative int|false"));

// RecursiveTreeIterator

enum TreeFlag : std::int64_t { BypassCurrent = 4, BypassKey = 8 };
enum PrefixPart : std::uint8_t { Left, MidHasNext, MidLast, EndHasNext, EndLast, Right, PrefixParts };

struct DrawnTree final : TreeWalk {
  explicit DrawnTree(Vm& vm)
      : TreeWalk(vm), prefixes{String::empty_string(), String(vm.heap, "| "),  String(vm.heap, "  "),
                               String(vm.heap, "|-"),  String(vm.heap, "\\-"), String::empty_string()} {}

  Ref<Iteration> iterate(Vm& /*vm*/, Object& /*self*/, bool /*by_reference*/) override { return nullptr; }

  std::array<String, PrefixParts> prefixes;
  String postfix = String::empty_string();
};

Result<void> construct_tree(Call& call, Object& traversable, std::int64_t flags, std::int64_t caching_flags,
                            std::int64_t mode) {
  return begin_walk(call, traversable, mode, flags, caching_flags);
}

String get_prefix(Call& call, DrawnTree& tree) {
  StringBuilder out(call.heap());
  out << tree.prefixes[Left].view();
  for (std::int64_t level = 0; level <= tree.depth() && !call.failed(); ++level) {
    const bool is_innermost = level == tree.depth();
    const bool has_next = call_method(call.vm(), *ObjectRef(tree.levels[level].iterator), "hasNext").is_true();
    out << tree.prefixes[is_innermost ? (has_next ? EndHasNext : EndLast) : (has_next ? MidHasNext : MidLast)].view();
  }
  out << tree.prefixes[Right].view();
  return out.finish();
}

Value get_entry(Call& call, DrawnTree& tree) {
  const Value entry = tree.innermost()->current(call.vm());
  if (call.failed()) return {};
  return entry.is_array() ? call.string("Array") : to_string(call.vm(), entry);
}

Value decorated(Call& call, DrawnTree& tree, const Value& text) {
  const String prefix = call.failed() ? String() : get_prefix(call, tree);
  if (call.failed()) return {};
  StringBuilder out(call.heap());
  out << prefix.view() << text.as_string().view() << tree.postfix.view();
  return out.finish();
}

Value drawn_current(Call& call, DrawnTree& tree) {
  return (tree.flags & BypassCurrent) != 0 ? current(call, tree) : decorated(call, tree, get_entry(call, tree));
}

Value drawn_key(Call& call, DrawnTree& tree) {
  const Value plain = key(call, tree);
  return (tree.flags & BypassKey) != 0 || call.failed() ? plain : decorated(call, tree, to_string(call.vm(), plain));
}

String get_postfix(Call& /*call*/, DrawnTree& tree) { return tree.postfix; }
void set_postfix(Call& call, const String& postfix) { call.state<DrawnTree>().postfix = postfix; }

Result<void> set_prefix_part(Call& call, std::int64_t part, const String& text) {
  if (part < 0 || part >= PrefixParts) return call.value_error(1, "must be a RecursiveTreeIterator::PREFIX_* constant");
  call.state<DrawnTree>().prefixes[part] = text;
  return {};
}

constexpr auto tree_members =
    builtin_table(member("const int BYPASS_CURRENT = 4"), member("const int BYPASS_KEY = 8"),
                  member("const int PREFIX_LEFT = 0"), member("const int PREFIX_MID_HAS_NEXT = 1"),
                  member("const int PREFIX_MID_LAST = 2"), member("const int PREFIX_END_HAS_NEXT = 3"),
                  member("const int PREFIX_END_LAST = 4"), member("const int PREFIX_RIGHT = 5"),
                  builtin<construct_tree>("__construct(RecursiveIterator|IteratorAggregate $iterator, "
                                          "int $flags = RecursiveTreeIterator::BYPASS_KEY, "
                                          "int $cachingIteratorFlags = CachingIterator::CATCH_GET_CHILD, "
                                          "int $mode = RecursiveTreeIterator::SELF_FIRST)"),
                  builtin<constructed<drawn_key>>("key(): tentative mixed"),
                  builtin<constructed<drawn_current>>("current(): tentative mixed"),
                  builtin<constructed<get_prefix>>("getPrefix(): tentative string"),
                  builtin<set_postfix>("setPostfix(string $postfix): tentative void"),
                  builtin<set_prefix_part>("setPrefixPart(int $part, string $value): tentative void"),
                  builtin<constructed<get_entry>>("getEntry(): tentative string"),
                  builtin<constructed<get_postfix>>("getPostfix(): tentative string"));

constexpr auto classes = builtin_table(
    builtin_class<TreeWalk>("class RecursiveIteratorIterator implements OuterIterator", members),
    builtin_class<DrawnTree>("class RecursiveTreeIterator extends RecursiveIteratorIterator", tree_members));

}  // namespace

extern constexpr Builtins spl_recursive_iterator_builtins{.classes = classes};

}  // namespace minphp
