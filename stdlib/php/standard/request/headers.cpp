// The response's status and headers, and the state of the connection.
#include "stdlib/support/request.h"
#include "stdlib/support/response_headers.h"

namespace minphp {
namespace {

// PHP's CONNECTION_ constants.
constexpr int aborted = 1;
constexpr int timed_out = 2;

void header(Call& call, std::string_view line, bool replaces, std::int64_t status) {
  set_response_header(call.vm(), line, replaces, static_cast<int>(status));
}

void header_remove(Call& call, std::optional<std::string_view> name) {
  if (name) return remove_response_header(call.vm(), *name);
  if (may_change_headers(call.vm())) call.vm().state<ResponseHeaders>().lines.clear();
}

bool headers_sent(Call& call, Reference* file, Reference* line) {
  Vm& vm = call.vm();
  const bool are_sent = headers_are_sent(vm);
  if (line != nullptr) assign(vm, *line, are_sent ? vm.output.start.line : 0);
  if (file != nullptr && !call.failed()) assign(vm, *file, call.string(are_sent ? vm.output.start.file : ""));
  return are_sent;
}

// As in PHP, the command line has none to show.
Array headers_list(Call& call) {
  if (page_request(call.vm()) == nullptr) return {};
  const std::vector<String>& lines = call.vm().state<ResponseHeaders>().lines;
  Array list(call.heap(), lines.size());
  for (const String& line : lines) list->append(line);
  return list;
}

Value http_response_code(Call& call, std::int64_t code) {
  Vm& vm = call.vm();
  auto& headers = vm.state<ResponseHeaders>();
  if (code == 0) return headers.status != 0 ? Value(headers.status) : Value(false);
  if (headers_are_sent(vm)) {
    const OutputStart& start = vm.output.start;
    call.warning("Cannot set response code - headers already sent",
                 start.file.empty() ? "" : concat(" (output started at ", start.file, ":", start.line, ")"));
    return false;
  }
  if (headers.status_line) call.warning("Calling http_response_code() after header('HTTP/...') has no effect");
  const std::int64_t before = std::exchange(headers.status, static_cast<int>(code));
  return before != 0 ? Value(before) : Value(true);
}

bool header_register_callback(Call& call, const Callable& callback) {
  Vm& vm = call.vm();
  if (headers_are_sent(vm)) return true;
  // A host that serves a page has a step of its own there, which ends with this one.
  if (vm.output.start.before == nullptr) vm.output.start.before = ResponseHeaders::complete;
  vm.state<ResponseHeaders>().callback = callback;
  return true;
}

int connection_aborted(Call& call) { return call.vm().output.pending.has_lost_reader ? aborted : 0; }

int connection_status(Call& call) {
  const std::optional<Diagnostic>& fatal = call.vm().diagnostics.fatal_error;
  return connection_aborted(call) | (fatal && fatal->message.starts_with("Maximum execution time") ? timed_out : 0);
}

int ignore_user_abort(Call& call, std::optional<bool> enable) {
  const bool before = call.vm().output.outlives_reader;
  if (enable) call.vm().settings.set("ignore_user_abort", *enable ? "1" : "0", Settings::Origin::Script);
  return before ? 1 : 0;
}

bool apply_ignore_user_abort(Vm& vm, std::string_view value) {
  vm.output.outlives_reader = setting_is_on(value);
  return true;
}

bool apply_default_type(Vm& /*vm*/, std::string_view type) {
  return type.find_first_of(std::string_view("\r\n\0", 3)) == std::string_view::npos;
}

constexpr auto functions = builtin_table(
    builtin<header>("header(string $header, bool $replace = true, int $response_code = 0): void"),
    builtin<header_remove>("header_remove(?string $name = null): void"),
    builtin<headers_sent>("headers_sent(&$filename = null, &$line = null): bool"),
    builtin<headers_list>("headers_list(): array"),
    builtin<http_response_code>("http_response_code(int $response_code = 0): int|bool"),
    builtin<header_register_callback>("header_register_callback(callable $callback): bool"),
    builtin<connection_aborted>("connection_aborted(): int"), builtin<connection_status>("connection_status(): int"),
    builtin<ignore_user_abort>("ignore_user_abort(?bool $enable = null): int"));

constexpr auto constants = builtin_table(constant("CONNECTION_NORMAL", 0), constant("CONNECTION_ABORTED", aborted),
                                         constant("CONNECTION_TIMEOUT", timed_out));

constexpr auto settings =
    builtin_table(setting("default_mimetype", "text/html", apply_default_type), setting("expose_php", "1").host_only(),
                  setting("ignore_user_abort", "0", apply_ignore_user_abort));

}  // namespace

extern constexpr Builtins header_builtins{.functions = functions, .constants = constants, .settings = settings};

}  // namespace minphp
