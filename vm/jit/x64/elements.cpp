// The elements of arrays.
#include <algorithm>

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
Value* add_name(ArrayData* array, const StringData* name) {
  Value* const found = array->find_verbatim(name);
  return found != nullptr ? found : &array->add_field(name, nullptr, Founding::Always);
}
ArrayData* separate(Vm* vm, Value* array) { return &array->edit_array(vm->heap); }
void make_room_to_push(ArrayData* array) {
  array->reserve(std::max<std::size_t>(std::size_t{2} * array->end_position(), 1));
}
void remove_element(ArrayData* array, const Value* key) { array->remove(as_key(*key)); }

// What a missing element reads as: a payload and a tag.
constexpr std::array<std::uint64_t, 2> null_bits{0, tag::null};

}  // namespace

// Records of one shape keep a name in the same position, and so do hash tables that were filled alike.
std::optional<Mem> BlockCompiler::locate_by_position(const Gp& table, const ArrayData& sample, const Value& name,
                                                     const Value*& found) {
  found = sample.find_verbatim(name.as_string().get());
  constexpr std::uint32_t largest_record = 64;
  if (found == nullptr || sample.end_position() > largest_record) return std::nullopt;
  const std::uint32_t position = sample.position_of(found);
  if (sample.is_record()) {
    a_.cmp(dword_ptr(table, MemoryLayout::array_shape_id), sample.shape_id());
    retry(Condition::kNE);
    const Gp values = allocate(true);
    a_.mov(values, qword_ptr(table, MemoryLayout::array_values));
    return qword_ptr(values, static_cast<std::int32_t>(position * sizeof(Value)));
  }
  const StringData& key = *sample.bucket_at(position).string;
  if (!key.is_literal()) return std::nullopt;
  cache_.hold(key);
  const auto bucket = static_cast<std::int32_t>(position * sizeof(ArrayData::Bucket));
  a_.test(MINPHP_FIELD(byte, table, Counted, flags), MemoryLayout::array_is_hashed);
  retry(Condition::kZ);
  a_.cmp(dword_ptr(table, MemoryLayout::array_used), position);
  retry(Condition::kBE);
  const Gp buckets = allocate(true);
  a_.mov(buckets, qword_ptr(table, MemoryLayout::array_values));
  compare_pointer(qword_ptr(buckets, bucket + static_cast<int>(offsetof(ArrayData::Bucket, string))), &key);
  retry(Condition::kNE);
  return qword_ptr(buckets, bucket);
}

// What it finds may still be a hole, which is undefined.
std::optional<Mem> BlockCompiler::locate(const Input& array, const Input& key, Missing missing, const Value*& sample) {
  if (!key.is(Type::Int) && !key.is(Type::String)) return std::nullopt;
  const ArrayData& seen = *array.sample->as_array();
  sample = seen.find(as_key(*key.sample));
  const Gp table = payload(array);
  if (key.is(Type::Int) && seen.is_packed() && sample != nullptr) {
    const Gp index = payload(key);
    a_.test(MINPHP_FIELD(byte, table, Counted, flags), MemoryLayout::array_is_not_packed);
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
  if (key.is_constant && key.is(Type::String) && depth_ < 3 && sample != nullptr) {
    if (const auto bucket = locate_by_position(table, seen, *key.sample, sample)) return bucket;
    sample = seen.find(as_key(*key.sample));
  }
  a_.mov(rsi, payload(key));
  a_.mov(rdi, table);
  if (missing == Missing::IsAdded) {
    synchronize();
    const bool is_name = key.is_constant && key.is(Type::String) && as_key(*key.sample).is_string();
    call_address(key.is(Type::Int) ? reinterpret_cast<const void*>(add_integer)
                                   : reinterpret_cast<const void*>(is_name ? add_name : add_string));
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

BlockCompiler::Outcome BlockCompiler::get_element() {
  const Input container = b();
  const Input key = c();
  if (container.is(Type::String)) return get_byte(container, key);
  if (container.is(Type::Object) && pc_->mode_as<Access>() != Access::Quiet)
    return call_for_element(container, &Class::MagicMethods::offset_get, {{key}});
  const Value* sample = nullptr;
  const Missing missing = pc_->mode_as<Access>() == Access::Quiet ? Missing::IsNull : Missing::IsRare;
  const std::optional<Mem> element = container.is(Type::Array) ? locate(container, key, missing, sample) : std::nullopt;
  if (!element) return Outcome::Unsupported;
  unpin_caches();
  give_copy(inside(*element, sample != nullptr && sample->is_bool() ? nullptr : sample, false), {container, key});
  return Outcome::Next;
}

BlockCompiler::Outcome BlockCompiler::jump_if_element() {
  const Input container = b();
  const Input key = c();
  if (container.is(Type::String) && key.is(Type::Int) && (pc_->mode & jump_mode::truthy) == 0) {
    const Gp offset = payload(key);
    a_.test(offset, offset);
    general(Condition::kS);
    a_.mov(ecx, dword_ptr(payload(container), MemoryLayout::string_size));
    a_.cmp(offset, rcx);
    return branch({Condition::kB}, {container, key});
  }
  if (container.is(Type::Object) && (pc_->mode & jump_mode::truthy) == 0)
    return call_for_element(container, &Class::MagicMethods::offset_exists, {{key}});
  if (container.is(Type::Null) && key.is_plain()) return branch({}, {container, key});
  const Value* sample = nullptr;
  const std::optional<Mem> element =
      container.is(Type::Array) ? locate(container, key, Missing::IsNull, sample) : std::nullopt;
  if (!element) return Outcome::Unsupported;
  return jump_if_present(*element, container.sample->as_array()->find(as_key(*key.sample)), {container, key});
}

// A shared array is copied first.
bool BlockCompiler::make_unique(Input& array) {
  if (!array.is(Type::Array) || array.is_temporary) return false;
  const Gp table = payload(array);
  const Label is_unique = a_.newLabel();
  a_.cmp(dword_ptr(table), 1);
  a_.jne(rarely([this, array, table, is_unique] {
    // The memory limit may be waiting to be served.
    a_.cmp(MINPHP_VM(dword, limits.budget), 0);
    general(Condition::kLE);
    a_.mov(rdi, vm_register);
    a_.lea(rsi, array.at);
    call_preserving(separate);
    a_.mov(table, rax);
    a_.jmp(is_unique);
  }));
  a_.bind(is_unique);
  if (array.slot == 0) forget_payloads();
  if (array.slot != 0) facts_.set(array.slot, tag::array);
  if (std::exchange(array.known, tag::array) == tag::of(Type::Array)) commit();
  return true;
}

// A hole in an array goes to the handler. For a property, the caller has checked.
void BlockCompiler::overwrite(const Mem& slot, const Value* old, const Input& value) {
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

// As the function of that name. The handler lists the suspect, which happens once between two collections.
void BlockCompiler::suspect_before_writing(const Mem& element) {
  const Label done = a_.newLabel();
  const auto test = [this, element] {
    a_.mov(rax, element);
    test_watched(rax);
    general(Condition::kNZ);
  };
  a_.cmp(tag_at(element), tag::object);
  if ((pc_->mode & place_mode::for_property) != 0) {
    a_.short_().jb(done);
    test();
  } else {
    a_.jae(rarely([this, test, done] {
      test();
      a_.jmp(done);
    }));
  }
  a_.bind(done);
}

BlockCompiler::Outcome BlockCompiler::change_element() {
  const bool is_place = pc_->op == Op::ElementPlace;
  const OperandKind key_kind = is_place ? pc_->kind_c() : pc_->kind_b();
  if (key_kind == OperandKind::Other) return Outcome::Unsupported;
  Input array = is_place ? b() : typed(pc_->kind_a(), pc_->a);
  const bool assigns = pc_->op == Op::AssignElement;
  if (assigns && array.is(Type::String)) return set_byte(array);
  if (assigns && array.is(Type::Object)) return call_for_element(array, &Class::MagicMethods::offset_set, {{b(), c()}});
  if (!make_unique(array)) return Outcome::Unsupported;
  const Input key = typed(key_kind, is_place ? pc_->c : pc_->b);
  const Input value = is_place ? Input{.known = tag::null} : assigns ? any(pc_->kind_c(), pc_->c) : c();
  if (!value.is_plain()) return Outcome::Unsupported;
  if (assigns && value.may_be_array_in_variable()) {
    a_.cmp(value.at, payload(array));
    general(Condition::kE);
  }
  const Value* sample = nullptr;
  const auto access = static_cast<Access>(pc_->mode & place_mode::access);
  const bool adds = assigns || (is_place && (access == Access::Write || access == Access::Reference));
  const std::optional<Mem> element = locate(array, key, adds ? Missing::IsAdded : Missing::IsRare, sample);
  if (!element || (sample == nullptr && !adds)) return Outcome::Unsupported;
  if (pc_->op == Op::ModifyElement) {
    unpin_caches();
    if (modify(inside(*element, sample, true), value) != Outcome::Next) return Outcome::Unsupported;
    consume(key);
    return Outcome::Next;
  }
  a_.cmp(tag_at(*element), tag::undefined);
  general(Condition::kE);
  if (assigns) overwrite(*element, sample, value);
  if (is_place) suspect_before_writing(*element);
  consume(key);
  if (is_place) give_place(*element);
  return Outcome::Next;
}

BlockCompiler::Outcome BlockCompiler::push_element() {
  Input container = typed(pc_->kind_a(), pc_->a);
  if (container.is(Type::Object))
    return call_for_element(container, &Class::MagicMethods::offset_set, {{{.known = tag::null}, c()}});
  if (!make_unique(container)) return Outcome::Unsupported;
  const Input value = any(pc_->kind_c(), pc_->c);
  if (!value.is_plain()) return Outcome::Unsupported;
  const Gp array = payload(container);
  if (value.may_be_array_in_variable()) {
    a_.cmp(value.at, array);
    general(Condition::kE);
  }
  a_.test(MINPHP_FIELD(byte, array, Counted, flags), MemoryLayout::array_is_not_packed);
  general(Condition::kNZ);
  const Label again = a_.newLabel();
  a_.bind(again);
  a_.mov(ecx, dword_ptr(array, MemoryLayout::array_used));
  a_.cmp(ecx, dword_ptr(array, MemoryLayout::array_capacity));
  a_.jae(rarely([this, array, again] {
    // A large array may run into the memory limit.
    constexpr int most_elements = 4096;
    a_.cmp(ecx, most_elements);
    general(Condition::kAE);
    a_.mov(rdi, array);
    call_preserving(make_room_to_push);
    a_.jmp(again);
  }));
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

BlockCompiler::Outcome BlockCompiler::unset_element() {
  Input array = typed(pc_->kind_a(), pc_->a);
  const Input key = b();
  if (!(key.is(Type::Int) || key.is(Type::String)) || !make_unique(array)) return Outcome::Unsupported;
  synchronize();
  load_payload(rdi, array);
  key.is_constant ? a_.mov(rsi, asmjit::imm(key.sample)) : a_.lea(rsi, key.at);
  call(remove_element);
  now_.may_fail = true;
  consume(key);
  return Outcome::Next;
}

}  // namespace minphp
