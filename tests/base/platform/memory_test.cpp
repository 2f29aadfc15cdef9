#include "base/platform/memory.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <unistd.h>

namespace minphp::platform {
namespace {

// The kernel gives an error where the program's own store would be a fault.
bool is_writable(char* byte) {
  const int zeros = open("/dev/zero", O_RDONLY);
  const bool has_written = read(zeros, byte, 1) == 1;
  close(zeros);
  return has_written;
}

TEST(PlatformMemory, AStackEndsInAGuardPage) {
  const std::size_t page = page_bytes();
  auto* stack = static_cast<char*>(map_stack(4 * page));
  ASSERT_NE(stack, nullptr);
  EXPECT_FALSE(is_writable(stack + page - 1));
  EXPECT_TRUE(is_writable(stack + page));
  unmap(stack, 4 * page);
}

TEST(PlatformMemory, OnlyTheDroppedPagesAreLost) {
  const std::size_t page = page_bytes();
  auto* stack = static_cast<char*>(map_stack(3 * page));
  stack[page] = stack[2 * page] = 'x';
  drop_pages(stack + page, page);
  EXPECT_EQ(stack[page], 0);
  EXPECT_EQ(stack[2 * page], 'x');
  unmap(stack, 3 * page);
}

TEST(PlatformMemory, APageThatIsPartlyInTheRangeIsNotDropped) {
  const std::size_t page = page_bytes();
  auto* stack = static_cast<char*>(map_stack(4 * page));
  stack[page] = stack[2 * page] = stack[3 * page] = 'x';
  drop_pages(stack + page, page - 1);
  drop_pages(stack + page + 1, 2 * page);
  EXPECT_EQ(stack[page], 'x');
  EXPECT_EQ(stack[2 * page], 0);
  EXPECT_EQ(stack[3 * page], 'x');
  unmap(stack, 4 * page);
}

TEST(PlatformMemory, AViewShowsThePagesButCannotWriteThem) {
  const std::size_t page = page_bytes();
  const int mappings = count_shared_mappings();
  auto* shared = static_cast<char*>(map_shared(page));
  auto* view = static_cast<char*>(map_executable_view(shared, page, nullptr));
  ASSERT_NE(view, nullptr);
  EXPECT_EQ(count_shared_mappings(), mappings + 2);
  shared[0] = 'a';
  EXPECT_EQ(*static_cast<volatile char*>(view), 'a');
  EXPECT_FALSE(is_writable(view));

  auto* other = static_cast<char*>(map_shared(page));
  ASSERT_TRUE(redirect_mapping(shared, other, page));
  shared[0] = 'b';
  EXPECT_EQ(*static_cast<volatile char*>(other), 'b');
  EXPECT_EQ(*static_cast<volatile char*>(view), 'a');
  for (char* mapping : {shared, view, other}) unmap(mapping, page);
  EXPECT_EQ(count_shared_mappings(), mappings);
}

TEST(PlatformMemory, MoreThanTheAddressSpaceIsRefused) {
  constexpr std::size_t too_much = std::size_t{1} << 62;
  EXPECT_TRUE(has_room_for(1 << 20));
  EXPECT_FALSE(has_room_for(too_much));
  EXPECT_EQ(map_stack(too_much), nullptr);
  EXPECT_EQ(map_shared(too_much), nullptr);
}

}  // namespace
}  // namespace minphp::platform
