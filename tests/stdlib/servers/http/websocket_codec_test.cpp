#include "stdlib/servers/http/websocket_codec.h"

#include <gtest/gtest.h>

namespace minphp::http {
namespace {

using namespace std::string_literals;

class WebSocketCodec : public testing::Test {
 protected:
  std::string read(std::string_view bytes, FrameReader::Sender sender = FrameReader::Sender::Server) {
    FrameReader reader(heap, sender, 70'000);
    std::string story;
    for (;;) {
      const FrameReader::Step step = reader.read(bytes);
      if (step.violation) return story + std::to_string(static_cast<int>(*step.violation));
      if (step.consumed == 0) return story;
      if (step.frame) story += std::to_string(static_cast<int>(step.frame->opcode)) + std::string(step.frame->payload);
      bytes.remove_prefix(step.consumed);
    }
  }

  Heap heap;
};

TEST_F(WebSocketCodec, AgreesWithTheExamplesOfTheStandard) {
  EXPECT_EQ(accept_key(heap, "dGhlIHNhbXBsZSBub25jZQ==").view(), "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=");
  EXPECT_EQ(encode_frame(heap, {Opcode::Text, String(heap, "Hello")}, Mask{'\x37', '\xfa', '\x21', '\x3d'}).view(),
            "\x81\x85\x37\xfa\x21\x3d\x7f\x9f\x4d\x51\x58");
  EXPECT_EQ(read("\x01\x03Hel\x89\x01p\x80\x02lo"), "9p1Hello");
}

TEST_F(WebSocketCodec, ReadsBackEachSizeOfLength) {
  for (const std::size_t size : {0, 1, 125, 126, 65'535, 65'536}) {
    const std::string payload(size, '\xfe');
    const String bytes = encode_frame(heap, {Opcode::Binary, String(heap, payload)}, Mask{1, 2, 3, 4});
    EXPECT_EQ(read(bytes, FrameReader::Sender::Client), "2" + payload);
    EXPECT_EQ(read(bytes.view().substr(0, bytes.size() - 1), FrameReader::Sender::Client), "");
  }
}

TEST_F(WebSocketCodec, RefusesViolations) {
  for (const std::string& bytes : {"\x80\x00"s, "\x01\x00\x81\x00"s, "\x83\x00"s, "\xc1\x00"s, "\x09\x00"s,
                                   "\x89\x7e\x00\x7e"s, "\x81\x80mask"s, "\x88\x01x"s, "\x88\x02\x03\xed"s}) {
    EXPECT_EQ(read(bytes), "1002");
  }
  EXPECT_EQ(read("\x81\x00"s, FrameReader::Sender::Client), "1002");
  EXPECT_EQ(read("\x81\x01\xff"), "1007");
  EXPECT_EQ(read("\x01\x01\xc3\x80\x01\xa9"), "1é");
  EXPECT_EQ(read("\x82\x7f" + std::string(8, '\xff')), "1009");
  EXPECT_EQ(read("\x02\x7e\xff\xff" + std::string(65'535, 'a') + "\x80\x7e\xff\xff"), "1009");
}

}  // namespace
}  // namespace minphp::http
