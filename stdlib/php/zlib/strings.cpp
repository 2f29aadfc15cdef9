// Compressing and decompressing strings, whole or piece by piece.
#include "stdlib/php/zlib/codec.h"
#include "stdlib/support/arguments.h"

namespace minphp::zlib {
namespace {

constexpr std::string_view encodings = "must be one of ZLIB_ENCODING_RAW, ZLIB_ENCODING_GZIP, or ZLIB_ENCODING_DEFLATE";

bool is_encoding(std::int64_t given) {
  return given == encoding::raw || given == encoding::deflate || given == encoding::gzip;
}

Result<Value> encode(Call& call, std::string_view data, std::int64_t level, std::size_t level_number,
                     std::int64_t chosen) {
  if (level < -1 || level > 9) return call.value_error(level_number, "must be between -1 and 9");
  if (!is_encoding(chosen)) return call.value_error(level_number == 2 ? 3 : 2, encodings);
  return or_false(compress(call.vm(), data, {static_cast<int>(chosen), static_cast<int>(level)}));
}

Result<Value> encode_at_level(Call& call, std::string_view data, std::int64_t level, std::int64_t chosen) {
  return encode(call, data, level, 2, chosen);
}

Result<Value> zlib_encode(Call& call, std::string_view data, std::int64_t chosen, std::int64_t level) {
  return encode(call, data, level, 3, chosen);
}

template <int window_bits>
Result<Value> decode(Call& call, std::string_view data, std::int64_t longest) {
  if (longest < 0) return call.value_error(2, "must be greater than or equal to 0");
  const std::size_t most = longest == 0 ? SIZE_MAX : static_cast<std::size_t>(longest);
  int status = Z_OK;
  String plain = decompress(call.vm(), data, window_bits, most, status);
  if (status == Z_DATA_ERROR && window_bits == encoding::deflate_or_gzip) {
    plain = decompress(call.vm(), data, encoding::raw, most, status);
  }
  if (!plain && !call.failed()) call.warning(zError(status));
  return or_false(std::move(plain));
}

struct Context : BuiltinState {
  explicit Context(Vm& vm) : codec(vm) {}

  Codec codec;
  String dictionary;  // null for none
  int status = Z_OK;
};

struct DeflateContext final : Context {
  using Context::Context;
  static constexpr std::string_view refuses_new =
      "Cannot directly construct DeflateContext, use deflate_init() instead";
};

struct InflateContext final : Context {
  using Context::Context;
  static constexpr std::string_view refuses_new =
      "Cannot directly construct InflateContext, use inflate_init() instead";
};

std::int64_t option(Vm& vm, const Array& options, std::string_view name, std::int64_t otherwise) {
  const Value* given = options->find_text(name);
  return given != nullptr ? to_int(vm, *given) : otherwise;
}

// Null if there is none, and on failure.
String dictionary_of(Call& call, const Array& options) {
  const Value* found = options->find_text("dictionary");
  if (found == nullptr) return {};
  const Value given = found->dereferenced();
  if (given.is_string()) return given.as_string().empty() ? String() : given.as_string();
  if (!given.is_array()) {
    call.type_error(2, "must be of type zero-terminated string or array, ", value_name(given), " given");
    return {};
  }
  StringBuilder joined(call.heap());
  for (const auto [key, element] : given.as_array()) {
    const String word = to_string(call.vm(), element);
    if (!call.failed() && word.empty()) call.value_error(2, "must not contain empty strings");
    if (word.view().find('\0') != std::string_view::npos)
      call.value_error(2, "must not contain strings with null bytes");
    if (call.failed()) return {};
    joined << word << '\0';
  }
  return joined.size() > 0 ? joined.finish() : String();
}

int with_window(std::int64_t chosen, std::int64_t window) {
  return static_cast<int>(chosen < 0 ? chosen + (MAX_WBITS - window) : chosen - (MAX_WBITS - window));
}

Result<Value> deflate_init(Call& call, std::int64_t chosen, const Value& given) {
  Vm& vm = call.vm();
  const Array options = to_array(vm, given);
  const auto in_range = [&](std::string_view name, int usual, int least, int most) {
    const std::int64_t value = option(vm, options, name, usual);
    if ((value < least || value > most) && !vm.failed()) {
      vm.throw_new("ValueError", "deflate_init(): \"", name, "\" option must be ",
                   name == "strategy"
                       ? "one of ZLIB_FILTERED, ZLIB_HUFFMAN_ONLY, ZLIB_RLE, ZLIB_FIXED, or ZLIB_DEFAULT_STRATEGY"
                       : concat("between ", least, " and ", most));
    }
    return static_cast<int>(value);
  };
  Compression compression{.level = in_range("level", -1, -1, 9), .memory = in_range("memory", 8, 1, 9)};
  const int window = in_range("window", MAX_WBITS, 8, MAX_WBITS);
  compression.strategy = in_range("strategy", Z_DEFAULT_STRATEGY, Z_DEFAULT_STRATEGY, Z_FIXED);
  const String dictionary = call.failed() ? String() : dictionary_of(call, options);
  if (call.failed()) return Failed{};
  if (!is_encoding(chosen)) return call.value_error(1, encodings);
  compression.window_bits = with_window(chosen, window);
  const ObjectRef object = instantiate(vm, "DeflateContext");
  Codec& codec = object->state<DeflateContext>().codec;
  if (codec.start_deflating(compression) && (!dictionary || codec.set_dictionary(dictionary))) return object;
  if (!call.failed()) call.warning("Failed allocating zlib.deflate context");
  return false;
}

Result<Value> inflate_init(Call& call, std::int64_t chosen, const Value& given) {
  Vm& vm = call.vm();
  const Array options = to_array(vm, given);
  const std::int64_t window = option(vm, options, "window", MAX_WBITS);
  if (window < 8 || window > MAX_WBITS) {
    return vm.throw_new("ValueError", "zlib window size (logarithm) (", window, ") must be within 8..15");
  }
  const String dictionary = dictionary_of(call, options);
  if (call.failed()) return Failed{};
  if (!is_encoding(chosen)) {
    return vm.throw_new("ValueError",
                        "Encoding mode must be ZLIB_ENCODING_RAW, ZLIB_ENCODING_GZIP or ZLIB_ENCODING_DEFLATE");
  }
  const ObjectRef object = instantiate(vm, "InflateContext");
  auto& context = object->state<InflateContext>();
  if (!context.codec.start_inflating(with_window(chosen, window))) return false;
  context.dictionary = dictionary;
  // Raw data does not ask for it.
  if (dictionary && chosen == encoding::raw) context.codec.set_dictionary(dictionary);
  return object;
}

bool is_flush_mode(Call& call, std::int64_t mode) {
  if (mode >= Z_NO_FLUSH && mode <= Z_BLOCK) return true;
  call.value_error(3,
                   "must be one of ZLIB_NO_FLUSH, ZLIB_PARTIAL_FLUSH, ZLIB_SYNC_FLUSH, ZLIB_FULL_FLUSH, ZLIB_BLOCK, "
                   "or ZLIB_FINISH");
  return false;
}

Result<Value> deflate_add(Call& call, Object& object, std::string_view data, std::int64_t flush) {
  if (!is_flush_mode(call, flush)) return Failed{};
  if (data.empty() && flush != Z_FINISH) return String::empty_string();
  Codec& codec = object.state<DeflateContext>().codec;
  StringBuilder output(call.heap());
  if (codec.run(data, output, static_cast<int>(flush)) == Z_STREAM_END) codec.reset();
  return output.finish();
}

Result<Value> inflate_add(Call& call, Object& object, std::string_view data, std::int64_t flush) {
  if (!is_flush_mode(call, flush)) return Failed{};
  auto& context = object.state<InflateContext>();
  if (context.status == Z_STREAM_END) {
    context.status = Z_OK;
    context.codec.reset();
  }
  if (data.empty() && flush != Z_FINISH) return String::empty_string();
  StringBuilder output(call.heap());
  context.status = context.codec.run(data, output, static_cast<int>(flush));
  if (context.status == Z_NEED_DICT) {
    if (!context.dictionary || !context.codec.set_dictionary(context.dictionary)) {
      call.warning(context.dictionary ? "Dictionary does not match expected dictionary (incorrect adler32 hash)"
                                      : "Inflating this data requires a preset dictionary, please specify it in the "
                                        "options array of inflate_init()");
      return false;
    }
    context.status = context.codec.run(data, output, static_cast<int>(flush));
  }
  if (context.status == Z_OK || context.status == Z_STREAM_END || context.status == Z_BUF_ERROR) return output.finish();
  if (!call.failed()) call.warning(zError(context.status));
  return false;
}

int inflate_get_status(Call& /*call*/, Object& object) { return object.state<InflateContext>().status; }

std::size_t inflate_get_read_len(Call& /*call*/, Object& object) {
  return object.state<InflateContext>().codec.total_read();
}

constexpr auto functions = builtin_table(
    builtin<zlib_encode>("zlib_encode(string $data, int $encoding, int $level = -1): string|false"),
    builtin<decode<encoding::deflate_or_gzip>>("zlib_decode(string $data, int $max_length = 0): string|false"),
    builtin<encode_at_level>(
        "gzdeflate(string $data, int $level = -1, int $encoding = ZLIB_ENCODING_RAW): string|false"),
    builtin<encode_at_level>(
        "gzencode(string $data, int $level = -1, int $encoding = ZLIB_ENCODING_GZIP): string|false"),
    builtin<encode_at_level>(
        "gzcompress(string $data, int $level = -1, int $encoding = ZLIB_ENCODING_DEFLATE): string|false"),
    builtin<decode<encoding::raw>>("gzinflate(string $data, int $max_length = 0): string|false"),
    builtin<decode<encoding::gzip>>("gzdecode(string $data, int $max_length = 0): string|false"),
    builtin<decode<encoding::deflate>>("gzuncompress(string $data, int $max_length = 0): string|false"),
    builtin<deflate_init>("deflate_init(int $encoding, object|array $options = []): DeflateContext|false"),
    builtin<deflate_add>(
        "deflate_add(DeflateContext $context, string $data, int $flush_mode = ZLIB_SYNC_FLUSH): string|false"),
    builtin<inflate_init>("inflate_init(int $encoding, object|array $options = []): InflateContext|false"),
    builtin<inflate_add>(
        "inflate_add(InflateContext $context, string $data, int $flush_mode = ZLIB_SYNC_FLUSH): string|false"),
    builtin<inflate_get_status>("inflate_get_status(InflateContext $context): int"),
    builtin<inflate_get_read_len>("inflate_get_read_len(InflateContext $context): int"));

constexpr auto classes =
    builtin_table(builtin_class<InflateContext>("final class InflateContext; unserializable sealed"),
                  builtin_class<DeflateContext>("final class DeflateContext; unserializable sealed"));

}  // namespace

extern constexpr Builtins string_builtins{.functions = functions, .classes = classes};

}  // namespace minphp::zlib
