#include "lang/values/heap.h"

#include <gtest/gtest.h>
#include <sys/mman.h>

#include <cstring>
#include <set>
#include <span>

#include "lang/values/string.h"

namespace minphp {
namespace {

constexpr bool uses_its_own_pages = Heap::largest_small > 0;

bool is_resident(void* block) {
  unsigned char state = 0;
  mincore(reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(block) & ~std::uintptr_t{4095}), 1, &state);
  return (state & 1) != 0;
}

TEST(Heap, GivesEmptyPagesBackToTheSystem) {
  if (!uses_its_own_pages) GTEST_SKIP() << "Every block comes from malloc";
  Heap heap;
  std::vector<void*> blocks(5000);
  for (void*& block : blocks) block = std::memset(heap.allocate(48), 1, 48);
  for (void* block : std::span(blocks).subspan(1)) heap.free(block, 48);
  heap.reclaim();
  EXPECT_LE(heap.reserved(), 8192U);
  EXPECT_FALSE(is_resident(blocks[2500]));
  EXPECT_EQ(*static_cast<char*>(blocks[0]), 1);
}

TEST(Heap, ReusesALargeBlockOfNearlyTheSameSize) {
  if (!uses_its_own_pages) GTEST_SKIP() << "Every block comes from malloc";
  Heap heap;
  char* first = static_cast<char*>(std::memset(heap.allocate(500'000), 7, 500'000));
  heap.free(first, 500'000);
  EXPECT_EQ(heap.used(), 0U);
  const char* second = static_cast<char*>(heap.allocate(490'000));
  EXPECT_EQ(second, first);
  EXPECT_EQ(second[400'000], 7);
}

TEST(Heap, ABlockThatGrowsAndIsCutToSizeLeavesItsRoomForTheNext) {
  if (!uses_its_own_pages) GTEST_SKIP() << "Every block comes from malloc";
  Heap heap;
  void* roomy = std::memset(heap.allocate(200'000), 7, 200'000);
  auto* cut = static_cast<char*>(heap.reallocate(roomy, 200'000, 120'000));
  EXPECT_EQ(cut[119'999], 7);
  void* next = std::memset(heap.allocate(2'000), 9, 2'000);
  auto* grown = static_cast<char*>(heap.reallocate(next, 2'000, 200'000));
  EXPECT_EQ(grown, roomy);
  EXPECT_EQ(grown[1'999], 9);
  heap.free(grown, 200'000);
  heap.free(cut, 120'000);
  EXPECT_EQ(heap.used(), 0U);
}

TEST(Heap, CopiesThatSlowlyGrowShareAFewBlocks) {
  if (!uses_its_own_pages) GTEST_SKIP() << "Every block comes from malloc";
  Heap heap;
  heap.set_limit(std::size_t{64} << 20);
  ASSERT_TRUE(heap.admit(4 << 20));
  std::set<std::size_t> sizes;
  for (std::size_t bytes = 500'000; bytes < 510'000; bytes += 10) {
    void* block = heap.allocate(bytes);
    sizes.insert(heap.used());
    heap.free(block, bytes);
  }
  EXPECT_LE(sizes.size(), 2U);
}

TEST(Heap, ALargeStringThatIsAppendedToHasLittleSpareRoom) {
  Heap heap;
  String text(heap, "start");
  for (const std::string piece(1000, 'x'); text.size() < 20'000'000;) {
    ASSERT_TRUE(text.append(heap, piece));
    ASSERT_LT(text->capacity() - text.size(), (text.size() / 16) + (300U << 10));
  }
}

TEST(SlotTable, GivesNumbersInTheSameOrderAcrossACollection) {
  Heap heap;
  SlotTable<Counted> table(heap);
  std::vector<Counted> items(4, Counted(Counted::Kind::Object));
  for (Counted& item : items) table.add(&item);
  table.remove(2, items[1]);
  table.remove(4, items[3]);
  EXPECT_EQ(table.take_young(), (std::vector<std::uint32_t>{1, 3}));
  items[0].standing = Counted::Watched;
  table.remove(1, items[0]);
  for (const std::uint32_t expected : {1, 4, 2, 5}) EXPECT_EQ(table.add(&items[1]), expected);
  EXPECT_EQ(table.take_young(), (std::vector<std::uint32_t>{1, 4, 2, 5}));
}

}  // namespace
}  // namespace minphp
