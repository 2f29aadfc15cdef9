minphp_uses(mbstring)

minphp_topic(ON_FIRST_USE)
