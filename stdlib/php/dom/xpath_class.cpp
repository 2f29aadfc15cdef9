// DOMXPath, and the PHP functions that its expressions may call.
#include <libxml/xpathInternals.h>

#include "stdlib/php/dom/node_lists.h"
#include "stdlib/php/dom/parts.h"
#include "stdlib/php/libxml/xpath.h"
#include "stdlib/support/arguments.h"

namespace minphp::dom {
namespace {

constexpr std::string_view php_uri = "http://php.net/xpath";

struct XPath : BuiltinState {
  struct Function {
    String uri;
    String name;
    Callable callable;
  };

  void trace(Tracer& tracer) const override {
    for (const Function& function : functions) function.callable.trace(tracer);
  }

  Function* find(std::string_view uri, std::string_view name) {
    const auto found =
        std::ranges::find_if(functions, [&](const Function& each) { return each.name == name && each.uri == uri; });
    return found != functions.end() ? &*found : nullptr;
  }
  void add(const String& uri, const String& name, Callable callable) {
    if (Function* known = find(uri, name)) return std::swap(known->callable, callable);
    functions.push_back({uri, name, std::move(callable)});
  }

  NodeRef document;
  Prefixes prefixes;
  bool uses_node_prefixes = true;
  // What php:function() may call.
  enum class Allowed : std::uint8_t { None, Listed, All } allowed = Allowed::None;
  std::vector<Function> functions;
};

Array wrap_all(Vm& vm, const std::vector<FoundNode>& nodes) {
  Array objects(vm.heap, nodes.size());
  for (const FoundNode& found : nodes) {
    if (vm.failed() || !vm.tick()) break;
    objects->append(
        found.uri ? wrap_declaration(vm, found.node.get(), chars_unless_empty(chars(found.prefix)), chars(found.uri))
                  : wrap(vm, found.node.get()));
  }
  return objects;
}

// One evaluation, as its calls of PHP functions see it.
class Evaluation {
 public:
  Evaluation(Vm& vm, XPath& xpath) : vm_(vm), xpath_(xpath) {}

  static xmlXPathFunction find_function(void* self, const xmlChar* name, const xmlChar* uri) {
    if (uri == nullptr) return nullptr;
    const bool is_known = view(uri) == php_uri
                              ? view(name) == "function" || view(name) == "functionString"
                              : static_cast<Evaluation*>(self)->xpath_.find(view(uri), view(name)) != nullptr;
    return is_known ? run_function : nullptr;
  }

 private:
  static void run_function(xmlXPathParserContext* parser, int count) {
    const xmlXPathContext& context = *parser->context;
    auto& self = *static_cast<Evaluation*>(context.funcLookupData);
    const bool is_by_name = view(context.functionURI) == php_uri;
    const bool takes_strings = is_by_name && view(context.function) == "functionString";
    std::vector<XPathResult> arguments(count);
    for (int index = count - 1; index >= 0; --index) {
      xmlXPathObject* given = valuePop(parser);
      if (takes_strings && given != nullptr && given->type == XPATH_NODESET && index > 0)
        given = xmlXPathConvertString(given);
      arguments[index] = take_result(self.vm_, given);
    }
    const XPathResult result = self.call(view(context.functionURI), view(context.function), arguments);
    if (self.vm_.failed()) parser->error = XPATH_EXPR_ERROR;
    valuePush(parser, result.is_node_set          ? xmlXPathNewNodeSet(result.nodes.front().node.get())
                      : result.scalar.is_string() ? xmlXPathNewString(chars(result.scalar.as_string()))
                                                  : xmlXPathNewBoolean(result.scalar.is_true() ? 1 : 0));
  }

  Callable named_function(std::span<const XPathResult> arguments) {
    if (arguments.empty()) {
      vm_.throw_error("Function name must be passed as the first argument");
      return {};
    }
    const Value& name = arguments.front().scalar;
    if (!name.is_string()) {
      vm_.type_error("Handler name must be a string");
      return {};
    }
    if (xpath_.allowed == XPath::Allowed::All) {
      std::string problem;
      Callable callable = resolve_callable(vm_, name, &problem);
      if (!callable && !vm_.failed()) vm_.throw_error("Invalid callback ", name.as_string(), ", ", problem);
      return callable;
    }
    if (const XPath::Function* listed = xpath_.find(php_uri, name.as_string())) return listed->callable;
    vm_.throw_error(xpath_.allowed == XPath::Allowed::None
                        ? "No callbacks were registered"
                        : concat("No callback handler \"", name.as_string(), "\" registered"));
    return {};
  }

  XPathResult call(std::string_view uri, std::string_view name, std::span<const XPathResult> given) {
    const Pause pause;
    if (vm_.failed()) return {};
    const Callable callable = uri == php_uri ? named_function(given) : xpath_.find(uri, name)->callable;
    if (!callable) return {};
    Array arguments(vm_.heap);
    for (const XPathResult& each : given.subspan(uri == php_uri ? 1 : 0))
      arguments->append(each.is_node_set ? Value(wrap_all(vm_, each.nodes)) : each.scalar);
    const Value returned = callable.apply(vm_, arguments);
    if (vm_.failed()) return {};
    if (!returned.is_object()) return {.scalar = returned.is_bool() ? returned : Value(to_string(vm_, returned))};
    if (!returned.as_object().is_instance_of("DOMNode"))
      vm_.type_error("Only objects that are instances of DOM nodes can be converted to an XPath expression");
    xmlNode* const node = vm_.failed() ? nullptr : node_of(vm_, returned.as_object());
    if (node == nullptr) return {};
    pins_.emplace_back(Document::of(node));
    XPathResult result{.is_node_set = true};
    result.nodes.push_back({NodeRef(node)});
    return result;
  }

  Vm& vm_;
  XPath& xpath_;
  std::vector<Document::Pin> pins_;  // for the nodes that functions have given
};

// Null, with an Error, if the constructor has not run.
XPath* ready(Call& call) {
  auto& xpath = call.state<XPath>();
  if (xpath.document) return xpath.document.is_usable() ? &xpath : nullptr;
  call.vm().throw_error("Invalid XPath Context");
  return nullptr;
}

void construct(Call& call, Object& document, bool uses_node_prefixes) {
  xmlNode* const node = node_of(call.vm(), document);
  if (node == nullptr) return;
  auto& xpath = call.state<XPath>();
  xpath.document = NodeRef(node);
  xpath.prefixes = {};
  xpath.uses_node_prefixes = uses_node_prefixes;
}

template <bool gives_scalars>
Result<Value> evaluate(Call& call, const String& expression, Object* given_node, bool uses_node_prefixes) {
  Vm& vm = call.vm();
  XPath* const xpath = ready(call);
  if (xpath == nullptr) return Failed{};
  xmlNode* const node = given_node != nullptr ? node_of(vm, *given_node) : xmlDocGetRootElement(xpath->document->doc);
  if (vm.failed()) return Failed{};
  if (node != nullptr && node->doc != xpath->document->doc) return vm.throw_error("Node from wrong document");
  Evaluation evaluation(vm, *xpath);
  const XPathResult result =
      evaluate_xpath(xpath->document.document(),
                     {.expression = expression,
                      .node = node,
                      .prefixes = xpath->prefixes,
                      .uses_node_prefixes = call.argument_count() > 2 ? uses_node_prefixes : xpath->uses_node_prefixes,
                      .find_function = Evaluation::find_function,
                      .finder = &evaluation});
  if (vm.failed() || (!result.is_node_set && result.scalar.is_undefined())) return false;
  return gives_scalars && !result.is_node_set ? result.scalar : fixed_list(vm, wrap_all(vm, result.nodes));
}

bool register_namespace(Call& call, const String& prefix, const String& uri) {
  XPath* const xpath = ready(call);
  return xpath != nullptr && xpath->prefixes.set(prefix, uri);
}

bool is_callback_name(std::string_view name) { return !name.empty() && name.find('\0') == std::string_view::npos; }

Result<void> register_functions(Call& call, const Value& given) {
  auto& xpath = call.state<XPath>();
  if (given.is_null()) {
    xpath.allowed = XPath::Allowed::All;
    return {};
  }
  const bool is_list = given.is_array();
  for (const auto [key, entry] : is_list ? given.as_array() : Array::list(call.heap(), {&given, 1})) {
    const Value wanted = entry.dereferenced();
    if (!is_list && !is_callback_name(given.as_string())) return call.value_error(1, "must be a valid callback name");
    std::string problem;
    Callable callable = resolve_callable(call.vm(), wanted, &problem);
    if (call.failed()) return Failed{};
    if (!callable)
      return call.type_error(1, is_list ? "must be an array with valid callbacks as values, " : "must be a callable, ",
                             problem);
    const String name = key.is_string() ? key.to_string(call.heap()) : to_string(call.vm(), wanted);
    if (call.failed()) return Failed{};
    if (!is_callback_name(name)) return call.value_error(1, "must be an array containing valid callback names");
    xpath.add(call.string(php_uri), name, std::move(callable));
  }
  xpath.allowed = XPath::Allowed::Listed;
  return {};
}

Result<void> register_function_in_namespace(Call& call, const String& uri, const String& name,
                                            const Callable& callable) {
  if (!path_argument(call, 1, uri) || !path_argument(call, 2, name)) return Failed{};
  if (uri == php_uri) return call.value_error(1, "must not be \"", php_uri, "\" because it is reserved by PHP");
  if (xmlValidateNCName(chars(name), 0) != 0) return call.value_error(2, "must be a valid callback name");
  call.state<XPath>().add(uri, name, callable);
  return {};
}

// XPath has no escapes, so a text with both kinds of quote is joined from pieces.
Value quote(Call& call, std::string_view text) {
  if (!path_argument(call, 1, text)) return {};
  const bool has_both = text.find('\'') != std::string_view::npos && text.find('"') != std::string_view::npos;
  StringBuilder quoted(call.heap());
  if (has_both) quoted << "concat(";
  for (bool is_first = true; is_first || !text.empty(); is_first = false) {
    const std::size_t first = text.find_first_of("'\"");
    const char mark = first != std::string_view::npos && text[first] == '\'' ? '"' : '\'';
    const std::string_view piece = text.substr(0, text.find(mark));
    quoted << (is_first ? "" : ",") << mark << piece << mark;
    text.remove_prefix(piece.size());
  }
  if (has_both) quoted << ')';
  return quoted.finish();
}

Value document(Vm& vm, Object& self) {
  const NodeRef& held = self.state<XPath>().document;
  if (held) return wrap(vm, held.get());
  throw_fault(vm, Fault::InvalidState);
  return {};
}

Value uses_node_prefixes(Vm& /*vm*/, Object& self) { return self.state<XPath>().uses_node_prefixes; }
void use_node_prefixes(Vm& /*vm*/, Object& self, const Value& value) {
  self.state<XPath>().uses_node_prefixes = value.is_true();
}

constexpr auto properties = std::to_array<ServedProperty>({
    {"DOMDocument $document {}", document},
    {"bool $registerNodeNamespaces {}", uses_node_prefixes, use_node_prefixes},
});

constexpr auto members = members_with(
    properties, builtin<construct>("__construct(DOMDocument $document, bool $registerNodeNS = true)"),
    builtin<evaluate<true>>(
        "evaluate(string $expression, ?DOMNode $contextNode = null, bool $registerNodeNS = true): tentative mixed"),
    builtin<evaluate<false>>(
        "query(string $expression, ?DOMNode $contextNode = null, bool $registerNodeNS = true): tentative mixed"),
    builtin<register_namespace>("registerNamespace(string $prefix, string $namespace): tentative bool"),
    builtin<register_functions>("registerPhpFunctions(array|string|null $restrict = null): tentative void"),
    builtin<register_function_in_namespace>(
        "registerPhpFunctionNS(string $namespaceURI, string $name, callable $callable): void"),
    builtin<quote>("static quote(string $str): string"));

constexpr auto classes =
    builtin_table(builtin_class<Serving<XPath, index_of<properties>>>("class DOMXPath; unserializable", members));

}  // namespace

constexpr Builtins xpath_builtins{.classes = classes};

}  // namespace minphp::dom
