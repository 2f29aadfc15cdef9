#include "stdlib/support/multipart.h"

#include <gtest/gtest.h>

namespace minphp::http {
namespace {

std::string parts_of(std::string_view body) {
  MultipartReader reader(body, "b");
  std::string parts;
  while (const std::optional<Part> part = reader.next()) {
    parts += "<" + part->name + "|" + part->file_name.value_or("-") + "|" + std::string(part->content_type) + "|" +
             std::string(part->content) + ">";
  }
  return parts + (reader.is_malformed() ? "!" : "");
}

const std::string field = "--b\r\nContent-Disposition: form-data; name=a\r\n\r\n";

TEST(Multipart, ReadsFieldsAndFiles) {
  EXPECT_EQ(parts_of("preamble\r\n" + field + "1\r\n--bb\r\n\r\n--b \r\ncontent-type: x/y\r\n" +
                     R"(CONTENT-DISPOSITION: form-data; filename="c:\d; name=\"e\""; name="f")" + "\r\n\r\n\r\n--b--"),
            "<a|-||1\r\n--bb\r\n><f|c:\\d; name=\"e\"|x/y|>");
  EXPECT_EQ(parts_of("--b--\r\n"), "");
}

TEST(Multipart, NoticesEveryCut) {
  const std::string body = field + "1\r\n--b--";
  for (std::size_t size = 0; size < body.size(); ++size) EXPECT_EQ(parts_of(body.substr(0, size)), "!") << size;
  EXPECT_EQ(parts_of("--b\r\nno field\r\n\r\n1\r\n--b--"), "!");
}

}  // namespace
}  // namespace minphp::http
