// The state of an XMLReader
//
// The library reads its input, and loads entities and schemas, through callbacks that may run PHP code or wait. It is
// in no state to be used or freed meanwhile, so the reader is marked as busy.
#pragma once

#include <libxml/xmlreader.h>

#include "stdlib/php/libxml/scope.h"
#include "vm/sdk/objects.h"

namespace minphp::xmlreader {

class Reader : public StateWithMethods {
 public:
  explicit Reader(Vm& vm) : vm_(vm) {}
  ~Reader() override { close(); }
  Function* own_method(Vm& vm, std::string_view name) override;

  // False, with an Error, while the library is at work on it.
  bool check_idle() {
    if (is_busy_) vm_.throw_error("The XMLReader is in the middle of another operation");
    return !is_busy_;
  }
  [[nodiscard]] xmlTextReader* get() const { return reader_; }

  // Gives what `step` does with the library's reader, which may be null; or `otherwise`, with an Error.
  template <typename Returned, typename Step>
  Returned run(Returned otherwise, Step step) {
    if (!check_idle() || !libxml::has_stack_for(vm_)) return otherwise;
    const libxml::XmlScope scope(vm_);
    is_busy_ = true;
    Returned result = step(reader_);
    is_busy_ = false;
    return result;
  }

  // It takes over the reader, which may read `source` in place.
  void open(xmlTextReader* reader, String source);
  void close();
  // Inside run(). It takes over the schema, which may be null.
  bool use_schema(xmlRelaxNG* schema);

 private:
  Vm& vm_;
  xmlTextReader* reader_ = nullptr;
  xmlRelaxNG* schema_ = nullptr;
  String source_;
  bool is_busy_ = false;
};

// opening.cpp. The first two are both static methods and, for an object, its own.
using Encoding = const String*;
Value open_uri(Call& call, const String& uri, Encoding encoding, std::int64_t flags);
Value open_string(Call& call, const String& source, Encoding encoding, std::int64_t flags);
Value from_uri(Call& call, const String& uri, Encoding encoding, std::int64_t flags);
Value from_string(Call& call, const String& source, Encoding encoding, std::int64_t flags);
Value from_stream(Call& call, Resource& stream, Encoding encoding, std::int64_t flags, const String* uri);

// False, with a ValueError, for an empty one.
bool check_filled(Call& call, std::size_t number, const String& text);

}  // namespace minphp::xmlreader
