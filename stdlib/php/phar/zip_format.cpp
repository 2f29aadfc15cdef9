// The zip format: a header before each entry's bytes, and a directory of them all at the end. Comments hold metadata.
#include <ctime>

#include "stdlib/php/phar/formats.h"

namespace minphp::phar {
namespace {

constexpr std::string_view local_mark = "PK\x03\x04";
constexpr std::string_view central_mark = "PK\x01\x02";
constexpr std::string_view end_mark = "PK\x05\x06";
constexpr std::size_t local_size = 30;
constexpr std::size_t end_size = 22;
constexpr std::uint32_t made_on_unix = 3;
constexpr std::uint32_t deflated = 8;
constexpr std::uint32_t bzipped = 12;

// MS-DOS's date and time, which are local.
std::int64_t from_dos_time(std::uint32_t packed) {
  const auto bits = [packed](int shift, int mask) { return static_cast<int>(packed >> shift) & mask; };
  std::tm time{};
  time.tm_sec = 2 * bits(0, 31);
  time.tm_min = bits(5, 63);
  time.tm_hour = bits(11, 31);
  time.tm_mday = bits(16, 31);
  time.tm_mon = bits(21, 15) - 1;
  time.tm_year = bits(25, 127) + 80;
  time.tm_isdst = -1;
  return std::mktime(&time);
}

std::uint32_t to_dos_time(std::time_t moment) {
  std::tm time{};
  if (localtime_r(&moment, &time) == nullptr || time.tm_year < 80) return (1 << 21) | (1 << 16);
  return static_cast<std::uint32_t>(time.tm_year - 80) << 25 |
         static_cast<std::uint32_t>((time.tm_mon + 1) << 21 | time.tm_mday << 16 | time.tm_hour << 11 |
                                    time.tm_min << 5 | time.tm_sec / 2);
}

// PHP keeps permissions in an extra field of Info-ZIP's, "nu".
std::optional<std::uint32_t> permissions_in(std::string_view extras) {
  for (Fields fields(extras); fields.left() > 0 && fields.is_whole();) {
    const std::string_view tag = fields.text(2);
    Fields body(fields.text(fields.number(2)));
    body.number();
    if (tag == "nu") return body.number(2) & 0777;
  }
  return std::nullopt;
}

std::string permissions_field(std::uint32_t permissions) {
  const std::string mode = little_endian(permissions, 2);
  return concat("nu", little_endian(14, 2), little_endian(zlib::crc_after(0, mode)), mode, little_endian(0, 8));
}

// Reads a row of the directory, and says where the entry's own header is. Null, with the reason in `fault`, on failure.
EntryRef read_row(Vm& vm, Fields& row, const StoreRef& store, std::uint64_t& start, std::string_view& fault) {
  auto entry = std::make_shared<Entry>();
  const bool is_marked = row.text(4) == central_mark;
  const bool is_from_unix = row.number(2) >> 8 == made_on_unix;
  row.number(2);
  const bool is_encrypted = (row.number(2) & 1) != 0;
  const std::uint32_t method = row.number(2);
  entry->modified = from_dos_time(row.number());
  entry->crc = row.number();
  const std::uint32_t stored_size = row.number();
  entry->size = row.number();
  const std::array<std::uint32_t, 3> sizes{row.number(2), row.number(2), row.number(2)};
  row.number();
  const std::uint32_t mode = (row.number() >> 16) & 0777;
  start = row.number();
  const std::string_view name = row.text(sizes[0]);
  entry->name = normalised(name);
  entry->is_folder = name.ends_with('/');
  const std::uint32_t usual_mode = entry->is_folder ? 0777 : 0666;
  entry->permissions = permissions_in(row.text(sizes[1])).value_or(is_from_unix && mode != 0 ? mode : usual_mode);
  if (sizes[2] > 0) entry->metadata = String(vm.heap, row.text(sizes[2]));
  entry->compression = method == deflated ? compression::gzip : method == bzipped ? compression::bzip2 : 0;

  const String header = store->read(vm, start, local_size);
  Fields local(header ? header.view() : "");
  const bool has_header = local.text(local_size - 4).starts_with(local_mark);
  const std::array<std::uint32_t, 2> skipped{local.number(2), local.number(2)};
  entry->stored = {store, start + local_size + skipped[0] + skipped[1], stored_size};
  if (!is_marked || !row.is_whole()) {
    fault = "corrupted central directory entry, no magic signature";
  } else if (is_encrypted) {
    fault = "Cannot process encrypted zip files";
  } else if (method != 0 && entry->compression == compression::none) {
    fault = "unsupported compression method";
  } else if (!has_header) {
    fault = "internal corruption of zip-based phar (cannot read local file header)";
  }
  return fault.empty() ? entry : nullptr;
}

// Writes the entry, and gives its row of the directory.
std::string write_member(Archive& archive, Output& output, const EntryRef& entry) {
  constexpr std::uint32_t version = 20;
  constexpr std::uint32_t names_are_utf8 = 0x800;
  if (!entry->has_crc) archive.read(output.vm, *entry, [](std::string_view) { return true; }, output.problem);
  const std::string name = concat(entry->name, entry->is_folder ? "/" : "");
  const std::string extra = permissions_field(entry->permissions);
  const std::string_view comment = entry->metadata ? entry->metadata.view() : "";
  if (std::max(name.size(), comment.size()) > UINT16_MAX || output.position() + entry->size > UINT32_MAX) {
    output.problem = concat("file \"", entry->name, "\" is too large for the zip format");
  }
  const std::uint32_t method = entry->compression == compression::gzip ? deflated
                               : entry->compression != 0               ? bzipped
                                                                       : 0;
  const std::string common =
      concat(little_endian(version, 2), little_endian(names_are_utf8, 2), little_endian(method, 2),
             little_endian(to_dos_time(entry->modified)), little_endian(entry->crc), little_endian(entry->stored.size),
             little_endian(entry->size), little_endian(name.size(), 2), little_endian(extra.size(), 2));
  const std::uint32_t mode = entry->permissions | (entry->is_folder ? S_IFDIR : S_IFREG);
  std::string row =
      concat(central_mark, little_endian(made_on_unix << 8 | version, 2), common, little_endian(comment.size(), 2),
             little_endian(0), little_endian(mode << 16), little_endian(output.position()), name, extra, comment);
  output.write(concat(local_mark, common, name, extra));
  output.write_entry(entry);
  return row;
}

}  // namespace

bool read_zip(Call& call, Archive& archive, const StoreRef& store, std::string& problem) {
  Vm& vm = call.vm();
  const auto corrupt = [&](std::string_view how) {
    problem = concat("phar error: ", how, " in zip-based phar \"", archive.path, "\"");
    return false;
  };
  const std::uint64_t tail_size = std::min<std::uint64_t>(store->size(), end_size + UINT16_MAX);
  const String tail = store->read(vm, store->size() - tail_size, tail_size);
  const std::size_t end = tail && tail_size >= end_size ? tail.view().rfind(end_mark, tail_size - end_size) : SIZE_MAX;
  if (end == SIZE_MAX) return corrupt("end of central directory not found");
  Fields fields(tail.view().substr(end + end_mark.size()));
  if (fields.number() != 0) return corrupt("split archives spanning multiple zips cannot be processed");
  fields.number(2);
  const std::uint32_t count = fields.number(2);
  const std::uint32_t directory_size = fields.number();
  const std::uint32_t directory_start = fields.number();
  const String comment(vm.heap, fields.text(fields.number(2)));
  if (!comment.empty()) archive.metadata = comment;
  const String directory = store->read(vm, directory_start, directory_size);
  if (!directory) return corrupt("unable to read central directory entry, truncated");

  Fields rows(directory);
  for (std::uint32_t number = 0; number < count; ++number) {
    if (archive.signature_kind != 0) return corrupt("entries exist after signature, invalid phar");
    const Slice earlier_rows{store, directory_start, directory_size - rows.left()};
    std::uint64_t start = 0;
    std::string_view fault;
    const EntryRef entry = read_row(vm, rows, store, start, fault);
    if (!entry) return corrupt(fault);
    if (entry->name == ".phar/signature.bin"
            ? !check_signature_entry(call, archive, *entry, {{store, 0, start}, earlier_rows, Slice::of(comment)},
                                     problem)
            : !archive.add(vm, entry)) {
      return false;
    }
  }
  // More rows than were counted would be lost without a word.
  if (rows.text(4) == central_mark) return corrupt("archives of more than 65535 entries cannot be processed");
  return absorb_reserved_entries(vm, archive, problem);
}

void write_zip(Archive& archive, Output& output) {
  const std::vector<EntryRef> entries = entries_with_stub_and_alias(output.vm, archive);
  const String comment = archive.metadata ? archive.metadata : String::empty_string();
  StringBuilder directory(output.vm.heap);
  for (const EntryRef& entry : entries) directory << write_member(archive, output, entry);
  const std::size_t count = entries.size() + (output.is_signed() ? 1 : 0);
  if (output.is_signed()) {
    output.sign_also(directory.view());
    output.sign_also(comment);
    directory << write_member(archive, output, output.signature_entry());
  }
  if (std::max(count, comment.size()) > UINT16_MAX) {
    output.problem = concat("phar \"", archive.path, "\" is too large for the zip format");
  }
  const std::uint64_t start = output.position();
  output.write(directory.view());
  output.write(concat(end_mark, little_endian(0), little_endian(count, 2), little_endian(count, 2),
                      little_endian(directory.size()), little_endian(start), little_endian(comment.size(), 2),
                      comment));
}

}  // namespace minphp::phar
