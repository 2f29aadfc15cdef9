#include "stdlib/php/xmlwriter/writer.h"

#include <sys/stat.h>

#include <climits>

#include "stdlib/php/libxml/io.h"
#include "stdlib/php/libxml/parsing.h"

namespace minphp::xmlwriter {

bool Writer::open(Ref<Stream> stream) {
  finalize(vm_, Object::holding(*this));
  close();
  text_.truncate(0);
  std::swap(stream_, stream);
  const libxml::QuietScope scope(vm_);
  xmlOutputBuffer* output = libxml::output_to(text_);
  writer_ = output != nullptr ? xmlNewTextWriter(output) : nullptr;
  if (writer_ == nullptr) xmlOutputBufferClose(output);
  return writer_ != nullptr;
}

void Writer::close() {
  if (writer_ == nullptr) return;
  const libxml::QuietScope scope(vm_);
  xmlFreeTextWriter(std::exchange(writer_, nullptr));
}

// No built-in need be running, so one is called for the writing.
void Writer::finalize(Vm& vm, Object& /*self*/) {
  if (!stream_) return;
  close();
  const Ref<Stream> stream = std::move(stream_);
  if (text_.size() > 0 && !stream->is_closed()) call_function(vm, "fwrite", {stream, text_.finish()});
}

bool Writer::check_open() {
  if (writer_ == nullptr) vm_.throw_error("Invalid or uninitialized XMLWriter object");
  return writer_ != nullptr;
}

bool Writer::pass_on(Call& call) {
  const Ref<Stream> stream = stream_;
  const String bytes = text_.finish();
  return !call.failed() && !stream->is_closed() && stream->write(call, bytes).has_value();
}

Value Writer::flush(Call& call, bool empties) {
  const int count = run(call, xmlTextWriterFlush);
  if (stream_) return count;
  return empties ? text_.finish() : call.string(text_.view());
}

Ref<Stream> open_target(Call& call, const String& uri, bool& is_resolved) {
  std::string_view path = uri;
  bool is_local = path.find("://") == std::string_view::npos;
  for (const std::string_view prefix : {"file:///", "file://localhost/"}) {
    if (!equals_ignoring_case(uri.view().substr(0, prefix.size()), prefix)) continue;
    path.remove_prefix(prefix.size() - 1);
    is_local = true;
  }
  is_resolved = path != "/" && path.size() < PATH_MAX && !uri.view().ends_with("://");
  if (const auto granted = is_local ? call.vm().system.resolve(path, FileAccess::Write) : std::nullopt) {
    struct stat folder = {};
    is_resolved = is_resolved && stat(granted->substr(0, granted->rfind('/') + 1).c_str(), &folder) == 0;
  }
  return is_resolved ? libxml::open_uri(call.vm(), path.data(), "wb") : nullptr;
}

}  // namespace minphp::xmlwriter
