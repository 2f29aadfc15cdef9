minphp_uses()

minphp_topic(OPTIONAL PACKAGES libmongoc-1.0)
