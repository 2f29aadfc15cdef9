#include "vm/jit/cache/code_cache.h"

#include "vm/semantics/generator.h"

namespace minphp::jit {
namespace {

// Roughly what the standard containers, with malloc, add to each of their items.
constexpr std::size_t bytes_of_node = 48;

}  // namespace

CodeCache::CodeCache(Vm& vm, Machine& machine, const Services& all_services)
    : services(all_services), vm_(vm), machine_(machine) {
  if (memory.is_usable()) trampolines = write_trampolines(machine, memory, services.of_regions);
  if (trampolines.enter == nullptr) return;
  const auto landing = [&](Service service) { return write_landing(machine, memory, trampolines, service); };
  landings = {landing(services.start), landing(services.resume), landing(services.come_back), landing(services.arrive)};
}

CodeCache::~CodeCache() {
  for (const auto& [key, blueprint] : blueprints_) {
    if (blueprint.holders != nullptr) --*blueprint.holders;
  }
  for (CodeUnit* unit : units_) {
    --unit->machine_code_holders;
    CodeUnit::release(unit);
  }
  vm_.heap.refund(charged_);
}

Profile& CodeCache::profile_of(Function& function) {
  if (function.profile != nullptr) return *function.profile;
  hold(function.unit);
  function.profile = &profiles_.emplace_back(vm_, function);
  record_bytes_ += function.profile->bytes();
  settle_charge();
  return *function.profile;
}

Entry& CodeCache::make_entry(Profile& profile, Instruction* pc, Entry::Kind kind) {
  record_bytes_ += sizeof(Entry);
  return entries_.emplace_back(Entry{.profile = &profile, .pc = pc, .kind = kind});
}

Entry& CodeCache::start_of(Profile& profile) {
  if (profile.start == nullptr) profile.start = &make_entry(profile, profile.function.entry, Entry::Kind::Start);
  return *profile.start;
}

Entry& CodeCache::entry_at(Profile& profile, Instruction* pc) {
  Seen& seen = profile.at(pc);
  if (seen.entry != nullptr) return *seen.entry;
  // Unless a jump leads there, only a call does. A script's variables may have values from the start.
  const bool is_start =
      pc == profile.function.entry && !seen.is_loop_header && profile.function.code->kind != FunctionCode::Kind::Script;
  return *(seen.entry = is_start ? &start_of(profile) : &make_entry(profile, pc, Entry::Kind::Middle));
}

Entry& CodeCache::resumption_at(Profile& profile, Instruction* pc) {
  if (pc->has(Instruction::discards_result)) return entry_at(profile, pc + 1);
  Entry*& entry = profile.resumptions[pc];
  return entry != nullptr ? *entry : *(entry = &make_entry(profile, pc, Entry::Kind::Resumption));
}

Region& CodeCache::add_region(std::unique_ptr<Region> region, const void* code) {
  Entry& entry = *region->entry;
  entry.code = code;
  entry.region = region.get();
  if (entry.kind == Entry::Kind::Start) entry.profile->function.compiled_entry = code;
  record_bytes_ += sizeof(Region) + (region->exits.size() * sizeof(Exit)) + (region->steps.size() * sizeof(Step)) +
                   (region->constants.size() * sizeof(std::uint64_t)) + (4 * bytes_of_node);
  regions_.push_back(std::move(region));
  settle_charge();
  return *regions_.back();
}

void CodeCache::unlink(Region& region) {
  Entry& entry = *region.entry;
  if (entry.region != &region) return;
  if (entry.kind == Entry::Kind::Start) entry.profile->function.compiled_entry = nullptr;
  entry.code = nullptr;
  entry.region = nullptr;
  entry.visits = 0;
}

void CodeCache::assume_false(const bool& flag, Region& region) {
  assert(!flag && "an assumption holds when it is made");
  assumptions_.emplace(&flag, &region);
}

std::size_t CodeCache::assumption_failed(const bool& flag) {
  for (auto [each, end] = assumptions_.equal_range(&flag); each != end; ++each) {
    each->second->assumptions_hold = false;
    unlink(*each->second);
  }
  return assumptions_.erase(&flag);
}

void CodeCache::hold(CodeUnit* unit) {
  if (unit == nullptr || !units_.insert(unit).second) return;
  CodeUnit::hold(unit);
  ++unit->machine_code_holders;
}

void CodeCache::settle_charge() {
  const std::size_t nodes = class_tests.size() + units_.size() + assumptions_.size() + (5 * blueprints_.size());
  const std::size_t now =
      memory.used() + record_bytes_ + (class_tests.size() * sizeof(ClassTest)) + (nodes * bytes_of_node);
  vm_.heap.refund(std::exchange(charged_, now));
  vm_.heap.charge(now);
}

// A script's own values come first, so machine code takes a quarter of the limit at most, and none of the last of it.
bool CodeCache::has_room() const {
  constexpr std::size_t largest_region = 1U << 20;
  const Heap& heap = vm_.heap;
  return memory.used() + largest_region < CodeMemory::bytes && charged_ < heap.limit() / 4 &&
         heap.room() > heap.limit() / 16;
}

void CodeCache::retire() {
  is_retired_ = true;
  for (const auto& region : regions_) {
    region->assumptions_hold = false;
    unlink(*region);
  }
  assumptions_.clear();
  for (const Profile& each : profiles_) {
    each.function.profile = nullptr;
    each.function.is_hot = false;
    each.function.heat = 0;
  }
}

bool CodeCache::is_returned_into(const void* innermost) const {
  for (const auto* native = static_cast<const NativeFrame*>(innermost); native != nullptr; native = native->outer) {
    if (memory.contains(machine_.return_address(*native))) return true;
  }
  return false;
}

bool CodeCache::cut_last_ways_in() {
  if (vm_.machine_code.pins > 0 || is_returned_into(vm_.machine_code.activations.innermost)) return false;
  for (const Activations::Parked* stack = vm_.machine_code.activations.parked; stack != nullptr;
       stack = stack->next()) {
    if (is_returned_into(stack->innermost())) return false;
  }
  vm_.coroutines.for_each_frame([this](Frame& frame) {
    if (frame.has(Frame::HasCompiledCaller) && (frame.has(Frame::HasExtras) || memory.contains(frame.compiled_return)))
      frame.flags &= ~Frame::HasCompiledCaller;
  });
  for (std::uint32_t id = 1; vm_.registry.generator_class != nullptr && id <= vm_.objects.last(); ++id) {
    Object* object = vm_.objects.at(id);
    if (object == nullptr || &object->klass() != vm_.registry.generator_class) continue;
    Generator& generator = object->state<Generator>();
    if (memory.contains(generator.resume_code)) generator.resume_code = nullptr;
    if (memory.contains(generator.consumer_code)) generator.consumer_code = nullptr;
  }
  return true;
}

}  // namespace minphp::jit
