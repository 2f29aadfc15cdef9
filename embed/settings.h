// A host's settings. None is accepted and then ignored.
#pragma once

#include "embed/core.h"

namespace minphp::api {

// The error names the setting.
Result<void> apply_setting(Vm& vm, const Setting& setting);

}  // namespace minphp::api
