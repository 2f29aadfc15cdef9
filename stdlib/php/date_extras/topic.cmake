minphp_uses(date)

minphp_topic(ON_FIRST_USE)
