minphp_uses(serialize)

minphp_topic(CORE)
