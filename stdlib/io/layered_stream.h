// A stream whose transport is code
//
// Such a transport reads another stream, calls a library that waits for the network, or runs a script's methods. Other
// coroutines and PHP code may therefore run inside it, so it hands over whole strings and never sees the buffer. While
// it is at work the script cannot close the stream, and an attempt to use it gets an Error.
#pragma once

#include "stdlib/io/stream.h"

namespace minphp {

class LayeredStream : public Stream {
 public:
  // `kind` is the "stream_type" of its metadata, and must last.
  LayeredStream(Vm& vm, std::string_view kind, std::string_view open_mode);

 protected:
  // The next bytes: any number, of which `wanted` would be best. Null if the read fails. At the end it sets at_end_,
  // and it may be called again after that. Empty without at_end_ means none for now, as after a time-out.
  virtual String pull(Call& call, std::size_t wanted) = 0;
  // How many bytes it has taken, or nothing if the write fails.
  virtual std::optional<std::size_t> push(Call& /*call*/, std::string_view /*bytes*/) { return std::nullopt; }
  // As lseek(2) with SEEK_SET or SEEK_END, if is_seekable. It sets position_.
  virtual bool move_to(Call& /*call*/, std::int64_t /*offset*/, int /*whence*/) { return false; }
  // When the stream is closed or dropped, or the script ends. The destructor must do without it, as when the engine is
  // destroyed.
  virtual void finish(Call& /*call*/) {}

  // Around any other use of the transport. False, with an Error, if it is at work already; and if it is closed.
  class AtWork {
   public:
    explicit AtWork(LayeredStream& stream);
    AtWork(const AtWork&) = delete;
    AtWork& operator=(const AtWork&) = delete;
    ~AtWork() { --stream_.workers_; }
    explicit operator bool() const { return !stream_.vm_.failed() && !stream_.is_closed(); }

   private:
    LayeredStream& stream_;
    KeptOpen kept_;
  };

  bool is_reentrant_ = false;  // the transport can be used from inside itself

 private:
  Fetch fetch_piece(StreamWait& wait, std::size_t size, String& piece) final;
  ssize_t receive(std::span<char> /*space*/) final { return 0; }
  ssize_t transmit(std::string_view bytes) final;
  void report_write_error(Call& /*call*/, std::size_t /*size*/, int /*error*/) final {}
  bool reposition(std::int64_t offset, int whence) final;
  int closed() final;

  int workers_ = 0;
};

}  // namespace minphp
