#include "lang/compiler/race_hooks.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "lang/compiler/node_queries.h"

namespace minphp::race_hooks {
namespace {

class Rewriter {
 public:
  Rewriter(TreeMemory& memory, CompileEnvironment& environment) : memory_(memory), environment_(environment) {}

  void visit(Node* node) {
    // The compiler will report the nesting.
    if (node == nullptr || environment_.native_stack_is_low()) return;
    switch (node->kind) {
      case NodeKind::Function:
      case NodeKind::Closure:
      case NodeKind::ArrowFunction:
      case NodeKind::Method:
      case NodeKind::Hook: {
        Scope outer = std::exchange(scope_, {});
        visit_children(*node);
        scope_ = std::move(outer);
        return;
      }
      case NodeKind::Global:
        if (const auto name = plain_variable_name(*node->child(0))) scope_.shared[*name] = Root::Global;
        return;
      case NodeKind::StaticVariable:
        visit_children(*node);
        scope_.shared[node->text()] = Root::StaticVariable;
        return;
      case NodeKind::Assign:
      case NodeKind::AssignOperator:
      case NodeKind::AssignCoalesce:
        visit_assignment(*node);
        return;
      case NodeKind::AssignReference:
        visit_target(node->children()[0]);
        visit(node->children()[1]);
        return;
      case NodeKind::Step:
      case NodeKind::Unset:
        visit_target(node->children()[0]);
        return;
      case NodeKind::Foreach:
        visit(node->children()[0]);
        visit_target(node->children()[1]);
        visit_target(node->children()[2]);
        visit(node->children()[3]);
        return;
      case NodeKind::Call:
        // assert() shows its argument's source.
        if (!equals_ignoring_case(node->child(0)->text(), "assert")) visit_children(*node);
        return;
      default:
        if (is_variable(*node)) {
          report(watch(*node), Use::Read);
        } else {
          visit_children(*node);
        }
    }
  }

 private:
  struct Scope {
    bool is_script = false;
    std::map<std::string_view, Root> shared;
  };
  struct Path {
    std::int64_t site = 0;
    Node** last_step = nullptr;  // null unless the path starts at something shared
    bool is_append = false;
  };

  void visit_children(const Node& node) {
    for (Node* child : node.children()) visit(child);
  }

  void visit_target(Node* target) {
    if (target == nullptr || environment_.native_stack_is_low()) return;
    if (is_variable(*target)) {
      report(watch(*target), Use::Write);
    } else if (target->is(NodeKind::Array) || target->is(NodeKind::ByReference)) {
      for (Node* item : target->children()) visit_target(item);
    } else if (target->is(NodeKind::ArrayItem)) {
      visit_target(target->children()[0]);
      visit(target->children()[1]);
    }
  }

  // The write is reported once the value is known, because finding that may suspend.
  void visit_assignment(Node& node) {
    visit(node.children()[1]);
    if (!is_variable(*node.child(0))) {
      visit_target(node.children()[0]);
      return;
    }
    const Path path = watch(*node.children()[0]);
    if (path.last_step == nullptr) return;
    if (node.is(NodeKind::AssignCoalesce)) report(path, Use::Read);
    report({path.site, &node.children()[1], path.is_append}, Use::Write);
  }

  void report(const Path& path, Use use) {
    if (path.last_step == nullptr) return;
    Node*& step = *path.last_step;
    step = call(access_function,
                {number(path.site), number(static_cast<int>(path.is_append ? Use::Append : use)), step}, step->line);
  }

  Path watch(Node& node) {
    if (environment_.native_stack_is_low()) return {};
    if (node.is(NodeKind::Variable)) return watch_variable(node);
    visit(node.children()[1]);
    Node& container = *node.children()[0];
    if (node.is(NodeKind::StaticProperty)) {
      visit(&container);
      if (!container.is(NodeKind::Name)) return {};
      return start(node.children()[1], Root::StaticProperty, make(NodeKind::ClassName, {&container}, node.line));
    }
    if (node.is(NodeKind::Element) && is_variable_named(container, "GLOBALS")) {
      return node.child(1) != nullptr ? start(node.children()[1], Root::Global) : Path();
    }
    if (!is_variable(container)) {
      visit(&container);
      return {};
    }
    Path path = watch(container);
    if (path.last_step == nullptr || path.is_append) return path;
    Node*& step = node.children()[1];
    if (step == nullptr) return {path.site, path.last_step, true};
    step = call(node.is(NodeKind::Element) ? key_function : property_function, {number(path.site), step}, node.line);
    return {path.site, &step};
  }

  Path watch_variable(Node& node) {
    const auto name = plain_variable_name(node);
    if (!name) visit_children(node);
    if (!name || *name == "this" || *name == "GLOBALS") return {};
    if (is_superglobal(*name)) {
      Node* globals = make(NodeKind::Variable, {text("GLOBALS", node.line)}, node.line);
      node = *make(NodeKind::Element, {globals, node.children()[0]}, node.line);
      return start(node.children()[1], Root::Global);
    }
    const auto shared = scope_.shared.find(*name);
    if (shared != scope_.shared.end()) return start(node.children()[0], shared->second);
    return scope_.is_script ? start(node.children()[0], Root::ScriptVariable) : Path();
  }

  Path start(Node*& name, Root root, Node* owner = nullptr) {
    const std::int64_t site = ++last_site_;
    if (owner == nullptr) owner = text("", name->line);
    name = call(root_function, {number(site), number(static_cast<int>(root)), name, owner}, name->line);
    return {site, &name};
  }

  Node* make(NodeKind kind, std::initializer_list<Node*> children, std::uint32_t line) {
    const std::span slots(static_cast<Node**>(memory_.allocate(children.size() * sizeof(Node*))), children.size());
    std::ranges::copy(children, slots.begin());
    return new (memory_.allocate(sizeof(Node))) Node(kind, line, slots);
  }
  Node* number(std::int64_t value) {
    Node* node = make(NodeKind::Int, {}, 0);
    node->set_integer(value);
    return node;
  }
  Node* text(std::string_view value, std::uint32_t line, NodeKind kind = NodeKind::String) {
    return new (memory_.allocate(sizeof(Node))) Node(kind, line, value);
  }
  Node* call(std::string_view function, std::initializer_list<Node*> arguments, std::uint32_t line) {
    for (Node* argument : arguments) {
      if (argument->line == 0) argument->line = line;
    }
    Node* name = text(function, line, NodeKind::Name);
    name->flags = static_cast<std::uint32_t>(NameKind::FullyQualified);
    return make(NodeKind::Call, {name, make(NodeKind::List, arguments, line)}, line);
  }

  TreeMemory& memory_;
  CompileEnvironment& environment_;
  Scope scope_{.is_script = true};
  std::int64_t last_site_ = 0;
};

}  // namespace

void insert(SyntaxTree& tree, CompileEnvironment& environment) {
  Rewriter(tree.memory, environment).visit(const_cast<Node*>(tree.root));
}

}  // namespace minphp::race_hooks
