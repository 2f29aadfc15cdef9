// Files and folders by name.
#include <array>

#include "stdlib/io/offers.h"

namespace minphp {

extern const Builtins file_status_builtins;
extern const Builtins file_operation_builtins;
extern const Builtins file_contents_builtins;
extern const Builtins folder_builtins;
extern const Builtins file_metadata_builtins;
extern const StreamOffers glob_builtins;

namespace {
constexpr std::array<const Builtins*, 6> parts{&glob_builtins,           &file_status_builtins,
                                               &file_operation_builtins, &file_metadata_builtins,
                                               &file_contents_builtins,  &folder_builtins};
}  // namespace

extern constexpr Module files_module{"standard", parts};

}  // namespace minphp
