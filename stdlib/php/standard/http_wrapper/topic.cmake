minphp_uses(network)

minphp_topic(ON_FIRST_USE)
