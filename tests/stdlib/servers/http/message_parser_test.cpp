#include "stdlib/servers/http/message_parser.h"

#include <gtest/gtest.h>

#include <string>

namespace minphp::http {
namespace {

using Kind = MessageParser::Kind;

// Tells what the parser finds in `bytes`, if they come in pieces of that size.
std::string story_in_pieces(Kind kind, std::string_view bytes, std::size_t piece) {
  MessageParser parser(kind, {.head_size = 128, .field_count = 4, .body_size = 16});
  std::string story;
  std::string pending;
  for (std::size_t at = 0; at < bytes.size(); at += piece) {
    pending += bytes.substr(at, piece);
    for (std::size_t consumed = 1; consumed > 0 && !pending.empty(); pending.erase(0, consumed)) {
      const MessageParser::Step step = parser.parse(pending);
      const std::array failures{"malformed", "head too large", "body too large", "unknown coding"};
      if (step.has_failed()) return failures[static_cast<int>(step.outcome) - 3];
      if (step.outcome == MessageParser::Outcome::Head) {
        const Head& head = parser.head();
        story +=
            kind == Kind::Request ? std::string(head.method) + std::string(head.target) : std::to_string(head.status);
        story += std::string(head.find("x").value_or("")) + (head.keeps_alive ? "[" : "(");
      }
      story += std::string(step.body) + (parser.is_done() ? "." : "");
      consumed = step.consumed;
    }
  }
  return story + (parser.may_end_here() ? "" : "?");
}

std::string story(std::string_view bytes, Kind kind = Kind::Request) {
  const std::string whole = story_in_pieces(kind, bytes, bytes.size());
  for (std::size_t piece = 1; piece < 9; ++piece) EXPECT_EQ(story_in_pieces(kind, bytes, piece), whole) << bytes;
  return whole;
}

const std::string post = "POST / HTTP/1.1\r\nHost: h\r\n";
const std::string chunked = post + "Transfer-Encoding: chunked\r\n\r\n";

TEST(MessageParser, ReadsPipelinedRequests) {
  EXPECT_EQ(story("GET /a HTTP/1.1\r\nHost: h\r\nX:  1 \r\n\r\n" + post + "Content-Length: 3\r\n\r\nabc\r\n" +
                  "GET /b HTTP/1.0\r\n\r\n"),
            "GET/a1[.POST/[abc.GET/b(.");
}

TEST(MessageParser, JoinsChunksAndDropsTrailers) {
  EXPECT_EQ(story(chunked + "2;a=\"b\"\r\nab\r\nA\r\n0123456789\r\n0\r\nX: 1\r\n\r\n"), "POST/[ab0123456789.");
  EXPECT_EQ(story(chunked + "0\r\n\r\n" + chunked + "1\r\na"), "POST/[.POST/[a?");
}

TEST(MessageParser, RefusesAmbiguousFraming) {
  for (const char* fields : {"Content-Length: 1\r\nContent-Length: 2", "Content-Length: +1", "Content-Length : 1",
                             "Content-Length: 1\r\nTransfer-Encoding: chunked", "Transfer-Encoding: gzip", "Host: i",
                             "Transfer-Encoding: x\r\nContent-Length: 1", "Transfer-Encoding: chunked, gzip",
                             "X: a\r\n b", "X: a\nY: b", "X: a\rb"}) {
    EXPECT_EQ(story(post + fields + "\r\n\r\n"), "malformed") << fields;
  }
  EXPECT_EQ(story(post + "Transfer-Encoding: gzip, chunked\r\n\r\n"), "unknown coding");
  EXPECT_EQ(story("POST / HTTP/1.0\r\nTransfer-Encoding: chunked\r\n\r\n"), "malformed");
  EXPECT_EQ(story("GET / HTTP/1.1\r\n\r\n"), "malformed");
  EXPECT_EQ(story("\x16\x03\x01"), "malformed");
  for (const char* body : {"g\r\n", "1\r\nabc\r\n", "1;a=\"\n\"\r\na\r\n", "10000000000000001\r\n"}) {
    EXPECT_EQ(story(chunked + body), "malformed") << body;
  }
}

TEST(MessageParser, KeepsItsLimits) {
  EXPECT_EQ(story(post + "X: " + std::string(95, 'a') + "\r\n\r\n"), "POST/" + std::string(95, 'a') + "[.");
  EXPECT_EQ(story(post + "X: " + std::string(96, 'a') + "\r\n\r\n"), "head too large");
  EXPECT_EQ(story(post + "a:\r\nb:\r\nc:\r\nd:\r\n\r\n"), "head too large");
  EXPECT_EQ(story(post + "Content-Length: 17\r\n\r\n"), "body too large");
  EXPECT_EQ(story(chunked + "9\r\n123456789\r\n8\r\n"), "body too large");
  EXPECT_EQ(story(chunked + "1;" + std::string(200, 'a')), "head too large");
  EXPECT_EQ(story(chunked + "0\r\nX: " + std::string(200, 'a')), "head too large");
}

TEST(MessageParser, KnowsWhereResponsesEnd) {
  EXPECT_EQ(story("HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\n\r\nabc", Kind::Response), "100[.200(abc");
  EXPECT_EQ(story("HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nabc", Kind::Response), "200[abc?");
  EXPECT_EQ(story("HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\n", Kind::ResponseToHead), "200[.");
}

}  // namespace
}  // namespace minphp::http
