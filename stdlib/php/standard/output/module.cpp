// Output control: the ob_ functions and flush.
#include "stdlib/php/standard/output/output_buffers.h"
#include "stdlib/support/request.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

OutputBuffers& buffers_of(Call& call) { return call.vm().local_state<OutputBuffers>(); }

// False, with a fatal error, inside a handler.
bool may_change(Call& call, OutputBuffers& buffers) {
  if (!buffers.is_in_handler()) return true;
  buffers.abandon(call.vm());
  call.raise(level::error, {"Cannot use output buffering in output buffering display handlers"});
  return false;
}

bool has_buffer(Call& call, OutputBuffers& buffers, std::string_view action, std::string_view purpose) {
  if (buffers.depth() == 0) call.notice("Failed to ", action, " buffer. No buffer to ", purpose);
  return buffers.depth() > 0;
}

void refuse(Call& call, OutputBuffers& buffers, std::string_view action) {
  if (buffers.depth() == 0) return;  // An error handler has closed it.
  call.notice("Failed to ", action, " buffer of ", buffers.top()->name(), " (", buffers.depth() - 1, ")");
}

bool top_allows(Call& call, OutputBuffers& buffers, int ability, std::string_view action) {
  if (buffers.top()->has(ability)) return may_change(call, buffers);
  refuse(call, buffers, action);
  return false;
}

bool close_top(Call& call, OutputBuffers& buffers, bool discard) {
  if (!top_allows(call, buffers, output_flag::removable, discard ? "discard" : "send")) return false;
  buffers.close(call.vm(), discard);
  return true;
}

bool ob_start(Call& call, const Value& callback, std::int64_t chunk_size, std::int64_t flags) {
  Callable handler;
  if (callback.is_set()) {
    std::string problem;
    handler = resolve_callable(call.vm(), callback, &problem);
    if (!handler) {
      if (!call.failed()) call.warning(problem);
      if (!call.failed()) call.notice("Failed to create buffer");
      return false;
    }
  }
  OutputBuffers& buffers = buffers_of(call);
  if (!may_change(call, buffers)) return false;
  String name = handler ? callable_name(call.vm(), callback) : String();
  OutputBuffer& buffer = buffers.open(call.vm());
  buffer.handler = std::move(handler);
  buffer.handler_name = std::move(name);
  buffer.chunk_size = chunk_size > 0 ? static_cast<std::size_t>(chunk_size) : 0;
  buffer.flags = static_cast<int>(flags & 0xff0);
  return true;
}

bool ob_flush(Call& call) {
  OutputBuffers& buffers = buffers_of(call);
  if (!has_buffer(call, buffers, "flush", "flush") || !top_allows(call, buffers, output_flag::flushable, "flush")) {
    return false;
  }
  buffers.flush(call.vm());
  return true;
}

bool ob_clean(Call& call) {
  OutputBuffers& buffers = buffers_of(call);
  if (!has_buffer(call, buffers, "delete", "delete") || !top_allows(call, buffers, output_flag::cleanable, "delete")) {
    return false;
  }
  buffers.clean(call.vm());
  return true;
}

bool ob_end_flush(Call& call) {
  OutputBuffers& buffers = buffers_of(call);
  return has_buffer(call, buffers, "delete and flush", "delete or flush") && close_top(call, buffers, false);
}

bool ob_end_clean(Call& call) {
  OutputBuffers& buffers = buffers_of(call);
  return has_buffer(call, buffers, "delete", "delete") && close_top(call, buffers, true);
}

String take_and_close(Call& call, OutputBuffers& buffers, bool discard) {
  OutputBuffer& top = *buffers.top();
  const bool nothing_else_reads_it = discard && !top.handler && top.has(output_flag::removable);
  String contents = nothing_else_reads_it ? top.bytes.finish() : call.string(top.bytes.view());
  if (!close_top(call, buffers, discard) && !call.failed()) refuse(call, buffers, "delete");
  return contents;
}

Value ob_get_flush(Call& call) {
  OutputBuffers& buffers = buffers_of(call);
  if (!has_buffer(call, buffers, "delete and flush", "delete or flush")) return false;
  return take_and_close(call, buffers, false);
}

Value ob_get_clean(Call& call) {
  OutputBuffers& buffers = buffers_of(call);
  return buffers.depth() == 0 ? Value(false) : take_and_close(call, buffers, true);
}

Value ob_get_contents(Call& call) {
  const OutputBuffer* top = buffers_of(call).top();
  return top == nullptr ? Value(false) : call.string(top->bytes.view());
}

Value ob_get_length(Call& call) {
  const OutputBuffer* top = buffers_of(call).top();
  return top == nullptr ? Value(false) : top->bytes.size();
}

std::size_t ob_get_level(Call& call) { return buffers_of(call).depth(); }

Array ob_list_handlers(Call& call) {
  const OutputBuffers& buffers = buffers_of(call);
  Array names(call.heap(), buffers.depth());
  for (std::size_t level = 0; level < buffers.depth(); ++level) names->append(call.string(buffers[level].name()));
  return names;
}

// What PHP would have allocated: a whole number of steps.
std::size_t nominal_size(const OutputBuffer& buffer) {
  constexpr std::size_t page = 4096;
  const std::size_t step = buffer.chunk_size > 0 ? (buffer.chunk_size + page - 1) / page * page : 4 * page;
  return (buffer.bytes.size() / step + 1) * step;
}

Array status_of(Call& call, const OutputBuffer& buffer, std::size_t level) {
  const int type = buffer.handler ? 1 : 0;
  Array status = Array::hash(call.heap(), 7);
  status->set_text("name", call.string(buffer.name()));
  status->set_text("type", type);
  status->set_text("flags", buffer.flags | type);
  status->set_text("level", level);
  status->set_text("chunk_size", buffer.chunk_size);
  status->set_text("buffer_size", nominal_size(buffer));
  status->set_text("buffer_used", buffer.bytes.size());
  return status;
}

Array ob_get_status(Call& call, bool full_status) {
  const OutputBuffers& buffers = buffers_of(call);
  if (buffers.depth() == 0) return {};
  if (!full_status) return status_of(call, *buffers.top(), buffers.depth() - 1);
  Array all(call.heap(), buffers.depth());
  for (std::size_t level = 0; level < buffers.depth(); ++level) all->append(status_of(call, buffers[level], level));
  return all;
}

void flush(Call& call) {
  if (const PageRequest* request = page_request(call.vm())) return request->flush();
  call.vm().output.flush();
}

// As in PHP's CLI, output that has left the buffers reaches the host before the script waits, whatever is asked here.
void ob_implicit_flush(Call& call, bool /*enable*/) { call.vm().output.flush(); }

constexpr auto functions = builtin_table(
    builtin<ob_start>(
        "ob_start($callback = null, int $chunk_size = 0, int $flags = PHP_OUTPUT_HANDLER_STDFLAGS): bool"),
    builtin<ob_flush>("ob_flush(): bool"), builtin<ob_clean>("ob_clean(): bool"),
    builtin<ob_end_flush>("ob_end_flush(): bool"), builtin<ob_end_clean>("ob_end_clean(): bool"),
    builtin<ob_get_flush>("ob_get_flush(): string|false"), builtin<ob_get_clean>("ob_get_clean(): string|false"),
    builtin<ob_get_contents>("ob_get_contents(): string|false"), builtin<ob_get_level>("ob_get_level(): int"),
    builtin<ob_get_length>("ob_get_length(): int|false"), builtin<ob_list_handlers>("ob_list_handlers(): array"),
    builtin<ob_get_status>("ob_get_status(bool $full_status = false): array"),
    builtin<ob_implicit_flush>("ob_implicit_flush(bool $enable = true): void"), builtin<flush>("flush(): void"));

constexpr auto constants = builtin_table(
    constant("PHP_OUTPUT_HANDLER_START", output_flag::start), constant("PHP_OUTPUT_HANDLER_WRITE", output_flag::write),
    constant("PHP_OUTPUT_HANDLER_FLUSH", output_flag::flush), constant("PHP_OUTPUT_HANDLER_CLEAN", output_flag::clean),
    constant("PHP_OUTPUT_HANDLER_FINAL", output_flag::final), constant("PHP_OUTPUT_HANDLER_CONT", output_flag::write),
    constant("PHP_OUTPUT_HANDLER_END", output_flag::final),
    constant("PHP_OUTPUT_HANDLER_CLEANABLE", output_flag::cleanable),
    constant("PHP_OUTPUT_HANDLER_FLUSHABLE", output_flag::flushable),
    constant("PHP_OUTPUT_HANDLER_REMOVABLE", output_flag::removable),
    constant("PHP_OUTPUT_HANDLER_STDFLAGS", output_flag::standard),
    constant("PHP_OUTPUT_HANDLER_STARTED", output_flag::started),
    constant("PHP_OUTPUT_HANDLER_DISABLED", output_flag::disabled),
    constant("PHP_OUTPUT_HANDLER_PROCESSED", output_flag::processed));

constexpr Builtins output_builtins{.functions = functions, .constants = constants};
constexpr std::array parts{&output_builtins};

}  // namespace

extern constexpr Module output_module{"standard", parts};

}  // namespace minphp
