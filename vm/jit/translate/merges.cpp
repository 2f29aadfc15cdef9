// Merging paths
//
// Paths can be merged if their things are alike and the same slots lead to them. Then each slot of the merged state is
// either in memory on all paths, or cached, with a parameter for whatever differs.
#include "vm/jit/translate/translator.h"

namespace minphp::jit {
namespace {

using Kind = Thing::Kind;

template <typename Plain>
void append_bytes(std::string& key, Plain value) {
  key.append(reinterpret_cast<const char*>(&value), sizeof value);
}

Types stored_types(const Slot& slot) { return slot.is_dirty ? slot.stored : slot.types; }

// Whether what `wide` says of an object's class holds for `narrow`.
bool implies_class(const Datum& narrow, const Datum& wide) {
  if (wide.klass == nullptr || !narrow.may_be(types::object)) return true;
  if (narrow.klass == nullptr) return false;
  return wide.has_exact_class ? narrow.has_exact_class && narrow.klass == wide.klass
                              : narrow.klass->is_subtype_of(*wide.klass);
}

void join_facts(Slot& merged, const Slot& other) {
  if (!merged.may_be(types::object)) {
    merged.klass = other.klass;
    merged.has_exact_class = other.has_exact_class;
  } else if (!implies_class(other, merged)) {
    merged.klass = implies_class(merged, other) ? other.klass : nullptr;
    merged.has_exact_class = false;
  }
  if (other.may_be(types::place))
    merged.area = !merged.may_be(types::place) || merged.area == other.area ? other.area : Area::Unknown;
  if (merged.likeness == nullptr) merged.likeness = other.likeness;
  merged.types |= other.types;
}

}  // namespace

std::string Translator::shape_key() const {
  std::string key;
  for (const Thing& thing : std::span(state.things).subspan(1)) {
    append_bytes(key, thing.pc);
    append_bytes(key, thing.size);
    if (thing.kind == Kind::Call) append_bytes(key, thing.flags);
    if (thing.kind != Kind::Call) {
      append_bytes(key, std::array<std::uint8_t, 4>{static_cast<std::uint8_t>(thing.kind),
                                                    static_cast<std::uint8_t>(thing.status), thing.is_only_started,
                                                    thing.walk_id != 0});
      append_bytes(key, thing.is_virtual()
                            ? std::array<std::uintptr_t, 3>{reinterpret_cast<std::uintptr_t>(thing.blueprint),
                                                            thing.flags, thing.argument_count}
                            : std::array<std::uintptr_t, 3>{});
    }
  }
  for (std::uint32_t index = 0; index < state.slots.size(); ++index) {
    if (state.slots[index].thing != 0) append_bytes(key, (index << 8) | state.slots[index].thing);
  }
  return key;
}

// An object that is virtual on only some paths is made there. Generators keep their paths apart instead.
void Translator::reconcile(std::vector<Path>& paths) {
  const std::size_t depths = paths[0].state.stack.size();
  const auto blueprint_in = [](const State& each, std::size_t depth, std::uint32_t index) {
    const Thing& frame = each.things[each.stack[depth]];
    const Thing& thing = each.things[index < frame.size ? each.slots[frame.first + index].thing : 0];
    return thing.kind == Kind::Generator || !thing.is_virtual() ? nullptr : thing.blueprint;
  };
  for (std::size_t depth = 0; depth < depths; ++depth) {
    for (std::uint32_t index = 0; index < paths[0].state.things[paths[0].state.stack[depth]].size; ++index) {
      const auto blueprint_of = [&](const Path& path) { return blueprint_in(path.state, depth, index); };
      if (std::ranges::adjacent_find(paths, std::not_equal_to(), blueprint_of) == paths.end()) continue;
      for (Path& path : paths) {
        if (blueprint_of(path) == nullptr) continue;
        resume(std::move(path));
        materialise(state.slots[state.things[state.stack[depth]].first + index].thing);
        path = suspend();
      }
    }
  }
}

std::vector<Translator::Path> Translator::merge(std::vector<Path> paths) {
  if (paths.size() == 1) return paths;
  const Answers answers = paths[0].answers;
  const auto has_things = [](const Path& path) { return path.state.things.size() > path.state.stack.size() + 1; };
  const bool may_differ = std::ranges::any_of(paths, has_things);
  // In a loop, a few paths are better kept apart. Once an object is made in one round, it would be in all.
  const bool may_stay_apart = !is_hasty() && !paths[0].state.loops.empty() && graph.nodes.size() < plenty_of_nodes / 4;
  if (may_differ && !may_stay_apart) reconcile(paths);

  std::map<std::string, std::vector<Path>> groups;
  const auto sort_into_groups = [&](bool gives_up_things) {
    for (Path& path : std::exchange(paths, {})) {
      resume(std::move(path));
      forget_dead_slots(top());
      give_back_ids();
      if (gives_up_things) flush();
      renumber_things();
      groups[shape_key()].push_back(suspend());
    }
  };
  const auto ungroup = [&] {
    for (auto& [key, group] : std::exchange(groups, {})) std::ranges::move(group, std::back_inserter(paths));
  };
  sort_into_groups(false);
  constexpr std::size_t few_groups = 3;
  if (may_differ && may_stay_apart && groups.size() > few_groups) {
    ungroup();
    reconcile(paths);
    sort_into_groups(false);
  }
  constexpr std::size_t most_groups = 6;
  if (groups.size() > (graph.nodes.size() < plenty_of_nodes ? most_groups : 1)) {
    ungroup();
    sort_into_groups(true);
  }
  for (auto& [key, group] : groups) paths.emplace_back(merge_alike(group)).answers = answers;
  return paths;
}

Translator::Path Translator::merge_alike(std::span<Path> paths) {
  if (paths.size() == 1) return std::move(paths[0]);
  const auto frames_to_push = [](const Path& path) {
    return std::ranges::count_if(path.state.things,
                                 [](const Thing& each) { return each.kind == Kind::Call && each.address == 0; });
  };
  if (std::ranges::adjacent_find(paths, std::not_equal_to(), frames_to_push) != paths.end()) {
    for (Path& path : paths) {
      resume(std::move(path));
      push_frames();
      path = suspend();
    }
  }
  Version version = make_version(paths, nullptr);
  for (Path& path : paths) {
    resume(std::move(path));
    [[maybe_unused]] const bool fits = connect(version, nullptr);
    assert(fits && "a version is made to fit the paths that it is made from");
  }
  return {std::move(version.state), version.block, {}};
}

Translator::Version Translator::make_version(std::span<const Path> paths, const Widening* widening) {
  const auto is_cold = [this](const Path& path) { return graph.blocks[path.block].is_cold; };
  const bool are_all_cold = std::ranges::all_of(paths, is_cold);
  Version version{paths[0].state, new_block(are_all_cold && widening == nullptr), {}};
  State& merged = version.state;
  // The node that all paths have, or else a new parameter.
  const auto join = [&](std::uint32_t index, Version::Part part, bool varies, bool is_float, auto node_in) {
    const Id first = node_in(paths[0].state);
    const auto is_first = [&](const Path& path) { return node_in(path.state) == first; };
    if (!varies && first != 0 && std::ranges::all_of(paths, is_first) && (is_float || !graph[first].is_float))
      return first;
    version.parameters.push_back({index, part});
    return add_parameter(version.block, is_float);
  };

  for (std::uint32_t index = 1; index < merged.things.size(); ++index) {
    Thing& thing = merged.things[index];
    for (const auto& [part, field] :
         {std::pair(Version::Part::Address, &Thing::address), std::pair(Version::Part::Id, &Thing::id),
          std::pair(Version::Part::WalkId, &Thing::walk_id)}) {
      if (thing.*field != 0)
        thing.*field =
            join(index, part, widening != nullptr, false, [&](const State& each) { return each.things[index].*field; });
    }
    for (const Path& path : paths) {
      thing.unstored = std::max(thing.unstored, path.state.things[index].unstored);
      if (path.state.things[index].stored_pc != thing.stored_pc) thing.stored_pc = nullptr;
    }
    if (widening != nullptr && (index == merged.stack.back() || thing.kind == Kind::Generator))
      thing.stored_pc = nullptr;
  }

  ThingId owner = 0;
  version.differing.reserve(merged.slots.size());
  for (std::uint32_t index = 0; index < merged.slots.size(); ++index) {
    const auto is_alike = [&](const Path& path) { return path.state.slots[index] == merged.slots[index]; };
    if (widening == nullptr && merged.slots[index].thing == 0 && std::ranges::all_of(paths.subspan(1), is_alike))
      continue;
    version.differing.push_back(index);
    while (owner + 1U < merged.things.size() && merged.things[owner + 1].first <= index) ++owner;
    const Widening::OfSlot widened = widening != nullptr ? widening->slots[index] : Widening::OfSlot();
    Slot& slot = merged.slots[index];
    Types stored = stored_types(slot) | widened.stored;
    bool is_in_memory = false;  // on a path that matters
    bool is_owned = widened.is_owned;
    bool are_same = true;
    for (const Path& path : paths) {
      const Slot& each = path.state.slots[index];
      are_same = are_same && each.tag == slot.tag && each.payload == slot.payload;
      if (each.proof != slot.proof && !each.is(types::junk & ~(types::string | types::array)))
        graph.blocks[version.block].is_barrier = true;
      is_in_memory = is_in_memory || (!each.is_cached() && (are_all_cold || !is_cold(path)));
      is_owned = is_owned || each.is_owner();
      stored |= stored_types(each);
      slot.is_dirty = slot.is_dirty || each.is_dirty;
      slot.is_extra_dirty = slot.is_extra_dirty || each.is_extra_dirty;
      join_facts(slot, each);
    }
    slot.types |= widened.types;
    if (widened.forgets_class) slot.klass = nullptr;
    slot.has_exact_class = slot.has_exact_class && slot.klass != nullptr;
    const bool has_memory = merged.things[owner].address != 0;
    const bool has_virtual = slot.thing != 0 && merged.things[slot.thing].address == 0;
    is_in_memory = has_memory && !has_virtual &&
                   (widened.is_in_memory || (!widened.varies && (is_in_memory || (!slot.is_dirty && !are_same))));

    const auto lacks_extra = [index](const Path& path) { return path.state.slots[index].extra == 0; };
    const auto has_other_extra = [&](const Path& path) { return path.state.slots[index].extra != slot.extra; };
    if (has_memory &&
        (widened.is_in_memory ||
         (!widened.extra_varies && (std::ranges::any_of(paths, lacks_extra) ||
                                    (!slot.is_extra_dirty && std::ranges::any_of(paths, has_other_extra)))))) {
      slot.extra = 0;
      slot.is_extra_dirty = false;
    } else if (widened.extra_varies || !std::ranges::all_of(paths, lacks_extra)) {
      slot.extra = join(index, Version::Part::Extra, widened.extra_varies, false,
                        [index](const State& each) { return each.slots[index].extra; });
      slot.is_extra_dirty = slot.is_extra_dirty || widened.extra_varies;
    }

    slot.is_dirty = (slot.is_dirty || widened.varies) && !is_in_memory && owner != 0;
    slot.stored = stored;
    slot.is_borrowed = !is_owned && !is_in_memory && !has_virtual && slot.may_be(types::counted);
    if (is_in_memory) {
      slot.tag = slot.payload = 0;
      continue;
    }
    slot.tag = types::is_one_tag(slot.types) ? constant(types::first_tag(slot.types))
                                             : join(index, Version::Part::Tag, widened.varies, false,
                                                    [index](const State& each) { return each.slots[index].tag; });
    if (slot.thing != 0 || slot.is(types::without_payload)) {
      slot.payload = slot.thing != 0 ? merged.things[slot.thing].address : constant(0);
    } else {
      const bool rests_on_tag = graph[slot.tag].block == version.block && !slot.is(types::array) &&
                                !slot.is(types::string) && !slot.is(types::without_payload | types::number);
      slot.payload = join(index, Version::Part::Payload, widened.varies || rests_on_tag, slot.is(types::real),
                          [index](const State& each) { return each.slots[index].payload; });
      if (rests_on_tag) graph[slot.payload].number = slot.tag;
    }
  }
  return version;
}

// It changes the slot as far as it can. What is left is noted in `widened`.
bool Translator::fit_slot(std::uint32_t index, const Version& version, Widening::OfSlot& widened) {
  const Slot& wanted = version.state.slots[index];
  Slot& slot = state.slots[index];
  const auto is_parameter = [&](Id id) {
    return graph[id].code == Code::Parameter && graph[id].block == version.block;
  };
  bool fits = true;
  const auto widen_unless = [&fits](bool holds, bool& remedy) {
    remedy = remedy || !holds;
    fits = fits && holds;
  };
  if (!slot.is(wanted.types)) {
    widened.types |= slot.types;
    fits = false;
  }
  widen_unless(implies_class(slot, wanted), widened.forgets_class);
  const bool has_memory = slot.is_dirty ? state.things[owner_of(index)].address != 0 : index != State::result;

  if (wanted.extra != 0 && slot.extra == 0) slot.extra = has_memory ? load_extra(index) : constant(0);
  if (wanted.extra != 0 && !is_parameter(wanted.extra)) widen_unless(slot.extra == wanted.extra, widened.extra_varies);
  if (slot.is_extra_dirty && !wanted.is_extra_dirty) {
    widen_unless(has_memory, widened.extra_varies);
    if (has_memory) store(address_of_slot(index) + MemoryLayout::extra, slot.extra, 4);
    slot.is_extra_dirty = false;
  }
  const bool keeps_extra = std::exchange(slot.is_extra_dirty, false);

  if (wanted.is_cached()) {
    const bool was_clean = !slot.is_dirty && index != State::result;
    load_slot(index);
    const auto matches = [&](Id own, Id other) { return own == other || is_parameter(other); };
    const bool is_same = (types::is_one_tag(wanted.types) || matches(slot.tag, wanted.tag)) &&
                         (slot.thing != 0 || slot.is(types::without_payload) || matches(slot.payload, wanted.payload));
    widen_unless(is_same, was_clean && !widened.varies && !is_virtual(slot) ? widened.is_in_memory : widened.varies);
    if (wanted.is_borrowed) widen_unless(!slot.is_owner(), widened.is_owned);
    if (!wanted.is_borrowed) count_slot(slot);
  }
  if (!wanted.is_dirty && index != State::result) {
    write_back(index);
  } else if (has_memory && !types::are_within(stored_types(slot), wanted.stored) &&
             field_of(state.things[owner_of(index)], index).width == sizeof(Value)) {
    // Memory must have one of the tags that the version expects there.
    const Types harmless = wanted.stored & types::without_payload;
    if (harmless != 0) store(address_of_slot(index) + MemoryLayout::tag, constant(types::first_tag(harmless)), 4);
    if (harmless == 0) widened.stored |= stored_types(slot);
    fits = fits && harmless != 0;
  }
  state.slots[index].is_extra_dirty = keeps_extra;
  return fits;
}

bool Translator::connect(const Version& version, Widening* widening) {
  const State& wanted = version.state;
  bool fits = true;
  for (const ThingId id : state.stack) {
    if (state.things[id].kind == Kind::Call && wanted.things[id].address != 0 && state.things[id].address == 0)
      push_frames();
  }
  for (const ThingId id : state.stack) {
    if (wanted.things[id].address == 0 && state.things[id].address != 0) fits = !(widening->has_real_frames = true);
  }
  Widening::OfSlot unused;
  for (const std::uint32_t index : version.differing)
    fits = fit_slot(index, version, widening != nullptr ? widening->slots[index] : unused) && fits;
  if (!fits) {
    divert(nullptr);
    return false;
  }
  for (ThingId id = 1; id < state.thing_count(); ++id) {
    const Thing& thing = state.things[id];
    const bool has_other_pc = wanted.things[id].stored_pc != nullptr && thing.stored_pc != wanted.things[id].stored_pc;
    if (thing.address != 0 &&
        (thing.unstored > wanted.things[id].unstored || (has_other_pc && wanted.things[id].stored_pc == thing.pc)))
      write_back_header(id);
  }

  std::vector<Id> arguments;
  for (const auto [index, part] : version.parameters) {
    const Slot& slot = state.slots[part <= Version::Part::Extra ? index : 0];
    const Thing& thing = state.things[part <= Version::Part::Extra ? 0 : index];
    const std::array parts{slot.tag, slot.payload, slot.extra, thing.address, thing.id, thing.walk_id};
    const Id node = parts[static_cast<std::size_t>(part)];
    arguments.push_back(graph[graph.blocks[version.block].parameters[arguments.size()]].is_float ? as_float(node)
                                                                                                 : as_integer(node));
  }
  jump(version.block, std::move(arguments));
  return true;
}

}  // namespace minphp::jit
