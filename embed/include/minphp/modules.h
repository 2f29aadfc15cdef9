// The optional modules, for Options::modules. To take one in, also link its library: minphp::tls, or -lminphp_tls.
// A module grants nothing: what it does with files, the network or processes needs the usual grant.
#pragma once

namespace minphp::api {

struct Module;

namespace modules {

const Module* http();
const Module* http_client();
const Module* mongodb();
const Module* mysql();
const Module* parallel();
const Module* readline();
const Module* server();
const Module* tls();

}  // namespace modules
}  // namespace minphp::api
