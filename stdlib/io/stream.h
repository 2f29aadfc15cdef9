// Streams
//
// A stream is what fopen() gives a script: a position and a read buffer over a transport. The transport is a subclass,
// for a descriptor, a socket or a block of memory, and supplies little more than receive() and transmit(). Lines,
// records, seeking within the buffer, time-outs and PHP's notices are written here, once.
//
// A transport never blocks: it fails with EAGAIN. The methods that take a Call then wait for it through the event loop
// (see stream_wait.h), and raise notices in that built-in's name. Other coroutines run during a wait, and may close the
// stream or end the script, so check failed() afterwards.
//
// A transport that must itself wait or run PHP code derives from LayeredStream. filter.h explains filters.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "stdlib/io/read_buffer.h"
#include "stdlib/support/arguments.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/resources.h"

struct stat;

namespace minphp {

class Filter;
class Strand;
class StreamWait;
class UnfinishedStreams;
struct FilterChains;
enum class Direction : std::uint8_t;
enum class Flush : std::uint8_t;

// The STREAM_OPTION_ constants.
enum class StreamOption : std::uint8_t { Blocking = 1, ReadBuffer, WriteBuffer, ReadTimeout };

// For code that is reached only from a built-in, but is not given its Call.
inline Call running_call(Vm& vm) { return {vm, *vm.frame}; }

enum class Waiting : std::uint8_t {
  Here,  // keeps the native stack
  // Keeps none: the method reports a failure, and the built-in is later called again from its start. So the built-in's
  // first argument must be the stream, it must have had no effect before, and it must return through unless_parked().
  Parked,
  Never,
};

class Stream : public FinalizedResource {
 public:
  static constexpr std::size_t default_chunk_size = 8192;

  explicit Stream(Vm& vm);
  ~Stream() override;

  [[nodiscard]] bool is_closed() const override { return closed_; }
  // -1 for a stream in memory, and for a closed one.
  [[nodiscard]] int descriptor() const { return descriptor_; }
  // The descriptor, for another program or for stream_select: php://temp first moves to a file.
  virtual int share_descriptor();
  // If so, a read succeeds although the descriptor may not be readable.
  [[nodiscard]] bool has_buffered_data() const { return !buffer_.empty() || transport_holds_data(); }

  // As fread: up to `most` bytes, and none at the end. Null if the read failed.
  String read(Call& call, std::size_t most, Waiting waiting = Waiting::Here);
  // As fgets, with the line break. Null at the end.
  String read_line(Call& call, std::size_t most = SIZE_MAX, Waiting waiting = Waiting::Here);
  // As stream_get_line, without the ending. Null at the end, and while the record is incomplete.
  String read_record(Call& call, std::size_t most, std::string_view ending, Waiting waiting);
  // As stream_get_contents. Never null.
  String read_all(Call& call, std::size_t most = SIZE_MAX);
  // As fwrite: how many bytes went out, or nothing if the write failed.
  std::optional<std::size_t> write(Call& call, std::string_view bytes, Waiting waiting = Waiting::Here);
  // As stream_copy_to_stream. Without a target it copies to the script's output.
  std::optional<std::size_t> copy_to(Call& call, Stream* target, std::size_t most = SIZE_MAX);
  // A built-in that has parked must return no value.
  Value unless_parked(Value result) { return std::exchange(is_parking_, false) ? Value() : std::move(result); }
  // As feof.
  bool is_at_end();
  // As is_at_end(), but it does not ask the transport.
  [[nodiscard]] bool has_reached_end() const { return at_end_ && buffer_.empty(); }
  bool seek(Call& call, std::int64_t offset, int whence);
  // Negative if it is unknown.
  [[nodiscard]] std::int64_t position() const { return position_; }
  // As stream_get_meta_data.
  [[nodiscard]] Array metadata() const;
  // As fflush.
  bool flush(Call& call);
  // Gives what pclose() returns. With filters or a layered transport, a built-in must be running. It does nothing
  // while the stream is KeptOpen.
  int close();

  // While one lives, code that the stream has called is running, and the script must not close it.
  class KeptOpen {
   public:
    explicit KeptOpen(Stream& stream) : stream_(stream) { ++stream.keepers_; }
    KeptOpen(const KeptOpen&) = delete;
    KeptOpen& operator=(const KeptOpen&) = delete;
    ~KeptOpen() { --stream_.keepers_; }

   private:
    Stream& stream_;
  };
  [[nodiscard]] bool is_kept_open() const { return keepers_ > 0 || belongs_to_object; }

  // False if the filter fails on what is in the buffer.
  bool add_filter(Call& call, const Ref<Filter>& filter, Direction direction, bool goes_first = false);
  // False, and it stays, if it cannot be flushed.
  bool remove_filter(Call& call, const Ref<Filter>& filter);
  [[nodiscard]] bool is_filtered() const { return filters_reads_ || filters_writes_; }

  // Nothing if this kind of stream has no size to change.
  virtual std::optional<bool> truncate(std::int64_t /*size*/) { return std::nullopt; }
  virtual bool status(struct stat& result) const;
  // As flock, with its operation.
  virtual bool lock(Call& call, int operation);
  virtual bool supports_lock(Call& /*call*/) { return transport == Transport::Descriptor && descriptor_ >= 0; }
  // Whether the transport accepts what the script sets, or nothing if it leaves that to the fields below.
  virtual std::optional<bool> set_option(Call& /*call*/, StreamOption /*option*/, std::int64_t /*first*/,
                                         std::optional<std::int64_t> /*second*/) {
    return std::nullopt;
  }
  // The stream whose descriptor stands for this one, in stream_select or else for another program. May be null.
  virtual Ref<Stream> underlying(Call& /*call*/, bool /*is_for_select*/) { return Ref<Stream>(this); }

  // The hooks that decide whether a wait on it gives way (see hooks.h). With none, it always does.
  [[nodiscard]] virtual std::int64_t hooks() const { return 0; }

  void trace(Tracer& tracer) const override;
  void finalize() final;

  // What the stream is, which whoever opens it fills in.
  enum class Transport : std::uint8_t { Descriptor, Socket, Memory, Folder, Layered };
  Transport transport = Transport::Descriptor;
  bool is_seekable = false;
  bool fills_reads = false;  // fread goes on until it has all that was asked for
  bool is_read_only = false;
  bool is_remote = false;
  bool belongs_to_object = false;  // so fclose() refuses
  std::string_view wrapper_name;
  std::string_view transport_name;
  String mode;
  String uri;
  Value wrapper_data;  // for metadata(), unless undefined

  // What a script can set.
  bool is_blocking = true;
  bool buffers_reads = true;
  bool detects_line_ending = false;  // the first line decides whether "\r" alone ends one
  std::size_t chunk_size = default_chunk_size;
  double timeout = -1;  // in seconds; negative for none
  bool timed_out = false;
  Ref<Resource> context;
  std::unique_ptr<FilterChains> filters;  // null until there is one

 protected:
  enum class Fetch : std::uint8_t { Data, Nothing, Failed, Abandoned };

  [[nodiscard]] std::string_view open_type_name() const override { return "stream"; }

  // As read(2) and write(2). EAGAIN asks for a wait. Only transmit() may let other coroutines run.
  virtual ssize_t receive(std::span<char> space) = 0;
  virtual ssize_t transmit(std::string_view bytes) = 0;
  // Follows an EAGAIN. False if the event loop is to watch the descriptor; true if this has done the waiting.
  virtual bool prefetch() { return false; }
  virtual void report_read_error(Call& call, std::size_t size, int error);
  virtual void report_write_error(Call& call, std::size_t size, int error);
  // As lseek(2), which sets position_.
  virtual bool reposition(std::int64_t /*offset*/, int /*whence*/) { return false; }
  // How many bytes the transport seems to have left, or 0.
  [[nodiscard]] virtual std::size_t expected_rest() const { return 0; }
  // Whether receive() has something to say that the descriptor does not show.
  [[nodiscard]] virtual bool transport_holds_data() const { return false; }
  virtual bool peer_has_left() { return false; }
  // The entries that begin metadata().
  virtual void describe(ArrayData& entries) const;
  virtual bool flush_transport(Call& /*call*/) { return true; }
  virtual void will_read_all(Call& /*call*/) {}
  // One read of the transport, as a string of its own.
  virtual Fetch fetch_piece(StreamWait& wait, std::size_t size, String& piece);
  // From now on, dropping the stream closes it, which may run PHP code.
  void require_finalizing();
  // Follows close(), and may wait.
  virtual int closed() { return 0; }
  // A subclass that owns its descriptor calls this from closed() and from its destructor.
  void close_descriptor();
  void discard_buffer();
  // The next read is to try the transport before it waits.
  void expect_data() { expects_wait_ = false; }

  Vm& vm_;
  ReadBuffer buffer_;
  std::int64_t position_ = 0;
  int descriptor_ = -1;
  bool at_end_ = false;

 private:
  friend class StreamWait;
  friend class UnfinishedStreams;

  // The strand that is in the middle of reading or of writing.
  struct Claim {
    Strand* strand = nullptr;
    std::int64_t strand_id = 0;
    const Frame* parked_frame = nullptr;
    const Function* parked_function = nullptr;
    std::size_t progress = 0;
  };

  Fetch fetch(StreamWait& wait, std::size_t size);
  Fetch fetch_into(StreamWait& wait, std::span<char> target, std::size_t& size);
  Fetch fetch_filtered(StreamWait& wait, std::size_t size);
  bool append_to_buffer(std::string_view bytes);
  std::optional<std::size_t> write_unfiltered(Call& call, std::string_view bytes, Waiting waiting);
  std::optional<std::size_t> write_filtered(Call& call, std::string_view bytes, Flush flush);
  void detach_filter(Call& call, const Ref<Filter>& filter);
  void remove_all_filters(Call& call);
  void forgo_finalizing();
  void end_unclosed();
  std::optional<std::size_t> buffer_until(StreamWait& wait, std::string_view ending, std::size_t most);
  bool read_fully(StreamWait& wait, StringBuilder& out, std::size_t most);
  bool wait_for_room(StreamWait& wait, std::string_view bytes);
  void detect_line_ending(StreamWait& wait, std::size_t most);
  std::size_t read_ahead();
  String take(std::size_t size, std::size_t skipped = 0);
  void consume(std::size_t size);

  Claim reader_;
  Claim writer_;
  UnfinishedStreams* unfinished_ = nullptr;  // null unless it needs finalizing
  std::uint64_t unfinished_number_ = 0;
  int keepers_ = 0;
  char line_ending_ = '\n';
  bool filters_reads_ = false;
  bool filters_writes_ = false;
  bool has_unflushed_writes_ = false;
  std::uint8_t sequential_reads_ = 0;
  bool is_parking_ = false;
  bool is_resuming_ = false;
  bool expects_wait_ = false;
  bool closed_ = false;
};

// Null unless the value is an open stream.
Stream* as_stream(Resource& resource);
inline Stream* as_stream(const Value& value) { return value.is_resource() ? as_stream(value.as_resource()) : nullptr; }
// PHP's older wording, which some built-ins keep: "supplied resource is not a valid `kind` resource".
Failed invalid_resource(const Call& call, std::string_view kind);
// As as_stream, with PHP's TypeError.
Stream* stream_argument(const Call& call, std::size_t number, Resource& resource);

// The numbers up to 3 are kept for STDIN, STDOUT and STDERR, which are made on first use.
template <typename T, typename... Arguments>
Ref<T> make_resource(Vm& vm, Arguments&&... arguments) {
  if (vm.heap.last_resource_id < 3) vm.heap.last_resource_id = 3;
  return Managed::make<T>(vm.heap, vm, std::forward<Arguments>(arguments)...);
}

inline Value or_false(Ref<Stream> stream) { return stream ? Value(std::move(stream)) : Value(false); }

}  // namespace minphp
