// Wrappers that a script writes as classes, and the functions that register them.
#include <algorithm>

#include "stdlib/io/file_status.h"
#include "stdlib/io/script_handler.h"
#include "stdlib/io/wrapper.h"
#include "stdlib/php/standard/user_streams/user_stream.h"
#include "stdlib/support/url.h"
#include "vm/sdk/scripts.h"

namespace minphp {
namespace user_streams {
namespace {

// The options that a wrapper's methods are given.
constexpr int use_path = 1;
constexpr int recursive = 1;
constexpr int report_errors = 8;
constexpr int for_include = 0x10080;  // PHP's own bits, which some wrappers look for

constexpr int url_flag = 1;

// The URL that this coroutine's innermost stream_open() or dir_opendir() is about.
struct UrlBeingOpened final : ScratchState {
  std::string_view url;
};

class UserWrapper final : public Wrapper {
 public:
  UserWrapper(Class& klass, bool is_url) : Wrapper(user_streams::label, is_url), class_(klass), hold_(klass.unit) {}

  Ref<Stream> open(Call& call, Opening& opening) const override {
    Vm& vm = call.vm();
    const OpenOptions& options = opening.options;
    const Ref<Reference> opened_path = Reference::make(vm.heap, nullptr);
    const int includes = options.is_for_include && !is_remote ? 1 : 0;
    vm.state<ChangedWrappers>().running_includes += includes;
    ObjectRef handler =
        begin(call, opening, "stream_open",
              {call.string(opening.url), call.string(opening.mode),
               (options.uses_include_path ? use_path : 0) | (options.is_for_include ? for_include : 0), opened_path});
    vm.state<ChangedWrappers>().running_includes -= includes;
    if (!handler) return nullptr;
    if (opened_path->value.is_string()) opening.opened_path = opened_path->value.as_string().view();
    return make_stream(call, std::move(handler), opening.mode);
  }

  Ref<FolderStream> open_folder(Call& call, Opening& opening) const override {
    ObjectRef handler = begin(call, opening, "dir_opendir", {call.string(opening.url), 0});
    return handler ? user_streams::make_folder(call.vm(), std::move(handler)) : nullptr;
  }

  bool status(Call& call, std::string_view url, int flags, const Ref<Resource>& context,
              struct stat& result) const override {
    return read_status(call.vm(), ask(call, context, "url_stat", {call.string(url), flags}), result);
  }

  bool unlink(Call& call, std::string_view url, const Ref<Resource>& context) const override {
    return ask(call, context, "unlink", {call.string(url)}).is_true();
  }

  [[nodiscard]] bool can_rename() const override { return true; }
  bool rename(Call& call, std::string_view from, std::string_view to, const Ref<Resource>& context) const override {
    return ask(call, context, "rename", {call.string(from), call.string(to)}).is_true();
  }

  bool make_folder(Call& call, std::string_view url, std::int64_t permissions, bool is_recursive,
                   const Ref<Resource>& context) const override {
    const std::int64_t options = report_errors | (is_recursive ? recursive : 0);
    return ask(call, context, "mkdir", {call.string(url), permissions, options}).is_true();
  }

  bool remove_folder(Call& call, std::string_view url, const Ref<Resource>& context) const override {
    return ask(call, context, "rmdir", {call.string(url), report_errors}).is_true();
  }

  std::optional<bool> change_metadata(Call& call, std::string_view url, Metadata kind,
                                      const Value& value) const override {
    return ask(call, {}, "stream_metadata", {call.string(url), static_cast<int>(kind), value}).is_true();
  }

 private:
  // As in PHP, the constructor already finds the context.
  ObjectRef make_handler(Vm& vm, const Ref<Resource>& context) const {
    if (class_.is(modifier::is_abstract | modifier::is_interface | modifier::is_trait)) return nullptr;
    ObjectRef handler = instantiate(vm, class_);
    if (!handler) return nullptr;
    write_property(vm, *handler, String(vm.heap, "context"), context ? Value(context) : Value(nullptr), &class_);
    if (class_.magic.constructor != nullptr) call_method(vm, *handler, *class_.magic.constructor);
    return vm.failed() ? nullptr : handler;
  }

  Value ask(Call& call, const Ref<Resource>& context, std::string_view method,
            std::initializer_list<Value> arguments) const {
    const ObjectRef handler = make_handler(call.vm(), context);
    return handler ? call_required(call, *handler, method, arguments) : Value();
  }

  // A handler whose method for opening has succeeded, or null.
  ObjectRef begin(Call& call, Opening& opening, std::string_view method, std::initializer_list<Value> arguments) const {
    std::string_view& current = call.vm().local_state<UrlBeingOpened>().url;
    if (current == opening.url) {
      opening.problem = "infinite recursion prevented";
      return nullptr;
    }
    const std::string_view outer = std::exchange(current, opening.url);
    ObjectRef handler = make_handler(call.vm(), opening.options.context);
    const Value result = handler ? call_if_present(call.vm(), *handler, method, arguments) : Value();
    current = outer;
    if (!handler || (!result.is_undefined() && to_bool(call.vm(), result))) return handler;
    opening.problem = concat("\"", class_.display_name(), "::", method, "\" ",
                             result.is_undefined() ? "is not implemented" : "call failed");
    return nullptr;
  }

  Class& class_;
  CodeHold hold_;
};

bool is_defined(Vm& vm, std::string_view scheme) {
  const std::vector<std::string> schemes = wrapper_schemes(vm);
  return std::ranges::find(schemes, scheme) != schemes.end();
}

bool is_builtin(Vm& vm, std::string_view scheme) {
  const std::vector<std::string> schemes = builtin_schemes(vm);
  return std::ranges::find(schemes, scheme) != schemes.end();
}

// Gives the scheme back to the engine. False if it was not changed.
bool undo_change(Vm& vm, std::string_view scheme) {
  if (scheme == "file") vm.state<IncludeRouting>().files_are_wrapped = false;
  const auto is_it = [scheme](const ChangedWrappers::Change& change) { return change.scheme == scheme; };
  return std::erase_if(vm.state<ChangedWrappers>().changes, is_it) > 0;
}

void change(Vm& vm, std::string_view scheme, std::shared_ptr<const Wrapper> wrapper) {
  undo_change(vm, scheme);
  if (!wrapper && !is_builtin(vm, scheme)) return;
  vm.state<ChangedWrappers>().changes.push_back({std::string(scheme), std::move(wrapper)});
  if (scheme == "file") vm.state<IncludeRouting>().files_are_wrapped = true;
}

Result<bool> register_wrapper(Call& call, std::string_view scheme, std::string_view class_name, std::int64_t flags) {
  constexpr std::size_t most_wrappers = 10'000;
  constexpr std::size_t longest_scheme = 255;
  Vm& vm = call.vm();
  Class* klass = vm.registry.find_class(class_name);
  if (call.failed()) return Failed{};
  if (klass == nullptr) return call.type_error(2, "must be a valid class name, ", class_name, " given");
  if (is_defined(vm, scheme)) {
    call.warning("Protocol ", scheme, ":// is already defined.");
  } else if (!std::ranges::all_of(scheme, is_scheme_byte) || scheme.size() > longest_scheme) {
    call.warning("Invalid protocol scheme specified. Unable to register wrapper class ", klass->display_name(), " to ",
                 scheme, "://");
  } else if (vm.state<ChangedWrappers>().changes.size() >= most_wrappers) {
    call.warning("No more than ", most_wrappers, " wrappers can be registered");
  } else {
    change(vm, scheme, std::make_shared<UserWrapper>(*klass, (flags & url_flag) != 0));
    return true;
  }
  return false;
}

bool unregister_wrapper(Call& call, std::string_view scheme) {
  if (!is_defined(call.vm(), scheme)) {
    call.warning("Unable to unregister protocol ", scheme, "://");
    return false;
  }
  change(call.vm(), scheme, nullptr);
  return true;
}

bool restore_wrapper(Call& call, std::string_view scheme) {
  if (!is_builtin(call.vm(), scheme)) {
    call.warning(scheme, ":// never existed, nothing to restore");
    return false;
  }
  if (!undo_change(call.vm(), scheme)) call.notice(scheme, ":// was never changed, nothing to restore");
  return true;
}

constexpr auto functions = builtin_table(
    builtin<register_wrapper>("stream_wrapper_register(string $protocol, string $class, int $flags = 0): bool"),
    builtin<register_wrapper>("stream_register_wrapper(string $protocol, string $class, int $flags = 0): bool"),
    builtin<unregister_wrapper>("stream_wrapper_unregister(string $protocol): bool"),
    builtin<restore_wrapper>("stream_wrapper_restore(string $protocol): bool"));

constexpr auto constants = builtin_table(
    constant("STREAM_USE_PATH", use_path), constant("STREAM_IGNORE_URL", 2),
    constant("STREAM_REPORT_ERRORS", report_errors), constant("STREAM_MUST_SEEK", 16),
    constant("STREAM_URL_STAT_LINK", status_flag::of_link), constant("STREAM_URL_STAT_QUIET", status_flag::quiet),
    constant("STREAM_MKDIR_RECURSIVE", recursive), constant("STREAM_IS_URL", url_flag),
    constant("STREAM_OPTION_BLOCKING", StreamOption::Blocking),
    constant("STREAM_OPTION_READ_TIMEOUT", StreamOption::ReadTimeout),
    constant("STREAM_OPTION_READ_BUFFER", StreamOption::ReadBuffer),
    constant("STREAM_OPTION_WRITE_BUFFER", StreamOption::WriteBuffer), constant("STREAM_BUFFER_NONE", 0),
    constant("STREAM_BUFFER_LINE", 1), constant("STREAM_BUFFER_FULL", 2), constant("STREAM_CAST_AS_STREAM", 0),
    constant("STREAM_CAST_FOR_SELECT", 3), constant("STREAM_META_TOUCH", Metadata::Times),
    constant("STREAM_META_OWNER", Metadata::Owner), constant("STREAM_META_OWNER_NAME", Metadata::OwnerName),
    constant("STREAM_META_GROUP", Metadata::Group), constant("STREAM_META_GROUP_NAME", Metadata::GroupName),
    constant("STREAM_META_ACCESS", Metadata::Permissions));

constexpr Builtins builtins{.functions = functions, .constants = constants};
constexpr std::array parts{&builtins};

}  // namespace
}  // namespace user_streams

extern constexpr Module user_streams_module{"standard", user_streams::parts};

}  // namespace minphp
