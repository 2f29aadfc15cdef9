// FilterIterator and its descendants.
#include "stdlib/php/spl/subclassing.h"
#include "stdlib/php/spl_iterators/outer_iterator.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

using namespace spl;

void skip_rejected(Call& call, OuterIterator& filter) {
  Vm& vm = call.vm();
  if (filter.accept == nullptr) filter.accept = call.self().klass().methods.find("accept");
  while (filter.fetch(vm)) {
    if (is_truthy(call_method(vm, call.self(), *filter.accept)) || vm.failed() || !vm.tick_round()) return;
    filter.step_inner(vm);
  }
  filter.forget();
}

void rewind(Call& call, OuterIterator& filter) {
  filter.rewind(call.vm());
  skip_rejected(call, filter);
}

void next(Call& call, OuterIterator& filter) {
  filter.advance(call.vm());
  skip_rejected(call, filter);
}

Value has_children(Call& call, OuterIterator& filter) { return call_method(call.vm(), *filter.inner, "hasChildren"); }
Value inner_children(Call& call, OuterIterator& filter) { return call_method(call.vm(), *filter.inner, "getChildren"); }
Value get_children(Call& call, OuterIterator& filter) {
  return construct_same_class(call, {inner_children(call, filter)});
}

// CallbackFilterIterator

struct CallbackFilter final : OuterIterator {
  [[nodiscard]] bool is_ready() const override { return static_cast<bool>(callback); }
  void trace(Tracer& tracer) const override {
    OuterIterator::trace(tracer);
    tracer(given);
    callback.trace(tracer);
  }

  Value given;
  Callable callback;
};

void construct_with_callback(Call& call, Object& iterator, const Callable& callback) {
  auto& filter = outer_state<CallbackFilter>(call);
  if (!filter.construct(call, iterator)) return;
  filter.given = call.argument(2);
  filter.callback = callback;
}

bool ask_callback(Call& call, CallbackFilter& filter) {
  if (filter.current.is_undefined() || filter.key.is_undefined()) return false;
  return is_truthy(filter.callback.call(call.vm(), {filter.current, filter.key, filter.inner}));
}

Value get_children_with_callback(Call& call, CallbackFilter& filter) {
  return construct_same_class(call, {inner_children(call, filter), filter.given});
}

// RegexIterator

enum RegexMode : std::int64_t { Match, GetMatch, AllMatches, Split, Replace };
constexpr std::int64_t use_key = 1;
constexpr std::int64_t invert_match = 2;

struct RegexFilter final : OuterIterator {
  [[nodiscard]] bool is_ready() const override { return static_cast<bool>(pattern); }

  String pattern;
  std::int64_t mode = Match;
  std::int64_t flags = 0;
  std::int64_t preg_flags = 0;
};

bool check_mode(Call& call, std::size_t number) {
  const std::int64_t mode = call.argument(number).as_int();
  if (mode >= Match && mode <= Replace) return true;
  call.value_error(number,
                   "must be RegexIterator::MATCH, RegexIterator::GET_MATCH, RegexIterator::ALL_MATCHES, "
                   "RegexIterator::SPLIT, or RegexIterator::REPLACE");
  return false;
}

void construct_with_pattern(Call& call, Object& iterator, const String& pattern, std::int64_t mode, std::int64_t flags,
                            std::int64_t preg_flags) {
  if (!check_mode(call, 3)) return;
  Vm& vm = call.vm();
  const std::string_view outer = std::exchange(vm.diagnostics.warnings_throw, "InvalidArgumentException");
  call_function(vm, "preg_match", {pattern, String::empty_string()});
  vm.diagnostics.warnings_throw = outer;
  if (Object* exception = vm.failures.exception.get()) {
    // The message names this constructor instead.
    Value& message = slot_of(*exception, ThrowableSlot::Message);
    constexpr std::string_view function = "preg_match";
    if (message.is_string() && message.as_string().view().starts_with(function)) {
      message = call.string(
          concat(call.frame().function->qualified_name(), message.as_string().view().substr(function.size())));
    }
  }
  auto& filter = outer_state<RegexFilter>(call);
  if (vm.failed() || !filter.construct(call, iterator)) return;
  filter.pattern = pattern;
  filter.mode = mode;
  filter.flags = flags;
  filter.preg_flags = preg_flags;
}

bool apply_pattern(Call& call, RegexFilter& filter, const String& subject) {
  Vm& vm = call.vm();
  if (filter.mode == Match) return is_truthy(call_function(vm, "preg_match", {filter.pattern, subject}));
  if (filter.mode == Split) {
    filter.current = call_function(vm, "preg_split", {filter.pattern, subject, -1, filter.preg_flags});
    return filter.current.is_array() && filter.current.as_array().size() > 1;
  }
  const Value out = Reference::make(vm.heap, nullptr);
  if (filter.mode == Replace) {
    const Value& given = call.self().slot(0).dereferenced();
    const String replacement = given.is_string() ? given.as_string() : String::empty_string();
    ((filter.flags & use_key) != 0 ? filter.key : filter.current) =
        call_function(vm, "preg_replace", {filter.pattern, replacement, subject, -1, out});
    return is_truthy(out.dereferenced());
  }
  const Value count = call_function(vm, filter.mode == GetMatch ? "preg_match" : "preg_match_all",
                                    {filter.pattern, subject, out, filter.preg_flags});
  filter.current = out.dereferenced();
  return is_truthy(count);
}

bool matches(Call& call, RegexFilter& filter) {
  const bool uses_key = (filter.flags & use_key) != 0;
  if (filter.current.is_undefined() || (!uses_key && filter.current.is_array())) return false;
  const String subject = to_string(call.vm(), or_null(uses_key ? filter.key : filter.current));
  return !call.failed() && apply_pattern(call, filter, subject) != ((filter.flags & invert_match) != 0);
}

bool matches_or_has_children(Call& call, RegexFilter& filter) {
  return filter.current.is_array() ? !filter.current.as_array().empty() : matches(call, filter);
}

template <auto field>
Value get_field(Call& /*call*/, RegexFilter& filter) {
  return filter.*field;
}
template <auto field>
void set_field(Call& /*call*/, RegexFilter& filter, std::int64_t value) {
  filter.*field = value;
}

void set_mode(Call& call, RegexFilter& filter, std::int64_t mode) {
  if (check_mode(call, 1)) filter.mode = mode;
}

Value get_children_with_pattern(Call& call, RegexFilter& filter) {
  return construct_same_class(
      call, {inner_children(call, filter), filter.pattern, filter.mode, filter.flags, filter.preg_flags});
}

constexpr Builtin has_children_row = builtin<constructed<has_children>>("hasChildren(): tentative bool");
constexpr Builtin recursive_constructor_row = builtin<construct_outer>("__construct(RecursiveIterator $iterator)");

constexpr auto filter_members = builtin_table(
    member("abstract accept(): tentative bool"), builtin<construct_outer>("__construct(Iterator $iterator)"),
    builtin<constructed<rewind>>("rewind(): tentative void"), builtin<constructed<next>>("next(): tentative void"));

constexpr auto recursive_members =
    builtin_table(recursive_constructor_row, has_children_row,
                  builtin<constructed<get_children>>("getChildren(): tentative ?RecursiveFilterIterator"));

constexpr auto parent_members =
    builtin_table(recursive_constructor_row, builtin<constructed<has_children>>("accept(): tentative bool"));

constexpr auto callback_members =
    builtin_table(builtin<construct_with_callback>("__construct(Iterator $iterator, callable $callback)"),
                  builtin<constructed<ask_callback>>("accept(): tentative bool"));

constexpr auto recursive_callback_members = builtin_table(
    builtin<construct_with_callback>("__construct(RecursiveIterator $iterator, callable $callback)"), has_children_row,
    builtin<constructed<get_children_with_callback>>("getChildren(): tentative RecursiveCallbackFilterIterator"));

constexpr auto regex_members = builtin_table(
    member("const int USE_KEY = 1"), member("const int INVERT_MATCH = 2"), member("const int MATCH = 0"),
    member("const int GET_MATCH = 1"), member("const int ALL_MATCHES = 2"), member("const int SPLIT = 3"),
    member("const int REPLACE = 4"), member("public ?string $replacement = null"),
    builtin<construct_with_pattern>("__construct(Iterator $iterator, string $pattern, int $mode = "
                                    "RegexIterator::MATCH, int $flags = 0, int $pregFlags = 0)"),
    builtin<constructed<matches>>("accept(): tentative bool"),
    builtin<constructed<get_field<&RegexFilter::mode>>>("getMode(): tentative int"),
    builtin<constructed<set_mode>>("setMode(int $mode): tentative void"),
    builtin<constructed<get_field<&RegexFilter::flags>>>("getFlags(): tentative int"),
    builtin<constructed<set_field<&RegexFilter::flags>>>("setFlags(int $flags): tentative void"),
    builtin<constructed<get_field<&RegexFilter::pattern>>>("getRegex(): tentative string"),
    builtin<constructed<get_field<&RegexFilter::preg_flags>>>("getPregFlags(): tentative int"),
    builtin<constructed<set_field<&RegexFilter::preg_flags>>>("setPregFlags(int $pregFlags): tentative void"));

constexpr auto recursive_regex_members = builtin_table(
    builtin<construct_with_pattern>("__construct(RecursiveIterator $iterator, string $pattern, int $mode = "
                                    "RecursiveRegexIterator::MATCH, int $flags = 0, int $pregFlags = 0)"),
    builtin<constructed<matches_or_has_children>>("accept(): tentative bool"), has_children_row,
    builtin<constructed<get_children_with_pattern>>("getChildren(): tentative RecursiveRegexIterator"));

constexpr auto classes = builtin_table(
    builtin_class("abstract class FilterIterator extends IteratorIterator", filter_members),
    builtin_class("abstract class RecursiveFilterIterator extends FilterIterator implements RecursiveIterator",
                  recursive_members),
    builtin_class("class ParentIterator extends RecursiveFilterIterator", parent_members),
    builtin_class<CallbackFilter>("class CallbackFilterIterator extends FilterIterator", callback_members),
    builtin_class("class RecursiveCallbackFilterIterator extends CallbackFilterIterator implements RecursiveIterator",
                  recursive_callback_members),
    builtin_class<RegexFilter>("class RegexIterator extends FilterIterator", regex_members),
    builtin_class("class RecursiveRegexIterator extends RegexIterator implements RecursiveIterator",
                  recursive_regex_members));

}  // namespace

extern constexpr Builtins spl_filter_iterator_builtins{.classes = classes};

}  // namespace minphp
