// A gzip file as a stream, over a stream of any wrapper, and the gz functions that open one.
#include <algorithm>

#include "stdlib/io/context.h"
#include "stdlib/io/layered_stream.h"
#include "stdlib/io/opening.h"
#include "stdlib/php/zlib/codec.h"
#include "stdlib/php/zlib/streams.h"

namespace minphp::zlib {
namespace {

constexpr std::size_t piece_size = 64 << 10;
constexpr std::string_view gzip_magic = "\x1f\x8b";

class GzipStream : public LayeredStream {
 public:
  GzipStream(Vm& vm, Ref<Stream> file, std::string_view open_mode)
      : LayeredStream(vm, "ZLIB", open_mode), file_(std::move(file)), codec_(vm), bytes_(vm.heap) {
    is_seekable = fills_reads = true;
    buffers_reads = false;
    is_remote = file_->is_remote;
  }

  bool lock(Call& call, int operation) final { return file_->lock(call, operation); }
  bool supports_lock(Call& call) final { return file_->supports_lock(call); }

 protected:
  bool move_to(Call& call, std::int64_t offset, int whence) final {
    if (whence == SEEK_END) call.warning("SEEK_END is not supported");
    if (whence != SEEK_SET || offset < 0 || !reach(call, offset)) return false;
    position_ = offset;
    return true;
  }
  virtual bool reach(Call& call, std::int64_t offset) = 0;

  void finish(Call& /*call*/) override {
    codec_.end();
    bytes_.finish();
    file_->close();
  }

  Ref<Stream> file_;
  Codec codec_;
  StringBuilder bytes_;  // that have come out of the codec
};

// As zlib's own reader does, it takes several members as one, ignores what follows them, and passes on a file that is
// not compressed as it is.
class GzipReader final : public GzipStream {
 public:
  using GzipStream::GzipStream;

 private:
  enum class Part : std::uint8_t { Start, Member, AfterMember, Plain, End, Malformed };

  String pull(Call& call, std::size_t wanted) override {
    while (bytes_.size() - given_ < wanted && decode_more(call)) {
    }
    const std::string_view ready = bytes_.view().substr(given_, wanted);
    if (ready.size() < wanted) at_end_ = true;
    if (ready.empty() && part_ == Part::Malformed) return {};
    given_ += ready.size();
    return call.string(ready);
  }

  std::optional<std::size_t> push(Call& /*call*/, std::string_view /*bytes*/) override { return 0; }

  bool reach(Call& call, std::int64_t offset) override {
    if (offset < start_) {
      if (!file_->seek(call, 0, SEEK_SET)) return false;
      part_ = Part::Start;
      input_ = {};
      start_ = 0;
      bytes_.truncate(0);
    }
    do {
      given_ = std::min(static_cast<std::size_t>(offset - start_), bytes_.size());
    } while (start_ + static_cast<std::int64_t>(given_) < offset && decode_more(call));
    return !call.failed();
  }

  // False at the end of the file.
  bool read_input(Call& call) {
    const String piece = file_->read(call, piece_size);
    if (!piece || piece.empty()) return false;
    held_ = input_.empty() ? piece : call.string(concat(input_, piece));
    input_ = held_;
    return true;
  }

  // False if there will be no more.
  bool decode_more(Call& call) {
    if (given_ > 0) {
      const std::string unread(bytes_.view().substr(given_));
      start_ += static_cast<std::int64_t>(std::exchange(given_, 0));
      bytes_.truncate(0);
      bytes_ << unread;
    }
    if (part_ == Part::Start || part_ == Part::AfterMember) {
      while (input_.size() < gzip_magic.size() && read_input(call)) {
      }
      const bool is_member = input_.starts_with(gzip_magic) && codec_.start_inflating(encoding::gzip);
      part_ = is_member ? Part::Member : part_ == Part::Start ? Part::Plain : Part::End;
    }
    if (part_ == Part::End || part_ == Part::Malformed || call.failed()) return false;
    const bool has_input = !input_.empty() || read_input(call);
    const std::size_t before = bytes_.size();
    if (part_ == Part::Plain) {
      bytes_ << std::exchange(input_, {});
    } else if (const int status = codec_.run(input_, bytes_, Z_NO_FLUSH, before + piece_size); status == Z_STREAM_END) {
      part_ = Part::AfterMember;
    } else if (status != Z_OK && status != Z_BUF_ERROR) {
      part_ = Part::Malformed;
    }
    return !call.failed() && (has_input || bytes_.size() > before);
  }

  String held_;
  std::string_view input_;  // what is left of held_
  std::int64_t start_ = 0;  // the offset of the first of bytes_
  std::size_t given_ = 0;   // of bytes_
  Part part_ = Part::Start;
};

class GzipWriter final : public GzipStream {
 public:
  using GzipStream::GzipStream;

  // Without this, it writes its bytes as they are.
  bool start(const Compression& compression) { return codec_.start_deflating(compression); }

 private:
  String pull(Call& /*call*/, std::size_t /*wanted*/) override { return {}; }

  std::optional<std::size_t> push(Call& call, std::string_view bytes) override {
    bytes = bytes.substr(0, 16 * piece_size);
    return encode(call, bytes, Z_NO_FLUSH) ? std::optional(bytes.size()) : std::nullopt;
  }

  bool reach(Call& call, std::int64_t offset) override {
    static constexpr std::array<char, 4096> zeros{};
    while (position_ < offset) {
      const std::int64_t count = std::min<std::int64_t>(offset - position_, zeros.size());
      if (!encode(call, {zeros.data(), static_cast<std::size_t>(count)}, Z_NO_FLUSH) || !vm_.tick(100)) return false;
      position_ += count;
    }
    return position_ == offset;
  }

  bool flush_transport(Call& call) override {
    const AtWork at_work(*this);
    return at_work && encode(call, {}, Z_SYNC_FLUSH) && file_->flush(call);
  }

  void finish(Call& call) override {
    encode(call, {}, Z_FINISH);
    GzipStream::finish(call);
  }

  // Each call of zlib has a cost of its own, so short writes are gathered first.
  bool encode(Call& call, std::string_view bytes, int flush) {
    constexpr std::size_t most_gathered = 8192;
    if (!codec_.is_started()) return bytes.empty() || file_->write(call, bytes) == bytes.size();
    if (flush == Z_NO_FLUSH && gathered_.size() + bytes.size() <= most_gathered) {
      gathered_ += bytes;
      return true;
    }
    std::string_view earlier = gathered_;
    bytes_.truncate(0);
    codec_.run(earlier, bytes_, Z_NO_FLUSH);
    codec_.run(bytes, bytes_, flush);
    gathered_.clear();
    return !call.failed() && (bytes_.size() == 0 || file_->write(call, bytes_.view()) == bytes_.size());
  }

  std::string gathered_;
};

// After PHP's letters, a mode may have those of zlib's gzopen().
Compression compression_for(Vm& vm, std::string_view mode, const Ref<Resource>& context) {
  Compression compression{.window_bits = encoding::gzip, .memory = 8};
  for (const char letter : mode) {
    if (letter >= '0' && letter <= '9') compression.level = letter - '0';
    const std::size_t strategy = std::string_view("fhRF").find(letter);
    if (strategy != std::string_view::npos) compression.strategy = Z_FILTERED + static_cast<int>(strategy);
  }
  if (const Value level = context_option(context, "zlib", "level"); !level.is_undefined()) {
    compression.level = static_cast<int>(std::clamp<std::int64_t>(to_int(vm, level), -1, 9));
  }
  return compression;
}

Ref<Stream> open_gzip(Call& call, std::string_view path, std::string_view mode, const OpenOptions& options) {
  if (mode.find('+') != std::string_view::npos) {
    if (!options.is_quiet) call.warning("Cannot open a zlib stream for reading and writing at the same time!");
    return nullptr;
  }
  constexpr std::string_view scheme = "compress.zlib://";
  if (equals_ignoring_case(path.substr(0, scheme.size()), scheme)) path.remove_prefix(scheme.size());
  if (call.vm().stack_guard.overflows()) return nullptr;
  Ref<Stream> file = open_stream(call, path, mode, options);
  if (!file) return nullptr;
  if (mode.starts_with('r')) return make_resource<GzipReader>(call.vm(), std::move(file), mode);
  if (mode.find_first_of("wa") == std::string_view::npos) {
    if (!options.is_quiet) call.warning("gzopen failed");
    return nullptr;
  }
  const Compression compression = compression_for(call.vm(), mode, options.context);
  Ref<GzipWriter> writer = make_resource<GzipWriter>(call.vm(), std::move(file), mode);
  return mode.find('T') != std::string_view::npos || writer->start(compression) ? writer : nullptr;
}

Ref<Stream> open_argument(Call& call, std::string_view path, std::string_view mode, bool use_include_path) {
  return path_argument(call, 1, path) ? open_gzip(call, path, mode, {.uses_include_path = use_include_path}) : nullptr;
}

Value php_gzopen(Call& call, std::string_view path, std::string_view mode, bool use_include_path) {
  return or_false(open_argument(call, path, mode, use_include_path));
}

Value gzfile(Call& call, std::string_view path, bool use_include_path) {
  const Ref<Stream> stream = open_argument(call, path, "rb", use_include_path);
  if (!stream) return false;
  Array lines(call.heap());
  while (String line = call.vm().tick() ? stream->read_line(call) : String()) lines->append(std::move(line));
  return lines;
}

Value readgzfile(Call& call, std::string_view path, bool use_include_path) {
  const Ref<Stream> stream = open_argument(call, path, "rb", use_include_path);
  return stream ? or_false(stream->copy_to(call, nullptr)) : Value(false);
}

constexpr auto functions =
    builtin_table(builtin<gzfile>("gzfile(string $filename, bool $use_include_path = false): array|false"),
                  builtin<php_gzopen>("gzopen(string $filename, string $mode, bool $use_include_path = false)"),
                  builtin<readgzfile>("readgzfile(string $filename, bool $use_include_path = false): int|false"));

}  // namespace

Ref<Stream> GzipWrapper::open(Call& call, Opening& opening) const {
  OpenOptions options = opening.options;
  options.is_quiet = true;
  return open_gzip(call, opening.url, opening.mode, options);
}

extern constexpr Builtins file_builtins{.functions = functions};

}  // namespace minphp::zlib
