minphp_uses(coroutine http serialize)

minphp_topic(OPTIONAL)
