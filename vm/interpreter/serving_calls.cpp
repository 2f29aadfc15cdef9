#include "vm/interpreter/serving_calls.h"

#include "vm/model/inline_caches.h"
#include "vm/model/method_cache.h"
#include "vm/semantics/builtin_property.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/elements.h"
#include "vm/semantics/frames.h"
#include "vm/semantics/property_access.h"

namespace minphp {
namespace {

using Magic = Class::MagicMethods;

// The operands of an instruction on an element or a property, as they are before anything has been read.
class Operands {
 public:
  // `opcode` is the site's. Where it is a constant, much of the work is compiled away.
  Operands(const Site& site, Op opcode)
      : site_(site),
        has_result_(info_of(opcode).a != OperandRole::Edit),
        op(opcode),
        holder(holder_operand().cell().dereferenced()),
        key(value_in(key_operand())),
        assigned(value_in(has_result_ ? absent() : site.c())) {}

  // Whether reading them raises nothing, and the script's own methods serve the object.
  [[nodiscard]] bool suit_a_call() const {
    return holder.is_object() && holder.as_object().klass().state_bytes == 0 && is_plain(key) && is_plain(assigned) &&
           site_.frame.function->code->kind != FunctionCode::Kind::Initializer && !order_of_release_shows();
  }

  // Whether no method can change them. The object and the key must be the same for a second call.
  [[nodiscard]] bool are_beyond_reach() const {
    const auto is_private = [this](Site::LiveOperand operand) {
      return !operand.is_local() || (is_plain(operand.raw()) && !site_.frame.has(Frame::IsScript));
    };
    return is_private(holder_operand()) && is_private(key_operand());
  }

  // For when the method's frame has its copies, so that no destructor runs. An assignment may still need its value.
  void consume() const {
    holder_operand().drop();
    key_operand().drop();
    if (!has_result_ && !site_.pc.has(Instruction::keeps_result)) site_.c().drop();
  }

 private:
  // PHP releases the value and then the key, after the method's own variables. A frame would do it the other way round.
  [[nodiscard]] bool order_of_release_shows() const {
    const auto ends_here = [](Site::LiveOperand operand, const Value& value) {
      return operand.is_temporary() && value.is_counted() && !value.is_string() && value.counted()->is_unique();
    };
    const auto has_destructor = [](const Value& value) {
      return value.is_object() && value.as_object().klass().magic.destructor != nullptr;
    };
    const bool key_ends = ends_here(key_operand(), key);
    const bool value_ends = !has_result_ && ends_here(site_.c(), assigned);
    return (key_ends && (value_ends || has_destructor(key))) || (value_ends && has_destructor(assigned));
  }
  [[nodiscard]] Site::LiveOperand absent() const { return {site_, OperandKind::Other, 0}; }
  [[nodiscard]] Site::LiveOperand holder_operand() const { return has_result_ ? site_.b() : site_.a(); }
  [[nodiscard]] Site::LiveOperand key_operand() const { return has_result_ ? site_.c() : site_.b(); }
  [[nodiscard]] const Value& value_in(Site::LiveOperand operand) const {
    return operand.is_present() ? operand.cell().dereferenced() : null_;
  }

  const Site& site_;
  const bool has_result_;
  const Value null_ = nullptr;

 public:
  const Op op;
  const Value& holder;
  const Value& key;
  const Value& assigned;
};

// Makes the method's frame the innermost. Deep down it refuses, so that endless recursion meets the limit of the native
// stack, and is an Error as on PHP.
bool enter_method(Vm& vm, Function* method, const Value& object, Arguments arguments, std::uint32_t flags = 0) {
  if (method == nullptr || method->is_builtin() || vm.stack.is_deep()) return false;
  if (!method->is_prepared()) prepare(vm, *method);
  if (!vm.stack.has_room(method->frame_bytes)) vm.stack.make_room(vm.heap, method->frame_bytes);
  return enter_quickly(vm, {*method, object}, arguments, flags | Frame::ServesInstruction);
}

// With the key, and for an assignment the value. A frame that only asks leaves the operands for the call that follows.
Instruction* enter_with(const Site& site, const Operands& operands, Function* method, std::uint32_t flags = 0) {
  if ((flags & Frame::AsksPresence) != 0 && !operands.are_beyond_reach()) return nullptr;
  const bool has_entered =
      info_of(operands.op).is(op_form::assigns)
          ? enter_method(site.vm, method, operands.holder, {operands.key, operands.assigned}, flags)
          : enter_method(site.vm, method, operands.holder, std::span(&operands.key, 1), flags);
  if (!has_entered) return nullptr;
  if ((flags & Frame::AsksPresence) == 0) operands.consume();
  return method->entry;
}

// Whether the instruction needs the value, but only once it has asked whether there is one.
bool asks_first(const Instruction& pc, Op op) {
  const bool reads = op == Op::GetElement || op == Op::GetProperty;
  return reads ? pc.mode_as<Access>() == Access::Quiet
               : info_of(op).a == OperandRole::Target && (pc.mode & jump_mode::truthy) != 0;
}

Instruction* enter_magic(const Site& site, const Operands& operands, Function* Magic::* which,
                         std::uint32_t flags = 0) {
  Object& object = operands.holder.as_object();
  Function* const method = object.klass().magic.*which;
  if (method == nullptr || !may_call_magic(site.vm, object, operands.key.as_string(), *method)) return nullptr;
  String name = operands.key.as_string();
  Instruction* const first = enter_with(site, operands, method, flags | Frame::GuardsProperty);
  if (first != nullptr) begin_magic(site.vm, object, std::move(name), *method, site.vm.frame);
  return first;
}

// The hook that is all there is to the access, or null.
[[gnu::noinline]] Function* find_hook(const Site& site, const Class& klass, const String& name) {
  const auto [kind, property] = look_up_property(klass, name, site.scope());
  Function* hook = nullptr;
  // Within a hook the name may mean the stored value.
  if (kind == PropertyLookup::Kind::Declared && !site.frame.function->code->hooked_property) {
    if (site.pc.op == Op::GetProperty) hook = property->get_hook;
    if (site.pc.op == Op::AssignProperty && may_write(*property, site.scope())) hook = property->set_hook;
  }
  site.vm.registry.method_cache().entry(&klass, &site.pc) = {&klass, &site.pc, {hook}};
  return hook;
}

Function* hook_for(const Site& site, const Class& klass, const String& name) {
  const MethodCache::Entry& entry = site.vm.registry.method_cache().entry(&klass, &site.pc);
  return entry.klass == &klass && entry.site == &site.pc ? entry.method : find_hook(site, klass, name);
}

// Does the whole instruction and gives the next, if it reads or assigns a built-in property by its name.
Instruction* access_builtin_property(const Site& site, Op op) {
  const bool reads = op == Op::GetProperty;
  if (!reads && op != Op::AssignProperty) return nullptr;
  const Site::LiveOperand name = reads ? site.c() : site.b();
  const Value& holder = (reads ? site.b() : site.a()).cell().dereferenced();
  if (!name.is_constant() || !holder.is_object() || !name.raw().is_string() ||
      holder.as_object().klass().state_bytes == 0 || site.frame.function->code->kind == FunctionCode::Kind::Initializer)
    return nullptr;
  BuiltinProperty* property =
      BuiltinProperty::behind(hook_for(site, holder.as_object().klass(), name.raw().as_string()));
  if (property == nullptr) return nullptr;
  Value value;
  if (const Value self = holder; reads) {
    value.initialize(property->read(self, Access::Read));
    site.b().drop();
  } else {
    value.initialize(site.c().take());
    if (!site.vm.failed()) property->write(self, value);
    site.a().drop();
  }
  return reads ? site.give(std::move(value)) : site.leave(std::move(value));
}

// Whether the name means no property that the code may use, and nothing else is to be said about it.
bool is_left_to_magic(const Site& site, Object& object, const Value& name) {
  if (site.cache<PropertyCache>().dynamic_class != &object.klass()) {
    const auto [kind, property] = look_up_property(object.klass(), name.as_string(), site.scope());
    if (kind == PropertyLookup::Kind::Hidden) return true;
    if (kind != PropertyLookup::Kind::Dynamic || property != nullptr) return false;
  }
  return !object.dynamic_properties || object.dynamic_properties->find_verbatim(name.as_string().get()) == nullptr;
}

// The instruction has been told that there is a value.
Instruction* read_present(const Site& site) {
  const bool is_element = site.pc.op == Op::GetElement || site.pc.op == Op::JumpIfElement;
  if (const Operands operands(site, site.pc.op); operands.suit_a_call()) {
    Object& object = operands.holder.as_object();
    Instruction* first = nullptr;
    if (is_element) {
      first = enter_with(site, operands, object.klass().magic.offset_get);
    } else if (operands.key.is_string() && is_left_to_magic(site, object, operands.key)) {
      first = enter_magic(site, operands, &Magic::get);
    }
    if (first != nullptr) return first;
  }
  Value result;
  {
    const Value holder = site.b().take_quietly();
    const Value key = site.c().take_quietly();
    if (is_element) {
      result = read_element(site.vm, holder, key, Access::Read);
    } else if (holder.is_object() && key.is_string()) {
      result = read_property(site.vm, holder.as_object(), key.as_string(), site.scope());
    }
  }
  return finish_instruction(site, 0, std::move(result));
}

Instruction* serve_element_for(const Site& site, Op op) {
  const Operands operands(site, op);
  if (!operands.suit_a_call()) return nullptr;
  const Magic& methods = operands.holder.as_object().klass().magic;
  if (asks_first(site.pc, op)) return enter_with(site, operands, methods.offset_exists, Frame::AsksPresence);
  switch (op) {
    case Op::GetElement:
      return enter_with(site, operands, methods.offset_get);
    case Op::JumpIfElement:
      return enter_with(site, operands, methods.offset_exists);
    case Op::UnsetElement:
      return enter_with(site, operands, methods.offset_unset);
    default:
      return enter_with(site, operands, methods.offset_set);
  }
}

Instruction* serve_property_for(const Site& site, Op op) {
  if (Instruction* next = access_builtin_property(site, op)) return next;
  const Operands operands(site, op);
  if (!operands.suit_a_call() || !operands.key.is_string()) return nullptr;
  Object& object = operands.holder.as_object();
  const Class& klass = object.klass();
  const bool is_named = (op == Op::GetProperty ? site.c() : site.b()).is_constant();
  if (Function* hook =
          klass.has(Class::HasHooks) && is_named ? hook_for(site, klass, operands.key.as_string()) : nullptr) {
    const Arguments arguments(std::span(&operands.assigned, op == Op::AssignProperty ? 1 : 0));
    if (!enter_method(site.vm, hook, operands.holder, arguments)) return nullptr;
    operands.consume();
    return hook->entry;
  }
  Function* Magic::* const which = asks_first(site.pc, op) || op == Op::JumpIfProperty ? &Magic::isset
                                   : op == Op::GetProperty                             ? &Magic::get
                                   : op == Op::AssignProperty                          ? &Magic::set
                                                                                       : &Magic::unset;
  if (klass.magic.*which == nullptr || !is_left_to_magic(site, object, operands.key)) return nullptr;
  if (!asks_first(site.pc, op)) return enter_magic(site, operands, which);
  const bool may_read =
      klass.magic.get != nullptr && may_call_magic(site.vm, object, operands.key.as_string(), *klass.magic.get);
  return may_read ? enter_magic(site, operands, which, Frame::AsksPresence) : nullptr;
}

}  // namespace

[[gnu::flatten]] Instruction* serve_element(const Site& site) {
  return site.pc.op == Op::GetElement ? serve_element_for(site, Op::GetElement) : serve_element_for(site, site.pc.op);
}

[[gnu::flatten]] Instruction* serve_property(const Site& site) {
  return site.pc.op == Op::GetProperty ? serve_property_for(site, Op::GetProperty)
                                       : serve_property_for(site, site.pc.op);
}

Instruction* serve_string(const Site& site) {
  const Value& value = site.b().cell().dereferenced();
  Function* const method = value.is_object() ? value.as_object().klass().magic.to_string : nullptr;
  // An object that ends here does so only after the echo.
  const bool ends_here = method != nullptr && site.b().is_temporary() && value.counted()->is_unique();
  if ((ends_here && site.pc.op == Op::Echo) || !enter_method(site.vm, method, value, {})) return nullptr;
  site.b().drop();
  return method->entry;
}

Instruction* serve_walk(const Site& site, Object& aggregate, const Value& outer) {
  Function* const method = aggregate.klass().magic.get_iterator;
  Value held = ObjectRef(&aggregate);
  if (!enter_method(site.vm, method, held, {})) return nullptr;
  if (!outer.is_undefined()) held = Array::list(site.vm.heap, std::array{held, outer});
  site.a().raw().initialize(std::move(held));
  return method->entry;
}

Instruction* finish_instruction(const Site& site, std::uint32_t flags, Value result) {
  Vm& vm = site.vm;
  if (vm.failed()) return site.next();
  const OpInfo& info = info_of(site.pc.op);
  if (result.is_reference()) result = result.dereferenced();
  if ((flags & Frame::AsksPresence) != 0) {
    if (is_truthy(std::exchange(result, nullptr)) && !vm.failed()) return read_present(site);
    site.c().drop();
    site.b().drop();
  }
  if (site.pc.op == Op::IterateStart) return continue_walk(site, std::move(result));
  if (site.pc.op == Op::Echo) {
    if (!result.as_string().empty()) vm.output.write(result.as_string());
    return site.next();
  }
  if (info.a == OperandRole::Target) return site.jump_if(is_truthy(result));
  return info.a == OperandRole::Write ? site.give(std::move(result)) : site.next();
}

}  // namespace minphp
