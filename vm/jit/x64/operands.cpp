// Reading operands, storing results, and counting.
#include <algorithm>

#include "vm/jit/x64/block_compiler.h"

namespace minphp {
namespace {

using namespace x86;

// From this many failed guards on, a value that is only moved keeps its tag in a register.
constexpr std::uint8_t retries_before_dynamic = 2;

bool has_payload(Fact known) { return !fact::has_type(known) || fact::type_of(known) > Type::True; }

// As store_over, but the caller gets the count of the old value, if it has one.
Counted* store_keeping_old(Vm& vm, Value& slot, Tag tag, std::int64_t payload) {
  const Value& old = cell_of(slot).dereferenced();
  Counted* const counted = old.is_counted() ? old.counted() : nullptr;
  if (counted != nullptr) ++counted->count;
  store_over(vm, slot, tag, payload);
  return counted;
}

}  // namespace

// A free register of those in `allowed` if there is one, and otherwise each in turn.
std::size_t BlockCompiler::choose(LocalFacts::Registers& cached, std::uint32_t& pinned, std::uint32_t allowed) {
  std::optional<std::size_t> chosen;
  for (std::size_t step = 0; step < cached.size(); ++step) {
    const std::size_t i = (turn_ + step) % cached.size();
    if ((((allowed & ~pinned) >> i) & 1) != 0 && (!chosen || (cached[i] == 0 && cached[*chosen] != 0))) chosen = i;
  }
  if (!chosen) {
    is_stuck_ = true;
    return 0;
  }
  if (std::exchange(cached[*chosen], 0) != 0) turn_ = *chosen + 1;
  pinned |= 1U << *chosen;
  return *chosen;
}

Gp BlockCompiler::allocate(bool must_last) {
  constexpr std::uint32_t fleeting = (1U << first_lasting) - 1;
  const bool takes_lasting = must_last || (now_.pinned & fleeting) == fleeting;
  return value_registers[choose(local_.integers, now_.pinned, takes_lasting ? ~fleeting : fleeting)];
}

Xmm BlockCompiler::allocate_float() { return float_register(choose(local_.floats, now_.pinned_floats, ~0U)); }

void BlockCompiler::unpin_caches() {
  for (std::size_t i = 0; i < LocalFacts::register_count; ++i) {
    if (local_.integers[i] != 0) now_.pinned &= ~(1U << i);
  }
}

void BlockCompiler::forget_slot(std::int32_t offset) {
  std::ranges::replace(local_.integers, offset, 0);
  std::ranges::replace(local_.floats, offset, 0);
  for (LocalFacts::Instance& instance : local_.instances) {
    if (instance.offset == offset) instance = {};
  }
}

void BlockCompiler::learn(std::int32_t offset, Fact known) {
  forget_slot(offset);
  facts_.set(offset, known);
  if (Facts::index_of(offset) < Facts::tracked) local_.dead &= ~(std::uint64_t{1} << Facts::index_of(offset));
}

// For where PHP code may have run.
void BlockCompiler::forget_variables() {
  if (!records_.is_exposed) return;
  for (std::size_t i = 0; i < function_.local_count && i < Facts::tracked; ++i) {
    const auto offset = static_cast<std::int32_t>(first_slot_offset + (i * sizeof(Value)));
    if (facts_.of(offset) != tag::alias) learn(offset, fact::unknown);
  }
}

void BlockCompiler::forget_payloads() {
  if (records_.is_exposed) local_ = {.dead = local_.dead};
}

BlockCompiler::Input BlockCompiler::constant(const Value& value) {
  return {.known = static_cast<Fact>(value.tag()), .sample = &value, .is_constant = true};
}

// It may overwrite rdx.
Fact BlockCompiler::guard_type_of(const Mem& at, const Value& sample) {
  const Fact known = fact::loosened(static_cast<Fact>(sample.tag()));
  if (fact::is_exact(known)) {
    a_.cmp(tag_at(at), known);
  } else {
    a_.mov(edx, tag_at(at));
    a_.or_(edx, tag::counted);
    a_.cmp(edx, sample.tag() | tag::counted);
  }
  retry(Condition::kNE);
  return known;
}

// The value at an address, which a register that the instruction has pinned must give.
BlockCompiler::Input BlockCompiler::inside(const Mem& at, const Value* sample, bool exactly) {
  if (!exactly && (depth_ >= retries_before_dynamic || sample == nullptr || sample->is_reference())) {
    const Gp value = allocate();
    const Label direct = a_.newLabel();
    a_.lea(value, at);
    a_.cmp(tag_at(qword_ptr(value)), tag::reference);
    a_.short_().jne(direct);
    a_.mov(value, qword_ptr(value));
    a_.add(value, offsetof(Reference, value));
    a_.bind(direct);
    a_.cmp(tag_at(qword_ptr(value)), tag::undefined);
    general(Condition::kE);
    return {qword_ptr(value), fact::direct, sample != nullptr ? &sample->dereferenced() : nullptr};
  }
  const Fact known = guard_type_of(at, *sample);
  const bool points = sample->is_reference() || sample->tag() == tag::alias || sample->tag() == tag::place;
  if (!points) return {at, known, sample};
  const Gp pointer = at.baseId() == frame_register.id() || at.baseId() == rax.id() || at.baseId() == rcx.id()
                         ? allocate(true)
                         : gpq(at.baseId());
  a_.mov(pointer, at);
  return sample->is_reference()
             ? inside(MINPHP_FIELD(qword, pointer, Reference, value), &sample->as_reference().value, true)
             : inside(qword_ptr(pointer), sample->pointer<Value>(), true);
}

BlockCompiler::Input BlockCompiler::typed(OperandKind kind, std::int32_t offset) {
  if (kind == OperandKind::Constant) return constant(constant_at(pc_, offset));
  const Value* sample = has_samples_ ? &minphp::slot_at(&frame_, offset) : nullptr;
  Fact known = facts_.of(offset);
  if (!fact::has_type(known)) facts_.set(offset, known = guard_type_of(slot_at(offset), *sample));
  const bool is_temporary = kind != OperandKind::Local;
  // A temporary that owns a reference is left as one.
  if (known != tag::place && known != tag::alias && (known != tag::reference || is_temporary)) {
    return {slot_at(offset), known, sample, offset, false, is_temporary};
  }
  const Gp pointer = allocate(true);
  const auto* cached = std::ranges::find(local_.integers, offset);
  cached != local_.integers.end() ? a_.mov(pointer, value_registers[cached - local_.integers.begin()])
                                  : a_.mov(pointer, slot_at(offset));
  if (is_temporary && Facts::index_of(offset) < Facts::tracked)
    local_.dead |= std::uint64_t{1} << Facts::index_of(offset);
  return known == tag::reference
             ? inside(MINPHP_FIELD(qword, pointer, Reference, value), &sample->as_reference().value, true)
             : inside(qword_ptr(pointer), sample->pointer<Value>(), true);
}

BlockCompiler::Input BlockCompiler::any(OperandKind kind, std::int32_t offset) {
  if (kind == OperandKind::Constant || depth_ < retries_before_dynamic || fact::has_type(facts_.of(offset)))
    return typed(kind, offset);
  const Value& sample = minphp::slot_at(&frame_, offset);
  if (!is_plain(sample)) return typed(kind, offset);
  a_.mov(eax, tag_at(slot_at(offset)));
  a_.sub(eax, tag::null);
  a_.cmp(eax, tag::of(Type::Reference) - tag::null);
  retry(Condition::kAE);
  facts_.set(offset, fact::direct);
  return {slot_at(offset), fact::direct, &sample, offset, false, kind != OperandKind::Local};
}

// The register must not be changed.
Gp BlockCompiler::payload(const Input& source) {
  const auto* cached = source.slot != 0 ? std::ranges::find(local_.integers, source.slot) : local_.integers.end();
  if (cached != local_.integers.end()) {
    now_.pinned |= 1U << (cached - local_.integers.begin());
    return value_registers[cached - local_.integers.begin()];
  }
  const Gp value = allocate();
  source.is_constant ? a_.mov(value, source.sample->as_int()) : a_.mov(value, source.at);
  local_.integers[std::ranges::find(value_registers, value) - value_registers.begin()] = source.slot;
  return value;
}

Xmm BlockCompiler::as_float(const Input& source) {
  const auto* cached = source.slot != 0 ? std::ranges::find(local_.floats, source.slot) : local_.floats.end();
  if (cached != local_.floats.end()) {
    now_.pinned_floats |= 1U << (cached - local_.floats.begin());
    return float_register(cached - local_.floats.begin());
  }
  const Xmm value = allocate_float();
  if (source.is_constant) {
    const Value& number = *source.sample;
    a_.mov(rdx, number.is_int() ? std::bit_cast<std::int64_t>(static_cast<double>(number.as_int())) : number.as_int());
    a_.movq(value, rdx);
  } else if (source.is(Type::Int)) {
    a_.xorps(value, value);
    a_.cvtsi2sd(value, source.at);
  } else {
    a_.movsd(value, source.at);
    local_.floats[value.id() - float_register(0).id()] = source.slot;
  }
  return value;
}

void BlockCompiler::load_payload(const Gp& to, const Input& source) {
  const auto* cached = source.slot != 0 ? std::ranges::find(local_.integers, source.slot) : local_.integers.end();
  if (cached != local_.integers.end()) return void(a_.mov(to, value_registers[cached - local_.integers.begin()]));
  source.is_constant ? a_.mov(to, source.sample->as_int()) : a_.mov(to, source.at);
}

BlockCompiler::Input BlockCompiler::listed(std::size_t position, bool needs_type) {
  const ListedOperand operand = operand_list(*pc_, info_of(pc_->op).cache_words)[position];
  return needs_type ? typed(operand.kind(), operand.offset()) : any(operand.kind(), operand.offset());
}

// It may overwrite rdx and rdi.
void BlockCompiler::put(const Mem& to, const Input& value, bool keeps) {
  const auto* cached = value.slot != 0 ? std::ranges::find(local_.integers, value.slot) : local_.integers.end();
  const Gp bits = cached != local_.integers.end() ? value_registers[cached - local_.integers.begin()] : rdi;
  if (value.is_constant && !value.may_be_counted() && fits_immediate(value.sample->as_int())) {
    if (has_payload(value.known)) a_.mov(to, value.sample->as_int());
  } else if (has_payload(value.known)) {
    if (bits == rdi) value.is_constant ? a_.mov(rdi, value.sample->as_int()) : a_.mov(rdi, value.at);
    a_.mov(to, bits);
  }
  if (!fact::is_exact(value.known)) a_.mov(edx, value.tag());
  fact::is_exact(value.known) ? a_.mov(tag_at(to), value.known) : a_.mov(tag_at(to), edx);

  if (value.is_temporary && !keeps) {
    if (value.may_be_counted()) a_.mov(value.tag(), tag::undefined);
    consume({.known = value.may_be_counted() ? Fact{tag::undefined} : value.known,
             .slot = value.slot,
             .is_temporary = true});
  } else if (value.may_be_counted()) {
    const Label done = a_.newLabel();
    if (!fact::is_exact(value.known)) {
      a_.test(dl, tag::counted);
      a_.short_().jz(done);
    }
    a_.add(dword_ptr(bits), 1);
    a_.bind(done);
  }
}

// It leaves the flags alone if the value cannot be counted.
void BlockCompiler::consume(const Input& source) {
  if (!source.is_temporary) return;
  const bool is_counted = source.may_be_counted();
  if (is_counted) {
    fact::is_exact(source.known) ? releases_.push_back({payload(source), false, source.is(Type::String)})
                                 : release_later(source.at, source.known);
    a_.mov(source.tag(), tag::undefined);
  }
  learn(source.slot, is_counted ? Fact{tag::undefined} : source.known);
  if (Facts::index_of(source.slot) < Facts::tracked) local_.dead |= std::uint64_t{1} << Facts::index_of(source.slot);
}

void BlockCompiler::release_later(const Mem& old, Fact known) {
  if (!fact::may_be_counted(known)) return;
  const Gp pointer = allocate();
  if (fact::is_exact(known)) {
    a_.mov(pointer, old);
  } else {
    a_.xor_(pointer.r32(), pointer.r32());
    a_.test(field_at(old, layout::tag, 1), tag::counted);
    a_.cmovnz(pointer, old);
  }
  releases_.push_back({pointer, !fact::is_exact(known), fact::is(known, Type::String)});
}

void BlockCompiler::test_watched(const Gp& counted) {
  a_.test(MINPHP_FIELD(byte, counted, Counted, standing), Counted::Watched);
}

void BlockCompiler::release(const Release& pending) {
  const Label done = a_.newLabel();
  if (pending.may_be_null) {
    a_.test(pending.pointer, pending.pointer);
    a_.short_().jz(done);
  }
  a_.sub(dword_ptr(pending.pointer), 1);
  const Label unusual = rarely([this, pending, done] {
    a_.mov(rdi, pending.pointer);
    if (!pending.is_string) synchronize();
    call_preserving(destroy_or_suspect);
    // Only the last release of an instruction can stop for a failure here.
    if (pending.checks_failure) {
      a_.cmp(MINPHP_VM(byte, failures.kind), 0);
      a_.je(done);
      return transfer_to(pc_);
    }
    a_.jmp(done);
  });
  a_.jz(unusual);
  if (!pending.is_string) {
    test_watched(pending.pointer);
    a_.jnz(unusual);
  }
  a_.bind(done);
}

// At once, and leaving it undefined.
void BlockCompiler::release_slot(const Mem& slot, Fact known) {
  if (!fact::may_be_counted(known)) return;
  const Label done = a_.newLabel();
  if (!fact::is_exact(known)) {
    a_.test(field_at(slot, layout::tag, 1), tag::counted);
    a_.short_().jz(done);
  }
  a_.mov(rsi, slot);
  a_.mov(tag_at(slot), tag::undefined);
  release({rsi, false, fact::is(known, Type::String)});
  a_.bind(done);
  now_.may_fail = now_.may_fail || !fact::is(known, Type::String);
}

void BlockCompiler::finish() {
  std::ranges::stable_partition(releases_, &Release::is_string);
  const auto with_destructors = std::ranges::count(releases_, false, &Release::is_string);
  now_.may_fail = now_.may_fail || with_destructors > 1;
  if (with_destructors == 1 && !now_.may_fail) releases_.back().checks_failure = true;
  for (const Release& pending : std::exchange(releases_, {})) release(pending);
  if (now_.may_fail) check_failure();
  if (with_destructors > 0 || std::exchange(now_.may_fail, false)) forget_variables();
  now_.may_fail = false;
}

// The tag is in edx unless it is known. `load_payload` puts the payload in rcx.
void BlockCompiler::assign(Fact known, const std::function<void(const Mem&)>& write_payload,
                           const std::function<void()>& load_payload) {
  const Fact old = facts_.of(pc_->a);
  const auto write = [&](const Mem& to, bool has_tag) {
    if (has_payload(known)) write_payload(to);
    if (!has_tag) fact::is_exact(known) ? a_.mov(tag_at(to), known) : a_.mov(tag_at(to), edx);
  };
  if (pc_->kind_a() != OperandKind::Local || fact::widened(old) != fact::unknown) {
    if (pc_->kind_a() == OperandKind::Local) release_later(slot_at(pc_->a), old);
    write(slot_at(pc_->a), fact::is_exact(known) && old == known);
    return learn(pc_->a, known);
  }
  // The old value goes after the operands that the instruction has consumed, if those can have destructors.
  std::optional<Gp> replaced;
  if (!std::ranges::all_of(releases_, &Release::is_string)) {
    replaced = allocate();
    a_.mov(replaced->r32(), 0);
    releases_.push_back({*replaced, true, false});
  }
  const Label done = a_.newLabel();
  const Label checked = rarely([this, known, load_payload, done, replaced] {
    if (has_payload(known)) load_payload();
    if (fact::is_exact(known)) a_.mov(edx, known);
    synchronize();
    a_.mov(rdi, vm_register);
    a_.lea(rsi, slot_at(pc_->a));
    if (replaced) {
      call_preserving(store_keeping_old);
      a_.mov(*replaced, rax);
    } else {
      call_preserving(store_over);
    }
    a_.jmp(done);
  });
  Mem target = slot_at(pc_->a);
  if (old != fact::unknown) {
    a_.mov(rsi, target);
    target = old == tag::alias ? qword_ptr(rsi) : MINPHP_FIELD(qword, rsi, Reference, value);
  }
  if (old == tag::reference) {
    a_.cmp(MINPHP_FIELD(qword, rsi, Reference, sources), 0);
    a_.jne(checked);
  }
  a_.test(field_at(target, layout::tag, 1), tag::counted | tag::aliased);
  a_.jnz(checked);
  write(target, false);
  a_.bind(done);
  forget_slot(pc_->a);
  now_.may_fail = true;
}

void BlockCompiler::give(Fact exact, std::optional<Gp> value) {
  if (pc_->has(Instruction::discards_result)) {
    if (fact::is_counted(exact)) releases_.push_back({*value, false, exact == tag::string});
    return;
  }
  assign(exact, [&](const Mem& to) { a_.mov(to, *value); }, [this, value] { a_.mov(rcx, *value); });
  const auto* in = value ? std::ranges::find(value_registers, *value) : value_registers.end();
  if (in != value_registers.end() && facts_.of(pc_->a) == exact) local_.integers[in - value_registers.begin()] = pc_->a;
}

void BlockCompiler::give_float(const Xmm& value) {
  if (pc_->has(Instruction::discards_result)) return;
  assign(tag::real, [&](const Mem& to) { a_.movsd(to, value); }, [this, value] { a_.movq(rcx, value); });
  if (facts_.of(pc_->a) == tag::real) local_.floats[value.id() - float_register(0).id()] = pc_->a;
}

void BlockCompiler::retain_scratch() {
  const Label done = a_.newLabel();
  a_.test(dl, tag::counted);
  a_.short_().jz(done);
  a_.add(dword_ptr(rax), 1);
  a_.bind(done);
}

void BlockCompiler::tag_string_in_scratch() {
  static_assert(Counted::immortal == tag::counted);
  a_.movzx(edx, MINPHP_FIELD(byte, rax, Counted, flags));
  a_.and_(edx, Counted::immortal);
  a_.xor_(edx, tag::string);
}

void BlockCompiler::give_float_scratch() {
  const Xmm value = allocate_float();
  a_.movaps(value, xmm0);
  give_float(value);
}

void BlockCompiler::give_scratch(Fact known) {
  if (fact::is_exact(known)) {
    const Gp value = allocate();
    a_.mov(value, rax);
    return give(known, value);
  }
  if (!pc_->has(Instruction::discards_result)) {
    return assign(known, [this](const Mem& to) { a_.mov(to, rax); }, [this] { a_.mov(rcx, rax); });
  }
  const Gp pointer = allocate();
  a_.xor_(pointer.r32(), pointer.r32());
  a_.test(dl, tag::counted);
  a_.cmovnz(pointer, rax);
  releases_.push_back({pointer, true, fact::is(known, Type::String)});
}

void BlockCompiler::give_truth(Truth truth, std::initializer_list<Input> operands) {
  if (truth.condition) {
    a_.set(*truth.condition, dl);
    a_.movzx(edx, dl);
    a_.lea(edx, ptr(tag::false_, rdx, 2));
  }
  for (const Input& operand : operands) consume(operand);
  truth.condition ? give_scratch(fact::uncounted) : give(truth.answer ? tag::true_ : tag::false_);
}

// `owners` are the temporaries that the instruction consumes; the value may lie inside one.
void BlockCompiler::give_copy(const Input& value, std::initializer_list<Input> owners) {
  const bool is_exact = fact::is_exact(value.known);
  std::optional<Gp> bits;
  std::optional<Xmm> number;
  if (value.is(Type::Float)) {
    number = as_float(value);
  } else if (is_exact && has_payload(value.known)) {
    bits = payload(value);
  } else if (!is_exact) {
    a_.mov(edx, value.tag());
    a_.mov(rax, value.at);
  }
  if (value.is_temporary) {
    if (value.may_be_counted()) a_.mov(value.tag(), tag::undefined);
    consume({.known = value.may_be_counted() ? Fact{tag::undefined} : value.known,
             .slot = value.slot,
             .is_temporary = true});
  } else if (value.may_be_counted()) {
    is_exact ? void(a_.add(dword_ptr(*bits), 1)) : retain_scratch();
  }
  for (const Input& owner : owners) consume(owner);
  number ? give_float(*number) : is_exact ? give(value.known, bits) : give_scratch(value.known);
}

}  // namespace minphp
