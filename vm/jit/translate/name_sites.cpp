// Instructions that have cached a provisional name; see vm/engine/journal.h.
#include "vm/engine/journal.h"
#include "vm/jit/translate/instructions.h"

namespace minphp::jit {
namespace {

// A site that has not yet run since the last restore is compiled for what it held before that.
class LastCache {
 public:
  LastCache(Instruction& pc, const NameSite& site) : pc_(pc), site_(site) {
    if (!site.is_filled) *(&pc + 1) = site.last[1];
    if (!site.is_filled && site.last[0].op == Op::CopyCached) pc.op = Op::CopyCached;
  }
  LastCache(const LastCache&) = delete;
  LastCache& operator=(const LastCache&) = delete;
  ~LastCache() {
    if (!site_.is_filled) Journal::empty_site(*site_.function, pc_);
  }

 private:
  Instruction& pc_;
  const NameSite& site_;
};

bool has_empty_cache(Instruction& pc) { return pc.op != Op::CopyCached && cache_of<const void*>(&pc) == nullptr; }

Outcome translate_constant_in(Translator& t, const NameSite& site) {
  const Cell cell{.at = {t.pointer(site.cell)}, .area = Area::Global, .types = types::plain | types::undefined};
  const std::optional<Operand> value = t.look_at(cell, types::of_tag(site.last_tag), Seen::Item, types::plain);
  return value ? t.give(t.copy(*value)) : Outcome::Unsupported;
}

}  // namespace

Outcome translate_guarded(Translator& t) {
  Instruction& pc = t.pc();
  const Journal* const journal = t.vm.registry.journal();
  const NameSite* const site = journal != nullptr ? journal->find_site(pc) : nullptr;
  // If the journal has not heard of what is in the cache, that is lasting.
  if (site == nullptr || (!site->is_filled && !has_empty_cache(pc))) return translate_by_kind(t);
  if (site->needs_handler) return Outcome::Unsupported;
  if (site->tenure != nullptr) {
    t.cache.hold(site->unit);
    const Id tenure = t.load({t.pointer(site->tenure), 0, areas::tables}, 1);
    t.expect(t.test_with(Condition::NotEqual, tenure, static_cast<std::int64_t>(Tenure::Dormant)));
  }
  if (site->cell != nullptr) return translate_constant_in(t, *site);
  const LastCache lent(pc, *site);
  return translate_by_kind(t);
}

Outcome call_guarded_handler(Translator& t) {
  Instruction& pc = t.pc();
  const Journal* const journal = t.vm.registry.journal();
  if (pc.op != Op::CopyCached || journal == nullptr || journal->find_site(pc) == nullptr) return t.call_handler();
  const Op cached = std::exchange(pc.op, t.function().code->words[&pc - t.function().words.get()].op);
  const Outcome outcome = t.call_handler();
  pc.op = cached;
  return outcome;
}

}  // namespace minphp::jit
