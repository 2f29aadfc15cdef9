// phar://
#pragma once

#include "stdlib/io/wrapper.h"

namespace minphp::phar {

class PharWrapper final : public Wrapper {
 public:
  constexpr PharWrapper() : Wrapper("phar") {}

  Ref<Stream> open(Call& call, Opening& opening) const override;
  Ref<FolderStream> open_folder(Call& call, Opening& opening) const override;
  bool status(Call& call, std::string_view url, int flags, const Ref<Resource>& context,
              struct stat& result) const override;
  bool unlink(Call& call, std::string_view url, const Ref<Resource>& context) const override;
  [[nodiscard]] bool can_rename() const override { return true; }
  bool rename(Call& call, std::string_view from, std::string_view to, const Ref<Resource>& context) const override;
  bool make_folder(Call& call, std::string_view url, std::int64_t permissions, bool is_recursive,
                   const Ref<Resource>& context) const override;
  bool remove_folder(Call& call, std::string_view url, const Ref<Resource>& context) const override;
};

// From now on, the built-ins that read files look for a relative name in the running script's archive first.
void intercept_file_functions(Call& call);

}  // namespace minphp::phar
