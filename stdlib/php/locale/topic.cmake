minphp_uses()

minphp_topic(OPTIONAL PACKAGES icu-uc)
