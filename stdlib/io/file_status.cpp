#include "stdlib/io/file_status.h"

namespace minphp {

void forget_file_status(Vm& vm) {
  if (auto* cache = vm.states.find<StatusCache>()) {
    for (StatusCache::Entry& entry : cache->entries) entry.url.clear();
  }
}

Array status_array(Heap& heap, const struct stat& file) {
  const std::array<std::pair<std::string_view, std::int64_t>, 13> fields{{{"dev", file.st_dev},
                                                                          {"ino", file.st_ino},
                                                                          {"mode", file.st_mode},
                                                                          {"nlink", file.st_nlink},
                                                                          {"uid", file.st_uid},
                                                                          {"gid", file.st_gid},
                                                                          {"rdev", file.st_rdev},
                                                                          {"size", file.st_size},
                                                                          {"atime", file.st_atime},
                                                                          {"mtime", file.st_mtime},
                                                                          {"ctime", file.st_ctime},
                                                                          {"blksize", file.st_blksize},
                                                                          {"blocks", file.st_blocks}}};
  Array result = Array::hash(heap, fields.size() * 2);
  for (const auto& [name, number] : fields) result->append(number);
  for (const auto& [name, number] : fields) result->set_text(name, number);
  return result;
}

}  // namespace minphp
