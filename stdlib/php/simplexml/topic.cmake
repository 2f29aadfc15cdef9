minphp_uses(libxml)

minphp_topic(OPTIONAL PACKAGES libxml-2.0)
