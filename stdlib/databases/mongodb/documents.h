// PHP values to and from BSON.
#pragma once

#include <bson/bson.h>

#include "vm/sdk/builtin.h"

namespace minphp::mongodb {

// A document that is being written, and counts against the memory limit. Adding a value can run PHP code and fail;
// whatever is added after a failure is dropped, so one look at the engine before sending it is enough.
class Document {
 public:
  static constexpr std::size_t largest = 16 << 20;

  explicit Document(Vm& vm) : vm_(vm), bson_(bson_new()) {}
  Document(Document&& other) noexcept
      : vm_(other.vm_), bson_(std::exchange(other.bson_, nullptr)), charged_(std::exchange(other.charged_, 0)) {}
  ~Document();

  // A list becomes a BSON array, and any other array or object a document.
  Document& add(std::string_view key, const Value& value);
  Document& add(std::string_view key, const Document& nested);
  // A document, even if the array is empty or a list.
  Document& add_document(std::string_view key, const Value& array_or_object);
  // `items` has the keys "0", "1" and so on.
  Document& add_list(std::string_view key, const Document& items);
  Document& add_all(const Value& array_or_object);

  [[nodiscard]] bson_t* get() const { return bson_; }
  [[nodiscard]] std::size_t size() const { return bson_->len; }

 private:
  Document& settle_memory();

  Vm& vm_;
  bson_t* bson_;
  std::size_t charged_ = 0;
};

// The elements of an array, or the public properties of an object.
Array fields_of(Vm& vm, const Value& array_or_object);

// The value that `position` is at. Undefined on failure.
Value decode(Vm& vm, const bson_iter_t& position);
// The bytes of a whole document.
Array decode(Vm& vm, std::string_view document);
// Finds "a.b" in them.
bool find_field(std::string_view document, const char* path, bson_iter_t& found);
// 0 if it is missing.
std::int64_t int_field(std::string_view document, const char* path);

}  // namespace minphp::mongodb
