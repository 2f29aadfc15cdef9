// Variables, elements and properties. As in PHP, all keys and names of a path are evaluated before any of it is
// fetched, so that no code runs while a temporary points into an array or an object.
#include "lang/compiler/function_compiler.h"
#include "lang/compiler/node_queries.h"

namespace minphp {
namespace {

bool is_write(Access access) { return access >= Access::Write; }

}  // namespace

Operand FunctionCompiler::this_operand() {
  code_.uses_this = true;
  const bool is_member = code_.kind == FunctionCode::Kind::Method || code_.kind == FunctionCode::Kind::Hook;
  if (!is_member || code_.is(modifier::is_static)) out_.emit(Op::CheckThis);
  return {Operand::Kind::This, 0};
}

Operand FunctionCompiler::member_name(const Node& name) {
  const Operand operand = expression(name);
  if (operand.is_constant() && out_.value_of(operand).is_array()) {
    file_.report(SourceMessage::Kind::Warning, name.line, "Array to string conversion");
    return out_.text("Array");
  }
  // Only a constant that is a string may be cached.
  return operand.is_constant() && !out_.value_of(operand).is_string() ? in_temporary(operand) : operand;
}

FunctionCompiler::Path FunctionCompiler::path_of(const Node& node, Access access, Chain& chain) {
  file_.check_nesting(node);
  const std::uint32_t mark = out_.top;
  if (const auto name = plain_variable_name(node)) {
    if (*name == "this") return {this_operand()};
    if (*name == "GLOBALS") return {.base = produce(mark, Op::GetGlobals), .base_kind = Path::Base::Temporary};
    if (is_superglobal(*name)) return {.links = {{Link::Kind::Global, out_.text(*name), node.line}}};
    return {out_.local(*name)};
  }
  switch (node.kind) {
    case NodeKind::Variable:
      return {.links = {{Link::Kind::Variable, expression(*node.child(0)), node.line}}};
    case NodeKind::Element: {
      const Node* key = node.child(1);
      if (is_variable_named(*node.child(0), "GLOBALS")) {
        if (key == nullptr) fail("Cannot append to $GLOBALS");
        return {.links = {{Link::Kind::Global, expression(*key), node.line}}};
      }
      if (key == nullptr && !is_write(access)) fail("Cannot use [] for reading");
      if (key == nullptr && access == Access::Unset) fail("Cannot use [] for unsetting");
      Path path = path_of(*node.child(0), access, chain);
      const Operand index = key != nullptr ? expression(*key) : Operand();
      path.links.push_back({Link::Kind::Element, index, out_.line});
      return path;
    }
    case NodeKind::Property:
    case NodeKind::NullsafeProperty: {
      Path path;
      if (node.is(NodeKind::NullsafeProperty)) {
        path.base = read(*node.child(0), access == Access::Quiet ? access : Access::Read, chain);
        if (!chain) chain = out_.label();
        jump_if_type(path.base.borrowed(), type_mask::null, true, *chain, access == Access::Quiet);
      } else {
        path = path_of(*node.child(0), access, chain);
      }
      if (path.base.is_constant() && path.links.empty()) path.base = in_temporary(path.base);
      const Operand name = member_name(*node.child(1));
      path.links.push_back({Link::Kind::Property, name, out_.line});
      return path;
    }
    case NodeKind::StaticProperty: {
      const Operand owner = class_reference(*node.child(0), &chain);
      const Operand name = member_name(*node.child(1));
      return {owner, {{Link::Kind::StaticProperty, name, out_.line}}};
    }
    default:
      if (!is_write(access)) return {read(node, Access::Read, chain)};
      if (inlining_of(node) == Inlining::Always) return {.base = expression(node), .base_kind = Path::Base::Inlined};
      if (is_call(node) && !node.is(NodeKind::Pipe)) return {call_keeping_reference(node)};
      return {.base = expression(node), .base_kind = gives_result(node) ? Path::Base::Result : Path::Base::Temporary};
  }
}

void FunctionCompiler::check_writable(const Node& node) {
  if (node.is(NodeKind::Call) || node.is(NodeKind::Pipe)) fail("Can't use function return value in write context");
  if (is_call(node)) fail("Can't use method return value in write context");
  if (is_short_circuited(node)) fail("Can't use nullsafe operator in write context");
  if (is_variable_named(node, "GLOBALS"))
    fail("$GLOBALS can only be modified using the $GLOBALS[$name] = $value syntax");
}

FunctionCompiler::Path FunctionCompiler::write_path(const Node& node, Access access) {
  check_writable(node);
  Chain chain;
  Path path = path_of(node, access, chain);
  if (path.base_kind == Path::Base::Inlined) refuse_inlined_result();
  if (path.base_kind != Path::Base::Writable) fail("Cannot use temporary expression in write context");
  return path;
}

Operand FunctionCompiler::fetch_link(Operand container, const Link& link, std::uint8_t mode, Operand result) {
  const bool writes = is_write(static_cast<Access>(mode & place_mode::access));
  out_.line = link.line;
  if (link.kind >= Link::Kind::Variable) {
    out_.emit(writes ? Op::VariablePlace : Op::GetVariable, result, link.key,
              Operand::number(link.kind == Link::Kind::Global ? 1 : 0))
        .with_mode(mode);
    return result;
  }
  static constexpr Op ops[][2] = {
      {Op::GetElement, Op::ElementPlace}, {Op::GetProperty, Op::PropertyPlace}, {Op::GetStatic, Op::StaticPlace}};
  out_.emit(ops[static_cast<std::size_t>(link.kind)][writes ? 1 : 0], result, container, link.key).with_mode(mode);
  return result;
}

Operand FunctionCompiler::container_of(const Path& path, Access access) {
  Operand container = path.base;
  const Operand result = path.links.size() > 1 ? out_.temporary() : Operand();
  for (std::size_t i = 0; i + 1 < path.links.size(); ++i) {
    auto mode = static_cast<std::uint8_t>(access == Access::Reference ? Access::Write : access);
    if (is_write(access)) {
      mode |= path.links[i + 1].kind == Link::Kind::Element ? place_mode::for_element : place_mode::for_property;
    }
    container = fetch_link(container, path.links[i], mode, result);
  }
  out_.line = path.links.back().line;
  return container;
}

Operand FunctionCompiler::fetch(const Path& path, Access access, Operand result) {
  if (path.links.empty()) return path.base;
  return fetch_link(container_of(path, access), path.links.back(), static_cast<std::uint8_t>(access), result);
}

Operand FunctionCompiler::read(const Node& node, Access access, Chain& chain) {
  if (is_call(node) && !node.is(NodeKind::Pipe)) return call(node, chain);
  if (!is_variable(node)) return expression(node);
  const std::uint32_t mark = out_.top;
  const Path path = path_of(node, access, chain);
  if (path.links.empty()) return path.base;
  fetch(path, access, {Operand::Kind::Temporary, mark});
  return result_at(mark);
}

Operand FunctionCompiler::read(const Node& node, Access access) {
  Chain chain;
  const Operand result = read(node, access, chain);
  if (!chain) return result;
  const Label done = out_.label();
  out_.emit(Op::Jump, done);
  out_.bind(*chain);
  out_.emit(Op::Copy, result, out_.constant(nullptr));
  out_.bind(done);
  return result;
}

Operand FunctionCompiler::reference_to(const Path& path, Operand result) {
  const Operand place = fetch(path, Access::Reference, result);
  out_.emit(Op::MakeReference, result, place.kind == Operand::Kind::This ? in_temporary(place) : place);
  return result;
}

// A call's result is a reference only if the function returns one.
Operand FunctionCompiler::reference_to(const Node& node) {
  if (is_short_circuited(node)) fail("Cannot take reference of a nullsafe chain");
  if (is_call(node)) return call_keeping_reference(node);
  if (is_variable_named(node, "GLOBALS")) fail("Cannot acquire reference to $GLOBALS");
  const std::uint32_t mark = out_.top;
  reference_to(write_path(node, Access::Reference), {Operand::Kind::Temporary, mark});
  return result_at(mark);
}

void FunctionCompiler::unset(const Node& node) {
  if (is_variable_named(node, "this")) fail("Cannot unset $this");
  if (node.is(NodeKind::Element) && node.child(1) == nullptr) fail("Cannot use [] for unsetting");
  const Path path = write_path(node, Access::Unset);
  if (path.links.empty() || path.links.back().kind >= Link::Kind::Variable) {
    out_.emit(Op::Unset, path.links.empty() ? path.base : fetch(path, Access::Unset, out_.temporary()));
    return;
  }
  static constexpr Op ops[] = {Op::UnsetElement, Op::UnsetProperty, Op::UnsetStatic};
  const Link& last = path.links.back();
  out_.emit(ops[static_cast<std::size_t>(last.kind)], container_of(path, Access::Unset), last.key);
}

}  // namespace minphp
