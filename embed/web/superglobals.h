// From a host's request to $_GET, $_POST, $_COOKIE, $_FILES, $_SERVER, $_ENV and $_REQUEST.
#pragma once

#include "minphp/web.h"
#include "stdlib/support/request.h"

namespace minphp::api::web {

// It also fills in `page`. What is wrong with the request is raised as PHP's warnings, so it may run PHP code.
void define_superglobals(Vm& vm, const Request& request, PageRequest& page);

}  // namespace minphp::api::web
