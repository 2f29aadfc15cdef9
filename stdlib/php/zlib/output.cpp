// Compressing a page: ob_gzhandler() and zlib.output_compression.
#include <algorithm>

#include "stdlib/php/standard/output/output_buffers.h"
#include "stdlib/php/zlib/codec.h"
#include "stdlib/support/request.h"
#include "stdlib/support/response_headers.h"

namespace minphp::zlib {
namespace {

constexpr std::string_view handler_name = "zlib output compression";

// Each coroutine has its own, as it has its own output buffers.
struct PageCompression final : ScratchState {
  explicit PageCompression(Vm& vm) : codec(vm) {}

  Codec codec;
  std::string_view coding;  // empty until a handler has run
};

struct SettingsHandler final : LastingState {
  Function* function = nullptr;
};

// "gzip", "deflate", or nothing.
std::string_view accepted_coding(Vm& vm) {
  const Value* variable = vm.globals.find(String(vm.heap, "_SERVER"));
  const Value& server = variable != nullptr ? variable->dereferenced() : request_variables(vm).server;
  const Value* field = server.is_array() ? server.as_array()->find_text("HTTP_ACCEPT_ENCODING") : nullptr;
  if (field == nullptr || !field->dereferenced().is_string()) return {};
  for (const std::string_view coding : {"gzip", "deflate"}) {
    if (field->dereferenced().as_string().view().find(coding) != std::string_view::npos) return coding;
  }
  return {};
}

// False if the page is to go out as it is.
bool begin(Vm& vm, PageCompression& page) {
  page.coding = accepted_coding(vm);
  // A length that the script has stated would no longer be true.
  if (headers_are_sent(vm) || response_header(vm, "Content-Length")) return false;
  if (!page.coding.empty()) set_response_header(vm, concat("Content-Encoding: ", page.coding));
  set_response_header(vm, "Vary: Accept-Encoding", false);
  const std::int64_t level = string_to_int(vm.settings.get("zlib.output_compression_level").value_or("-1"));
  return !page.coding.empty() &&
         page.codec.start_deflating({.window_bits = page.coding == "gzip" ? encoding::gzip : encoding::deflate,
                                     .level = static_cast<int>(std::clamp<std::int64_t>(level, -1, 9))});
}

Value ob_gzhandler(Call& call, std::string_view data, std::int64_t flags) {
  auto& page = call.vm().local_state<PageCompression>();
  const bool is_final = (flags & output_flag::final) != 0;
  if ((flags & output_flag::clean) != 0) {
    if (is_final) page.codec.end();
    return accepted_coding(call.vm()).empty() ? Value(false) : Value(String::empty_string());
  }
  if (!page.codec.is_started() && !begin(call.vm(), page)) return false;
  StringBuilder output(call.heap());
  page.codec.run(data, output, is_final ? Z_FINISH : (flags & output_flag::flush) != 0 ? Z_FULL_FLUSH : Z_SYNC_FLUSH);
  if (is_final) page.codec.end();
  return output.finish();
}

Value get_coding_type(Call& call) {
  const std::string_view coding = call.vm().local_state<PageCompression>().coding;
  return coding.empty() ? Value(false) : Value(call.string(coding));
}

void start_compressing(Vm& vm, std::size_t chunk_size) {
  auto& buffers = vm.local_state<OutputBuffers>();
  const std::string_view coding = accepted_coding(vm);
  if (coding.empty() || buffers.is_in_handler()) return;
  for (std::size_t level = 0; level < buffers.depth(); ++level) {
    if (buffers[level].name() == handler_name || buffers[level].name() == "ob_gzhandler") return;
  }
  Function*& handler = vm.state<SettingsHandler>().function;
  if (handler == nullptr) {
    handler = vm.registry.make_builtin("zlib_output(string $data, int $flags)", [](Vm& engine, Frame& frame) {
      const auto& page = engine.local_state<PageCompression>();
      const std::string_view setting = engine.settings.get("zlib.output_compression").value_or("");
      const bool is_turned_off = !page.codec.is_started() && !setting_is_on(setting);
      return is_turned_off ? Value(false) : body_of<ob_gzhandler>(engine, frame);
    });
  }
  vm.local_state<PageCompression>().coding = coding;
  OutputBuffer& buffer = buffers.open(vm);
  buffer.handler = Callable(*handler);
  buffer.handler_name = String(vm.heap, handler_name);
  buffer.chunk_size = chunk_size;
  const String inner_name(vm.heap, vm.settings.get("zlib.output_handler").value_or(""));
  if (Callable inner = inner_name.empty() ? Callable() : resolve_callable(vm, inner_name)) {
    OutputBuffer& above = buffers.open(vm);
    above.handler = std::move(inner);
    above.handler_name = inner_name;
    above.chunk_size = chunk_size;
  }
}

bool is_in_time(Vm& vm, std::string_view setting) {
  if (vm.frame == nullptr || !headers_are_sent(vm)) return true;
  Call(vm, *vm.frame).warning("Cannot change ", setting, " - headers already sent");
  return false;
}

// A number above 1 is the size of the buffer.
bool apply_compression(Vm& vm, std::string_view value) {
  constexpr std::size_t usual_size = 0x4000;
  if (!is_in_time(vm, "zlib.output_compression")) return false;
  const std::int64_t size = parse_quantity(value);
  if (setting_is_on(value) && (vm.frame != nullptr || page_request(vm) != nullptr)) {
    start_compressing(vm, size > 1 ? static_cast<std::size_t>(size) : usual_size);
  }
  return true;
}

bool apply_handler(Vm& vm, std::string_view /*value*/) { return is_in_time(vm, "zlib.output_handler"); }

constexpr auto functions = builtin_table(builtin<ob_gzhandler>("ob_gzhandler(string $data, int $flags): string|false"),
                                         builtin<get_coding_type>("zlib_get_coding_type(): string|false"));

constexpr auto settings =
    builtin_table(setting("zlib.output_compression", "0", apply_compression),
                  setting("zlib.output_compression_level", "-1"), setting("zlib.output_handler", "", apply_handler));

}  // namespace

extern constexpr Builtins output_builtins{.functions = functions, .settings = settings};

}  // namespace minphp::zlib
