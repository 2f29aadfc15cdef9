minphp_uses()

minphp_optional_module(http_client NEEDS http)
