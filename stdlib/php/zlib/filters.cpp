// The filters zlib.deflate and zlib.inflate.
#include "stdlib/php/zlib/codec.h"
#include "stdlib/php/zlib/streams.h"

namespace minphp::zlib {
namespace {

class Deflater final : public ConvertingFilter {
 public:
  explicit Deflater(Vm& vm) : codec(vm) {}

  Codec codec;

 private:
  bool convert(Call& /*call*/, std::string_view input, StringBuilder& output, Flush flush) override {
    // What is written after the end, as after a seek, begins anew.
    if (has_ended_ && input.empty()) return true;
    if (has_ended_) codec.reset();
    is_flushed_ = is_flushed_ && input.empty();
    if (is_flushed_ && flush != Flush::Closing) return true;
    const int mode = flush == Flush::Closing ? Z_FINISH : flush == Flush::Partial ? Z_SYNC_FLUSH : Z_NO_FLUSH;
    has_ended_ = codec.run(input, output, mode) == Z_STREAM_END;
    is_flushed_ = flush != Flush::None;
    return true;
  }

  bool is_flushed_ = true;
  bool has_ended_ = false;
};

class Inflater final : public ConvertingFilter {
 public:
  explicit Inflater(Vm& vm) : codec(vm) {}

  Codec codec;

 private:
  bool convert(Call& call, std::string_view input, StringBuilder& output, Flush /*flush*/) override {
    if (has_ended_ || input.empty()) return true;
    const int status = codec.run(input, output, Z_SYNC_FLUSH);
    has_ended_ = status == Z_STREAM_END;
    if (has_ended_ || status == Z_OK || status == Z_BUF_ERROR) return true;
    if (!call.failed()) call.notice("zlib: ", zError(status));
    return false;
  }

  bool has_ended_ = false;
};

// Leaves `field` as it is, with a warning that begins with `complaint`, if the value is out of range.
void take(Call& call, const Value* given, int least, int most, std::string_view complaint, int& field) {
  if (given == nullptr || call.failed()) return;
  const std::int64_t value = to_int(call.vm(), *given);
  if (value >= least && value <= most) {
    field = static_cast<int>(value);
  } else {
    call.warning(complaint, " (", value, ")");
  }
}

}  // namespace

Ref<Filter> make_zlib_filter(Call& call, std::string_view name, const Value& parameters) {
  constexpr std::string_view bad_window = "Invalid parameter given for window size";
  constexpr std::string_view bad_level = "Invalid compression level specified.";
  Vm& vm = call.vm();
  const bool has_options = parameters.is_array() || parameters.is_object();
  const Array options = has_options ? to_array(vm, parameters) : Array();
  Compression compression;
  if (equals_ignoring_case(name, "zlib.inflate")) {
    take(call, options->find_text("window"), encoding::raw, encoding::deflate_or_gzip, bad_window,
         compression.window_bits);
    Ref<Inflater> filter = make_resource<Inflater>(vm);
    return filter->codec.start_inflating(compression.window_bits) ? filter : nullptr;
  }
  if (!equals_ignoring_case(name, "zlib.deflate")) return nullptr;
  take(call, options->find_text("memory"), 1, MAX_MEM_LEVEL, "Invalid parameter given for memory level",
       compression.memory);
  take(call, options->find_text("window"), encoding::raw, encoding::gzip, bad_window, compression.window_bits);
  take(call, options->find_text("level"), -1, 9, bad_level, compression.level);
  if (parameters.is_int() || parameters.is_float() || parameters.is_string()) {
    take(call, &parameters, -1, 9, bad_level, compression.level);
  } else if (!has_options && !parameters.is_undefined()) {
    call.warning("Invalid filter parameter, ignored");
  }
  Ref<Deflater> filter = make_resource<Deflater>(vm);
  return filter->codec.start_deflating(compression) ? filter : nullptr;
}

}  // namespace minphp::zlib
