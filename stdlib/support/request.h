// The request that a script answers
//
// A host that serves a page describes it here before the script starts; see embed/web. On the command line there is
// no page, and only the server's and the environment's variables are set. response_headers.h has the way back.
#pragma once

#include <functional>
#include <string>

#include "vm/sdk/builtin.h"

namespace minphp {

// The superglobals as the script first saw them, whatever it has done to them since. Each is an array, or undefined
// where the script was given no such input.
struct RequestVariables final : ScratchState {
  Value get;
  Value post;
  Value cookies;
  Value server;
  Value environment;
};

// An engine has this state only while it serves a page. The views are of the host's request.
struct PageRequest final : ScratchState {
  std::string_view sapi_name;
  std::string script_path;        // of the script that answers it
  std::string_view content_type;  // empty if it has none
  std::string_view body;          // for php://input; empty once it has been read as multipart/form-data
  std::function<void()> flush;    // sends the headers, and what has been printed; it may run PHP code
  bool has_lost_client = false;
};

inline const RequestVariables& request_variables(Vm& vm) { return vm.state<RequestVariables>(); }
// Null unless the engine is serving a page.
inline PageRequest* page_request(const Vm& vm) { return vm.states.find<PageRequest>(); }

}  // namespace minphp
