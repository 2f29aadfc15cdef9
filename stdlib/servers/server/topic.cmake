minphp_uses()

minphp_optional_module(server NEEDS http)
