minphp_uses()

minphp_topic(CORE)
