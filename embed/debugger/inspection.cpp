#include "embed/debugger/inspection.h"

#include "base/utf8.h"
#include "lang/values/numbers.h"
#include "vm/semantics/closure.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/properties.h"

namespace minphp::api {
namespace detail {
namespace {

using Variable = Debugger::Variable;

// As between PHP's double quotes, so that it can be edited and evaluated again.
std::string escaped(std::string_view text, std::string_view quoted_marks) {
  constexpr std::size_t most_bytes = 4096;
  std::string out;
  while (!text.empty() && out.size() < most_bytes) {
    const std::string_view before = text;
    const char32_t character = utf8::take(text);
    const std::string_view bytes = before.substr(0, before.size() - text.size());
    if (const std::size_t control = std::string_view("\n\r\t").find(bytes); control != std::string_view::npos) {
      out += {'\\', "nrt"[control]};
    } else if (character == utf8::malformed || character < ' ' || character == 0x7f) {
      for (const char byte : bytes)
        out += {'\\', 'x', "0123456789ABCDEF"[(byte >> 4) & 15], "0123456789ABCDEF"[byte & 15]};
    } else {
      if (quoted_marks.find(bytes) != std::string_view::npos) out += '\\';
      out += bytes;
    }
  }
  return text.empty() ? out : concat(out, "... (", text.size(), " more bytes)");
}

std::string summary_of(Object& object) {
  const php::Class& klass = object.klass();
  if (klass.is(modifier::is_enum)) return concat(klass.display_name(), "::", object.slot(0).as_string());
  return concat(klass.display_name(), " #", object.id);
}

// What var_dump() shows, but for the script's own __debugInfo().
Array stored_properties(Vm& vm, Object& object) {
  BuiltinState* const state = object.builtin_state();
  if (state == nullptr) return mangled_properties(vm, object);
  const php::Function* const method = object.klass().methods.find("__debugInfo");
  return method != nullptr && method->is_builtin() ? properties_for(vm, object, PropertyPurpose::Debug)
                                                   : state->properties_for(vm, object, PropertyPurpose::Debug);
}

// Each static variable of the frame's function, and then each static property of its class, under the name to show.
template <typename Visit>
void for_each_static(Frame& frame, Visit visit) {
  const FunctionCode& code = *frame.function->code;
  for (std::size_t i = 0; i < code.statics.size(); ++i) {
    if (!frame.function->is_closure() && i >= frame.function->statics.size()) break;
    php::Value& slot = frame.static_variable(i);
    if (!slot.is_undefined()) visit(concat("$", code.statics[i].name), slot, nullptr);
  }
  if (frame.scope() == nullptr) return;
  for (const auto& [name, property] : frame.scope()->properties) {
    if (property->is(modifier::is_static) && !property->static_value.is_undefined())
      visit(concat(property->owner->display_name(), "::$", name), property->static_value, property);
  }
}

Failure unknown(std::string_view what, std::int64_t id) { return usage_error(concat("There is no ", what, " ", id)); }

}  // namespace

std::string summary_of(const php::Value& value) {
  switch (value.type()) {
    case Type::False:
    case Type::True:
      return std::string(value_name(value));
    case Type::Int:
      return concat(value.as_int());
    case Type::Float:
      return std::string(FloatText(value.as_float(), FloatText::shortest, true).view());
    case Type::String:
      return concat("\"", escaped(value.as_string(), "\"\\$"), "\"");
    case Type::Array:
      return concat("array(", value.as_array().size(), ")");
    case Type::Object:
      return summary_of(value.as_object());
    case Type::Resource:
      return concat("resource #", value.as_resource().id(), " (", value.as_resource().type_name(), ")");
    default:
      return "null";
  }
}

// These may be the last owners of what the debugger's code has made or replaced.
Inspection::~Inspection() {
  static_cast<void>(session.run_aside([this] {
    containers_.clear();
    frames_.clear();
  }));
}

Debugger::Frame Inspection::innermost_frame() {
  Frame* const frame = vm.user_frame();
  return frame != nullptr ? describe({&frame, 1}, 0, 1).front() : Debugger::Frame();
}

std::vector<Debugger::Frame> Inspection::describe(std::span<Frame* const> frames, std::size_t start,
                                                  std::size_t count) {
  std::vector<Debugger::Frame> page;
  for (std::size_t at = start; at < frames.size() && page.size() < count; ++at) {
    const Frame& frame = *frames[at];
    const std::span<Frame* const> outward = frames.subspan(at);
    const auto own = std::ranges::find_if(outward, &Frame::is_user_code);
    frames_.push_back(own != outward.end() ? std::optional(debugging::FrameHandle(vm, **own)) : std::nullopt);
    page.push_back({.id = static_cast<int>(frames_.size()), .function = debugging::name_of(*frame.function)});
    if (!frame.is_user_code()) continue;
    page.back().file = frame.function->code->file->path.view();
    page.back().line = static_cast<int>(frame.line());
  }
  return page;
}

// Null for the global scope.
const debugging::FrameHandle* Inspection::handle_of(int frame) const {
  return frame > 0 && frames_[frame - 1] ? &*frames_[frame - 1] : nullptr;
}

Result<Frame*> Inspection::live_frame(int frame) const {
  if (frame < 0 || static_cast<std::size_t>(frame) > frames_.size()) return unknown("frame", frame);
  const debugging::FrameHandle* const handle = handle_of(frame);
  Frame* const live = handle != nullptr ? handle->get() : nullptr;
  if (handle != nullptr && live == nullptr) return usage_error("The frame has ended");
  return live;
}

int Inspection::add(Container container) {
  containers_.push_back(std::move(container));
  return static_cast<int>(containers_.size());
}

Result<std::vector<Variable>> Inspection::scopes(int frame) {
  using Kind = Container::Kind;
  Result<Frame*> live = live_frame(frame);
  if (!live) return std::move(live).failure();
  std::vector<Variable> scopes;
  if (*live != nullptr) {
    if (!debugging::is_in_global_scope(vm, **live))
      scopes.push_back({.name = "Locals", .id = add({Kind::Locals, frame})});
    bool has_statics = false;
    for_each_static(**live, [&](auto&&...) { has_statics = true; });
    if (has_statics) scopes.push_back({.name = "Statics", .id = add({Kind::Statics, frame})});
  }
  scopes.push_back({.name = "Globals", .id = add({Kind::Globals, frame})});
  return scopes;
}

Variable Inspection::describe(std::string name, const php::Value& given, Container origin) {
  const php::Value& value = given.dereferenced();
  Variable variable{std::move(name), std::string(type_name(value)), summary_of(value)};
  if (value.is_array()) variable.size = value.as_array().size();
  if (variable.size > 0 || value.is_object()) {
    origin.value = value;
    variable.id = add(std::move(origin));
  }
  return variable;
}

Array Inspection::contents_of(const Container& container) {
  if (container.kind == Container::Kind::Value)
    return container.value.is_array() ? container.value.as_array() : stored_properties(vm, container.value.as_object());
  if (container.kind == Container::Kind::Globals) return debugging::variables_of(vm, vm.globals);
  Array contents = Array::hash(vm.heap);
  Frame* const frame = debugging::require_frame(vm, *handle_of(container.frame));
  if (frame == nullptr) return contents;
  if (container.kind == Container::Kind::Statics) {
    for_each_static(*frame, [&](const std::string& name, const php::Value& slot, const Property* /*property*/) {
      contents->set_text(name, slot);
    });
    return contents;
  }
  if (frame->self.is_object()) contents->set_text("this", frame->self);
  for (const auto [name, value] : debugging::variables_of(vm, *frame)) contents->set(name, value);
  return contents;
}

std::string Inspection::name_in(const Container& container, php::Key key) {
  if (key.is_int()) return concat(key.as_int());
  const std::string_view text = key.as_string()->view();
  if (container.kind == Container::Kind::Statics) return std::string(text);
  if (container.kind != Container::Kind::Value) return "$" + escaped(text, "");
  if (container.value.is_array()) return concat("\"", escaped(text, "\"\\$"), "\"");
  // An ancestor's private property may have the name of another.
  const auto [name, owner] = unmangle(text);
  const bool is_ancestors =
      !owner.empty() && owner != "*" && !owner.starts_with(container.value.as_object().klass().name.view());
  return is_ancestors ? concat(escaped(name, ""), " (", owner.substr(0, owner.find('\0')), ")") : escaped(name, "");
}

Result<std::vector<Variable>> Inspection::children(int id, std::size_t start, std::size_t count) {
  if (id < 1 || static_cast<std::size_t>(id) > containers_.size()) return unknown("variable", id);
  const Container& container = containers_[id - 1];
  std::vector<Variable> page;
  Result<void> ran = session.run_aside([&] {
    const Array contents = contents_of(container);
    if (vm.failed() || start >= contents.size()) return;
    const bool has_holes = contents->end_position() != contents.size();
    ArrayData::Iterator at(contents.get(), has_holes ? 0 : static_cast<std::uint32_t>(start));
    for (std::size_t passed = 0; has_holes && passed < start; ++passed) ++at;
    for (; at != nullptr && page.size() < count; ++at) {
      const auto [key, value] = *at;
      page.push_back(
          describe(name_in(container, key), value, {Container::Kind::Value, container.frame, {}, id, key.to_value()}));
    }
  });
  return ran ? Result<std::vector<Variable>>(std::move(page)) : std::move(ran).failure();
}

// In anything but an array.
Inspection::Cell Inspection::stored_cell(const Container& container, const String& name) {
  if (container.kind == Container::Kind::Globals) return {&vm.globals.find_or_add_quietly(name)};
  Cell cell;
  if (container.kind == Container::Kind::Value) {
    Object& object = container.value.as_object();
    for (const Property* property : object.klass().slots) {
      if (property != nullptr && property->mangled_name == name) cell = {&object.slot(property->slot), property};
    }
    if (cell.slot == nullptr && object.dynamic_properties)
      cell.slot = object.edit_dynamic_properties(vm.heap).find_verbatim(name.get());
  } else if (Frame* const frame = debugging::require_frame(vm, *handle_of(container.frame))) {
    if (container.kind == Container::Kind::Locals && name.view() != "this")
      return {&debugging::variable_cell(vm, *frame, name)};
    for_each_static(*frame, [&](const std::string& each, php::Value& slot, const Property* property) {
      if (each == name.view()) cell = {&slot, property};
    });
  }
  if (vm.failed()) return {};
  if (cell.slot != nullptr && (cell.property == nullptr || !cell.property->is(modifier::is_readonly))) return cell;
  vm.throw_error("Cannot modify ", cell.slot != nullptr ? "readonly property " : "", "$", unmangle(name).name);
  return {};
}

// It makes each array on the way unique.
Inspection::Cell Inspection::cell_in(const Container& container, const php::Value& key) {
  std::vector<const php::Value*> keys{&key};
  const Container* root = &container;
  for (; root->value.is_array() && root->parent != 0; root = &containers_[root->parent - 1]) keys.push_back(&root->key);
  if (root->value.is_array() || !keys.back()->is_string()) {
    vm.throw_error("Cannot modify what is not stored in a variable or a property");
    return {};
  }
  Cell cell = stored_cell(*root, keys.back()->as_string());
  for (keys.pop_back(); !keys.empty() && cell.slot != nullptr; keys.pop_back()) {
    php::Value& holder = cell.slot->dereferenced();
    cell = {holder.is_array() ? holder.edit_array(vm.heap).find(as_key(*keys.back())) : nullptr};
    if (cell.slot == nullptr) vm.throw_error("The array has changed, and no longer has that element");
  }
  return cell;
}

Result<Variable> Inspection::set(int id, std::string_view name, std::string_view expression) {
  if (id < 1 || static_cast<std::size_t>(id) > containers_.size()) return unknown("variable", id);
  Container& container = containers_[id - 1];
  Variable changed;
  Result<void> ran = session.run_aside([&] {
    php::Value key;
    for (const auto [each, value] : contents_of(container)) {
      if (key.is_undefined() && name_in(container, each) == name) key = each.to_value();
    }
    if (key.is_undefined() && !vm.failed()) vm.throw_error("There is nothing named ", name);
    if (vm.failed()) return;
    php::Value value = debugging::evaluate_in(vm, handle_of(container.frame), concat("return (", expression, "\n);"));
    if (vm.failed()) return;
    const PostponedDestructors postponed(vm.destructors);
    const Cell cell = cell_in(container, key);
    if (cell.slot == nullptr) return;
    if (!(cell.property != nullptr ? assign_to_slot(vm, *cell.property, *cell.slot, value)
                                   : assign(vm, *cell.slot, value)))
      return;
    changed = describe(std::string(name), value, {Container::Kind::Value, container.frame, {}, id, key});
    // The copies that the host can still ask for.
    for (Container* copy = &container; copy->value.is_array(); copy = &containers_[copy->parent - 1]) {
      php::Value& element = copy->value.edit_array(vm.heap).find_or_add(as_key(key));
      if (!element.is_reference()) element = value;
      value = copy->value;
      key = copy->key;
    }
  });
  return ran ? Result<Variable>(std::move(changed)) : std::move(ran).failure();
}

Result<Variable> Inspection::evaluate(int frame, std::string_view code) {
  if (Result<Frame*> live = live_frame(frame); !live) return std::move(live).failure();
  Variable result;
  Result<void> ran = session.run_aside([&] {
    const php::Value value = debugging::evaluate_in(vm, handle_of(frame), code);
    if (!vm.failed()) result = describe(std::string(code), value, {Container::Kind::Value, frame});
    vm.output.flush();
  });
  return ran ? Result<Variable>(std::move(result)) : std::move(ran).failure();
}

}  // namespace detail

std::vector<Debugger::Thread> Debugger::Stop::threads() {
  std::vector<Thread> all;
  for (debugging::StackName& each : debugging::all_stacks(inspection_.vm))
    all.push_back({each.id, static_cast<Thread::Kind>(each.kind), std::move(each.text)});
  return all;
}

Result<std::vector<Debugger::Frame>> Debugger::Stop::stack(std::int64_t of_thread, std::size_t start,
                                                           std::size_t count) {
  if (!debugging::has_stack(inspection_.vm, of_thread)) return detail::unknown("thread", of_thread);
  return inspection_.describe(debugging::frames_of(inspection_.vm, of_thread), start, count);
}

Result<std::vector<Debugger::Variable>> Debugger::Stop::scopes(int of_frame) { return inspection_.scopes(of_frame); }

Result<std::vector<Debugger::Variable>> Debugger::Stop::children(int variable, std::size_t start, std::size_t count) {
  return inspection_.children(variable, start, count);
}

Result<Debugger::Variable> Debugger::Stop::set(int variable, std::string_view name, std::string_view expression) {
  return inspection_.set(variable, name, expression);
}

Result<Debugger::Variable> Debugger::Stop::evaluate(int in_frame, std::string_view code) {
  return inspection_.evaluate(in_frame, code);
}

Result<void> Debugger::Stop::step(Step step, std::int64_t of_thread) {
  using Kind = debugging::Stepper::Kind;
  if (!debugging::has_stack(inspection_.vm, of_thread)) return detail::unknown("thread", of_thread);
  inspection_.session.stepper.begin(step == Step::In     ? Kind::In
                                    : step == Step::Over ? Kind::Over
                                                         : Kind::Out,
                                    of_thread);
  return {};
}

}  // namespace minphp::api
