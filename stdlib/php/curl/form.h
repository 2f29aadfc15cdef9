// A multipart form, which an array in CURLOPT_POSTFIELDS stands for. A file is read as it is sent, through any wrapper.
#pragma once

#include <deque>
#include <vector>

#include "stdlib/io/stream.h"
#include "stdlib/php/curl/library.h"

namespace minphp::curl {

class Easy;

struct FormField {
  String name;
  String content;    // or the path of a CURLFile
  String file_name;  // null for a plain field
  String type;
  bool is_path = false;
  curl_off_t size = -1;  // of a CURLFile, if it is known
};

// It may run PHP code. Nothing on failure, or if a file is not granted.
std::optional<std::vector<FormField>> read_fields(Call& call, const Array& given);

class Form {
 public:
  Form(Easy& easy, std::vector<FormField> given);
  Form(const Form&) = delete;
  Form& operator=(const Form&) = delete;
  ~Form();

  void trace(Tracer& tracer) const;

  const std::vector<FormField> fields;
  curl_mime* mime;

 private:
  struct Upload {
    Easy& easy;
    const String& path;
    Ref<Stream> stream = {};
    bool is_sent = false;
  };

  static std::size_t read(char* space, std::size_t size, std::size_t count, void* upload);
  static int seek(void* upload, curl_off_t offset, int origin);

  Vm& vm_;
  std::deque<Upload> uploads_;
};

}  // namespace minphp::curl
