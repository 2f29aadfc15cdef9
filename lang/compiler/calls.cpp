// Calls and `new`.
//
// PHP finds the callee before it evaluates the arguments, and needs it to know which of them go by reference. So a call
// is in general a Find... instruction, then the arguments, and then a Call. An argument that could go either way is
// compiled twice, and a JumpIfByValue chooses.
//
// One instruction of OpFamily::DirectCall does it all where no script can tell the difference: the callee is known
// while compiling, or each argument is quiet (see is_quiet()) and looks for the callee before it raises anything (see
// precedes_callee).
#include <algorithm>

#include "grammar/source_printer.h"
#include "lang/compiler/function_compiler.h"
#include "lang/compiler/node_queries.h"

namespace minphp {
namespace {

bool is_named(const Node* argument) { return argument->is(NodeKind::NamedArgument); }
const Node& without_name(const Node* argument) { return is_named(argument) ? *argument->child(0) : *argument; }

bool can_be_shared(const Node& node) {
  return is_variable(node) && !is_short_circuited(node) && !is_variable_named(node, "GLOBALS");
}

// `$a = &$b`, which a by-reference parameter shares too.
bool binds_variable(const Node& node) {
  return node.is(NodeKind::AssignReference) && plain_variable_name(*node.child(0));
}

// `[&$a] = $b`, which gives a reference to $b.
bool shares_with_pattern(const Node& node) {
  return node.is(NodeKind::Assign) && node.child(0)->is(NodeKind::Array) && has_reference_items(*node.child(0));
}

bool takes_reference_at(const Node* declaration, std::size_t position) {
  if (declaration == nullptr || declaration->child(0)->children().empty()) return false;
  const std::span<Node*> parameters = declaration->child(0)->children();
  if (position >= parameters.size() && (parameters.back()->flags & modifier::is_variadic) == 0) return false;
  return (parameters[std::min(position, parameters.size() - 1)]->flags & modifier::by_reference) != 0;
}

}  // namespace

Operand FunctionCompiler::call_keeping_reference(const Node& node) {
  const Operand result = expression(node);
  if (Emitter::Pending* producer = out_.producer_of(result)) producer->flags |= Instruction::keeps_result;
  return result.is_temporary() ? Operand(Operand::Kind::CallResult, result.index) : in_temporary(result);
}

bool FunctionCompiler::gives_result(const Node& node) {
  const Node* inner = &node;
  while (inner->is(NodeKind::Silence)) inner = inner->child(0);
  if (is_call(*inner)) return inlining_of(*inner) == Inlining::Never;
  return inner->is(NodeKind::New) || inner->is(NodeKind::Include) || inner->is(NodeKind::AssignReference) ||
         shares_with_pattern(*inner);
}

Operand FunctionCompiler::result_argument(const Node& node) {
  if (is_call(node) || node.is(NodeKind::New)) return call_keeping_reference(node);
  const Operand value =
      shares_with_pattern(node) ? share_with_pattern(*node.child(0), *node.child(1)) : in_temporary(expression(node));
  return {Operand::Kind::CallResult, value.index};
}

// Whether it is `$a[]`, which cannot go by value, or `A[0]`, which cannot go by reference.
bool FunctionCompiler::passes_one_way_only(const Node& argument) {
  const Node* node = &argument;
  for (; node->is(NodeKind::Element) || node->is(NodeKind::Property); node = node->child(0)) {
    if (node->child(1) == nullptr) return true;
  }
  if (node == &argument || is_variable(*node)) return false;
  return !is_call(*node) || node->is(NodeKind::Pipe) || inlining_of(*node) == Inlining::Always;
}

Operand FunctionCompiler::argument(const Node& node, Operand found, Operand position) {
  if (binds_variable(node)) {
    discard(node);
    return argument(*node.child(0), found, position);
  }
  if (gives_result(node)) return result_argument(node);
  if (!can_be_shared(node)) {
    const Operand value = expression(node);
    return value.is_local() ? in_temporary(value) : value;
  }
  const std::uint32_t mark = out_.top;
  const Operand result(Operand::Kind::Temporary, mark);
  Chain chain;
  const Path path = path_of(node, Access::Write, chain);
  const Label by_value = out_.label();
  const Label done = out_.label();
  out_.emit(Op::JumpIfByValue, by_value, found.borrowed(), position);
  if (path.base_kind <= Path::Base::Result) {
    reference_to(path, result);
  } else {
    out_.emit(Op::Fail, {}, out_.text("Cannot use temporary expression in write context"));
  }
  out_.emit(Op::Jump, done);
  out_.bind(by_value);
  if (std::ranges::any_of(path.links, [](const Link& link) { return !link.key.is_present(); })) {
    out_.emit(Op::Fail, {}, out_.text("Cannot use [] for reading"));
  } else {
    copy_to(result, fetch(path, Access::Read, result));
  }
  out_.bind(done);
  return result_at(mark);
}

Operand FunctionCompiler::known_argument(const Node& node, const Callee& callee, std::size_t position,
                                         bool is_read_last) {
  if (takes_reference_at(callee.known.declaration, position)) {
    if (binds_variable(node)) {
      discard(node);
      return reference_to(*node.child(0));
    }
    if (gives_result(node)) return result_argument(node);
    if (can_be_shared(node) && !(is_read_last && plain_variable_name(node))) return reference_to(node);
  }
  const Operand value = expression(node);
  return value.is_local() && (!is_read_last || !node.is(NodeKind::Variable)) ? in_temporary(value) : value;
}

Operand FunctionCompiler::call_by_array(std::uint32_t mark, Operand found, bool constructs, const Node& arguments,
                                        std::uint32_t line) {
  const Operand array = out_.temporary();
  out_.emit(Op::Copy, array, out_.constant(Array()));
  bool has_spread = false;
  bool has_named = false;
  for (std::size_t i = 0; i < arguments.children().size(); ++i) {
    const Node& node = *arguments.child(i);
    if (node.is(NodeKind::Spread)) {
      if (has_named) fail("Cannot use argument unpacking after named arguments");
      has_spread = true;
      out_.emit(Op::SpreadArguments, array, found.borrowed(), expression(*node.child(0)));
    } else {
      if (!is_named(&node) && has_spread) fail("Cannot use positional argument after argument unpacking");
      if (!is_named(&node) && has_named) fail("Cannot use positional argument after named argument");
      has_named = is_named(&node);
      const Operand name = has_named ? out_.text(node.text()) : Operand();
      out_.line = arguments.line;
      const Operand value =
          argument(without_name(&node), found, has_named ? name : Operand::number(static_cast<std::int64_t>(i)));
      out_.emit(Op::AddArgument, array, name, value).with_mode(value.kind == Operand::Kind::CallResult);
    }
    out_.top = array.index + 1;
  }
  const std::uint32_t last_line = std::exchange(out_.line, line);
  const Operand result = produce(mark, Op::CallWithArray, found, array, constructs);
  out_.line = last_line;
  return result;
}

FunctionCompiler::Inlining FunctionCompiler::inlining_of(const Callee& callee, const Node& arguments) {
  if (callee.call != Op::CallFunction || callee.known.declaration != nullptr) return Inlining::Never;
  const bool may_be_own = callee.c.is_present();
  const auto builtin = file_.environment.find_builtin(out_.value_of(may_be_own ? callee.c : callee.b).as_string());
  const Inlining inlining = builtin ? inlining_of(builtin->facts, arguments) : Inlining::Never;
  return may_be_own && inlining == Inlining::Always ? Inlining::Never : inlining;
}

Operand FunctionCompiler::finish_call(std::uint32_t mark, const Callee& callee, const Node& arguments,
                                      std::uint32_t line) {
  const std::span<Node*> nodes = arguments.children();
  const bool makes_closure = arguments.is(NodeKind::CallablePlaceholder);
  const std::span<Node*> named(std::ranges::find_if_not(nodes, is_positional), nodes.end());
  const bool fits_list = nodes.size() <= longest_operand_list && std::ranges::all_of(named, is_named);
  std::size_t quiet_from = nodes.size();
  while (quiet_from > 0 && is_quiet(without_name(nodes[quiet_from - 1]))) --quiet_from;
  const auto is_superglobal_variable = [](const Node* node) {
    return is_superglobal(plain_variable_name(without_name(node)).value_or(""));
  };
  // PHP refuses these at compile time only if it has passed the whole declaration.
  const Node* declaration = callee.known.declaration;
  const bool is_declared_later = declaration != nullptr && declaration->end_line() >= line;
  const bool fails_late =
      is_declared_later && std::ranges::any_of(nodes, [this](const Node* node) { return passes_one_way_only(*node); });
  const auto can_go_first = [&](const Node* node) {
    return can_precede_callee(*node) && !is_superglobal_variable(node);
  };
  // What a computed name or callable means is cached by the instruction that finds it.
  const bool is_computed =
      callee.call == Op::CallValue ? !callee.b.is_local() : callee.call == Op::CallMethod && !callee.c.is_constant();
  const bool is_fused = !makes_closure && !fails_late && fits_list && named.empty() && !is_computed &&
                        callee.call != Op::Call && (callee.known.exists || std::ranges::all_of(nodes, can_go_first));
  // PHP reads a variable on its own line if it knows the callee by now, and else on that of the first argument.
  const bool is_resolved = callee.call == Op::CallStatic ||
                           (callee.call == Op::CallFunction && !callee.c.is_present() && !is_declared_later);
  const auto line_of = [&](const Node* node) { return is_resolved && !is_named(node) ? node->line : arguments.line; };
  const auto placed = [&](Operand operand, const Node* node) {
    if (plain_variable_name(without_name(node))) out_.line = line_of(node);
    return operand.on_line(out_.line);
  };

  Operands operands;
  Op op = callee.call;
  Operand b = callee.b;
  out_.line = line;
  if (is_fused) {
    const std::uint32_t start = out_.position();
    for (std::size_t i = 0; i < nodes.size(); ++i)
      operands.push_back(placed(known_argument(*nodes[i], callee, i, i >= quiet_from), nodes[i]));
    if (!callee.known.exists) out_.mark_preceding_callee(start);
  } else {
    const bool is_set_hook = callee.find == Op::FindParentHook && callee.c.index != 0;
    b = produce(mark, callee.find, callee.b, callee.find == Op::FindParentHook ? Operand() : callee.c, is_set_hook);
    out_.temporary();
    if (makes_closure) return produce(mark, Op::MakeCallable, b);
    op = callee.call == Op::New ? Op::Construct : Op::Call;
    if (!fits_list) return call_by_array(mark, b, op == Op::Construct, arguments, line);
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      const bool is_read_last = i >= quiet_from && !is_superglobal_variable(nodes[i]);
      const Operand position =
          is_named(nodes[i]) ? out_.text(nodes[i]->text()) : Operand::number(static_cast<std::int64_t>(i));
      const Node& given = without_name(nodes[i]);
      out_.line = line_of(nodes[i]);
      operands.push_back(placed(is_read_last ? expression(given) : argument(given, b, position), nodes[i]));
    }
  }
  const std::uint32_t last_line = out_.line;
  const Inlining inlining = last_line != line ? inlining_of(callee, arguments) : Inlining::Never;
  if (inlining != Inlining::Always) out_.line = line;
  if (inlining != Inlining::Never) {
    for (Operand& operand : operands) operand.line = 0;
  }
  Operand c = is_fused ? callee.c : Operand();
  if (!named.empty()) {
    const Array names(file_.heap, named.size());
    for (const Node* each : named) names->append(file_.intern(each->text()));
    op = Op::CallNamed;
    c = out_.constant(names);
  } else if (op == Op::Call && callee.find == Op::FindMethod && nodes.size() == 1 && callee.c.is_constant() &&
             out_.value_of(callee.c).as_string() == info_of(Op::GeneratorSend).method_name) {
    op = Op::GeneratorSend;
    ++b.index;
  }
  const Operand result = result_at(mark);
  out_.emit_list(op, result, b, c, operands);
  out_.line = last_line;
  return result;
}

FunctionCompiler::Callee FunctionCompiler::function_callee(const Node& name) {
  if (!name.is(NodeKind::Name)) return {Op::CallValue, Op::FindValue, expression(name)};
  const FileCompiler::ResolvedName resolved = file_.resolve(ImportKind::Function, name);
  return {Op::CallFunction, Op::FindFunction, out_.constant(resolved.name),
          resolved.fallback.empty() ? Operand() : out_.text(resolved.fallback), file_.known_function(resolved)};
}

std::optional<FunctionCompiler::Callee> FunctionCompiler::parent_hook_callee(const Node& node) {
  const Node& property = *node.child(0);
  const Node& method = *node.child(1);
  if (!property.is(NodeKind::StaticProperty) || property.parenthesized || !method.is(NodeKind::String) ||
      FileCompiler::relative_class(*property.child(0)) != RelativeClass::Parent ||
      !property.child(1)->is(NodeKind::String)) {
    return std::nullopt;
  }
  const bool sets = equals_ignoring_case(method.text(), "set");
  if (!sets && !equals_ignoring_case(method.text(), "get")) return std::nullopt;
  if (file_.klass == nullptr) fail("Cannot use \"parent\" when no class scope is active");
  if (node.child(2)->is(NodeKind::CallablePlaceholder)) fail("Cannot create Closure for parent property hook call");
  const std::string_view name = property.child(1)->text();
  const std::string misuse = concat("Must not use parent::$", name, "::", method.text(), "() ");
  if (code_.kind != FunctionCode::Kind::Hook) fail(misuse, "outside a property hook");
  if (code_.hooked_property != name) fail(misuse, "in a different property ($", code_.hooked_property, ")");
  if (sets == code_.parameters.empty()) fail(misuse, "in a different property hook (", sets ? "get" : "set", ")");
  return Callee{Op::Call, Op::FindParentHook, out_.text(name), Operand::number(sets ? 1 : 0)};
}

FunctionCompiler::Callee FunctionCompiler::static_callee(const Node& node, Chain& chain) {
  if (const auto hook = parent_hook_callee(node)) return *hook;
  const Operand owner = class_reference(*node.child(0), &chain);
  const Operand name = expression(*node.child(1));
  if (name.is_constant() && !out_.value_of(name).is_string()) fail("Method name must be a string");
  return {Op::CallStatic, Op::FindStatic, owner, name};
}

// The source of the condition is the default description.
Operand FunctionCompiler::assertion(const Node& node, const Callee& callee) {
  if (!file_.options.keeps_asserts) return out_.constant(true);
  const std::uint32_t mark = out_.top;
  Node arguments = *node.child(1);
  std::string source;
  HeadedNode text(NodeKind::String, node.line, {});
  Node* text_pointer = &text;
  HeadedNode named(NodeKind::NamedArgument, node.line, {&text_pointer, 1});
  named.set_text("description");
  std::array<Node*, 2> pair{};
  if (arguments.children().size() == 1 && !arguments.child(0)->is(NodeKind::Spread)) {
    source = concat("assert(", to_source(*arguments.child(0)), ")");
    text.set_text(source);
    pair = {arguments.children()[0], is_positional(arguments.child(0)) ? &text : &named};
    arguments.set_children(pair);
  }
  const Label skipped = out_.label();
  const Operand result = produce(mark, Op::Copy, out_.constant(true));
  out_.emit(Op::JumpUnlessAsserting, skipped);
  out_.top = mark;
  finish_call(mark, callee, arguments, node.line);
  out_.bind(skipped);
  return result;
}

// As in PHP, call_user_func and call_user_func_array call straight from the script, and so have no frame in a trace.
Operand FunctionCompiler::callback_call(const Node& node, bool takes_array) {
  const std::uint32_t mark = out_.top;
  const std::span<Node*> nodes = node.child(1)->children();
  const Operand callback = expression(*nodes[0]);
  const Operand found =
      produce(mark, Op::FindValue, callback, out_.text(takes_array ? "call_user_func_array" : "call_user_func"));
  out_.temporary();
  const Operands operands = operand_list(nodes.subspan(1));
  const Operand array = takes_array && operands[0].line != node.line ? in_temporary(operands[0]) : Operand();
  out_.line = node.line;
  if (takes_array) return produce(mark, Op::CallWithArray, found, array.is_present() ? array : operands[0]);
  // A by-reference parameter takes a value with a warning, as it does from an array.
  const Operand result(Operand::Kind::Temporary, mark);
  const Label by_array = out_.label();
  const Label done = out_.label();
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const Label by_value = out_.label();
    out_.emit(Op::JumpIfByValue, by_value, found.borrowed(), Operand::number(static_cast<std::int64_t>(i)));
    out_.emit(Op::Jump, by_array);
    out_.bind(by_value);
  }
  out_.emit_list(Op::Call, result, found, {}, operands);
  if (!operands.empty()) {
    out_.emit(Op::Jump, done);
    out_.bind(by_array);
    const Operand list = out_.temporary();
    out_.emit_list(Op::NewList, list, {}, {}, operands);
    out_.emit(Op::CallWithArray, result, found, list);
  }
  out_.bind(done);
  return result_at(mark);
}

Operand FunctionCompiler::call(const Node& node, Chain& chain) {
  file_.check_nesting(node);
  const std::uint32_t mark = out_.top;
  const Node& arguments = *node.children().back();
  const bool makes_closure = arguments.is(NodeKind::CallablePlaceholder);
  if (node.is(NodeKind::Call)) {
    const Callee callee = function_callee(*node.child(0));
    // These two are part of the language: no script can declare a function of either name, even in a namespace.
    const auto calls = [&](std::string_view name) {
      const Operand global = callee.c.is_present() ? callee.c : callee.b;
      return callee.call == Op::CallFunction && equals_ignoring_case(out_.value_of(global).as_string(), name);
    };
    if (calls("assert") && !makes_closure) return assertion(node, callee);
    if (calls("clone") && arguments.children().size() == 1 && is_positional(arguments.child(0))) {
      return produce(mark, Op::Clone, expression(*arguments.child(0)));
    }
    if (callee.known.exists && !arguments.children().empty() &&
        std::ranges::all_of(arguments.children(), is_positional)) {
      const Intrinsic intrinsic = callee.known.facts.intrinsic;
      if (intrinsic == Intrinsic::CallUserFunc && arguments.children().size() <= longest_operand_list)
        return callback_call(node, false);
      if (intrinsic == Intrinsic::CallUserFuncArray && arguments.children().size() == 2)
        return callback_call(node, true);
      if (intrinsic == Intrinsic::Sprintf && 2 * arguments.children().size() <= longest_operand_list &&
          inlining_of(node) == Inlining::Always) {
        return formatting(node);
      }
    }
    return finish_call(mark, callee, arguments, node.line);
  }
  if (makes_closure && is_short_circuited(node)) fail("Cannot combine nullsafe operator with Closure creation");
  if (node.is(NodeKind::StaticCall))
    return finish_call(mark, static_callee(node, chain), arguments, node.child(1)->line);

  Operand object = read(*node.child(0), Access::Read, chain);
  if (object.is_constant()) object = in_temporary(object);
  if (node.is(NodeKind::NullsafeMethodCall)) {
    if (!chain) chain = out_.label();
    jump_if_type(object.borrowed(), type_mask::null, true, *chain);
  }
  const Operand name = expression(*node.child(1));
  if (name.is_constant() && !out_.value_of(name).is_string()) fail("Method name must be a string");
  return finish_call(mark, {Op::CallMethod, Op::FindMethod, object, name}, arguments, node.child(1)->line);
}

Operand FunctionCompiler::instantiation(const Node& node) {
  const std::uint32_t mark = out_.top;
  const Node& reference = *node.child(0);
  if (node.child(1)->is(NodeKind::CallablePlaceholder)) fail("Cannot create Closure for new expression");
  const Operand klass = reference.is(NodeKind::Class)
                            ? produce(mark, Op::AnonymousClass,
                                      Operand::number(static_cast<std::int64_t>(file_.compile_class(reference))))
                            : class_reference(reference, nullptr);
  return finish_call(mark, {Op::New, Op::FindConstructor, klass}, *node.child(1), node.line);
}

Operand FunctionCompiler::pipe(const Node& node) {
  const Node& callable = *node.child(1);
  if (callable.is(NodeKind::ArrowFunction) && !callable.parenthesized) {
    fail("Arrow functions on the right hand side of |> must be parenthesized");
  }
  const std::uint32_t mark = out_.top;
  const Operand value = in_temporary(expression(*node.child(0)));
  const bool names_function = callable.is(NodeKind::Call) && callable.child(1)->is(NodeKind::CallablePlaceholder);
  const Callee callee =
      names_function ? function_callee(*callable.child(0)) : Callee{Op::CallValue, Op::FindValue, expression(callable)};
  out_.line = callable.line;
  const Operand result = result_at(mark);
  out_.emit_list(callee.call, result, callee.b, callee.c, {&value, 1});
  return result;
}

}  // namespace minphp
