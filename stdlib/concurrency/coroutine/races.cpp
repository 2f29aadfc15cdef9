// --detect-races: reports a coroutine that uses a global or a static, gives way, and then reads what another coroutine
// has put there meanwhile. lang/compiler/race_hooks.h has the calls by which scripts report their accesses.
#include <algorithm>
#include <map>
#include <set>

#include "stdlib/concurrency/coroutine/swoole.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/scheduling.h"
#include "vm/sdk/syntax.h"

namespace minphp::swoole {
namespace {

using race_hooks::Root;
using race_hooks::Use;

// A variable, or an element or property inside one, as it is written in PHP.
struct Path {
  std::string identity;                // empty if the variable is not shared after all
  std::string root_name;               // what the identity's first part stands for
  std::vector<std::size_t> part_ends;  // in the identity
  std::size_t last_object = 0;         // parts before this one lead to an object, whose handle a write leaves alone

  [[nodiscard]] std::string prefix(std::size_t part) const { return identity.substr(0, part_ends[part]); }
  void add(std::string_view part) {
    identity += part;
    part_ends.push_back(identity.size());
  }
};

struct Event {
  std::int64_t time = 0;
  std::int64_t strand_id = 0;
  SourcePosition position;
  std::shared_ptr<const std::string> story;  // of a write: who made it, and from where
};

// The latest event at each path, and the latest inside it.
class History {
 public:
  void note(const Path& path, const Event& event) {
    // A long run with ever new keys forgets, rather than grow without end.
    if (entries_.size() >= 100'000) entries_.clear();
    entries_[path.identity].whole = event;
    for (std::size_t part = path.last_object; part + 1 < path.part_ends.size(); ++part) {
      entries_[path.prefix(part)].inside = event;
    }
  }

  // The latest that bears on the value at the path.
  [[nodiscard]] Event latest(const Path& path) const {
    Event latest;
    for (std::size_t part = 0; part < path.part_ends.size(); ++part) {
      const auto found = entries_.find(path.prefix(part));
      if (found == entries_.end()) continue;
      if (found->second.whole.time > latest.time) latest = found->second.whole;
      if (part + 1 == path.part_ends.size() && found->second.inside.time > latest.time) latest = found->second.inside;
    }
    return latest;
  }

  void clear() { entries_.clear(); }

 private:
  struct Entry {
    Event whole;
    Event inside;
  };
  std::map<std::string, Entry> entries_;
};

struct Detector final : ScratchState {
  History writes;
  std::set<std::string> reported;  // pairs of places in the source
  std::int64_t clock = 0;
};

struct OwnAccesses final : ScratchState {
  History history;
  std::uint32_t joins_seen = 0;
  std::map<std::pair<const Frame*, std::int64_t>, Path> paths;  // by site
};

Path& path_at(const Call& call, std::int64_t site) {
  return call.vm().local_state<OwnAccesses>().paths[{call.vm().user_frame(), site}];
}

// Empty if it is not shared.
std::string identify(Vm& vm, Root root, const String& name, std::string_view owner) {
  Frame* frame = vm.user_frame();
  if (frame == nullptr) return {};
  if (root == Root::StaticProperty) {
    // A child class shares the property that it inherits.
    Class* klass = vm.registry.find_class(owner, ClassLookup::Autoload);
    const Property* property = klass != nullptr ? klass->properties.find(name) : nullptr;
    return concat(property != nullptr ? property->owner->display_name() : owner, "::$", name);
  }
  if (root == Root::StaticVariable) {
    const Value* cell = symbols_of(vm, *frame).find(name);
    return cell != nullptr ? concat(reinterpret_cast<std::intptr_t>(&cell->dereferenced()), ":") : "";
  }
  return root == Root::Global || &symbols_of(vm, *frame) == &vm.globals ? concat("$", name) : "";
}

Value root(Call& call, std::int64_t site, std::int64_t kind, const Value& name, std::string_view owner) {
  Path path;
  const auto root = static_cast<Root>(kind);
  if (name.is_string()) {
    path.add(identify(call.vm(), root, name.as_string(), owner));
    path.root_name = root == Root::StaticVariable ? concat("static $", name.as_string()) : path.identity;
  }
  path_at(call, site) = std::move(path);
  return name;
}

// Any other kind of key is an object's business, and stands for all of them.
std::string text_of(const Value& key) {
  if (key.is_int()) return concat(key.as_int());
  if (!key.is_string()) return "?";
  return Key(key.as_string()).is_int() ? std::string(key.as_string().view()) : concat("'", key.as_string(), "'");
}

Value key(Call& call, std::int64_t site, const Value& key) {
  Path& path = path_at(call, site);
  if (!path.identity.empty()) path.add(concat("[", text_of(key), "]"));
  return key;
}

Value property(Call& call, std::int64_t site, const Value& name) {
  Path& path = path_at(call, site);
  if (path.identity.empty()) return name;
  path.last_object = path.part_ends.size();
  path.add(concat("->", name.is_string() ? name.as_string().view() : "?"));
  return name;
}

std::string story_of(const Strand& strand, const Frame* frame) {
  return concat(name_of(strand), ":\n", stack_from(strand.loop().vm(), frame));
}

void report(Vm& vm, const Path& path, const Event& earlier, const Event& write) {
  const SourcePosition here = vm.position();
  if (!vm.state<Detector>()
           .reported.insert(concat(here.file, ":", here.line, write.position.file, ":", write.position.line))
           .second) {
    return;
  }
  show_report(vm, level::warning,
              concat("\nWarning: Race on ", path.root_name, path.identity.substr(path.part_ends.front()),
                     ": another coroutine has changed it since this one used it at ", earlier.position.file, ":",
                     earlier.position.line, "\nRead by ", story_of(Loop::of(vm).current(), vm.user_frame()),
                     "Written by ", *write.story),
              here);
}

Value access(Call& call, std::int64_t site, std::int64_t how, const Value& passed) {
  Vm& vm = call.vm();
  Path path = path_at(call, site);
  if (path.identity.empty()) return passed;
  if (static_cast<Use>(how) == Use::Append) path.add("[]");
  const Strand& self = Loop::of(vm).current();
  auto& detector = vm.state<Detector>();
  auto& own = vm.local_state<OwnAccesses>();
  // Whoever waits for others to end expects their results.
  if (std::exchange(own.joins_seen, self.joins) != self.joins) own.history.clear();

  Event event{++detector.clock, self.id, vm.position()};
  if (static_cast<Use>(how) == Use::Read) {
    const Event earlier = own.history.latest(path);
    const Event write = detector.writes.latest(path);
    if (earlier.time != 0 && write.time > earlier.time && write.strand_id != self.id) report(vm, path, earlier, write);
  } else if (!Loop::is_alone(vm)) {
    event.story = std::make_shared<std::string>(story_of(self, vm.user_frame()));
    detector.writes.note(path, event);
  }
  own.history.note(path, event);
  return passed;
}

constexpr auto functions = builtin_table(
    builtin<root>(R"(Minphp\Races\root(int $site, int $kind, mixed $name, string $owner): mixed)").reads_caller(),
    builtin<key>(R"(Minphp\Races\key(int $site, mixed $key): mixed)"),
    builtin<property>(R"(Minphp\Races\property(int $site, mixed $name): mixed)"),
    builtin<access>(R"(Minphp\Races\access(int $site, int $how, mixed $passed): mixed)"));

// Once on, it stays on: code that was compiled without it would hide writes.
bool apply_setting(Vm& vm, std::string_view value) {
  if (setting_is_on(value)) vm.state<DetectsRaces>();
  return setting_is_on(value) || vm.states.find<DetectsRaces>() == nullptr;
}

constexpr auto settings = builtin_table(setting("minphp.detect_races", "0", apply_setting));

}  // namespace

extern constexpr Builtins race_builtins{.functions = functions, .settings = settings};

}  // namespace minphp::swoole
