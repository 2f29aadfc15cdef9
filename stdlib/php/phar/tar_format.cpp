// The tar format: blocks of 512 bytes, with a header before each entry's bytes.
#include <charconv>
#include <numeric>

#include "stdlib/php/phar/formats.h"

namespace minphp::phar {
namespace {

constexpr std::size_t block_size = 512;

struct Field {
  std::size_t offset;
  std::size_t size;
};

constexpr Field name_field{0, 100};
constexpr Field mode_field{100, 8};
constexpr Field size_field{124, 12};
constexpr Field time_field{136, 12};
constexpr Field checksum_field{148, 8};
constexpr Field link_field{157, 100};
constexpr Field magic_field{257, 8};
constexpr Field prefix_field{345, 155};
constexpr std::size_t kind_offset = 156;

constexpr std::string_view archive_metadata = ".phar/.metadata.bin";

std::string metadata_name(std::string_view name) { return concat(".phar/.metadata/", name, "/.metadata.bin"); }

std::string_view up_to_null(std::string_view text) { return text.substr(0, text.find('\0')); }

std::string_view text_at(std::string_view block, Field field) {
  return up_to_null(block.substr(field.offset, field.size));
}

std::uint64_t number_at(std::string_view block, Field field) {
  std::string_view digits = text_at(block, field);
  digits.remove_prefix(std::min(digits.find_first_not_of(' '), digits.size()));
  std::uint64_t number = 0;
  std::from_chars(digits.begin(), digits.end(), number, 8);
  return number;
}

std::uint64_t checksum_of(std::string block) {
  block.replace(checksum_field.offset, checksum_field.size, checksum_field.size, ' ');
  return std::accumulate(block.begin(), block.end(), 0U,
                         [](unsigned sum, char byte) { return sum + static_cast<unsigned char>(byte); });
}

std::uint64_t padding_after(std::uint64_t size) { return (block_size - (size % block_size)) % block_size; }

// What the headers before an entry's own have said of it.
struct Extension {
  void read(char kind, std::string_view bytes) {
    if (kind == 'L') name = up_to_null(bytes);
    if (kind == 'K') link = up_to_null(bytes);
    // Each record is "LENGTH key=value\n".
    for (std::size_t length = 0; kind == 'x'; bytes.remove_prefix(std::exchange(length, 0))) {
      const char* digits_end = std::from_chars(bytes.begin(), bytes.end(), length).ptr;
      const auto start = static_cast<std::size_t>(digits_end - bytes.begin()) + 1;
      if (length <= start || length > bytes.size()) break;
      const std::string_view record = bytes.substr(start, length - start - 1);
      if (record.starts_with("path=")) name = record.substr(5);
      if (record.starts_with("linkpath=")) link = record.substr(9);
    }
  }

  std::string name;
  std::string link;
};

// A link becomes a copy of its target if that is in the archive, and else an empty file.
void resolve_links(Archive& archive, const std::vector<std::pair<EntryRef, std::string>>& links) {
  for (const auto& [entry, target_name] : links) {
    const EntryRef target = archive.find(target_name);
    if (!target) continue;
    entry->stored = target->stored;
    entry->size = target->size;
  }
}

bool read_metadata(Vm& vm, Archive& archive, std::string& problem) {
  const auto read = [&](std::string_view name, String& metadata) {
    const EntryRef holder = archive.find(name);
    return !holder || (metadata = archive.contents(vm, *holder, problem));
  };
  for (const auto& [name, entry] : archive.entries) {
    if (!read(metadata_name(name), entry->metadata)) return false;
  }
  return read(archive_metadata, archive.metadata);
}

void write_header(Output& output, std::string_view name, char kind, const Entry& entry, std::uint64_t size) {
  std::string block(block_size, '\0');
  const auto put_number = [&](Field field, std::uint64_t number) {
    for (std::size_t at = field.size - 1; at-- > 0; number >>= 3)
      block[field.offset + at] = static_cast<char>('0' + (number & 7));
    if (number != 0) output.problem = concat("file \"", name, "\" is too large for the tar format");
  };
  name.copy(block.data(), name_field.size);
  put_number(mode_field, entry.permissions);
  put_number(size_field, size);
  put_number(time_field, static_cast<std::uint64_t>(entry.modified));
  block[kind_offset] = kind;
  std::string_view(
      "ustar\0"
      "00",
      magic_field.size)
      .copy(&block[magic_field.offset], magic_field.size);
  put_number(checksum_field, checksum_of(block));
  output.write(block);
}

void write_member(Output& output, const EntryRef& entry) {
  if (entry->name.size() > name_field.size) {
    write_header(output, "././@LongLink", 'L', *entry, entry->name.size());
    output.write(entry->name + std::string(padding_after(entry->name.size()), '\0'));
  }
  write_header(output, entry->name, entry->is_folder ? '5' : '0', *entry, entry->stored.size);
  output.write_entry(entry);
  output.write(std::string(padding_after(entry->stored.size), '\0'));
}

}  // namespace

bool is_tar_header(std::string_view block) {
  if (block.size() != block_size || block.starts_with("<?php")) return false;
  return block.find_first_not_of('\0') == std::string_view::npos ||
         number_at(block, checksum_field) == checksum_of(std::string(block));
}

bool read_tar(Call& call, Archive& archive, const StoreRef& store, std::string& problem) {
  Vm& vm = call.vm();
  const auto corrupt = [&](std::string_view how) {
    problem = concat("phar error: \"", archive.path, "\" is a corrupted tar file (", how, ")");
    return false;
  };
  Extension extension;
  std::vector<std::pair<EntryRef, std::string>> links;
  for (std::uint64_t offset = 0; offset < store->size() && vm.tick(10);) {
    const String block = store->read(vm, offset, block_size);
    if (!block) return corrupt("truncated");
    if (block.view().find_first_not_of('\0') == std::string_view::npos) break;
    const std::string_view prefix = text_at(block, magic_field) == "ustar" ? text_at(block, prefix_field) : "";
    const std::string name = !extension.name.empty() ? extension.name : concat(prefix, "/", text_at(block, name_field));
    if (number_at(block, checksum_field) != checksum_of(std::string(block.view()))) {
      return corrupt(concat("checksum mismatch of file \"", normalised(name), "\""));
    }
    if (archive.signature_kind != 0) return corrupt("it has entries after its signature");
    const char kind = block.view()[kind_offset];
    const bool is_link = kind == '1' || kind == '2';
    const Slice bytes{store, offset + block_size, is_link || kind == '5' ? 0 : number_at(block, size_field)};
    if (bytes.size > store->size() - bytes.offset) return corrupt("truncated");
    const std::uint64_t start = std::exchange(offset, bytes.offset + bytes.size + padding_after(bytes.size));
    if (std::string_view("LKxg").find(kind) != std::string_view::npos) {
      const String text = store->read(vm, bytes.offset, bytes.size);
      if (!text) return corrupt("truncated");
      extension.read(kind, text);
      continue;
    }
    const auto entry = std::make_shared<Entry>(Entry{
        .name = normalised(name),
        .stored = bytes,
        .size = bytes.size,
        .modified = static_cast<std::int64_t>(number_at(block, time_field)),
        .permissions = static_cast<std::uint32_t>(number_at(block, mode_field) & 0777),
        .is_folder = kind == '5' || name.ends_with('/'),
        .has_crc = false,
    });
    if (is_link) {
      const std::string_view target = extension.link.empty() ? text_at(block, link_field) : extension.link;
      links.emplace_back(entry, normalised(kind == '2' ? concat(entry->name, "/../", target) : std::string(target)));
    }
    extension = {};
    const bool is_signature = entry->name == ".phar/signature.bin";
    if (is_signature ? !check_signature_entry(call, archive, *entry, {{store, 0, start}}, problem)
                     : !archive.add(vm, entry)) {
      return false;
    }
  }
  resolve_links(archive, links);
  return read_metadata(vm, archive, problem) && absorb_reserved_entries(vm, archive, problem);
}

void write_tar(Archive& archive, Output& output) {
  Vm& vm = output.vm;
  for (const EntryRef& entry : entries_with_stub_and_alias(vm, archive)) {
    write_member(output, entry);
    if (entry->metadata) write_member(output, reserved_entry(vm, metadata_name(entry->name), entry->metadata));
  }
  if (archive.metadata) write_member(output, reserved_entry(vm, std::string(archive_metadata), archive.metadata));
  if (output.is_signed()) write_member(output, output.signature_entry());
  output.write(std::string(2 * block_size, '\0'));
}

}  // namespace minphp::phar
