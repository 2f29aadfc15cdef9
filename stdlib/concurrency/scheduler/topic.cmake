minphp_uses(coroutine)
