minphp_uses(coroutine http serialize)

minphp_optional_module(server NEEDS http)
