// What the observer notes of an instruction before it runs.
#include "vm/interpreter/quick_paths.h"
#include "vm/interpreter/site.h"
#include "vm/interpreter/variable_names.h"
#include "vm/jit/profile/profile.h"
#include "vm/semantics/closure.h"
#include "vm/semantics/elements.h"
#include "vm/semantics/generator.h"
#include "vm/semantics/property_access.h"

namespace minphp::jit {
namespace {

Types types_in(const Value& slot) {
  const Types own = types::of_tag(slot.tag());
  if ((own & types::indirect) == 0) return own | types::direct;
  const Value& cell = cell_of(const_cast<Value&>(slot));
  // Behind an alias or a place, `direct` says that there has been no reference.
  if (!cell.is_reference()) return own | types::of_tag(cell.tag()) | types::direct;
  return own | types::reference | types::of_tag(cell.as_reference().value.tag());
}

// A temporary that is not in use may hold anything that has no count.
Types own_types_of(const Value& slot) {
  return slot.tag() <= (tag::of(Type::Managed) | tag::counted) ? types::of_tag(slot.tag()) & types::any : 0;
}

const Value& value_of(Site::LiveOperand operand) {
  return operand.is_present() ? operand.cell().dereferenced() : undefined_value();
}

class Observation {
 public:
  Observation(const Site& site, Profile& profile, CodeKeeper& keeper)
      : site_(site), pc_(site.pc), profile_(profile), seen_(profile.at(&site.pc)), keeper_(keeper) {}

  void run() {
    if (seen_.runs == 0) ++profile_.seen_count;
    if (seen_.runs < UINT32_MAX) ++seen_.runs;
    if (std::exchange(seen_.op, pc_.op) != pc_.op) seen_.targets = nullptr;
    if (seen_.is_loop_header) note_slots();
    if (pc_.op == Op::Free) {
      note_freed(site_.b().raw());
    } else {
      note_operands();
      note_subject();
    }
    if (has_news_) ++seen_.news;
  }

 private:
  template <typename Bits>
  void add(Bits& known, unsigned bits) {
    has_news_ = has_news_ || (bits & ~known) != 0;
    known |= bits;
  }
  void note(unsigned events) { add(seen_.events, events); }
  void note_item(const Value& item) { add(seen_.types[Seen::Item], types_in(item)); }

  bool note_target(std::uintptr_t identity) {
    const bool is_new = profile_.targets_at(seen_).add(identity);
    has_news_ = has_news_ || is_new;
    return is_new;
  }
  void note_code(const void* code, CodeUnit* owner) {
    if (note_target(reinterpret_cast<std::uintptr_t>(code))) keeper_.hold(owner);
  }
  void note_code(const Class* klass) {
    if (klass != nullptr) note_code(klass, klass->home);
  }
  void note_code(const Function* function) {
    if (function != nullptr) note_code(function, function->unit);
  }
  void note_class_of(const Value& value) {
    if (value.is_object()) note_code(&value.as_object().klass());
  }

  void note_slots() {
    std::vector<Types>& slots = profile_.slots_at(&pc_);
    slots.resize(slot_count_of(profile_.function));
    for (std::size_t index = 0; index < slots.size(); ++index) {
      if (index != closure_index) slots[index] |= own_types_of((&site_.frame.self)[index]);
    }
  }

  void note_operands() {
    const OpInfo& info = info_of(pc_.op);
    const auto note_operand = [this](Seen::Operand which, OperandRole role, Site::LiveOperand operand) {
      const bool is_read = role == OperandRole::Read || role == OperandRole::Edit;
      if ((operand.is_local() && role != OperandRole::None && role < OperandRole::Target) ||
          (operand.is_temporary() && is_read))
        add(seen_.types[which], types_in(operand.raw()));
    };
    if (!pc_.has(Instruction::discards_result) || info.a != OperandRole::Write)
      note_operand(Seen::A, info.a, site_.a());
    note_operand(Seen::B, info.b, site_.b());
    note_operand(Seen::C, info.c, site_.c());
    Seen* const list = &seen_ + 1 + info.cache_words;
    std::size_t position = 0;
    for (const ListedOperand listed : listed_operands(pc_)) {
      add(list[position / 4].types[position % 4], types_in(site_.listed(listed).raw()));
      ++position;
    }
  }

  void note_layout(const ArrayData& array) {
    note(array.is_packed() ? Seen::Packed : array.is_record() ? Seen::Record : Seen::HashTable);
    constexpr std::uint32_t often = 16;
    if (info_of(pc_.op).family == OpFamily::Element && !array.is_unique() && ++seen_.copies == often &&
        seen_.runs < 2 * often)
      note(Seen::Shared);
  }

  // A field's target is the id of the shape, and below that the position.
  void note_field(const ArrayData& array, const Value* element) {
    note_layout(array);
    if (element == nullptr) note(Seen::Missing);
    if (element != nullptr) note_item(*element);
    if (array.is_record())
      note_target((std::uintptr_t{array.shape_id()} << 32) |
                  (element != nullptr ? array.position_of(element) : Shape::missing));
  }

  void note_element(const Value& container, const Value& key) {
    note_class_of(container);
    if (!container.is_array()) return;
    const bool has_key = key.is_int() || key.is_string();
    has_key ? note_field(*container.as_array(), container.as_array()->find(as_key(key)))
            : note_layout(*container.as_array());
  }

  void note_property(const Value& holder, Site::LiveOperand name) {
    if (!holder.is_object() || !name.is_constant()) return;
    Object& object = holder.as_object();
    note_code(&object.klass());
    const Value* slot = site_.cache<PropertyCache>().slot_in(holder);
    if (slot == nullptr) {
      const auto [kind, property] = look_up_property(object.klass(), name.raw().as_string(), site_.scope());
      if (kind == PropertyLookup::Kind::Declared && property->slot != Property::no_slot)
        slot = &object.slot(property->slot);
    }
    if (const ArrayData* table = object.dynamic_properties.get(); slot == nullptr && table != nullptr) {
      note_layout(*table);
      slot = table->find_verbatim(name.raw().as_string().get());
    }
    slot != nullptr ? note_item(*slot) : note(Seen::Missing);
  }

  void note_generator(const Value& value) {
    if (!value.is_object() || &value.as_object().klass() != site_.vm.registry.generator_class)
      return note(Seen::NoGenerator);
    const Generator& generator = value.as_object().state<Generator>();
    note(generator.is_finished()                            ? Seen::Finished
         : generator.status == Generator::Status::Unstarted ? Seen::Unstarted
                                                            : Seen::Suspended);
    if (generator.leaf != &generator) note(Seen::Chained);
    note_code(generator.frame().function);
  }

  // In a finally block, it may be the result of a return that has not happened.
  void note_freed(const Value& slot) {
    add(seen_.types[Seen::B], own_types_of(slot) | types::direct);
    if (slot.is_object()) note_generator(slot);
  }

  void note_walk(const Value& walk) {
    if (!walk.is_array()) return note_generator(walk);
    const ArrayData& array = *walk.as_array();
    note_layout(array);
    if (pc_.op == Op::IterateKey) return note_item(array.key_at(walk.extra() - 1).to_value());
    if (walk.extra() >= array.end_position()) return;
    const Value& item = array.value_at(walk.extra());
    item.is_undefined() ? note(Seen::Missing) : note_item(item);
  }

  void note_callable(const Value& value) {
    if (value.type() == Type::Function) return note_code(value.pointer<Function>());
    if (!value.is_object()) return note_code(remembered_callable(&site_.vm, &pc_, &value));
    const Class& klass = value.as_object().klass();
    if (&klass == site_.vm.registry.closure_class) return note_code(value.as_object().state<Closure>().function);
    note(Seen::Missing);
    note_code(klass.magic.invoke);
  }

  void note_arguments(const Value& list) {
    const bool is_short = list.is_array() && list.as_array()->is_dense() && list.as_array().size() < Seen::other_size;
    add(seen_.sizes, 1U << (is_short ? list.as_array().size() : Seen::other_size));
    for (const Value& each : is_short ? list.as_array()->list_values() : std::span<Value>()) note_item(each);
  }

  void note_class_operand(Site::LiveOperand operand) {
    if (names_fixed_class(operand.is_constant()  ? OperandKind::Constant
                          : operand.is_present() ? OperandKind::Temporary
                                                 : OperandKind::Other,
                          operand.number())) {
      return;
    }
    if (!operand.is_present()) return note_code(site_.frame.called_class());
    if (operand.raw().type() == Type::Class) note_code(operand.raw().pointer<Class>());
  }

  void note_by_family(const OpInfo& info) {
    const bool subject_is_a =
        (info.a == OperandRole::Edit && info.family != OpFamily::CalleeUse) || info.types[0] == OperandType::Class;
    const Site::LiveOperand subject = subject_is_a ? site_.a() : site_.b();
    const Site::LiveOperand member = subject_is_a ? site_.b() : site_.c();
    if (info.family == OpFamily::Element || pc_.op == Op::JumpIfElement) {
      note_element(value_of(subject), value_of(member));
    } else if ((info.family == OpFamily::Property && pc_.op != Op::BindProperty) || pc_.op == Op::JumpIfProperty) {
      note_property(value_of(subject), member);
    } else if (info.family == OpFamily::StaticProperty && info.cache_words > 0) {
      note_class_operand(subject);
      if (const Property* property = site_.cache<StaticCache>().property) note_item(property->static_value);
    } else if (info.family == OpFamily::GeneratorMethod) {
      note_generator(value_of(subject));
    } else if (info.family == OpFamily::CalleeCall || info.family == OpFamily::CalleeUse) {
      if (pc_.op == Op::CallWithArray || pc_.op == Op::SpreadArguments) note_arguments(value_of(site_.c()));
      if (info.types[1] != OperandType::Callee) return;
      if (subject.raw().type() == Type::Function || subject.raw().is_object()) note_callable(subject.raw());
    } else if (info.types[1] == OperandType::Class) {
      note_class_operand(subject);
    } else if (info.family == OpFamily::Comparison) {
      note_class_of(value_of(subject));
    }
  }

  void note_subject() {
    switch (pc_.op) {
      case Op::CallMethod:
      case Op::FindMethod:
      case Op::JumpIfInstance:
      case Op::Clone:
        return note_class_of(value_of(site_.b()));
      case Op::CallValue:
      case Op::FindValue:
        return note_callable(value_of(site_.b()));
      case Op::YieldFrom:
        profile_.has_delegated = true;
        [[fallthrough]];
      case Op::IterateStart:
        if (value_of(site_.b()).is_object()) note_generator(value_of(site_.b()));
        return;
      case Op::IterateNext:
      case Op::IterateKey:
      case Op::YieldNext:
        return note_walk(site_.b().raw());
      case Op::GeneratorReturn:
        return note(Generator::of(site_.frame).driver != &Generator::of(site_.frame) ? Seen::Chained : Seen::Suspended);
      case Op::Return:
      case Op::MakeGenerator:
        return void(
            note_target(site_.frame.flags & ~(Frame::IsDynamic | Frame::ServesInstruction | Frame::HasCompiledCaller)));
      case Op::EndFinally:
        if (site_.b().raw().is_int()) note_target(site_.b().raw().as_int());
        return;
      case Op::GetVariable:
      case Op::VariablePlace:
        if (const Value* cell = site_.cache<Value*>()) note_item(*cell);
        return;
      case Op::Divide:
      case Op::DivideK: {
        const Value& x = value_of(site_.b());
        const Value& y = value_of(site_.c());
        if (x.is_int() && y.is_int() && y.as_int() > 0) note_item(x.as_int() % y.as_int() == 0 ? Value(0) : Value(0.0));
        return;
      }
      default:
        return note_by_family(info_of(pc_.op));
    }
  }

  const Site& site_;
  Instruction& pc_;
  Profile& profile_;
  Seen& seen_;
  CodeKeeper& keeper_;
  bool has_news_ = false;
};

}  // namespace

void note_result(Profile& profile, const Frame& frame, const Instruction& pc) {
  Seen& seen = profile.at(&pc);
  const Types types = pc.kind_a() == OperandKind::Local ? types_in(slot_at(&frame, pc.a)) : 0;
  if (!types::are_within(types, seen.types[Seen::A])) ++seen.news;
  seen.types[Seen::A] |= types;
}

void observe(Vm& vm, Profile& profile, Frame& frame, Instruction& pc, CodeKeeper& keeper) {
  Observation(Site(vm, frame, pc), profile, keeper).run();
}

}  // namespace minphp::jit
