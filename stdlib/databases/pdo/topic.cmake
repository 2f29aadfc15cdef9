minphp_uses()

minphp_topic(OPTIONAL)
