minphp_optional_module(server NEEDS http)
