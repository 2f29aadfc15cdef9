// The libxml_*() functions, LibXMLError and the constants.
#include <libxml/HTMLparser.h>
#include <libxml/xmlsave.h>
#include <libxml/xmlschemas.h>

#include "stdlib/io/context.h"
#include "stdlib/php/libxml/errors.h"
#include "stdlib/php/libxml/io.h"

namespace minphp {
namespace libxml {
namespace {

Result<void> set_streams_context(Call& call, Resource& context) {
  Ref<Resource> checked = context_argument(call, &context);
  if (!checked) return Failed{};
  call.vm().state<InputSettings>().context = std::move(checked);
  return {};
}

bool use_internal_errors(Call& call, std::optional<bool> are_listed) {
  auto& errors = call.vm().state<Errors>();
  if (are_listed == false) errors.list.clear();
  return std::exchange(errors.are_listed, are_listed.value_or(errors.are_listed));
}

Value error_object(Vm& vm, const ErrorRecord& record) {
  const ObjectRef error = instantiate(vm, "LibXMLError");
  if (!error) return {};
  std::ranges::copy(
      std::initializer_list<Value>{record.level, record.code, record.column, record.message, record.file, record.line},
      error->slots().begin());
  return error;
}

Value get_last_error(Call& call) {
  const auto& errors = call.vm().state<Errors>();
  if (!errors.list.empty()) return error_object(call.vm(), errors.list.back());
  return errors.last ? error_object(call.vm(), *errors.last) : false;
}

Array get_errors(Call& call) {
  Array errors(call.heap());
  for (const ErrorRecord& record : call.vm().state<Errors>().list) {
    if (!call.vm().tick()) break;
    errors->append(error_object(call.vm(), record));
  }
  return errors;
}

void clear_errors(Call& call) {
  auto& errors = call.vm().state<Errors>();
  errors.list.clear();
  errors.last.reset();
}

bool disable_entity_loader(Call& call, bool disables) {
  return std::exchange(call.vm().state<InputSettings>().is_disabled, disables);
}

bool set_entity_loader(Call& call, const std::optional<Callable>& loader) {
  auto& settings = call.vm().state<InputSettings>();
  const Value replaced = std::exchange(settings.loader_as_given, call.argument(1));
  settings.loader = loader.value_or(Callable());
  return true;
}

Value get_entity_loader(Call& call) { return call.vm().state<InputSettings>().loader_as_given; }

Value loaded_version(Vm& vm) { return String(vm.heap, xmlParserVersion); }

constexpr auto functions = builtin_table(
    builtin<set_streams_context>("libxml_set_streams_context(resource $context): void"),
    builtin<use_internal_errors>("libxml_use_internal_errors(?bool $use_errors = null): bool"),
    builtin<get_last_error>("libxml_get_last_error(): LibXMLError|false"),
    builtin<get_errors>("libxml_get_errors(): array"), builtin<clear_errors>("libxml_clear_errors(): void"),
    builtin<disable_entity_loader>("libxml_disable_entity_loader(bool $disable = true): bool deprecated since 8.0, "
                                   "as external entity loading is disabled by default"),
    builtin<set_entity_loader>("libxml_set_external_entity_loader(?callable $resolver_function): true"),
    builtin<get_entity_loader>("libxml_get_external_entity_loader(): ?callable"));

constexpr auto error_members =
    builtin_table(member("public int $level"), member("public int $code"), member("public int $column"),
                  member("public string $message"), member("public string $file"), member("public int $line"));
constexpr auto classes = builtin_table(builtin_class("class LibXMLError", error_members));

constexpr auto constants = builtin_table(
    constant("LIBXML_VERSION", LIBXML_VERSION), constant("LIBXML_DOTTED_VERSION", LIBXML_DOTTED_VERSION),
    constant("LIBXML_LOADED_VERSION", loaded_version), constant("LIBXML_RECOVER", XML_PARSE_RECOVER),
    constant("LIBXML_NOENT", XML_PARSE_NOENT), constant("LIBXML_NO_XXE", no_external_entities),
    constant("LIBXML_DTDLOAD", XML_PARSE_DTDLOAD), constant("LIBXML_DTDATTR", XML_PARSE_DTDATTR),
    constant("LIBXML_DTDVALID", XML_PARSE_DTDVALID), constant("LIBXML_NOERROR", XML_PARSE_NOERROR),
    constant("LIBXML_NOWARNING", XML_PARSE_NOWARNING), constant("LIBXML_NOBLANKS", XML_PARSE_NOBLANKS),
    constant("LIBXML_XINCLUDE", XML_PARSE_XINCLUDE), constant("LIBXML_NSCLEAN", XML_PARSE_NSCLEAN),
    constant("LIBXML_NOCDATA", XML_PARSE_NOCDATA), constant("LIBXML_NONET", XML_PARSE_NONET),
    constant("LIBXML_PEDANTIC", XML_PARSE_PEDANTIC), constant("LIBXML_COMPACT", XML_PARSE_COMPACT),
    constant("LIBXML_NOXMLDECL", XML_SAVE_NO_DECL), constant("LIBXML_PARSEHUGE", XML_PARSE_HUGE),
    constant("LIBXML_BIGLINES", XML_PARSE_BIG_LINES), constant("LIBXML_NOEMPTYTAG", XML_SAVE_NO_EMPTY),
    constant("LIBXML_SCHEMA_CREATE", XML_SCHEMA_VAL_VC_I_CREATE),
    constant("LIBXML_HTML_NOIMPLIED", HTML_PARSE_NOIMPLIED), constant("LIBXML_HTML_NODEFDTD", HTML_PARSE_NODEFDTD),
    constant("LIBXML_ERR_NONE", XML_ERR_NONE), constant("LIBXML_ERR_WARNING", XML_ERR_WARNING),
    constant("LIBXML_ERR_ERROR", XML_ERR_ERROR), constant("LIBXML_ERR_FATAL", XML_ERR_FATAL));

constexpr Builtins builtins{.functions = functions, .classes = classes, .constants = constants};
constexpr std::array parts{&builtins};

}  // namespace
}  // namespace libxml

extern constexpr Module libxml_module{"libxml", libxml::parts};

}  // namespace minphp
