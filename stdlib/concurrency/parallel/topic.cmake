minphp_uses(coroutine)

minphp_optional_module(parallel)
