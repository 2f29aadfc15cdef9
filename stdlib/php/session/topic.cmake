minphp_uses(serialize)

minphp_topic(ON_FIRST_USE)
