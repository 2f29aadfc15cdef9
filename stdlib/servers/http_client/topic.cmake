minphp_uses(coroutine http)

minphp_topic(OPTIONAL)
