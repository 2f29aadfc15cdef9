minphp_uses()

minphp_topic(ON_FIRST_USE)
