// The classes of objects, and declared types.
#include "vm/interpreter/quick_paths.h"
#include "vm/interpreter/variable_names.h"
#include "vm/jit/translate/instructions.h"
#include "vm/semantics/type_checks.h"

namespace minphp::jit {
namespace {

void answer(Vm& /*vm*/, const Class* klass, ClassTest* test) {
  test->keeper->hold(klass->home);
  test->answers[klass->number % ClassTest::size] =
      reinterpret_cast<std::uintptr_t>(klass) + (test->passes(*klass) ? 0 : 1);
}

std::int64_t is_subtype(const Class* klass, const Class* wanted) { return klass->is_subtype_of(*wanted) ? 1 : 0; }

std::int64_t is_still_missing(const Vm* vm, const InstanceCache* cache) {
  return cache->wanted == nullptr && cache->classes_when_missing == vm->registry.class_changes() + 1 ? 1 : 0;
}

// `question` tells this test from others.
Test ask_about_class(Translator& t, Id klass, const void* question, std::function<bool(const Class&)> passes) {
  ClassTest& test = t.cache.class_tests[question];
  if (!test.passes) test = {.passes = std::move(passes), .keeper = &t.cache};
  const Id index = t.compute_with(Code::And, t.load({klass, MINPHP_OFFSET(Class, number)}, 4), ClassTest::size - 1);
  const Address place{t.compute(Code::Add, t.compute_with(Code::ShiftLeft, index, 3), t.pointer(test.answers.data())),
                      0, areas::scratch};
  t.call_if(t.test_with(Condition::Above, t.compute(Code::Xor, t.load(place), klass), 1), as_service<answer>, 0, klass,
            t.pointer(&test));
  return t.test(Condition::Equal, t.load(place), klass);
}

// As Class::is_subtype_of().
Test is_subtype_of(Translator& t, Id klass, const Class& wanted) {
  t.cache.hold(wanted.home);
  if (wanted.is(modifier::is_final)) return t.test(Condition::Equal, klass, t.pointer(&wanted));
  if (wanted.is(modifier::is_interface))
    return ask_about_class(t, klass, &wanted, [&wanted](const Class& each) { return each.is_subtype_of(wanted); });
  const Id lineage = t.load({klass, MINPHP_OFFSET(Class, lineage)});
  const Test is_deep_enough =
      t.test_with(Condition::AboveOrEqual, t.load({klass, MINPHP_OFFSET(Class, depth)}, 4), wanted.depth);
  const Id ancestor =
      t.load({t.select(is_deep_enough, t.compute_with(Code::Add, lineage, std::int64_t{8} * wanted.depth), lineage)});
  return t.test(Condition::Equal, ancestor, t.pointer(&wanted));
}

// The object's class, or `otherwise` for any other value.
Id class_or(Translator& t, const Datum& value, const Class& otherwise) {
  static constexpr std::array<std::uint64_t, 2> no_object{};
  const Test is_object = t.has_type(value, types::object);
  const Id header = t.select(is_object, t.as_integer(value.payload), t.pointer(&no_object));
  return t.select(is_object, t.load({header, MINPHP_OFFSET(ObjectHeader, class_header)}), t.pointer(&otherwise));
}

const Class* only_class_of(const TypeCheck& type) {
  const TypeDeclaration& declared = *type.declaration;
  const bool names_one = declared.classes.size() == 1 && declared.classes[0].size() == 1 &&
                         !declared.allows(type_mask::callable | type_mask::object | type_mask::static_);
  return names_one ? type.first_class : nullptr;
}

// Makes sure that the value, if it is an object, is of a class that the type names.
bool fit_class(Translator& t, Operand& value, const TypeCheck& type, Class* scope) {
  const TypeDeclaration& declared = *type.declaration;
  if (declared.allows(type_mask::static_) && value.is(types::object)) {
    const Datum& self = t.load_slot(t.top().first + self_index);
    const bool is_self = t.is_virtual(value) ? value.thing == self.thing : value.payload == self.payload;
    if (!is_self) t.expect(t.test(Condition::Equal, class_of(t, value), called_class(t)));
    return true;
  }
  if (value.klass != nullptr && accepts_class(t.vm, type, *value.klass, scope)) return true;
  if (value.has_exact_class || (declared.classes.empty() && !declared.allows(type_mask::callable))) return false;
  const Class* const closures = t.vm.registry.closure_class;
  if (const Class* wanted = only_class_of(type)) {
    expect_instance(t, value, *wanted);
  } else if (declared.allows(type_mask::callable) && closures != nullptr && t.seen->trouble == Seen::Trouble::None) {
    expect_class(t, value, *closures);
  } else if (t.narrow(value, ~Types{0}) && value.is(types::object)) {
    t.expect(ask_about_class(t, class_of(t, value), &type,
                             [&type, scope](const Class& each) { return accepts_class(*each.vm, type, each, scope); }));
  }
  return true;
}

}  // namespace

Id class_of(Translator& t, const Datum& object) {
  return object.has_exact_class ? t.pointer(object.klass)
                                : t.load({object.payload, MINPHP_OFFSET(ObjectHeader, class_header)});
}

Id called_class(Translator& t) {
  const Datum self = t.load_slot(t.top().first + self_index);
  if (self.is(types::object)) return class_of(t, self);
  if (!self.may_be(types::object)) return self.payload;
  return t.select(t.has_type(self, types::object), class_or(t, self, *t.vm.registry.closure_class), self.payload);
}

void expect_class(Translator& t, Datum& object, const Class& klass) {
  t.cache.hold(klass.home);
  t.expect(t.test(Condition::Equal, object.is(types::object) ? class_of(t, object) : class_or(t, object, klass),
                  t.pointer(&klass)));
  t.learn_class(object, klass, true);
}

void expect_instance(Translator& t, Datum& object, const Class& klass) {
  if (object.klass != nullptr && object.klass->is_subtype_of(klass)) return;
  if (!klass.has_children && !klass.is(modifier::is_interface | modifier::is_abstract))
    return expect_class(t, object, klass);
  const Test passes =
      is_subtype_of(t, object.is(types::object) ? class_of(t, object) : class_or(t, object, klass), klass);
  klass.is(modifier::is_interface) ? t.expect_firmly(passes) : t.expect(passes);
  t.learn_class(object, klass, false);
}

bool narrow_class(Translator& t, Datum& object, std::size_t most) {
  if (object.has_exact_class) return true;
  if (t.seen->targets == nullptr || !t.seen->targets->are_at_most(most)) return false;
  // An inlined callee's profile has the classes of its other callers too.
  absl::InlinedVector<const Class*, Targets::most> classes;
  for (const Targets::Target& target : t.seen->targets->list) {
    const bool is_shape = target.identity >> 63 != 0;
    if (!is_shape && (object.klass == nullptr || target.as<Class>()->is_subtype_of(*object.klass)))
      classes.push_back(target.as<Class>());
  }
  for (std::uint32_t index = 0; index < classes.size(); ++index) {
    const Test is_it = t.test(Condition::Equal, class_of(t, object), t.pointer(classes[index]));
    if (!t.takes_case(Question::Class, index, is_it, index + 1 == classes.size())) continue;
    t.learn_class(object, *classes[index], true);
    return true;
  }
  return false;
}

Class* class_operand(Translator& t, OperandKind kind, std::int32_t operand, const Class* cached) {
  if (cached != nullptr) t.cache.hold(cached->home);
  if (names_fixed_class(kind, operand)) return const_cast<Class*>(cached);
  Id klass = 0;
  if (kind == OperandKind::Other) {
    klass = called_class(t);
  } else if (Operand given = t.in_slot(t.slot_index(operand), 0, Seen::B, false); given.may_be(types::klass)) {
    t.expect_type(given, types::klass);
    klass = given.payload;
  }
  if (const std::optional<std::int64_t> known = t.value_of(klass)) return reinterpret_cast<Class*>(*known);
  constexpr std::size_t most_classes = 3;
  if (klass == 0 || t.seen->targets == nullptr || !t.seen->targets->are_at_most(most_classes)) return nullptr;
  const auto& classes = t.seen->targets->list;
  for (std::uint32_t index = 0;; ++index) {
    const Test is_it = t.test(Condition::Equal, klass, t.pointer(classes[index].as<Class>()));
    if (t.takes_case(Question::Class, index, is_it, index + 1 == classes.size())) return classes[index].as<Class>();
  }
}

void know_declared_class(Translator& t, Datum& datum, const TypeCheck& type) {
  const Class* const declared = only_class_of(type);
  if (declared == nullptr || datum.klass != nullptr) return;
  // In a later call, a provisional name may mean another class, unless the running code is that class's.
  const Class* const scope = t.function().scope;
  if (declared->tenure != Tenure::Lasting && (scope == nullptr || !scope->is_subtype_of(*declared))) return;
  t.cache.hold(declared->home);
  datum.klass = declared;
  datum.has_exact_class = declared->is(modifier::is_final);
}

bool fit_type(Translator& t, Operand& value, const TypeCheck& type, Class* scope) {
  const TypeDeclaration& declared = *type.declaration;
  if (!declared.is_declared() || declared.is_mixed()) return true;
  // A built-in checks its callables itself.
  const bool takes_anything =
      type.tags != never_quick && (type.tags >> tag::object & 1) != 0 && declared.allows(type_mask::callable);
  const Types by_tag = takes_anything
                           ? types::plain
                           : types::of_mask(declared.mask) | (declared.allows(type_mask::void_) ? types::null : 0);
  const Types possible = by_tag | (types::of_declaration(declared) & types::object);
  const Types likely = value.may_be(grouped(value.seen)) ? value.types & grouped(value.seen) : value.types;
  const bool may_convert = (by_tag & types::number) == types::real && (likely & types::integer) != 0;
  if (may_convert && t.takes_case(Question::Type, 0xff00 + value.number, t.has_type(value, types::integer),
                                  likely == types::integer)) {
    t.learn_type(value, types::integer);
    static_cast<Datum&>(value) = t.of_tag(tag::real, t.float_of(value));
    value.is_converted = true;
    return true;
  }
  if ((likely & possible) == 0) return false;
  if ((likely & ~possible & ~(may_convert ? types::integer : 0)) != 0) t.foresee_failure();
  if (!value.is(possible)) t.expect_type(value, worth_checking(likely & possible, possible));
  if (!value.may_be(types::object & ~by_tag)) return true;
  if ((likely & types::object) != 0) return fit_class(t, value, type, scope);
  t.expect_type(value, ~types::object);
  return true;
}

Datum take_fitted(Translator& t, const Operand& value) {
  if (!value.is_converted) return t.take(value);
  t.consume(value);
  return value;
}

Outcome translate_jump_if_instance(Translator& t) {
  Instruction& pc = t.pc();
  std::optional<Operand> value = t.b();
  if (!value) return Outcome::Unsupported;
  const bool has_seen_other = (value->seen & value->types & ~types::object) != 0;
  if (!value->may_be(types::object) ||
      !t.takes_case(Question::Type, Seen::B, t.has_type(*value, types::object), !has_seen_other)) {
    if (pc.kind_c() == OperandKind::Temporary) t.empty_slot(t.slot_index(pc.c));
    return branch(t, Test::of(false), {*value});
  }
  t.learn_type(*value, types::object);
  if (pc.kind_c() == OperandKind::Temporary) {
    Operand wanted = t.in_slot(t.slot_index(pc.c), 0, Seen::C, true);
    if (!wanted.may_be(types::klass)) return Outcome::Unsupported;
    t.expect_type(wanted, types::klass);
    return branch(t, t.test_with(Condition::NotEqual, t.call(is_subtype, 0, {class_of(t, *value), wanted.payload}), 0),
                  {*value, wanted});
  }
  const auto& cache = cache_of<InstanceCache>(&pc);
  const Class* const wanted = cache.wanted;
  if (wanted == nullptr) {
    if (pc.kind_c() != OperandKind::Constant) return Outcome::Unsupported;
    t.expect(t.test_with(Condition::NotEqual, t.call(is_still_missing, 0, {t.engine(), t.pointer(&cache)}), 0));
    return branch(t, Test::of(false), {*value});
  }
  if (wanted->is(modifier::is_interface)) narrow_class(t, *value, 1);
  const bool is_known = value->klass != nullptr && value->klass->is_subtype_of(*wanted);
  const Test test =
      is_known || value->has_exact_class ? Test::of(is_known) : is_subtype_of(t, class_of(t, *value), *wanted);
  return branch(t, test, {*value}, [&](bool is_instance) {
    // An interface says nothing of where the fields are, so no load rests on it.
    Datum known = *value;
    if (is_instance && !is_known) t.learn_class(known, *wanted, false);
  });
}

// static::NAME. Other constants have been cached in their instructions.
Outcome translate_class_constant(Translator& t) {
  const Instruction& pc = t.pc();
  if (pc.kind_c() != OperandKind::Constant || !constant_at(&pc, pc.c).is_string()) return Outcome::Unsupported;
  const Class* const klass = class_operand(t, pc.kind_b(), pc.b, nullptr);
  const ClassConstant* found = klass != nullptr ? klass->constants.find(constant_at(&pc, pc.c).as_string()) : nullptr;
  if (found == nullptr || found->value.is_undefined() || found->is_volatile || !found->code->attributes.empty() ||
      klass->is_builtin() || klass->is(modifier::is_trait | modifier::is_enum) ||
      !is_accessible(*found, t.function().scope)) {
    return Outcome::Unsupported;
  }
  return t.give(t.literal(found->value));
}

Outcome translate_fetch_class(Translator& t) {
  constexpr Tag class_tag = tag::of(Type::Class);
  if (t.pc().op == Op::AnonymousClass) {
    const Class* const klass = cache_of<Class*>(&t.pc());
    return klass != nullptr ? t.give(t.of_tag(class_tag, t.pointer(klass))) : Outcome::Unsupported;
  }
  std::optional<Operand> value = t.b();
  if (!value || !t.narrow(*value, types::object | types::string)) return Outcome::Unsupported;
  const Id klass = value->is(types::object)
                       ? class_of(t, *value)
                       : t.call(remembered_class, 0, {t.engine(), t.pointer(&t.pc()), value->payload});
  // The handler sees to it that a class of a unit stays.
  t.expect(value->is(types::object) ? t.test_with(Condition::Equal, t.load({klass, MINPHP_OFFSET(Class, unit)}), 0)
                                    : t.test_with(Condition::NotEqual, klass, 0));
  t.consume(*value);
  return t.give(t.of_tag(class_tag, klass));
}

Outcome give_class_name(Translator& t, std::optional<Operand> object) {
  if (!object) return Outcome::Unsupported;
  // The class may go with the object.
  const Datum name = t.owned(t.string_at(t.load({class_of(t, *object), MINPHP_OFFSET(Class, name)})));
  t.consume(*object);
  return t.give(name);
}

}  // namespace minphp::jit
