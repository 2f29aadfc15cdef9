// Elements and properties.
#include "vm/interpreter/quick_paths.h"
#include "vm/jit/x64/block_compiler.h"

namespace minphp {
namespace {

using namespace x86;

const Value* find_integer(const ArrayData* array, std::int64_t key) { return array->find(key); }
const Value* find_string(const ArrayData* array, const StringData* key) {
  return array->find(*reinterpret_cast<const String*>(&key));
}
Value* add_integer(ArrayData* array, std::int64_t key) { return &array->find_or_add(key); }
Value* add_string(ArrayData* array, const StringData* key) {
  return &array->find_or_add(*reinterpret_cast<const String*>(&key));
}
ArrayData* separate(Vm* vm, Value* array) { return &array->edit_array(vm->heap); }
Value* find_slot(const PropertyCache* cache, const Value* object) { return cache->slot_in(*object); }

// What a missing element reads as: a payload and a tag.
constexpr std::array<std::uint64_t, 2> null_bits{0, tag::null};

}  // namespace

// Records and objects of one shape keep a name in the same bucket.
std::optional<Mem> BlockCompiler::locate_by_position(const Gp& table, const ArrayData& sample, const Value& name,
                                                     const Value*& found) {
  found = sample.find_verbatim(name.as_string().get());
  constexpr std::uint32_t largest_record = 64;
  if (found == nullptr || sample.end_position() > largest_record) return std::nullopt;
  const std::uint32_t position = sample.position_of(found);
  if (!sample.bucket_at(position).string->is_immortal()) return std::nullopt;
  const auto bucket = static_cast<std::int32_t>(position * sizeof(ArrayData::Bucket));
  a_.test(MINPHP_FIELD(byte, table, Counted, flags), MemoryLayout::array_is_hashed);
  retry(Condition::kZ);
  a_.cmp(dword_ptr(table, MemoryLayout::array_used), position);
  retry(Condition::kBE);
  const Gp buckets = allocate(true);
  a_.mov(buckets, qword_ptr(table, MemoryLayout::array_values));
  compare_pointer(qword_ptr(buckets, bucket + static_cast<int>(offsetof(ArrayData::Bucket, string))),
                  sample.bucket_at(position).string);
  retry(Condition::kNE);
  return qword_ptr(buckets, bucket);
}

// What it finds may still be a hole, which is undefined.
std::optional<Mem> BlockCompiler::locate(const Source& array, const Source& key, Missing missing,
                                         const Value*& sample) {
  if (!key.is(Type::Int) && !key.is(Type::String)) return std::nullopt;
  const ArrayData& seen = *array.sample->as_array();
  sample = seen.find(as_key(*key.sample));
  const Gp table = payload(array);
  if (key.is(Type::Int) && seen.is_packed() && sample != nullptr) {
    const Gp index = payload(key);
    a_.test(MINPHP_FIELD(byte, table, Counted, flags), MemoryLayout::array_is_hashed);
    retry(Condition::kNZ);
    a_.mov(ecx, dword_ptr(table, MemoryLayout::array_used));
    a_.cmp(index, rcx);
    missing == Missing::IsRare ? general(Condition::kAE) : retry(Condition::kAE);
    const Gp element = allocate(true);
    a_.mov(element, index);
    a_.shl(element, 4);
    a_.add(element, qword_ptr(table, MemoryLayout::array_values));
    return qword_ptr(element);
  }
  if (key.is_constant && key.is(Type::String) && depth_ < 2 && sample != nullptr) {
    if (const auto bucket = locate_by_position(table, seen, *key.sample, sample)) return bucket;
    sample = seen.find(as_key(*key.sample));
  }
  a_.mov(rsi, payload(key));
  a_.mov(rdi, table);
  if (missing == Missing::IsAdded) {
    synchronize();
    key.is(Type::Int) ? call(add_integer) : call(add_string);
    now_.may_fail = true;
  } else {
    key.is(Type::Int) ? call(find_integer) : call(find_string);
    a_.test(rax, rax);
    if (missing == Missing::IsRare) general(Condition::kZ);
  }
  const Gp element = allocate(true);
  a_.mov(element, missing == Missing::IsNull ? asmjit::imm(null_bits.data()) : asmjit::imm(0));
  missing == Missing::IsNull ? a_.cmovnz(element, rax) : a_.mov(element, rax);
  if (missing != Missing::IsRare) sample = nullptr;
  return qword_ptr(element);
}

BlockCompiler::Outcome BlockCompiler::get_byte(const Source& text, const Source& index) {
  if (!index.is(Type::Int) || pc_->mode_as<Access>() == Access::List) return Outcome::Unsupported;
  const Gp string = payload(text);
  const Gp offset = payload(index);
  a_.mov(ecx, dword_ptr(string, MemoryLayout::string_size));
  a_.cmp(offset, rcx);
  general(Condition::kAE);
  a_.movzx(eax, byte_ptr(string, offset, 0, StringData::header_bytes));
  const Gp byte = byte_string();
  consume(text);
  consume(index);
  give(tag::of(Type::String), byte);
  return Outcome::Next;
}

BlockCompiler::Outcome BlockCompiler::get_element() {
  const Source container = b();
  const Source key = c();
  if (container.is(Type::String)) return get_byte(container, key);
  const Value* sample = nullptr;
  const Missing missing = pc_->mode_as<Access>() == Access::Quiet ? Missing::IsNull : Missing::IsRare;
  const std::optional<Mem> element = container.is(Type::Array) ? locate(container, key, missing, sample) : std::nullopt;
  if (!element) return Outcome::Unsupported;
  unpin_caches();
  give_copy(inside(*element, sample != nullptr && sample->is_bool() ? nullptr : sample, false), {container, key});
  return Outcome::Next;
}

BlockCompiler::Outcome BlockCompiler::jump_if_element() {
  const Source container = b();
  const Source key = c();
  const Value* sample = nullptr;
  const bool is_supported = container.is(Type::Array) && (pc_->mode & jump_mode::truthy) == 0;
  const std::optional<Mem> element = is_supported ? locate(container, key, Missing::IsNull, sample) : std::nullopt;
  if (!element) return Outcome::Unsupported;
  a_.cmp(tag_at(*element), tag::reference);
  general(Condition::kE);
  a_.cmp(tag_at(*element), tag::null);
  consume(container);
  consume(key);
  return branch(Condition::kA);
}

std::optional<BlockCompiler::Source> BlockCompiler::unique_array(OperandKind kind, std::int32_t offset) {
  const Source array = typed(kind, offset);
  if (array.known != tag::array || array.is_temporary) return std::nullopt;
  const Gp table = payload(array);
  const Label is_unique = a_.newLabel();
  a_.cmp(dword_ptr(table), 1);
  a_.jne(rarely([this, array, table, is_unique] {
    a_.mov(rdi, vm_register);
    a_.lea(rsi, array.at);
    call_preserving(reinterpret_cast<const void*>(separate));
    a_.mov(table, rax);
    a_.jmp(is_unique);
  }));
  a_.bind(is_unique);
  if (array.slot == 0) forget_payloads();
  return array;
}

// A hole in an array goes to the handler. For a property, the caller has checked.
void BlockCompiler::overwrite(const Mem& slot, const Value* old, const Source& value) {
  const bool is_uncounted = old != nullptr && !old->is_counted() && depth_ < 2;
  if (is_uncounted) {
    a_.test(field_at(slot, layout::tag, 1), tag::counted);
    retry(Condition::kNZ);
  } else {
    a_.cmp(tag_at(slot), tag::reference);
    general(Condition::kE);
  }
  unpin_caches();
  if (!is_uncounted) release_later(slot, fact::direct);
  put(slot, value, pc_->has(Instruction::keeps_result));
}

void BlockCompiler::give_place(const Mem& place) {
  const Gp address = allocate();
  a_.lea(address, place);
  give(tag::place, address);
}

BlockCompiler::Outcome BlockCompiler::change_element() {
  const bool is_place = pc_->op == Op::ElementPlace;
  const OperandKind key_kind = is_place ? pc_->kind_c() : pc_->kind_b();
  if (key_kind == OperandKind::Other) return Outcome::Unsupported;
  const std::optional<Source> array =
      is_place ? unique_array(pc_->kind_b(), pc_->b) : unique_array(pc_->kind_a(), pc_->a);
  if (!array) return Outcome::Unsupported;
  const Source key = typed(key_kind, is_place ? pc_->c : pc_->b);
  const bool assigns = pc_->op == Op::AssignElement;
  const Source value = is_place ? Source{.known = tag::null} : assigns ? any(pc_->kind_c(), pc_->c) : c();
  if (!value.is_plain()) return Outcome::Unsupported;
  if (assigns && value.may_be_counted() && !value.is_temporary && !value.is(Type::String) && !value.is(Type::Object)) {
    a_.cmp(value.at, payload(*array));
    general(Condition::kE);
  }
  const Value* sample = nullptr;
  const std::optional<Mem> element = locate(*array, key, assigns ? Missing::IsAdded : Missing::IsRare, sample);
  if (!element || (sample == nullptr && !assigns)) return Outcome::Unsupported;
  if (pc_->op == Op::ModifyElement) {
    unpin_caches();
    if (modify(inside(*element, sample, true), value) != Outcome::Next) return Outcome::Unsupported;
    consume(key);
    return Outcome::Next;
  }
  a_.cmp(tag_at(*element), tag::undefined);
  general(Condition::kE);
  if (assigns) overwrite(*element, sample, value);
  consume(key);
  if (is_place) give_place(*element);
  return Outcome::Next;
}

BlockCompiler::Outcome BlockCompiler::push_element() {
  const std::optional<Source> container = unique_array(pc_->kind_a(), pc_->a);
  const Source value = any(pc_->kind_c(), pc_->c);
  if (!container || !value.is_plain()) return Outcome::Unsupported;
  const Gp array = payload(*container);
  if (value.may_be_counted() && !value.is_temporary && !value.is(Type::String) && !value.is(Type::Object)) {
    a_.cmp(value.at, array);
    general(Condition::kE);
  }
  a_.test(MINPHP_FIELD(byte, array, Counted, flags), MemoryLayout::array_is_hashed);
  general(Condition::kNZ);
  a_.mov(ecx, dword_ptr(array, MemoryLayout::array_used));
  a_.cmp(ecx, dword_ptr(array, MemoryLayout::array_capacity));
  general(Condition::kAE);
  a_.cmp(qword_ptr(array, MemoryLayout::array_next_key), rcx);
  general(Condition::kG);
  a_.lea(eax, ptr(rcx, 1));
  a_.mov(dword_ptr(array, MemoryLayout::array_used), eax);
  a_.add(dword_ptr(array, MemoryLayout::array_size), 1);
  a_.shl(rcx, 4);
  a_.add(rcx, qword_ptr(array, MemoryLayout::array_values));
  put(qword_ptr(rcx), value, pc_->has(Instruction::keeps_result));
  return Outcome::Next;
}

std::optional<Mem> BlockCompiler::property_slot(const Source& holder, std::int32_t name, bool writes,
                                                const Value*& sample) {
  if (!holder.is(Type::Object)) return std::nullopt;
  const auto& cache = cache_of<PropertyCache>(pc_);
  sample = cache.slot_in(*holder.sample);
  if (sample == nullptr) {
    if (cache.dynamic_slot_in(*holder.sample, constant_at(pc_, name)) == nullptr) return std::nullopt;
    guard_class(holder);
    const Gp table = allocate();
    a_.mov(table, MINPHP_FIELD(qword, payload(holder), Object, dynamic_properties));
    a_.test(table, table);
    general(Condition::kZ);
    if (writes) {
      a_.cmp(dword_ptr(table), 1);
      general(Condition::kNE);
    }
    return locate_by_position(table, *holder.sample->as_object().dynamic_properties, constant_at(pc_, name), sample);
  }
  // Every $this of a method has its class's private properties in the same slots.
  const bool is_certain =
      holder.slot == this_offset && cache.property->is(modifier::is_private) && !function_.is_closure();
  constexpr std::uint8_t most_classes = 5;
  if (!is_certain && depth_ >= most_classes) {
    // The cache may go on to remember another property, so a copy of it is asked.
    a_.mov(rdi, asmjit::imm(&jit_.property_caches.emplace_back(cache)));
    a_.lea(rsi, holder.at);
    call(find_slot);
    a_.test(rax, rax);
    general(Condition::kZ);
  } else if (!is_certain) {
    guard_class(holder);
  }
  const Gp object = allocate(true);
  a_.mov(object, payload(holder));
  return qword_ptr(object, static_cast<std::int32_t>(cache.offset));
}

BlockCompiler::Outcome BlockCompiler::get_property() {
  const Source holder = b();
  const Value* sample = nullptr;
  const std::optional<Mem> slot = property_slot(holder, pc_->c, false, sample);
  if (!slot || sample->is_undefined()) return Outcome::Unsupported;
  give_copy(inside(*slot, sample->is_bool() ? nullptr : sample, false), {holder});
  return Outcome::Next;
}

BlockCompiler::Outcome BlockCompiler::change_property() {
  const Op op = pc_->op;
  const bool has_result = op == Op::PropertyPlace || op == Op::StepProperty;
  const Source holder = has_result ? b() : typed(pc_->kind_a(), pc_->a);
  if (holder.is_temporary) return Outcome::Unsupported;
  const auto& cache = cache_of<PropertyCache>(pc_);
  const Property* property = cache.slot_in(*holder.sample) != nullptr ? cache.property : nullptr;
  const bool is_typed = property != nullptr && property->is_typed() && !property->code->type.is_mixed();
  const Source value = has_result                              ? Source{.known = tag::null}
                       : op == Op::AssignProperty && !is_typed ? any(pc_->kind_c(), pc_->c)
                                                               : c();
  if (!value.is_plain() || (op == Op::AssignProperty && is_typed && !guard_type(value, property->type)))
    return Outcome::Unsupported;
  const Value* sample = nullptr;
  const std::optional<Mem> slot = property_slot(holder, has_result ? pc_->c : pc_->b, true, sample);
  if (!slot) return Outcome::Unsupported;
  unpin_caches();
  if (op == Op::StepProperty) return step_in(inside(*slot, sample, true));
  if (op == Op::ModifyProperty) return modify(inside(*slot, sample, true), value);
  if (op == Op::PropertyPlace) {
    const bool must_be_listed =
        pc_->mode_as<Access>() == Access::Reference && property != nullptr && property->is_typed();
    if (must_be_listed && !sample->is_reference()) return Outcome::Unsupported;
    if (sample->is_reference()) {
      a_.cmp(tag_at(*slot), tag::reference);
      retry(Condition::kNE);
      a_.mov(rax, *slot);
      if (must_be_listed) {
        a_.cmp(MINPHP_FIELD(qword, rax, Reference, sources), 0);
        general(Condition::kE);
      }
    }
    a_.mov(eax, tag_at(sample->is_reference() ? MINPHP_FIELD(qword, rax, Reference, value) : *slot));
    a_.sub(eax, tag::true_);
    a_.cmp(eax, tag::of(Type::Reference) - tag::true_);
    retry(Condition::kAE);
    give_place(*slot);
  } else if (sample->is_undefined() || (property != nullptr && cache.is_readonly)) {
    // Neither a value nor the mark of unset().
    a_.cmp(field_at(*slot, layout::tag, 8), 0);
    sample->is_undefined() && sample->extra() == 0 ? retry(Condition::kNE) : general(Condition::kNE);
    put(*slot, value, pc_->has(Instruction::keeps_result));
  } else {
    a_.cmp(tag_at(*slot), tag::undefined);
    retry(Condition::kE);
    overwrite(*slot, sample, value);
  }
  return Outcome::Next;
}

BlockCompiler::Outcome BlockCompiler::get_static() {
  const Property* property = cache_of<StaticCache>(pc_).property;
  if (property == nullptr || !names_fixed_class(pc_->kind_b(), pc_->b) || property->static_value.is_undefined())
    return Outcome::Unsupported;
  const Gp address = allocate(true);
  a_.mov(address, asmjit::imm(&property->static_value));
  give_copy(inside(qword_ptr(address), &property->static_value, false));
  return Outcome::Next;
}

}  // namespace minphp
