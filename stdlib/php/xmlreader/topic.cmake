minphp_uses(dom libxml)

minphp_topic(OPTIONAL PACKAGES libxml-2.0)
