minphp_uses(coroutine)

minphp_topic(OPTIONAL)
