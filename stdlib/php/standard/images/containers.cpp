// The formats that are a series of segments, boxes or entries.
#include <algorithm>
#include <vector>

#include "stdlib/php/standard/images/image.h"

namespace minphp::images {
namespace {

// JPEG

constexpr std::uint32_t first_application = 0xe0;
constexpr std::uint32_t end_of_image = 0xd9;
constexpr std::uint32_t start_of_scan = 0xda;

bool starts_frame(std::uint32_t marker) {
  return marker / 16 == 0xc && marker != 0xc4 && marker != 0xc8 && marker != 0xcc;
}

// Moves past the marker.
std::uint32_t next_marker(ImageFile& file, std::uint64_t& at) {
  const std::uint64_t start = at;
  while (file.has(at, 1) && !file.holds(at, "\xff")) ++at;
  if (!file.has(at, 1)) return end_of_image;
  if (at > start) file.call().warning("Corrupt JPEG data: ", at - start, " extraneous bytes before marker");
  while (file.holds(at, "\xff")) ++at;
  return file.has(at, 1) ? file.high_first(at++, 1) : end_of_image;
}

// The boxes of ISO's media files

struct Box {
  std::string type;
  std::uint64_t start;  // of its content
  std::uint64_t end;
};

// Calls `visit` with each box in the range, until that gives false.
template <typename Visit>
void for_each_box(ImageFile& file, std::uint64_t at, std::uint64_t end, Visit visit) {
  while (at + 8 <= end && file.has(at, 8)) {
    Box box{std::string(file.bytes(at + 4, 4)), at + 8, at + file.high_first(at, 4)};
    if (box.end == at) box.end = end;
    if (box.end == at + 1) box = {box.type, at + 16, at + file.high_first(at + 12, 4)};
    if (box.end < box.start || box.end > end || !visit(box)) return;
    at = box.end;
  }
}

constexpr std::uint64_t end_of_file = INT64_MAX;

std::optional<Box> find_box(ImageFile& file, std::string_view type, std::uint64_t start, std::uint64_t end) {
  std::optional<Box> found;
  for_each_box(file, start, end, [&](const Box& box) {
    if (box.type == type) found = box;
    return !found;
  });
  return found;
}

// The numbers, from 1, of the properties that an item has. `links` is the box "ipma".
std::vector<std::uint32_t> properties_of(ImageFile& file, const Box& links, std::uint32_t item) {
  const std::size_t item_size = file.high_first(links.start, 1) == 0 ? 2 : 4;
  const std::size_t number_size = 1 + (file.high_first(links.start + 3, 1) & 1);
  std::vector<std::uint32_t> numbers;
  for (std::uint64_t at = links.start + 8;
       at + item_size < links.end && file.has(at, item_size + 1) && numbers.empty();) {
    const bool is_wanted = file.high_first(at, item_size) == item;
    std::uint32_t count = file.high_first(at + item_size, 1);
    for (at += item_size + 1; count > 0; --count, at += number_size) {
      if (is_wanted) numbers.push_back(file.high_first(at, number_size) & (number_size == 1 ? 0x7f : 0x7fff));
    }
  }
  return numbers;
}

void read_property(ImageFile& file, const Box& box, Measures& found) {
  if (box.type == "ispe") {
    found.width = file.high_first(box.start + 4, 4);
    found.height = file.high_first(box.start + 8, 4);
  } else if (box.type == "pixi" && found.bits == 0) {
    found.channels = file.high_first(box.start + 4, 1);
    found.bits = file.high_first(box.start + 5, 1);
  } else if (box.type == "av1C" && found.bits == 0) {
    const std::uint32_t flags = file.high_first(box.start + 2, 1);
    found.bits = (flags & 0x20) != 0 ? 12 : (flags & 0x40) != 0 ? 10 : 8;
    found.channels = (flags & 0x10) != 0 ? 1 : 3;
  }
}

}  // namespace

Found measure_jpeg(ImageFile& file) {
  Found found;
  for (std::uint64_t at = 2;;) {
    const std::uint32_t marker = next_marker(file, at);
    const std::uint32_t size = file.high_first(at, 2);
    if (marker == end_of_image || marker == start_of_scan) return found;
    if (starts_frame(marker) && !found) {
      found = {file.high_first(at + 5, 2), file.high_first(at + 3, 2), file.high_first(at + 2, 1),
               file.high_first(at + 7, 1)};
      if (file.segments == nullptr || size < 8) return found;
    } else if (size < 2) {
      return found;
    } else if (marker / 16 == first_application / 16 && file.segments != nullptr) {
      const String content = file.call().string(file.bytes(at + 2, size - 2));
      if (content.size() < size - 2) return found;
      const std::string name = concat("APP", marker - first_application);
      if ((*file.segments)->find_text(name) == nullptr) (*file.segments)->set_text(name, content);
    }
    at += size;
  }
}

Found measure_jp2(ImageFile& file) {
  const std::optional<Box> code = find_box(file, "jp2c", 0, end_of_file);
  Found found = code ? measure_jpc(file, code->start) : std::nullopt;
  if (!found) file.call().warning("JP2 file has no codestreams at root level");
  return found;
}

Found measure_tiff(ImageFile& file) {
  const bool is_high_first = file.holds(0, "M");
  const auto number = [&](std::uint64_t at, std::size_t size) {
    return is_high_first ? file.high_first(at, size) : file.low_first(at, size);
  };
  // By the type of a field: the size of an integer, or 0.
  constexpr std::array<std::uint8_t, 10> sizes{0, 1, 0, 2, 4, 0, 1, 0, 2, 4};
  constexpr std::uint64_t entry_size = 12;
  const std::uint64_t first = std::uint64_t{number(4, 4)} + 2;
  const std::uint64_t end = first + (entry_size * number(first - 2, 2));
  if (!file.has(first, end - first + 4)) return std::nullopt;
  Measures found;
  for (std::uint64_t at = first; at < end; at += entry_size) {
    const std::uint32_t tag = number(at, 2);
    const std::uint32_t type = number(at + 2, 2);
    if (type >= sizes.size() || sizes[type] == 0) continue;
    if (tag == 0x100 || tag == 0xa002) found.width = number(at + 8, sizes[type]);
    if (tag == 0x101 || tag == 0xa003) found.height = number(at + 8, sizes[type]);
  }
  return found.width != 0 && found.height != 0 ? Found(found) : std::nullopt;
}

Found measure_iff(ImageFile& file) {
  if (!file.holds(8, "ILBM") && !file.holds(8, "PBM ")) return std::nullopt;
  for (std::uint64_t at = 12; file.has(at, 8);) {
    const std::uint32_t size = file.high_first(at + 4, 4);
    if (size > INT32_MAX) break;
    if (file.holds(at, "BMHD")) {
      const Measures found{file.high_first(at + 8, 2), file.high_first(at + 10, 2), file.high_first(at + 16, 1)};
      const auto is_within = [](std::uint32_t number, std::uint32_t limit) { return number > 0 && number < limit; };
      if (size >= 9 && is_within(found.width, INT16_MAX) && is_within(found.height, INT16_MAX) &&
          is_within(found.bits, 33))
        return found;
    }
    at += 8 + size + (size % 2);
  }
  return std::nullopt;
}

// The last of the deepest icons counts.
Found measure_ico(ImageFile& file) {
  const std::uint64_t count = file.low_first(4, 2);
  if (count < 1 || count > 1024) return std::nullopt;
  Measures found;
  for (std::uint64_t at = 6; at < 6 + (16 * count) && file.has(at, 16); at += 16) {
    const auto side = [&](std::uint64_t place) { return ((file.low_first(place, 1) + 255) % 256) + 1; };
    if (const std::uint32_t bits = file.low_first(at + 6, 2); bits >= found.bits)
      found = {side(at), side(at + 1), bits};
  }
  return found;
}

bool is_avif(ImageFile& file) {
  if (!file.holds(4, "ftyp")) return false;
  constexpr std::uint32_t longest = 140;
  const std::uint32_t end = std::min(file.high_first(0, 4), longest);
  for (std::uint32_t at = 8; at + 4 <= end; at += at == 8 ? 8 : 4) {
    if (file.holds(at, "avif") || file.holds(at, "avis")) return true;
  }
  return false;
}

// AVIF is a kind of HEIF. The measures are properties of the primary item, or the depth is that of its tiles.
Found measure_heif(ImageFile& file) {
  const auto inside = [&](const std::optional<Box>& outer, std::string_view type, std::uint64_t skipped = 0) {
    return outer ? find_box(file, type, outer->start + skipped, outer->end) : std::nullopt;
  };
  const std::optional<Box> meta = find_box(file, "meta", 0, end_of_file);
  const std::optional<Box> primary = inside(meta, "pitm", 4);
  const std::optional<Box> both = inside(meta, "iprp", 4);
  const std::optional<Box> properties = inside(both, "ipco");
  const std::optional<Box> links = inside(both, "ipma");
  if (!primary || !properties || !links) return std::nullopt;
  const std::uint32_t item = file.high_first(primary->start + 4, file.high_first(primary->start, 1) == 0 ? 2 : 4);
  const std::vector<std::uint32_t> own = properties_of(file, *links, item);
  Measures found;
  Measures others;
  bool has_alpha = false;
  std::uint32_t number = 0;
  for_each_box(file, properties->start, properties->end, [&](const Box& box) {
    read_property(file, box, std::ranges::count(own, ++number) > 0 ? found : others);
    has_alpha |= box.type == "auxC" && file.holds(box.start + 4, "urn:mpeg:mpegB:cicp:systems:auxiliary:alpha");
    return true;
  });
  if (found.bits == 0) found = {found.width, found.height, others.bits, others.channels};
  if (has_alpha) ++found.channels;
  return found.width != 0 && found.height != 0 && found.bits != 0 ? Found(found) : std::nullopt;
}

}  // namespace minphp::images
