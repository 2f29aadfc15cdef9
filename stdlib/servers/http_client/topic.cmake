minphp_uses(coroutine http)

minphp_optional_module(http_client NEEDS http)
