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

TEST(PlatformMemory, APageOfCodeIsWritableOnlyWhileItIsNotExecutable) {
  const std::size_t page = page_bytes();
  auto* code = static_cast<char*>(map_for_code(2 * page, nullptr));
  ASSERT_NE(code, nullptr);
  code[0] = 'x';
  ASSERT_TRUE(set_executable(code, page, true));
  EXPECT_EQ(code[0], 'x');
  EXPECT_FALSE(is_writable(code + page - 1));
  EXPECT_TRUE(is_writable(code + page));
  ASSERT_TRUE(set_executable(code, page, false));
  EXPECT_TRUE(is_writable(code));
  EXPECT_FALSE(set_executable(code + 1, page, true));
  unmap(code, 2 * page);
}

TEST(PlatformMemory, CodeIsMappedAtTheWishOnlyIfThatIsFree) {
  const std::size_t page = page_bytes();
  auto* first = static_cast<char*>(map_for_code(3 * page, nullptr));
  first[0] = 'x';
  unmap(first + page, 2 * page);
  EXPECT_EQ(map_for_code(page, first + page), first + page);

  void* other = map_for_code(page, first);
  ASSERT_NE(other, nullptr);
  EXPECT_NE(other, first);
  EXPECT_EQ(first[0], 'x');
  unmap(other, page);
  unmap(first, 2 * page);
}

TEST(PlatformMemory, SharedAndExecutableMappingsAreCounted) {
  const std::size_t page = page_bytes();
  const int before = count_mappings();
  void* shared = map_shared(page);
  auto* code = static_cast<char*>(map_for_code(3 * page, nullptr));
  EXPECT_EQ(count_mappings(), before + 1);
  // The middle page, since the kernel would join one at the edge to other code beside it.
  ASSERT_TRUE(set_executable(code + page, page, true));
  EXPECT_EQ(count_mappings(), before + 2);
  unmap(shared, page);
  unmap(code, 3 * page);
  EXPECT_EQ(count_mappings(), before);
}

TEST(PlatformMemory, MoreThanTheAddressSpaceIsRefused) {
  constexpr std::size_t too_much = std::size_t{1} << 62;
  EXPECT_TRUE(has_room_for(1 << 20));
  EXPECT_FALSE(has_room_for(too_much));
  EXPECT_EQ(map_stack(too_much), nullptr);
  EXPECT_EQ(map_shared(too_much), nullptr);
  EXPECT_EQ(map_for_code(too_much, nullptr), nullptr);
}

}  // namespace
}  // namespace minphp::platform
