// The state of an XMLWriter
//
// The library always writes to a text of ours. If the writer has a stream, that text goes on to it once the library has
// returned, so no PHP code ever runs inside the library.
#pragma once

#include <libxml/xmlwriter.h>

#include "stdlib/io/stream.h"
#include "stdlib/php/libxml/scope.h"

namespace minphp::xmlwriter {

class Writer final : public BuiltinState {
 public:
  explicit Writer(Vm& vm) : vm_(vm), text_(vm.heap) {}
  ~Writer() override { close(); }
  void trace(Tracer& tracer) const override { tracer(stream_); }
  void finalize(Vm& vm, Object& self);

  // In memory, if there is no stream.
  bool open(Ref<Stream> stream);
  // False, with an Error, if it has not been opened.
  bool check_open();

  // `step` is given the library's writer, and gives what the library does.
  template <typename Step>
  int run(Call& call, Step step) {
    int result = -1;
    if (check_open()) {
      const libxml::XmlScope scope(vm_);
      result = step(writer_);
    }
    return !stream_ || text_.size() == 0 || pass_on(call) ? result : -1;
  }

  // The text so far, or for a stream the count of bytes that have now gone to it.
  Value flush(Call& call, bool empties);
  [[nodiscard]] bool has_stream() const { return static_cast<bool>(stream_); }

 private:
  void close();
  bool pass_on(Call& call);

  Vm& vm_;
  xmlTextWriter* writer_ = nullptr;
  StringBuilder text_;
  Ref<Stream> stream_;
};

// Null if it cannot be opened. Then `is_resolved` says whether a local file's folder, at least, exists.
Ref<Stream> open_target(Call& call, const String& uri, bool& is_resolved);

}  // namespace minphp::xmlwriter
